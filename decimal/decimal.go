// Package decimal is SQL's DECIMAL: exact numbers of up to 38 digits, as Parquet,
// ORC and Avro store them.
//
// A [Decimal] is a plain value with no pointer in it, so reading and adding
// millions of them allocates nothing. It can be a field of a row, a key or a value.
package decimal

import (
	"errors"
	"math"
	"math/big"
	"math/bits"
)

// MaxDigits is the most digits that a Decimal has, and the most after its point.
const MaxDigits = 38

// ErrRange says that a number needs more than [MaxDigits] digits. Arithmetic
// panics with it, as it does on division by zero, and so fails the task.
var ErrRange = errors.New("the decimal needs more than 38 digits")

// A Decimal is an integer and a scale, which is the number of its digits that
// follow the point: 12.50 is 1250 at scale 2. The zero value is 0.
//
// 12.5 and 12.50 are one key in a job and equal by [Decimal.Compare], but
// differ by ==.
type Decimal struct {
	lo    uint64 // With hi, the integer in two's complement.
	hi    int64
	scale int32
}

// New returns unscaled / 10^scale. It panics unless the scale is from 0 to 38.
func New(unscaled int64, scale int) Decimal {
	if uint(scale) > MaxDigits {
		panic(ErrRange)
	}
	return Decimal{uint64(unscaled), unscaled >> 63, int32(scale)}
}

// FromBits is like [New] for an integer of 128 bits, in two's complement.
func FromBits(hi int64, lo uint64, scale int) (Decimal, error) {
	d := Decimal{lo, hi, int32(scale)}
	if uint(scale) > MaxDigits || !d.small() && !d.Fits(MaxDigits) {
		return Decimal{}, ErrRange
	}
	return d, nil
}

// FromBig is like [New] for any integer and scale. It drops zeros at the end if
// the number fits in no other way.
func FromBig(unscaled *big.Int, scale int) (Decimal, error) {
	n := new(big.Int).Set(unscaled)
	switch {
	case n.Sign() == 0:
		return New(0, min(max(scale, 0), MaxDigits)), nil
	case scale < -MaxDigits:
		return Decimal{}, ErrRange
	case scale < 0:
		n.Mul(n, bigPower(-scale))
		scale = 0
	}
	limit, ten, rest := bigPower(MaxDigits), big.NewInt(10), new(big.Int)
	for ; scale > MaxDigits || n.CmpAbs(limit) >= 0; scale-- {
		n.QuoRem(n, ten, rest)
		if scale == 0 || rest.Sign() != 0 {
			return Decimal{}, ErrRange
		}
	}
	lo := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	return Decimal{lo, n.Rsh(n, 64).Int64(), int32(scale)}, nil
}

// Scale returns the number of digits after the point.
func (d Decimal) Scale() int { return int(d.scale) }

// Bits returns the unscaled integer, in two's complement.
func (d Decimal) Bits() (hi int64, lo uint64) { return d.hi, d.lo }

// Unscaled returns the unscaled integer, and whether an int64 holds it.
func (d Decimal) Unscaled() (int64, bool) { return int64(d.lo), d.small() }

func (d Decimal) small() bool { return d.hi == int64(d.lo)>>63 }

func (d Decimal) big() *big.Int {
	n := big.NewInt(d.hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(d.lo))
}

// Rat returns d as a fraction.
func (d Decimal) Rat() *big.Rat { return new(big.Rat).SetFrac(d.big(), bigPower(d.Scale())) }

// Float64 returns the float that is nearest to d.
func (d Decimal) Float64() float64 {
	if n := int64(d.lo); d.small() && -1<<53 < n && n < 1<<53 && d.scale <= 22 { // Both operands are exact.
		return float64(n) / math.Pow10(d.Scale())
	}
	f, _ := d.Rat().Float64()
	return f
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	switch {
	case d.hi < 0:
		return -1
	case d.hi == 0 && d.lo == 0:
		return 0
	}
	return 1
}

// Fits reports whether the unscaled integer has at most so many digits.
func (d Decimal) Fits(precision int) bool {
	size, limit := d.Abs(), powers[min(max(precision, 0), MaxDigits)]
	return uint64(size.hi) < limit.hi || uint64(size.hi) == limit.hi && size.lo < limit.lo
}

type uint128 struct{ hi, lo uint64 }

var powers = func() (p [MaxDigits + 1]uint128) {
	p[0].lo = 1
	for i := 1; i < len(p); i++ {
		carry, lo := bits.Mul64(p[i-1].lo, 10)
		p[i] = uint128{10*p[i-1].hi + carry, lo}
	}
	return p
}()

func bigPower(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

func must(d Decimal, err error) Decimal {
	if err != nil {
		panic(err)
	}
	return d
}
