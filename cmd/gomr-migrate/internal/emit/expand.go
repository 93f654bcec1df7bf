package emit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/java"
)

// prepareReceiver gives the receiver the Go form that a template expects, and
// returns the template for that form.
func (b templateWriter) prepareReceiver(u *use, code string) string {
	v := *u.receiver
	if u.GoName() != "" {
		code = "$0." + u.GoName() + "($*)"
	}
	if !strings.Contains(code, "$0") && !strings.Contains(code, "$#0") && !strings.Contains(code, "$&") &&
		!strings.Contains(code, "${address}") &&
		u.PlainTemplate == "" {
		b.discard(v)
		return code
	}
	if form := u.Class.Form(); v.typ.Class.IsOwn() && form.Has("embed") {
		v = b.concrete(v)
		v.code = gocode.Paren(v.code) + "." + embeddedName(form)
	} else if v.typ.Form() != form && form.GoType != "any" && !v.typ.Class.IsEnum() {
		v = b.upcast(v, v.typ.As(u.Class))
	}
	if u.Class.Form().PlainType != "" {
		code = b.chooseForm(u, v.typ, code)
	}
	assigned := strings.HasPrefix(code, "$0 = ") || strings.Contains(code, "$&")
	// Several elements, or arrays, may hold one object without any variable between them.
	if assigned && (!v.place || v.node.Is("array_access")) {
		b.Note(v.typ.Cell, analyze.Boxed)
	}
	if v.pointer && strings.Count(code, "$0") > 1 {
		v = b.stable(v)
	}
	if v.typ.Is("Array") {
		v = b.existing(v)
	}
	v = b.deref(v)
	if assigned {
		if c := v.typ.Cell; c != nil {
			b.modifies(c, b.at)
			b.Note(c, 0)
		}
		if !v.place {
			v = b.spill(v, "v")
		}
	} else if strings.Count(code, "$0") > 1 {
		v = b.stable(v)
	}
	if u.Changes || assigned {
		b.changes(v)
	}
	u.receiver = &v
	return code
}

// chooseForm returns the template for a class's plain form if the call has one and
// no other use of the object needs the general form.
func (b templateWriter) chooseForm(u *use, t *types.Type, general string) string {
	statementOnly := strings.HasSuffix(u.PlainTemplate, " ;;")
	if u.PlainTemplate == "" || statementOnly && u.wanted {
		b.Note(t.Cell, analyze.General)
	} else if t.IsPlain() {
		return u.PlainTemplate
	}
	return general
}

// fillPlaceholders replaces each $x, $#x and ${...} in a template with what fill makes of the part after the $.
func fillPlaceholders(template string, fill func(name string) string) (code string) {
	for {
		before, after, found := strings.Cut(template, "$")
		code += before
		n := 1
		switch {
		case !found:
			return code
		case strings.HasPrefix(after, "{"):
			n = strings.IndexByte(after, '}') + 1
		case strings.HasPrefix(after, "#") && unicode.IsDigit(rune(after[1])):
			n = 2
		case !strings.ContainsAny(after[:1], "0123456789&*") && !unicode.IsUpper(rune(after[0])):
			code, template = code+"$", after
			continue
		}
		code, template = code+fill(after[:n]), after[n:]
	}
}

// expand fills in a template.
func (b templateWriter) expand(u *use, code string) value {
	if u.GoName() != "" && u.receiver != nil && !u.Class.Form().Has("interface") && !u.Class.Form().Has("embed") {
		b.fail("%s.%s has no translation for a %s", u.Class.JavaName(), u.Name, u.receiver.typ)
	}
	if u.receiver != nil {
		code = b.prepareReceiver(u, code)
	} else if u.Changes {
		b.effects++
	}
	var args []value
	spread := u.Spreads(u.bound, describe(u.args))
	for i := range u.args {
		args = b.then(args, func() value {
			if last := len(u.Params) - 1; i == last && u.Params[i].Variadic && !spread && u.Params[i].Name != "any" {
				v := b.convert(b.existing(u.args[i]), types.Named("Array", types.Instantiate(u.Params[i], u.bound)))
				v.code = gocode.Paren(v.code) + "..."
				return v
			}
			return b.argument(u, i)
		})
	}
	t := b.resultType(u)
	if t.Cell != nil && (u.Static || u.Name == "new") && t.IsPlain() {
		code = u.PlainTemplate
	} else if code == "@unordered" {
		if t.Cell.General {
			b.Note(t.Cell, analyze.General) // keeps the verdict, although the flow is now cut off
			return handlers["unordered"](b.body, u, "")
		}
		code = u.PlainTemplate
	} else if u.Name == "new" && u.PlainTemplate == "" && t.Form().PlainType != "" {
		t.Cell = nil
	}
	statement, expression, twoWays := strings.Cut(code, " ;;")
	code = statement
	if twoWays && u.wanted {
		if code = strings.TrimSpace(expression); code == "" {
			b.fail("the result of %s.%s has no translation", u.Class.JavaName(), u.Name)
		}
	}
	for i, arg := range args {
		n := strconv.Itoa(i + 1)
		switch count := strings.Count(code, "$"+n) + strings.Count(code, "$#"+n) + strings.Count(code, " "+n+"}"); {
		case strings.Contains(code, "${match "+n) && b.matchesPlainly(arg):
		case count > 1 || strings.Contains(code, "${match "+n) || strings.Contains(code, "${predicate "+n):
			args[i] = b.evaluated(arg)
		case count == 0 && (arg.acts || u.Params[min(i, len(u.Params)-1)].Name == "capacity") &&
			!strings.Contains(code, "$*") && !strings.Contains(code, "${list"):
			b.discard(arg)
		}
	}
	if u.Name != "new" && u.Static && u.Changes && len(args) > 0 && args[0].typ != nil && args[0].typ.Class.IsMutable() {
		b.changes(u.args[0])
	}
	return b.expansion(u, code, args, t, twoWays && !u.wanted)
}

// expansion builds the value of an expanded template.
func (b templateWriter) expansion(u *use, code string, args []value, t *types.Type, asStatement bool) value {
	wholeChar := len(args) == 1 && isWhole(args[0]) && args[0].typ.Is("char")
	if !b.cutsPairs && !wholeChar && cutter.MatchString(code) {
		b.cutsPairs = true
	}
	v := value{typ: t, acts: u.Changes || slices.ContainsFunc(args, func(a value) bool { return a.acts })}
	v.code = fillPlaceholders(code, func(name string) string { return b.fill(u, args, name) })
	if u.receiver != nil {
		v.acts = v.acts || u.receiver.acts
		if t.Class.IsMutable() && u.receiver.typ.Class.IsMutable() && u.Name != "iterator" {
			v.origin = u.receiver.origin
		}
	}
	switch same := slices.Index([]string{"$0", "$1"}, code); {
	case asStatement || t.Is("void"):
		b.statementOf(u, v.code)
		return void()
	case same == 0:
		v.code, v.constant, v.untyped = u.receiver.code, u.receiver.constant, u.receiver.untyped
		if t.Form() == u.receiver.typ.Form() && t.Class.IsMutable() {
			v.typ.Cell, v.place = u.receiver.typ.Cell, u.receiver.place
		}
	case same == 1:
		v.code, v.constant, v.untyped = args[0].code, args[0].constant, args[0].untyped
	case !strings.Contains(code, "$") && !u.Changes:
		v.constant, v.untyped = goConstant(code, t)
	}
	if u.Class.Name == "StringBuilder" && t.Is("String") && u.receiver.typ.IsPlain() {
		v = b.rejoined(v)
	}
	b.Note(t.Cell, 0)
	if u.Result == nil || !u.Result.Nullable {
		v.pointer, v.notNull = t.IsPointer() && u.Result != nil && u.Result.IsVariable(), t.Cell == nil || u.Name == "new"
		return v
	}
	v.absent, v.pointer = true, t.Class.IsValue()
	if u.Result.IsVariable() && (t.IsPointer() || !t.Class.IsValue()) {
		v.code = "java.OrZero(" + v.code + ")"
	}
	return v
}

// statementOf writes an expanded template as a statement. It may set a Writable that nothing reads, and Go lacks.
func (b templateWriter) statementOf(u *use, code string) {
	if r := u.receiver; r != nil && b.Variables[r.node] != nil && b.Variables[r.node].Unused {
		if assigned, ok := strings.CutPrefix(code, r.code+" = "); ok {
			b.discard(value{code: assigned, typ: r.typ})
			return
		}
	}
	if code != "" {
		b.line(code)
	}
}

// fill returns the code for one placeholder, whose name is given without its $.
func (b templateWriter) fill(u *use, args []value, name string) string {
	op, operand, _ := strings.Cut(strings.Trim(name, "{}"), " ")
	switch {
	case name == "0":
		return gocode.Paren(u.receiver.code)
	case name == "#0":
		return gocode.Paren(b.typed(*u.receiver))
	case name == "&" || op == "address":
		if inner, ok := strings.CutPrefix(u.receiver.code, "*"); ok {
			return inner
		}
		return "&" + gocode.Paren(u.receiver.code)
	case name == "*" && u.GoName() != "":
		return strings.Join(codes(args), ", ")
	case name == "*":
		return strings.Join(codes(args[len(u.Params)-1:]), ", ")
	case op == "list":
		list := strings.Join(codes(args[len(u.Params)-1:]), ", ")
		if array, ok := strings.CutSuffix(list, "..."); ok {
			return array
		}
		return "[]" + b.goType(types.Instantiate(u.Params[len(u.Params)-1], u.bound)) + "{" + list + "}"
	case name[0] == '#':
		return gocode.Paren(b.typed(args[name[1]-'1']))
	case name[0] <= '9':
		return gocode.Paren(args[name[0]-'1'].code)
	case op == "entries" && b.sharesErased:
		return "Shared()"
	case op == "entries":
		return "Entries()"
	case op == "elements" && b.sharesErased:
		return "Shared()"
	case op == "elements":
		return "Values"
	case op == "ref":
		return b.refer(args[operand[0]-'1'])
	case op == "hashOf":
		return b.hash(args[operand[0]-'1']).code
	case op == "match":
		return b.matcher(args[operand[0]-'1'])
	case op == "predicate":
		return b.predicate(args[operand[0]-'1'])
	}
	t := types.Instantiate((&library.Spec{Name: name[max(0, len(name)-2):][:1]}), u.bound)
	switch op {
	case name:
		return b.goType(t)
	case "Func":
		if t.Class.IsKey() && !t.IsPointer() {
			return ""
		}
		return "Func"
	case "strOrEmpty":
		return b.function([]*types.Type{t}, types.Named("String"), func(v []value) value { return b.textOrEmpty(v[0]) })
	case "strOrThrow":
		return b.function([]*types.Type{t}, types.Named("String"), func(v []value) value {
			return b.send(b.box(v[0]), "toString")
		})
	case "zero":
		return b.zero(t)
	}
	return b.operation(op, t)
}

// matcher returns v for slices.Contains, or a test for slices.ContainsFunc.
func (b templateWriter) matcher(v value) string {
	if b.matchesPlainly(v) {
		return v.code
	}
	return b.predicate(v)
}

func (b templateWriter) matchesPlainly(v value) bool {
	return v.typ.Class.IsKey() && !v.typ.IsPointer()
}

func (b templateWriter) predicate(v value) string {
	return b.function([]*types.Type{v.typ}, types.Named("boolean"), func(args []value) value {
		return b.equal(v, args[0])
	})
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
func goConstant(code string, t *types.Type) (k any, untyped bool) {
	if s, err := strconv.Unquote(code); err == nil && code[0] == '"' {
		return s, false
	}
	k = goConstants[code]
	if n, err := strconv.ParseInt(code, 0, 64); err == nil && !strings.HasPrefix(t.Form().GoType, "float") {
		k = n
	} else if f, err := strconv.ParseFloat(code, 64); err == nil {
		k = f
	}
	if !t.IsPrimitive() {
		_, isBool := k.(bool)
		return nil, k != nil && !isBool
	}
	return k, k != nil && t.Rank() > 0 || t.Is("int") && strings.HasPrefix(code, "java.") && gocode.IsName(code)
}
