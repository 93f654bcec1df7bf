package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// reach notes a call of m, and has m translated in this pass.
func (t *translator) reach(m, from *method, at *node) {
	t.calls = append(t.calls, call{at, from, m})
	if !slices.Contains(t.callsAt[at], m) {
		t.callsAt[at] = append(t.callsAt[at], m)
	}
	if !t.reached[m] {
		t.reached[m], t.methods = true, append(t.methods, m.resolve())
		t.initialize(m.class)
		if !m.static && !t.isFunction(m) {
			t.mention(m.class)
		}
	}
}

func (t *translator) isFunction(m *method) bool { return t.functionsBefore[m] || t.functions[m] }

// mention has a class declared in Go.
func (t *translator) mention(c *class) {
	if !slices.Contains(t.mentioned, c) {
		t.mentioned = append(t.mentioned, c)
		if c.parent() != nil {
			t.mention(c.parent())
		}
		if c.isEnum() {
			t.create(c)
		}
		for _, f := range c.constants() {
			t.reachField(f)
		}
	}
}

func (c *class) constants() []*variable {
	return slices.DeleteFunc(slices.Clone(c.load().fields), func(f *variable) bool { return f.index == 0 })
}

func (t *translator) create(c *class) {
	if t.mention(c); !c.created {
		c.created, t.created, t.unsettled = true, append(t.created, c), true
	}
}

// serialize readies a class for Hadoop to make, write and read.
func (b *body) serialize(c *class) {
	if c.serialized = true; c.isInterface() || c.node.Has("abstract") {
		return
	}
	b.create(c)
	if m := c.defaultConstructor(); m != nil {
		b.reach(m, b.method, nil)
	}
	for _, name := range []string{"write", "readFields"} {
		if m := c.override(name, 1); m != nil {
			b.reach(m, b.method, nil)
		}
	}
}

// An initializer is the code that gives a field its first value, or a block of such code.
type initializer struct {
	node  *node
	field *variable
	piece
	code   string // the field's value, after piece
	simple bool   // it can stand in the declaration
}

// initialize translates a class's initializer blocks, once it is used.
func (t *translator) initialize(c *class) {
	if t.initialized[c] {
		return
	}
	t.initialized[c] = true
	for _, n := range c.body() {
		if n.Is("static_initializer", "block") {
			b, init := t.initializerBody(c, n.Is("static_initializer")), &initializer{node: n}
			t.initializers[c] = append(t.initializers[c], init)
			init.piece = b.nested(n.Find(func(m *node) bool { return m.Is("block") }))
		}
	}
}

func (t *translator) initializerBody(c *class, static bool) *body {
	if static {
		return t.newBody(c.static)
	}
	if c.fieldInit == nil {
		c.fieldInit = &method{name: "new", class: c, node: c.node}
	}
	b := t.newBody(c.fieldInit)
	b.self = t.selfName(c)
	return b
}

func (t *translator) selfName(c *class) string {
	if t.selves[c] == "" {
		t.selves[c] = t.localName(strings.ToLower(string([]rune(identifier(c.name))[:1])), nil)
	}
	return t.selves[c]
}

// reachField has a field declared in Go, and translates its initializer.
func (t *translator) reachField(f *variable) {
	if f.access.reads != nil {
		return
	}
	f.access, f.constant = access{reads: map[*method]*node{}, writes: map[*method]*node{}}, nil
	t.fields = append(t.fields, f)
	c := f.class
	if t.initialize(c); f.scratch {
		return
	}
	b, init := t.initializerBody(c, f.static || f.shared), &initializer{node: f.node, field: f}
	t.initializers[c] = append(t.initializers[c], init)
	n := f.node.Get("value")
	b.at = f.node
	init.piece = b.capture(func() {
		switch {
		case f.index > 0:
			b.enumConstant(f)
		case n != nil:
			init.code = b.orMark(n, f.typ, func() string {
				if why := t.broken[f.node]; why != "" {
					b.fail("%s", why)
				}
				v := b.as(n, f.typ)
				if f.final && v.konst != nil && !f.typ.class.isMutable() {
					f.constant = &v
				}
				return v.code
			})
		case !f.typ.isPrimitive() && !t.alwaysAssigned(f):
			init.code = b.null(f.typ).code
		}
	})
	init.simple = len(init.piece.code()) == 0 && b.risks == 0 && b.fieldReads == 0
	if !f.static && !f.shared && f.constant == nil {
		t.mention(c)
	}
}

func (b *body) enumConstant(f *variable) {
	b.mention(f.class)
	if o := b.attempt(func() {
		if f.node.Get("body") != nil {
			b.fail("an enum constant with a body is not supported; use a switch")
		}
		args := b.operands(f.node.Args()...)
		m := b.selectMethod(f.typ, "new", candidates(f.typ, "new"), args, nil).method
		if m.node.Get("body") != nil || slices.ContainsFunc(f.class.fields, func(f *variable) bool { return !f.static }) {
			b.reach(m, b.method, f.node)
			b.line(b.fieldName(f) + "." + b.initName(m) + b.passArguments(m, args))
		}
	}); o != nil {
		b.linef("todo(%s)", b.mark(o, f.node))
	}
}

// alwaysAssigned reports whether a field gets a value before anything can read it.
func (t *translator) alwaysAssigned(f *variable) bool {
	var sets func(m *method, depth int) bool
	sets = func(m *method, depth int) bool {
		for _, s := range m.node.Get("body").Children() {
			e := s.Kid(0)
			if operator(e) == "=" && nameOf(target(e)) == f.name && (target(e).Is("field_access") || !slices.ContainsFunc(m.resolve().params, func(p *variable) bool { return p.name == f.name })) {
				return true
			}
			if callee := t.targetsBefore[e]; callee != nil && depth < 3 && (e.Get("object") == nil || e.Get("object").Is("this")) && sets(callee, depth+1) {
				return true
			}
			if strings.Contains(s.Text, f.name) && strings.Contains(s.Text, "null") {
				return false
			}
		}
		return false
	}
	c := f.class
	for _, name := range []string{"setup", "configure", "setConf", "initialize"} {
		if m := c.override(name, -1); m != nil && sets(m, 0) {
			return true
		}
	}
	if f.static {
		return f.final
	}
	read := c.override("readFields", 1)
	return !slices.ContainsFunc(c.methods, func(m *method) bool {
		used := m.isCalled || len(m.resolve().params) == 0 && (read == nil || !sets(read, 0))
		return m.isConstructor() && used && !sets(m, 0)
	})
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
	if b.errors = m.fallible(); !m.isConstructor() {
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
		head = "func " + t.methodName(m) + "(" + t.parameters([]*variable{m.params[2], m.params[0], m.params[1]}, false, true) + ") error"
	case !m.static:
		head = "func (" + t.receiverOf(m.class) + ") " + t.methodName(m) + t.signature(m)
	}
	t.emit(m.class.file, m.node.Start, withComments(comments, head+" "+p.braces()))
}

func withComments(comments []string, code string) string {
	return strings.Join(append(goComments(comments), code), "\n")
}

func (t *translator) receiverOf(c *class) string {
	if c.isEnum() {
		return t.selfName(c) + " " + t.className(c)
	}
	return t.selfName(c) + " *" + t.className(c)
}

func (t *translator) parameters(params []*variable, variadic, blanks bool) string {
	names := apply(params, func(p *variable) string {
		if p.goName == "" || blanks && p.unused {
			return "_"
		}
		return p.goName
	})
	types := apply(params, func(p *variable) string { return t.goType(p.typ) })
	if variadic {
		types[len(types)-1] = "..." + strings.TrimPrefix(types[len(types)-1], "[]")
	}
	return parameterList(names, types)
}

func (t *translator) signature(m *method) string {
	result := t.goType(m.result)
	if m.fallible() {
		result = "error"
	}
	return "(" + t.parameters(m.params, m.variadic, false) + ") " + result
}

// superConstructor translates the this(...) or super(...) that a constructor starts with.
func (b *body) superConstructor(m *method) {
	c, n := m.class, m.node.Get("body").Get("explicit_constructor_invocation")
	owner := c.typ()
	if !n.Get("constructor").Is("this") {
		if c.node.Get("superclass") == nil {
			return
		}
		owner = c.supers()[0]
	}
	o := b.attempt(func() {
		if n != nil {
			b.at = n
		}
		if b.requireKnown(owner); owner.class.inLibrary() && !owner.form().has("embed") {
			return
		}
		args := b.operands(n.Args()...)
		chosen := b.selectMethod(owner, "new", candidates(owner, "new"), args, nil)
		if chosen.method != nil {
			chosen.method.chained, chosen.method.isCalled = true, chosen.method.isCalled || m.isCalled
			b.reach(chosen.method, m, b.at)
			b.targets[b.at] = chosen.method
			b.line(b.self + "." + b.initName(chosen.method) + b.passArguments(chosen.method, args))
		} else if v := b.useEntry(chosen.entry, nil, args, nil); v.code != "" {
			b.linef("%s.%s = %s", b.self, embeddedName(owner.form()), "*"+paren(v.code))
			if owner.is("ArrayWritable") && b.classes[n.Args()[0]] != nil {
				b.elementClasses = append(b.elementClasses, b.classes[n.Args()[0]])
				b.writable(b.classes[n.Args()[0]].typ(), false)
			}
		}
	})
	if o != nil {
		b.linef("todo(%s)", b.mark(o, n))
	}
}

// sortedInitializers returns a class's static or instance initializers in the order of the source.
func (t *translator) sortedInitializers(c *class, static bool) []*initializer {
	list := slices.DeleteFunc(slices.Clone(t.initializers[c]), func(init *initializer) bool {
		f := init.field
		return static != (f == nil && init.node.Is("static_initializer") || f != nil && (f.static || f.shared || f.constant != nil))
	})
	slices.SortFunc(list, func(a, b *initializer) int { return a.node.Start - b.node.Start })
	return list
}

func isZero(code string) bool {
	return slices.Contains([]string{"", "nil", "0", "0.0", `""`, "false"}, code) || strings.HasPrefix(code, "[]") && strings.HasSuffix(code, "{}")
}

// emitConstructor writes newC, and initC where another constructor calls this one.
func (t *translator) emitConstructor(m *method) {
	c, self, parts := m.class, t.selfName(m.class), t.constructors[m]
	lines := slices.Clone(parts[0].lines)
	if !m.node.Get("body").Get("explicit_constructor_invocation").Get("constructor").Is("this") {
		for _, init := range t.sortedInitializers(c, false) {
			if lines = append(lines, init.lines...); init.field != nil && !isZero(init.code) {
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
