package migrate

import (
	"slices"
	"strings"
)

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

// reachField has a field declared in Go, and translates its initializer.
func (t *translator) reachField(f *variable) {
	if f.access.reads != nil {
		return
	}
	f.access, f.constant = access{reads: map[*method]*node{}, writes: map[*method]*node{}}, nil
	t.fields = append(t.fields, f)
	c := f.class
	t.initialize(c)
	if f.scratch {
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

// sortedInitializers returns a class's static or instance initializers in the order of the source.
func (t *translator) sortedInitializers(c *class, static bool) []*initializer {
	list := slices.DeleteFunc(slices.Clone(t.initializers[c]), func(init *initializer) bool {
		f := init.field
		return static != (f == nil && init.node.Is("static_initializer") ||
			f != nil && (f.static || f.shared || f.constant != nil))
	})
	slices.SortFunc(list, func(a, b *initializer) int { return a.node.Start - b.node.Start })
	return list
}

// isZero reports whether Go's zero value serves for the field's first.
func (init *initializer) isZero() bool {
	return slices.Contains([]string{"", "nil", "0", "0.0", `""`, "false"}, init.code) ||
		strings.HasPrefix(init.code, "[]") && strings.HasSuffix(init.code, "{}") && !init.field.typ.is("Array")
}
