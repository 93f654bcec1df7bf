package migrate

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/migrate/syntax"
)

type node = syntax.Node

// A class is a class, interface or enum of the program or of the library, or one
// that the program names and neither defines.
type class struct {
	name    string
	full    string // as Class.getName gives it
	params  []string
	unknown bool

	// Of a library class:
	superSpecs        []*spec
	goType, plainType string
	flags             map[string]string
	entries           map[string][]*entry

	// Of the program's own:
	node      *node
	file      *file
	outer     *class
	nested    map[string]*class
	methods   []*method // with constructors
	fields    []*variable
	static    *method // stands for the static initializers
	fieldInit *method // and for the others
	extends   []*typ  // resolved by supers
	loaded    bool

	// Each use of a generic class with other arguments is a class of its own.
	generic     *class
	bound       map[string]*typ
	instanceKey string
	instances   map[string]*class
	raw         bool // an instance for a use without arguments

	// What translation has learnt so far:
	created    bool      // it has instances
	mixed      bool      // its variables may hold a subclass
	needsSelf  bool      // its methods call those of a subclass
	dispatched []*method // called through its interface
	exposed    bool      // its fields are reached through its interface
	serialized bool      // Hadoop makes and reads its instances
	isTask     bool
	members    map[string]bool // the Go names of its fields and methods
}

func (c *class) inLibrary() bool   { return c.node == nil && !c.unknown }
func (c *class) isOwn() bool       { return c.node != nil }
func (c *class) isEnum() bool      { return c.node.Is("enum_declaration") }
func (c *class) isInterface() bool { return c.node.Is("interface_declaration") }
func (c *class) typ() *typ         { return &typ{class: c} }
func (c *class) isThrowable() bool { return c.typ().extends("Throwable") }

func (c *class) has(flag string) bool {
	_, ok := c.flags[flag]
	return ok
}

// form returns the library class that gives c its Go type.
func (c *class) form() *class {
	for c.inLibrary() && c.goType == "" {
		if len(c.superSpecs) == 0 {
			return lib("Object")
		}
		c = lib(c.superSpecs[0].name)
	}
	return c
}

// isValue reports whether c is a reference in Java but a plain value in Go.
func (c *class) isValue() bool { return c.isEnum() || c.form().has("value") }

// isKey reports whether Go's == is c's equals.
func (c *class) isKey() bool { return c.isEnum() || c.form().has("key") }

// isInner reports whether c's instances belong to one of its outer class.
func (c *class) isInner() bool {
	return c.outer != nil && c.node.Is("class_declaration") && !c.node.Has("static") && !c.outer.isInterface()
}

// body returns the declarations inside c.
func (c *class) body() []*node {
	body := c.node.Get("body")
	return append(slices.Clone(body.Children()), body.Get("enum_body_declarations").Children()...)
}

// parent returns the program's own class that c extends, or nil.
func (c *class) parent() *class {
	if c.node.Get("superclass") != nil && len(c.supers()) > 0 && c.supers()[0].class.isOwn() {
		return c.supers()[0].class
	}
	return nil
}

// base returns the library's or an unknown class that c extends, or nil.
func (c *class) base() *typ {
	if c.node.Get("superclass") != nil && len(c.supers()) > 0 && c.parent() == nil {
		return c.supers()[0]
	}
	return nil
}

func (c *class) inherits(from *class) bool { return c.typ().as(from) != nil }

func (c *class) supers() []*typ {
	if c.extends != nil || c.unknown {
		return c.extends
	}
	c.extends = []*typ{} // a class that extends itself sees none
	var supers []*typ
	list := c.node.Get("super_interfaces").Kid(0).Children()
	in := scope{file: c.file, class: c, header: true}
	for _, n := range slices.Concat(c.node.Get("superclass").Children(), list, c.node.Get("extends_interfaces").Kid(0).Children()) {
		if s := in.resolve(n); !s.class.isOwn() || !s.class.inherits(c) {
			supers = append(supers, s)
		}
	}
	if c.isEnum() {
		supers = append(supers, named("Enum"))
	}
	c.extends = append(c.extends, supers...)
	return c.extends
}

func isClassDeclaration(n *node) bool {
	return n.Is("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
}

// declareClass makes the class that n declares, and those inside it.
func declareClass(n *node, f *file, outer *class) *class {
	c := &class{name: n.Name(), node: n, file: f, outer: outer, nested: map[string]*class{}, members: map[string]bool{}}
	c.full = strings.TrimPrefix(f.pkg+"."+c.name, ".")
	if outer != nil {
		c.full = outer.full + "$" + c.name
	}
	c.params = typeParameters(n)
	c.static = &method{name: "static", class: c, static: true, node: n}
	for _, member := range c.body() {
		if isClassDeclaration(member) {
			c.nested[member.Name()] = declareClass(member, f, c)
		}
	}
	return c
}

func typeParameters(n *node) []string {
	return apply(n.Get("type_parameters").Children(), func(p *node) string { return p.Get("type_identifier").Source() })
}

// instance returns the copy of a generic class that has the given arguments.
func (c *class) instance(args []*typ) *class {
	key := "<" + strings.Join(apply(args, (*typ).String), ", ") + ">"
	if len(key) > 500 {
		panic(obstacle{node: c.node, hint: "the type arguments of " + c.name + " grow without end"})
	}
	if c.instances[key] == nil {
		inst := declareClass(c.node.Clone(), c.file, c.outer)
		inst.generic, inst.instanceKey, inst.bound, inst.raw = c, key, bind(c.params, args), len(args) == 0
		for name, nested := range inst.nested {
			if !nested.isInner() {
				inst.nested[name] = c.nested[name]
			}
		}
		if c.instances == nil {
			c.instances = map[string]*class{}
		}
		c.instances[key] = inst
	}
	return c.instances[key]
}

func bind(names []string, args []*typ) map[string]*typ {
	bound := map[string]*typ{}
	for i, name := range names {
		if bound[name] = nil; i < len(args) {
			bound[name] = args[i].now()
		}
	}
	return bound
}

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
			c.fields = append(c.fields, &variable{name: n.Name(), node: n, typ: c.typ(), class: c, static: true, final: true, index: len(c.fields) + 1})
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
		implicit := &node{Kind: "constructor_declaration", Parent: c.node, File: c.node.File, Line: c.node.Line, Start: c.node.Start + 1}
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
	if m.result = m.class.typ(); m.isConstructor() {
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
			if m.overrides == nil && other.name == m.name && !other.node.Has("private") && m.sameParameters(other.resolve()) {
				m.overrides, m.fulfils = other, other.fulfils
				return
			}
		}
		for _, e := range s.class.entries[m.name] {
			if !e.static && m.fits(e, s) {
				if m.fulfils = e; e.result.name == "idx" {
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
	args := apply(names, func(name string) *typ {
		if bound[name] == nil {
			return named("Object")
		}
		return bound[name]
	})
	key := strings.Join(apply(args, (*typ).String), ",")
	if len(key) > 500 {
		panic(obstacle{node: m.node, hint: "the type arguments of " + m.name + " grow without end"})
	}
	if m.instances[key] == nil {
		if m.instances == nil {
			m.instances = map[string]*method{}
		}
		m.instances[key] = &method{name: m.name, class: m.class, node: m.node.Clone(), static: m.static, bound: bind(names, args)}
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
