package analyze

import (
	"cmp"
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A trait is something that one walk saw of a cell.
type trait int

const (
	DefaultNull trait = 1 << iota // the program says null, or nothing
	ElementNull                   // a new array's elements are null
	AbsentNull                    // the library says null for a missing value
	Printed
	Tested
	Used // null would throw, or differ from the zero value
	General
	Boxed  // it is changed where Go cannot assign
	Pinned // the library fixes its Go type

	nulls = DefaultNull | ElementNull | AbsentNull
)

type Edge struct {
	From, To *types.Cell
	At       *syntax.Node
	Last     bool // from is not used again
	Copied   bool // only the value moves, and not the reference
	NotNull  bool // from was just tested
}

// A Change is a place where the object in a cell is modified.
type Change struct {
	Cell *types.Cell
	At   *syntax.Node
	In   *types.Method
}

type Call struct {
	At             *syntax.Node
	Caller, Callee *types.Method
}

// A Graph is what one walk saw.
type Graph struct {
	cells   []*types.Cell
	traits  map[*types.Cell]trait
	offers  map[*types.Cell][]*types.Type
	limits  map[*types.Cell]types.Limits
	same    partition // cells that must have one Go type
	kin     partition // cells that may hold one object
	edges   []Edge
	Changes []Change
	Calls   []Call
}

func newGraph() *Graph {
	return &Graph{
		traits: map[*types.Cell]trait{},
		offers: map[*types.Cell][]*types.Type{},
		limits: map[*types.Cell]types.Limits{},
		same:   partition{},
		kin:    partition{},
	}
}

// A partition is a union-find forest.
type partition map[*types.Cell]*types.Cell

func (p partition) find(c *types.Cell) *types.Cell {
	for p[c] != nil {
		p[c], c = cmp.Or(p[p[c]], p[c]), p[c]
	}
	return c
}

func (p partition) join(a, b *types.Cell) {
	if a, b = p.find(a), p.find(b); a != b {
		p[b] = a
	}
}

// Note records a trait of c, which may be nil.
func (g *Graph) Note(c *types.Cell, t trait) {
	if c == nil {
		return
	}
	old, seen := g.traits[c]
	g.traits[c] = old | t
	if !seen {
		g.cells = append(g.cells, c)
	}
}

// Limit records that a collection with some limits arrives at c.
func (g *Graph) Limit(c *types.Cell, limits types.Limits) {
	if c != nil && limits != 0 {
		g.Note(c, 0)
		g.limits[c] |= limits
	}
}

// spreadLimits passes the limits of collections to every cell that those can reach.
func (g *Graph) spreadLimits() map[*types.Cell]types.Limits {
	limits := map[*types.Cell]types.Limits{}
	for c, own := range g.limits {
		limits[g.same.find(c)] |= own
	}
	for again := true; again; {
		again = false
		for _, e := range g.edges {
			from, to := g.same.find(e.From), g.same.find(e.To)
			if !e.Copied && limits[from]&^limits[to] != 0 {
				limits[to] |= limits[from]
				again = true
			}
		}
	}
	return limits
}

// Link records that a value moves between two cells.
func (g *Graph) Link(e Edge) {
	g.Note(e.From, 0)
	g.Note(e.To, 0)
	g.edges = append(g.edges, e)
	if !e.Copied {
		g.kin.join(e.From, e.To)
	}
}

// Offer records that a value of type from arrives at a place of an abstract type.
func (g *Graph) Offer(to, from *types.Type) {
	if to.Cell == nil || !to.Class.Has("abstract") && !to.Class.Raw && to.Cell.Actual == nil || from.Is("null") {
		return
	}
	if from = from.Actual(); from.Class.Has("abstract") && from.IsAny() && from.Cell != nil && !from.Cell.Mixed {
		return // nothing is known of it yet
	}
	if !mentions(from, to.Cell, 0) {
		g.Note(to.Cell, 0)
		g.offers[to.Cell] = append(g.offers[to.Cell], from.Boxed())
	}
}

// mentions reports whether c is among t's arguments, or they go on too long.
func mentions(t *types.Type, c *types.Cell, depth int) bool {
	return depth > 8 || slices.ContainsFunc(t.Actual().Args, func(a *types.Type) bool {
		return a.Cell == c || mentions(a, c, depth+1)
	})
}

// Unify makes two places hold the same Go type.
func (g *Graph) Unify(a, b *types.Type) {
	g.Offer(a, b)
	g.Offer(b, a)
	if a.Cell != nil && b.Cell != nil {
		g.Note(a.Cell, 0)
		g.Note(b.Cell, 0)
		g.same.join(a.Cell, b.Cell)
		g.kin.join(a.Cell, b.Cell)
	} else {
		g.Note(cmp.Or(a.Cell, b.Cell), Pinned|General)
	}
	g.UnifyArgs(a.Actual(), b.Actual())
}

func (g *Graph) UnifyArgs(from, to *types.Type) {
	if from = from.As(to.Class); from != nil && len(from.Args) == len(to.Args) {
		for i, arg := range to.Args {
			if arg != from.Args[i] {
				g.Unify(arg, from.Args[i])
			}
		}
	}
}

// spread passes traits along the edges until nothing changes: nulls forwards,
// and the uses that can reveal them backwards.
func (g *Graph) spread() map[*types.Cell]trait {
	traits := map[*types.Cell]trait{}
	for _, c := range g.cells {
		traits[g.same.find(c)] |= g.traits[c]
	}
	for again := true; again; {
		again = false
		for _, e := range g.edges {
			from, to := g.same.find(e.From), g.same.find(e.To)
			if traits[to]&Pinned != 0 || e.NotNull {
				continue
			}
			forward, backward := traits[from]&nulls&^traits[to], traits[to]&(Printed|Tested|Used)&^traits[from]
			traits[to] |= forward
			traits[from] |= backward
			again = again || forward|backward != 0
		}
	}
	return traits
}

// solve sets the facts of every cell, and reports whether any changed.
// If cautious is set, a cell keeps the general forms that it has, so that passes
// which would go round in circles come to rest.
func (g *Graph) solve(cautious bool) (changed bool) {
	traits, aliased, limits := g.spread(), g.aliased(), g.spreadLimits()
	kinTraits, offers := map[*types.Cell]trait{}, map[*types.Cell][]*types.Type{}
	for _, c := range g.cells {
		kinTraits[g.kin.find(c)] |= g.traits[c]
		if t := traits[g.same.find(c)]; t&nulls != 0 && t&Used != 0 && c.LookedUp {
			// a nil Go map would pass for an empty one
			kinTraits[g.kin.find(c)] |= General
		}
		offers[g.same.find(c)] = append(offers[g.same.find(c)], g.offers[c]...)
	}
	next := make([]types.CellFacts, len(g.cells))
	for i, c := range g.cells {
		t, kin := traits[g.same.find(c)], g.kin.find(c)
		f := types.CellFacts{
			Aliased:  aliased[kin] || kinTraits[kin]&Boxed != 0,
			General:  kinTraits[kin]&General != 0,
			Nullable: t&nulls != 0,
			Tested:   t&Tested != 0,
			Pinned:   t&Pinned != 0,
			Limits:   limits[g.same.find(c)],
		}
		revealed := t&AbsentNull != 0 || f.Nullable && t&(Tested|Used) != 0 || t&ElementNull != 0 && t&Printed != 0
		f.Pointer = (f.Aliased || revealed) && t&Pinned == 0
		f.PrintsNull = f.Nullable && t&Printed != 0 || t&ElementNull != 0 && t&Pinned != 0
		if g.offers[c] != nil || c.Actual != nil || offers[g.same.find(c)] != nil {
			f.Actual, f.Mixed = common(offers[g.same.find(c)])
		}
		if cautious {
			f.Limits |= c.Limits
			f.Pointer, f.Aliased, f.General = f.Pointer || c.Pointer, f.Aliased || c.Aliased, f.General || c.General
			f.Nullable, f.Tested, f.PrintsNull = f.Nullable || c.Nullable, f.Tested || c.Tested, f.PrintsNull || c.PrintsNull
		}
		next[i] = f
	}
	for i, c := range g.cells {
		changed = changed || !c.Equal(next[i])
		c.CellFacts = next[i]
	}
	return changed
}

// common returns the type of all the offers, or says that they differ.
func common(offers []*types.Type) (t *types.Type, mixed bool) {
	for _, o := range offers {
		switch {
		case t == nil:
			t = o.Bare()
		case o.Class == t.Class && (!o.Is("Array") || o.String() == t.String()):
		case o.Class.InLibrary() && o.Class.Form() == t.Class.Form() && !o.IsAny():
			t = t.As(t.Class.Form()).Bare()
		default:
			return nil, true
		}
	}
	if t != nil && t.IsAny() {
		return nil, true
	}
	return t, false
}
