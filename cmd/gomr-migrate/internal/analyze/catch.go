package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// guardedMethods returns, for each method, the classes that a try in one of its callers catches.
func (u *Usage) guardedMethods() map[*types.Method][]*types.Type {
	guarded := map[*types.Method][]*types.Type{}
	for try, classes := range u.Catches {
		for m := range u.calledFrom(try) {
			guarded[m] = append(guarded[m], classes...)
		}
	}
	return guarded
}

// calledFrom returns the methods that the code in n calls, directly or not.
func (u *Usage) calledFrom(n *syntax.Node) map[*types.Method]bool {
	var roots []*types.Method
	for inner := range n.Walk() {
		roots = append(roots, u.CallsAt[inner]...)
	}
	return Reachable(u.Calls, roots...)
}

// MayCatch reports whether the program may catch an exception of one of the library's classes that is thrown at n, in
// the method m. If it cannot, the exception would end the task or the driver, so Java gives no output to agree with.
func (facts *Facts) MayCatch(n *syntax.Node, m *types.Method, classes ...string) bool {
	// The library calls these back from wherever it has been handed them.
	callback := n.Enclosing("lambda_expression", "object_creation_expression").Is("lambda_expression") ||
		n.Enclosing("class_body").Enclosing("object_creation_expression") != nil ||
		m.Fulfils != nil && !m.Fulfils.Class.Has("task") && m.Name != "run"
	caught := slices.Clone(facts.guarded[m])
	for try, own := range facts.Catches {
		if callback || try.Get("body").Contains(n) || try.Get("resources").Contains(n) {
			caught = append(caught, own...)
		}
	}
	return slices.ContainsFunc(caught, func(t *types.Type) bool {
		return slices.ContainsFunc(classes, func(name string) bool { return types.Named(name).As(t.Class) != nil })
	})
}

// UsesOnly reports whether every use of the library in n, and in the methods that it calls, passes a test.
func (u *Usage) UsesOnly(n *syntax.Node, test func(*types.Entry) bool) bool {
	fails := func(inner *syntax.Node) bool { return u.Entries[inner] != nil && !test(u.Entries[inner]) }
	for m := range u.calledFrom(n) {
		if m.Node.Find(fails) != nil {
			return false
		}
	}
	return n.Find(fails) == nil
}
