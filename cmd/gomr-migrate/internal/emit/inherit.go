package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A subclass embeds its superclass, and a variable that may hold several classes is an
// interface. This file finds what those interfaces, and the library's, must have.

// family returns c and those of its subclasses that have instances.
func (t *Translator) family(c *types.Class) []*types.Class {
	family := []*types.Class{c}
	for _, k := range t.created {
		if k != c && k.Inherits(c) {
			family = append(family, k)
		}
	}
	return family
}

// agree gives an overriding method the Go signature of the one that it overrides.
func (t *Translator) agree(base, m *types.Method) {
	if base == m {
		return
	}
	for i, p := range m.Params {
		if from := base.Params[i].Type; from.Cell != nil && p.Type.Cell != nil {
			t.Unify(from, p.Type)
			t.Link(analyze.Edge{From: from.Cell, To: p.Type.Cell, Last: true})
		}
	}
	if m.Result.Class != base.Result.Class && m.Result.Class.IsOwn() {
		m.Result = base.Result
	} else if m.Result.Cell != nil && base.Result.Cell != nil && m.Result != base.Result {
		t.Unify(base.Result, m.Result)
		t.Link(analyze.Edge{From: m.Result.Cell, To: base.Result.Cell})
	}
}

// asLibraryType turns one of the program's objects into a type of the library.
func (b *body) asLibraryType(v value, to *types.Type) value {
	form := to.Class.Form()
	switch {
	case form.Flags["func"] != "":
		// The library's method would ask for this conversion again.
		if b.wrapping == v.typ.Class {
			b.fail("%s has no %s of its own that fits: declare one there", v.typ, form.Flags["func"])
		}
		defer func(outer *types.Class) { b.wrapping = outer }(b.wrapping)
		b.wrapping, v = v.typ.Class, b.stable(v)
		params, result := types.FunctionType(to, to.As(form).Bindings())
		v.code = b.function(params, result, func(args []value) value { return b.send(v, form.Flags["func"], args...) })
	case form.Has("interface"):
		b.implement(v.typ.Class, v.typ.As(form))
	case form.Name == "Iterator":
		return b.asIterator(v, to)
	case form.Has("embed"):
		v.code = "&" + gocode.Paren(b.concrete(v).code) + "." + embeddedName(form)
	default:
		b.fail("the program's own %s cannot stand in for %s", v.typ, to)
	}
	return v
}

func embeddedName(c *types.Class) string { return c.GoType[strings.LastIndexByte(c.GoType, '.')+1:] }

// implement gives c the methods by which Go code of the library will call it.
func (b *body) implement(c *types.Class, as *types.Type) {
	for _, own := range b.family(c) {
		for _, m := range own.Overrides() {
			if e := m.Fulfils; e.GoName() != "" && as.As(e.Class) != nil {
				b.reach(m, b.Method, b.at)
				b.pin(m.Result, e.Result, own.Type().As(e.Class))
				for i, p := range m.Params {
					b.pin(p.Type, e.Params[i], own.Type().As(e.Class))
				}
				if c.Mixed {
					c.Dispatch(c.Implementation(m))
				}
			}
		}
	}
}

// pin makes a type in an overriding method agree with the library's signature.
func (b *body) pin(own *types.Type, s *library.Spec, owner *types.Type) {
	if !own.IsPrimitive() {
		want := types.Instantiate(s, owner.Bindings())
		b.Unify(own, want)
		if own.Cell != nil && want.Cell != nil {
			b.Link(analyze.Edge{From: own.Cell, To: want.Cell})
		}
	}
}

// expose readies c's objects for code that knows nothing of their type.
func (b *body) expose(c *types.Class) {
	for _, own := range b.family(c) {
		if m := own.Override("toString", 0); m != nil {
			b.reach(m, b.Method, b.at)
			b.Note(m.Result.Cell, analyze.Pinned)
		}
		if own.Type().Extends("Writable") {
			b.serialize(own)
		}
	}
}

// concrete returns v as a pointer to the struct of its class, to reach its fields.
func (b *body) concrete(v value) value {
	if c := v.typ.Class; c.Mixed && v.code != b.self {
		c.Exposed = true
		v.code = gocode.Paren(v.code) + "." + b.accessor(c) + "()"
	}
	return v
}
