package types

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
)

// A Type is a Java type at one place in the program. Primitives and arrays are
// classes of the library too. The cell says how Go holds values at that place;
// a value that no variable holds has none.
type Type struct {
	Class *Class
	Args  []*Type // of a library class; each use of a generic class of the program is a class
	Cell  *Cell
}

func Named(name string, args ...*Type) *Type { return &Type{Class: Library(name), Args: args} }

// Is reports whether t is one of the library's classes.
func (t *Type) Is(names ...string) bool {
	return t.Class.InLibrary() && slices.Contains(names, t.Class.Name)
}

// Actual returns the type that t's place is known to hold, which may be narrower
// than the one that was declared.
func (t *Type) Actual() *Type {
	if t.Cell == nil || t.Cell.Actual == nil {
		return t
	}
	return &Type{t.Cell.Actual.Class, t.Cell.Actual.Args, t.Cell}
}

// Bare returns t without its cell.
func (t *Type) Bare() *Type { return &Type{Class: t.Class, Args: t.Args} }

func (t *Type) Arg(i int) *Type { return t.Args[i].Actual() }

func (t *Type) IsPrimitive() bool { return t.Class.primitive }

// IsPointer reports whether Go holds t's values by pointer, to allow for null or
// for sharing, although the class has a plain Go value.
func (t *Type) IsPointer() bool { return t.Cell != nil && t.Cell.Pointer && t.Actual().Class.IsValue() }

// IsPlain reports whether t takes its class's plain form, such as a Go map.
func (t *Type) IsPlain() bool {
	c := t.Class.Form()
	if c.PlainType == "" || t.Cell == nil || t.Cell.General {
		return false
	}
	return len(t.Args) == 0 || t.Arg(0).Class.IsKey() && !t.Arg(0).IsPointer()
}

// Unboxed returns the primitive type in a box, or t itself.
func (t *Type) Unboxed() *Type {
	if name := t.Class.Flags["box"]; name != "" {
		return Named(name)
	}
	return t
}

func (t *Type) Boxed() *Type {
	if name := t.Class.Flags["primitive"]; name != "" {
		return Named(name)
	}
	return t
}

// Rank orders the numeric types by width. It is 0 for any other.
func (t *Type) Rank() int {
	if !t.IsPrimitive() {
		return 0
	}
	return ranks[t.Class.Name]
}

var ranks = map[string]int{
	"byte": 1, "octet": 1, "short": 2, "char": 2, "int": 3, "idx": 3, "long": 4, "float": 5, "double": 6,
}

func (t *Type) IsFloat() bool { return t.Is("float", "double") }

// String returns t much as Java writes it. Equal types have equal strings.
func (t *Type) String() string {
	t = t.Actual()
	switch {
	case t.Is("Array"):
		return t.Args[0].String() + "[]"
	case t.Is("idx"):
		return "int"
	case t.Is("octet"):
		return "byte"
	case len(t.Args) == 0:
		return t.Class.Name + t.Class.InstanceKey
	}
	return t.Class.Name + "<" + strings.Join(lists.Map(t.Args, (*Type).String), ", ") + ">"
}

// Bindings returns the arguments of a library type by name.
func (t *Type) Bindings() map[string]*Type {
	bound := map[string]*Type{}
	for i, arg := range t.Args {
		bound[t.Class.Params[i]] = arg
	}
	return bound
}

func (t *Type) supers() []*Type {
	if !t.Class.InLibrary() {
		return t.Class.Supers()
	}
	bound := t.Bindings()
	return lists.Map(t.Class.superSpecs, func(s *library.Spec) *Type { return Instantiate(s, bound) })
}

// Ancestors returns t and all its supertypes, nearest first.
func (t *Type) Ancestors() []*Type {
	all := []*Type{t}
	for i := 0; i < len(all); i++ {
		for _, s := range all[i].supers() {
			if !slices.ContainsFunc(all, func(a *Type) bool { return a.Class == s.Class }) {
				all = append(all, s)
			}
		}
	}
	if !t.IsPrimitive() && !t.Is("Object") {
		all = append(all, Named("Object"))
	}
	return all
}

// As returns t seen as its supertype of class c, or nil.
func (t *Type) As(c *Class) *Type {
	switch {
	case t.Class == c:
		return t
	case t.Class.lineage != nil && !slices.Contains(t.Class.lineage, c):
		return nil
	}
	for _, s := range t.Ancestors() {
		if s.Class == c || s.Class.Generic == c {
			return s
		}
	}
	return nil
}

// Extends reports whether t is one of the library's classes or a subtype of it.
func (t *Type) Extends(names ...string) bool {
	return slices.ContainsFunc(t.lineage(), func(c *Class) bool { return c.InLibrary() && slices.Contains(names, c.Name) })
}

// lineage returns the classes of t's ancestors.
func (t *Type) lineage() []*Class {
	if t.Class.lineage != nil {
		return t.Class.lineage
	}
	return lists.Map(t.Ancestors(), func(s *Type) *Class { return s.Class })
}

// Distance says how far a value of type from is from being one of type to: 0 for
// the same type, more for each widening, boxing or step to a supertype. It is
// negative if Java would refuse the assignment.
func Distance(from, to *Type) int {
	const boxing = 100
	switch {
	case from.Is("null"):
		if to.IsPrimitive() {
			return -1
		}
		return 50 - len(to.Ancestors())
	case from.Class.Unknown || to.Class.Unknown:
		return 10 * boxing
	case from.IsPrimitive() && to.IsPrimitive():
		if from.String() == to.String() {
			return 0
		}
		if from.Rank() > 0 && from.Rank() < to.Rank() && !to.Is("char") {
			return to.Rank() - from.Rank()
		}
		return -1
	case from.IsPrimitive() || to.IsPrimitive():
		other := from.Boxed()
		if to.IsPrimitive() {
			other = from.Unboxed()
		}
		if other.Class == from.Class || Distance(other, to) < 0 {
			return -1
		}
		return boxing + Distance(other, to)
	case from.Is("Array") && to.Is("Array"):
		a, b := from.Arg(0), to.Args[0]
		if b.Is("Object") && b.Cell == nil && a.IsPrimitive() { // the library's T[] stands for the primitive overloads too
			return 20
		}
		if (a.IsPrimitive() || b.IsPrimitive()) && a.String() != b.String() {
			return -1
		}
		return Distance(a, b)
	}
	return slices.IndexFunc(from.lineage(), func(c *Class) bool {
		return c == to.Class || to.Class.Raw && c.Generic == to.Class.Generic
	})
}

// IsAny reports whether Go holds t's values as any.
func (t *Type) IsAny() bool { return t.Form().GoType == "any" }

func (t *Type) Form() *Class { return t.Class.Form() }
