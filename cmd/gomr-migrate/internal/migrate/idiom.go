package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// idiom translates the calls that are understood as a whole, and reports whether n is one.
func (b *body) idiom(n *node) (value, bool) {
	object := n.Get("object")
	switch {
	case n.Calls("set") && n == b.unwanted && nameOf(object) != "":
		return void(), b.setScratch(n)
	case n.Calls("exit") && object.Source() == "System" && n.Args()[0].Is("ternary_expression"):
		b.choose(n.Args()[0], nil, func(*typ) {}, func(status value) {
			b.useEntry(lib("System").entries["exit"][0], nil, []value{status}, nil)
		})
		return void(), true
	case n.Calls("append") && object.Calls("append") && n == b.unwanted:
		return void(), b.appendChain(n)
	case n.Calls("forEach") && n.Get("arguments").Kid(0).Is("lambda_expression") && object != nil:
		b.forEachCall(b.expr(object, nil), n.Args()[0])
		return void(), true
	case n.Calls("collect") && object.Calls("getCollector") && len(object.Args()) == 2:
		v := b.operands(object.Args()[0], object.Args()[1], n.Args()[0], n.Args()[1])
		return b.side("hadoop.EnvOf("+v[1].code+")", &v[0], v[2], v[3], nil), true
	case n.Calls("collect") && len(n.Args()) == 1 && n.Args()[0].Is("method_invocation"):
		v := b.operands(append([]*node{object}, n.Args()[0].Args()...)...)
		return b.send(v[0], "collect_"+n.Args()[0].Name(), v[1:]...), true
	case n.Calls("values", "valueOf"):
		return b.enumMethod(n)
	}
	return value{}, false
}

// enumMethod translates the values and valueOf that every enum has, and reports whether n is one.
func (b *body) enumMethod(n *node) (value, bool) {
	c := b.class
	if object := n.Get("object"); object != nil {
		t := b.typeNamed(object)
		if t == nil {
			return value{}, false
		}
		c = t.class
	}
	switch args := n.Args(); {
	case !c.isEnum():
	case n.Calls("values") && len(args) == 0:
		constants := apply(c.constants(), func(f *variable) string { b.reachField(f); return b.fieldName(f) })
		return value{
			code: "[]" + b.goType(c.typ()) + "{" + strings.Join(constants, ", ") + "}",
			typ:  named("Array", c.typ()),
		}, true
	case n.Calls("valueOf") && len(args) == 1 && !args[0].Is("decimal_integer_literal"):
		if name := b.expr(args[0], nil); name.typ.is("String") {
			return b.enumNamed(c, b.convert(name, named("String")).code), true
		}
		b.fail("an enum's own valueOf is not supported; rename it")
	}
	return value{}, false
}

// enumNamed returns the constant of the enum c whose name is the Go expression given.
func (b *body) enumNamed(c *class, name string) value {
	canonical := quote(strings.ReplaceAll(c.full, "$", "."))
	return value{
		code: fmt.Sprintf("%s(java.Ordinal(%s, %s, %s))", b.goType(c.typ()), canonical, b.enumNames(c), name),
		typ:  c.typ(),
	}
}

// setScratch declares a local in place of a field that only carries a value to Emit.
func (b *body) setScratch(n *node) bool {
	object := n.Get("object")
	for c := b.class; c != nil; c = c.outer {
		f := c.field(nameOf(object))
		if f == nil || !f.scratch || b.scratchLocal(f) != nil {
			continue
		}
		b.reachField(f)
		f.access.reads[b.method] = n
		args := b.operands(n.Args()...)
		x := b.useEntry(b.selectConstructor(f.typ, args).entry, nil, args, nil)
		if b.declarations[n] == nil {
			b.declarations[n] = &variable{name: f.name, node: n, typ: f.typ}
		}
		b.modifies(f.typ.cell, n)
		b.declare(b.declarations[n])
		b.initialize(b.declarations[n], x)
		return true
	}
	return false
}

// appendChain translates s.append(a).append(b) as a statement for each part.
func (b *body) appendChain(n *node) bool {
	var calls []*node
	for ; n.Calls("append") && n.Get("object") != nil; n = n.Get("object") {
		calls = append(calls, n)
	}
	if nameOf(n) == "" || !b.expr(n, nil).typ.is("StringBuilder") {
		return false
	}
	for _, call := range slices.Backward(calls) {
		b.known[call.Get("object")] = b.expr(n, nil)
		one := *call
		one.Kids = slices.Clone(call.Kids)
		one.Kids[0] = new(*n)
		one.Kids[0].Field = "object"
		b.effect(&one)
	}
	return true
}
