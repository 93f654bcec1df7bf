package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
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

func (c *class) isMutableValue() bool { return c.isValue() && c.form().has("mutable") }

func (c *class) isMutable() bool {
	return c.isMutableValue() || !c.isValue() && !c.form().has("frozen") && !c.has("primitive")
}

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
	for _, n := range slices.Concat(c.node.Get("superclass").Children(), list,
		c.node.Get("extends_interfaces").Kid(0).Children()) {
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
	key := instanceKey(c.node, args)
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

// instanceKey spells the type arguments of a generic class or method.
func instanceKey(generic *node, args []*typ) string {
	key := "<" + strings.Join(apply(args, (*typ).String), ", ") + ">"
	if len(key) > 500 {
		panic(obstacle{node: generic, hint: "the type arguments of " + generic.Name() + " grow without end"})
	}
	return key
}

// bind pairs type variables with their arguments. Those that have none are nil.
func bind(names []string, args []*typ) map[string]*typ {
	bound := map[string]*typ{}
	for i, name := range names {
		bound[name] = nil
		if i < len(args) {
			bound[name] = args[i].now()
		}
	}
	return bound
}

// boundOrObject is the reverse of bind, with Object for what nothing has bound.
func boundOrObject(names []string, bound map[string]*typ) []*typ {
	return apply(names, func(name string) *typ { return cmp.Or(bound[name], named("Object")) })
}

func (c *class) javaName() string { return c.full[strings.LastIndexAny(c.full, ".$")+1:] }

func (c *class) constants() []*variable {
	return slices.DeleteFunc(slices.Clone(c.load().fields), func(f *variable) bool { return f.index == 0 })
}
