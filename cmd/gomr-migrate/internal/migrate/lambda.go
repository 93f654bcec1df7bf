package migrate

import "slices"

// functionalMethod returns the one method of a library interface that Go holds as
// a function, or nil.
func functionalMethod(t *typ) *entry {
	form := t.form()
	if name := form.flags["func"]; name != "" {
		return form.entries[name][0]
	}
	return nil
}

func functionType(t *typ, bound map[string]*typ) (params []*typ, result *typ) {
	e := functionalMethod(t)
	return apply(e.params, func(p *spec) *typ { return p.instantiate(bound) }), e.result.instantiate(bound)
}

func lambdaParameters(n *node) []*node {
	if list := n.Get("parameters"); !list.Is("identifier") {
		return list.Kids
	}
	return []*node{n.Get("parameters")}
}

// deferred translates a function for a parameter of the library, and binds the
// type variable of its result if nothing else has.
func (b *body) deferred(n *node, p *spec, bound map[string]*typ) value {
	if len(p.args) > 0 && p.args[0].isVariable() && bound[p.args[0].name] == nil { // the function may say what it takes
		if declared := n.Get("parameters").Kid(0).Get("type"); declared != nil {
			bound[p.args[0].name] = b.typeAt(declared)
		} else if n.Is("method_reference") && b.typeNamed(n.Kid(0)) != nil && len(b.typeNamed(n.Kid(0)).class.params) == 0 {
			bound[p.args[0].name] = b.typeNamed(n.Kid(0))
		}
	}
	t := p.instantiate(bound)
	if !n.Is("lambda_expression", "method_reference") {
		return b.convert(b.expr(n, t), t)
	}
	own, e := t.bindings(), functionalMethod(t)
	open := ""
	if i := slices.Index(t.class.params, e.result.name); i >= 0 && p.args[i].isVariable() && bound[p.args[i].name] == nil {
		open = p.args[i].name
		own[e.result.name] = &typ{class: lib("Object"), cell: b.cellAt(n, "result")}
		bound[open] = own[e.result.name]
	}
	outer := b.at
	b.at = n
	defer func() { b.at = outer }()
	return b.lambda(n, t, own)
}

// lambda translates a lambda or a method reference as the library's type t.
func (b *body) lambda(n *node, t *typ, bound map[string]*typ) value {
	if functionalMethod(t) == nil {
		b.requireKnown(t)
		b.fail("a lambda for the interface %s is not supported; write a class", t)
	}
	params, result := functionType(t, bound)
	if n.Is("method_reference") {
		return value{
			code:    b.function(params, result, func(args []value) value { return b.reference(n, args) }),
			typ:     t.bare(),
			notNull: true,
		}
	}
	return value{code: b.closure(n, lambdaParameters(n), params, result), typ: t.bare(), notNull: true}
}

// reference calls the method that n refers to.
func (b *body) reference(n *node, args []value) value {
	name, owner := n.Kid(-1).Text, b.typeNamed(n.Kid(0))
	if n.Has("new") {
		name = "new"
	}
	if owner == nil {
		return b.send(b.expr(n.Kid(0), nil), name, args...)
	}
	options := slices.DeleteFunc(candidates(owner, name), func(c candidate) bool {
		if c.method != nil {
			return !c.method.static && name != "new" || methodCost(b.instantiate(c.method, args, nil), args) < 0
		}
		return !c.entry.static && name != "new" || entryCost(c.entry, nil, args) < 0
	})
	if len(options) == 0 && len(args) > 0 {
		return b.send(args[0], name, args[1:]...)
	}
	c := b.selectMethod(owner, name, options, args, nil)
	if c.method != nil && name == "new" {
		return b.construct(c.method, args)
	}
	return b.invoke(c, nil, args, nil)
}

// bindParameter declares a lambda's parameter or a loop's variable, which takes
// the very type of the values that it is given.
func (b *body) bindParameter(p, scope *node, t *typ) *variable {
	name := p.Text
	if !p.Is("identifier") {
		name = p.Name()
	}
	v := b.local(p, name, scope, func() *typ { return t.withCell() })
	v.typ.class, v.typ.args = t.now().class, t.now().args
	if t.cell != nil {
		b.unify(v.typ, t)
		b.link(edge{from: t.cell, to: v.typ.cell, at: p})
	} else {
		b.note(v.typ.cell, pinned|fancy)
	}
	b.declare(v)
	return v
}

// closure translates a lambda, or the method of an anonymous class.
func (b *body) closure(n *node, nodes []*node, params []*typ, result *typ) string {
	outerResult, outerErrors, frames, effects, unwanted := b.result, b.errors, b.frames, b.effects, b.unwanted
	b.result, b.errors, b.frames = result, false, nil
	var names []string
	p := b.capture(func() {
		for i, param := range nodes {
			names = append(names, b.bindParameter(param, n, params[i]).goName)
		}
		switch code := n.Get("body"); {
		case code.Is("block"):
			b.block(code)
			b.finish()
		case result.is("void"):
			b.effect(code)
		default:
			b.returnValue(code)
		}
	})
	b.result, b.errors, b.frames, b.effects, b.unwanted = outerResult, outerErrors, frames, effects, unwanted
	return b.functionLiteral(names, params, result, p)
}

// anonymous translates new Comparator<T>() { ... } and its like.
func (b *body) anonymous(n *node, want *typ) value {
	t, members := b.typeAt(n.Get("type")), n.Get("class_body").Kids
	b.requireKnown(t)
	if functionalMethod(t) == nil || len(members) != 1 || members[0].Name() != functionalMethod(t).name {
		b.fail("an anonymous %s is not supported; give the class a name", t.class.javaName())
	}
	if want != nil && want.now().class == t.class {
		b.unifyArgs(t, want.now())
	}
	params, result := functionType(t, t.bindings())
	return value{
		code:    b.closure(members[0], members[0].Get("parameters").Kids, params, result),
		typ:     t.bare(),
		notNull: true,
	}
}
