package java

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A RoundingMode is a java.math.RoundingMode.
type RoundingMode int32

// The rounding modes, with Java's ordinals.
const (
	RoundUp RoundingMode = iota
	RoundDown
	RoundCeiling
	RoundFloor
	RoundHalfUp
	RoundHalfDown
	RoundHalfEven
	RoundUnnecessary
)

// A BigDecimal is a java.math.BigDecimal: an integer divided by 10^scale. It is
// immutable.
type BigDecimal struct {
	unscaled *big.Int
	scale    int
}

// maxScale bounds the exponent of a parsed number, which sets the size of results.
const maxScale = 1 << 20

// NewBigDecimal returns unscaled / 10^scale.
func NewBigDecimal(unscaled int64, scale int) *BigDecimal {
	return &BigDecimal{big.NewInt(unscaled), scale}
}

// ParseBigDecimal is new BigDecimal(s).
func ParseBigDecimal(s string) (*BigDecimal, error) {
	digits, exponent, scientific := strings.Cut(strings.ToUpper(s), "E")
	if !scientific {
		exponent = "0"
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	n, ok := new(big.Int).SetString(whole+fraction, 10)
	exp, err := strconv.Atoi(exponent)
	if !ok || err != nil || exp < -maxScale || exp > maxScale || strings.ContainsAny(fraction, "+-") {
		return nil, numberError(s)
	}
	return &BigDecimal{n, len(fraction) - exp}, nil
}

// ExactBigDecimal is new BigDecimal(f): every digit of the binary fraction.
func ExactBigDecimal(f float64) *BigDecimal {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		panic(NewException("NumberFormatException", "Infinite or NaN"))
	}
	r := new(big.Rat).SetFloat64(f)
	scale := r.Denom().BitLen() - 1
	return &BigDecimal{new(big.Int).Mul(r.Num(), javalang.BigPow(scale, 0)), scale}
}

// Sign is signum.
func (d *BigDecimal) Sign() int { return d.unscaled.Sign() }

// Scale returns the number of digits after the point.
func (d *BigDecimal) Scale() int { return d.scale }

// Neg returns -d.
func (d *BigDecimal) Neg() *BigDecimal { return &BigDecimal{new(big.Int).Neg(d.unscaled), d.scale} }

// Abs returns |d|.
func (d *BigDecimal) Abs() *BigDecimal { return &BigDecimal{new(big.Int).Abs(d.unscaled), d.scale} }

// Add returns d+e.
func (d *BigDecimal) Add(e *BigDecimal) *BigDecimal {
	scale := max(d.scale, e.scale)
	return &BigDecimal{new(big.Int).Add(shift(d.unscaled, scale-d.scale), shift(e.unscaled, scale-e.scale)), scale}
}

// Sub returns d-e.
func (d *BigDecimal) Sub(e *BigDecimal) *BigDecimal { return d.Add(e.Neg()) }

// Mul returns d×e.
func (d *BigDecimal) Mul(e *BigDecimal) *BigDecimal {
	return &BigDecimal{new(big.Int).Mul(d.unscaled, e.unscaled), d.scale + e.scale}
}

// Cmp is compareTo.
func (d *BigDecimal) Cmp(e *BigDecimal) int { return d.Sub(e).Sign() }

// Equal is equals, for which 1.0 and 1.00 differ.
func (d *BigDecimal) Equal(e *BigDecimal) bool {
	return e != nil && d.scale == e.scale && d.Cmp(e) == 0
}

// shift returns n×10^places, or n if places is not positive.
func shift(n *big.Int, places int) *big.Int {
	if places <= 0 {
		return n
	}
	p := javalang.BigPow(places, places)
	return p.Mul(p, n)
}

// Div returns d/e, rounded to the given scale.
func (d *BigDecimal) Div(e *BigDecimal, scale int, mode RoundingMode) *BigDecimal {
	throwUnless(RoundUp <= mode && mode <= RoundUnnecessary, "IllegalArgumentException", "Invalid rounding mode")
	if e.Sign() == 0 {
		panic(NewException("ArithmeticException", "/ by zero"))
	}
	places := scale - d.scale + e.scale
	divisor := shift(e.unscaled, -places)
	q, r := new(big.Int).QuoRem(shift(d.unscaled, places), divisor, new(big.Int))
	if r.Sign() == 0 {
		return &BigDecimal{q, scale}
	}
	if mode == RoundUnnecessary {
		panic(NewException("ArithmeticException", "Rounding necessary"))
	}
	sign, half := d.Sign()*e.Sign(), r.Lsh(r, 1).CmpAbs(divisor)
	if mode == RoundUp || mode == RoundCeiling && sign > 0 || mode == RoundFloor && sign < 0 ||
		mode >= RoundHalfUp && half > 0 ||
		half == 0 && (mode == RoundHalfUp || mode == RoundHalfEven && q.Bit(0) == 1) {
		q.Add(q, big.NewInt(int64(sign)))
	}
	return &BigDecimal{q, scale}
}

// SetScale returns d with the given number of digits after the point.
func (d *BigDecimal) SetScale(scale int, mode RoundingMode) *BigDecimal {
	return d.Div(NewBigDecimal(1, 0), scale, mode)
}

// MovePoint is movePointRight; a negative n moves it left.
func (d *BigDecimal) MovePoint(n int) *BigDecimal {
	if n == 0 {
		return d
	}
	return &BigDecimal{shift(d.unscaled, n-d.scale), max(0, d.scale-n)}
}

// StripZeros is stripTrailingZeros.
func (d *BigDecimal) StripZeros() *BigDecimal {
	if d.Sign() == 0 {
		return NewBigDecimal(0, 0)
	}
	digits := d.unscaled.String()
	return d.SetScale(d.scale-len(digits)+len(strings.TrimRight(digits, "0")), RoundDown)
}

// Float64 is doubleValue.
func (d *BigDecimal) Float64() float64 { return Must(ParseDouble(d.String())) }

// Int64 is longValue.
func (d *BigDecimal) Int64() int64 { return d.SetScale(0, RoundDown).unscaled.Int64() }

// PlainString is toPlainString.
func (d *BigDecimal) PlainString() string {
	digits, negative := strings.CutPrefix(shift(d.unscaled, -d.scale).String(), "-")
	if d.scale > 0 {
		digits = strings.Repeat("0", max(0, d.scale+1-len(digits))) + digits
		digits = digits[:len(digits)-d.scale] + "." + digits[len(digits)-d.scale:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

// String is toString, which has an exponent if the scale is negative or the
// number is below 0.000001.
func (d *BigDecimal) String() string {
	places := len(strings.TrimPrefix(d.unscaled.String(), "-")) - 1
	if exp := places - d.scale; d.scale < 0 || exp < -6 {
		return fmt.Sprintf("%sE%+d", (&BigDecimal{d.unscaled, places}).PlainString(), exp)
	}
	return d.PlainString()
}
