package migrate

import (
	"slices"
	"strings"
)

// This file answers questions about the shape of the Java source. Each "yes" lets
// the translation be plainer; "no" is always safe.

// nameOf returns the variable that n names as x or this.x, or "".
func nameOf(n *node) string {
	if n.Is("field_access") && n.Get("object").Is("this") {
		n = n.Get("field")
	}
	if n.Is("identifier") {
		return n.Text
	}
	return ""
}

// target returns what an assignment, increment or decrement changes, or nil.
func target(n *node) *node {
	if n.Is("assignment_expression", "update_expression") {
		return n.Kid(0)
	}
	return nil
}

// assigns reports whether anything in n assigns to a variable called name.
func assigns(n *node, name string) bool {
	return n.Find(func(m *node) bool { return target(m) != nil && nameOf(target(m)) == name }) != nil
}

// uses returns the places in n that name a variable.
func uses(n *node, name string) (found []*node) {
	for m := range n.Walk() {
		if nameOf(m) == name && m.Field != "field" && m.Field != "name" {
			found = append(found, m)
		}
	}
	return found
}

// usesOthers reports whether n may name a field of an object other than this, which uses does not find.
func usesOthers(n *node, field string) bool {
	return strings.Contains(strings.ReplaceAll(n.Text, "this."+field, ""), "."+field)
}

func operator(n *node) string { return n.Get("operator").Source() }

// statements returns those in a block, or n itself.
func statements(n *node) []*node {
	if n.Is("block", "constructor_body") || n == nil {
		return n.Children()
	}
	return []*node{n}
}

// jumps reports whether control never comes out at the end of a statement.
func jumps(n *node) bool {
	if n.Is("block") {
		return jumps(n.Kid(-1))
	}
	return n.Is("return_statement", "throw_statement", "break_statement", "continue_statement") ||
		n.Is("expression_statement") && n.Kid(0).Calls("exit")
}

// A fact is a test of one condition: whether it proves something when it comes
// out as outcome.
type fact func(cond *node, outcome bool) bool

// proves looks inside !, && and ||.
func (f fact) proves(cond *node, outcome bool) bool {
	switch op := operator(cond); {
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
func (f fact) holdsAt(n *node, spoils, repairs func(*node) bool) bool {
	for ; n.Parent != nil && !n.Is("method_declaration", "lambda_expression"); n = n.Parent {
		p := n.Parent
		switch {
		case p.Is("binary_expression") && n.Field == "right" && (operator(p) == "&&" || operator(p) == "||"):
			if f.proves(p.Get("left"), operator(p) == "&&") {
				return true
			}
		case p.Is("block"):
			for _, before := range slices.Backward(p.Kids[:slices.Index(p.Kids, n)]) {
				then := before.Get("consequence")
				if before.Is("if_statement") && f.proves(before.Get("condition"), false) && !spoils(before.Get("alternative")) &&
					(jumps(then) || repairs(lastStatement(then))) {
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

func lastStatement(n *node) *node {
	if n.Is("block") {
		return n.Kid(-1)
	}
	return n
}

// knownNotNull reports whether the variable that n names was just tested.
func knownNotNull(n *node) bool {
	name := nameOf(n)
	test := fact(func(cond *node, outcome bool) bool {
		a, b := cond.Get("left"), cond.Get("right")
		if a.Is("null_literal") {
			a, b = b, a
		}
		if a.Is("assignment_expression") {
			a = a.Get("left")
		}
		op := operator(cond)
		return nameOf(a) == name && b.Is("null_literal") && (op == "!=" && outcome || op == "==" && !outcome)
	})
	repairs := func(s *node) bool {
		value := s.Kid(0).Get("right")
		return nameOf(target(s.Kid(0))) == name &&
			value.Is("object_creation_expression", "string_literal", "decimal_integer_literal", "decimal_floating_point_literal")
	}
	return name != "" && test.holdsAt(n, func(s *node) bool { return assigns(s, name) }, repairs)
}

// knownPresent reports whether the key of the call m.get(key) is sure to be in m.
func knownPresent(get *node) bool {
	m, key := get.Get("object").Source(), get.Args()[0]
	if key.Find(func(n *node) bool {
		return target(n) != nil || n.Is("method_invocation") && !n.Calls("toString", "get", "getKey", "trim")
	}) != nil {
		return false
	}
	onMap := func(n *node, method string) bool {
		return n.Calls(method) && n.Get("object").Source() == m && (len(n.Args()) == 0 || n.Args()[0].Text == key.Text)
	}
	spoils := func(s *node) bool {
		return s.Find(func(n *node) bool {
			name := nameOf(target(n))
			return n.Calls("remove", "clear", "set", "pollFirstEntry", "pollLastEntry") ||
				name != "" && (name == m || uses(key, name) != nil)
		}) != nil
	}
	for loop := get.Enclosing("enhanced_for_statement"); loop != nil; loop = loop.Enclosing("enhanced_for_statement") {
		if loop.Name() == key.Text && onMap(loop.Get("value"), "keySet") && !spoils(loop) {
			return true
		}
	}
	test := fact(func(cond *node, outcome bool) bool { return outcome && onMap(cond, "containsKey") })
	return test.holdsAt(get, spoils, func(s *node) bool { return onMap(s.Kid(0), "put") })
}

// isSet reports whether s is the statement name.set(x), where x does not use name.
func isSet(s *node, name string) bool {
	call := s.Kid(0)
	return s.Is("expression_statement") && s.Parent.Is("block") && call.Calls("set") &&
		nameOf(call.Get("object")) == name &&
		len(call.Args()) == 1 && uses(call.Get("arguments"), name) == nil
}

// setBeforeUse reports whether each use of a Writable in a method comes after a
// call of its set method, in the same block or one around it.
func setBeforeUse(method *node, name string) bool {
	if declares(method, name) || assigns(method, name) {
		return false
	}
	return !slices.ContainsFunc(uses(method, name), func(use *node) bool {
		for n := use; n != method; n = n.Parent {
			if slices.ContainsFunc(n.Parent.Kids[:slices.Index(n.Parent.Kids, n)+1], func(s *node) bool {
				return isSet(s, name)
			}) {
				return false
			}
		}
		return true
	})
}

// isTail reports whether nothing runs between the end of s and the end of outer,
// a method or a loop.
func isTail(s, outer *node) bool {
	for ; s.Parent != outer; s = s.Parent {
		p := s.Parent
		if last := p.Is("block", "constructor_body") && p.Kid(-1) == s; !last && !p.Is("if_statement") {
			return false
		}
	}
	return true
}
