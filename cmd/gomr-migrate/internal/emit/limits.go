package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// Some of Java's collections refuse what their interface allows: to grow, to change, or to hold null. Their Go forms
// refuse nothing. That can show only if the program catches the exception, so there the call is marked.

// limitsOf returns the limits of the collection that a member of the library makes.
func limitsOf(e *types.Entry) types.Limits {
	switch class := e.Class.Type(); {
	case class.Is("Arrays") && e.Name == "asList":
		return types.FixedSize
	case class.Is("List", "Set", "Map", "ImmutableList", "ImmutableSet", "ImmutableMap") &&
		(e.Name == "of" || e.Name == "copyOf"):
		return types.ReadOnly | types.NoNulls
	case class.Is("Collections") && readOnlyMaker.MatchString(e.Name), class.Is("Stream") && e.Name == "toList",
		class.Is("Splitter") && e.Name == "splitToList":
		return types.ReadOnly
	case class.Is("Map") && e.Name == "entry", class.Is("Optional") && e.Name == "of":
		return types.NoNulls
	case class.Is("Hashtable", "Properties", "ConcurrentHashMap", "ArrayDeque", "PriorityQueue", "EnumMap") &&
		e.Name == "new":
		return types.NoNulls
	case class.Is("LinkedList") && e.Name == "new", strings.HasSuffix(e.Name, "LinkedList"):
		return types.Linked
	case e.Gives().Name == "ArrayList" || e.Gives().Name == "List":
		return types.Indexed
	}
	return 0
}

var readOnlyMaker = regexp.MustCompile(`^(empty|singleton|unmodifiable|nCopies)`)

// checkLimits fails if a collection may refuse a call, and the program may catch that.
func (b templateWriter) checkLimits(u *use) {
	target, args := u.receiver, u.args
	resizes := slices.Contains(analyze.CollectionChanges, u.Name) || u.Name == "iterator" && b.removes
	changes := resizes || u.Changes
	if u.Class.Name == "Collections" && u.Changes {
		target = &args[0]
	}
	limits := limitsOf(u.Entry) & types.NoNulls
	if target != nil {
		limits = target.limits
		if c := target.typ.Cell; c != nil {
			limits |= c.Limits
		}
	}
	refused := limits&types.FixedSize != 0 && resizes || limits&types.ReadOnly != 0 && changes
	if refused && b.mayCatch("UnsupportedOperationException") {
		b.fail("this collection may be one that cannot change, and a catch would see Java's exception; copy it first")
	}
	null := false
	for i, v := range args {
		isElement := v.typ != nil && u.Params[min(i, len(u.Params)-1)].IsVariable()
		null = null || isElement && (v.typ.Is("null") || b.mayBeNull(v))
	}
	if limits&types.NoNulls != 0 && null && b.mayCatch("NullPointerException") {
		b.fail("this collection may be one that refuses null, and a catch would see Java's exception; test for null first")
	}
}

// iterateFunction returns the function that gives an iterator over the list v.
func (b *body) iterateFunction(v value) string {
	limits := v.limits
	if c := v.typ.Cell; c != nil {
		limits |= c.Limits
	}
	if limits&types.Linked == 0 {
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
