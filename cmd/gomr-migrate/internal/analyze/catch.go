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
	return slices.ContainsFunc(facts.caughtAt(n, m), func(t *types.Type) bool {
		return slices.ContainsFunc(classes, func(name string) bool { return types.Named(name).As(t.Class) != nil })
	})
}

// MayPart reports whether a catch around n may take an exception of one of two classes, but not one of the other.
func (facts *Facts) MayPart(n *syntax.Node, m *types.Method, one, other string) bool {
	return slices.ContainsFunc(facts.caughtAt(n, m), func(t *types.Type) bool {
		return (types.Named(one).As(t.Class) == nil) != (types.Named(other).As(t.Class) == nil)
	})
}

// caughtAt returns the classes of all the catch clauses that an exception at n may meet.
func (facts *Facts) caughtAt(n *syntax.Node, m *types.Method) []*types.Type {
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
	return caught
}

// NeedsObject reports whether a method is sure to use a field of its object, and so to fail in Go if that is nil.
func (u *Usage) NeedsObject(m *types.Method) bool {
	ownField := func(n *syntax.Node) bool {
		f := u.Variables[n]
		return f != nil && f.Class != nil && !f.Static && !f.Constant && !f.Shared && !f.Scratch && syntax.NameOf(n) != ""
	}
	mayBeSkipped := func(n *syntax.Node) bool {
		op := syntax.Operator(n)
		return op == "&&" || op == "||" || n.Is("ternary_expression", "lambda_expression", "switch_expression", "class_body")
	}
	for _, s := range m.Node.Get("body").Children() {
		first := s
		if !s.Is("expression_statement", "local_variable_declaration", "return_statement") {
			first = s.Get("condition")
		}
		if !s.Is("do_statement") && first.Find(ownField) != nil && first.Find(mayBeSkipped) == nil {
			return true
		}
		if s.First("return_statement") != nil {
			return false
		}
	}
	return false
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
