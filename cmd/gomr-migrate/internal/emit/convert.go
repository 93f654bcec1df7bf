package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// deref returns v as a plain value. If it is null, the code throws as Java would.
func (b *body) deref(v value) value {
	if c := v.typ.Cell; c != nil && !v.notNull {
		b.Note(c, analyze.Used)
		c.LookedUp = v.typ.Extends("Map", "Set")
	}
	v.notNull = true
	if !v.pointer {
		return v
	}
	if inner, ok := gocode.Unwrap(v.code, "new"); ok && !v.typ.Class.IsMutableValue() {
		v.code = inner
	} else {
		v.code = "*" + gocode.Paren(v.code)
	}
	v.place = v.typ.IsPointer() || v.place
	v.pointer, v.absent = false, false
	return v
}

// existing returns an array in a form that throws if it is null, as a nil slice does not.
func (b *body) existing(v value) value {
	if b.mayBeNull(v) {
		v.code, v.place = "java.NotNull("+v.code+")", false
	}
	return v
}

// unbox returns a box's value as a primitive, and any other value as it is.
func (b *body) unbox(v value) value {
	if t := v.typ.Unboxed(); t != v.typ {
		v = b.deref(v)
		v.typ = t
	}
	return v
}

// box returns a primitive in its box, and any other value as it is.
func (b *body) box(v value) value {
	if v.typ.IsPrimitive() {
		return b.convert(v, v.typ.Boxed())
	}
	return v
}

// number converts between primitive types, as a cast does.
func (b *body) number(v value, to *types.Type) value {
	v, to = b.unbox(v), to.Bare()
	if w := v.widened; w != nil && w.code == v.code && v.typ.Class != to.Class && v.constant == nil {
		v.code, v.typ = w.fromCode, w.from // one conversion does for both
	}
	from, name, code := v.typ, b.valueType(to), v.code
	switch {
	case from.Class == to.Class:
		return v
	case from.Rank() == 0 || to.Rank() == 0:
		b.requireKnown(from)
		b.fail("%s cannot become %s", from, to)
	case v.constant != nil:
		return castConstant(v, to)
	case from.Is("octet") && to.Rank() > 1:
		v.code = name + "(int8(" + v.code + "))"
	case from.IsFloat() && to.Is("long"):
		v.code = "java.Long(" + b.typed(v) + ")"
	case from.IsFloat() && to.Is("int"):
		v.code = "java.Int(" + b.typed(v) + ")"
	case from.IsFloat() && !to.IsFloat():
		v.code = name + "(java.Int(" + b.typed(v) + "))"
	default:
		v.code = name + "(" + b.typed(v) + ")"
	}
	v.widened = nil
	if from.Is("idx", "int", "char", "short") && to.Is("idx", "int", "long") && !v.untyped {
		v.widened = &widening{code: v.code, fromCode: code, from: from}
	}
	v.typ, v.untyped, v.place = to, false, false
	return v
}

// A widening is a conversion between integers that loses nothing.
type widening struct {
	code, fromCode string
	from           *types.Type
}

// convert returns v as Go must spell it to store it in a place of type to, and
// records the flow.
func (b *body) convert(v value, to *types.Type) value { return b.transfer(v, to, false) }

// transfer is convert. If copied is set, the place does not keep the reference.
func (b *body) transfer(v value, to *types.Type, copied bool) value {
	b.Note(to.Cell, 0)
	if to.Cell != nil && to.Cell.Pinned {
		v = b.pinned(v, to, copied)
	}
	if v.typ.Is("null") {
		return b.null(to)
	}
	if to.IsPrimitive() {
		if v.typ.IsAny() {
			v = b.ops.cast(v, to.Boxed())
		}
		return b.number(v, to)
	}
	if v.typ.IsPrimitive() {
		if to.Unboxed() != to {
			v = b.number(v, to.Unboxed())
		} else if v.typ.Is("idx", "octet") {
			v = b.number(v, v.typ.Boxed().Unboxed())
		}
		v.typ, v.place, v.notNull = v.typ.Boxed(), false, true
	}
	b.Offer(to, v.typ)
	to = to.Actual()
	if to.Cell == nil && !to.IsAny() && !to.Is("Array") { // the library throws for null
		v = b.deref(v)
	}
	v = b.adaptElements(b.upcast(v, to), to)
	b.flow(v, to, copied)

	switch want := to.IsPointer(); {
	case v.pointer == want:
	case want && copied && v.place:
		v.code, v.pointer = "&"+gocode.Paren(v.code), true
	case want:
		v.code, v.pointer = "new("+b.typed(v)+")", true
	case to.Cell == nil || v.notNull || copied || !to.Cell.Nullable:
		v = b.deref(v)
	case b.zero(to) == `"null"`:
		v.code, v.pointer = "java.Or("+v.code+`, "null")`, false
	default:
		v.code, v.pointer = "java.OrZero("+v.code+")", false
	}
	v.typ = to
	if v.pointer {
		v.constant, v.untyped = nil, false
	}
	return v
}

// pinned readies v for a place whose Go type the library fixes, and which therefore may have no way to hold null. A
// record for the shuffle is such a place, and Hadoop throws for a null in one.
func (b *body) pinned(v value, to *types.Type, copied bool) value {
	to = to.Actual()
	shuffled := copied && b.at.Calls("write", "collect")
	switch null := v.typ.Is("null"); {
	case to.Is("NullWritable"):
	case shuffled && null:
		return value{code: "*java.Require[" + b.valueType(to) + "](nil)", typ: to.Bare(), notNull: true}
	case shuffled && b.mayCatch("NullPointerException"):
		return b.deref(b.checked(v))
	case shuffled: // to encode a nil pointer fails too
		return b.deref(v)
	case b.strict && to.Class.IsValue() && to.Cell != b.Method.Result.CellOrNil() && (null || b.mayBeNull(v)):
		b.fail("this may be null, but goes where the library's Go has no null; test it first")
	}
	return v
}

// checked returns an object in a form that throws if it is null. Go calls a method on a nil pointer without complaint.
func (b *body) checked(v value) value {
	if v.typ.Class.IsOwn() && !v.typ.Class.IsEnum() && b.mayBeNull(v) {
		b.Note(v.typ.Cell, analyze.Tested)
		if strings.HasPrefix(b.valueType(v.typ), "*") {
			v.code, v.place = "java.Require("+v.code+")", false
		}
	}
	return v
}

// adaptElements converts an array or list that passes between the library and the program, whose elements may have
// different Go forms. The library's side has no cell: it is new if it is a result, and only read if it is an argument.
func (b *body) adaptElements(v value, to *types.Type) value {
	isSlice := func(t *types.Type) bool { return t.Form().GoType == "[]$E" }
	if !isSlice(v.typ) || !isSlice(to) || v.typ.Is("null") {
		return v
	}
	from, want := v.typ.As(v.typ.Form()).Arg(0), to.As(to.Form()).Args[0]
	upcast := from.Cell == nil && from.Class.IsEnum() && want.Class.IsInterface()
	differs := from.Class == want.Class && from.Class.IsValue() && (from.Cell == nil) != (want.Cell == nil)
	if !upcast && !differs {
		return v
	}
	prints := b.at.Calls("join") && want.Is("String")
	convert := b.function([]*types.Type{from}, want, func(element []value) value {
		if prints {
			return b.text(element[0])
		}
		return element[0]
	})
	if b.goType(from) != b.goType(want) {
		v = b.deref(v)
		v.code, v.place = "java.Apply("+v.code+", "+convert+")", false
	}
	v.typ = &types.Type{Class: v.typ.Class, Args: slices.Clone(v.typ.Args), Cell: v.typ.Cell}
	if len(v.typ.Args) == 1 {
		v.typ.Args[0] = want
	}
	return v
}

// null returns null for a place of type to.
func (b *body) null(to *types.Type) value {
	if to = to.Actual(); to.Cell == nil && to.Class.IsValue() && !to.Is("NullWritable") {
		b.fail("null cannot be given as a %s here", to)
	}
	if !to.Is("NullWritable") {
		b.Note(to.Cell, analyze.DefaultNull)
	}
	code := b.zero(to)
	return value{code: code, typ: to, pointer: to.IsPointer(), untyped: code == "0"}
}

// flow records in the graph that v moves to a place of type to.
func (b *body) flow(v value, to *types.Type, copied bool) {
	from := v.typ.Cell
	b.Limit(to.Cell, v.limits)
	if to.Cell != nil && v.absent {
		b.Note(to.Cell, analyze.AbsentNull)
	}
	switch {
	case from != nil && to.Cell != nil && from != to.Cell:
		b.Link(analyze.Edge{
			From:    from,
			To:      to.Cell,
			At:      v.node,
			Last:    analyze.IsLastUse(v.node, from),
			Copied:  copied,
			NotNull: v.notNull,
		})
	case to.Class.Form().PlainType != "" && from != to.Cell:
		b.Note(from, analyze.General)
		b.Note(to.Cell, analyze.General)
	}
	b.UnifyArgs(v.typ, to)
	if v.origin != nil && !copied && to.Cell != nil && v.typ.Class.IsMutable() &&
		(!v.typ.Class.IsValue() || v.typ.Extends("Iterable")) {
		v.origin.Access.Leaks = true
	}
}

// upcast gives v the Go form of its supertype.
func (b *body) upcast(v value, to *types.Type) value {
	from := v.typ
	switch {
	case from.Class == to.Class || to.Class.Unknown || from.Class.IsThrowable() && to.Class.IsThrowable():
		return v
	case to.IsAny() && to.Class.InLibrary():
		return b.erase(v)
	case from.Is("Values", "Refilled") && to.Is("Iterable") && to.Cell != nil && b.strict,
		to.Is("Values", "Refilled") && from.Extends("Collection"):
		b.fail("a reducer's values are read once, and cannot share a variable with a collection; " +
			"give them a method of their own")
	case types.Distance(from, to) < 0 || from.Class.Unknown:
		b.requireKnown(from)
		b.fail("%s cannot become %s", from, to)
	case to.Class.IsOwn():
		to.Class.Mixed = true
		if to.Cell != nil && to.Cell.Tested && !v.notNull && !from.Class.Mixed && !from.Class.IsInterface() {
			v.code = "java.Widen[" + b.valueType(to) + "](" + v.code + ")"
		}
		return v
	case from.Class.IsOwn():
		return b.asLibraryType(v, to)
	case from.Class.Form() == to.Class.Form() || to.Class.Has("interface") && b.conversion(from, to) == nil:
		return v
	}
	e := b.conversion(from, to)
	if e == nil {
		b.fail("%s cannot be used as %s here", from, to)
	}
	converted := b.templates.useEntry(e, &v, nil, nil)
	if converted.typ.Class.IsMutableValue() { // it is a copy, so a change to it would be lost
		converted.typ = &types.Type{Class: converted.typ.Class, Args: converted.typ.Args, Cell: b.copyCell(b.at, "copy")}
	}
	converted.node = v.node
	if converted.typ.Form() == to.Form() {
		return converted
	}
	return b.upcast(converted, to)
}

// conversion returns the library's way from one Go form to another, or nil.
func (b *body) conversion(from, to *types.Type) *types.Entry {
	for _, exact := range []bool{true, false} {
		for _, s := range from.Ancestors() {
			for _, e := range s.Class.Entries["to"] {
				result := types.Library(e.Result.Name)
				if result.Form() == to.Class.Form() ||
					!exact && result.Type().As(to.Class) != nil && result.Form() != from.Class.Form() {
					return e
				}
			}
		}
	}
	return nil
}

// copyCell returns a cell for a copy that stands in for a reference. That will do
// only as long as nothing changes the object.
func (b *body) copyCell(n *syntax.Node, role string) *types.Cell {
	c := b.cellAt(n, role)
	if c.Aliased {
		b.Note(c, analyze.Boxed) // keeps the verdict, although the flow is now cut off
		b.fail("this object is shared and later changed, which cannot be kept here; copy it first")
	}
	return c
}

// erase returns v as a Go value of type any. A Writable is held as a copy, unless the program changes one that it holds
// so: then all are held by pointer.
func (b *body) erase(v value) value {
	c := v.typ.Class
	switch {
	case c.IsOwn():
		b.expose(c)
		if v.typ.Cell != nil && v.typ.Cell.Nullable && !v.notNull && strings.HasPrefix(b.valueType(v.typ), "*") {
			v.code = "java.Widen[any](" + v.code + ")"
		}
	case c.Has("scalar") && b.sharesErased:
		b.Note(v.typ.Cell, analyze.Boxed)
		if !v.pointer {
			return value{code: "new(" + b.typed(v) + ")", typ: types.Named("Object"), acts: v.acts, fields: v.fields}
		}
		if b.mayBeNull(v) {
			v.code = "java.Widen[any](" + v.code + ")"
		}
		return value{code: v.code, typ: types.Named("Object"), acts: v.acts, fields: v.fields, absent: b.mayBeNull(v)}
	case c.IsMutableValue() && v.typ.Cell != nil:
		b.Link(analyze.Edge{
			From:    v.typ.Cell,
			To:      b.erasedCell(c, "erased"),
			At:      v.node,
			Last:    analyze.IsLastUse(v.node, v.typ.Cell),
			NotNull: true,
		})
	case c.Form().PlainType != "":
		b.Note(v.typ.Cell, analyze.General)
	}
	b.cutsPairs = b.cutsPairs || v.typ.Is("Character") // its text may be half a pair
	null := b.mayBeNull(v)
	if v.pointer && null {
		v.code, v.pointer = "java.Box("+v.code+")", false
	}
	v = b.deref(v)
	lists.AddTo(b.erased, b.valueType(v.typ), c)
	return value{code: b.typed(v), typ: types.Named("Object"), acts: v.acts, fields: v.fields, absent: null}
}

// erasedCell is copyCell for an object of class c that goes into an Object, or comes out of one.
func (b *body) erasedCell(c *types.Class, role string) *types.Cell {
	if !c.Has("scalar") {
		return b.copyCell(b.at, role)
	}
	cell := b.cellAt(b.at, role)
	b.sharesErased = b.sharesErased || cell.Aliased
	return cell
}

// eraseAll returns the elements of an array as a slice of any.
func (b *body) eraseAll(array value) string {
	element := array.typ.Arg(0)
	if b.goType(element) == "any" {
		return array.code
	}
	erase := b.function([]*types.Type{element}, types.Named("Object"), func(v []value) value { return v[0] })
	return "java.Apply(" + array.code + ", " + erase + ")"
}

func (b *body) mayBeNull(v value) bool {
	return v.absent || !v.notNull && v.typ.Cell != nil && v.typ.Cell.Nullable
}
