package types

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// AddClass declares inside c a class that the source does not name.
func (c *Class) AddClass(n *syntax.Node) *Class {
	n.Parent = c.Node.Get("body")
	c.Nested[n.Name()] = declareClass(n, c.File, c)
	return c.Nested[n.Name()]
}

// AddMethod gives c a method that the source does not have.
func (c *Class) AddMethod(n *syntax.Node) *Method {
	n.Parent = c.Node.Get("body")
	m := &Method{Name: n.Name(), Class: c, Node: n, Static: n.Has("static")}
	c.Methods = append(c.Load().Methods, m)
	return m
}

// Package returns the name of f's package.
func (f *File) Package() string { return f.pkg }

// DeclareLocal declares a class that a statement of m does. It belongs to m's object, if m has one.
func (m *Method) DeclareLocal(n *syntax.Node) {
	if m.locals[n.Name()] != nil {
		return
	}
	if m.locals == nil {
		m.locals = map[string]*Class{}
	}
	n = n.Clone()
	n.Parent = m.Class.Node.Get("body")
	if m.Static {
		n.Words = append(slices.Clip(n.Words), "static")
	}
	c := declareClass(n, m.Class.File, m.Class)
	c.Full, c.declaredIn = m.Class.Full+"$1"+c.Name, m
	m.locals[c.Name] = c
}

// localClass returns the class of a name that a statement around s declares, or nil.
func (s Scope) localClass(name string) *Class {
	if s.Method != nil && s.Method.locals[name] != nil {
		return s.Method.locals[name]
	}
	for c := s.Class; c != nil; c = c.Outer {
		if c.declaredIn != nil && c.declaredIn.locals[name] != nil {
			return c.declaredIn.locals[name]
		}
	}
	return nil
}
