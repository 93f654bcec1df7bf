package migrate

import (
	"cmp"
	"slices"
)

// A cell is a place that holds references: a variable, a field, a method's
// result, or the elements of a collection.
//
// In Java each of them may be null and may share its object with others. Go's
// plain values can do neither, but read far better, so a cell gets a pointer only
// if the program could tell the difference. Each pass records how values move
// between cells; solve then works out the facts for the next pass to go by.
type cell struct {
	facts
	scope    *node // of a local: where it lives; other cells live for ever
	decl     *node // of a local
	passing  bool  // a result, or a new object: whoever reads it takes it over
	reused   bool  // Hadoop refills the object in it for each record
	lookedUp bool  // it holds a map or a set
}

type facts struct {
	pointer    bool
	aliased    bool // a change through one reference can be seen through another
	nullable   bool
	tested     bool // it may be compared with null
	printsNull bool // its null is only ever printed, so the text "null" serves
	fancy      bool // a Go map or strings.Builder would not do
	actual     *typ // the one type that arrives, if the declared one is abstract
	mixed      bool // several types arrive
}

// A trait is something that one pass saw of a cell.
type trait int

const (
	defaultNull trait = 1 << iota // the program says null, or nothing
	elementNull                   // a new array's elements are null
	absentNull                    // the library says null for a missing value
	printed
	tested
	used // null would throw, or differ from the zero value
	fancy
	boxed  // it is changed where Go cannot assign
	pinned // the library fixes its Go type

	nulls = defaultNull | elementNull | absentNull
)

type edge struct {
	from, to *cell
	at       *node
	last     bool // from is not used again
	copied   bool // only the value moves, and not the reference
	notNull  bool // from was just tested
}

// A change is a place where the object in a cell is modified.
type change struct {
	cell *cell
	at   *node
	in   *method
}

type call struct {
	at             *node
	caller, callee *method
}

// A graph is what one pass saw.
type graph struct {
	cells   []*cell
	traits  map[*cell]trait
	offers  map[*cell][]*typ
	same    partition // cells that must have one Go type
	kin     partition // cells that may hold one object
	edges   []edge
	changes []change
	calls   []call
}

func newGraph() *graph {
	return &graph{traits: map[*cell]trait{}, offers: map[*cell][]*typ{}, same: partition{}, kin: partition{}}
}

// A partition is a union-find forest.
type partition map[*cell]*cell

func (p partition) find(c *cell) *cell {
	for p[c] != nil {
		p[c], c = cmp.Or(p[p[c]], p[c]), p[c]
	}
	return c
}

func (p partition) join(a, b *cell) {
	if a, b = p.find(a), p.find(b); a != b {
		p[b] = a
	}
}

func (g *graph) note(c *cell, t trait) {
	if c == nil {
		return
	}
	old, seen := g.traits[c]
	g.traits[c] = old | t
	if !seen {
		g.cells = append(g.cells, c)
	}
}

func (g *graph) link(e edge) {
	g.note(e.from, 0)
	g.note(e.to, 0)
	g.edges = append(g.edges, e)
	if !e.copied {
		g.kin.join(e.from, e.to)
	}
}

// offer records that a value of type from arrives at a place of an abstract type.
func (g *graph) offer(to, from *typ) {
	if to.cell == nil || !to.class.has("abstract") && !to.class.raw && to.cell.actual == nil || from.is("null") {
		return
	}
	if from = from.now(); from.class.has("abstract") && from.isAny() && from.cell != nil && !from.cell.mixed {
		return // nothing is known of it yet
	}
	if !mentions(from, to.cell, 0) {
		g.note(to.cell, 0)
		g.offers[to.cell] = append(g.offers[to.cell], from.boxed())
	}
}

// mentions reports whether c is among t's arguments, or they go on too long.
func mentions(t *typ, c *cell, depth int) bool {
	return depth > 8 || slices.ContainsFunc(t.now().args, func(a *typ) bool {
		return a.cell == c || mentions(a, c, depth+1)
	})
}

// unify makes two places hold the same Go type.
func (g *graph) unify(a, b *typ) {
	g.offer(a, b)
	g.offer(b, a)
	if a.cell != nil && b.cell != nil {
		g.note(a.cell, 0)
		g.note(b.cell, 0)
		g.same.join(a.cell, b.cell)
		g.kin.join(a.cell, b.cell)
	} else {
		g.note(cmp.Or(a.cell, b.cell), pinned|fancy)
	}
	g.unifyArgs(a.now(), b.now())
}

func (g *graph) unifyArgs(from, to *typ) {
	if from = from.as(to.class); from != nil && len(from.args) == len(to.args) {
		for i, arg := range to.args {
			if arg != from.args[i] {
				g.unify(arg, from.args[i])
			}
		}
	}
}

// spread passes traits along the edges until nothing changes: nulls forwards,
// and the uses that can reveal them backwards.
func (g *graph) spread() map[*cell]trait {
	traits := map[*cell]trait{}
	for _, c := range g.cells {
		traits[g.same.find(c)] |= g.traits[c]
	}
	for again := true; again; {
		again = false
		for _, e := range g.edges {
			from, to := g.same.find(e.from), g.same.find(e.to)
			if traits[to]&pinned != 0 || e.notNull {
				continue
			}
			forward, backward := traits[from]&nulls&^traits[to], traits[to]&(printed|tested|used)&^traits[from]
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
func (g *graph) solve(cautious bool) (changed bool) {
	traits, aliased := g.spread(), g.aliased()
	kinTraits, offers := map[*cell]trait{}, map[*cell][]*typ{}
	for _, c := range g.cells {
		kinTraits[g.kin.find(c)] |= g.traits[c]
		if t := traits[g.same.find(c)]; t&nulls != 0 && t&used != 0 && c.lookedUp {
			// a nil Go map would pass for an empty one
			kinTraits[g.kin.find(c)] |= fancy
		}
		offers[g.same.find(c)] = append(offers[g.same.find(c)], g.offers[c]...)
	}
	next := make([]facts, len(g.cells))
	for i, c := range g.cells {
		t, kin := traits[g.same.find(c)], g.kin.find(c)
		f := facts{
			aliased:  aliased[kin] || kinTraits[kin]&boxed != 0,
			fancy:    kinTraits[kin]&fancy != 0,
			nullable: t&nulls != 0,
			tested:   t&tested != 0,
		}
		revealed := t&absentNull != 0 || f.nullable && t&(tested|used) != 0 || t&elementNull != 0 && t&printed != 0
		f.pointer = (f.aliased || revealed) && t&pinned == 0
		f.printsNull = f.nullable && t&printed != 0 || t&elementNull != 0 && t&pinned != 0
		if g.offers[c] != nil || c.actual != nil || offers[g.same.find(c)] != nil {
			f.actual, f.mixed = common(offers[g.same.find(c)])
		}
		if cautious {
			f.pointer, f.aliased, f.fancy = f.pointer || c.pointer, f.aliased || c.aliased, f.fancy || c.fancy
			f.nullable, f.tested, f.printsNull = f.nullable || c.nullable, f.tested || c.tested, f.printsNull || c.printsNull
		}
		next[i] = f
	}
	for i, c := range g.cells {
		changed = changed || !c.equal(next[i])
		c.facts = next[i]
	}
	return changed
}

func (f facts) equal(g facts) bool {
	if f.actual != nil && g.actual != nil && f.actual.class == g.actual.class {
		f.actual = g.actual
	}
	return f == g
}

// common returns the type of all the offers, or says that they differ.
func common(offers []*typ) (t *typ, mixed bool) {
	for _, o := range offers {
		switch {
		case t == nil:
			t = o.bare()
		case o.class == t.class && (!o.is("Array") || o.String() == t.String()):
		case o.class.inLibrary() && o.class.form() == t.class.form() && !o.isAny():
			t = t.as(t.class.form()).bare()
		default:
			return nil, true
		}
	}
	if t != nil && t.isAny() {
		return nil, true
	}
	return t, false
}
