package migrate

// deref returns v as a plain value. If it is null, the code throws as Java would.
func (b *body) deref(v value) value {
	if c := v.typ.cell; c != nil && !v.notNull {
		b.note(c, used)
		c.lookedUp = v.typ.extends("Map", "Set")
	}
	v.notNull = true
	if !v.pointer {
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
	v.typ = to
	if v.pointer {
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
	if v.origin != nil && !copied && to.cell != nil && v.typ.class.isMutable() &&
		(!v.typ.class.isValue() || v.typ.extends("Iterable")) {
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
	converted.node = v.node
	if converted.typ.form() == to.form() {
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
				if result.form() == to.class.form() ||
					!exact && result.typ().as(to.class) != nil && result.form() != from.class.form() {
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
		b.link(edge{
			from:    v.typ.cell,
			to:      b.copyCell(b.at, "erased"),
			at:      v.node,
			last:    isLastUse(v.node, v.typ.cell),
			notNull: true,
		})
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
	return "java.Apply(" + array.code + ", " + b.function([]*typ{element}, named("Object"), func(v []value) value {
		return v[0]
	}) + ")"
}

func (b *body) mayBeNull(v value) bool {
	return v.absent || !v.notNull && v.typ.cell != nil && v.typ.cell.nullable
}
