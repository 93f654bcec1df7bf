package migrate

import "slices"

// aliased returns the families of cells in which copying a value would not do: a
// cell gets an object that another keeps too, and the object changes while the
// cell lives.
func (g *graph) aliased() map[*cell]bool {
	received, lent := g.sharing()
	changes := map[*cell][]change{}
	changedBy := map[*method]map[*cell]bool{}
	for _, ch := range g.changes {
		if !g.private(ch, received) {
			kin := g.kin.find(ch.cell)
			changes[kin] = append(changes[kin], ch)
			addTo(changedBy, ch.in, kin)
		}
	}
	for again := true; again; {
		again = false
		for _, c := range g.calls {
			for kin := range changedBy[c.callee] {
				again = addTo(changedBy, c.caller, kin) || again
			}
		}
	}
	aliased := map[*cell]bool{}
	for _, c := range g.cells {
		kin := g.kin.find(c)
		if !received[c] || c.passing || changes[kin] == nil || aliased[kin] {
			continue
		}
		within := func(at *node) bool { return c.scope.Contains(at) && at.Start >= c.decl.End() }
		aliased[kin] = c.scope == nil ||
			slices.ContainsFunc(changes[kin], func(ch change) bool {
				return within(ch.at) && (ch.cell != c || lent[c] || !g.fedByHadoop(c))
			}) ||
			slices.ContainsFunc(g.calls, func(k call) bool { return changedBy[k.callee][kin] && within(k.at) })
	}
	return aliased
}

// sharing finds the cells that receive an object which is kept elsewhere too, and
// those that give one away and keep it.
func (g *graph) sharing() (received, lent map[*cell]bool) {
	received, lent = map[*cell]bool{}, map[*cell]bool{}
	for _, e := range g.edges {
		lent[e.from] = lent[e.from] || !e.copied && !e.last && !e.from.passing
	}
	for again := true; again; {
		again = false
		for _, e := range g.edges {
			if !e.copied && !received[e.to] && (lent[e.from] || received[e.from]) {
				received[e.to], again = true, true
			}
		}
	}
	return received, lent
}

// fedByHadoop reports whether c gets only objects that Hadoop will refill, so
// that nobody else sees what the program does to them.
func (g *graph) fedByHadoop(c *cell) bool {
	return !slices.ContainsFunc(g.edges, func(e edge) bool { return e.to == c && !e.from.reused })
}

// private reports whether a change builds up a local's own object before the
// local gives it to anyone.
func (g *graph) private(ch change, received map[*cell]bool) bool {
	c := ch.cell
	if c.scope == nil || received[c] || ch.at == nil {
		return false
	}
	return !slices.ContainsFunc(g.edges, func(e edge) bool {
		if e.from != c || e.copied {
			return false
		}
		loop := outermostLoop(e.at, c)
		return e.at == nil || e.at.Start < ch.at.End() || loop != nil && loop.Contains(ch.at)
	})
}

// outermostLoop returns the widest loop around n in which a local outlives a
// round, or nil.
func outermostLoop(n *node, local *cell) (loop *node) {
	for ; n != nil && n != local.scope; n = n.Parent {
		if n.Is("for_statement", "enhanced_for_statement", "while_statement", "do_statement", "lambda_expression") {
			loop = n
		}
	}
	return loop
}

// liveIn makes v a local that lives from its declaration to the end of scope.
func (v *variable) liveIn(scope *node) {
	v.reassigned = assigns(scope, v.name)
	if v.typ.cell != nil {
		v.typ.cell.scope, v.typ.cell.decl = scope, v.node
	}
}

// isLastUse reports whether the local that n names is dead after n.
func isLastUse(n *node, c *cell) bool {
	if !n.Is("identifier") || c.scope == nil {
		return false
	}
	return n.Parent.Is("return_statement") || outermostLoop(n, c) == nil &&
		c.scope.Find(func(m *node) bool { return m.Is("identifier") && m.Text == n.Text && m.Start > n.Start }) == nil
}
