package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// aliased returns the families of cells in which copying a value would not do: a
// cell gets an object that another keeps too, and the object changes while the
// cell lives.
func (g *Graph) aliased() map[*types.Cell]bool {
	received, lent := g.sharing()
	changes := map[*types.Cell][]Change{}
	visible := slices.DeleteFunc(slices.Clone(g.Changes), func(ch Change) bool { return g.private(ch, received) })
	for _, ch := range visible {
		kin := g.kin.find(ch.Cell)
		changes[kin] = append(changes[kin], ch)
	}
	changedBy := g.changedByMethods(visible)

	aliased := map[*types.Cell]bool{}
	for _, c := range g.cells {
		kin := g.kin.find(c)
		if !received[c] || c.Passing || changes[kin] == nil || aliased[kin] {
			continue
		}
		within := func(at *syntax.Node) bool { return c.Scope.Contains(at) && at.Start >= c.Decl.End() }
		aliased[kin] = c.Scope == nil ||
			slices.ContainsFunc(changes[kin], func(ch Change) bool {
				return within(ch.At) && (ch.Cell != c || lent[c] || !g.fedByHadoop(c))
			}) ||
			slices.ContainsFunc(g.Calls, func(k Call) bool { return changedBy[k.Callee][kin] && within(k.At) })
	}
	return aliased
}

// sharing finds the cells that receive an object which is kept elsewhere too, and
// those that give one away and keep it.
func (g *Graph) sharing() (received, lent map[*types.Cell]bool) {
	received, lent = map[*types.Cell]bool{}, map[*types.Cell]bool{}
	for _, e := range g.edges {
		lent[e.From] = lent[e.From] || !e.Copied && !e.Last && !e.From.Passing
	}
	for again := true; again; {
		again = false
		for _, e := range g.edges {
			if !e.Copied && !received[e.To] && (lent[e.From] || received[e.From]) {
				received[e.To], again = true, true
			}
		}
	}
	return received, lent
}

// fedByHadoop reports whether c gets only objects that Hadoop will refill, so
// that nobody else sees what the program does to them.
func (g *Graph) fedByHadoop(c *types.Cell) bool {
	return !slices.ContainsFunc(g.edges, func(e Edge) bool { return e.To == c && !e.From.Reused })
}

// private reports whether a change builds up a local's own object before the
// local gives it to anyone.
func (g *Graph) private(ch Change, received map[*types.Cell]bool) bool {
	c := ch.Cell
	if c.Scope == nil || received[c] || ch.At == nil {
		return false
	}
	return !slices.ContainsFunc(g.edges, func(e Edge) bool {
		if e.From != c || e.Copied {
			return false
		}
		loop := outermostLoop(e.At, c)
		return e.At == nil || e.At.Start < ch.At.End() || loop != nil && loop.Contains(ch.At)
	})
}

// outermostLoop returns the widest loop around n in which a local outlives a
// round, or nil.
func outermostLoop(n *syntax.Node, local *types.Cell) (loop *syntax.Node) {
	for ; n != nil && n != local.Scope; n = n.Parent {
		if n.Is("for_statement", "enhanced_for_statement", "while_statement", "do_statement", "lambda_expression") {
			loop = n
		}
	}
	return loop
}

// IsLastUse reports whether the local that n names is dead after n.
func IsLastUse(n *syntax.Node, c *types.Cell) bool {
	if !n.Is("identifier") || c.Scope == nil {
		return false
	}
	return n.Parent.Is("return_statement") || outermostLoop(n, c) == nil &&
		c.Scope.Find(func(m *syntax.Node) bool { return m.Is("identifier") && m.Text == n.Text && m.Start > n.Start }) == nil
}
