package types

import "github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"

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
