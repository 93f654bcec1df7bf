package types

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// A Class is a class, interface or enum of the program or of the library, or one
// that the program names and neither defines.
type Class struct {
	Name    string
	Full    string // with its package
	Params  []string
	Unknown bool

	// Of a library class:
	superSpecs        []*library.Spec
	GoType, PlainType string
	Flags             map[string]string
	Entries           map[string][]*Entry
	lineage           []*Class // itself and its ancestors, nearest first
	form              *Class
	primitive         bool

	// Of the program's own:
	Node       *syntax.Node
	File       *File
	Outer      *Class
	Nested     map[string]*Class
	Methods    []*Method // with constructors
	Fields     []*Variable
	StaticInit *Method // stands for the static initializers
	FieldInit  *Method // and for the others
	extends    []*Type // resolved by supers
	loaded     bool
	declaredIn *Method // of a local class

	// Each use of a generic class with other arguments is a class of its own.
	Generic     *Class
	bound       map[string]*Type
	InstanceKey string
	Instances   map[string]*Class
	Raw         bool // an instance for a use without arguments

	// What translation has learnt so far:
	Created    bool      // it has instances
	Mixed      bool      // its variables may hold a subclass
	NeedsSelf  bool      // its methods call those of a subclass
	Dispatched []*Method // called through its interface
	Exposed    bool      // its fields are reached through its interface
	Serialized bool      // Hadoop makes and reads its instances
	IsTask     bool
	goNames    map[string]bool // the Go names of its fields and methods
}

func (c *Class) InLibrary() bool { return c.Node == nil && !c.Unknown }

func (c *Class) IsOwn() bool { return c.Node != nil }

func (c *Class) IsEnum() bool { return c.Node.Is("enum_declaration") }

func (c *Class) IsInterface() bool { return c.Node.Is("interface_declaration") }

func (c *Class) Type() *Type { return &Type{Class: c} }

func (c *Class) IsThrowable() bool { return c.Type().Extends("Throwable") }

func (c *Class) Has(flag string) bool {
	_, ok := c.Flags[flag]
	return ok
}

// Form returns the library class that gives c its Go type.
func (c *Class) Form() *Class {
	if c.form != nil {
		return c.form
	}
	return c
}

// IsValue reports whether c is a reference in Java but a plain value in Go.
func (c *Class) IsValue() bool { return c.IsEnum() || c.Form().Has("value") }

func (c *Class) IsMutableValue() bool { return c.IsValue() && c.Form().Has("mutable") }

func (c *Class) IsMutable() bool {
	return c.IsMutableValue() || !c.IsValue() && !c.Form().Has("frozen") && !c.Has("primitive")
}

// IsKey reports whether Go's == is c's equals.
func (c *Class) IsKey() bool { return c.IsEnum() || c.Form().Has("key") }

// IsInner reports whether c's instances belong to one of its outer class.
func (c *Class) IsInner() bool {
	return c.Outer != nil && c.Node.Is("class_declaration") && !c.Node.Has("static") && !c.Outer.IsInterface()
}

// Body returns the declarations inside c.
func (c *Class) Body() []*syntax.Node {
	body := c.Node.Get("body")
	return append(slices.Clone(body.Children()), body.Get("enum_body_declarations").Children()...)
}

// Parent returns the program's own class that c extends, or nil.
func (c *Class) Parent() *Class {
	if c.Node.Get("superclass") != nil && len(c.Supers()) > 0 && c.Supers()[0].Class.IsOwn() {
		return c.Supers()[0].Class
	}
	return nil
}

// Base returns the library's or an unknown class that c extends, or nil.
func (c *Class) Base() *Type {
	if c.Node.Get("superclass") != nil && len(c.Supers()) > 0 && c.Parent() == nil {
		return c.Supers()[0]
	}
	return nil
}

func (c *Class) Inherits(from *Class) bool { return c.Type().As(from) != nil }

func (c *Class) Supers() []*Type {
	if c.extends != nil || c.Unknown {
		return c.extends
	}
	c.extends = []*Type{} // a class that extends itself sees none
	var supers []*Type
	list := c.Node.Get("super_interfaces").Kid(0).Children()
	in := Scope{File: c.File, Class: c, header: true}
	for _, n := range slices.Concat(c.Node.Get("superclass").Children(), list,
		c.Node.Get("extends_interfaces").Kid(0).Children()) {
		if s := in.ResolveType(n); !s.Class.IsOwn() || !s.Class.Inherits(c) {
			supers = append(supers, s)
		}
	}
	if c.IsEnum() {
		supers = append(supers, Named("Enum"))
	}
	c.extends = append(c.extends, supers...)
	return c.extends
}

// declareClass makes the class that n declares, and those inside it.
func declareClass(n *syntax.Node, f *File, outer *Class) *Class {
	c := &Class{Name: n.Name(), Node: n, File: f, Outer: outer, Nested: map[string]*Class{}, goNames: map[string]bool{}}
	c.Full = strings.TrimPrefix(f.pkg+"."+c.Name, ".")
	if outer != nil {
		c.Full = outer.Full + "$" + c.Name
	}
	c.Params = syntax.TypeParameters(n)
	c.StaticInit = &Method{Name: "static", Class: c, Static: true, Node: n}
	for _, member := range c.Body() {
		if syntax.IsClassDeclaration(member) {
			c.Nested[member.Name()] = declareClass(member, f, c)
		}
	}
	return c
}

// Instance returns the copy of a generic class that has the given arguments.
func (c *Class) Instance(args []*Type) *Class {
	key := instanceKey(c.Node, args)
	if c.Instances[key] == nil {
		inst := declareClass(c.Node.Clone(), c.File, c.Outer)
		inst.Generic, inst.InstanceKey, inst.bound, inst.Raw = c, key, Bind(c.Params, args), len(args) == 0
		for name, nested := range inst.Nested {
			if !nested.IsInner() {
				inst.Nested[name] = c.Nested[name]
			}
		}
		if c.Instances == nil {
			c.Instances = map[string]*Class{}
		}
		c.Instances[key] = inst
	}
	return c.Instances[key]
}

// instanceKey spells the type arguments of a generic class or method.
func instanceKey(generic *syntax.Node, args []*Type) string {
	key := "<" + strings.Join(lists.Map(args, (*Type).String), ", ") + ">"
	if len(key) > 500 {
		panic(syntax.Obstacle{Node: generic, Hint: "the type arguments of " + generic.Name() + " grow without end"})
	}
	return key
}

// Bind pairs type variables with their arguments. Those that have none are nil.
func Bind(names []string, args []*Type) map[string]*Type {
	bound := map[string]*Type{}
	for i, name := range names {
		bound[name] = nil
		if i < len(args) {
			bound[name] = args[i].Actual()
		}
	}
	return bound
}

// BoundOrObject is the reverse of bind, with Object for what nothing has bound.
func BoundOrObject(names []string, bound map[string]*Type) []*Type {
	return lists.Map(names, func(name string) *Type { return cmp.Or(bound[name], Named("Object")) })
}

var outerName = regexp.MustCompile(`(\b[A-Z]\w*)\.`)

// BinaryName returns what Class.getName gives, in which a $ comes before the name of a nested class.
func (c *Class) BinaryName() string {
	if c.IsOwn() {
		return c.Full
	}
	return outerName.ReplaceAllString(c.Full, "$1$$")
}

func (c *Class) JavaName() string { return c.Full[strings.LastIndexAny(c.Full, ".$")+1:] }

func (c *Class) Constants() []*Variable {
	return slices.DeleteFunc(slices.Clone(c.Load().Fields), func(f *Variable) bool { return f.Ordinal == 0 })
}

func (c *Class) ExceptionName() string {
	if c.IsOwn() || !strings.HasPrefix(c.Full, "java.") {
		return c.Full
	}
	return c.Name
}

// Dispatch adds m, which may be nil, to c's Go interface.
func (c *Class) Dispatch(m *Method) {
	if m != nil && !slices.Contains(c.Dispatched, m) {
		c.Dispatched = append(c.Dispatched, m)
	}
}

// Overrides returns the methods of the library that c overrides, itself or by inheritance.
func (c *Class) Overrides() (found []*Method) {
	for own := c; own != nil; own = own.Parent() {
		for _, m := range own.Load().Methods {
			if m.Resolve().Fulfils != nil && c.Implementation(m) == m && !m.IsAbstract() {
				found = append(found, m)
			}
		}
	}
	return found
}

// MemberName returns an unused name for a field or method. The classes of one hierarchy
// share their names.
func (c *Class) MemberName(want ...string) string {
	for c.Parent() != nil {
		c = c.Parent()
	}
	taken := func(name string) bool {
		return c.goNames[name] || token.IsKeyword(name) || name == "self" || name == "outer" || name == "_" ||
			c.IsEnum() && name == "name" ||
			slices.Contains([]string{"String", "HashCode", "Compare", "JavaClass", "SortKey", "Run"}, name)
	}
	name := gocode.Unique(gocode.Identifier(want[max(0, slices.IndexFunc(want, func(name string) bool {
		return !taken(gocode.Identifier(name))
	}))]), taken)
	c.goNames[name] = true
	return name
}
