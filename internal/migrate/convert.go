package migrate

import "strings"

// deref returns v as a plain value. If it is null, the code throws as Java would.
func (b *body) deref(v value) value {
	if c := v.typ.cell; c != nil && !v.notNull {
		b.note(c, used)
		c.lookedUp = v.typ.extends("Map", "Set")
	}
	if v.notNull = true; !v.pointer {
		return v
	}
	if inner, ok := unwrap(v.code, "new"); ok && !v.typ.class.isMutableValue() {
		v.code = inner
	} else {
		v.code = "*" + paren(v.code)
	}
	v.place = v.typ.isPointer() || v.place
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
	if t := v.typ.unboxed(); t != v.typ {
		v = b.deref(v)
		v.typ = t
	}
	return v
}

// box returns a primitive in its box, and any other value as it is.
func (b *body) box(v value) value {
	if v.typ.isPrimitive() {
		return b.convert(v, v.typ.boxed())
	}
	return v
}

// number converts between primitive types, as a cast does.
func (b *body) number(v value, to *typ) value {
	v, to = b.unbox(v), to.bare()
	from, name := v.typ, b.valueType(to)
	switch {
	case from.class == to.class:
		return v
	case from.rank() == 0 || to.rank() == 0:
		b.requireKnown(from)
		b.fail("%s cannot become %s", from, to)
	case v.konst != nil:
		return castConstant(v, to)
	case from.is("octet") && to.rank() > 1:
		v.code = name + "(int8(" + v.code + "))"
	case from.isFloat() && to.is("long"):
		v.code = "java.Long(" + b.typed(v) + ")"
	case from.isFloat() && to.is("int"):
		v.code = "java.Int(" + b.typed(v) + ")"
	case from.isFloat() && !to.isFloat():
		v.code = name + "(java.Int(" + b.typed(v) + "))"
	default:
		v.code = name + "(" + b.typed(v) + ")"
	}
	v.typ, v.untyped, v.place = to, false, false
	return v
}

// convert returns v as Go must spell it to store it in a place of type to, and
// records the flow.
func (b *body) convert(v value, to *typ) value { return b.transfer(v, to, false) }

// transfer is convert. If copied is set, the place does not keep the reference.
func (b *body) transfer(v value, to *typ, copied bool) value {
	b.note(to.cell, 0)
	if v.typ.is("null") {
		return b.null(to)
	}
	if to.isPrimitive() {
		if v.typ.isAny() {
			v = b.cast(v, to.boxed())
		}
		return b.number(v, to)
	}
	if v.typ.isPrimitive() {
		if to.unboxed() != to {
			v = b.number(v, to.unboxed())
		} else if v.typ.is("idx", "octet") {
			v = b.number(v, v.typ.boxed().unboxed())
		}
		v.typ, v.place, v.notNull = v.typ.boxed(), false, true
	}
	b.offer(to, v.typ)
	to = to.now()
	v = b.upcast(v, to)
	b.flow(v, to, copied)

	switch want := to.isPointer(); {
	case v.pointer == want:
	case want && copied && v.place:
		v.code, v.pointer = "&"+paren(v.code), true
	case want:
		v.code, v.pointer = "new("+b.typed(v)+")", true
	case to.cell == nil || v.notNull || copied || !to.cell.nullable:
		v = b.deref(v)
	case b.zero(to) == `"null"`:
		v.code, v.pointer = "java.Or("+v.code+`, "null")`, false
	default:
		v.code, v.pointer = "java.OrZero("+v.code+")", false
	}
	if v.typ = to; v.pointer {
		v.konst, v.untyped = nil, false
	}
	return v
}

// null returns null for a place of type to.
func (b *body) null(to *typ) value {
	if to = to.now(); to.cell == nil && to.class.isValue() && !to.is("NullWritable") {
		b.fail("null cannot be given as a %s here", to)
	}
	if !to.is("NullWritable") {
		b.note(to.cell, defaultNull)
	}
	code := b.zero(to)
	return value{code: code, typ: to, pointer: to.isPointer(), untyped: code == "0"}
}

// flow records in the graph that v moves to a place of type to.
func (b *body) flow(v value, to *typ, copied bool) {
	from := v.typ.cell
	if to.cell != nil && v.absent {
		b.note(to.cell, absentNull)
	}
	switch {
	case from != nil && to.cell != nil && from != to.cell:
		b.link(edge{from: from, to: to.cell, at: v.node, last: isLastUse(v.node, from), copied: copied, notNull: v.notNull})
	case to.class.form().plainType != "" && from != to.cell:
		b.note(from, fancy)
		b.note(to.cell, fancy)
	}
	b.unifyArgs(v.typ, to)
	if v.origin != nil && !copied && to.cell != nil && v.typ.class.isMutable() && (!v.typ.class.isValue() || v.typ.extends("Iterable")) {
		v.origin.access.leaks = true
	}
}

// upcast gives v the Go form of its supertype.
func (b *body) upcast(v value, to *typ) value {
	from := v.typ
	switch {
	case from.class == to.class || to.class.unknown || from.class.isThrowable() && to.class.isThrowable():
		return v
	case to.isAny() && to.class.inLibrary():
		return b.erase(v)
	case distance(from, to) < 0 || from.class.unknown:
		b.requireKnown(from)
		b.fail("%s cannot become %s", from, to)
	case to.class.isOwn():
		to.class.mixed = true
		if to.cell != nil && to.cell.tested && !v.notNull && !from.class.mixed && !from.class.isInterface() {
			v.code = "java.Widen[" + b.valueType(to) + "](" + v.code + ")"
		}
		return v
	case from.class.isOwn():
		return b.asLibraryType(v, to)
	case from.class.form() == to.class.form() || to.class.has("interface") && b.conversion(from, to) == nil:
		return v
	}
	e := b.conversion(from, to)
	if e == nil {
		b.fail("%s cannot be used as %s here", from, to)
	}
	converted := b.useEntry(e, &v, nil, nil)
	if converted.typ.class.isMutableValue() { // it is a copy, so a change to it would be lost
		converted.typ = &typ{converted.typ.class, converted.typ.args, b.copyCell(b.at, "copy")}
	}
	if converted.node = v.node; converted.typ.form() == to.form() {
		return converted
	}
	return b.upcast(converted, to)
}

// conversion returns the library's way from one Go form to another, or nil.
func (b *body) conversion(from, to *typ) *entry {
	for _, exact := range []bool{true, false} {
		for _, s := range from.ancestors() {
			for _, e := range s.class.entries["to"] {
				result := lib(e.result.name)
				if result.form() == to.class.form() || !exact && result.typ().as(to.class) != nil && result.form() != from.class.form() {
					return e
				}
			}
		}
	}
	return nil
}

// copyCell returns a cell for a copy that stands in for a reference. That will do
// only as long as nothing changes the object.
func (b *body) copyCell(n *node, role string) *cell {
	c := b.cellAt(n, role)
	if c.aliased {
		b.note(c, boxed) // keeps the verdict, although the flow is now cut off
		b.fail("this object is shared and later changed, which cannot be kept here; copy it first")
	}
	return c
}

// erase returns v as a Go value of type any.
func (b *body) erase(v value) value {
	c := v.typ.class
	switch {
	case c.isOwn():
		b.expose(c)
	case c.isMutableValue() && v.typ.cell != nil:
		b.link(edge{from: v.typ.cell, to: b.copyCell(b.at, "erased"), at: v.node, last: isLastUse(v.node, v.typ.cell), notNull: true})
	case c.form().plainType != "":
		b.note(v.typ.cell, fancy)
	}
	if v.pointer && b.mayBeNull(v) {
		v.code, v.pointer = "java.Box("+v.code+")", false
	}
	v = b.deref(v)
	addTo(b.erased, b.valueType(v.typ), c)
	return value{code: b.typed(v), typ: named("Object"), acts: v.acts, fields: v.fields}
}

// eraseAll returns the elements of an array as a slice of any.
func (b *body) eraseAll(array value) string {
	element := array.typ.arg(0)
	if b.goType(element) == "any" {
		return array.code
	}
	return "java.Apply(" + array.code + ", " + b.function([]*typ{element}, named("Object"), func(v []value) value { return v[0] }) + ")"
}

func (b *body) mayBeNull(v value) bool {
	return v.absent || !v.notNull && v.typ.cell != nil && v.typ.cell.nullable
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

// cast is Java's (to) v.
func (b *body) cast(v value, to *typ) value {
	b.requireKnown(to)
	from := v.typ
	switch {
	case to.isPrimitive():
		v = b.convert(v, to)
	case from.is("null") && to.is("String"): // it picks an overload
		return b.null(to)
	case from.is("null"):
	case from.isPrimitive() || distance(from, to) >= 0 || from.class.isThrowable():
		if from.isPrimitive() {
			v = b.convert(v, v.typ.boxed())
		} else if !to.class.has("abstract") {
			b.unifyArgs(from, to)
		}
	case from.class.inLibrary() && from.class.form() == to.class.form():
		if v.typ = (&typ{to.class, from.args, from.cell}); len(from.args) != len(to.args) {
			v.typ.args = to.args
		}
	default:
		b.assertable(from, to)
		t := to.bare()
		if t.class.isMutableValue() {
			t.cell = b.copyCell(b.at, "cast")
		}
		code := paren(v.code) + ".(" + b.valueType(t) + ")"
		if b.mayBeNull(v) && !t.class.isValue() {
			code = "java.Cast[" + b.valueType(t) + "](" + v.code + ")"
		} else if b.mayBeNull(v) {
			return value{code: "java.Unbox[" + b.valueType(t) + "](" + v.code + ")", typ: t.bare(), pointer: true, absent: true, acts: v.acts}
		}
		return value{code: code, typ: t, acts: v.acts, fields: v.fields, origin: v.origin, absent: b.mayBeNull(v)}
	}
	return v
}

// assertable fails unless a Go type assertion can tell whether a from is a to.
func (b *body) assertable(from, to *typ) {
	b.requireKnown(from)
	if !from.isAny() && !from.class.mixed && !from.class.isInterface() && !from.class.has("interface") {
		if from.class.isOwn() && distance(to, from) >= 0 {
			from.class.mixed = true
			return
		}
		b.fail("this %s is never a %s", from, to)
	}
	if c := to.class; c.isOwn() && len(b.family(c)) > 1 {
		if c.isInterface() {
			b.fail("a test for the interface %s is not supported; test for its classes", c.name)
		}
		c.mixed, c.exposed = true, true
	}
	for c := range b.erasedBefore[b.valueType(to)] {
		if c.form() != to.class.form() {
			b.fail("Go cannot tell %s from %s once both are held as Object", to, c.name)
		}
	}
}
