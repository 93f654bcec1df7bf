package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// destination translates the left side of an assignment. If twice is set, its code
// may be evaluated twice, or after the right side.
func (b operatorWriter) destination(n *syntax.Node, twice bool) value {
	var v value
	if twice && n.Is("array_access") {
		parts := b.operands(n.Get("array"), n.Get("index"))
		for i, part := range parts {
			parts[i] = b.stable(part)
			right := n.Parent.Get("right")
			assignsPart := func(m *syntax.Node) bool {
				return syntax.Target(m) != nil && syntax.Uses(n.Kid(i), syntax.NameOf(syntax.Target(m))) != nil
			}
			if i == 1 && part.fields && b.mayMutate(right) || right.Find(assignsPart) != nil {
				parts[i] = b.spill(parts[i], "v") // the right side changes it
			}
		}
		v = b.element(parts)
	} else {
		if object := n.Get("object"); twice && object != nil && object.First("method_invocation") != nil {
			b.known[object] = b.stable(b.expr(object, nil))
			defer delete(b.known, object)
		}
		v = b.expr(n, nil)
	}
	if !v.place {
		b.fail("%s cannot be assigned to", n.Text)
	}
	v.notNull = false
	return v
}

// mayMutate reports whether n calls a method of the program's that changes fields.
func (b operatorWriter) mayMutate(n *syntax.Node) bool {
	return n.Find(func(m *syntax.Node) bool { return b.facts.Targets[m] != nil && b.facts.Targets[m].Mutates }) != nil
}

// store writes dst = code.
func (b operatorWriter) store(dst value, code string) {
	switch local := b.Variables[dst.node]; {
	case local != nil && local.Unused:
		b.discard(value{code: code, typ: dst.typ, acts: gocode.IsStatementCall(code) && !strings.Contains(code, ".")})
	case dst.code != code:
		b.linef("%s = %s", dst.code, code)
	case b.mayThrowOrAct(dst): // go vet refuses x = x, but x may be out of range
		b.line("_ = " + code)
	}
	b.assigned(dst)
}

// assigned records that dst has a new value.
func (b operatorWriter) assigned(dst value) {
	b.effects++
	b.touched = append(slices.Clip(b.touched), dst.code)
	if dst.origin != nil {
		b.writes(dst.origin)
	} else if !dst.node.Is("identifier") {
		b.Method.Mutates = true
	}
}

func (b operatorWriter) assignment(n *syntax.Node) value {
	op, right := strings.TrimSuffix(syntax.Operator(n), "="), n.Get("right")
	wanted := n != b.unwanted
	dst := b.destination(n.Get("left"), wanted || op != "" || right.Find(func(m *syntax.Node) bool {
		return syntax.Target(m) != nil
	}) != nil || b.mayMutate(right))
	switch {
	case op == "" && right.Is("ternary_expression") && !dst.acts:
		b.choose(right, dst.typ, func(*types.Type) {}, func(v value) { b.store(dst, b.convert(v, dst.typ).code) })
	case op == "":
		b.store(dst, b.as(right, dst.typ).code)
	default:
		v := b.then([]value{dst}, func() value { return b.expr(right, nil) })
		b.compound(op, dst, v[0], v[1])
	}
	if !wanted {
		return void()
	}
	dst.place, dst.notNull = dst.typ.Class.IsMutableValue(), right.Is("object_creation_expression")
	return dst
}

// compound writes dst = old op v, where old is what dst held before v was evaluated.
func (b operatorWriter) compound(op string, dst, old, v value) {
	old.node = nil
	result := b.operate(op, old, v)
	if t := dst.typ.Unboxed(); t.IsPrimitive() {
		result = b.number(result, t)
	}
	code := b.convert(result, dst.typ).code
	rest, short := strings.CutPrefix(code, gocode.Paren(dst.code)+" "+op+" ")
	if local := b.Variables[dst.node]; !short || local != nil && local.Unused {
		b.store(dst, code)
		return
	}
	if rest == "1" && (op == "+" || op == "-") {
		b.line(dst.code + op + op)
	} else {
		b.linef("%s %s= %s", dst.code, op, rest)
	}
	b.assigned(dst)
}

// update translates ++ and --.
func (b operatorWriter) update(n *syntax.Node) value {
	op := "+"
	if n.Has("--") {
		op = "-"
	}
	dst := b.destination(n.Kid(0), true)
	result := dst
	if n == b.unwanted {
		result = void()
	} else if !strings.HasPrefix(n.Text, op) {
		result = b.spill(dst, "old")
	}
	b.compound(op, dst, dst, constant(int64(1), types.Named("int")))
	result.place = false
	return result
}
