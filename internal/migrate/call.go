package migrate

import (
	"slices"
	"strings"
)

// A candidate is a method that a call may mean: the program's or the library's.
type candidate struct {
	method *method
	entry  *entry
	owner  *typ // the library type that declares entry
}

// candidates returns the methods of t with a name, nearest first.
func candidates(t *typ, name string) (found []candidate) {
	ancestors := t.ancestors()
	if name == "new" {
		ancestors = ancestors[:1]
	}
	for _, s := range ancestors {
		for _, m := range s.class.load().methods {
			if m.name == name {
				found = append(found, candidate{method: m})
			}
		}
	}
	for _, s := range ancestors {
		for _, e := range s.class.entries[name] {
			found = append(found, candidate{entry: e, owner: s})
		}
	}
	return found
}

func (c candidate) isStatic() bool {
	return c.method != nil && c.method.static || c.entry != nil && c.entry.static
}

// isDeferred reports whether an argument can be translated only once its parameter is known.
func isDeferred(n *node) bool {
	return n.Is("lambda_expression", "method_reference") || n.Is("object_creation_expression") && n.Get("class_body") != nil ||
		n.Calls("comparing", "comparingInt", "comparingLong", "comparingDouble", "comparingByKey", "comparingByValue", "reverseOrder", "naturalOrder") ||
		n.Calls("reversed", "thenComparing", "thenComparingInt", "thenComparingLong", "thenComparingDouble") && isDeferred(n.Get("object"))
}

// arguments evaluates a call's arguments after its receiver, which may be nil. A
// deferred argument has only its node.
func (b *body) arguments(receiver *value, nodes []*node, options []candidate) []value {
	var values []value
	if receiver != nil {
		values = append(values, *receiver)
	}
	options = slices.DeleteFunc(slices.Clone(options), func(c candidate) bool {
		return c.method != nil && len(c.method.resolve().params) != len(nodes) || c.entry != nil && len(c.entry.params) != len(nodes)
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

// The cost of an overload is the sum of its arguments' distances from its parameters,
// and of these. The cheapest wins; one that does not fit costs less than zero.
const (
	costAnything    = 500  // the library's parameter takes any type
	costOwnFunction = 1000 // a function for an interface that is not the library's
	costSpread      = 2000 // Java tries variable arity last
	costNarrowed    = 4000 // it fits only what an argument is known to hold
	costInherited   = 5000 // what the program declares comes before the library
)

// selectMethod picks among overloads as Java does: by the static types of the arguments.
func (b *body) selectMethod(owner *typ, name string, options []candidate, args []value, want *typ) candidate {
	best, least := candidate{}, -1
	for _, c := range options {
		var cost int
		if c.method != nil {
			c.method = b.instantiate(c.method, args, want)
			if cost = methodCost(c.method, args); cost >= 0 && methodCost(c.method, apply(args, asDeclared)) < 0 {
				cost += costNarrowed
			}
		} else if cost = entryCost(c.entry, c.owner.bindings(), args); cost >= 0 && owner.class.isOwn() {
			cost += costInherited
		}
		if cost >= 0 && (least < 0 || cost < least) {
			best, least = c, cost
		}
	}
	if least >= 0 {
		return best
	}
	b.requireKnown(owner)
	var types []string
	for _, arg := range args {
		if arg.typ == nil {
			types = append(types, "function")
			continue
		}
		b.requireKnown(arg.typ)
		types = append(types, arg.typ.String())
	}
	if name == "new" {
		b.fail("new %s(%s) has no translation", owner.class.javaName(), strings.Join(types, ", "))
	}
	b.fail("%s.%s(%s) has no translation", owner.class.javaName(), name, strings.Join(types, ", "))
	return best
}

func (b *body) selectConstructor(t *typ, args []value) candidate {
	return b.selectMethod(t, "new", candidates(t, "new"), args, nil)
}

// asDeclared returns v with the type that Java sees.
func asDeclared(v value) value {
	if v.declared != nil {
		v.typ = v.declared
	}
	return v
}

func (c *class) javaName() string { return c.full[strings.LastIndexAny(c.full, ".$")+1:] }

// instantiate returns the instance of a generic method for the arguments, or m itself.
func (b *body) instantiate(m *method, args []value, want *typ) *method {
	names := typeParameters(m.node)
	if len(names) == 0 {
		return m.resolve()
	}
	bound := bind(names, nil)
	m.inferFrom(args, bound)
	if want != nil {
		m.scope().infer(m.node.Get("type"), want, bound)
	}
	return m.instance(bound)
}

func (m *method) inferFrom(args []value, bound map[string]*typ) {
	for i, arg := range args {
		if p := m.node.Get("parameters").Kid(min(i, len(m.node.Get("parameters").Children())-1)); arg.typ != nil && p != nil {
			m.scope().infer(p.Kid(0), arg.typ, bound)
		}
	}
}

// spreads reports whether args fill a variadic parameter one by one.
func spreads(variadic bool, params int, args []value, array func() *typ) bool {
	return variadic && (len(args) != params || args[params-1].typ == nil || distance(args[params-1].typ, array()) < 0)
}

func (m *method) spreads(args []value) bool {
	return spreads(m.variadic, len(m.params), args, func() *typ { return m.params[len(m.params)-1].typ })
}

func methodCost(m *method, args []value) (total int) {
	spread := m.spreads(args)
	if spread {
		total = costSpread
	}
	if len(args) != len(m.params) && (!spread || len(args) < len(m.params)-1) {
		return -1
	}
	for i, arg := range args {
		t := m.params[min(i, len(m.params)-1)].typ
		if spread && i >= len(m.params)-1 {
			t = t.args[0]
		}
		cost := argumentCost(arg, t)
		if cost < 0 {
			return -1
		}
		total += cost
	}
	return total
}

func argumentCost(arg value, to *typ) int {
	if arg.typ != nil {
		return distance(arg.typ, to)
	}
	if e := functionalMethod(to); e != nil && (!arg.node.Is("lambda_expression") || len(lambdaParameters(arg.node)) == len(e.params)) {
		return 0
	}
	if to.class.isOwn() || to.class.unknown {
		return costOwnFunction
	}
	return -1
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
	overridden := m.isAbstract() || slices.ContainsFunc(b.family(own), func(k *class) bool { return k.implementation(m) != m })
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

// dispatch adds m, which may be nil, to c's Go interface.
func (c *class) dispatch(m *method) {
	if m != nil && !slices.Contains(c.dispatched, m) {
		c.dispatched = append(c.dispatched, m)
	}
}

// agree gives an overriding method the Go signature of the one that it overrides.
func (t *translator) agree(base, m *method) {
	if base == m {
		return
	}
	for i, p := range m.params {
		if from := base.params[i].typ; from.cell != nil && p.typ.cell != nil {
			t.unify(from, p.typ)
			t.link(edge{from: from.cell, to: p.typ.cell, last: true})
		}
	}
	if m.result.class != base.result.class && m.result.class.isOwn() {
		m.result = base.result
	} else if m.result.cell != nil && base.result.cell != nil && m.result != base.result {
		t.unify(base.result, m.result)
		t.link(edge{from: m.result.cell, to: base.result.cell})
	}
}

// passArguments converts arguments for one of the program's methods, and lists them.
func (b *body) passArguments(m *method, args []value) string {
	var list []string
	spread := m.spreads(args)
	for i, arg := range args {
		t, dots := m.params[min(i, len(m.params)-1)].typ, ""
		if m.variadic && i >= len(m.params)-1 {
			if dots = "..."; spread {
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
