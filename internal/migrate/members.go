package migrate

import (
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
			init.piece = b.nested(n.First("block"))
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
		case n.Is("null_literal") && t.alwaysAssigned(f):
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
		m := b.selectConstructor(f.typ, args).method
		if m.node.Get("body") != nil || slices.ContainsFunc(f.class.fields, func(f *variable) bool { return !f.static }) {
			b.reach(m, b.method, f.node)
			b.line(b.fieldName(f) + "." + b.initName(m) + b.passArguments(m, args))
		}
	}); o != nil {
		b.linef("todo(%s)", b.mark(o, f.node))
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
		chosen := b.selectConstructor(owner, args)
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

// isZero reports whether Go's zero value serves for the field's first.
func (init *initializer) isZero() bool {
	return slices.Contains([]string{"", "nil", "0", "0.0", `""`, "false"}, init.code) ||
		strings.HasPrefix(init.code, "[]") && strings.HasSuffix(init.code, "{}") && !init.field.typ.is("Array")
}
