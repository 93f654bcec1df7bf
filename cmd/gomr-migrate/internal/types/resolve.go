package types

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// StaticImports returns the classes from which f may import a member called name.
func (f *File) StaticImports(name string) (classes []*Class) {
	for _, imp := range f.Imports {
		path, named := strings.CutSuffix(imp.Path, "."+name)
		if c := f.lookup(path); imp.Static && c != nil && named != imp.all {
			classes = append(classes, c)
		}
	}
	return classes
}

// LocalType is declared, for a local. One that says var is Object until its values say better.
func (s Scope) LocalType(typeNode, declarator *syntax.Node) *Type {
	if typeNode.Text == "var" {
		return Named("Object").WithCell()
	}
	return s.DeclaredType(typeNode, declarator)
}

// A File is one Java source file.
type File struct {
	Name    string
	Root    *syntax.Node
	pkg     string
	Imports []javaImport
	Classes []*Class
	Program *Program
}

type javaImport struct {
	Path        string
	all, Static bool
}

// A Program is every class in a source tree.
type Program struct {
	Files   []*File
	byPath  map[string][]*Class // by canonical name; a tree of several projects may repeat one
	unknown map[string]*Class
}

func NewProgram(roots []*syntax.Node) *Program {
	p := &Program{byPath: map[string][]*Class{}, unknown: map[string]*Class{}}
	for _, root := range roots {
		f := &File{
			Name:    root.File,
			Root:    root,
			pkg:     syntax.Compact(root.Get("package_declaration").Kid(-1).Source()),
			Program: p,
		}
		for _, n := range root.Kids {
			if n.Is("import_declaration") {
				f.Imports = append(f.Imports, javaImport{
					syntax.Compact(n.Kid(0).Source()),
					n.Get("asterisk") != nil,
					n.Has("static"),
				})
			} else if syntax.IsClassDeclaration(n) {
				c := declareClass(n, f, nil)
				f.Classes, p.byPath[c.Full] = append(f.Classes, c), append(p.byPath[c.Full], c)
			}
		}
		p.Files = append(p.Files, f)
	}
	return p
}

// lookup returns the class with a canonical name, or nil. Of several, it takes
// the one that lies nearest to f.
func (f *File) lookup(path string) *Class {
	if found := f.Program.byPath[path]; found != nil {
		return slices.MaxFunc(found, func(a, b *Class) int {
			return commonPrefix(a.File.Name, f.Name) - commonPrefix(b.File.Name, f.Name)
		})
	}
	if c := loadLibrary().byPath[path]; c != nil {
		return c
	}
	if i := strings.LastIndexByte(path, '.'); i > 0 {
		if outer := f.lookup(path[:i]); outer != nil {
			if t := MemberType(outer.Type(), path[i+1:]); t != nil {
				return t.Class
			}
		}
	}
	return nil
}

func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func (p *Program) UnknownClass(path string) *Class {
	if p.unknown[path] == nil {
		p.unknown[path] = &Class{Name: path[strings.LastIndexByte(path, '.')+1:], Full: path, Unknown: true}
	}
	return p.unknown[path]
}

// MemberType returns the class called name that t declares or inherits, or nil.
func MemberType(t *Type, name string) *Type {
	if c := t.Class.Nested[name]; c != nil {
		return c.Type()
	}
	for _, s := range t.Ancestors() {
		if c := s.Class.Nested[name]; c != nil {
			return c.Type()
		}
		if name == "Context" && s.Is("Mapper", "Reducer") && len(s.Args) == 4 {
			return Named("Context", s.Args[2], s.Args[3])
		}
		if c := loadLibrary().byPath[s.Class.Full+"."+name]; c != nil && s.Class.InLibrary() {
			return c.Type()
		}
	}
	return nil
}

// A Scope is a place from which names of types are looked up.
type Scope struct {
	File   *File
	Class  *Class
	Method *Method
	header bool // in the class's extends clause, which cannot see what it inherits
}

// lookup returns the type that a simple name stands for, or nil. A generic class
// has no arguments yet.
func (s Scope) lookup(name string) *Type {
	if c := s.localClass(name); c != nil {
		return c.Type()
	}
	if s.Method != nil {
		if t := typeVariable(s, s.Method.Node, s.Method.bound, name); t != nil {
			return t
		}
	}
	for c := s.Class; c != nil; c = c.Outer {
		if t := typeVariable(s, c.Node, c.bound, name); t != nil {
			return t
		}
		if c.Name == name && c.Generic != nil {
			return c.Generic.Type()
		}
		if c != s.Class || !s.header {
			if t := MemberType(c.Type(), name); t != nil {
				return t
			}
		}
	}
	if c := s.File.find(name); c != nil {
		return c.Type()
	}
	return nil
}

// typeVariable returns what a type parameter of decl stands for: its argument,
// or else its bound. It returns nil if decl has no such parameter.
func typeVariable(s Scope, decl *syntax.Node, bound map[string]*Type, name string) *Type {
	i := slices.Index(syntax.TypeParameters(decl), name)
	if i < 0 {
		return nil
	}
	if t := bound[name]; t != nil {
		return t.Bare()
	}
	limit := decl.Get("type_parameters").Kid(i).Get("type_bound").Kid(0)
	if limit.Is("generic_type") {
		limit = limit.Kid(0)
	}
	if limit == nil || slices.Contains(syntax.TypeParameters(decl), limit.Text) {
		return Named("Object")
	}
	return s.ResolveType(limit)
}

func (f *File) find(name string) *Class {
	for _, c := range f.Classes {
		if c.Name == name {
			return c
		}
	}
	for _, imp := range f.Imports {
		if !imp.all && strings.HasSuffix(imp.Path, "."+name) {
			if c := f.lookup(imp.Path); c != nil {
				return c
			} else if !imp.Static {
				return f.Program.UnknownClass(imp.Path)
			}
		}
	}
	if c := f.lookup(strings.TrimPrefix(f.pkg+"."+name, ".")); c != nil {
		return c
	}
	for _, imp := range f.Imports {
		if c := f.lookup(imp.Path + "." + name); imp.all && c != nil {
			return c
		}
	}
	return f.lookup("java.lang." + name)
}

// DeclaredType returns the type of a variable or result, whose declarator may add
// brackets of its own.
func (s Scope) DeclaredType(typeNode, declarator *syntax.Node) *Type {
	t := s.ResolveType(typeNode)
	for range strings.Count(declarator.Get("dimensions").Source(), "[") {
		t = ArrayOf(t)
	}
	return t
}

func ArrayOf(element *Type) *Type {
	if element.Is("byte") {
		element = Named("octet")
	}
	return Named("Array", element).WithCell()
}

func (t *Type) WithCell() *Type { return &Type{t.Class, t.Args, new(Cell)} }

// ResolveType returns the type that n spells, with new cells throughout.
func (s Scope) ResolveType(n *syntax.Node) *Type {
	switch {
	case n == nil: // a wildcard
		return s.parameterize(Named("Object"), nil)
	case n.Is("void_type", "integral_type", "floating_point_type", "boolean_type"):
		return Named(n.Text).WithCell()
	case n.Is("array_type"):
		return s.DeclaredType(n.Get("element"), n)
	case n.Is("annotated_type", "wildcard"):
		return s.ResolveType(n.Kid(-1))
	}
	t := s.Head(n)
	if n.Is("generic_type") && len(n.Kid(-1).Kids) > 0 {
		return s.parameterize(t, lists.Map(n.Kid(-1).Kids, s.ResolveType))
	}
	t = s.parameterize(t, nil)
	if decl := s.declarer(n.Text); decl != nil {
		t.Cell.Declared, t.Cell.Generic = typeVariable(s, decl, nil, n.Text).Bare(), decl
	}
	return t
}

// declarer returns the method or class around s that has a type variable of the given name, or nil.
func (s Scope) declarer(name string) *syntax.Node {
	if s.Method != nil && slices.Contains(syntax.TypeParameters(s.Method.Node), name) {
		return s.Method.Node
	}
	for c := s.Class; c != nil; c = c.Outer {
		if slices.Contains(syntax.TypeParameters(c.Node), name) {
			return c.Node
		}
	}
	return nil
}

// Head returns the class that n names, without the arguments that n gives it.
func (s Scope) Head(n *syntax.Node) *Type {
	var t *Type
	switch {
	case n.Is("generic_type"):
		return s.Head(n.Kid(0))
	case n.Is("scoped_type_identifier", "field_access"):
		if c := s.File.lookup(syntax.Compact(n.Text)); c != nil && s.lookup(strings.SplitN(n.Text, ".", 2)[0]) == nil {
			return c.Type()
		}
		outer := s.Head(n.Kid(0))
		if n.Kid(0).Is("generic_type") {
			outer = s.ResolveType(n.Kid(0))
		}
		if t = MemberType(outer, n.Kid(-1).Text); t == nil {
			return s.File.Program.UnknownClass(outer.Class.Full + "." + n.Kid(-1).Text).Type()
		}
	default:
		t = s.lookup(n.Text)
	}
	if t == nil {
		return s.File.Program.UnknownClass(syntax.Compact(n.Text)).Type()
	}
	return t
}

// parameterize gives t arguments. Those that are missing are Object, until the
// values that arrive say better.
func (s Scope) parameterize(t *Type, args []*Type) *Type {
	c := t.Class
	switch {
	case c.IsOwn() && len(c.Params) > 0 && c.Generic == nil:
		for own := s.Class; own != nil; own = own.Outer {
			if own.Generic == c && !slices.ContainsFunc(args, func(a *Type) bool { return !a.Is("Object") }) {
				return own.Type().WithCell() // raw, or all wildcards, inside itself
			}
		}
		return c.Instance(args).Type().WithCell()
	case c.InLibrary() && len(t.Args) == 0:
		args = args[max(0, len(args)-len(c.Params)):] // a task's context keeps only its output types
		for len(args) < len(c.Params) {
			args = append(args, Named("Object").WithCell())
		}
		t = &Type{c, args, new(Cell)}
		if c.Has("abstract") {
			t.Cell.Declared = t.Bare()
		}
		return t
	}
	return t.WithCell()
}

// infer finds the type variables in a declared type from the type of a value.
func (s Scope) infer(n *syntax.Node, actual *Type, bound map[string]*Type) {
	if n == nil || actual.Is("null") {
		return
	}
	switch actual = actual.Actual(); {
	case n.Is("type_identifier"):
		if old, ok := bound[n.Text]; ok && old == nil {
			bound[n.Text] = actual.Boxed().Bare()
		}
	case n.Is("wildcard"):
		s.infer(n.Kid(-1), actual, bound)
	case n.Is("array_type") && actual.Is("Array"):
		s.infer(n.Get("element"), actual.Args[0], bound)
	case n.Is("generic_type"):
		seen := actual.As(s.Head(n).Class)
		if seen == nil {
			return
		}
		args := seen.Args
		if seen.Class.IsOwn() && !seen.Class.Raw {
			args = lists.Map(seen.Class.Params, func(name string) *Type { return seen.Class.bound[name] })
		}
		given := n.Kid(-1).Kids
		for i := 1; i <= min(len(args), len(given)); i++ {
			s.infer(given[len(given)-i], args[len(args)-i], bound)
		}
	}
}
