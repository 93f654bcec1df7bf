package migrate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A handler translates a use of the library that a template cannot describe. Rest
// is what follows its name in the library.
type handler func(b *body, u *use, rest string) value

var handlers map[string]handler

func init() { // a plain initializer would refer to itself
	handlers = map[string]handler{
		"unsupported": func(b *body, _ *use, what string) value { b.fail("%s has no translation", what); return value{} },
		"unordered": func(b *body, u *use, _ string) value {
			b.fail("the order of a %s is not kept; use a HashMap, a HashSet or a sorted one", u.class.javaName())
			return value{}
		},
		"first":        func(_ *body, u *use, _ string) value { return u.args[0] },
		"text":         func(b *body, u *use, _ string) value { return b.text(u.args[0]) },
		"nullTest":     func(b *body, u *use, op string) value { return b.nullTest(u.args[0], op) },
		"compareTo":    func(b *body, u *use, _ string) value { return b.send(u.args[0], "compareTo", u.args[1]) },
		"cleansUp":     func(b *body, u *use, code string) value { b.cleansUp = true; return b.expand(u, code) },
		"zone":         func(b *body, u *use, code string) value { b.needsZones = true; return b.expand(u, code) },
		"classNames":   func(b *body, u *use, code string) value { b.needsClassNames = true; return b.expand(u, code) },
		"boxAll":       (*body).boxAll,
		"objectString": (*body).objectString, "objectHash": (*body).objectHash, "equals": (*body).equals,
		"objectsEqual": (*body).objectsEqual, "hashAll": (*body).hashAll, "getClass": (*body).getClass,
		"className": (*body).classNameOf, "format": (*body).format, "bytes": (*body).bytes, "cut": (*body).cut,
		"equalsIgnoreCase": (*body).equalsIgnoreCase, "withText": (*body).withText, "extreme": (*body).extreme,
		"square": (*body).square, "inexact": (*body).inexact, "exit": (*body).exit, "console": (*body).console,
		"log": (*body).log, "narrow": (*body).narrow, "require": (*body).require, "check": (*body).precondition,
		"orEmpty": (*body).orEmpty, "notNull": (*body).requireNotNull, "group": (*body).group,

		"listGet": (*body).listGet, "mapGet": (*body).mapGet, "view": (*body).view, "iterator": (*body).iterator,
		"sort": (*body).sort, "addAll": (*body).addAll, "compute": (*body).compute,

		"job": (*body).expand, "same": (*body).expand, "launch": (*body).expand, "reducers": (*body).expand,
		"set": (*body).setClass, "submit": (*body).submit, "inputs": (*body).addInput, "chain": (*body).noteOnly,
		"namedOutput": (*body).noteOnly, "define": (*body).noteOnly, "side": (*body).writeSide, "counter": (*body).counter,
		"advance": (*body).advance, "identity": (*body).identity, "property": (*body).property, "resource": (*body).resource,
		"path": (*body).path, "clone": (*body).clone, "copy": (*body).copy, "backing": (*body).backing,
		"compareRaw": (*body).compareRaw, "arrayWritable": (*body).arrayWritable, "readEnum": (*body).readEnum,
	}
}

// with returns u for another version of its entry.
func (u *use) with(change func(*entry)) *use {
	changed := *u
	changed.entry = new(*u.entry)
	change(changed.entry)
	return &changed
}

// idiom translates the calls that are understood as a whole, and reports whether n is one.
func (b *body) idiom(n *node) (value, bool) {
	object, void := n.Get("object"), value{typ: named("void")}
	switch {
	case n.Calls("set") && n == b.unwanted && nameOf(object) != "":
		return void, b.setScratch(n)
	case n.Calls("exit") && object.Source() == "System" && n.Args()[0].Is("ternary_expression"):
		b.choose(n.Args()[0], nil, func(*typ) {}, func(status value) { b.useEntry(lib("System").entries["exit"][0], nil, []value{status}, nil) })
		return void, true
	case n.Calls("append") && object.Calls("append") && n == b.unwanted:
		return void, b.appendChain(n)
	case n.Calls("forEach") && n.Get("arguments").Kid(0).Is("lambda_expression") && object != nil:
		b.forEachCall(b.expr(object, nil), n.Args()[0])
		return void, true
	case n.Calls("collect") && object.Calls("getCollector") && len(object.Args()) == 2:
		v := b.operands(object.Args()[0], object.Args()[1], n.Args()[0], n.Args()[1])
		return b.side("hadoop.EnvOf("+v[1].code+")", &v[0], v[2], v[3], nil), true
	case n.Calls("collect") && len(n.Args()) == 1 && n.Args()[0].Is("method_invocation"):
		v := b.operands(append([]*node{object}, n.Args()[0].Args()...)...)
		return b.send(v[0], "collect_"+n.Args()[0].Name(), v[1:]...), true
	case n.Calls("values", "valueOf"):
		c := b.class
		if object != nil {
			if t := b.typeNamed(object); t == nil {
				break
			} else {
				c = t.class
			}
		}
		if c.isEnum() && n.Calls("values") && len(n.Args()) == 0 {
			constants := apply(c.constants(), func(f *variable) string { b.reachField(f); return b.fieldName(f) })
			return value{code: "[]" + b.goType(c.typ()) + "{" + strings.Join(constants, ", ") + "}", typ: named("Array", c.typ())}, true
		} else if c.isEnum() && n.Calls("valueOf") && len(n.Args()) == 1 && n.Args()[0].Kind != "decimal_integer_literal" {
			if name := b.expr(n.Args()[0], nil); name.typ.is("String") {
				return b.enumNamed(c, b.convert(name, named("String")).code), true
			}
			b.fail("an enum's own valueOf is not supported; rename it")
		}
	}
	return value{}, false
}

func (b *body) enumNamed(c *class, name string) value {
	return value{code: b.goType(c.typ()) + "(java.Ordinal(" + b.enumNames(c) + ", " + name + "))", typ: c.typ()}
}

// setScratch declares a local in place of a field that only carries a value to Emit.
func (b *body) setScratch(n *node) bool {
	object := n.Get("object")
	for c := b.class; c != nil; c = c.outer {
		f := c.field(nameOf(object))
		if f == nil || !f.scratch || b.scratchLocal(f) != nil {
			continue
		}
		b.reachField(f)
		f.access.reads[b.method] = n
		args := b.operands(n.Args()...)
		x := b.useEntry(b.selectMethod(f.typ, "new", candidates(f.typ, "new"), args, nil).entry, nil, args, nil)
		if b.declarations[n] == nil {
			b.declarations[n] = &variable{name: f.name, node: n, typ: f.typ}
		}
		b.graph.changes = append(b.graph.changes, change{f.typ.cell, n, b.method})
		b.declare(b.declarations[n])
		b.initialize(b.declarations[n], x)
		return true
	}
	return false
}

// appendChain translates s.append(a).append(b) as a statement for each part.
func (b *body) appendChain(n *node) bool {
	var calls []*node
	for ; n.Calls("append") && n.Get("object") != nil; n = n.Get("object") {
		calls = append(calls, n)
	}
	if nameOf(n) == "" || !b.expr(n, nil).typ.is("StringBuilder") {
		return false
	}
	for _, call := range slices.Backward(calls) {
		b.known[call.Get("object")] = b.expr(n, nil)
		one := *call
		one.Kids = slices.Clone(call.Kids)
		one.Kids[0] = new(*n)
		one.Kids[0].Field = "object"
		b.effect(&one)
	}
	return true
}

func (b *body) objectString(u *use, _ string) value {
	v, str := b.deref(*u.receiver), named("String")
	c := v.typ.class
	b.requireKnown(v.typ)
	switch {
	case c.isOwn() && !c.mixed && !c.isInterface():
		hash := b.send(v, "hashCode")
		return value{code: fmt.Sprintf(`fmt.Sprintf("%s@%%x", uint32(%s))`, c.full, hash.code), typ: str}
	case c.isOwn():
		b.expose(c)
	case c.form().goType != "any":
		if b.printing() {
			return value{code: "fmt.Sprint(" + v.code + ")", typ: str}
		}
		b.fail("%s.toString has no translation", v.typ)
	case v.typ.extends("Writable"):
		return value{code: "hadoop.Text(" + v.code + ")", typ: str}
	}
	return value{code: "java.ValueOf(" + v.code + ")", typ: str}
}

// printing reports whether the present expression goes to the console or a log.
func (b *body) printing() bool {
	s := b.at.Enclosing("expression_statement").Kid(0)
	return strings.HasPrefix(s.Source(), "System.") || s.Calls("info", "debug", "warn", "error")
}

func (b *body) objectHash(u *use, _ string) value {
	v := *u.receiver
	switch c := v.typ.class; {
	case c.isOwn() && !slices.ContainsFunc(b.family(c), func(k *class) bool { return k.override("hashCode", 0) != nil }):
		return value{code: "java.Identity(" + v.code + ")", typ: named("int")}
	case c.form().goType == "any" && v.typ.extends("Writable"):
		return value{code: "hadoop.Hash(" + v.code + ")", typ: named("int")}
	}
	b.requireKnown(v.typ)
	b.fail("hashCode of a %s has no translation", v.typ)
	return value{}
}

func (b *body) equals(u *use, _ string) value {
	x, y := b.deref(*u.receiver), u.args[0]
	if y.typ.isPrimitive() {
		y = b.convert(y, y.typ.boxed())
	}
	result := value{typ: named("boolean"), acts: x.acts || y.acts}
	b.requireKnown(x.typ)
	b.requireKnown(y.typ)
	switch open := x.typ.form().goType == "any" || y.typ.form().goType == "any"; {
	case open && (x.typ.extends("Writable") || y.typ.extends("Writable")):
		result.code = "hadoop.Equal(" + b.erase(x).code + ", " + b.erase(y).code + ")"
	case open && (x.typ.class.isKey() || y.typ.class.isKey()):
		result.code = "any(" + b.erase(x).code + ") == " + paren(b.erase(y).code)
	case !open && distance(x.typ, y.typ) < 0 && distance(y.typ, x.typ) < 0 && x.typ.form() != y.typ.form():
		b.discard(x)
		b.discard(y)
		return boolConstant(false) // as for a Text and a String
	case x.typ.class.isKey():
		return b.equalValues(x, y)
	case x.typ.is("Double", "Float", "DoubleWritable", "FloatWritable") && !y.pointer:
		if result.code = paren(x.code) + " == " + paren(y.code); x.typ.is("Double", "Float") {
			result.code = "java.CompareFloat(" + b.typed(x) + ", " + y.code + ") == 0"
		}
	case x.typ.is("Double", "Float", "DoubleWritable", "FloatWritable"):
		return b.equalValues(x, y)
	case x.typ.class.isOwn() && !slices.ContainsFunc(b.family(x.typ.class), func(k *class) bool { return k.override("equals", 1) != nil }):
		return b.identical("==", x, y)
	default:
		b.fail("equals of a %s has no translation", x.typ)
	}
	return result
}

func (b *body) objectsEqual(u *use, _ string) value {
	x, y := u.args[0], u.args[1]
	if x.typ.isPrimitive() {
		x = b.convert(x, x.typ.boxed())
	}
	if x.typ.class.isKey() && x.typ.class == y.typ.boxed().class {
		return b.equalValues(x, b.convert(y, y.typ.boxed()))
	}
	if b.note(x.typ.cell, tested); !b.mayBeNull(x) {
		return b.send(x, "equals", y)
	}
	x, y = b.stable(x), b.stable(y)
	return value{
		code: fmt.Sprintf("%s == nil && %s || %[1]s != nil && %[3]s", x.code, paren(b.nullTest(y, "==").code), paren(b.send(x, "equals", y).code)),
		typ:  named("boolean"),
	}
}

func (b *body) hashAll(u *use, one string) value {
	var hashes []value
	for _, arg := range u.args {
		b.note(arg.typ.cell, tested)
		hashes = b.then(hashes, func() value { return b.hash(arg) })
	}
	if one != "" {
		return hashes[0]
	}
	return value{code: "java.HashAll(" + strings.Join(codes(hashes), ", ") + ")", typ: named("int")}
}

func (b *body) getClass(u *use, _ string) value {
	switch c := u.receiver.typ.class; {
	case c.isThrowable():
		return value{code: paren(u.receiver.code) + ".ClassName()", typ: named("Class")}
	case c.isOwn() && !c.isInterface() && (len(b.family(c)) == 1 || b.printing() || b.at.Parent.Parent.Calls("setJarByClass", "getLogger", "getLog") ||
		b.at.Parent.Parent.Is("object_creation_expression")) || c.inLibrary() && c.isValue():
		return b.classLiteral(b.at, c)
	}
	if b.printing() || b.at.Parent.Parent.Calls("setJarByClass") || b.at.Parent.Parent.Parent.Is("object_creation_expression") && b.at.Parent.Calls("getName", "getSimpleName") ||
		b.at.Parent.Parent.Get("type").Source() == "JobConf" {
		return value{code: `fmt.Sprintf("%T", ` + u.receiver.code + ")", typ: named("Class")} // only for show
	}
	b.fail("getClass on a %s, which has several classes, is not supported; use instanceof", u.receiver.typ)
	return value{}
}

func (b *body) classNameOf(u *use, kind string) value {
	name, known := u.receiver.konst.(string)
	switch {
	case known && kind == "simple":
		return stringConstant(java.SimpleName(name))
	case known:
		return stringConstant(strings.ReplaceAll(name, "$", "."))
	case kind == "simple":
		return b.expand(u, "java.SimpleName($0)")
	}
	return b.expand(u, `strings.ReplaceAll($0, "$", ".")`)
}

var (
	plainVerbs = regexp.MustCompile(`%(%|n|s|0?[0-9]*d)`)
	otherVerbs = regexp.MustCompile(`%[-#+ 0,(<0-9$.]*[aAhHtT]`)
)

// format translates String.format and printf, to fmt.Sprintf where that gives the same.
func (b *body) format(u *use, mode string) value {
	args := u.args[max(0, len(u.params)-2):]
	if u.name == "formatted" {
		args = append([]value{*u.receiver}, u.args...)
	}
	pattern, known := args[0].konst.(string)
	if otherVerbs.MatchString(strings.ReplaceAll(pattern, "%%", "")) {
		b.fail("the conversions %%a, %%h and %%t have no translation")
	}
	verbs := slices.DeleteFunc(plainVerbs.FindAllString(pattern, -1), func(v string) bool { return v == "%%" || v == "%n" })
	plain := known && !strings.Contains(plainVerbs.ReplaceAllString(pattern, ""), "%") && len(verbs) == len(args)-1
	list := []value{b.convert(args[0], named("String"))}
	for i, arg := range args[1:] {
		list = b.then(list, func() value {
			if !arg.notNull {
				b.note(arg.typ.cell, printed)
			}
			t := arg.typ.unboxed()
			switch {
			case arg.typ.is("Array") && len(args) == 2:
				plain, arg.code = false, "hadoop.Erase("+arg.code+")..."
				return arg
			case plain && verbs[i] == "%s" || !t.isPrimitive() && !t.is("BigDecimal"):
				plain = plain && verbs[i] == "%s"
				return b.text(arg)
			case t.is("octet"):
				arg = b.number(arg, named("byte"))
			}
			plain = plain && !arg.pointer && t.rank() > 0 && !t.isFloat() && !t.is("char")
			arg.code = b.typed(arg)
			return arg
		})
	}
	v := value{code: "java.Format(" + strings.Join(codes(list), ", ") + ")", typ: named("String")}
	if plain {
		list[0].code = quote(plainVerbs.ReplaceAllStringFunc(pattern, func(verb string) string { return strings.Replace(verb, "%n", "\n", 1) }))
		v.code = "fmt.Sprintf(" + strings.Join(codes(list), ", ") + ")"
	}
	if mode == "print" {
		return b.send(*u.receiver, "print", v)
	}
	return v
}

func (b *body) console(u *use, function string) value {
	var args []string
	if len(u.args) > 0 {
		args = []string{b.text(u.args[0]).code}
	}
	text := strings.Join(args, "")
	if inner, ok := unwrap(text, "fmt.Sprintf"); ok && function == "Print" {
		function, args = "Printf", []string{inner}
	} else if strings.Contains(text, "%") || strings.HasSuffix(text, `\n"`) || !isName(u.receiver.code) || !strings.HasPrefix(u.receiver.code, "java.") {
		b.linef("%s.%s(%s)", u.receiver.code, function, text) // go vet would suspect a mistake
		return value{typ: named("void")}
	}
	if u.receiver.code == "java.Stderr" {
		function, args = "F"+strings.ToLower(function), append([]string{"os.Stderr"}, args...)
	}
	b.linef("fmt.%s(%s)", function, strings.Join(args, ", "))
	return value{typ: named("void")}
}

func (b *body) log(u *use, level string) value {
	args := u.args[len(u.params)-1:]
	message := b.text(args[0])
	pattern, _ := args[0].konst.(string)
	if parts := strings.Split(pattern, "{}"); len(parts) > 1 && len(parts) <= len(args) {
		message = stringConstant(parts[0])
		for i, part := range parts[1:] {
			message = b.concatenate(b.concatenate(message, args[i+1]), stringConstant(part))
		}
		args = args[len(parts)-1:]
	}
	for _, arg := range args[1:] {
		message = b.concatenate(b.concatenate(message, stringConstant(": ")), arg)
	}
	logger := "slog"
	if u.receiver != nil && u.receiver.code != "slog.Default()" {
		logger = u.receiver.code
	}
	b.linef("%s.%s(%s)", logger, level, message.code)
	return value{typ: named("void")}
}

func (b *body) bytes(u *use, _ string) value {
	return value{code: "[]byte(" + b.encoded(b.deref(*u.receiver)).code + ")", typ: named("Array", named("octet"))}
}

// cut notes an operation that may part the halves of a surrogate pair. One at
// positions that searches found does not.
func (b *body) cut(u *use, code string) value {
	safe := len(u.args) > 0
	for _, arg := range u.args {
		safe = safe && (arg.konst == int64(0) || strings.Contains(arg.code, "Index") || arg.typ.is("idx") && isName(strings.TrimSuffix(arg.code, " + 1")) &&
			strings.Contains(b.variables[arg.node.Find(func(n *node) bool { return n.Is("identifier") })].declaration(), "ndexOf("))
	}
	b.cutsPairs = b.cutsPairs || !safe
	return b.expand(u, code)
}

func (v *variable) declaration() string {
	if v == nil {
		return ""
	}
	return v.node.Text
}

func (b *body) equalsIgnoreCase(u *use, _ string) value {
	if b.note(u.args[0].typ.cell, tested); !u.args[0].pointer {
		return b.expand(u, "java.EqualFold($0, $1)")
	}
	u.args[0] = b.stable(u.args[0])
	v := b.expand(u, "java.EqualFold($0, $1)")
	v.code = u.args[0].code + " != nil && " + v.code
	return v
}

// withText calls the version of a method that takes a string in place of a char.
func (b *body) withText(u *use, _ string) value {
	constantOnly := b.constantOnly
	b.constantOnly = true
	u.args[0] = b.text(u.args[0])
	b.constantOnly = constantOnly
	return b.send(*u.receiver, u.name, u.args...)
}

func (b *body) extreme(u *use, function string) value {
	x, y := b.unbox(u.args[0]), b.unbox(u.args[1])
	t := operandType("+", x, y)
	x, y = b.number(x, t), b.number(y, t)
	if x.untyped && y.untyped {
		x.code = b.typed(x)
	}
	return value{code: function + "(" + x.code + ", " + y.code + ")", typ: t}
}

func (b *body) square(u *use, _ string) value { return b.expand(u, "java.Pow($1, 2)") }

func (b *body) inexact(u *use, code string) value {
	b.notes = append(b.notes, obstacle{node: b.at, hint: u.class.javaName() + "." + u.name + " may differ from Java's in the last bit"})
	return b.expand(u, code)
}

func (b *body) exit(u *use, _ string) value {
	if b.cleansUp {
		return b.expand(u, "hadoop.Exit($1)")
	}
	return b.expand(u, "os.Exit($1)")
}

func (b *body) narrow(u *use, to string) value {
	return b.send(*u.receiver, u.name, b.number(u.args[0], named(to)))
}

func (b *body) throwUnless(cond, class string, message []value) {
	text := `""`
	p := b.capture(func() {
		if len(message) > 0 {
			text = b.text(message[0]).code
		}
		b.linef("panic(java.NewException(%q, %s))", class, text)
	})
	b.linef("if (%s) %s", negate(cond), p.braces())
}

func (b *body) require(u *use, _ string) value {
	v := b.stable(u.args[0])
	if test := b.nullTest(v, "!="); test.konst == nil {
		b.throwUnless(test.code, "NullPointerException", u.args[1:])
	}
	v.notNull = true
	return v
}

func (b *body) precondition(u *use, class string) value {
	b.throwUnless(b.unbox(u.args[0]).code, class, u.args[1:])
	return value{typ: named("void")}
}

// orEmpty translates a helper that treats null as the empty string.
func (b *body) orEmpty(u *use, code string) value {
	if b.note(u.args[0].typ.cell, tested); u.args[0].pointer {
		u.args[0] = value{code: "java.OrZero(" + u.args[0].code + ")", typ: named("String")}
	}
	return b.expand(u, code)
}

// requireNotNull translates a helper that accepts null, where none can arrive.
func (b *body) requireNotNull(u *use, code string) value {
	for _, arg := range u.args {
		if b.note(arg.typ.cell, tested); arg.pointer && b.mayBeNull(arg) {
			b.fail("%s.%s has no translation for a string that may be null; test for null first", u.class.javaName(), u.name)
		}
	}
	return b.expand(u, code)
}

func (b *body) group(u *use, index string) value {
	if b.optionalGroups {
		return b.expand(u, "java.Ptr($0.Lookup("+index+"))")
	}
	return b.expand(u.with(func(e *entry) { e.result = &spec{name: "String"} }), "$0.Group("+index+")")
}

func (b *body) boxAll(u *use, _ string) value {
	t := u.bound["T"].now()
	if t.is("octet") {
		b.fail("a stream of bytes has no translation")
	}
	u.args[0].typ = named("Stream", &typ{t.boxed().class, t.args, t.cell})
	return u.args[0]
}

func (b *body) listGet(u *use, _ string) value {
	if b.catchesRuntime {
		return b.expand(u, "java.At($0, $1)")
	}
	list := b.deref(*u.receiver)
	list.typ = named("Array", u.bound["E"])
	v := b.element([]value{list, u.args[0]})
	v.place = v.pointer
	return v
}

func (b *body) mapGet(u *use, _ string) value {
	t, plain := u.bound["V"].now(), u.receiver.typ.isPlain()
	present := b.at.Calls("get") && knownPresent(b.at)
	nilable := t.isPointer() || !t.class.isValue()
	u = u.with(func(e *entry) {
		e.plain, e.code = "java.Get($0, $1)", "$0.Get($1)"
		if present || nilable {
			e.result, e.plain, e.code = &spec{name: "V"}, "$0[$1]", "$0.GetOr($1, ${zero V})"
		}
	})
	v := b.expand(u, u.code)
	v.absent, v.notNull = !present, false
	v.place = v.place && !plain
	return v
}

// view translates a method that gives a view in Java, as one that gives a copy.
func (b *body) view(u *use, code string) value {
	if p := b.at.Parent; p.Calls("clear", "remove", "add", "put", "pollFirstEntry", "pollLastEntry", "removeIf") && b.at.Field == "object" {
		b.fail("a change through the view %s has no translation", u.name)
	}
	b.snapshots = append(b.snapshots, b.at)
	return b.expand(u, code)
}

func (b *body) iterator(u *use, _ string) value {
	scope := b.at.Enclosing("method_declaration")
	if scope.Find(func(n *node) bool { return n.Calls("remove") && len(n.Args()) == 0 }) != nil {
		return b.expand(u, "java.Iterate($&)")
	}
	return b.expand(u, "java.Iterate(new($0))")
}

func (b *body) sort(u *use, _ string) value {
	if t := u.bound["T"].now(); !t.isPointer() && t.is("int", "long", "short", "char", "Integer", "Long", "IntWritable", "LongWritable", "Text") {
		return b.expand(u, "slices.Sort($1)")
	}
	return b.expand(u, "java.Sort($1, ${cmp T})")
}

func (b *body) addAll(u *use, _ string) value {
	list := b.useEntry(lib("Arrays").entries["asList"][0], nil, u.args[1:], u.args[0].typ)
	return b.invoke(b.selectMethod(u.args[0].typ, "addAll", candidates(u.args[0].typ, "addAll"), []value{list}, nil), &u.args[0], []value{list}, nil)
}

// compute translates Map.compute, whose function may be given null.
func (b *body) compute(u *use, _ string) value {
	n, v := u.args[1].node, u.bound["V"].now()
	if !n.Is("lambda_expression") || !v.class.isValue() || v.isPointer() || strings.Contains(n.Text, "return null") || strings.Contains(n.Text, "? null") {
		b.fail("this use of compute has no translation; use get and put")
	}
	old := &typ{v.class, v.args, b.cellAt(n, "old")}
	b.note(old.cell, absentNull)
	u.args[1] = value{code: b.closure(n, lambdaParameters(n), []*typ{u.bound["K"], old}, v), typ: named("Object")}
	return b.expand(u.with(func(e *entry) { e.params = []*spec{e.params[0], {name: "any"}} }), "$0.Compute($1, $2)")
}

// refer returns the address of an argument that the library fills in.
func (b *body) refer(v value) string {
	if v.typ.cell != nil {
		b.graph.changes = append(b.graph.changes, change{v.typ.cell, b.at, b.method})
	}
	if b.changes(v); v.typ.class.isOwn() {
		b.serialize(v.typ.class)
		return v.code
	}
	if !v.typ.class.isValue() && !v.typ.form().has("embed") {
		b.fail("reading into a %s has no translation; declare its class", v.typ)
	}
	if v.pointer || !v.typ.class.isValue() {
		return v.code
	}
	if !v.place {
		b.note(v.typ.cell, boxed)
	}
	return "&" + paren(v.code)
}

func itoa(n int) string { return strconv.Itoa(n) }
