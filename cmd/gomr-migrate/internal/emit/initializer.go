package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// An initializer is the code that gives a field its first value, or a block of such code.
type initializer struct {
	node  *syntax.Node
	field *types.Variable
	piece
	code   string // the field's value, after piece
	simple bool   // it can stand in the declaration
}

// initialize translates a class's initializer blocks, once it is used.
func (t *Translator) initialize(c *types.Class) {
	if t.Initialized[c] {
		return
	}
	t.Initialized[c] = true
	for _, n := range c.Body() {
		if n.Is("static_initializer", "block") {
			b, init := t.initializerBody(c, n.Is("static_initializer")), &initializer{node: n}
			t.initializers[c] = append(t.initializers[c], init)
			init.piece = b.stmts.nested(n.First("block"))
		}
	}
}

func (t *Translator) initializerBody(c *types.Class, static bool) *body {
	if static {
		return t.newBody(c.StaticInit)
	}
	if c.FieldInit == nil {
		c.FieldInit = &types.Method{Name: "new", Class: c, Node: c.Node}
	}
	b := t.newBody(c.FieldInit)
	b.self = t.selfName(c)
	return b
}

// reachField has a field declared in Go, and translates its initializer.
func (t *Translator) reachField(f *types.Variable) {
	if f.Access.Reads != nil {
		return
	}
	f.Access = types.Access{Reads: map[*types.Method]*syntax.Node{}, Writes: map[*types.Method]*syntax.Node{}}
	f.Constant = false
	t.Fields = append(t.Fields, f)
	c := f.Class
	t.initialize(c)
	if f.Scratch {
		return
	}
	b, init := t.initializerBody(c, f.Static || f.Shared), &initializer{node: f.Node, field: f}
	t.initializers[c] = append(t.initializers[c], init)
	n := f.Node.Get("value")
	b.at = f.Node
	init.piece = b.capture(func() {
		switch {
		case f.Ordinal > 0:
			b.enumConstant(f)
		case n.Is("null_literal") && t.facts.AlwaysAssigned(f):
		case n != nil:
			init.code = b.orMark(n, f.Type, func() string {
				if why := t.broken[f.Node]; why != "" {
					b.fail("%s", why)
				}
				v := b.as(n, f.Type)
				if f.Final && v.constant != nil && !f.Type.Class.IsMutable() {
					f.Constant = true
					t.constants[f] = v
				}
				return v.code
			})
		case !f.Type.IsPrimitive() && !t.facts.AlwaysAssigned(f):
			init.code = b.null(f.Type).code
		}
	})
	init.simple = len(init.piece.code()) == 0 && b.risks == 0 && b.fieldReads == 0
	if !f.Constant && f.Ordinal == 0 && t.facts.ReadEarly(f) { // it must not have its value yet
		init.simple = false
		if !f.Type.IsPrimitive() {
			t.Note(f.Type.Cell, analyze.DefaultNull|analyze.Tested) // so that Go's zero value is null
		}
	}
	if !f.Static && !f.Shared && !f.Constant {
		t.mention(c)
	}
}

func (b *body) enumConstant(f *types.Variable) {
	b.mention(f.Class)
	if o := b.attempt(func() {
		if f.Node.Get("body") != nil {
			b.fail("the body of an enum constant may only override methods, without super; use a switch")
		}
		args := b.operands(f.Node.Args()...)
		m := b.selectConstructor(f.Type, args).Method
		if m.Node.Get("body") != nil || slices.ContainsFunc(f.Class.Fields, func(f *types.Variable) bool {
			return !f.Static
		}) {
			b.reach(m, b.Method, f.Node)
			b.line(b.fieldName(f) + "." + b.initName(m) + b.passArguments(m, args))
		}
	}); o != nil {
		b.linef("todo(%s)", b.mark(o, f.Node))
	}
}

// sortedInitializers returns a class's static or instance initializers in the order of the source.
func (t *Translator) sortedInitializers(c *types.Class, static bool) []*initializer {
	list := slices.DeleteFunc(slices.Clone(t.initializers[c]), func(init *initializer) bool {
		f := init.field
		return static != (f == nil && init.node.Is("static_initializer") ||
			f != nil && (f.Static || f.Shared || f.Constant))
	})
	slices.SortFunc(list, func(a, b *initializer) int { return a.node.Start - b.node.Start })
	return list
}

// isZero reports whether Go's zero value serves for the field's first.
func (init *initializer) isZero() bool {
	return slices.Contains([]string{"", "nil", "0", "0.0", `""`, "false"}, init.code) ||
		strings.HasPrefix(init.code, "[]") && strings.HasSuffix(init.code, "{}") && !init.field.Type.Is("Array")
}
