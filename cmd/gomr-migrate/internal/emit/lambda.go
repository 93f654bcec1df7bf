package emit

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// deferred translates a function for a parameter of the library, and binds the
// type variable of its result if nothing else has.
func (b *body) deferred(n *syntax.Node, p *library.Spec, bound map[string]*types.Type) value {
	if len(p.Args) > 0 && p.Args[0].IsVariable() && bound[p.Args[0].Name] == nil { // the function may say what it takes
		if declared := n.Get("parameters").Kid(0).Get("type"); declared != nil {
			bound[p.Args[0].Name] = b.typeAt(declared)
		} else if n.Is("method_reference") && b.typeNamed(n.Kid(0)) != nil && len(b.typeNamed(n.Kid(0)).Class.Params) == 0 {
			bound[p.Args[0].Name] = b.typeNamed(n.Kid(0))
		}
	}
	t := types.Instantiate(p, bound)
	if n.Calls("identity") && p.Args[1].IsVariable() && bound[p.Args[1].Name] == nil {
		bound[p.Args[1].Name] = t.Args[0]
		t = types.Instantiate(p, bound)
	}
	if !n.Is("lambda_expression", "method_reference") {
		return b.convert(b.expr(n, t), t)
	}
	own, e := t.Bindings(), types.FunctionalMethod(t)
	open := ""
	i := slices.Index(t.Class.Params, e.Result.Name)
	if i >= 0 && i < len(p.Args) && p.Args[i].IsVariable() && bound[p.Args[i].Name] == nil {
		open = p.Args[i].Name
		own[e.Result.Name] = &types.Type{Class: types.Library("Object"), Cell: b.cellAt(n, "result")}
		bound[open] = own[e.Result.Name]
	}
	if len(p.Args) == 2 && p.Args[1].Name == "Stream" { // flatMap
		last := p.Args[1]
		bound[last.Args[0].Name] = &types.Type{Class: types.Library("Object"), Cell: b.cellAt(n, "element")}
		own[e.Result.Name] = types.Named("Stream", bound[last.Args[0].Name])
	}
	outer := b.at
	b.at = n
	defer func() { b.at = outer }()
	return b.lambda(n, t, own)
}

// lambda translates a lambda or a method reference as the library's type t.
func (b *body) lambda(n *syntax.Node, t *types.Type, bound map[string]*types.Type) value {
	if types.FunctionalMethod(t) == nil {
		b.requireKnown(t)
		b.fail("a lambda for the interface %s is not supported; write a class", t)
	}
	params, result := types.FunctionType(t, bound)
	if n.Is("method_reference") {
		return value{
			code:    b.function(params, result, func(args []value) value { return b.reference(n, args, result) }),
			typ:     t.Bare(),
			notNull: true,
		}
	}
	return value{code: b.closure(n, syntax.LambdaParameters(n), params, result), typ: t.Bare(), notNull: true}
}

// reference calls the method that n refers to, for a function with that type of result.
func (b *body) reference(n *syntax.Node, args []value, result *types.Type) value {
	name, owner := n.Kid(-1).Text, b.typeNamed(n.Kid(0))
	if n.Has("new") {
		name = "new"
	}
	if owner == nil {
		receiver := b.expr(n.Kid(0), nil)
		if !result.Is("void") {
			return b.send(receiver, name, args...)
		}
		defer func(outer *syntax.Node) { b.unwanted = outer }(b.unwanted)
		b.unwanted = b.at
		return b.invoke(b.selectMethod(receiver.typ, name, types.Candidates(receiver.typ, name), args, nil), &receiver, args,
			nil)
	}
	operands := describe(args)
	options := slices.DeleteFunc(types.Candidates(owner, name), func(c types.Candidate) bool {
		if c.Method != nil {
			return !c.Method.Static && name != "new" || types.MethodCost(c.Method.InstantiateFor(operands, nil), operands) < 0
		}
		return !c.Entry.Static && name != "new" || types.EntryCost(c.Entry, nil, operands) < 0
	})
	if len(options) == 0 && len(args) > 0 {
		return b.send(args[0], name, args[1:]...)
	}
	c := b.selectMethod(owner, name, options, args, nil)
	if c.Method != nil && name == "new" {
		return b.construct(c.Method, args)
	}
	return b.invoke(c, nil, args, nil)
}

// bindParameter declares a lambda's parameter or a loop's variable, which takes
// the very type of the values that it is given.
func (b *body) bindParameter(p, scope *syntax.Node, t *types.Type) *types.Variable {
	name := p.Text
	if !p.Is("identifier") {
		name = p.Name()
	}
	v := b.local(p, name, scope, func() *types.Type { return t.WithCell() })
	v.Type.Class, v.Type.Args = t.Actual().Class, t.Actual().Args
	if t.Cell != nil {
		v.Type.Cell.Declared, v.Type.Cell.Generic = t.Cell.Declared, t.Cell.Generic
		b.Unify(v.Type, t)
		b.Link(analyze.Edge{From: t.Cell, To: v.Type.Cell, At: p})
	} else {
		b.Note(v.Type.Cell, analyze.Pinned|analyze.General)
	}
	b.declare(v)
	return v
}

// closure translates a lambda, or the method of an anonymous class.
func (b *body) closure(n *syntax.Node, nodes []*syntax.Node, params []*types.Type, result *types.Type) string {
	outerResult, outerErrors, frames, effects, unwanted := b.result, b.errors, b.frames, b.effects, b.unwanted
	b.result, b.errors, b.frames = result, false, nil
	var names []string
	p := b.capture(func() {
		for i, param := range nodes {
			names = append(names, b.bindParameter(param, n, params[i]).GoName)
		}
		switch code := n.Get("body"); {
		case code.Is("block"):
			b.stmts.block(code)
			b.stmts.finish()
		case result.Is("void"):
			b.effect(code)
		default:
			b.stmts.returnValue(code)
		}
	})
	b.result, b.errors, b.frames, b.effects, b.unwanted = outerResult, outerErrors, frames, effects, unwanted
	return b.functionLiteral(names, params, result, p)
}

// anonymous translates new Comparator<T>() { ... } and its like.
func (b *body) anonymous(n *syntax.Node, want *types.Type) value {
	t, members := b.typeAt(n.Get("type")), n.Get("class_body").Kids
	b.requireKnown(t)
	if types.FunctionalMethod(t) == nil || len(members) != 1 || members[0].Name() != types.FunctionalMethod(t).Name {
		return b.namedClass(n, t)
	}
	if want != nil && want.Actual().Class == t.Class {
		b.UnifyArgs(t, want.Actual())
	}
	params, result := types.FunctionType(t, t.Bindings())
	return value{
		code:    b.closure(members[0], members[0].Get("parameters").Kids, params, result),
		typ:     t.Bare(),
		notNull: true,
	}
}
