package migrate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// prepareReceiver gives the receiver the Go form that a template expects, and
// returns the template for that form.
func (b *body) prepareReceiver(u *use, code string) string {
	v := *u.receiver
	if u.goName() != "" {
		code = "$0." + u.goName() + "($*)"
	}
	if !strings.Contains(code, "$0") && !strings.Contains(code, "$#0") && !strings.Contains(code, "$&") && u.plain == "" {
		b.discard(v)
		return code
	}
	if form := u.class.form(); v.typ.class.isOwn() && form.has("embed") {
		v = b.concrete(v)
		v.code = paren(v.code) + "." + embeddedName(form)
	} else if v.typ.form() != form && form.goType != "any" && !v.typ.class.isEnum() {
		v = b.upcast(v, v.typ.as(u.class))
	}
	if u.class.form().plainType != "" {
		code = b.chooseForm(u, v.typ, code)
	}
	assigned := strings.HasPrefix(code, "$0 = ") || strings.Contains(code, "$&")
	if assigned && v.typ.extends("Iterable") {
		b.checkUnchanged(v)
	}
	if assigned && !v.place {
		b.note(v.typ.cell, boxed)
	}
	if v.pointer && strings.Count(code, "$0") > 1 {
		v = b.stable(v)
	}
	if v.typ.is("Array") {
		v = b.existing(v)
	}
	v = b.deref(v)
	if assigned {
		if c := v.typ.cell; c != nil {
			b.modifies(c, b.at)
			b.note(c, 0)
		}
		if !v.place {
			v = b.spill(v, "v")
		}
	} else if strings.Count(code, "$0") > 1 {
		v = b.stable(v)
	}
	if u.changes || assigned {
		b.changes(v)
	}
	u.receiver = &v
	return code
}

// chooseForm returns the template for a class's plain form if the call has one and
// no other use of the object needs the general form.
func (b *body) chooseForm(u *use, t *typ, general string) string {
	statementOnly := strings.HasSuffix(u.plain, " ;;")
	if u.plain == "" || statementOnly && u.wanted {
		b.note(t.cell, fancy)
	} else if t.isPlain() {
		return u.plain
	}
	return general
}

var placeholder = regexp.MustCompile(`\$(?:#?\d|[&*A-Z]|\{[^}]*\})`)

// expand fills in a template.
func (b *body) expand(u *use, code string) value {
	if u.goName() != "" && u.receiver != nil && !u.class.form().has("interface") && !u.class.form().has("embed") {
		b.fail("%s.%s has no translation for a %s", u.class.javaName(), u.name, u.receiver.typ)
	}
	if u.receiver != nil {
		code = b.prepareReceiver(u, code)
	} else if u.changes {
		b.effects++
	}
	var args []value
	spread := u.spreads(u.bound, u.args)
	for i := range u.args {
		args = b.then(args, func() value {
			if last := len(u.params) - 1; i == last && u.params[i].variadic && !spread && u.params[i].name != "any" {
				v := b.convert(u.args[i], named("Array", u.params[i].instantiate(u.bound)))
				v.code = paren(v.code) + "..."
				return v
			}
			return b.argument(u, i)
		})
	}
	t := b.resultType(u)
	if t.cell != nil && (u.static || u.name == "new") && t.isPlain() {
		code = u.plain
	} else if code == "@unordered" {
		if t.cell.fancy {
			b.note(t.cell, fancy) // keeps the verdict, although the flow is now cut off
			return handlers["unordered"](b, u, "")
		}
		code = u.plain
	} else if u.name == "new" && u.plain == "" && t.form().plainType != "" {
		t.cell = nil
	}
	statement, expression, twoWays := strings.Cut(code, " ;;")
	code = statement
	if twoWays && u.wanted {
		if code = strings.TrimSpace(expression); code == "" {
			b.fail("the result of %s.%s has no translation", u.class.javaName(), u.name)
		}
	}
	for i, arg := range args {
		n := strconv.Itoa(i + 1)
		switch count := strings.Count(code, "$"+n) + strings.Count(code, "$#"+n) + strings.Count(code, " "+n+"}"); {
		case count > 1 || strings.Contains(code, "${match "+n):
			args[i] = b.stable(arg)
		case count == 0 && arg.acts && !strings.Contains(code, "$*") && !strings.Contains(code, "${list"):
			b.discard(arg)
		}
	}
	if u.name != "new" && u.static && u.changes && len(args) > 0 && args[0].typ != nil && args[0].typ.class.isMutable() {
		b.changes(u.args[0])
	}
	return b.expansion(u, code, args, t, twoWays && !u.wanted)
}

// expansion builds the value of an expanded template.
func (b *body) expansion(u *use, code string, args []value, t *typ, asStatement bool) value {
	v := value{typ: t, acts: u.changes || slices.ContainsFunc(args, func(a value) bool { return a.acts })}
	v.code = placeholder.ReplaceAllStringFunc(code, func(p string) string { return b.fill(u, args, p[1:]) })
	if u.receiver != nil {
		v.acts = v.acts || u.receiver.acts
		if t.class.isMutable() && u.receiver.typ.class.isMutable() && u.name != "iterator" {
			v.origin = u.receiver.origin
		}
	}
	switch same := slices.Index([]string{"$0", "$1"}, code); {
	case asStatement || t.is("void"):
		if v.code != "" {
			b.line(v.code)
		}
		return void()
	case same == 0:
		v.code, v.konst, v.untyped = u.receiver.code, u.receiver.konst, u.receiver.untyped
		if t.form() == u.receiver.typ.form() && t.class.isMutable() {
			v.typ.cell, v.place = u.receiver.typ.cell, u.receiver.place
		}
	case same == 1:
		v.code, v.konst, v.untyped = args[0].code, args[0].konst, args[0].untyped
	case !strings.Contains(code, "$") && !u.changes:
		v.konst, v.untyped = goConstant(code, t)
	}
	b.note(t.cell, 0)
	if u.result == nil || !u.result.nullable {
		v.pointer, v.notNull = t.isPointer() && u.result != nil && u.result.isVariable(), t.cell == nil || u.name == "new"
		return v
	}
	v.absent, v.pointer = true, t.class.isValue()
	if u.result.isVariable() && (t.isPointer() || !t.class.isValue()) {
		v.code = "java.OrZero(" + v.code + ")"
	}
	return v
}

// fill returns the code for one placeholder, whose name is given without its $.
func (b *body) fill(u *use, args []value, name string) string {
	op, operand, _ := strings.Cut(strings.Trim(name, "{}"), " ")
	switch {
	case name == "0":
		return paren(u.receiver.code)
	case name == "#0":
		return paren(b.typed(*u.receiver))
	case name == "&":
		if inner, ok := strings.CutPrefix(u.receiver.code, "*"); ok {
			return inner
		}
		return "&" + paren(u.receiver.code)
	case name == "*" && u.goName() != "":
		return strings.Join(codes(args), ", ")
	case name == "*":
		return strings.Join(codes(args[len(u.params)-1:]), ", ")
	case op == "list":
		list := strings.Join(codes(args[len(u.params)-1:]), ", ")
		if array, ok := strings.CutSuffix(list, "..."); ok {
			return array
		}
		return "[]" + b.goType(u.params[len(u.params)-1].instantiate(u.bound)) + "{" + list + "}"
	case name[0] == '#':
		return paren(b.typed(args[name[1]-'1']))
	case name[0] <= '9':
		return paren(args[name[0]-'1'].code)
	case op == "ref":
		return b.refer(args[operand[0]-'1'])
	case op == "match":
		return b.matcher(args[operand[0]-'1'])
	case op == "predicate":
		return b.predicate(args[operand[0]-'1'])
	}
	t := (&spec{name: name[max(0, len(name)-2):][:1]}).instantiate(u.bound)
	switch op {
	case name:
		return b.goType(t)
	case "Func":
		if t.class.isKey() && !t.isPointer() {
			return ""
		}
		return "Func"
	case "zero":
		return b.zero(t)
	}
	return b.operation(op, t)
}

// matcher returns v for slices.Contains, or a test for slices.ContainsFunc.
func (b *body) matcher(v value) string {
	if v.typ.class.isKey() && !v.typ.isPointer() {
		return v.code
	}
	return b.predicate(v)
}

func (b *body) predicate(v value) string {
	return b.function([]*typ{v.typ}, named("boolean"), func(args []value) value { return b.equal(v, args[0]) })
}

var goConstants = map[string]any{
	"math.MaxInt32": int64(1<<31 - 1), "math.MinInt32": int64(-1 << 31), "math.MaxInt64": int64(1<<63 - 1),
	"math.MinInt64":   int64(-1 << 63),
	"math.MaxFloat64": 0x1.fffffffffffffp1023, "math.MaxFloat32": 0x1.fffffep127, "math.Pi": 3.141592653589793,
	"math.E":    2.718281828459045,
	"java.Year": int64(java.Year), "java.Month": int64(java.Month), "java.DayOfMonth": int64(java.DayOfMonth),
	"true": true, "false": false,
	"java.RoundHalfUp": int64(java.RoundHalfUp),
}

// goConstant returns the value of a template that is a constant, and whether it is a number.
func goConstant(code string, t *typ) (k any, untyped bool) {
	if s, err := strconv.Unquote(code); err == nil && code[0] == '"' {
		return s, false
	}
	k = goConstants[code]
	if n, err := strconv.ParseInt(code, 0, 64); err == nil && !strings.HasPrefix(t.form().goType, "float") {
		k = n
	} else if f, err := strconv.ParseFloat(code, 64); err == nil {
		k = f
	}
	if !t.isPrimitive() {
		_, isBool := k.(bool)
		return nil, k != nil && !isBool
	}
	return k, k != nil && t.rank() > 0 || t.is("int") && strings.HasPrefix(code, "java.") && isName(code)
}
