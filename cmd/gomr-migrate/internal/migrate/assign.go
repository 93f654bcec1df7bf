package migrate

import (
	"slices"
	"strings"
)

// destination translates the left side of an assignment. If twice is set, its code
// may be evaluated twice, or after the right side.
func (b *body) destination(n *node, twice bool) value {
	var v value
	if twice && n.Is("array_access") {
		parts := b.operands(n.Get("array"), n.Get("index"))
		for i, part := range parts {
			parts[i] = b.stable(part)
			right := n.Parent.Get("right")
			assignsPart := func(m *node) bool { return target(m) != nil && uses(n.Kid(i), nameOf(target(m))) != nil }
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
func (b *body) mayMutate(n *node) bool {
	return n.Find(func(m *node) bool { return b.targetsBefore[m] != nil && b.targetsBefore[m].mutates }) != nil
}

// store writes dst = code.
func (b *body) store(dst value, code string) {
	switch local := b.variables[dst.node]; {
	case local != nil && local.unused:
		b.discard(value{code: code, typ: dst.typ, acts: isStatementCall(code) && !strings.Contains(code, ".")})
	case dst.code != code:
		b.linef("%s = %s", dst.code, code)
	}
	b.assigned(dst)
}

// assigned records that dst has a new value.
func (b *body) assigned(dst value) {
	b.effects++
	b.touched = append(slices.Clip(b.touched), dst.code)
	if dst.origin != nil {
		b.writes(dst.origin)
	} else if !dst.node.Is("identifier") {
		b.method.mutates = true
	}
}

func (b *body) assignment(n *node) value {
	op, right := strings.TrimSuffix(operator(n), "="), n.Get("right")
	wanted := n != b.unwanted
	dst := b.destination(n.Get("left"), wanted || op != "" || right.Find(func(m *node) bool {
		return target(m) != nil
	}) != nil || b.mayMutate(right))
	switch {
	case op == "" && right.Is("ternary_expression") && !dst.acts:
		b.choose(right, dst.typ, func(*typ) {}, func(v value) { b.store(dst, b.convert(v, dst.typ).code) })
	case op == "":
		b.store(dst, b.as(right, dst.typ).code)
	default:
		v := b.then([]value{dst}, func() value { return b.expr(right, nil) })
		b.compound(op, dst, v[0], v[1])
	}
	if !wanted {
		return void()
	}
	dst.place, dst.notNull = dst.typ.class.isMutableValue(), right.Is("object_creation_expression")
	return dst
}

// compound writes dst = old op v, where old is what dst held before v was evaluated.
func (b *body) compound(op string, dst, old, v value) {
	old.node = nil
	result := b.operate(op, old, v)
	if t := dst.typ.unboxed(); t.isPrimitive() {
		result = b.number(result, t)
	}
	code := b.convert(result, dst.typ).code
	rest, short := strings.CutPrefix(code, paren(dst.code)+" "+op+" ")
	if local := b.variables[dst.node]; !short || local != nil && local.unused {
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
func (b *body) update(n *node) value {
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
	b.compound(op, dst, dst, constant(int64(1), named("int")))
	result.place = false
	return result
}
