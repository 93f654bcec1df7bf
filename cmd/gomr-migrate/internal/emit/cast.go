package emit

import (
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// cast is Java's (to) v.
func (b operatorWriter) cast(v value, to *types.Type) value {
	b.requireKnown(to)
	from := v.typ
	switch {
	case to.IsPrimitive():
		v = b.convert(v, to)
	case from.Is("null") && to.Is("String"): // it picks an overload
		return b.null(to)
	case from.Is("null"):
	case from.IsPrimitive() || types.Distance(from, to) >= 0 || from.Class.IsThrowable():
		if from.IsPrimitive() {
			v = b.convert(v, v.typ.Boxed())
		} else if !to.Class.Has("abstract") {
			b.UnifyArgs(from, to)
		}
	case to.Class.Entries["cast"] != nil && from.Class.Form() == to.Class.Form():
		null := b.mayBeNull(v)
		v.notNull = true // null passes
		v = b.templates.useEntry(to.Class.Entries["cast"][0], nil, []value{v}, nil)
		v.absent, v.notNull = null, !null
	case from.Class.InLibrary() && from.Class.Form() == to.Class.Form():
		v.typ = (&types.Type{Class: to.Class, Args: from.Args, Cell: from.Cell})
		if len(from.Args) != len(to.Args) {
			v.typ.Args = to.Args
		}
	default:
		return b.downcast(v, to)
	}
	return v
}

// downcast is a cast that Java checks as it runs.
func (b operatorWriter) downcast(v value, to *types.Type) value {
	b.assertable(v.typ, to)
	t, null := to.Bare(), b.mayBeNull(v)
	if t.Class.IsMutableValue() {
		t.Cell = b.erasedCell(t.Class, "cast")
	}
	result := value{typ: t, acts: v.acts, fields: v.fields, origin: v.origin, absent: null}
	call := "[" + b.valueType(t) + "](" + v.code + ")"
	switch {
	case t.Class.Has("scalar") && b.sharesErased:
		b.Note(t.Cell, analyze.Boxed)
		result.code, result.pointer = "hadoop.Cast"+call, true
	case null && t.Class.IsValue():
		result.code, result.pointer = "java.Unbox"+call, true
	case null:
		result.code = "java.Cast" + call
	default:
		result.code = gocode.Paren(v.code) + ".(" + b.valueType(t) + ")"
	}
	return result
}

func (b operatorWriter) instanceOf(n *syntax.Node) value {
	if n.Get("right") == nil {
		b.fail("a record pattern is not supported; test, then cast")
	}
	v, to := b.expr(n.Get("left"), nil), b.typeAt(n.Get("right"))
	if n.Get("name") == nil {
		return b.isInstance(v, to)
	}
	bound := b.declarations[n]
	if bound == nil {
		b.fail("a pattern here is not supported; test, then cast")
	}
	v = b.stable(v)
	test := b.isInstance(v, to)
	if test.constant != false {
		v.absent, v.notNull = false, true
		bind := b.capture(func() { b.linef("%s = %s", bound.GoName, b.convert(b.cast(v, to), bound.Type).code) })
		b.linef("if (%s) %s", test.code, bind.braces())
	} else {
		b.line("_ = " + bound.GoName)
	}
	return test
}

// isInstance is v instanceof to.
func (b operatorWriter) isInstance(v value, to *types.Type) value {
	b.requireKnown(to)
	from := v.typ
	switch open := from.IsAny() || from.Class.IsInterface() || from.Class.Mixed; {
	case types.Distance(from, to) >= 0 || from.Class.Form() == to.Class.Form() && to.Is("FileSplit"):
		return b.nullTest(v, "!=")
	case from.Class.IsThrowable():
		b.namesExceptions = true
		return value{
			code: gocode.Paren(v.code) + ".InstanceOf(" + b.exceptionClasses([]*types.Type{to}) + ")",
			typ:  types.Named("boolean"),
		}
	case !open && (from.Class.IsOwn() || types.Distance(to, from) < 0):
		b.discard(v)
		return boolConstant(false)
	}
	b.assertable(from, to)
	if to.Class.Has("scalar") && b.sharesErased {
		return value{code: "hadoop.Holds[" + b.valueType(to) + "](" + v.code + ")", typ: types.Named("boolean")}
	}
	return value{code: "java.InstanceOf[" + b.valueType(to) + "](" + v.code + ")", typ: types.Named("boolean")}
}

// assertable fails unless a Go type assertion can tell whether a from is a to.
func (b operatorWriter) assertable(from, to *types.Type) {
	b.requireKnown(from)
	if !from.IsAny() && !from.Class.Mixed && !from.Class.IsInterface() && !from.Class.Has("interface") {
		if from.Class.IsOwn() && types.Distance(to, from) >= 0 {
			from.Class.Mixed = true
			return
		}
		b.fail("this %s is never a %s", from, to)
	}
	b.requireExactClass(to)
	if c := to.Class; c.IsOwn() && len(b.family(c)) > 1 {
		if c.IsInterface() {
			b.fail("a test for the interface %s is not supported; test for its classes", c.Name)
		}
		c.Mixed, c.Exposed = true, true
	}
	for c := range b.last.erased[b.valueType(to)] {
		if c.Form() != to.Class.Form() && c.Inherits(from.Class) {
			b.fail("Go cannot tell %s from %s once both are held as Object", to, c.Name)
		}
	}
}
