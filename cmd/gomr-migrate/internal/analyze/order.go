package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// IgnoresOrder reports whether a reduce method is sure to give the same for its values in any order. That is so if all
// that its loops over them do is to count, add up integers, and keep the least or the greatest number.
func (u *Usage) IgnoresOrder(reduce *types.Method) bool {
	return !slices.ContainsFunc(syntax.Uses(reduce.Node.Get("body"), reduce.Params[1].Name), func(use *syntax.Node) bool {
		loop := use.Enclosing("enhanced_for_statement", "while_statement")
		direct := use.Parent == loop || use.Parent.Calls("hasNext", "next")
		return loop == nil || !direct || !u.commutes(loop.Get("body"), loop)
	})
}

// commutes reports whether the turns of a loop can make a statement in any order.
func (u *Usage) commutes(s, loop *syntax.Node) bool {
	all := func(list ...*syntax.Node) bool {
		return !slices.ContainsFunc(list, func(s *syntax.Node) bool { return s != nil && !u.commutes(s, loop) })
	}
	e := s.Kid(0)
	switch {
	case s.Is("block"):
		return all(s.Kids...)
	case s.Is("if_statement"):
		return u.dependsOnValueAlone(s.Get("condition"), loop) && all(s.Get("consequence"), s.Get("alternative"))
	case s.Is("local_variable_declaration"):
		return u.dependsOnValueAlone(s, loop)
	case !s.Is("expression_statement"):
		return s.Is("continue_statement")
	case e.Calls("next", "increment"):
		return true
	case syntax.Target(e) == nil || u.Variables[syntax.Target(e)] == nil:
		return false
	}
	total, right := u.Variables[syntax.Target(e)], e.Get("right")
	switch op := syntax.Operator(e); {
	case len(syntax.Uses(loop, total.Name)) > 2:
		return false
	case op == "=" && right.Calls("min", "max"):
		return right.Get("object").Source() == "Math" && len(syntax.Uses(right, total.Name)) == 1
	case op == "=" && syntax.Operator(right) == "+" && syntax.NameOf(right.Get("left")) == total.Name:
		right = right.Get("right")
	case op != "+=" && op != "":
		return false
	}
	return total.Type.Is("int", "long", "idx") && u.dependsOnValueAlone(right, loop)
}

// dependsOnValueAlone reports whether n reads nothing that an earlier turn of the loop may have set.
func (u *Usage) dependsOnValueAlone(n, loop *syntax.Node) bool {
	return n.Find(func(m *syntax.Node) bool {
		v, callee := u.Variables[m], u.Targets[m]
		return v != nil && syntax.Assigns(loop, v.Name) || callee != nil && callee.Mutates ||
			m.Calls(CollectionChanges...)
	}) == nil
}
