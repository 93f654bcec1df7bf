package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// emitConstructor writes newC, and initC where another constructor calls this one.
func (t *translator) emitConstructor(m *method) {
	c, self, lines := m.class, t.selfName(m.class), t.constructorLines(m)
	prologue := t.selfLinks(c)
	params, comments := t.parameters(m.params, m.variadic, false), m.node.Before
	if m.chained || c.isEnum() || strings.Contains(m.node.Text, "return;") {
		code := fmt.Sprintf("func (%s) %s(%s) %s", t.receiverOf(c), t.initName(m), params, piece{lines: lines}.braces())
		t.emit(c.file, m.node.Start, withComments(comments, code))
		names := strings.Join(apply(m.params, func(p *variable) string { return p.goName }), ", ")
		if m.variadic {
			names += "..."
		}
		lines, comments = []string{self + "." + t.initName(m) + "(" + names + ")"}, nil
	}
	if t.usesOuter[c] {
		prologue, params = append(prologue, self+".outer = outer"), strings.TrimSuffix("outer "+t.goType(c.outer.typ())+", "+params, ", ")
	}
	lines = append(prologue, lines...)
	empty := len(piece{lines: lines}.code()) == 0 && params == ""
	t.unsettled, m.empty = t.unsettled || empty != m.empty, empty
	if empty || c.isEnum() || !t.constructed[m] && (!c.serialized || len(m.params) > 0) {
		return
	}
	literal, rest := t.structLiteral(c, lines)
	p := piece{lines: []string{"return " + literal}}
	if len(rest) > 0 {
		p.lines = slices.Concat([]string{self + " := " + literal}, rest, []string{"return " + self})
	}
	t.emit(c.file, m.node.Start, withComments(comments, fmt.Sprintf("func %s(%s) *%s %s", t.methodName(m), params, t.className(c), p.braces())))
}

// constructorLines returns a constructor's statements in Java's order: the call of
// another constructor, the initializers unless that one has run them, and the body.
func (t *translator) constructorLines(m *method) []string {
	parts := t.constructors[m]
	lines := slices.Clone(parts[0].lines)
	if !m.node.Get("body").Get("explicit_constructor_invocation").Get("constructor").Is("this") {
		for _, init := range t.sortedInitializers(m.class, false) {
			if lines = append(lines, init.lines...); init.field != nil && !init.isZero() {
				lines = append(lines, t.instanceField(init.field)+" = "+init.code)
			}
		}
		t.calls = append(t.calls, call{nil, m, m.class.fieldInit})
	}
	return append(lines, parts[1].lines...)
}

// selfLinks returns the statements that tell each embedded class of a new c its whole object.
func (t *translator) selfLinks(c *class) (lines []string) {
	self := t.selfName(c)
	for own := c; own != nil; own = own.parent() {
		if own.needsSelf {
			lines = append(lines, self+"."+t.selfField(own)+" = "+self)
		}
	}
	return lines
}

// structLiteral makes a literal of a constructor's leading assignments.
func (t *translator) structLiteral(c *class, lines []string) (literal string, rest []string) {
	self := t.selfName(c)
	var names, fields []string
	for ; len(lines) > 0; lines = lines[1:] {
		assignment, onSelf := strings.CutPrefix(lines[0], self+".")
		name, code, ok := strings.Cut(assignment, " = ")
		own := slices.ContainsFunc(c.fields, func(f *variable) bool { return f.goName == name })
		if onSelf && ok && own && !slices.Contains(names, name) && !strings.Contains(code, self) && !strings.Contains(code, "//") {
			names, fields = append(names, name), append(fields, name+": "+code)
		} else if !strings.HasPrefix(lines[0], statementMark) {
			break
		}
	}
	if literal = "&" + t.className(c) + "{" + strings.Join(fields, ", ") + "}"; len(literal) > 90 {
		literal = "&" + t.className(c) + "{\n" + strings.Join(fields, ",\n") + ",\n}"
	}
	return literal, lines
}

func (t *translator) instanceField(f *variable) string {
	if f.class.isEnum() {
		return t.enumTable(f.class) + "[" + t.selfName(f.class) + "]." + t.fieldName(f)
	}
	return t.selfName(f.class) + "." + t.fieldName(f)
}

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
		fields.lines = append(fields.lines, t.selfField(c)+" "+t.interfaceName(c)+" // the whole object, for methods that a subclass overrides")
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

// documented adds a field's comments to its Go declaration.
func documented(f *variable, code string) string {
	n := f.node
	if f.index == 0 && n.Parent.Get("declarator") == n {
		n = n.Parent
	}
	if n.Beside != "" && !strings.Contains(code, "\n") {
		code += " " + strings.Join(goComments([]string{n.Beside}), " ")
	}
	return withComments(n.Before, code)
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
		t.emit(c.file, c.node.Start, withComments(c.node.Before, "type "+t.className(c)+" interface"+piece{lines: list}.braces()))
		return
	}
	if c.exposed {
		list = append(list, t.accessor(c)+"() *"+t.className(c))
		t.emit(c.file, c.node.Start, fmt.Sprintf("func (%s) %s() *%s { return %s }", t.receiverOf(c), t.accessor(c), t.className(c), t.selfName(c)))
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
	add("var %s = []string{%s}", t.enumNames(c), strings.Join(apply(c.constants(), func(f *variable) string { return quote(f.name) }), ", "))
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
		add("// DecodeWritable starts from a new object, as Hadoop does.\nfunc (%s) DecodeWritable(in *writable.Decoder) %s", t.receiverOf(c), start.braces())
	}
	if t.needsClassNames {
		add("// JavaClass returns the name that the type has in files.\nfunc (*%s) JavaClass() string { return %s }", t.className(c), quote(c.full))
		if t.erased["*"+t.className(c)] != nil && c.generic == nil {
			add("func init() { writable.Register[*%s]() }", t.className(c))
		}
	}
}
