package migrate

import "slices"

// A variable is a field, a parameter or a local variable.
type variable struct {
	name   string
	node   *node // its declarator
	typ    *typ
	class  *class // of a field
	static bool
	final  bool
	index  int // of an enum constant, from 1
	goName string

	constant   *value // not nil if it is a compile-time constant
	reassigned bool   // of a local
	unused     bool   // of a local: no Go code reads it

	// Of a field:
	access  access // in this pass
	before  access // in the last
	scratch bool   // it is always set before it is read, so a local serves
	shared  bool   // it never changes, so all instances can share it
}

// An access says which methods use a field, and where.
type access struct {
	reads  map[*method]*node
	writes map[*method]*node // of the field or of the object in it
	leaks  bool              // its object is handed to code that may change it
}

// A method is one of the program's methods or constructors.
type method struct {
	name     string // "new" for a constructor
	class    *class
	node     *node
	static   bool
	variadic bool
	params   []*variable
	result   *typ
	goName   string

	bound     map[string]*typ // of an instance of a generic method
	instances map[string]*method
	resolved  bool
	overrides *method // the program's method whose signature it shares
	fulfils   *entry  // or the library's

	mutates  bool // it changes a field, or calls something that does
	empty    bool // a constructor that leaves Go's zero value
	chained  bool // a constructor that another calls
	isCalled bool // by the program, and not only by Hadoop
}

func (m *method) isConstructor() bool { return m.name == "new" }
func (m *method) isAbstract() bool    { return m.node.Get("body") == nil && !m.isConstructor() }
func (m *method) scope() scope        { return scope{file: m.class.file, class: m.class, method: m} }

// fallible reports whether m returns an error in Go: whether Hadoop calls it as
// a step of a task.
func (m *method) fallible() bool {
	return m.fulfils != nil && m.fulfils.class.has("task") && m.fulfils.result.name == "void"
}

// load declares c's fields and methods.
func (c *class) load() *class {
	if c.loaded || !c.isOwn() {
		return c
	}
	c.loaded = true
	in := scope{file: c.file, class: c}
	for _, n := range c.body() {
		switch n.Kind {
		case "enum_constant":
			c.fields = append(c.fields, &variable{
				name:   n.Name(),
				node:   n,
				typ:    c.typ(),
				class:  c,
				static: true,
				final:  true,
				index:  len(c.fields) + 1,
			})
		case "field_declaration", "constant_declaration":
			for _, d := range n.All("declarator") {
				c.fields = append(c.fields, &variable{
					name: d.Name(), node: d, typ: in.declared(n.Get("type"), d), class: c,
					static: n.Has("static") || c.isInterface(), final: n.Has("final") || c.isInterface(),
				})
			}
		case "method_declaration":
			c.methods = append(c.methods, &method{name: n.Name(), class: c, node: n, static: n.Has("static")})
		case "constructor_declaration":
			c.methods = append(c.methods, &method{name: "new", class: c, node: n})
		}
	}
	if !slices.ContainsFunc(c.methods, (*method).isConstructor) {
		implicit := &node{
			Kind:   "constructor_declaration",
			Parent: c.node,
			File:   c.node.File,
			Line:   c.node.Line,
			Start:  c.node.Start + 1,
		}
		c.methods = append(c.methods, &method{name: "new", class: c, node: implicit})
	}
	return c
}

// field returns the field that c declares or inherits from the program, or nil.
func (c *class) field(name string) *variable {
	for _, s := range c.typ().ancestors() {
		for _, f := range s.class.load().fields {
			if f.name == name {
				return f
			}
		}
	}
	return nil
}

// resolve works out m's signature, and what it overrides.
func (m *method) resolve() *method {
	if m.resolved {
		return m
	}
	m.resolved = true
	in := m.scope()
	for _, p := range m.node.Get("parameters").Children() {
		v := &variable{name: p.Name(), node: p}
		if m.variadic = p.Is("spread_parameter"); m.variadic {
			v.name, v.typ = p.Kid(-1).Name(), arrayOf(in.resolve(p.Kid(0)))
		} else {
			v.typ = in.declared(p.Get("type"), p)
		}
		v.liveIn(m.node)
		m.params = append(m.params, v)
	}
	m.result = m.class.typ()
	if m.isConstructor() {
		return m
	}
	m.result = in.declared(m.node.Get("type"), m.node)
	m.result.cell.passing = true
	if !m.static && !m.node.Has("private") {
		m.findOverridden()
	}
	return m
}

func (m *method) findOverridden() {
	for _, s := range m.class.typ().ancestors()[1:] {
		for _, other := range s.class.load().methods {
			if other.name == m.name && !other.node.Has("private") && m.sameParameters(other.resolve()) {
				m.overrides, m.fulfils = other, other.fulfils
				return
			}
		}
		for _, e := range s.class.entries[m.name] {
			if !e.static && m.fits(e, s) {
				m.fulfils = e
				if e.result.name == "idx" {
					m.result = named("idx")
				}
				for i, p := range e.params {
					if p.name == "idx" {
						m.params[i].typ = named("idx")
					}
				}
				return
			}
		}
	}
}

func (m *method) sameParameters(other *method) bool {
	return slices.EqualFunc(m.params, other.params, func(a, b *variable) bool {
		return a.typ.class == b.typ.class || a.typ.rank() == 3 && b.typ.rank() == 3
	})
}

// fits reports whether m has the parameters of a method of the library type owner.
// A method that does not is an overload, which Hadoop never calls.
func (m *method) fits(e *entry, owner *typ) bool {
	return slices.EqualFunc(m.params, e.params, func(v *variable, p *spec) bool {
		if p.isVariable() && !owner.class.has("task") {
			return !v.typ.isPrimitive()
		}
		if p.isVariable() {
			return v.typ.class == owner.bindings()[p.name].class || v.typ.is("Object")
		}
		want := p.instantiate(owner.bindings())
		return v.typ.class.unknown || want.class == v.typ.class || want.is("idx") && v.typ.is("int") ||
			want.is("Context") && v.typ.extends("Context")
	})
}

// instance returns the copy of a generic method that has the given arguments.
func (m *method) instance(bound map[string]*typ) *method {
	names := typeParameters(m.node)
	args := boundOrObject(names, bound)
	key := instanceKey(m.node, args)
	if m.instances[key] == nil {
		if m.instances == nil {
			m.instances = map[string]*method{}
		}
		m.instances[key] = &method{
			name:   m.name,
			class:  m.class,
			node:   m.node.Clone(),
			static: m.static,
			bound:  bind(names, args),
		}
	}
	return m.instances[key].resolve()
}

// root returns the method that m overrides at the top of the hierarchy, or m.
func (m *method) root() *method {
	for m.resolve().overrides != nil {
		m = m.overrides
	}
	return m
}

// implementation returns the method that runs when m is called on a c.
func (c *class) implementation(m *method) *method {
	return c.findMethod(m.name, func(own *method) bool {
		return own == m || !m.node.Has("private") && own.sameParameters(m)
	})
}

// override returns c's version of a library method, or nil if it has none.
// An arity below 0 stands for any.
func (c *class) override(name string, arity int) *method {
	return c.findMethod(name, func(m *method) bool { return m.fulfils != nil && (arity < 0 || len(m.params) == arity) })
}

func (c *class) findMethod(name string, match func(*method) bool) *method {
	for ; c != nil && c.isOwn(); c = c.parent() {
		for _, m := range c.load().methods {
			if m.name == name && match(m.resolve()) {
				return m
			}
		}
	}
	return nil
}

// defaultConstructor returns the constructor that takes nothing, or nil.
func (c *class) defaultConstructor() *method {
	return c.findMethod("new", func(m *method) bool { return m.class == c && len(m.params) == 0 })
}
