package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// isDeferred reports whether an argument can be translated only once its parameter is known.
func isDeferred(n *syntax.Node) bool {
	return n.Is("lambda_expression", "method_reference") ||
		n.Is("object_creation_expression") && n.Get("class_body") != nil ||
		n.Calls("getType") && isDeferred(n.Get("object")) ||
		n.Calls("comparing", "comparingInt", "comparingLong", "comparingDouble", "comparingByKey", "comparingByValue",
			"reverseOrder", "naturalOrder") || n.Calls("identity") && n.Get("object").Source() == "Function" ||
		n.Calls("reversed", "thenComparing", "thenComparingInt", "thenComparingLong", "thenComparingDouble") &&
			isDeferred(n.Get("object"))
}

// arguments evaluates a call's arguments after its receiver, which may be nil. A
// deferred argument has only its node.
func (b *body) arguments(receiver *value, nodes []*syntax.Node, options []types.Candidate) []value {
	var values []value
	if receiver != nil {
		values = append(values, *receiver)
	}
	options = slices.DeleteFunc(slices.Clone(options), func(c types.Candidate) bool {
		return c.Method != nil && len(c.Method.Resolve().Params) != len(nodes) ||
			c.Entry != nil && len(c.Entry.Params) != len(nodes)
	})
	for i, n := range nodes {
		var want *types.Type
		if len(options) == 1 && options[0].Method != nil {
			want = options[0].Method.Params[i].Type
		} else if len(options) > 0 && options[0].Entry != nil && options[0].Entry.Params[i].IsVariable() {
			want = options[0].Owner.Bindings()[options[0].Entry.Params[i].Name]
		}
		values = b.then(values, func() value {
			if isDeferred(n) {
				return value{node: n}
			}
			v := b.expr(n, want)
			if v.pointer && takePrimitive(options, i) && b.mayCatch("NullPointerException") {
				return b.unbox(v) // before the next argument is evaluated
			}
			return v
		})
	}
	if receiver != nil {
		*receiver, values = values[0], values[1:]
	}
	return values
}

// takePrimitive reports whether parameter i of each of some methods is a primitive.
func takePrimitive(options []types.Candidate, i int) bool {
	return len(options) > 0 && !slices.ContainsFunc(options, func(c types.Candidate) bool {
		if c.Method != nil {
			return !c.Method.Params[i].Type.IsPrimitive()
		}
		return !slices.Contains(primitives, c.Entry.Params[i].Name)
	})
}

var primitives = strings.Fields("boolean byte octet short char int idx long float double")

func (b *body) call(n *syntax.Node, want *types.Type) value {
	object, name := n.Get("object"), n.Name()
	if v, ok := b.idiom(n, want); ok {
		return v
	}
	var receiver *value
	var owner *types.Type
	switch {
	case object == nil:
		owner = b.enclosingOwner(name)
	case object.Is("super"):
		return b.superCall(n)
	case object.Is("this"):
		owner = b.Class.Type()
	default:
		if owner = b.typeNamed(object); owner == nil {
			var objectWant *types.Type
			if isDeferred(n) {
				objectWant = want
			}
			receiver = new(b.expr(object, objectWant))
			owner = receiver.typ
		}
	}
	options := types.Candidates(owner, name)
	args := b.arguments(receiver, n.Args(), options)
	chosen := b.selectMethod(owner, name, options, args, want)
	if receiver == nil && !chosen.IsStatic() {
		if owner.Class.Unknown {
			b.requireKnown(owner)
		}
		receiver = new(b.receiver(owner.Class))
	} else if receiver != nil && chosen.IsStatic() {
		b.discard(*receiver)
	}
	return b.invoke(chosen, receiver, args, want)
}

// enclosingOwner returns the class whose method a bare name means.
func (b *body) enclosingOwner(name string) *types.Type {
	for c := b.Class; c != nil; c = c.Outer {
		isMember := func(o types.Candidate) bool { // a private method is not inherited
			return o.Method == nil || o.Method.Class == c || !o.Method.Node.Has("private")
		}
		if slices.ContainsFunc(types.Candidates(c.Type(), name), isMember) {
			return c.Type()
		}
	}
	for _, c := range b.File.StaticImports(name) {
		if types.Candidates(c.Type(), name) != nil {
			return c.Type()
		}
	}
	for _, imp := range b.File.Imports {
		if path, ok := strings.CutSuffix(imp.Path, "."+name); ok && imp.Static {
			return b.File.Program.UnknownClass(path).Type()
		}
	}
	return b.Class.Type()
}

// send calls a method on values that are already translated.
func (b *body) send(receiver value, name string, args ...value) value {
	return b.sendTo(types.Candidates(receiver.typ.Actual(), name), receiver, name, args...)
}

// sendTo is send to one of some methods.
func (b *body) sendTo(options []types.Candidate, receiver value, name string, args ...value) value {
	unwanted := b.unwanted
	b.unwanted = nil
	defer func() { b.unwanted = unwanted }()
	receiver.typ = receiver.typ.Actual()
	v := b.invoke(b.selectMethod(receiver.typ, name, options, args, nil), &receiver, args, nil)
	v.typ, v.acts = v.typ.Actual(), v.acts || receiver.acts
	return v
}

// invoke calls the method that was chosen.
func (b *body) invoke(c types.Candidate, receiver *value, args []value, want *types.Type) value {
	if c.Entry != nil {
		if c.Entry.Static {
			receiver = nil
		}
		return b.templates.useEntry(c.Entry, receiver, args, want)
	}
	m := c.Method
	if m.Static {
		return b.called(m, b.methodName(m)+b.passArguments(m, args))
	}
	v, args := *receiver, slices.Clone(args)
	operands := []operand{{value: &v, refusesNull: true}}
	for i := range args {
		operands = append(operands, operand{value: &args[i]})
	}
	return b.inOrder(operands, nil, func() value { return b.invokeOn(v, m, args) })
}

// invokeOn calls one of the program's methods on an object.
func (b *body) invokeOn(v value, m *types.Method, args []value) value {
	list := b.passArguments(m, args)
	if b.mayBeNull(v) && (b.mayCatch("NullPointerException") || !b.facts.NeedsObject(m)) {
		v = b.checked(v)
	}
	v = b.deref(v)
	callee, own := gocode.Paren(v.code), v.typ.Class
	overridden := m.IsAbstract() || slices.ContainsFunc(b.family(own), func(k *types.Class) bool {
		return k.Implementation(m) != m
	})
	switch {
	case v.code == b.self && overridden:
		own.NeedsSelf = true
		callee += "." + b.selfField(own)
		fallthrough
	case v.code != b.self && (own.Mixed || own.IsInterface()):
		own.Dispatch(m)
		for _, k := range b.family(own) {
			if impl := k.Implementation(m); impl != nil && k.Created {
				b.reach(impl, b.Method, b.at)
				b.agree(m, impl)
				m.Mutates = m.Mutates || impl.Mutates
			} else if k.Created {
				b.fail("%s.%s is a default method, or comes from the library; override it in %s", own.Name, m.Name, k.Name)
			}
		}
	}
	if m.Mutates && v.origin != nil {
		b.writes(v.origin)
	}
	if m.Name == "readFields" && v.typ.Cell != nil {
		b.modifies(v.typ.Cell, b.at)
	}
	result := b.called(m, callee+"."+b.methodName(m)+list)
	if v.origin != nil && v.origin.Static && result.typ.Class.IsMutable() {
		result.origin = v.origin
	}
	return result
}

// passArguments converts arguments for one of the program's methods, and lists them.
func (b *body) passArguments(m *types.Method, args []value) string {
	var list []string
	spread := m.Spreads(describe(args))
	for i, arg := range args {
		t, dots := m.Params[min(i, len(m.Params)-1)].Type, ""
		if m.Variadic && i >= len(m.Params)-1 {
			dots = "..."
			if spread {
				t, dots = t.Args[0], ""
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
func (b *body) called(m *types.Method, code string) value {
	b.reach(m, b.Method, b.at)
	b.Targets[b.at], m.IsCalled = m, true
	b.risks++
	b.fieldReads++
	if m.Mutates {
		b.mutations++
		b.effects++
		b.Method.Mutates = true
	}
	if m.Fallible() {
		return b.check(code)
	}
	t := m.Result.Actual()
	return value{code: code, typ: t, pointer: t.IsPointer(), acts: m.Mutates || b.at == b.unwanted}
}

// check handles the error that code returns.
func (b *body) check(code string) value {
	if b.stmts.mayReturnError() {
		b.linef("if err := %s; err != nil {\nreturn err\n}", code)
		return void()
	}
	return value{code: "java.Check(" + code + ")", typ: types.Named("void")}
}

func (b *body) superCall(n *syntax.Node) value {
	owner := types.Named("Object")
	if b.Class.Node.Get("superclass") != nil {
		owner = b.Class.Supers()[0]
	}
	options := types.Candidates(owner, n.Name())
	args := b.arguments(nil, n.Args(), options)
	c, self := b.selectMethod(owner, n.Name(), options, args, nil), b.receiver(b.Class)
	if c.Entry != nil {
		return b.templates.useEntry(c.Entry, &self, args, nil)
	}
	return b.called(c.Method,
		self.code+"."+b.className(owner.Class)+"."+b.methodName(c.Method)+b.passArguments(c.Method, args))
}

// selectMethod picks among overloads, or fails.
func (b *body) selectMethod(
	owner *types.Type, name string, options []types.Candidate, args []value, want *types.Type,
) types.Candidate {
	best, ok := types.Select(owner, options, describe(args), want)
	if ok {
		return best
	}
	b.requireKnown(owner)
	var spelled []string
	for _, arg := range args {
		if arg.typ == nil {
			spelled = append(spelled, "function")
			continue
		}
		b.requireKnown(arg.typ)
		spelled = append(spelled, arg.typ.String())
	}
	if name == "new" {
		b.fail("new %s(%s) has no translation", owner.Class.JavaName(), strings.Join(spelled, ", "))
	}
	b.fail("%s.%s(%s) has no translation", owner.Class.JavaName(), name, strings.Join(spelled, ", "))
	return best
}

func (b *body) selectConstructor(t *types.Type, args []value) types.Candidate {
	return b.selectMethod(t, "new", types.Candidates(t, "new"), args, nil)
}

// describe returns what the choice of an overload needs to know of some arguments.
func describe(args []value) []types.Operand {
	return lists.Map(args, func(v value) types.Operand {
		return types.Operand{
			Type:     v.typ,
			Declared: cmp.Or(v.declared, v.typ.StaticAt(v.node)),
			Node:     v.node,
			Const:    v.constant,
		}
	})
}
