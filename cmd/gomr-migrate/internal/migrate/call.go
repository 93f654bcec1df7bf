package migrate

import (
	"slices"
	"strings"
)

// isDeferred reports whether an argument can be translated only once its parameter is known.
func isDeferred(n *node) bool {
	return n.Is("lambda_expression", "method_reference") ||
		n.Is("object_creation_expression") && n.Get("class_body") != nil ||
		n.Calls("comparing", "comparingInt", "comparingLong", "comparingDouble", "comparingByKey", "comparingByValue",
			"reverseOrder", "naturalOrder") ||
		n.Calls("reversed", "thenComparing", "thenComparingInt", "thenComparingLong", "thenComparingDouble") &&
			isDeferred(n.Get("object"))
}

// arguments evaluates a call's arguments after its receiver, which may be nil. A
// deferred argument has only its node.
func (b *body) arguments(receiver *value, nodes []*node, options []candidate) []value {
	var values []value
	if receiver != nil {
		values = append(values, *receiver)
	}
	options = slices.DeleteFunc(slices.Clone(options), func(c candidate) bool {
		return c.method != nil && len(c.method.resolve().params) != len(nodes) ||
			c.entry != nil && len(c.entry.params) != len(nodes)
	})
	for i, n := range nodes {
		var want *typ
		if len(options) == 1 && options[0].method != nil {
			want = options[0].method.params[i].typ
		} else if len(options) > 0 && options[0].entry != nil && options[0].entry.params[i].isVariable() {
			want = options[0].owner.bindings()[options[0].entry.params[i].name]
		}
		values = b.then(values, func() value {
			if isDeferred(n) {
				return value{node: n}
			}
			return b.expr(n, want)
		})
	}
	if receiver != nil {
		*receiver, values = values[0], values[1:]
	}
	return values
}

func (b *body) call(n *node, want *typ) value {
	object, name := n.Get("object"), n.Name()
	if v, ok := b.idiom(n); ok {
		return v
	}
	var receiver *value
	var owner *typ
	switch {
	case object == nil:
		owner = b.enclosingOwner(name)
	case object.Is("super"):
		return b.superCall(n)
	case object.Is("this"):
		owner = b.class.typ()
	default:
		if owner = b.typeNamed(object); owner == nil {
			var objectWant *typ
			if isDeferred(n) {
				objectWant = want
			}
			receiver = new(b.expr(object, objectWant))
			owner = receiver.typ
		}
	}
	options := candidates(owner, name)
	args := b.arguments(receiver, n.Args(), options)
	chosen := b.selectMethod(owner, name, options, args, want)
	if receiver == nil && !chosen.isStatic() {
		receiver = new(b.receiver(owner.class))
	}
	return b.invoke(chosen, receiver, args, want)
}

// enclosingOwner returns the class whose method a bare name means.
func (b *body) enclosingOwner(name string) *typ {
	for c := b.class; c != nil; c = c.outer {
		if candidates(c.typ(), name) != nil {
			return c.typ()
		}
	}
	for _, c := range b.file.staticImports(name) {
		if candidates(c.typ(), name) != nil {
			return c.typ()
		}
	}
	for _, imp := range b.file.imports {
		if path, ok := strings.CutSuffix(imp.path, "."+name); ok && imp.static {
			return b.file.program.unknownClass(path).typ()
		}
	}
	return b.class.typ()
}

// send calls a method on values that are already translated.
func (b *body) send(receiver value, name string, args ...value) value {
	return b.sendTo(candidates(receiver.typ.now(), name), receiver, name, args...)
}

// sendTo is send to one of some methods.
func (b *body) sendTo(options []candidate, receiver value, name string, args ...value) value {
	unwanted := b.unwanted
	b.unwanted = nil
	defer func() { b.unwanted = unwanted }()
	receiver.typ = receiver.typ.now()
	v := b.invoke(b.selectMethod(receiver.typ, name, options, args, nil), &receiver, args, nil)
	v.typ, v.acts = v.typ.now(), v.acts || receiver.acts
	return v
}

// invoke calls the method that was chosen.
func (b *body) invoke(c candidate, receiver *value, args []value, want *typ) value {
	if c.entry != nil {
		if c.entry.static {
			receiver = nil
		}
		return b.useEntry(c.entry, receiver, args, want)
	}
	m := c.method
	list := b.passArguments(m, args)
	if m.static {
		return b.called(m, b.methodName(m)+list)
	}
	v := b.deref(*receiver)
	callee, own := paren(v.code), v.typ.class
	overridden := m.isAbstract() || slices.ContainsFunc(b.family(own), func(k *class) bool {
		return k.implementation(m) != m
	})
	switch {
	case v.code == b.self && overridden:
		own.needsSelf = true
		callee += "." + b.selfField(own)
		fallthrough
	case v.code != b.self && (own.mixed || own.isInterface()):
		own.dispatch(m)
		for _, k := range b.family(own) {
			if impl := k.implementation(m); impl != nil && k.created {
				b.reach(impl, b.method, b.at)
				b.agree(m, impl)
				m.mutates = m.mutates || impl.mutates
			} else if k.created {
				b.fail("%s.%s is a default method, or comes from the library; override it in %s", own.name, m.name, k.name)
			}
		}
	}
	if m.mutates && v.origin != nil {
		b.writes(v.origin)
	}
	if m.name == "readFields" && v.typ.cell != nil {
		b.modifies(v.typ.cell, b.at)
	}
	result := b.called(m, callee+"."+b.methodName(m)+list)
	if v.origin != nil && v.origin.static && result.typ.class.isMutable() {
		result.origin = v.origin
	}
	return result
}

// passArguments converts arguments for one of the program's methods, and lists them.
func (b *body) passArguments(m *method, args []value) string {
	var list []string
	spread := m.spreads(args)
	for i, arg := range args {
		t, dots := m.params[min(i, len(m.params)-1)].typ, ""
		if m.variadic && i >= len(m.params)-1 {
			dots = "..."
			if spread {
				t, dots = t.args[0], ""
			}
		}
		if arg.typ == nil {
			arg = b.expr(arg.node, t)
		}
		list = append(list, b.convert(arg, t).code+dots)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// called records a call of m, which Go spells as code.
func (b *body) called(m *method, code string) value {
	b.reach(m, b.method, b.at)
	b.targets[b.at], m.isCalled = m, true
	b.risks++
	b.fieldReads++
	if m.mutates {
		b.mutations++
		b.effects++
		b.method.mutates = true
	}
	if m.fallible() {
		return b.check(code)
	}
	t := m.result.now()
	return value{code: code, typ: t, pointer: t.isPointer(), acts: m.mutates || b.at == b.unwanted}
}

// check handles the error that code returns.
func (b *body) check(code string) value {
	if b.mayReturnError() {
		b.linef("if err := %s; err != nil {\nreturn err\n}", code)
		return void()
	}
	return value{code: "java.Check(" + code + ")", typ: named("void")}
}

func (b *body) superCall(n *node) value {
	owner := named("Object")
	if b.class.node.Get("superclass") != nil {
		owner = b.class.supers()[0]
	}
	options := candidates(owner, n.Name())
	args := b.arguments(nil, n.Args(), options)
	c, self := b.selectMethod(owner, n.Name(), options, args, nil), b.receiver(b.class)
	if c.entry != nil {
		return b.useEntry(c.entry, &self, args, nil)
	}
	return b.called(c.method,
		self.code+"."+b.className(owner.class)+"."+b.methodName(c.method)+b.passArguments(c.method, args))
}
