package decimal

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Each operation first tries machine words, which serve nearly all real data, and
// otherwise leaves the work to package big.

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	lo, borrow := bits.Sub64(0, d.lo, 0)
	return Decimal{lo, -d.hi - int64(borrow), d.scale}
}

// Abs returns d without its sign.
func (d Decimal) Abs() Decimal {
	if d.hi < 0 {
		return d.Neg()
	}
	return d
}

// roomy reports whether d is below 2^125 in size, so that the sum of two such
// numbers has at most 38 digits.
func (d Decimal) roomy() bool { return uint64(d.hi+1<<61) < 1<<62 }

// Add returns d + e, at the larger of their scales.
func (d Decimal) Add(e Decimal) Decimal {
	if d.scale != e.scale || !d.roomy() || !e.roomy() {
		return d.addUnlike(e)
	}
	lo, carry := bits.Add64(d.lo, e.lo, 0)
	return Decimal{lo, d.hi + e.hi + int64(carry), d.scale}
}

func (d Decimal) addUnlike(e Decimal) Decimal {
	if x, y, ok := align(d, e); ok && x.roomy() && y.roomy() {
		return x.Add(y)
	}
	scale := max(d.Scale(), e.Scale())
	return must(FromBig(new(big.Int).Add(d.bigAt(scale), e.bigAt(scale)), scale))
}

// align brings two numbers to one scale, if machine words can.
func align(d, e Decimal) (x, y Decimal, ok bool) {
	if d.scale < e.scale {
		d, ok = d.widen(e.scale)
		return d, e, ok
	}
	e, ok = e.widen(d.scale)
	return d, e, ok
}

// widen returns d at a scale that is no smaller, if machine words can.
func (d Decimal) widen(scale int32) (Decimal, bool) {
	by := scale - d.scale
	if by == 0 || !d.small() || by > 18 {
		return d, by == 0
	}
	return product(int64(d.lo), int64(powers[by].lo), scale), true
}

// product is at most 2^126 in size, which has 38 digits.
func product(a, b int64, scale int32) Decimal {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Decimal{lo, int64(hi) - a>>63&b - b>>63&a, scale}
}

func (d Decimal) bigAt(scale int) *big.Int {
	n := d.big()
	return n.Mul(n, bigPower(scale-d.Scale()))
}

// Sub returns d - e, at the larger of their scales.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Neg()) }

// Mul returns d × e, at the sum of their scales.
func (d Decimal) Mul(e Decimal) Decimal {
	scale := d.scale + e.scale
	if d.small() && e.small() && scale <= MaxDigits {
		return product(int64(d.lo), int64(e.lo), scale)
	}
	return must(FromBig(new(big.Int).Mul(d.big(), e.big()), int(scale)))
}

// Div returns d / e at a scale, with a half rounded away from zero, as in SQL.
func (d Decimal) Div(e Decimal, scale int) Decimal {
	if uint(scale) > MaxDigits {
		panic(ErrRange)
	}
	dividend, divisor := d.bigAt(d.Scale()+e.Scale()+scale), e.bigAt(e.Scale()+d.Scale())
	quotient, rest := new(big.Int).QuoRem(dividend, divisor, new(big.Int))
	if rest.Lsh(rest, 1).CmpAbs(divisor) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(d.Sign()*e.Sign())))
	}
	return must(FromBig(quotient, scale))
}

// Round returns d at a scale, with a half rounded away from zero.
func (d Decimal) Round(scale int) Decimal {
	if e, exact := d.Rescale(scale); exact {
		return e
	}
	return d.Div(New(1, 0), scale)
}

// Rescale returns the same number at another scale, and whether there is one.
func (d Decimal) Rescale(scale int) (Decimal, bool) {
	switch by := d.Scale() - scale; {
	case uint(scale) > MaxDigits:
		return d, false
	case by <= 0:
		if e, ok := d.widen(int32(scale)); ok {
			return e, true
		}
		e, err := FromBig(d.bigAt(scale), scale)
		return e, err == nil && e.Scale() == scale
	case d.small() && by <= 18:
		n, power := int64(d.lo), int64(powers[by].lo)
		return New(n/power, scale), n%power == 0
	default:
		n, rest := new(big.Int).QuoRem(d.big(), bigPower(by), new(big.Int))
		return must(FromBig(n, scale)), rest.Sign() == 0
	}
}

// Compare returns -1, 0 or 1 as d is less than, equal to or more than e.
func (d Decimal) Compare(e Decimal) int {
	if d.scale != e.scale {
		return d.compareUnlike(e)
	}
	if d.hi != e.hi {
		return cmp.Compare(d.hi, e.hi)
	}
	return cmp.Compare(d.lo, e.lo)
}

func (d Decimal) compareUnlike(e Decimal) int {
	if x, y, ok := align(d, e); ok {
		return x.Compare(y)
	}
	scale := max(d.Scale(), e.Scale())
	return d.bigAt(scale).Cmp(e.bigAt(scale))
}
