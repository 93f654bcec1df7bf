package migrate

import "strings"

func (b *body) creation(n *node, want *typ) value {
	if n.Get("class_body") != nil {
		return b.anonymous(n, want)
	}
	t, spelled := b.head(n.Get("type")), n.Get("type")
	inferred := !spelled.Is("generic_type") || len(spelled.Kid(-1).Kids) == 0
	b.requireKnown(t)
	if t.class.isThrowable() {
		return b.exception(t.class, b.operands(n.Args()...))
	}
	if !inferred || len(t.class.params) == 0 {
		t = b.typeAt(spelled)
	}
	options := candidates(t, "new")
	args := b.arguments(nil, n.Args(), options)
	if t.class.inLibrary() {
		if !inferred {
			want = t
		}
		return b.useEntry(b.selectMethod(t, "new", options, args, nil).entry, nil, args, want)
	}
	if inferred && len(t.class.params) > 0 {
		t = b.inferClass(t.class, args, want)
	}
	return b.construct(b.selectConstructor(t, args).method, args)
}

// inferClass returns the instance of a generic class that new C<>(args) means.
func (b *body) inferClass(c *class, args []value, want *typ) *typ {
	if want != nil && want.now().class.generic == c {
		return want.now()
	}
	bound := bind(c.params, nil)
	for _, m := range c.load().methods {
		if m.isConstructor() && len(m.node.Get("parameters").Children()) == len(args) {
			m.inferFrom(args, bound)
		}
	}
	return c.instance(boundOrObject(c.params, bound)).typ()
}

// construct makes an object of the program's.
func (b *body) construct(m *method, args []value) value {
	c := m.class
	if c.node.Is("record_declaration") {
		b.fail("records are not supported; make %s a class", c.name)
	}
	b.create(c)
	list := b.passArguments(m, args)
	if c.isInner() && b.usedOuter[c] {
		outer := b.class
		for outer != nil && !outer.inherits(c.outer) {
			outer = outer.outer
		}
		list = "(" + strings.TrimSuffix(b.receiver(outer).code+", "+strings.TrimPrefix(list, "("), ", )")
		list = strings.TrimSuffix(list, ")") + ")"
	}
	v := b.called(m, b.methodName(m)+list)
	v.notNull = true
	if m.empty {
		v.code = "new(" + b.className(c) + ")"
	} else {
		b.constructed[m] = true
	}
	return v
}

// instance makes an object of c for the job's definition to use, as Hadoop does.
func (b *body) instance(c *class, name string) value {
	b.requireKnown(c.typ())
	if !c.isOwn() {
		b.fail("%s has no translation", c.full)
	}
	v := b.construct(b.constructorOf(c), nil)
	v = b.spill(v, name)
	configure := b.capture(func() {
		if v.typ.extends("Configurable") {
			b.discard(b.send(v, "setConf", value{code: "c", typ: named("Configuration")}))
		} else if m := c.override("configure", 1); m != nil && len(m.node.Get("body").Kids) > 0 {
			b.discard(b.send(v, "configure", value{code: "c", typ: named("JobConf")}))
		}
	})
	b.lines = append(b.lines, configure.lines...)
	return v
}

func (b *body) constructorOf(c *class) *method {
	m := c.defaultConstructor()
	if m == nil || c.isInner() {
		b.fail("Hadoop cannot make a %s: it needs a constructor with no parameters, and must be static if it is nested",
			c.name)
	}
	return m
}
