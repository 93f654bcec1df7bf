package migrate

import (
	"slices"
	"strings"
)

// A file is one Java source file.
type file struct {
	name    string
	root    *node
	pkg     string
	imports []javaImport
	classes []*class
	program *program
}

type javaImport struct {
	path        string
	all, static bool
}

// A program is every class in a source tree.
type program struct {
	files   []*file
	byPath  map[string][]*class // by canonical name; a tree of several projects may repeat one
	unknown map[string]*class
}

func newProgram(roots []*node) *program {
	p := &program{byPath: map[string][]*class{}, unknown: map[string]*class{}}
	for _, root := range roots {
		f := &file{name: root.File, root: root, pkg: compact(root.Get("package_declaration").Kid(-1).Source()), program: p}
		for _, n := range root.Kids {
			if n.Is("import_declaration") {
				f.imports = append(f.imports, javaImport{compact(n.Kid(0).Source()), n.Get("asterisk") != nil, n.Has("static")})
			} else if isClassDeclaration(n) {
				c := declareClass(n, f, nil)
				f.classes, p.byPath[c.full] = append(f.classes, c), append(p.byPath[c.full], c)
			}
		}
		p.files = append(p.files, f)
	}
	return p
}

func compact(s string) string { return strings.Join(strings.Fields(s), "") }

// lookup returns the class with a canonical name, or nil. Of several, it takes
// the one that lies nearest to f.
func (f *file) lookup(path string) *class {
	if found := f.program.byPath[path]; found != nil {
		return slices.MaxFunc(found, func(a, b *class) int {
			return commonPrefix(a.file.name, f.name) - commonPrefix(b.file.name, f.name)
		})
	}
	if c := loadLibrary().byPath[path]; c != nil {
		return c
	}
	if i := strings.LastIndexByte(path, '.'); i > 0 {
		if outer := f.lookup(path[:i]); outer != nil {
			if t := memberType(outer.typ(), path[i+1:]); t != nil {
				return t.class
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

func (p *program) unknownClass(path string) *class {
	if p.unknown[path] == nil {
		p.unknown[path] = &class{name: path[strings.LastIndexByte(path, '.')+1:], full: path, unknown: true}
	}
	return p.unknown[path]
}

// memberType returns the class called name that t declares or inherits, or nil.
func memberType(t *typ, name string) *typ {
	if c := t.class.nested[name]; c != nil {
		return c.typ()
	}
	for _, s := range t.ancestors() {
		if c := s.class.nested[name]; c != nil {
			return c.typ()
		}
		if name == "Context" && s.is("Mapper", "Reducer") && len(s.args) == 4 {
			return named("Context", s.args[2], s.args[3])
		}
		if c := loadLibrary().byPath[s.class.full+"."+name]; c != nil && s.class.inLibrary() {
			return c.typ()
		}
	}
	return nil
}

// A scope is a place from which names of types are looked up.
type scope struct {
	file   *file
	class  *class
	method *method
	header bool // in the class's extends clause, which cannot see what it inherits
}

// lookup returns the type that a simple name stands for, or nil. A generic class
// has no arguments yet.
func (s scope) lookup(name string) *typ {
	if s.method != nil {
		if t := typeVariable(s, s.method.node, s.method.bound, name); t != nil {
			return t
		}
	}
	for c := s.class; c != nil; c = c.outer {
		if t := typeVariable(s, c.node, c.bound, name); t != nil {
			return t
		}
		if c.name == name && c.generic != nil {
			return c.generic.typ()
		}
		if c != s.class || !s.header {
			if t := memberType(c.typ(), name); t != nil {
				return t
			}
		}
	}
	if c := s.file.find(name); c != nil {
		return c.typ()
	}
	return nil
}

// typeVariable returns what a type parameter of decl stands for: its argument,
// or else its bound. It returns nil if decl has no such parameter.
func typeVariable(s scope, decl *node, bound map[string]*typ, name string) *typ {
	i := slices.Index(typeParameters(decl), name)
	if i < 0 {
		return nil
	}
	if t := bound[name]; t != nil {
		return t.bare()
	}
	limit := decl.Get("type_parameters").Kid(i).Get("type_bound").Kid(0)
	if limit.Is("generic_type") {
		limit = limit.Kid(0)
	}
	if limit == nil || slices.Contains(typeParameters(decl), limit.Text) {
		return named("Object")
	}
	return s.resolve(limit)
}

func (f *file) find(name string) *class {
	for _, c := range f.classes {
		if c.name == name {
			return c
		}
	}
	for _, imp := range f.imports {
		if !imp.all && strings.HasSuffix(imp.path, "."+name) {
			if c := f.lookup(imp.path); c != nil {
				return c
			} else if !imp.static {
				return f.program.unknownClass(imp.path)
			}
		}
	}
	if c := f.lookup(strings.TrimPrefix(f.pkg+"."+name, ".")); c != nil {
		return c
	}
	for _, imp := range f.imports {
		if c := f.lookup(imp.path + "." + name); imp.all && c != nil {
			return c
		}
	}
	return f.lookup("java.lang." + name)
}

// declared returns the type of a variable or result, whose declarator may add
// brackets of its own.
func (s scope) declared(typeNode, declarator *node) *typ {
	t := s.resolve(typeNode)
	for range strings.Count(declarator.Get("dimensions").Source(), "[") {
		t = arrayOf(t)
	}
	return t
}

func arrayOf(element *typ) *typ {
	if element.is("byte") {
		element = named("octet")
	}
	return named("Array", element).withCell()
}

func (t *typ) withCell() *typ { return &typ{t.class, t.args, new(cell)} }

// resolve returns the type that n spells, with new cells throughout.
func (s scope) resolve(n *node) *typ {
	switch {
	case n == nil:
		return named("Object").withCell()
	case n.Is("void_type", "integral_type", "floating_point_type", "boolean_type"):
		return named(n.Text).withCell()
	case n.Is("array_type"):
		return s.declared(n.Get("element"), n)
	case n.Is("annotated_type", "wildcard"):
		return s.resolve(n.Kid(-1))
	}
	t := s.head(n)
	if n.Is("generic_type") && len(n.Kid(-1).Kids) > 0 {
		return s.parameterize(t, apply(n.Kid(-1).Kids, s.resolve))
	}
	return s.parameterize(t, nil)
}

// head returns the class that n names, without the arguments that n gives it.
func (s scope) head(n *node) *typ {
	var t *typ
	switch {
	case n.Is("generic_type"):
		return s.head(n.Kid(0))
	case n.Is("scoped_type_identifier", "field_access"):
		if c := s.file.lookup(compact(n.Text)); c != nil && s.lookup(strings.SplitN(n.Text, ".", 2)[0]) == nil {
			return c.typ()
		}
		outer := s.head(n.Kid(0))
		if n.Kid(0).Is("generic_type") {
			outer = s.resolve(n.Kid(0))
		}
		if t = memberType(outer, n.Kid(-1).Text); t == nil {
			return s.file.program.unknownClass(outer.class.full + "." + n.Kid(-1).Text).typ()
		}
	default:
		t = s.lookup(n.Text)
	}
	if t == nil {
		return s.file.program.unknownClass(compact(n.Text)).typ()
	}
	return t
}

// parameterize gives t arguments. Those that are missing are Object, until the
// values that arrive say better.
func (s scope) parameterize(t *typ, args []*typ) *typ {
	c := t.class
	switch {
	case c.isOwn() && len(c.params) > 0 && c.generic == nil:
		for own := s.class; own != nil; own = own.outer {
			if own.generic == c && !slices.ContainsFunc(args, func(a *typ) bool { return !a.is("Object") }) {
				return own.typ().withCell() // raw, or all wildcards, inside itself
			}
		}
		return c.instance(args).typ().withCell()
	case c.inLibrary() && len(t.args) == 0:
		args = args[max(0, len(args)-len(c.params)):] // a task's context keeps only its output types
		for len(args) < len(c.params) {
			args = append(args, named("Object").withCell())
		}
		return &typ{c, args, new(cell)}
	}
	return t.withCell()
}

// infer finds the type variables in a declared type from the type of a value.
func (s scope) infer(n *node, actual *typ, bound map[string]*typ) {
	if n == nil || actual.is("null") {
		return
	}
	switch actual = actual.now(); {
	case n.Is("type_identifier"):
		if old, ok := bound[n.Text]; ok && old == nil {
			bound[n.Text] = actual.boxed().bare()
		}
	case n.Is("wildcard"):
		s.infer(n.Kid(-1), actual, bound)
	case n.Is("array_type") && actual.is("Array"):
		s.infer(n.Get("element"), actual.args[0], bound)
	case n.Is("generic_type"):
		seen := actual.as(s.head(n).class)
		if seen == nil {
			return
		}
		args := seen.args
		if seen.class.isOwn() && !seen.class.raw {
			args = apply(seen.class.params, func(name string) *typ { return seen.class.bound[name] })
		}
		given := n.Kid(-1).Kids
		for i := 1; i <= min(len(args), len(given)); i++ {
			s.infer(given[len(given)-i], args[len(args)-i], bound)
		}
	}
}
