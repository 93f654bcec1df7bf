package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// idiom translates the calls that are understood as a whole, and reports whether n is one.
func (b *body) idiom(n *syntax.Node, want *types.Type) (value, bool) {
	object := n.Get("object")
	switch {
	case n.Calls("set") && n == b.unwanted && syntax.NameOf(object) != "":
		return void(), b.setScratch(n)
	case n.Calls("exit") && object.Source() == "System" && n.Args()[0].Is("ternary_expression"):
		b.ops.choose(n.Args()[0], nil, func(*types.Type) {}, func(status value) {
			b.templates.useEntry(types.Library("System").Entries["exit"][0], nil, []value{status}, nil)
		})
		return void(), true
	case n.Calls("append") && object.Calls("append") && n == b.unwanted:
		return void(), b.appendChain(n)
	case n.Calls("forEach") && n.Get("arguments").Kid(0).Is("lambda_expression") && object != nil:
		b.stmts.forEachCall(b.expr(object, nil), n.Args()[0])
		return void(), true
	case n.Calls("collect") && object.Calls("getCollector") && len(object.Args()) == 2:
		v := b.operands(object.Args()[0], object.Args()[1], n.Args()[0], n.Args()[1])
		return b.jobs.side("hadoop.EnvOf("+v[1].code+")", &v[0], v[2], v[3], nil), true
	case n.Calls("collect") && len(n.Args()) == 1 && n.Args()[0].Is("method_invocation"):
		return b.collect(n, want), true
	case n.Calls("values", "valueOf"):
		return b.enumMethod(n)
	}
	return value{}, false
}

// enumMethod translates the values and valueOf that every enum has, and reports whether n is one.
func (b *body) enumMethod(n *syntax.Node) (value, bool) {
	c := b.Class
	if object := n.Get("object"); object != nil {
		t := b.typeNamed(object)
		if t == nil {
			return value{}, false
		}
		c = t.Class
	}
	switch args := n.Args(); {
	case !c.IsEnum():
	case n.Calls("values") && len(args) == 0:
		constants := lists.Map(c.Constants(), func(f *types.Variable) string { b.reachField(f); return b.fieldName(f) })
		return value{
			code: "[]" + b.goType(c.Type()) + "{" + strings.Join(constants, ", ") + "}",
			typ:  types.Named("Array", c.Type()),
		}, true
	case n.Calls("valueOf") && len(args) == 1 && !args[0].Is("decimal_integer_literal"):
		if name := b.expr(args[0], nil); name.typ.Is("String") {
			return b.enumNamed(c, b.convert(name, types.Named("String")).code), true
		}
		b.fail("an enum's own valueOf is not supported; rename it")
	}
	return value{}, false
}

// enumNamed returns the constant of the enum c whose name is the Go expression given.
func (b *body) enumNamed(c *types.Class, name string) value {
	canonical := gocode.Quote(strings.ReplaceAll(c.Full, "$", "."))
	return value{
		code: fmt.Sprintf("%s(java.Ordinal(%s, %s, %s))", b.goType(c.Type()), canonical, b.enumNames(c), name),
		typ:  c.Type(),
	}
}

// setScratch declares a local in place of a field that only carries a value to Emit.
func (b *body) setScratch(n *syntax.Node) bool {
	v := b.scratchSetBy(n)
	if v == nil {
		return false
	}
	args := b.operands(n.Args()...)
	x := b.templates.useEntry(b.selectConstructor(v.Type, args).Entry, nil, args, nil)
	b.modifies(v.Type.Cell, n)
	b.declare(v)
	b.initialize(v, x)
	return true
}

// scratchSetBy returns the local that a call of set must declare in place of a field, or nil.
func (b *body) scratchSetBy(n *syntax.Node) *types.Variable {
	for c := b.Class; c != nil; c = c.Outer {
		f := c.Field(syntax.NameOf(n.Get("object")))
		if f == nil || !f.Scratch || b.scratchLocal(f) != nil {
			continue
		}
		b.reachField(f)
		f.Access.Reads[b.Method] = n
		if b.declarations[n] == nil {
			b.declarations[n] = &types.Variable{Name: f.Name, Node: n, Type: f.Type}
		}
		return b.declarations[n]
	}
	return nil
}

// appendChain translates s.append(a).append(b) as a statement for each part.
func (b *body) appendChain(n *syntax.Node) bool {
	var calls []*syntax.Node
	for ; n.Calls("append") && n.Get("object") != nil; n = n.Get("object") {
		calls = append(calls, n)
	}
	if syntax.NameOf(n) == "" || !b.expr(n, nil).typ.Is("StringBuilder") {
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
