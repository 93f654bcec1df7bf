package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// emitConstructor writes newC, and initC where another constructor calls this one.
func (t *translator) emitConstructor(m *method) {
	c, self, parts := m.class, t.selfName(m.class), t.constructors[m]
	lines := slices.Clone(parts[0].lines)
	if !m.node.Get("body").Get("explicit_constructor_invocation").Get("constructor").Is("this") {
		for _, init := range t.sortedInitializers(c, false) {
			if lines = append(lines, init.lines...); init.field != nil && !init.isZero() {
				lines = append(lines, t.instanceField(init.field)+" = "+init.code)
			}
		}
		t.calls = append(t.calls, call{nil, m, c.fieldInit})
	}
	lines = append(lines, parts[1].lines...)
	var prologue []string
	for own := c; own != nil; own = own.parent() {
		if own.needsSelf {
			prologue = append(prologue, self+"."+t.selfField(own)+" = "+self)
		}
	}
	params := t.parameters(m.params, m.variadic, false)
	separate := m.chained || c.isEnum() || strings.Contains(m.node.Text, "return;")
	if separate {
		t.emit(c.file, m.node.Start, withComments(m.node.Before, fmt.Sprintf("func (%s) %s(%s) %s", t.receiverOf(c), t.initName(m), params, piece{lines: lines}.braces())))
		names := strings.Join(apply(m.params, func(p *variable) string { return p.goName }), ", ") + map[bool]string{true: "..."}[m.variadic]
		lines = []string{self + "." + t.initName(m) + "(" + names + ")"}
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
	var fields []string // leading assignments make a literal
	for len(lines) > 0 {
		name, code, ok := strings.Cut(strings.TrimPrefix(lines[0], self+"."), " = ")
		own := slices.ContainsFunc(c.fields, func(f *variable) bool {
			return f.goName == name && !slices.ContainsFunc(fields, func(s string) bool { return strings.HasPrefix(s, name+":") })
		})
		if ok && own && strings.HasPrefix(lines[0], self+".") && !strings.Contains(code, self) && !strings.Contains(code, "//") {
			fields = append(fields, name+": "+code)
		} else if !strings.HasPrefix(lines[0], statementMark) {
			break
		}
		lines = lines[1:]
	}
	literal := "&" + t.className(c) + "{" + strings.Join(fields, ", ") + "}"
	if len(literal) > 90 {
		literal = "&" + t.className(c) + "{\n" + strings.Join(fields, ",\n") + ",\n}"
	}
	if lines = slices.Concat([]string{self + " := " + literal}, lines, []string{"return " + self}); len(lines) == 2 {
		lines = []string{"return " + literal}
	}
	comments := map[bool][]string{false: m.node.Before}[separate]
	t.emit(c.file, m.node.Start, withComments(comments, fmt.Sprintf("func %s(%s) *%s %s", t.methodName(m), params, t.className(c), piece{lines: lines}.braces())))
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
		if line := t.methodName(m) + stripNames(t.signature(m)); !slices.ContainsFunc(list, func(other string) bool { return strings.HasPrefix(other, t.methodName(m)+"(") }) {
			list = append(list, t.methodName(m)+"("+strings.Join(apply(m.params, func(p *variable) string { return t.goType(p.typ) }), ", ")+line[strings.LastIndex(line, ") "):])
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
	t.emit(c.file, c.node.Start, fmt.Sprintf("// %s is any kind of %s.\ntype %[1]s interface%[3]s", t.interfaceName(c), t.className(c), piece{lines: list}.braces()))
}

func (t *translator) emitEnum(c *class, fields piece) {
	add := func(format string, args ...any) { t.emit(c.file, c.node.Start, fmt.Sprintf(format, args...)) }
	constants := apply(c.constants(), func(f *variable) string {
		return documented(f, t.fieldName(f)+map[bool]string{true: " " + t.className(c) + " = iota"}[f.index == 1])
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
	if base := c.typ().ancestors(); read != nil && t.methodName(read) == "ReadFields" || read == nil && slices.ContainsFunc(base, func(s *typ) bool { return s.is("ArrayWritable") }) {
		start := piece{}
		if create != nil && !create.empty {
			start.lines = []string{"*" + self + " = *" + t.methodName(create) + "()"}
		}
		for own := c; own != nil; own = own.parent() {
			if own.needsSelf {
				start.lines = append(start.lines, self+"."+t.selfField(own)+" = "+self)
			}
		}
		start.lines = append(start.lines, self+map[bool]string{true: ".ArrayWritable.DecodeWritable(in)", false: ".ReadFields(in)"}[read == nil])
		add("// DecodeWritable starts from a new object, as Hadoop does.\nfunc (%s) DecodeWritable(in *writable.Decoder) %s", t.receiverOf(c), start.braces())
	}
	if t.needsClassNames {
		add("// JavaClass returns the name that the type has in files.\nfunc (*%s) JavaClass() string { return %s }", t.className(c), quote(c.full))
		if t.erased["*"+t.className(c)] != nil && c.generic == nil {
			add("func init() { writable.Register[*%s]() }", t.className(c))
		}
	}
}
