package types

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// A Variable is a field, a parameter or a local variable.
type Variable struct {
	Name    string
	Node    *syntax.Node // its declarator
	Type    *Type
	Class   *Class // of a field
	Static  bool
	Final   bool
	Ordinal int // of an enum constant, from 1
	GoName  string

	Constant   bool // it is a compile-time constant
	Reassigned bool // of a local
	Unused     bool // of a local: no Go code reads it

	// Of a field:
	Access  Access // in this walk
	Before  Access // in the last
	Scratch bool   // it is always set before it is read, so a local serves
	Shared  bool   // it never changes, so all instances can share it
}

// An Access says which methods use a field, and where.
type Access struct {
	Reads  map[*Method]*syntax.Node
	Writes map[*Method]*syntax.Node // of the field or of the object in it
	Leaks  bool                     // its object is handed to code that may change it
}

// A Method is one of the program's methods or constructors.
type Method struct {
	Name     string // "new" for a constructor
	Class    *Class
	Node     *syntax.Node
	Static   bool
	Variadic bool
	Params   []*Variable
	Result   *Type
	GoName   string

	bound     map[string]*Type // of an instance of a generic method
	instances map[string]*Method
	locals    map[string]*Class // that its statements declare
	resolved  bool
	Overrides *Method // the program's method whose signature it shares
	Fulfils   *Entry  // or the library's

	Mutates  bool // it changes a field, or calls something that does
	Empty    bool // a constructor that leaves Go's zero value
	Chained  bool // a constructor that another calls
	IsCalled bool // by the program, and not only by Hadoop
}

func (m *Method) IsConstructor() bool { return m.Name == "new" }

func (m *Method) IsAbstract() bool { return m.Node.Get("body") == nil && !m.IsConstructor() }

func (m *Method) Scope() Scope { return Scope{File: m.Class.File, Class: m.Class, Method: m} }

// Fallible reports whether m returns an error in Go: whether Hadoop calls it as
// a step of a task.
func (m *Method) Fallible() bool {
	return m.Fulfils != nil && m.Fulfils.Class.Has("task") && m.Fulfils.Result.Name == "void"
}

// Load declares c's fields and methods.
func (c *Class) Load() *Class {
	if c.loaded || !c.IsOwn() {
		return c
	}
	c.loaded = true
	in := Scope{File: c.File, Class: c}
	for _, n := range c.Body() {
		switch n.Kind {
		case "enum_constant":
			c.Fields = append(c.Fields, &Variable{
				Name:    n.Name(),
				Node:    n,
				Type:    c.Type(),
				Class:   c,
				Static:  true,
				Final:   true,
				Ordinal: len(c.Fields) + 1,
			})
		case "field_declaration", "constant_declaration":
			for _, d := range n.All("declarator") {
				c.Fields = append(c.Fields, &Variable{
					Name: d.Name(), Node: d, Type: in.DeclaredType(n.Get("type"), d), Class: c,
					Static: n.Has("static") || c.IsInterface(), Final: n.Has("final") || c.IsInterface(),
				})
			}
		case "method_declaration":
			c.Methods = append(c.Methods, &Method{Name: n.Name(), Class: c, Node: n, Static: n.Has("static")})
		case "constructor_declaration":
			c.Methods = append(c.Methods, &Method{Name: "new", Class: c, Node: n})
		}
	}
	if !slices.ContainsFunc(c.Methods, (*Method).IsConstructor) {
		implicit := &syntax.Node{
			Kind:   "constructor_declaration",
			Parent: c.Node,
			File:   c.Node.File,
			Line:   c.Node.Line,
			Start:  c.Node.Start + 1,
		}
		c.Methods = append(c.Methods, &Method{Name: "new", Class: c, Node: implicit})
	}
	return c
}

// Field returns the field that c declares or inherits from the program, or nil.
func (c *Class) Field(name string) *Variable {
	for _, s := range c.Type().Ancestors() {
		for _, f := range s.Class.Load().Fields {
			if f.Name == name {
				return f
			}
		}
	}
	return nil
}

// Resolve works out m's signature, and what it overrides.
func (m *Method) Resolve() *Method {
	if m.resolved {
		return m
	}
	m.resolved = true
	in := m.Scope()
	for _, p := range m.Node.Get("parameters").Children() {
		v := &Variable{Name: p.Name(), Node: p}
		if m.Variadic = p.Is("spread_parameter"); m.Variadic {
			v.Name, v.Type = p.Kid(-1).Name(), ArrayOf(in.ResolveType(p.Kid(0)))
		} else {
			v.Type = in.DeclaredType(p.Get("type"), p)
		}
		v.LiveIn(m.Node)
		m.Params = append(m.Params, v)
	}
	m.Result = m.Class.Type()
	if m.IsConstructor() {
		return m
	}
	m.Result = in.DeclaredType(m.Node.Get("type"), m.Node)
	m.Result.Cell.Passing = true
	if !m.Static && !m.Node.Has("private") {
		m.findOverridden()
	}
	return m
}

func (m *Method) findOverridden() {
	for _, s := range m.Class.Type().Ancestors()[1:] {
		for _, other := range s.Class.Load().Methods {
			if other.Name == m.Name && !other.Node.Has("private") && m.sameParameters(other.Resolve()) {
				m.Overrides, m.Fulfils = other, other.Fulfils
				return
			}
		}
		for _, e := range s.Class.Entries[m.Name] {
			if !e.Static && m.fits(e, s) {
				m.Fulfils = e
				if e.Result.Name == "idx" {
					m.Result = Named("idx")
				}
				for i, p := range e.Params {
					if p.Name == "idx" {
						m.Params[i].Type = Named("idx")
					}
				}
				return
			}
		}
	}
}

func (m *Method) sameParameters(other *Method) bool {
	return slices.EqualFunc(m.Params, other.Params, func(a, b *Variable) bool {
		return a.Type.Class == b.Type.Class || a.Type.Rank() == 3 && b.Type.Rank() == 3
	})
}

// fits reports whether m has the parameters of a method of the library type owner.
// A method that does not is an overload, which Hadoop never calls.
func (m *Method) fits(e *Entry, owner *Type) bool {
	return slices.EqualFunc(m.Params, e.Params, func(v *Variable, p *library.Spec) bool {
		if p.IsVariable() && !owner.Class.Has("task") {
			return !v.Type.IsPrimitive()
		}
		if p.IsVariable() {
			return v.Type.Class == owner.Bindings()[p.Name].Class || v.Type.Is("Object")
		}
		want := Instantiate(p, owner.Bindings())
		return v.Type.Class.Unknown || want.Class == v.Type.Class || want.Is("idx") && v.Type.Is("int") ||
			want.Is("Context") && v.Type.Extends("Context")
	})
}

// instance returns the copy of a generic method that has the given arguments.
func (m *Method) instance(bound map[string]*Type) *Method {
	names := syntax.TypeParameters(m.Node)
	args := BoundOrObject(names, bound)
	key := instanceKey(m.Node, args)
	if m.instances[key] == nil {
		if m.instances == nil {
			m.instances = map[string]*Method{}
		}
		m.instances[key] = &Method{
			Name:   m.Name,
			Class:  m.Class,
			Node:   m.Node.Clone(),
			Static: m.Static,
			bound:  Bind(names, args),
		}
	}
	return m.instances[key].Resolve()
}

// Root returns the method that m overrides at the top of the hierarchy, or m.
func (m *Method) Root() *Method {
	for m.Resolve().Overrides != nil {
		m = m.Overrides
	}
	return m
}

// Implementation returns the method that runs when m is called on a c.
func (c *Class) Implementation(m *Method) *Method {
	if m.bound != nil { // an instance of a generic method
		own := c.FindMethod(m.Name, func(own *Method) bool { return len(own.Params) == len(m.Params) })
		if own == nil || own.Class == m.Class {
			return m
		}
		return own
	}
	return c.FindMethod(m.Name, func(own *Method) bool {
		return own == m || !m.Node.Has("private") && own.sameParameters(m)
	})
}

// Override returns c's version of a library method, or nil if it has none.
// An arity below 0 stands for any.
func (c *Class) Override(name string, arity int) *Method {
	return c.FindMethod(name, func(m *Method) bool {
		return m.Fulfils != nil && !m.Fulfils.Class.Has("aside") && (arity < 0 || len(m.Params) == arity)
	})
}

func (c *Class) FindMethod(name string, match func(*Method) bool) *Method {
	for ; c != nil && c.IsOwn(); c = c.Parent() {
		for _, m := range c.Load().Methods {
			if m.Name == name && match(m.Resolve()) {
				return m
			}
		}
	}
	return nil
}

// DefaultConstructor returns the constructor that takes nothing, or nil.
func (c *Class) DefaultConstructor() *Method {
	return c.FindMethod("new", func(m *Method) bool { return m.Class == c && len(m.Params) == 0 })
}
