package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/java"
)

// An operatorWriter writes the expressions that call no method: literals, operators, casts, assignments and arrays.
type operatorWriter struct{ *body }

func isComparison(op string) bool {
	return slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, op)
}

func isShift(op string) bool { return op == "<<" || op == ">>" || op == ">>>" }

// promote returns the type in which Java computes with two numbers.
func promote(x, y *types.Type) *types.Type {
	return types.Named([]string{"int", "long", "float", "double"}[max(x.Rank(), y.Rank(), 3)-3])
}

func (b operatorWriter) unary(n *syntax.Node) value {
	op, v := syntax.Operator(n), b.unbox(b.expr(n.Get("operand"), nil))
	if op == "!" {
		return negation(b.convert(v, types.Named("boolean")))
	}
	if !v.typ.Is("idx") {
		v = b.convert(v, promote(v.typ, v.typ))
	}
	code := map[string]string{"+": "", "-": "-", "~": "^"}[op] + gocode.Paren(v.code)
	switch k := v.constant.(type) {
	case int64:
		exact := map[string]int64{"+": k, "-": -k, "~": ^k}[op]
		if v = constant(wrap(exact, v.typ), v.typ); v.constant == exact && exact != k {
			v.code = code
		}
		return v
	case float64:
		return constant(map[string]float64{"+": k, "-": -k}[op], v.typ)
	}
	return value{code: code, typ: v.typ.Bare(), untyped: v.untyped}
}

func negation(v value) value {
	if k, ok := v.constant.(bool); ok {
		return boolConstant(!k)
	}
	return value{code: gocode.Negate(v.code), typ: types.Named("boolean"), acts: v.acts}
}

func (b operatorWriter) binary(n *syntax.Node) value {
	op := syntax.Operator(n)
	if op == "&&" || op == "||" {
		return b.logical(n, op)
	}
	if x, y := n.Get("left"), n.Get("right"); x.Calls("getClass") && y.Calls("getClass") {
		return b.sameClass(op, x.Get("object"), y.Get("object"))
	}
	v := b.then(nil, func() value {
		left := b.expr(n.Get("left"), nil)
		if op == "+" && left.typ.Unboxed().Rank() == 0 { // an object becomes text before the right side can change it
			return b.text(left)
		}
		return left
	})
	v = b.then(v, func() value {
		right := b.expr(n.Get("right"), nil)
		if b.unboxesFirst(op, v[0], right) {
			v[0] = b.unbox(v[0])
		}
		return right
	})
	result := b.operate(op, v[0], v[1])
	if p := n.Parent; op == "*" && result.typ.IsFloat() && result.constant == nil &&
		!p.Is("argument_list", "cast_expression") &&
		syntax.Operator(p) != "*" && syntax.Operator(p) != "/" && !isComparison(syntax.Operator(p)) &&
		syntax.Operator(p) != "+" {
		result.code = b.rounded(result)
	}
	return result
}

// unboxesFirst reports whether a catch could notice that Java unboxes the left operand before it evaluates the right.
func (b operatorWriter) unboxesFirst(op string, x, y value) bool {
	identity := (op == "==" || op == "!=") && !y.typ.IsPrimitive()
	return x.pointer && x.typ.Unboxed().Rank() > 0 && y.typ.Unboxed().Rank() > 0 && !identity &&
		b.mayBeNull(x) && b.mayCatch("NullPointerException")
}

// rounded keeps Go from fusing a product with a sum, which would skip a rounding.
func (b operatorWriter) rounded(v value) string { return b.valueType(v.typ) + "(" + v.code + ")" }

func (b operatorWriter) logical(n *syntax.Node, op string) value {
	left, decided := b.condition(n.Get("left")), op == "||"
	if left.constant == decided {
		return left
	}
	var right value
	hoisted := b.capture(func() { right = b.condition(n.Get("right")) })
	switch {
	case left.constant != nil:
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
		return value{code: ok, typ: types.Named("boolean")}
	case right.constant == !decided || left.code == right.code && !left.acts:
		return value{code: left.code, typ: types.Named("boolean")}
	}
	return value{code: gocode.Paren(left.code) + " " + op + " " + gocode.Paren(right.code), typ: types.Named("boolean")}
}

// operate applies a binary operator that evaluates both sides.
func (b operatorWriter) operate(op string, x, y value) value {
	switch {
	case op == "+" && (x.typ.Is("String") || y.typ.Is("String")):
		return b.concatenate(x, y)
	case (op == "==" || op == "!=") && !x.typ.IsPrimitive() && !y.typ.IsPrimitive():
		return b.identical(op, x, y)
	}
	x, y = b.unbox(x), b.unbox(y)
	if x.typ.Is("boolean") {
		return b.eagerLogical(op, x, y)
	}
	if x.typ.Rank() == 0 || y.typ.Rank() == 0 {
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
	product := func(v value) bool {
		return syntax.Operator(v.node) == "*" && syntax.Operator(v.node.Parent) == "+" && v.constant == nil
	}
	for _, v := range []*value{&x, &y} {
		if fused := v.typ.Class == t.Class && t.IsFloat() && product(*v); fused {
			v.code = b.rounded(*v)
		}
		*v = b.number(*v, t)
	}
	if x.constant != nil && y.constant != nil {
		if v, ok := foldConstants(op, x, y, t); ok {
			return v
		}
	}
	if (op == "/" || op == "%") && (y.constant == int64(0) || y.constant == 0.0) { // Go refuses a constant zero
		y.constant = nil
		y = b.spill(y, "zero")
	}
	if x.untyped && y.untyped {
		x.code = b.typed(x)
	}
	result := value{code: gocode.Paren(x.code) + " " + op + " " + gocode.Paren(y.code), typ: t}
	switch {
	case isComparison(op):
		result.typ = types.Named("boolean")
	case op == "%" && t.IsFloat():
		result.code = "math.Mod(" + b.number(x, types.Named("double")).code + ", " + b.number(y,
			types.Named("double")).code + ")"
		result.typ = types.Named("double")
		return b.number(result, t)
	}
	return result
}

// operandType is promote, but avoids conversions that cannot change the result.
// Lengths and positions stay Go's int as long as they cannot overflow 32 bits.
func operandType(op string, x, y value) *types.Type {
	fits := func(k value, t *types.Type) bool {
		n, ok := k.constant.(int64)
		return ok && k.typ.Rank() <= 3 && wrap(n, t) == n && (isComparison(op) || -1<<16 < n && n < 1<<16)
	}
	for _, pair := range [][2]value{{x, y}, {y, x}} {
		t, other := pair[0].typ.Bare(), pair[1]
		switch {
		case t.Is("idx") && isComparison(op) && other.typ.Rank() == 3:
			return t
		case t.Is("idx") && strings.Contains("+-/%", op) && (other.typ.Is("idx") || fits(other, t)):
			return t
		case t.Is("char", "byte", "short") && isComparison(op) && (other.typ.Class == t.Class || fits(other, t)):
			return t
		}
	}
	return promote(x.typ, y.typ)
}

// emptyTest spares counting a string's characters to learn whether it has any.
func emptyTest(op string, x, y value) (value, bool) {
	s, isLength := gocode.Unwrap(x.code, "java.Length")
	k, _ := y.constant.(int64)
	if y.constant != k || !isLength || k != 0 && k != 1 {
		return value{}, false
	}
	test := [2]map[string]string{{"==": "==", "<=": "==", "!=": "!=", ">": "!="}, {"<": "==", ">=": "!="}}[k][op]
	return value{code: gocode.Paren(s) + " " + test + ` ""`, typ: types.Named("boolean")}, test != ""
}

func (b operatorWriter) eagerLogical(op string, x, y value) value {
	y = b.convert(y, types.Named("boolean"))
	if op == "&" || op == "|" {
		if y.acts || !gocode.IsCheap(y.code) {
			x, y = b.spill(x, "left"), b.spill(y, "right")
		}
		op += op
	} else if k, ok := y.constant.(bool); ok {
		if k == (op == "==") {
			return x
		}
		return negation(x)
	}
	return value{
		code: gocode.Paren(x.code) + " " + strings.Replace(op, "^", "!=", 1) + " " + gocode.Paren(y.code),
		typ:  types.Named("boolean"),
	}
}

func (b operatorWriter) shift(op string, x, y value) value {
	t := promote(x.typ, x.typ)
	mask, unsigned := int64(31), "uint32"
	if t.Is("long") {
		mask, unsigned = 63, "uint64"
	}
	x = b.number(x, t)
	if k, ok := y.constant.(int64); !ok {
		y.code = gocode.Paren(y.code) + " & " + constant(mask, t).code
	} else if k&mask != k {
		y = constant(k&mask, t)
	}
	if x.constant != nil && y.constant != nil {
		v, _ := foldConstants(op, x, y, t)
		return v
	}
	if op != ">>>" {
		return value{code: gocode.Paren(b.typed(x)) + " " + op + " " + gocode.Paren(y.code), typ: t}
	}
	if x.constant != nil {
		x.constant = nil
		x = b.spill(x, "bits")
	}
	return value{code: b.valueType(t) + "(" + unsigned + "(" + x.code + ") >> " + gocode.Paren(y.code) + ")", typ: t}
}

func (b operatorWriter) concatenate(x, y value) value {
	constantOnly := b.constantOnly
	b.constantOnly = x.constant != nil && y.constant != nil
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
	sum := value{code: x.code + " + " + y.code, typ: types.Named("String"), notNull: true}
	if x.constant != nil && y.constant != nil {
		sum.constant = x.constant.(string) + y.constant.(string)
		if whole := java.Rejoin(sum.constant.(string)); whole != sum.constant {
			return stringConstant(whole)
		}
		return sum
	}
	// Once for the whole sum will do, unless the call is what makes Go check an index in time.
	inner, ok := gocode.Unwrap(x.code, "java.Rejoin")
	if ok && !b.throwsTooLate(value{code: inner}, y, piece{}) {
		sum.code = inner + " + " + y.code
		return b.rejoined(sum)
	}
	if b.cutsPairs && halvesMayMeet(sum.code) {
		return b.rejoined(sum)
	}
	return sum
}

// identical is == or != on references.
func (b operatorWriter) identical(op string, x, y value) value {
	switch {
	case y.typ.Is("null"):
		return b.nullTest(x, op)
	case x.typ.Is("null"):
		return b.nullTest(y, op)
	case x.typ.Class.IsEnum() || x.typ.Form().Has("interned"):
		v := b.equalValues(x, y)
		if op == "!=" {
			return negation(v)
		}
		return v
	case x.typ.Class.IsValue() || y.typ.Class.IsValue() || x.typ.Is("Array") || x.typ.IsPlain():
		b.fail("%s on a %s asks whether two objects are the same, which Go's values cannot tell; equals is probably meant",
			op, x.typ)
	}
	return value{code: gocode.Paren(x.code) + " " + op + " " + gocode.Paren(y.code), typ: types.Named("boolean")}
}

// equalValues compares two values of a class whose equals is Go's ==. Either may be null.
func (b operatorWriter) equalValues(x, y value) value {
	result := value{typ: types.Named("boolean"), acts: x.acts || y.acts}
	for _, v := range []*value{&x, &y} {
		if !v.notNull {
			b.Note(v.typ.Cell, analyze.Tested)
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
	case x.constant != nil && y.constant == nil:
		result.code = gocode.Paren(y.code) + " == " + gocode.Paren(x.code)
	default:
		result.code = gocode.Paren(x.code) + " == " + gocode.Paren(y.code)
	}
	return result
}

// nullTest compares v with null.
func (b operatorWriter) nullTest(v value, op string) value {
	b.Note(v.typ.Cell, analyze.Tested)
	if v.typ.Is("null") {
		return boolConstant(op == "==")
	}
	if v.pointer || !v.typ.Class.IsValue() {
		return value{code: gocode.Paren(v.code) + " " + op + " nil", typ: types.Named("boolean"), acts: v.acts}
	}
	if c := v.typ.Cell; c != nil && c.Nullable && c.Tested && !c.Pointer {
		b.fail("this %s may be null, but shares its type with one that the library makes; use another variable", v.typ)
	}
	b.discard(v)
	return boolConstant(op == "!=")
}
