package migrate

import (
	"slices"
	"strings"
)

func isComparison(op string) bool {
	return slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, op)
}
func isShift(op string) bool { return op == "<<" || op == ">>" || op == ">>>" }

// promote returns the type in which Java computes with two numbers.
func promote(x, y *typ) *typ {
	return named([]string{"int", "long", "float", "double"}[max(x.rank(), y.rank(), 3)-3])
}

func (b *body) unary(n *node) value {
	op, v := operator(n), b.unbox(b.expr(n.Get("operand"), nil))
	if op == "!" {
		return negation(b.convert(v, named("boolean")))
	}
	if !v.typ.is("idx") {
		v = b.convert(v, promote(v.typ, v.typ))
	}
	code := map[string]string{"+": "", "-": "-", "~": "^"}[op] + paren(v.code)
	switch k := v.konst.(type) {
	case int64:
		exact := map[string]int64{"+": k, "-": -k, "~": ^k}[op]
		if v = constant(wrap(exact, v.typ), v.typ); v.konst == exact && exact != k {
			v.code = code
		}
		return v
	case float64:
		return constant(map[string]float64{"+": k, "-": -k}[op], v.typ)
	}
	return value{code: code, typ: v.typ.bare(), untyped: v.untyped}
}

func negation(v value) value {
	if k, ok := v.konst.(bool); ok {
		return boolConstant(!k)
	}
	return value{code: negate(v.code), typ: named("boolean"), acts: v.acts}
}

func (b *body) binary(n *node) value {
	op := operator(n)
	if op == "&&" || op == "||" {
		return b.logical(n, op)
	}
	if x, y := n.Get("left"), n.Get("right"); x.Calls("getClass") && y.Calls("getClass") {
		return b.sameClass(op, x.Get("object"), y.Get("object"))
	}
	var v []value
	if op == "+" { // an object becomes text at once, before the right side can change it
		v = b.then(nil, func() value {
			left := b.expr(n.Get("left"), nil)
			if left.typ.unboxed().rank() == 0 {
				return b.text(left)
			}
			return left
		})
		v = b.then(v, func() value { return b.expr(n.Get("right"), nil) })
	} else {
		v = b.operands(n.Get("left"), n.Get("right"))
	}
	result := b.operate(op, v[0], v[1])
	if p := n.Parent; op == "*" && result.typ.isFloat() && result.konst == nil &&
		!p.Is("argument_list", "cast_expression") &&
		operator(p) != "*" && operator(p) != "/" && !isComparison(operator(p)) && operator(p) != "+" {
		result.code = b.rounded(result)
	}
	return result
}

// rounded keeps Go from fusing a product with a sum, which would skip a rounding.
func (b *body) rounded(v value) string { return b.valueType(v.typ) + "(" + v.code + ")" }

func (b *body) logical(n *node, op string) value {
	left, decided := b.condition(n.Get("left")), op == "||"
	if left.konst == decided {
		return left
	}
	var right value
	hoisted := b.capture(func() { right = b.condition(n.Get("right")) })
	switch {
	case left.konst != nil:
		b.lines = append(b.lines, hoisted.lines...)
		return right
	case len(hoisted.lines) > 0:
		ok := b.temporary("ok")
		b.linef("%s := %s", ok, left.code)
		hoisted.lines = append(hoisted.lines, ok+" = "+right.code)
		undecided := ok
		if decided {
			undecided = "!" + ok
		}
		b.linef("if %s %s", undecided, hoisted.braces())
		return value{code: ok, typ: named("boolean")}
	case right.konst == !decided || left.code == right.code && !left.acts:
		return value{code: left.code, typ: named("boolean")}
	}
	return value{code: paren(left.code) + " " + op + " " + paren(right.code), typ: named("boolean")}
}

// operate applies a binary operator that evaluates both sides.
func (b *body) operate(op string, x, y value) value {
	switch {
	case op == "+" && (x.typ.is("String") || y.typ.is("String")):
		return b.concatenate(x, y)
	case (op == "==" || op == "!=") && !x.typ.isPrimitive() && !y.typ.isPrimitive():
		return b.identical(op, x, y)
	}
	x, y = b.unbox(x), b.unbox(y)
	if x.typ.is("boolean") {
		return b.eagerLogical(op, x, y)
	}
	if x.typ.rank() == 0 || y.typ.rank() == 0 {
		b.requireKnown(x.typ)
		b.requireKnown(y.typ)
		b.fail("%s does not apply to %s and %s", op, x.typ, y.typ)
	}
	if isShift(op) {
		return b.shift(op, x, y)
	}
	if test, ok := emptyTest(op, x, y); ok {
		return test
	}
	t := operandType(op, x, y)
	product := func(v value) bool { return operator(v.node) == "*" && operator(v.node.Parent) == "+" && v.konst == nil }
	for _, v := range []*value{&x, &y} {
		if fused := v.typ.class == t.class && t.isFloat() && product(*v); fused {
			v.code = b.rounded(*v)
		}
		*v = b.number(*v, t)
	}
	if x.konst != nil && y.konst != nil {
		if v, ok := foldConstants(op, x, y, t); ok {
			return v
		}
	}
	if (op == "/" || op == "%") && (y.konst == int64(0) || y.konst == 0.0) { // Go refuses a constant zero
		y.konst = nil
		y = b.spill(y, "zero")
	}
	if x.untyped && y.untyped {
		x.code = b.typed(x)
	}
	result := value{code: paren(x.code) + " " + op + " " + paren(y.code), typ: t}
	switch {
	case isComparison(op):
		result.typ = named("boolean")
	case op == "%" && t.isFloat():
		result.code = "math.Mod(" + b.number(x, named("double")).code + ", " + b.number(y, named("double")).code + ")"
		result.typ = named("double")
		return b.number(result, t)
	}
	return result
}

// operandType is promote, but avoids conversions that cannot change the result.
// Lengths and positions stay Go's int as long as they cannot overflow 32 bits.
func operandType(op string, x, y value) *typ {
	fits := func(k value, t *typ) bool {
		n, ok := k.konst.(int64)
		return ok && k.typ.rank() <= 3 && wrap(n, t) == n && (isComparison(op) || -1<<16 < n && n < 1<<16)
	}
	for _, pair := range [][2]value{{x, y}, {y, x}} {
		t, other := pair[0].typ.bare(), pair[1]
		switch {
		case t.is("idx") && isComparison(op) && other.typ.rank() == 3:
			return t
		case t.is("idx") && strings.Contains("+-/%", op) && (other.typ.is("idx") || fits(other, t)):
			return t
		case t.is("char", "byte", "short") && isComparison(op) && (other.typ.class == t.class || fits(other, t)):
			return t
		}
	}
	return promote(x.typ, y.typ)
}

// emptyTest spares counting a string's characters to learn whether it has any.
func emptyTest(op string, x, y value) (value, bool) {
	s, isLength := unwrap(x.code, "java.Length")
	k, _ := y.konst.(int64)
	if y.konst != k || !isLength || k != 0 && k != 1 {
		return value{}, false
	}
	test := [2]map[string]string{{"==": "==", "<=": "==", "!=": "!=", ">": "!="}, {"<": "==", ">=": "!="}}[k][op]
	return value{code: paren(s) + " " + test + ` ""`, typ: named("boolean")}, test != ""
}

func (b *body) eagerLogical(op string, x, y value) value {
	y = b.convert(y, named("boolean"))
	if op == "&" || op == "|" {
		if y.acts || !isCheap(y.code) {
			x, y = b.spill(x, "left"), b.spill(y, "right")
		}
		op += op
	} else if k, ok := y.konst.(bool); ok {
		if k == (op == "==") {
			return x
		}
		return negation(x)
	}
	return value{
		code: paren(x.code) + " " + strings.Replace(op, "^", "!=", 1) + " " + paren(y.code),
		typ:  named("boolean"),
	}
}

func (b *body) shift(op string, x, y value) value {
	t := promote(x.typ, x.typ)
	mask, unsigned := int64(31), "uint32"
	if t.is("long") {
		mask, unsigned = 63, "uint64"
	}
	x = b.number(x, t)
	if k, ok := y.konst.(int64); !ok {
		y.code = paren(y.code) + " & " + constant(mask, t).code
	} else if k&mask != k {
		y = constant(k&mask, t)
	}
	if x.konst != nil && y.konst != nil {
		v, _ := foldConstants(op, x, y, t)
		return v
	}
	if op != ">>>" {
		return value{code: paren(b.typed(x)) + " " + op + " " + paren(y.code), typ: t}
	}
	if x.konst != nil {
		x.konst = nil
		x = b.spill(x, "bits")
	}
	return value{code: b.valueType(t) + "(" + unsigned + "(" + x.code + ") >> " + paren(y.code) + ")", typ: t}
}

func (b *body) concatenate(x, y value) value {
	constantOnly := b.constantOnly
	b.constantOnly = x.konst != nil && y.konst != nil
	v := b.then([]value{b.text(x)}, func() value { return b.text(y) })
	b.constantOnly = constantOnly
	x, y = v[0], v[1]
	switch {
	case x.code == `""`:
		return y
	case y.code == `""`:
		return x
	}
	// only + can be at the top of a string
	sum := value{code: x.code + " + " + y.code, typ: named("String"), notNull: true}
	if x.konst != nil && y.konst != nil {
		sum.konst = x.konst.(string) + y.konst.(string)
	}
	return sum
}

// identical is == or != on references.
func (b *body) identical(op string, x, y value) value {
	switch {
	case y.typ.is("null"):
		return b.nullTest(x, op)
	case x.typ.is("null"):
		return b.nullTest(y, op)
	case x.typ.class.isEnum() || x.typ.form().has("interned"):
		v := b.equalValues(x, y)
		if op == "!=" {
			return negation(v)
		}
		return v
	case x.typ.class.isValue() || y.typ.class.isValue() || x.typ.is("Array") || x.typ.isPlain():
		b.fail("%s on a %s asks whether two objects are the same, which Go's values cannot tell; equals is probably meant",
			op, x.typ)
	}
	return value{code: paren(x.code) + " " + op + " " + paren(y.code), typ: named("boolean")}
}

// equalValues compares two values of a class whose equals is Go's ==. Either may be null.
func (b *body) equalValues(x, y value) value {
	result := value{typ: named("boolean"), acts: x.acts || y.acts}
	for _, v := range []*value{&x, &y} {
		if !v.notNull {
			b.note(v.typ.cell, tested)
		}
		if !b.mayBeNull(*v) {
			*v = b.deref(*v)
		}
	}
	switch {
	case x.pointer && y.pointer:
		result.code = "java.Equal(" + x.code + ", " + y.code + ")"
	case x.pointer:
		result.code = "java.Is(" + x.code + ", " + y.code + ")"
	case y.pointer:
		result.code = "java.Is(" + y.code + ", " + x.code + ")"
	case x.konst != nil && y.konst == nil:
		result.code = paren(y.code) + " == " + paren(x.code)
	default:
		result.code = paren(x.code) + " == " + paren(y.code)
	}
	return result
}

// nullTest compares v with null.
func (b *body) nullTest(v value, op string) value {
	b.note(v.typ.cell, tested)
	if v.typ.is("null") {
		return boolConstant(op == "==")
	}
	if v.pointer || !v.typ.class.isValue() {
		return value{code: paren(v.code) + " " + op + " nil", typ: named("boolean"), acts: v.acts}
	}
	if c := v.typ.cell; c != nil && c.nullable && c.tested && !c.pointer {
		b.fail("this %s may be null, but shares its type with one that the library makes; use another variable", v.typ)
	}
	b.discard(v)
	return boolConstant(op == "!=")
}
