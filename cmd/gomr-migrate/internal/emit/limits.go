package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// Some of Java's collections refuse what their interface allows: to grow, to change, or to hold null. Their Go forms
// refuse nothing. So a call that is sure to be refused is marked, as is one that may be, if a catch would notice.

// limitsOf returns the limits of the collection that a member of the library makes.
func limitsOf(e *types.Entry) types.Limits {
	switch class := e.Class.Type(); {
	case class.Is("Arrays") && e.Name == "asList":
		return types.FixedSize
	case class.Is("List", "Set", "Map", "ImmutableList", "ImmutableSet", "ImmutableMap") &&
		(e.Name == "of" || e.Name == "copyOf"):
		return types.ReadOnly | types.NoNulls
	case class.Is("MapBuilder") && e.Name == "build":
		return types.ReadOnly
	case class.Is("Collections") && readOnlyMaker.MatchString(e.Name), class.Is("Stream") && e.Name == "toList",
		class.Is("Splitter") && e.Name == "splitToList":
		return types.ReadOnly
	case class.Is("Map") && e.Name == "entry", class.Is("Optional") && e.Name == "of":
		return types.NoNulls
	case class.Is("Hashtable", "Properties", "ConcurrentHashMap", "ArrayDeque", "PriorityQueue", "EnumMap") &&
		e.Name == "new":
		return types.NoNulls
	case class.Is("LinkedList") && e.Name == "new", strings.HasSuffix(e.Name, "LinkedList"):
		return types.Linked | types.Ordinary
	case e.Gives().Name == "ArrayList" || e.Gives().Name == "List":
		return types.Indexed | types.Ordinary
	case !e.Gives().IsVariable() && types.Library(e.Gives().Name).Type().Extends("Iterable", "Map"):
		return types.Ordinary
	}
	return 0
}

var readOnlyMaker = regexp.MustCompile(`^(empty|singleton|unmodifiable|nCopies)`)

// limitsAt returns the limits of all the collections that v may be.
func limitsAt(v value) types.Limits {
	if c := v.typ.Cell; c != nil {
		return v.limits | c.Limits
	}
	return v.limits
}

// checkLimits deals with a call that its collection may refuse.
func (b templateWriter) checkLimits(u *use) {
	target := u.receiver
	if u.Class.Name == "Collections" && u.Changes {
		target = &u.args[0]
	}
	limits := limitsOf(u.Entry) & types.NoNulls
	if target != nil && target.typ.Extends("Iterable", "Map") {
		limits = limitsAt(*target)
	}
	certain := limits&types.Ordinary == 0
	resizes := slices.Contains(analyze.CollectionChanges, u.Name)
	changes := resizes || u.Changes && u.Name != "forEach" && u.Name != "toArray"
	const fixed = "this collection may be one that cannot change"
	switch {
	case limits&types.FixedSize != 0 && resizes || limits&types.ReadOnly != 0 && changes:
		b.mayRefuse("UnsupportedOperationException", certain, fixed, "copy it first")
	case limits&(types.FixedSize|types.ReadOnly) != 0 && u.Name == "iterator" && b.removes:
		b.mayRefuse("UnsupportedOperationException", false, fixed, "copy it first")
	}
	for i, v := range u.args {
		isElement := v.typ != nil && u.Params[min(i, len(u.Params)-1)].IsVariable()
		if limits&types.NoNulls == 0 || !isElement || !v.typ.Is("null") && !b.mayBeNull(v) {
			continue
		}
		if certain && slices.Contains(storers, u.Name) && !v.typ.Is("null") && !v.typ.IsAny() {
			u.args[i] = b.deref(b.checked(v))
			continue
		}
		b.mayRefuse("NullPointerException", false, "this collection may be one that refuses null", "test for null first")
	}
}

// storers are the methods that do nothing before they check their elements for null.
var storers = strings.Fields("add addFirst addLast offer offerFirst offerLast push put entry")

// mayRefuse marks a call for which Java may throw and Go does not, if that is certain or may be caught. Otherwise only
// a run that fails in Java can differ, and the user is told.
func (b *body) mayRefuse(class string, certain bool, what, remedy string) {
	if certain || b.mayCatch(class) {
		b.fail("%s, and Go would not throw Java's exception; %s", what, remedy)
	}
	hint := what + "; where Java would fail for that, the port goes on"
	b.notes = append(b.notes, syntax.Obstacle{Node: b.at, Hint: hint})
}

// isLinked reports whether a list is a LinkedList, where a catch could tell that from a call that fails half way.
func (b *body) isLinked(list value, element *types.Type) bool {
	limits := limitsAt(list)
	if limits&types.Linked == 0 || !b.mayCatch(uncheckedExceptions...) {
		return false
	}
	if c := element.CellOrNil(); limits&types.Indexed != 0 && c != nil && c.Nullable {
		b.fail("this list may be linked or not, which a catch could tell if an element is null; use one kind of list")
	}
	return limits&types.Indexed == 0
}

// iterateFunction returns the function that gives an iterator over the list v.
func (b *body) iterateFunction(v value) string {
	if limitsAt(v)&types.Linked == 0 {
		return "java.Iterate"
	}
	return "java.IterateLinked"
}

// requireOneKindOfList fails if a catch could tell whether a list that changes in a loop is
// linked, and it may be either.
func (b *body) requireOneKindOfList(v value) {
	if v.typ.Cell != nil && v.typ.Cell.Limits&types.Indexed != 0 && b.mayCatch("ConcurrentModificationException") {
		b.fail("this list changes in the loop, and may be linked or not, which a catch could tell; use an iterator's remove")
	}
}
