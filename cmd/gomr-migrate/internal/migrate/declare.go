package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// emitClass declares a class's Go types.
func (t *translator) emitClass(c *class) {
	name, fields := t.className(c), piece{}
	add := func(code string) { t.emit(c.file, c.node.Start, code) }
	if c.parent() != nil {
		fields.lines = append(fields.lines, t.className(c.parent()))
	} else if base := c.base(); base != nil && base.form().has("embed") {
		fields.lines = append(fields.lines, strings.TrimPrefix(base.form().goType, "*"))
	}
	if c.needsSelf {
		fields.lines = append(fields.lines,
			t.selfField(c)+" "+t.interfaceName(c)+" // the whole object, for methods that a subclass overrides")
	}
	if t.usesOuter[c] {
		fields.lines = append(fields.lines, "outer "+t.goType(c.outer.typ()))
	}
	for _, init := range t.sortedInitializers(c, false) {
		if f := init.field; f != nil {
			fields.lines = append(fields.lines, documented(f, t.fieldName(f)+" "+t.goType(f.typ)))
		}
	}
	switch {
	case c.isEnum():
		add(withComments(c.node.Before, "type "+name+" int32"))
		t.emitEnum(c, fields)
	case !c.isInterface():
		add(withComments(c.node.Before, "type "+name+" struct"+fields.braces()))
	}
	if c.mixed || c.needsSelf || c.isInterface() {
		t.emitInterface(c)
	}
	if c.serialized && c.created && !c.isEnum() {
		t.emitWritable(c)
	}
}

func (t *translator) emitInterface(c *class) {
	var list []string
	for _, s := range c.supers() {
		if own := s.class; own.isOwn() && (own.mixed || own.isInterface() && slices.Contains(t.mentioned, own)) {
			list = append(list, t.declaredType(own))
		}
	}
	for _, m := range c.dispatched {
		head := t.methodName(m) + "("
		if !slices.ContainsFunc(list, func(other string) bool { return strings.HasPrefix(other, head) }) {
			list = append(list, head+strings.Join(t.parameterTypes(m.params, m.variadic), ", ")+") "+t.goResult(m))
		}
	}
	if c.isInterface() {
		t.emit(c.file, c.node.Start,
			withComments(c.node.Before, "type "+t.className(c)+" interface"+piece{lines: list}.braces()))
		return
	}
	if c.exposed {
		list = append(list, t.accessor(c)+"() *"+t.className(c))
		t.emit(c.file, c.node.Start,
			fmt.Sprintf("func (%s) %s() *%s { return %s }", t.receiverOf(c), t.accessor(c), t.className(c), t.selfName(c)))
	}
	const format = "// %s is any kind of %s.\ntype %[1]s interface%[3]s"
	t.emit(c.file, c.node.Start, fmt.Sprintf(format, t.interfaceName(c), t.className(c), piece{lines: list}.braces()))
}

func (t *translator) emitEnum(c *class, fields piece) {
	add := func(format string, args ...any) { t.emit(c.file, c.node.Start, fmt.Sprintf(format, args...)) }
	constants := apply(c.constants(), func(f *variable) string {
		if f.index == 1 {
			return documented(f, t.fieldName(f)+" "+t.className(c)+" = iota")
		}
		return documented(f, t.fieldName(f))
	})
	add("const (\n%s\n)", strings.Join(constants, "\n"))
	add("var %s = []string{%s}", t.enumNames(c), strings.Join(apply(c.constants(), func(f *variable) string {
		return quote(f.name)
	}), ", "))
	if len(fields.lines) > 0 {
		add("var %s [%d]struct%s", t.enumTable(c), len(constants), fields.braces())
	}
	add("func (%s) name() string { return %s[%s] }", t.receiverOf(c), t.enumNames(c), t.selfName(c))
	if c.override("toString", 0) == nil {
		add("func (%s) String() string { return %s.name() }", t.receiverOf(c), t.selfName(c))
	}
}

// emitWritable adds what package writable needs beyond write and readFields.
func (t *translator) emitWritable(c *class) {
	add := func(format string, args ...any) { t.emit(c.file, c.node.End()-1, fmt.Sprintf(format, args...)) }
	self, read, create := t.selfName(c), c.override("readFields", 1), c.defaultConstructor()
	decode := ""
	switch {
	case read == nil && c.typ().extends("ArrayWritable"):
		decode = self + ".ArrayWritable.DecodeWritable(in)"
	case read != nil && t.methodName(read) == "ReadFields":
		decode = self + ".ReadFields(in)"
	}
	if decode != "" {
		var start piece
		if create != nil && !create.empty {
			start.lines = []string{"*" + self + " = *" + t.methodName(create) + "()"}
		}
		start.lines = append(append(start.lines, t.selfLinks(c)...), decode)
		add("// DecodeWritable starts from a new object, as Hadoop does.\nfunc (%s) DecodeWritable(in *writable.Decoder) %s",
			t.receiverOf(c), start.braces())
	}
	if t.needsClassNames {
		add("// JavaClass returns the name that the type has in files.\nfunc (*%s) JavaClass() string { return %s }",
			t.className(c), quote(c.full))
		if t.erased["*"+t.className(c)] != nil && c.generic == nil {
			add("func init() { writable.Register[*%s]() }", t.className(c))
		}
	}
}

// translateMethod writes a method, or for a constructor, readies its statements.
func (t *translator) translateMethod(m *method) {
	if m.isAbstract() {
		return
	}
	b := t.newBody(m)
	if !m.static {
		b.self = t.selfName(m.class)
	}
	b.errors = m.fallible()
	if !m.isConstructor() {
		b.result = m.result
	}
	if m.name == "toString" && m.fulfils != nil {
		t.note(m.result.cell, pinned)
	}
	for _, p := range m.params {
		b.declare(p)
	}
	if m.isConstructor() {
		start := b.capture(func() { b.superConstructor(m) })
		t.constructors[m] = [2]piece{start, b.nested(m.node.Get("body"))}
		return
	}
	p := b.capture(func() {
		if t.isFunction(m) && len(m.params) == 4 && !m.params[3].unused {
			b.linef("%s := %s", m.params[3].goName, m.params[2].goName)
		}
		b.block(m.node.Get("body"))
		b.finish()
	})
	head, comments := "func "+t.methodName(m)+t.signature(m), m.node.Before
	switch {
	case t.isFunction(m):
		t.folds[m] = foldOf(m, p)
		comments = slices.Concat(m.class.node.Before, comments)
		head = "func " + t.methodName(m) + "(" + t.parameters([]*variable{m.params[2], m.params[0], m.params[1]}, false,
			true) + ") error"
	case !m.static:
		head = "func (" + t.receiverOf(m.class) + ") " + t.methodName(m) + t.signature(m)
	}
	t.emit(m.class.file, m.node.Start, withComments(comments, head+" "+p.braces()))
}

func (t *translator) receiverOf(c *class) string {
	if c.isEnum() {
		return t.selfName(c) + " " + t.className(c)
	}
	return t.selfName(c) + " *" + t.className(c)
}

// parameters spells a list of parameters. If blanks is set, unused ones have no name.
func (t *translator) parameters(params []*variable, variadic, blanks bool) string {
	names := apply(params, func(p *variable) string {
		if p.goName == "" || blanks && p.unused {
			return "_"
		}
		return p.goName
	})
	return parameterList(names, t.parameterTypes(params, variadic))
}

func (t *translator) parameterTypes(params []*variable, variadic bool) []string {
	types := apply(params, func(p *variable) string { return t.goType(p.typ) })
	if variadic {
		types[len(types)-1] = "..." + strings.TrimPrefix(types[len(types)-1], "[]")
	}
	return types
}

func (t *translator) goResult(m *method) string {
	if m.fallible() {
		return "error"
	}
	return t.goType(m.result)
}

func (t *translator) signature(m *method) string {
	result := t.goResult(m)
	return "(" + t.parameters(m.params, m.variadic, false) + ") " + result
}
