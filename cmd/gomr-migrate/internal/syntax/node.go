// Package syntax parses Java source into a tree of plain Go values.
package syntax

import (
	"iter"
	"slices"
)

// A Node is one construct. Kinds and field names are those of the tree-sitter
// grammar for Java. Parentheses are left out. The methods that
// look for children may be called on nil.
type Node struct {
	Kind   string
	Field  string   // its role in Parent, if it has one
	Text   string   // its source
	Words  []string // the keywords and punctuation directly inside, and its modifiers
	Kids   []*Node
	Parent *Node

	Annotations []*Node // of a declaration

	File  string
	Line  int // from 1
	Start int // in bytes

	Before []string // the comments above it
	Beside string   // the comment after it on its last line
	Inside []string // the comments after its last child
	Spaced bool     // an empty line comes before it, or before its comments
}

// Is reports whether n is of one of the kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Has reports whether n holds a keyword, modifier or punctuation mark.
func (n *Node) Has(word string) bool { return n != nil && slices.Contains(n.Words, word) }

// Children returns all of n's children.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// All returns the children whose field or kind is name.
func (n *Node) All(name string) []*Node {
	var found []*Node
	for _, kid := range n.Children() {
		if kid.Field == name || kid.Kind == name {
			found = append(found, kid)
		}
	}
	return found
}

// Get returns the first child whose field or kind is name, or nil.
func (n *Node) Get(name string) *Node {
	for _, kid := range n.Children() {
		if kid.Field == name || kid.Kind == name {
			return kid
		}
	}
	return nil
}

// Kid returns child i, counted from the end if i is negative, or nil.
func (n *Node) Kid(i int) *Node {
	kids := n.Children()
	if i < 0 {
		i += len(kids)
	}
	if i < 0 || i >= len(kids) {
		return nil
	}
	return kids[i]
}

// Source returns n's text, or "" if n is nil.
func (n *Node) Source() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Name returns the text of the child in the field "name".
func (n *Node) Name() string { return n.Get("name").Source() }

// Args returns the arguments of a call.
func (n *Node) Args() []*Node { return n.Get("arguments").Children() }

// Calls reports whether n is a call of a method with one of the names.
func (n *Node) Calls(names ...string) bool {
	return n.Is("method_invocation") && slices.Contains(names, n.Name())
}

// End returns the offset of the byte after n.
func (n *Node) End() int { return n.Start + len(n.Text) }

// Contains reports whether m is n or lies inside it.
func (n *Node) Contains(m *Node) bool {
	for m != nil && m != n {
		m = m.Parent
	}
	return m != nil
}

// Enclosing returns the nearest node around n that is of one of the kinds, or nil.
func (n *Node) Enclosing(kinds ...string) *Node {
	for n != nil {
		if n = n.Parent; n.Is(kinds...) {
			break
		}
	}
	return n
}

// Walk yields n and all that lies inside it, in source order.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return n == nil || yield(n) && !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.walk(yield) })
}

// Find returns the first node in n that matches, or nil.
func (n *Node) Find(match func(*Node) bool) *Node {
	for m := range n.Walk() {
		if match(m) {
			return m
		}
	}
	return nil
}

// First returns the first node in n that is of one of the kinds, or nil.
func (n *Node) First(kinds ...string) *Node {
	return n.Find(func(m *Node) bool { return m.Is(kinds...) })
}

// Clone returns a deep copy of n that has the same parent.
func (n *Node) Clone() *Node {
	c := *n
	c.Kids = make([]*Node, len(n.Kids))
	for i, kid := range n.Kids {
		c.Kids[i] = kid.Clone()
		c.Kids[i].Parent = &c
	}
	return &c
}
