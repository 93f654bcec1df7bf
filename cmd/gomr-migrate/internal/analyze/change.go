package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// changedByCalls returns, for each call of the program's methods, the families of cells whose objects it may change.
func (u *Usage) changedByCalls() map[*syntax.Node]map[*types.Cell]bool {
	byMethod := u.changedByMethods(u.Changes)
	changed := map[*syntax.Node]map[*types.Cell]bool{}
	for _, c := range u.Calls {
		for kin := range byMethod[c.Callee] {
			lists.AddTo(changed, c.At, kin)
		}
	}
	return changed
}

// changedByMethods returns the families of cells that each method changes, itself or through its calls.
func (g *Graph) changedByMethods(changes []Change) map[*types.Method]map[*types.Cell]bool {
	changed := map[*types.Method]map[*types.Cell]bool{}
	for _, ch := range changes {
		lists.AddTo(changed, ch.In, g.kin.find(ch.Cell))
	}
	for again := true; again; {
		again = false
		for _, c := range g.Calls {
			for kin := range changed[c.Callee] {
				again = lists.AddTo(changed, c.Caller, kin) || again
			}
		}
	}
	return changed
}

// ChangesIn reports whether the code in n may change the object in a cell, which may be nil.
func (facts *Facts) ChangesIn(n *syntax.Node, c *types.Cell) bool {
	if c == nil {
		return false
	}
	kin := facts.kin.find(c)
	direct := slices.ContainsFunc(facts.Changes, func(ch Change) bool {
		return n.Contains(ch.At) && facts.kin.find(ch.Cell) == kin
	})
	return direct || n.Find(func(call *syntax.Node) bool { return facts.changed[call][kin] }) != nil
}

// EditsKey reports whether a reduce method may change its key before it has done with its values.
func (facts *Facts) EditsKey(reduce *types.Method) bool {
	key, values := reduce.Params[0], reduce.Params[1]
	statements := reduce.Node.Get("body").Kids
	last := -1
	for i, s := range statements {
		for _, use := range syntax.Uses(s, values.Name) {
			last = max(last, i)
			if !use.Parent.Is("enhanced_for_statement") && !use.Parent.Calls("hasNext", "next") {
				last = len(statements) - 1 // they may live on under another name
			}
		}
	}
	return slices.ContainsFunc(statements[:last+1], func(s *syntax.Node) bool { return facts.ChangesIn(s, key.Type.Cell) })
}

// OnlyLooksAt reports whether a method neither changes nor keeps the object in a parameter, or any part of it.
func (u *Usage) OnlyLooksAt(m *types.Method, p *types.Variable) bool {
	return !slices.ContainsFunc(syntax.Uses(m.Node.Get("body"), p.Name), func(use *syntax.Node) bool {
		return !u.looksAt(use)
	})
}

// looksAt reports whether the expression around n only looks at n's object.
func (u *Usage) looksAt(n *syntax.Node) bool {
	p := n.Parent
	part := func(t *types.Type) bool { return !t.Actual().Class.IsMutable() || u.looksAt(p) }
	m, e := u.Targets[p], u.Entries[p]
	switch {
	case p.Is("field_access"):
		return syntax.Target(p.Parent) != p && u.Variables[p] != nil && part(u.Variables[p].Type)
	case n.Field == "object" && m != nil:
		return !m.Mutates && part(m.Result)
	case n.Field == "object":
		return e != nil && !e.Changes && !p.Calls(CollectionChanges...)
	case p.Is("argument_list"):
		e = u.Entries[p.Parent]
		return e != nil && !p.Parent.Calls(CollectionChanges...) && (!e.Static || e.Class.Name == "String")
	}
	return p.Is("binary_expression")
}

// ResetsAll reports whether a class's readFields leaves nothing of the record before, and changes no object that the
// program may have kept. A new object for each record then serves as well as the one that Hadoop refills.
func ResetsAll(c *types.Class) bool {
	m := c.Override("readFields", 1)
	if m == nil || c.Parent() != nil {
		return m == nil
	}
	body := m.Node.Get("body")
	if syntax.CallsOwn(body) || body.First("return_statement") != nil {
		return false
	}
	return !slices.ContainsFunc(c.Load().Fields, func(f *types.Variable) bool { return !resets(body, f) })
}

// resets reports whether the body of a readFields method leaves nothing of a field's old value.
func resets(body *syntax.Node, f *types.Variable) bool {
	if f.Static || f.Before.Reads == nil || f.Constant {
		return true
	}
	uses := syntax.Uses(body, f.Name)
	if len(uses) == 0 {
		return len(f.Before.Writes) == 0 && !changesUnseen(f)
	}
	p := uses[0].Parent
	switch {
	case p.Parent.Parent != body || len(syntax.Uses(p, f.Name)) > 1 || syntax.Declares(body.Parent, f.Name):
		return false
	case syntax.Operator(p) == "=":
		return syntax.Target(p) == uses[0]
	case hasIdentity(f) || f.Before.Leaks:
		return false
	case f.Type.Class.IsOwn():
		return p.Calls("readFields") && f.Type.Class != f.Class && ResetsAll(f.Type.Class)
	}
	return p.Calls("clear", "set", "readFields")
}

// ReadEarly reports whether an initializer or a constructor may read f, through a method, before it has its value.
func (u *Usage) ReadEarly(f *types.Variable) bool {
	if !f.Static {
		return slices.ContainsFunc(u.Calls, func(k Call) bool { return u.comesBefore(k, f) && u.mayRead(k.Callee, f) })
	}
	return slices.ContainsFunc(f.Class.Body(), func(n *syntax.Node) bool {
		initializes := n.Is("static_initializer", "enum_constant") || n.Is("field_declaration") && n.Has("static")
		return initializes && n.Start < f.Node.Start && FirstIn(f.Before.Reads, u.calledFrom(n)) != nil
	})
}

// comesBefore reports whether k is a call that an object makes on itself while it is built, before f is set.
func (u *Usage) comesBefore(k Call, f *types.Variable) bool {
	if !k.At.Is("method_invocation") || k.Caller == nil || !k.Caller.IsConstructor() ||
		!f.Class.Inherits(k.Caller.Class) {
		return false
	}
	onItself := k.At.Get("object") == nil || k.At.Get("object").Is("this", "super") ||
		slices.ContainsFunc(k.At.Args(), func(n *syntax.Node) bool { return n.Is("this") })
	switch {
	case !onItself || u.sets(k.Callee, f, 0):
		return false
	case k.Caller.Class != f.Class:
		return true
	case f.Node.Get("value") != nil:
		return k.Caller == f.Class.FieldInit && k.At.Start < f.Node.End()
	}
	return !u.setter(f, 0).precedes(k.At, k.Caller.Node)
}

// Keepers returns the fields, and the elements of collections, in which the object in a cell may be kept.
func (g *Graph) Keepers(c *types.Cell) (keepers []*types.Cell) {
	reached := map[*types.Cell]bool{c: true}
	for again := true; again; {
		again = false
		for _, e := range g.edges {
			if reached[e.From] && !reached[e.To] && !e.Copied {
				reached[e.To], again = true, true
				if e.To.Scope == nil && !e.To.Passing {
					keepers = append(keepers, e.To)
				}
			}
		}
	}
	return keepers
}

// ReadsKept reports whether a method may read a field through which an object from one of the cells is kept.
func (u *Usage) ReadsKept(m *types.Method, cells ...*types.Cell) bool {
	kept := map[*types.Cell]bool{}
	for _, c := range cells {
		for _, keeper := range u.Keepers(c) {
			kept[u.same.find(keeper)] = true
		}
	}
	var holds func(t *types.Type) bool
	holds = func(t *types.Type) bool { return kept[u.same.find(t.Cell)] || slices.ContainsFunc(t.Args, holds) }
	called := Reachable(u.Calls, m)
	return slices.ContainsFunc(u.Fields, func(f *types.Variable) bool {
		return holds(f.Type) && FirstIn(f.Before.Reads, called) != nil
	})
}
