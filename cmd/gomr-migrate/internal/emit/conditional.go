package emit

import (
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A branch is one side of a conditional expression.
type branch struct {
	piece
	value
}

// choose translates c ? x : y as an if statement whose branches end in sink. Before
// it writes anything it calls prepare with the expression's type.
func (b operatorWriter) choose(n *syntax.Node, want *types.Type, prepare func(*types.Type), sink func(value)) {
	cond := b.condition(n.Get("condition"))
	var sides [2]branch
	for i, field := range []string{"consequence", "alternative"} {
		sides[i].piece = b.capture(func() { sides[i].value = b.expr(n.Get(field), want) })
	}
	t := b.commonType(sides[0].value, sides[1].value, want)
	if cond.constant == false {
		sides[0] = sides[1]
	}
	prepare(t)
	finish := func(side branch) {
		b.lines = append(b.lines, side.lines...)
		if t.IsPrimitive() {
			side.value = b.convert(side.value, t)
		}
		sink(side.value)
	}
	if cond.constant != nil {
		finish(sides[0])
		return
	}
	b.stmts.ifElse(cond.code, b.capture(func() { finish(sides[0]) }), b.capture(func() { finish(sides[1]) }))
}

// commonType returns the type of c ? x : y.
func (b operatorWriter) commonType(x, y value, want *types.Type) *types.Type {
	tx, ty := x.typ.Unboxed(), y.typ.Unboxed()
	switch {
	case x.typ.Is("null"):
		return y.typ.Boxed().Bare()
	case y.typ.Is("null"):
		return x.typ.Boxed().Bare()
	case x.typ.Class == y.typ.Class:
		return x.typ.Bare()
	case tx.Rank() > 0 && ty.Is("int") && y.constant != nil && castConstant(y, tx).constant == y.constant:
		return tx
	case ty.Rank() > 0 && tx.Is("int") && x.constant != nil && castConstant(x, ty).constant == x.constant:
		return ty
	case tx.Class == ty.Class:
		return tx
	case tx.Rank() > 0 && ty.Rank() > 0:
		return promote(tx, ty)
	case want != nil && !want.Is("Object") && !want.IsPrimitive():
		return want.Actual().Bare()
	}
	for _, s := range x.typ.Ancestors() {
		if y.typ.As(s.Class) != nil {
			return s.Bare()
		}
	}
	return types.Named("Object")
}

func (b operatorWriter) conditional(n *syntax.Node, want *types.Type) value {
	var t *types.Type
	temp := b.temporary("choice")
	inText := syntax.Operator(n.Parent) == "+"
	b.choose(n, want, func(common *types.Type) {
		t = (&types.Type{Class: common.Class, Args: common.Args, Cell: b.cellAt(n, "")})
		if inText && common.IsAny() {
			t = types.Named("String")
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
	return value{code: temp, typ: t, pointer: t.IsPointer()}
}
