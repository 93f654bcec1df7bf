package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func (b *body) creation(n *syntax.Node, want *types.Type) value {
	if n.Get("class_body") != nil {
		return b.anonymous(n, want)
	}
	t, spelled := b.Head(n.Get("type")), n.Get("type")
	inferred := !spelled.Is("generic_type") || len(spelled.Kid(-1).Kids) == 0
	b.requireKnown(t)
	if t.Class.IsThrowable() {
		return b.exception(t.Class, b.operands(n.Args()...))
	}
	if !inferred || len(t.Class.Params) == 0 {
		t = b.typeAt(spelled)
	}
	options := types.Candidates(t, "new")
	args := b.arguments(nil, n.Args(), options)
	if t.Class.InLibrary() {
		if !inferred {
			want = t
		}
		return b.templates.useEntry(b.selectMethod(t, "new", options, args, nil).Entry, nil, args, want)
	}
	if inferred && len(t.Class.Params) > 0 {
		t = b.inferClass(t.Class, args, want)
	}
	return b.construct(b.selectConstructor(t, args).Method, args)
}

// inferClass returns the instance of a generic class that new C<>(args) means.
func (b *body) inferClass(c *types.Class, args []value, want *types.Type) *types.Type {
	if want != nil && want.Actual().Class.Generic == c {
		return want.Actual()
	}
	bound := types.Bind(c.Params, nil)
	for _, m := range c.Load().Methods {
		if m.IsConstructor() && len(m.Node.Get("parameters").Children()) == len(args) {
			m.InferFrom(describe(args), bound)
		}
	}
	return c.Instance(types.BoundOrObject(c.Params, bound)).Type()
}

// construct makes an object of the program's.
func (b *body) construct(m *types.Method, args []value) value {
	c := m.Class
	if c.Node.Is("record_declaration") {
		b.fail("a record of variable arity is not supported; make %s a class", c.Name)
	}
	b.create(c)
	list := b.passArguments(m, args)
	if c.IsInner() && b.last.usesOuter[c] {
		outer := b.Class
		for outer != nil && !outer.Inherits(c.Outer) {
			outer = outer.Outer
		}
		list = "(" + strings.TrimSuffix(b.receiver(outer).code+", "+strings.TrimPrefix(list, "("), ", )")
		list = strings.TrimSuffix(list, ")") + ")"
	}
	v := b.called(m, b.methodName(m)+list)
	v.notNull = true
	if m.Empty {
		v.code = "new(" + b.className(c) + ")"
	} else {
		b.constructed[m] = true
	}
	return v
}

// instance makes an object of c for the job's definition to use, as Hadoop does.
func (b *body) instance(c *types.Class, name string) value {
	b.requireKnown(c.Type())
	if !c.IsOwn() {
		b.fail("%s has no translation", c.Full)
	}
	v := b.construct(b.constructorOf(c), nil)
	v = b.spill(v, name)
	configure := b.capture(func() {
		if v.typ.Extends("Configurable") {
			b.discard(b.send(v, "setConf", value{code: "c", typ: types.Named("Configuration")}))
		} else if m := c.Override("configure", 1); m != nil && len(m.Node.Get("body").Kids) > 0 {
			b.discard(b.send(v, "configure", value{code: "c", typ: types.Named("JobConf")}))
		}
	})
	b.lines = append(b.lines, configure.lines...)
	return v
}

func (b *body) constructorOf(c *types.Class) *types.Method {
	m := c.DefaultConstructor()
	if m == nil || c.IsInner() {
		b.fail("Hadoop cannot make a %s: it needs a constructor with no parameters, and must be static if it is nested",
			c.Name)
	}
	return m
}
