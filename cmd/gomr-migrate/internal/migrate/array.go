package migrate

import "strings"

// element returns array[index], given both.
func (b *body) element(operands []value) value {
	array, index := operands[0], b.unbox(operands[1])
	if !array.typ.is("Array") {
		b.requireKnown(array.typ)
		b.fail("%s is not an array", array.typ)
	}
	if b.catchesNull { // it would fail anyway, but with another class
		array = b.existing(array)
	}
	if index.typ.is("octet") {
		index = b.number(index, named("int"))
	}
	t := array.typ.arg(0)
	b.note(t.cell, 0)
	return value{
		code: paren(array.code) + "[" + index.code + "]", typ: t, pointer: t.isPointer(),
		place: true, acts: array.acts || index.acts, origin: array.origin,
	}
}

func (b *body) newArray(n *node, want *typ) value {
	sizes := n.All("dimensions_expr")
	if b.spelled[n] == nil {
		t := b.resolve(n.Get("type"))
		for range len(sizes) + strings.Count(apply(append(n.All("dimensions"), nil), (*node).Source)[len(sizes)], "[") {
			t = arrayOf(t)
		}
		b.spelled[n] = t
	}
	t := b.spelled[n]
	if n.Get("value") != nil {
		return b.arrayLiteral(n.Get("value"), t)
	}
	if want != nil && want.is("Array") && t.args[0].is("Object") {
		b.unifyArgs(t, want)
	}
	lengths := b.operands(apply(sizes, func(size *node) *node { return size.Kid(0) })...)
	element := t.arg(0)
	v := value{typ: t.bare(), notNull: true}
	switch len(sizes) {
	case 1:
		v.code = "make(" + b.valueType(t) + ", " + b.unbox(lengths[0]).code + ")"
		if b.zero(element) == `"null"` && lengths[0].konst != int64(0) && !n.Parent.Parent.Calls("toArray") {
			v.code = `slices.Repeat([]string{"null"}, ` + b.number(lengths[0], named("idx")).code + ")"
		}
	case 2:
		element = element.arg(0)
		v.code = "java.Grid[" + b.goType(element) + "](" + b.number(lengths[0], named("idx")).code + ", " +
			b.number(lengths[1], named("idx")).code + ")"
	default:
		b.fail("an array of more than two dimensions must be made with loops")
	}
	if !element.isPrimitive() && !fillsArray(n) {
		b.note(element.cell, elementNull)
	}
	return v
}

func (b *body) arrayLiteral(n *node, t *typ) value {
	if t == nil || !t.now().is("Array") {
		b.fail("this array needs a declared type")
	}
	t = t.now()
	var elements []value
	for _, kid := range n.Kids {
		elements = b.then(elements, func() value { return b.as(kid, t.args[0]) })
	}
	list := strings.Join(codes(elements), ", ")
	if len(list) > 80 {
		list = "\n" + strings.Join(codes(elements), ",\n") + ",\n"
	}
	return value{code: b.valueType(t) + "{" + list + "}", typ: t.bare(), notNull: true}
}

func codes(values []value) []string { return apply(values, func(v value) string { return v.code }) }
