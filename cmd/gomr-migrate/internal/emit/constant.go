package emit

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/java"
)

// Go computes with constants exactly, where Java wraps and rounds at each step. So
// every constant expression is worked out here by Java's rules, and keeps its
// written form only if Go would get the same.

// constant returns the value k, of type t, as a literal.
func constant(k any, t *types.Type) value {
	v := value{constant: k, typ: t, notNull: true}
	switch k := k.(type) {
	case bool:
		v.code = strconv.FormatBool(k)
	case string:
		v.code = gocode.Quote(k)
	case int64:
		v.code, v.untyped = strconv.FormatInt(k, 10), true
		if t.Is("char") && !utf16.IsSurrogate(rune(k)) {
			v.code = strconv.QuoteRune(rune(k))
		}
	case float64:
		return floatConstant(k, t)
	}
	return v
}

func stringConstant(s string) value { return constant(s, types.Named("String")) }

func boolConstant(b bool) value { return constant(b, types.Named("boolean")) }

func floatConstant(f float64, t *types.Type) value {
	v, bits := value{typ: t}, 64
	if t.Is("float") {
		f, bits = float64(float32(f)), 32
	}
	switch {
	case math.IsNaN(f):
		v.code = "math.NaN()"
	case math.IsInf(f, 0):
		v.code = "math.Inf(" + strconv.Itoa(int(math.Copysign(1, f))) + ")"
	case f == 0 && math.Signbit(f):
		v.code = "math.Copysign(0, -1)"
	default:
		v.constant, v.untyped, v.code = f, true, strconv.FormatFloat(f, 'g', -1, bits)
		if size := math.Abs(f); size >= 1e-5 && size < 1e15 {
			v.code = strconv.FormatFloat(f, 'f', -1, bits)
		}
		if !strings.ContainsAny(v.code, ".e") {
			v.code += ".0"
		}
		return v
	}
	if bits == 32 {
		v.code = "float32(" + v.code + ")"
	}
	return v
}

// wrap cuts n to the width of an integral type.
func wrap(n int64, t *types.Type) int64 {
	switch t.Class.Name {
	case "byte":
		return int64(int8(n))
	case "octet":
		return int64(byte(n))
	case "short":
		return int64(int16(n))
	case "char":
		return int64(uint16(n))
	case "int", "idx":
		return int64(int32(n))
	}
	return n
}

// castConstant converts a numeric constant to another primitive type.
func castConstant(v value, to *types.Type) value {
	var result value
	switch k := v.constant.(type) {
	case int64:
		switch {
		case to.Is("float"):
			result = constant(float64(float32(k)), to)
		case to.Is("double"):
			result = constant(float64(k), to)
		default:
			result = constant(wrap(k, to), to)
		}
		// Keep the spelling: a name, a character or hexadecimal.
		if result.constant == k || result.constant == float64(k) && gocode.IsName(v.code) {
			result.code = v.code
		}
	case float64:
		switch {
		case to.IsFloat():
			result = constant(k, to)
		case to.Is("long"):
			result = constant(java.Long(k), to)
		default:
			result = constant(wrap(int64(java.Int(k)), to), to)
		}
	}
	return result
}

// foldConstants computes x op y for constants of one type, t. It reports false if Java
// would throw.
func foldConstants(op string, x, y value, t *types.Type) (value, bool) {
	var order int
	switch a := x.constant.(type) {
	case int64:
		c := y.constant.(int64)
		if !isComparison(op) {
			return foldIntegers(op, x, y, t)
		}
		order = big.NewInt(a).Cmp(big.NewInt(c))
	case float64:
		c := y.constant.(float64)
		if !isComparison(op) {
			return constant(map[string]float64{"+": a + c, "-": a - c, "*": a * c, "/": a / c, "%": math.Mod(a, c)}[op], t), true
		}
		order = java.CompareFloat(a, c)
	}
	return boolConstant(map[string]bool{
		"==": order == 0, "!=": order != 0, "<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0,
	}[op]), true
}

func foldIntegers(op string, x, y value, t *types.Type) (value, bool) {
	a, c, exact := big.NewInt(x.constant.(int64)), big.NewInt(y.constant.(int64)), new(big.Int)
	switch op {
	case "/", "%":
		if c.Sign() == 0 {
			return value{}, false
		}
		q, r := exact.QuoRem(a, c, new(big.Int))
		if op == "%" {
			exact = r
		} else {
			exact = q
		}
	case "<<":
		exact.Lsh(a, uint(c.Int64()))
	case ">>":
		exact.Rsh(a, uint(c.Int64()))
	case ">>>":
		bits := uint64(a.Int64())
		if !t.Is("long") {
			bits = uint64(uint32(bits))
		}
		return constant(wrap(int64(bits>>c.Int64()), t), t), true
	default:
		map[string]func(a, b *big.Int) *big.Int{
			"+": exact.Add, "-": exact.Sub, "*": exact.Mul, "&": exact.And, "|": exact.Or, "^": exact.Xor,
		}[op](a, c)
	}
	low := new(big.Int).And(exact, new(big.Int).SetUint64(math.MaxUint64))
	v := constant(wrap(int64(low.Uint64()), t), t)
	if exact.IsInt64() && v.constant == exact.Int64() {
		v.code = gocode.Paren(x.code) + " " + op + " " + gocode.Paren(y.code)
	}
	return v, true
}

// typed returns v's code for a place where Go would give a number its default type.
func (b *body) typed(v value) string {
	if !v.untyped || v.pointer {
		return v.code
	}
	t := b.valueType(v.typ)
	if _, err := strconv.ParseFloat(v.code, 64); err == nil &&
		(t == "int" || t == "float64" && strings.ContainsAny(v.code, ".e")) {
		return v.code
	}
	return t + "(" + v.code + ")"
}

func constantText(v value) string {
	switch k := v.constant.(type) {
	case int64:
		if v.typ.Is("char") {
			return java.FromChars(uint16(k))
		}
	case float64:
		if v.typ.Is("float") {
			return java.FormatFloat(float32(k))
		}
	}
	return java.ValueOf(v.constant)
}
