package migrate

import (
	"slices"
	"strings"
)

// A typ is a Java type at one place in the program. Primitives and arrays are
// classes of the library too. The cell says how Go holds values at that place;
// a value that no variable holds has none.
type typ struct {
	class *class
	args  []*typ // of a library class; each use of a generic class of the program is a class
	cell  *cell
}

func named(name string, args ...*typ) *typ { return &typ{class: lib(name), args: args} }

// is reports whether t is one of the library's classes.
func (t *typ) is(names ...string) bool {
	return t.class.inLibrary() && slices.Contains(names, t.class.name)
}

// now returns the type that t's place is known to hold, which may be narrower
// than the one that was declared.
func (t *typ) now() *typ {
	if t.cell == nil || t.cell.actual == nil {
		return t
	}
	return &typ{t.cell.actual.class, t.cell.actual.args, t.cell}
}

// bare returns t without its cell.
func (t *typ) bare() *typ { return &typ{class: t.class, args: t.args} }

func (t *typ) arg(i int) *typ { return t.args[i].now() }

func (t *typ) isPrimitive() bool { return t.class.has("primitive") }

// isPointer reports whether Go holds t's values by pointer, to allow for null or
// for sharing, although the class has a plain Go value.
func (t *typ) isPointer() bool { return t.cell != nil && t.cell.pointer && t.now().class.isValue() }

// isPlain reports whether t takes its class's plain form, such as a Go map.
func (t *typ) isPlain() bool {
	c := t.class.form()
	if c.plainType == "" || t.cell == nil || t.cell.fancy {
		return false
	}
	return len(t.args) == 0 || t.arg(0).class.isKey() && !t.arg(0).isPointer()
}

// unboxed returns the primitive type in a box, or t itself.
func (t *typ) unboxed() *typ {
	if name := t.class.flags["box"]; name != "" {
		return named(name)
	}
	return t
}

func (t *typ) boxed() *typ {
	if name := t.class.flags["primitive"]; name != "" {
		return named(name)
	}
	return t
}

// rank orders the numeric types by width. It is 0 for any other.
func (t *typ) rank() int {
	if !t.isPrimitive() {
		return 0
	}
	return map[string]int{
		"byte":   1,
		"octet":  1,
		"short":  2,
		"char":   2,
		"int":    3,
		"idx":    3,
		"long":   4,
		"float":  5,
		"double": 6,
	}[t.class.name]
}

func (t *typ) isFloat() bool { return t.is("float", "double") }

// String returns t much as Java writes it. Equal types have equal strings.
func (t *typ) String() string {
	t = t.now()
	switch {
	case t.is("Array"):
		return t.args[0].String() + "[]"
	case t.is("idx"):
		return "int"
	case t.is("octet"):
		return "byte"
	case len(t.args) == 0:
		return t.class.name + t.class.instanceKey
	}
	return t.class.name + "<" + strings.Join(apply(t.args, (*typ).String), ", ") + ">"
}

// bindings returns the arguments of a library type by name.
func (t *typ) bindings() map[string]*typ {
	bound := map[string]*typ{}
	for i, arg := range t.args {
		bound[t.class.params[i]] = arg
	}
	return bound
}

func (t *typ) supers() []*typ {
	if !t.class.inLibrary() {
		return t.class.supers()
	}
	bound := t.bindings()
	return apply(t.class.superSpecs, func(s *spec) *typ { return s.instantiate(bound) })
}

// ancestors returns t and all its supertypes, nearest first.
func (t *typ) ancestors() []*typ {
	all := []*typ{t}
	for i := 0; i < len(all); i++ {
		for _, s := range all[i].supers() {
			if !slices.ContainsFunc(all, func(a *typ) bool { return a.class == s.class }) {
				all = append(all, s)
			}
		}
	}
	if !t.isPrimitive() && !t.is("Object") {
		all = append(all, named("Object"))
	}
	return all
}

// as returns t seen as its supertype of class c, or nil.
func (t *typ) as(c *class) *typ {
	for _, s := range t.ancestors() {
		if s.class == c || s.class.generic == c {
			return s
		}
	}
	return nil
}

// extends reports whether t is one of the library's classes or a subtype of it.
func (t *typ) extends(names ...string) bool {
	return slices.ContainsFunc(t.ancestors(), func(s *typ) bool { return s.is(names...) })
}

// distance says how far a value of type from is from being one of type to: 0 for
// the same type, more for each widening, boxing or step to a supertype. It is
// negative if Java would refuse the assignment.
func distance(from, to *typ) int {
	const boxing = 100
	switch {
	case from.is("null"):
		if to.isPrimitive() {
			return -1
		}
		return 50 - len(to.ancestors())
	case from.class.unknown || to.class.unknown:
		return 10 * boxing
	case from.isPrimitive() && to.isPrimitive():
		if from.String() == to.String() {
			return 0
		}
		if from.rank() > 0 && from.rank() < to.rank() && !to.is("char") {
			return to.rank() - from.rank()
		}
		return -1
	case from.isPrimitive() || to.isPrimitive():
		other := from.boxed()
		if to.isPrimitive() {
			other = from.unboxed()
		}
		if other.class == from.class || distance(other, to) < 0 {
			return -1
		}
		return boxing + distance(other, to)
	case from.is("Array") && to.is("Array"):
		a, b := from.arg(0), to.args[0]
		if b.is("Object") && b.cell == nil && a.isPrimitive() { // the library's T[] stands for the primitive overloads too
			return 20
		}
		if (a.isPrimitive() || b.isPrimitive()) && a.String() != b.String() {
			return -1
		}
		return distance(a, b)
	}
	return slices.IndexFunc(from.ancestors(), func(s *typ) bool {
		return s.class == to.class || to.class.raw && s.class.generic == to.class.generic
	})
}

// goType returns the Go type of a place.
func (t *translator) goType(x *typ) string {
	if x = x.now(); x.isPointer() {
		return "*" + t.valueType(x)
	}
	return t.valueType(x)
}

// valueType is goType without the pointer that a place may add.
func (t *translator) valueType(x *typ) string {
	c := x.class
	switch {
	case c.unknown:
		return "any"
	case x.is("void"):
		return ""
	case !c.inLibrary():
		return t.declaredType(c)
	}
	form := x.as(c.form())
	code := form.class.goType
	if x.isPlain() {
		code = form.class.plainType
	}
	for i, name := range form.class.params {
		if strings.Contains(code, "$"+name) {
			code = strings.ReplaceAll(code, "$"+name, t.goType(form.args[i]))
		}
	}
	return code
}

// declaredType returns the Go type for one of the program's own classes.
func (t *translator) declaredType(c *class) string {
	if c.isThrowable() {
		return "*java.Exception"
	}
	t.mention(c)
	switch {
	case c.isEnum() || c.isInterface():
		return t.className(c)
	case c.mixed:
		return t.interfaceName(c)
	}
	return "*" + t.className(c)
}

// zero returns what Go holds for Java's default value or null.
func (t *translator) zero(x *typ) string {
	x = x.now()
	switch code := t.goType(x); {
	case !x.class.isValue() && !x.isPrimitive() || x.isPointer() || strings.HasPrefix(code, "[]"):
		return "nil"
	case x.is("String") && x.cell != nil && x.cell.printsNull:
		return `"null"`
	case code == "string":
		return `""`
	case code == "bool":
		return "false"
	case x.class.has("struct"):
		return code + "{}"
	}
	return "0"
}

// isAny reports whether Go holds t's values as any.
func (t *typ) isAny() bool { return t.form().goType == "any" }

func (t *typ) form() *class { return t.class.form() }
