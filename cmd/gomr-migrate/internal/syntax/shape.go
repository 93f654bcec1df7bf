package syntax

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
)

// IsRead reports whether a use of a variable needs its value.
func IsRead(use *Node) bool { return Target(use.Parent) != use || Operator(use.Parent) != "=" }

// Declares reports whether a method has a parameter or a local with a name.
func Declares(method *Node, name string) bool {
	return method.Find(func(n *Node) bool { return n != method && n.Name() == name && !n.Is("method_invocation") }) != nil
}

func IsClassDeclaration(n *Node) bool {
	return n.Is("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
}

func TypeParameters(n *Node) []string {
	return lists.Map(n.Get("type_parameters").Children(), func(p *Node) string {
		return p.Get("type_identifier").Source()
	})
}

// This file answers questions about the shape of the Java source. Each "yes" lets
// the translation be plainer; "no" is always safe.

// NameOf returns the variable that n names as x or this.x, or "".
func NameOf(n *Node) string {
	if n.Is("field_access") && n.Get("object").Is("this") {
		n = n.Get("field")
	}
	if n.Is("identifier") {
		return n.Text
	}
	return ""
}

// Target returns what an assignment, increment or decrement changes, or nil.
func Target(n *Node) *Node {
	if n.Is("assignment_expression", "update_expression") {
		return n.Kid(0)
	}
	return nil
}

// Assigns reports whether anything in n assigns to a variable called name.
func Assigns(n *Node, name string) bool {
	return n.Find(func(m *Node) bool { return Target(m) != nil && NameOf(Target(m)) == name }) != nil
}

// Uses returns the places in n that name a variable.
func Uses(n *Node, name string) (found []*Node) {
	for m := range n.Walk() {
		if NameOf(m) == name && m.Field != "field" && m.Field != "name" {
			found = append(found, m)
		}
	}
	return found
}

// UsesOthers reports whether n may name a field of an object other than this, which uses does not find.
func UsesOthers(n *Node, field string) bool {
	return strings.Contains(strings.ReplaceAll(n.Text, "this."+field, ""), "."+field)
}

func Operator(n *Node) string { return n.Get("operator").Source() }

// Statements returns those in a block, or n itself.
func Statements(n *Node) []*Node {
	if n.Is("block", "constructor_body") || n == nil {
		return n.Children()
	}
	return []*Node{n}
}

// Jumps reports whether control never comes out at the end of a statement.
func Jumps(n *Node) bool {
	if n.Is("block") {
		return Jumps(n.Kid(-1))
	}
	return n.Is("return_statement", "throw_statement", "break_statement", "continue_statement") ||
		n.Is("expression_statement") && n.Kid(0).Calls("exit")
}

func LastStatement(n *Node) *Node {
	if n.Is("block") {
		return n.Kid(-1)
	}
	return n
}

// IsTail reports whether nothing runs between the end of s and the end of outer,
// a method or a loop.
func IsTail(s, outer *Node) bool {
	for ; s.Parent != outer; s = s.Parent {
		p := s.Parent
		if last := p.Is("block", "constructor_body") && p.Kid(-1) == s; !last && !p.Is("if_statement") {
			return false
		}
	}
	return true
}

func LambdaParameters(n *Node) []*Node {
	if list := n.Get("parameters"); !list.Is("identifier") {
		return list.Kids
	}
	return []*Node{n.Get("parameters")}
}

func Compact(s string) string { return strings.Join(strings.Fields(s), "") }

// CallsOwn reports whether n calls a method on this object or class, which may change any field.
func CallsOwn(n *Node) bool {
	return n.Find(func(m *Node) bool {
		object := m.Get("object")
		return m.Is("method_invocation") && (object == nil || object.Is("this", "super"))
	}) != nil
}
