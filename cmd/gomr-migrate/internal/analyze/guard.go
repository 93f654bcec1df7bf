package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// A condition is a test of one condition: whether it proves something when it comes
// out as outcome.
type condition func(cond *syntax.Node, outcome bool) bool

// proves looks inside !, && and ||.
func (f condition) proves(cond *syntax.Node, outcome bool) bool {
	switch op := syntax.Operator(cond); {
	case cond == nil:
		return false
	case op == "!":
		return f.proves(cond.Get("operand"), !outcome)
	case op == "&&" && outcome || op == "||" && !outcome:
		return f.proves(cond.Get("left"), outcome) || f.proves(cond.Get("right"), outcome)
	}
	return f(cond, outcome)
}

// holdsAt reports whether the conditions on the way to n prove f. Spoils says
// whether a piece of code may undo f, and repairs whether a statement brings it about.
func (f condition) holdsAt(n *syntax.Node, spoils, repairs func(*syntax.Node) bool) bool {
	for ; n.Parent != nil && !n.Is("method_declaration", "lambda_expression"); n = n.Parent {
		p := n.Parent
		switch {
		case p.Is("binary_expression") && n.Field == "right" && (syntax.Operator(p) == "&&" || syntax.Operator(p) == "||"):
			if f.proves(p.Get("left"), syntax.Operator(p) == "&&") {
				return true
			}
		case p.Is("block"):
			for _, before := range slices.Backward(p.Kids[:slices.Index(p.Kids, n)]) {
				then := before.Get("consequence")
				if before.Is("if_statement") && f.proves(before.Get("condition"), false) && !spoils(before.Get("alternative")) &&
					(syntax.Jumps(then) || repairs(syntax.LastStatement(then))) {
					return true
				}
				if spoils(before) {
					return false
				}
			}
		case p.Is("while_statement", "for_statement", "if_statement", "ternary_expression") && n.Field != "condition" &&
			n.Field != "init":
			if f.proves(p.Get("condition"), n.Field != "alternative") {
				return true
			}
		}
		if p.Is("while_statement", "for_statement", "enhanced_for_statement", "do_statement", "switch_block",
			"try_statement") && spoils(p) {
			return false
		}
	}
	return false
}

// KnownNotNull reports whether the variable that n names was just tested.
func KnownNotNull(n *syntax.Node) bool {
	name := syntax.NameOf(n)
	test := condition(func(cond *syntax.Node, outcome bool) bool {
		a, b := cond.Get("left"), cond.Get("right")
		if a.Is("null_literal") {
			a, b = b, a
		}
		if a.Is("assignment_expression") {
			a = a.Get("left")
		}
		op := syntax.Operator(cond)
		return syntax.NameOf(a) == name && b.Is("null_literal") && (op == "!=" && outcome || op == "==" && !outcome)
	})
	repairs := func(s *syntax.Node) bool {
		value := s.Kid(0).Get("right")
		return syntax.NameOf(syntax.Target(s.Kid(0))) == name &&
			value.Is("object_creation_expression", "string_literal", "decimal_integer_literal", "decimal_floating_point_literal")
	}
	isField := !syntax.Declares(n.Enclosing("method_declaration", "constructor_declaration"), name)
	spoils := func(s *syntax.Node) bool { return syntax.Assigns(s, name) || isField && syntax.CallsOwn(s) }
	return name != "" && test.holdsAt(n, spoils, repairs)
}

// KnownPresent reports whether the key of the call m.get(key) is sure to be in m.
func KnownPresent(get *syntax.Node) bool {
	m, key := get.Get("object").Source(), get.Args()[0]
	if key.Find(func(n *syntax.Node) bool {
		return syntax.Target(n) != nil || n.Is("method_invocation") && !n.Calls("toString", "get", "getKey", "trim")
	}) != nil {
		return false
	}
	onMap := func(n *syntax.Node, method string) bool {
		return n.Calls(method) && n.Get("object").Source() == m && (len(n.Args()) == 0 || n.Args()[0].Text == key.Text)
	}
	spoils := func(s *syntax.Node) bool {
		return syntax.CallsOwn(s) || s.Find(func(n *syntax.Node) bool {
			name := syntax.NameOf(syntax.Target(n))
			return n.Calls("remove", "clear", "set", "pollFirstEntry", "pollLastEntry", "removeIf", "retainAll", "removeAll") ||
				name != "" && (name == m || syntax.Uses(key, name) != nil)
		}) != nil
	}
	for loop := get.Enclosing("enhanced_for_statement"); loop != nil; loop = loop.Enclosing("enhanced_for_statement") {
		if loop.Name() == key.Text && onMap(loop.Get("value"), "keySet") && !spoils(loop) {
			return true
		}
	}
	test := condition(func(cond *syntax.Node, outcome bool) bool { return outcome && onMap(cond, "containsKey") })
	return test.holdsAt(get, spoils, func(s *syntax.Node) bool { return onMap(s.Kid(0), "put") })
}

// isSet reports whether s is the statement name.set(x), where x does not use name.
func isSet(s *syntax.Node, name string) bool {
	call := s.Kid(0)
	return s.Is("expression_statement") && s.Parent.Is("block") && call.Calls("set") &&
		syntax.NameOf(call.Get("object")) == name &&
		len(call.Args()) == 1 && syntax.Uses(call.Get("arguments"), name) == nil
}

// setBeforeUse reports whether each use of a Writable in a method comes after a
// call of its set method, in the same block or one around it.
func setBeforeUse(method *syntax.Node, name string) bool {
	if syntax.Declares(method, name) || syntax.Assigns(method, name) {
		return false
	}
	return !slices.ContainsFunc(syntax.Uses(method, name), func(use *syntax.Node) bool {
		for n := use; n != method; n = n.Parent {
			if slices.ContainsFunc(n.Parent.Kids[:slices.Index(n.Parent.Kids, n)+1], func(s *syntax.Node) bool {
				return isSet(s, name)
			}) {
				return false
			}
		}
		return true
	})
}
