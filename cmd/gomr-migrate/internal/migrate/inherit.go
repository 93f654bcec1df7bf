package migrate

import (
	"slices"
	"strings"
)

// A subclass embeds its superclass, and a variable that may hold several classes is an
// interface. This file finds what those interfaces, and the library's, must have.

// family returns c and those of its subclasses that have instances.
func (t *translator) family(c *class) []*class {
	family := []*class{c}
	for _, k := range t.created {
		if k != c && k.inherits(c) {
			family = append(family, k)
		}
	}
	return family
}

// dispatch adds m, which may be nil, to c's Go interface.
func (c *class) dispatch(m *method) {
	if m != nil && !slices.Contains(c.dispatched, m) {
		c.dispatched = append(c.dispatched, m)
	}
}

// agree gives an overriding method the Go signature of the one that it overrides.
func (t *translator) agree(base, m *method) {
	if base == m {
		return
	}
	for i, p := range m.params {
		if from := base.params[i].typ; from.cell != nil && p.typ.cell != nil {
			t.unify(from, p.typ)
			t.link(edge{from: from.cell, to: p.typ.cell, last: true})
		}
	}
	if m.result.class != base.result.class && m.result.class.isOwn() {
		m.result = base.result
	} else if m.result.cell != nil && base.result.cell != nil && m.result != base.result {
		t.unify(base.result, m.result)
		t.link(edge{from: m.result.cell, to: base.result.cell})
	}
}

// asLibraryType turns one of the program's objects into a type of the library.
func (b *body) asLibraryType(v value, to *typ) value {
	form := to.class.form()
	switch {
	case form.flags["func"] != "":
		v = b.stable(v)
		params, result := functionType(to, to.as(form).bindings())
		v.code = b.function(params, result, func(args []value) value { return b.send(v, form.flags["func"], args...) })
	case form.has("interface"):
		b.implement(v.typ.class, v.typ.as(form))
	case form.has("embed"):
		v.code = "&" + paren(b.concrete(v).code) + "." + embeddedName(form)
	default:
		b.fail("the program's own %s cannot stand in for %s", v.typ, to)
	}
	return v
}

func embeddedName(c *class) string { return c.goType[strings.LastIndexByte(c.goType, '.')+1:] }

// implement gives c the methods by which Go code of the library will call it.
func (b *body) implement(c *class, as *typ) {
	for _, own := range b.family(c) {
		for _, m := range own.overrides() {
			if e := m.fulfils; e.goName() != "" && as.as(e.class) != nil {
				b.reach(m, b.method, b.at)
				b.pin(m.result, e.result, own.typ().as(e.class))
				for i, p := range m.params {
					b.pin(p.typ, e.params[i], own.typ().as(e.class))
				}
				if c.mixed {
					c.dispatch(c.implementation(m))
				}
			}
		}
	}
}

// pin makes a type in an overriding method agree with the library's signature.
func (b *body) pin(own *typ, s *spec, owner *typ) {
	if !own.isPrimitive() {
		want := s.instantiate(owner.bindings())
		b.unify(own, want)
		if own.cell != nil && want.cell != nil {
			b.link(edge{from: own.cell, to: want.cell})
		}
	}
}

// overrides returns the methods of the library that c overrides, itself or by inheritance.
func (c *class) overrides() (found []*method) {
	for own := c; own != nil; own = own.parent() {
		for _, m := range own.load().methods {
			if m.resolve().fulfils != nil && c.implementation(m) == m && !m.isAbstract() {
				found = append(found, m)
			}
		}
	}
	return found
}

// expose readies c's objects for code that knows nothing of their type.
func (b *body) expose(c *class) {
	for _, own := range b.family(c) {
		if m := own.override("toString", 0); m != nil {
			b.reach(m, b.method, b.at)
			b.note(m.result.cell, pinned)
		}
		if own.typ().extends("Writable") {
			b.serialize(own)
		}
	}
}

// concrete returns v as a pointer to the struct of its class, to reach its fields.
func (b *body) concrete(v value) value {
	if c := v.typ.class; c.mixed && v.code != b.self {
		c.exposed = true
		v.code = paren(v.code) + "." + b.accessor(c) + "()"
	}
	return v
}
