package migrate

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// pseudoTypes are the parameter types of the library that are not Java's, with
// the class that an argument must have. See library/README.md.
var pseudoTypes = map[string]string{
	"str": "", "any": "", "cp": "int", "text": "String", "number": "String", "regex": "String", "dates": "String", "decimals": "String",
}

// literals returns the constants that a parameter stands for, or nil if it is a type.
func (s *spec) literals() []string {
	switch {
	case s.name == "utf8":
		return []string{"UTF-8", "UTF8"}
	case s.name == "latin1":
		return []string{"ISO-8859-1", "ISO8859-1", "ISO8859_1", "ISO_8859_1", "LATIN1"}
	case s.name == "en":
		return []string{"EN"}
	case s.name == "true" || s.name == "false" || strings.ContainsAny(s.name[:1], `"0123456789`):
		return []string{strings.ToUpper(strings.Trim(s.name, `"`))}
	}
	return nil
}

func (e *entry) spreads(bound map[string]*typ, args []value) bool {
	n := len(e.params)
	return spreads(n > 0 && e.params[n-1].variadic, n, args, func() *typ {
		if _, pseudo := pseudoTypes[e.params[n-1].name]; pseudo {
			return named("Array", named("Object").withCell())
		}
		return named("Array", e.params[n-1].instantiate(bound).withCell())
	})
}

// entryCost is methodCost for the library.
func entryCost(e *entry, bound map[string]*typ, args []value) (total int) {
	spread := e.spreads(bound, args)
	if len(args) != len(e.params) && (!spread || len(args) < len(e.params)-1) {
		return -1
	}
	for i, arg := range args {
		p, cost := e.params[min(i, len(e.params)-1)], -1
		switch class, pseudo := pseudoTypes[p.name]; {
		case p.variadic && !spread:
			cost = 1
		case p.literals() != nil:
			if arg.konst != nil && slices.Contains(p.literals(), strings.ToUpper(fmt.Sprint(arg.konst))) {
				cost = 0
			}
		case pseudo && class != "":
			cost = argumentCost(arg, named(class))
		case pseudo && (arg.typ != nil || p.name == "any"):
			cost = 500
		case p.name == "null" && arg.typ != nil && arg.typ.is("null"):
			cost = 0
		case !pseudo && p.name != "null":
			cost = argumentCost(arg, p.instantiate(bound))
		}
		if cost < 0 {
			return -1
		}
		total += cost
	}
	if spread {
		total += 2000
	}
	return total
}

// match binds the type variables in s from an actual type.
func (b *body) match(s *spec, actual *typ, bound map[string]*typ, top bool) {
	if actual == nil || actual.is("null", "void") {
		return
	}
	if s.isVariable() && bound[s.name] == nil {
		if bound[s.name] = actual; top {
			t := actual.now().boxed()
			bound[s.name] = &typ{t.class, t.args, b.cellAt(b.at, s.name)}
		}
	} else if len(s.args) > 0 {
		if seen := actual.now().as(lib(s.name)); seen != nil {
			for i, arg := range seen.args {
				b.match(s.args[i], arg, bound, false)
			}
		}
	}
}

// A use is one call of a library method, as its template or handler sees it.
type use struct {
	*entry
	receiver *value
	args     []value
	bound    map[string]*typ
	wanted   bool // its result is
}

// useEntry translates a call of a library method or constructor, or reads a field.
func (b *body) useEntry(e *entry, receiver *value, args []value, want *typ) value {
	u := &use{e, receiver, slices.Clone(args), map[string]*typ{}, b.at != b.unwanted}
	if receiver != nil {
		maps.Copy(u.bound, receiver.typ.as(e.class).bindings())
	}
	result := e.result
	if e.name == "new" {
		result = &spec{name: e.class.name, args: parseSpecs(strings.Join(e.class.params, ","))}
	}
	if want != nil && len(result.args) > 0 {
		b.matchResult(result, want.now(), u.bound)
	}
	spread := e.spreads(u.bound, args)
	for i, arg := range args {
		if p := e.params[min(i, len(e.params)-1)]; p.variadic && !spread && arg.typ.is("Array") {
			b.match(p, arg.typ.args[0], u.bound, false)
		} else {
			b.match(p, arg.typ, u.bound, true)
		}
	}
	defer func(at *node) { b.entries[at] = e }(b.at) // last, since the calls that it implies have the same node
	if e.class.has("io") {
		b.risks++
	}
	if name, ok := strings.CutPrefix(e.code, "@"); ok && e.plain == "" {
		name, rest, _ := strings.Cut(name, " ")
		return handlers[name](b, u, rest)
	}
	return b.expand(u, e.code)
}

// matchResult binds type variables from the type that a result will be stored as.
func (b *body) matchResult(result *spec, want *typ, bound map[string]*typ) {
	probe := &typ{class: lib(result.name)}
	for _, arg := range result.args {
		probe.args = append(probe.args, &typ{class: &class{unknown: true, name: arg.name}})
	}
	if seen := probe.as(want.class); seen != nil {
		for i, arg := range seen.args {
			if j := slices.IndexFunc(probe.args, func(p *typ) bool { return p.class == arg.class }); j >= 0 {
				b.match(result.args[j], want.args[i], bound, false)
			}
		}
	}
}

// resultType returns the type of a use. Variables that nothing has bound are
// Object, until the values that arrive say better.
func (b *body) resultType(u *use) *typ {
	s := u.result
	if u.name == "new" {
		s = &spec{name: u.class.name, args: parseSpecs(strings.Join(u.class.params, ","))}
	}
	for _, arg := range s.args {
		if arg.isVariable() && u.bound[arg.name] == nil {
			u.bound[arg.name] = &typ{class: lib("Object"), cell: b.cellAt(b.at, arg.name)}
		}
	}
	t := s.instantiate(u.bound)
	if t.form().plainType != "" && u.plain != "" && (u.static || u.name == "new") {
		t.cell = b.cellAt(b.at, "")
	}
	return t
}

// argument converts argument i for its parameter.
func (b *body) argument(u *use, i int) value {
	p, v := u.params[min(i, len(u.params)-1)], u.args[i]
	switch {
	case p.name == "any" || p.name == "null" || p.literals() != nil:
		return v
	case v.typ == nil:
		return b.deferred(v.node, p, u.bound)
	case p.name == "str":
		return b.text(v)
	case p.name == "cp":
		if v = b.unbox(v); v.konst == nil && !v.typ.is("int") {
			v.code = "rune(" + v.code + ")"
		}
		return v
	case p.name == "number" && v.pointer && b.mayBeNull(v):
		return value{code: "java.NonNull(" + v.code + ")", typ: named("String"), acts: v.acts}
	case pseudoTypes[p.name] != "":
		return b.checkedText(p.name, b.convert(v, named("String")))
	}
	return b.transfer(v, p.instantiate(u.bound), p.copied)
}

// checkedText checks a pattern now if it is constant, so that an unsupported one
// does not wait for the job to run.
func (b *body) checkedText(kind string, v value) value {
	pattern, known := v.konst.(string)
	var err error
	switch {
	case kind == "text":
		return b.encoded(v)
	case kind == "regex" && b.at.Calls("compile"):
		b.optionalGroups = b.optionalGroups || !known || optionalGroup.MatchString(pattern)
		fallthrough
	case kind == "regex":
		_, err = java.CompileFlags(pattern, 0)
		b.cutsPairs = b.cutsPairs || known && pattern == ""
	case kind == "dates":
		_, err = java.ParseDateFormat(pattern)
	case kind == "decimals":
		_, err = java.ParseDecimalFormat(pattern)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		b.fail("%v", err)
	}
	return v
}

var optionalGroup = regexp.MustCompile(`(^|[^\\])(\||\)[?*]|\)\{0|\(\?<?!)`)

// encoded returns a string as it must be when it becomes bytes.
func (b *body) encoded(v value) value {
	if v.konst != nil || !b.cutsPairs {
		return v
	}
	if _, whole := unwrap(v.code, "java.Decode"); !whole && !strings.HasPrefix(v.code, "strconv.") {
		v.code, v.place = "java.Encode("+v.code+")", false
	}
	return v
}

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
	if assigned && !v.place {
		b.note(v.typ.cell, boxed)
	}
	if v.pointer && strings.Count(code, "$0") > 1 {
		v = b.stable(v)
	}
	v = b.deref(v)
	if assigned {
		if c := v.typ.cell; c != nil {
			b.graph.changes = append(b.graph.changes, change{c, b.at, b.method})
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
	if code = statement; twoWays && u.wanted {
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
		if v.acts = v.acts || u.receiver.acts; t.class.isMutable() && u.receiver.typ.class.isMutable() && u.name != "iterator" {
			v.origin = u.receiver.origin
		}
	}
	switch same := slices.Index([]string{"$0", "$1"}, code); {
	case asStatement || t.is("void"):
		if v.code != "" {
			b.line(v.code)
		}
		return value{typ: named("void")}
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
	if b.note(t.cell, 0); u.result == nil || !u.result.nullable {
		v.pointer, v.notNull = t.isPointer() && u.result != nil && u.result.isVariable(), t.cell == nil || u.name == "new"
		return v
	}
	v.absent, v.pointer = true, t.class.isValue()
	if u.result.isVariable() && (t.isPointer() || !t.class.isValue()) {
		v.code = "java.OrZero(" + v.code + ")"
	}
	return v
}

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
	"math.MaxInt32": int64(1<<31 - 1), "math.MinInt32": int64(-1 << 31), "math.MaxInt64": int64(1<<63 - 1), "math.MinInt64": int64(-1 << 63),
	"math.MaxFloat64": 0x1.fffffffffffffp1023, "math.MaxFloat32": 0x1.fffffep127, "math.Pi": 3.141592653589793, "math.E": 2.718281828459045,
	"java.Year": int64(java.Year), "java.Month": int64(java.Month), "java.DayOfMonth": int64(java.DayOfMonth), "true": true, "false": false,
	"java.HalfUp": int64(java.HalfUp),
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
