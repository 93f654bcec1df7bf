package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// element returns array[index], given both.
func (b operatorWriter) element(operands []value) value {
	array, index := operands[0], b.unbox(operands[1])
	if !array.typ.Is("Array") {
		b.requireKnown(array.typ)
		b.fail("%s is not an array", array.typ)
	}
	if b.mayCatch("NullPointerException", "ArrayIndexOutOfBoundsException") {
		// it would fail anyway, but with another class
		array = b.existing(array)
	}
	if index.typ.Is("octet") {
		index = b.number(index, types.Named("int"))
	}
	t := array.typ.Arg(0)
	b.Note(t.Cell, 0)
	return value{
		code: gocode.Paren(array.code) + "[" + index.code + "]", typ: t, pointer: t.IsPointer(),
		place: true, acts: array.acts || index.acts, origin: array.origin,
	}
}

func (b operatorWriter) newArray(n *syntax.Node, want *types.Type) value {
	sizes := n.All("dimensions_expr")
	if b.spelled[n] == nil {
		t := b.ResolveType(n.Get("type"))
		for range len(sizes) + strings.Count(lists.Map(append(n.All("dimensions"), nil), (*syntax.Node).Source)[len(sizes)],
			"[") {
			t = types.ArrayOf(t)
		}
		b.spelled[n] = t
	}
	t := b.spelled[n]
	if n.Get("value") != nil {
		return b.arrayLiteral(n.Get("value"), t)
	}
	if want != nil && want.Is("Array") && t.Args[0].Is("Object") {
		b.UnifyArgs(t, want)
	}
	lengths := b.operands(lists.Map(sizes, func(size *syntax.Node) *syntax.Node { return size.Kid(0) })...)
	element := t.Arg(0)
	v := value{typ: t.Bare(), notNull: true}
	switch len(sizes) {
	case 1:
		v.code = "make(" + b.valueType(t) + ", " + b.unbox(lengths[0]).code + ")"
		if b.zero(element) == `"null"` && lengths[0].constant != int64(0) && !n.Parent.Parent.Calls("toArray") {
			v.code = `slices.Repeat([]string{"null"}, ` + b.number(lengths[0], types.Named("idx")).code + ")"
		}
	case 2:
		element = element.Arg(0)
		v.code = "java.Grid[" + b.goType(element) + "](" + b.number(lengths[0], types.Named("idx")).code + ", " +
			b.number(lengths[1], types.Named("idx")).code + ")"
	default:
		b.fail("an array of more than two dimensions must be made with loops")
	}
	if !element.IsPrimitive() && !analyze.FillsArray(n) {
		b.Note(element.Cell, analyze.ElementNull)
	}
	return v
}

func (b operatorWriter) arrayLiteral(n *syntax.Node, t *types.Type) value {
	if t == nil || !t.Actual().Is("Array") {
		b.fail("this array needs a declared type")
	}
	t = t.Actual()
	var elements []value
	for _, kid := range n.Kids {
		elements = b.then(elements, func() value { return b.as(kid, t.Args[0]) })
	}
	list := strings.Join(codes(elements), ", ")
	if len(list) > 80 {
		list = "\n" + strings.Join(codes(elements), ",\n") + ",\n"
	}
	return value{code: b.valueType(t) + "{" + list + "}", typ: t.Bare(), notNull: true}
}

func codes(values []value) []string { return lists.Map(values, func(v value) string { return v.code }) }
