package analyze

import (
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// Reachable returns the methods that the roots call, directly or not.
func Reachable(calls []Call, roots ...*types.Method) map[*types.Method]bool {
	callees := map[*types.Method][]*types.Method{}
	for _, c := range calls {
		callees[c.Caller] = append(callees[c.Caller], c.Callee)
	}
	found := map[*types.Method]bool{}
	for len(roots) > 0 {
		m := roots[0]
		roots = roots[1:]
		if !found[m] {
			found[m], roots = true, append(roots, callees[m]...)
		}
	}
	return found
}

// FirstIn returns the earliest of the places that lie in one of the methods, or nil.
func FirstIn(places map[*types.Method]*syntax.Node, methods map[*types.Method]bool) (first *syntax.Node) {
	for m, n := range places {
		if methods[m] && m != m.Class.StaticInit &&
			(first == nil || n.File < first.File || n.File == first.File && n.Start < first.Start) {
			first = n
		}
	}
	return first
}

func (u *Usage) calledByName() map[*types.Method]bool {
	called := map[*types.Method]bool{}
	for _, c := range u.Calls {
		if c.At.Is("method_invocation") && u.Targets[c.At] == c.Callee && c.At.Name() == c.Callee.Name {
			called[c.Callee] = true
		}
	}
	return called
}
