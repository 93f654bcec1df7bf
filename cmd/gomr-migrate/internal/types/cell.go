package types

import (
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// LiveIn makes v a local that lives from its declaration to the end of scope.
func (v *Variable) LiveIn(scope *syntax.Node) {
	v.Reassigned = syntax.Assigns(scope, v.Name)
	if v.Type.Cell != nil {
		v.Type.Cell.Scope, v.Type.Cell.Decl = scope, v.Node
	}
}

// A Cell is a place that holds references: a variable, a field, a method's
// result, or the elements of a collection.
//
// In Java each of them may be null and may share its object with others. Go's
// plain values can do neither, but read far better, so a cell gets a pointer only
// if the program could tell the difference. Each walk records how values move
// between cells; solve then works out the facts for the next walk to go by.
type Cell struct {
	CellFacts
	Scope   *syntax.Node // of a local: where it lives; other cells live for ever
	Decl    *syntax.Node // of a local
	Passing bool         // a result, or a new object: whoever reads it takes it over
	Reused  bool         // Hadoop refills the object in it for each record

	// Declared is the type that Java sees here, where the cell's own may be narrower. For a type variable that is its
	// bound, and holds only inside Generic, the class or method that declares it.
	Declared *Type
	Generic  *syntax.Node

	LookedUp bool // it holds a map or a set
}

// CellFacts are what the analyses have found of a cell.
type CellFacts struct {
	Pointer    bool
	Aliased    bool // a change through one reference can be seen through another
	Nullable   bool
	Tested     bool  // it may be compared with null
	PrintsNull bool  // its null is only ever printed, so the text "null" serves
	General    bool  // a Go map or strings.Builder would not do
	Actual     *Type // the one type that arrives, if the declared one is abstract
	Mixed      bool  // several types arrive
	Pinned     bool  // the library fixes its Go type
	Limits     Limits
}

func (f CellFacts) Equal(g CellFacts) bool {
	if f.Actual != nil && g.Actual != nil && f.Actual.Class == g.Actual.Class {
		f.Actual = g.Actual
	}
	return f == g
}

// Limits are what a collection may refuse to do, by throwing, although its interface allows it.
type Limits uint8

// The limits, as bits.
const (
	FixedSize Limits = 1 << iota
	ReadOnly
	NoNulls
	Ordinary // it has none of those limits
	// A loop whose body removes the last element ends quietly in a LinkedList, and throws in an ArrayList.
	Linked
	Indexed
)

// StaticAt returns the type that Java sees for a value of t at n, or nil if that is t itself.
func (t *Type) StaticAt(n *syntax.Node) *Type {
	if t == nil || t.Cell == nil || t.Cell.Generic != nil && !t.Cell.Generic.Contains(n) {
		return nil
	}
	return t.Cell.Declared
}

// CellOrNil returns the cell of t, which may be nil.
func (t *Type) CellOrNil() *Cell {
	if t == nil {
		return nil
	}
	return t.Cell
}
