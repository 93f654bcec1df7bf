package analyze

import (
	"maps"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A Usage is what one walk over the program saw: what it reaches, what each piece of syntax means, and how values
// move. It is the input of every analysis.
type Usage struct {
	*Graph
	Methods     []*types.Method // all that main reaches
	Units       []*types.Method // stand-ins for the kinds of task, which call what runs in them
	Fields      []*types.Variable
	Initialized map[*types.Class]bool

	Variables     map[*syntax.Node]*types.Variable
	ClassLiterals map[*syntax.Node]*types.Class // of class literals
	Targets       map[*syntax.Node]*types.Method
	CallsAt       map[*syntax.Node][]*types.Method // with those that a call implies, and the overriding ones
	Entries       map[*syntax.Node]*types.Entry
	Catches       map[*syntax.Node][]*types.Type // the classes that each try catches
	OutputNames   map[*syntax.Node]string        // of the calls that add a named output
}

// NewUsage returns an empty usage, for a walk to fill in.
func NewUsage() *Usage {
	return &Usage{
		Graph: newGraph(), Initialized: map[*types.Class]bool{}, Variables: map[*syntax.Node]*types.Variable{},
		ClassLiterals: map[*syntax.Node]*types.Class{}, Targets: map[*syntax.Node]*types.Method{},
		CallsAt: map[*syntax.Node][]*types.Method{},
		Entries: map[*syntax.Node]*types.Entry{}, OutputNames: map[*syntax.Node]string{},
		Catches: map[*syntax.Node][]*types.Type{},
	}
}

// Facts are what the analyses conclude from a usage. Those about one place or field are kept in it.
type Facts struct {
	*Usage
	Plan       plan
	Resettable map[*types.Variable]bool              // the statics that a task may change
	Called     map[*types.Method]bool                // by the program, and not only by Hadoop
	guarded    map[*types.Method][]*types.Type       // the classes that a caller may catch
	changed    map[*syntax.Node]map[*types.Cell]bool // by each call, as families of cells
}

// NoFacts returns the facts to start from.
func NoFacts() *Facts { return &Facts{Usage: NewUsage()} }

// IsEmpty reports whether nothing has been analyzed yet.
func (facts *Facts) IsEmpty() bool { return facts.Methods == nil }

// ResetsStatics reports whether a task has statics to reset.
func (facts *Facts) ResetsStatics() bool { return len(facts.Resettable) > 0 }

// Conclude runs the analyses, and reports whether their results differ from the earlier ones. If cautious is set, a
// place keeps any general form that it has, so that results which would take turns come to rest.
func Conclude(u *Usage, main *types.Method, earlier *Facts, cautious bool) (next *Facts, changed bool) {
	changed = u.solve(cautious)
	resettable, moved := u.settleFields()
	next = &Facts{Usage: u, Plan: u.followDriver(main), Resettable: resettable, Called: u.calledByName()}
	next.guarded, next.changed = u.guardedMethods(), u.changedByCalls()
	same := len(u.Catches) == len(earlier.Catches) && len(u.Changes) == len(earlier.Changes) &&
		maps.Equal(next.Resettable, earlier.Resettable) && maps.Equal(next.Called, earlier.Called) &&
		maps.Equal(u.Targets, earlier.Targets) && maps.Equal(u.ClassLiterals, earlier.ClassLiterals) &&
		len(u.Calls) == len(earlier.Calls) && next.Plan.equal(earlier.Plan)
	return next, changed || moved || !same
}
