package types

import (
	"slices"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
)

func LibraryField(t *Type, name string) *Entry {
	for _, s := range t.Ancestors() {
		if found := s.Class.Entries["."+name]; found != nil {
			return found[0]
		}
	}
	return nil
}

// FunctionalMethod returns the one method of a library interface that Go holds as
// a function, or nil.
func FunctionalMethod(t *Type) *Entry {
	form := t.Form()
	if name := form.Flags["func"]; name != "" {
		return form.Entries[name][0]
	}
	return nil
}

func FunctionType(t *Type, bound map[string]*Type) (params []*Type, result *Type) {
	e := FunctionalMethod(t)
	return lists.Map(e.Params, func(p *library.Spec) *Type { return Instantiate(p, bound) }), Instantiate(e.Result, bound)
}

// An Entry is a member of a library class, with the class that declares it.
type Entry struct {
	library.Member
	Class *Class
}

// Gives returns the type of e's result, which for a constructor is its class.
func (e *Entry) Gives() *library.Spec {
	if e.Name == "new" {
		return &library.Spec{Name: e.Class.Name, Args: library.ParseSpecs(strings.Join(e.Class.Params, ","))}
	}
	return e.Result
}

// An index finds the library's classes.
type index struct {
	byName map[string]*Class // by the name in the tables
	byPath map[string]*Class // by Java's canonical name
}

var loadLibrary = sync.OnceValue(func() *index {
	l := &index{map[string]*Class{}, map[string]*Class{}}
	for _, described := range library.Classes() {
		c := &Class{
			Name: described.Name, Full: described.Paths[0], Params: described.Params, superSpecs: described.Supers,
			GoType: described.GoType, PlainType: described.PlainType, Flags: described.Flags,
			Entries: map[string][]*Entry{},
		}
		for name, members := range described.Members {
			c.Entries[name] = lists.Map(members, func(m *library.Member) *Entry { return &Entry{*m, c} })
		}
		l.byName[c.Name] = c
		for _, path := range described.Paths {
			l.byPath[path] = c
		}
	}
	for _, c := range l.byName {
		l.link(c)
	}
	return l
})

// link works out what every walk asks of a class many times over.
func (l *index) link(c *Class) {
	c.primitive, c.form, c.lineage = c.Has("primitive"), c, []*Class{c}
	for c.form.GoType == "" && len(c.form.superSpecs) > 0 {
		c.form = l.byName[c.form.superSpecs[0].Name]
	}
	if c.form.GoType == "" {
		c.form = l.byName["Object"]
	}
	for i := 0; i < len(c.lineage); i++ {
		for _, s := range c.lineage[i].superSpecs {
			if super := l.byName[s.Name]; !slices.Contains(c.lineage, super) {
				c.lineage = append(c.lineage, super)
			}
		}
	}
	if !c.primitive && c.Name != "Object" {
		c.lineage = append(c.lineage, l.byName["Object"])
	}
}

// Library returns the library class with the given name.
func Library(name string) *Class {
	c := loadLibrary().byName[name]
	if c == nil {
		panic("migrate: the library has no class " + name)
	}
	return c
}

// Instantiate returns the type that s stands for, given its type variables.
func Instantiate(s *library.Spec, bound map[string]*Type) *Type {
	if s.IsVariable() {
		if t := bound[s.Name]; t != nil {
			return t.Actual()
		}
		return Named("Object")
	}
	t := Named(s.Name)
	for _, arg := range s.Args {
		t.Args = append(t.Args, Instantiate(arg, bound))
	}
	for len(t.Args) < len(t.Class.Params) {
		t.Args = append(t.Args, Named("Object"))
	}
	if t.Is("Array") && t.Args[0].Is("byte") {
		t.Args[0] = Named("octet")
	}
	return t
}
