package migrate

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
		v.typ = (&typ{to.class, from.args, from.cell})
		if len(from.args) != len(to.args) {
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
			return value{
				code:    "java.Unbox[" + b.valueType(t) + "](" + v.code + ")",
				typ:     t.bare(),
				pointer: true,
				absent:  true,
				acts:    v.acts,
			}
		}
		return value{code: code, typ: t, acts: v.acts, fields: v.fields, origin: v.origin, absent: b.mayBeNull(v)}
	}
	return v
}

func (b *body) instanceOf(n *node) value {
	v, to := b.expr(n.Get("left"), nil), b.typeAt(n.Get("right"))
	b.requireKnown(to)
	if n.Get("name") != nil || n.Get("right") == nil {
		b.fail("a pattern in instanceof is not supported; test, then cast")
	}
	from := v.typ
	switch open := from.isAny() || from.class.isInterface() || from.class.mixed; {
	case distance(from, to) >= 0 || from.class.form() == to.class.form() && to.is("FileSplit"):
		return b.nullTest(v, "!=")
	case from.class.isThrowable():
		return value{code: paren(v.code) + ".InstanceOf(" + b.exceptionClasses([]*typ{to}) + ")", typ: named("boolean")}
	case !open && (from.class.isOwn() || distance(to, from) < 0):
		b.discard(v)
		return boolConstant(false)
	}
	b.assertable(from, to)
	return value{code: "java.InstanceOf[" + b.valueType(to) + "](" + v.code + ")", typ: named("boolean")}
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
