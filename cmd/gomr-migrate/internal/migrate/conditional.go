package migrate

// A branch is one side of a conditional expression.
type branch struct {
	piece
	value
}

// choose translates c ? x : y as an if statement whose branches end in sink. Before
// it writes anything it calls prepare with the expression's type.
func (b *body) choose(n *node, want *typ, prepare func(*typ), sink func(value)) {
	cond := b.condition(n.Get("condition"))
	var sides [2]branch
	for i, field := range []string{"consequence", "alternative"} {
		sides[i].piece = b.capture(func() { sides[i].value = b.expr(n.Get(field), want) })
	}
	t := b.commonType(sides[0].value, sides[1].value, want)
	if cond.konst == false {
		sides[0] = sides[1]
	}
	prepare(t)
	finish := func(side branch) {
		b.lines = append(b.lines, side.lines...)
		if t.isPrimitive() {
			side.value = b.convert(side.value, t)
		}
		sink(side.value)
	}
	if cond.konst != nil {
		finish(sides[0])
		return
	}
	b.ifElse(cond.code, b.capture(func() { finish(sides[0]) }), b.capture(func() { finish(sides[1]) }))
}

// commonType returns the type of c ? x : y.
func (b *body) commonType(x, y value, want *typ) *typ {
	tx, ty := x.typ.unboxed(), y.typ.unboxed()
	switch {
	case x.typ.is("null"):
		return y.typ.boxed().bare()
	case y.typ.is("null"):
		return x.typ.boxed().bare()
	case x.typ.class == y.typ.class:
		return x.typ.bare()
	case tx.rank() > 0 && ty.is("int") && y.konst != nil && castConstant(y, tx).konst == y.konst:
		return tx
	case ty.rank() > 0 && tx.is("int") && x.konst != nil && castConstant(x, ty).konst == x.konst:
		return ty
	case tx.class == ty.class:
		return tx
	case tx.rank() > 0 && ty.rank() > 0:
		return promote(tx, ty)
	case want != nil && !want.is("Object") && !want.isPrimitive():
		return want.now().bare()
	}
	for _, s := range x.typ.ancestors() {
		if y.typ.as(s.class) != nil {
			return s.bare()
		}
	}
	return named("Object")
}

func (b *body) conditional(n *node, want *typ) value {
	var t *typ
	temp := b.temporary("choice")
	inText := operator(n.Parent) == "+"
	b.choose(n, want, func(common *typ) {
		t = (&typ{common.class, common.args, b.cellAt(n, "")})
		if inText && common.isAny() {
			t = named("String")
		} else {
			inText = false
		}
		b.linef("var %s %s", temp, b.goType(t))
	}, func(v value) {
		if inText {
			v = b.text(v)
		}
		b.linef("%s = %s", temp, b.convert(v, t).code)
	})
	return value{code: temp, typ: t, pointer: t.isPointer()}
}
