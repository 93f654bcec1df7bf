package javalang

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// AppendDouble appends f as Double.toString writes it: 1.0, 0.001, 1.0E-4,
// 1.0E7, NaN, Infinity.
//
// The digits are those of Java 8 to 18, the versions that Hadoop runs on. They
// always read back as f, but are not always the fewest that do: 2e23 is
// 1.9999999999999998E23.
func AppendDouble(dst []byte, f float64) []byte { return appendFloating(dst, f, 64) }

// AppendFloat appends f as Float.toString writes it. See [AppendDouble].
func AppendFloat(dst []byte, f float32) []byte { return appendFloating(dst, float64(f), 32) }

// FormatDouble is Double.toString. See [AppendDouble].
func FormatDouble(f float64) string { return string(AppendDouble(make([]byte, 0, 32), f)) }

// FormatFloat is Float.toString. See [AppendDouble].
func FormatFloat(f float32) string { return string(AppendFloat(make([]byte, 0, 32), f)) }

func appendFloating(dst []byte, f float64, size int) []byte {
	if math.IsNaN(f) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case f == 0:
		return append(dst, "0.0"...)
	case math.IsInf(f, 0):
		return append(dst, "Infinity"...)
	}
	var d Decimal
	d.Set(f, size, false)
	digits := d.Digits[:d.N]
	switch {
	case d.Point <= -3 || d.Point >= 8:
		dst = appendFraction(append(dst, digits[0]), digits[1:])
		return strconv.AppendInt(append(dst, 'E'), int64(d.Point-1), 10)
	case d.Point <= 0:
		return append(append(dst, "0.00"[:2-d.Point]...), digits...)
	case d.Point >= d.N:
		return append(append(append(dst, digits...), "0000000"[:d.Point-d.N]...), ".0"...)
	}
	return appendFraction(append(dst, digits[:d.Point]...), digits[d.Point:])
}

func appendFraction(dst, digits []byte) []byte {
	if len(digits) == 0 {
		return append(dst, ".0"...)
	}
	return append(append(dst, '.'), digits...)
}

// A Decimal is the number 0.Digits[:N] × 10^Point.
type Decimal struct {
	Digits [32]byte
	N      int
	Point  int
}

// Set gives d the digits that Java finds for f, which is positive and finite.
//
// Java prints a small integer whole. For any other number it follows Steele
// and White: f/10^k is a fraction r/s, known to within a margin m/s, and
// digits are peeled off until the rest lies within the margin of 0 or 1. The
// result depends on the width of the integers that hold r, s and m, because
// the narrow ones overflow, so the choice of width below is part of the rule.
func (d *Decimal) Set(f float64, size int, twoDigits bool) {
	frac, exp := math.Frexp(f)
	exp-- // 2^exp <= f < 2^(exp+1)
	precision := min(53, exp+1075)
	if size == 32 {
		precision = min(24, exp+150)
	}
	odd := uint64(frac * (1 << 53))
	odd >>= bits.TrailingZeros64(odd)
	width := bits.Len64(odd)
	if exp >= width-1 && exp <= 62 {
		d.setInteger(uint64(f), exp-precision-1)
		return
	}

	k := int(math.Floor(float64((2*frac-1.5)*0.289529654) + 0.176091259 + float64(float64(exp)*0.301029995663981)))
	r5, s5 := max(0, -k), max(0, k)
	r2, s2, m2 := r5+exp-width+1, s5, r5+exp-precision
	if width == 1 { // the gap below a power of two is half as wide
		m2--
	}
	least := min(r2, s2, m2)
	r2, s2, m2 = r2-least, s2-least, m2-least

	d.Point = k + 1
	switch need := max(width+r2+bitsOfPow5(r5), s2+1+bitsOfPow5(s5+1)); {
	case need < 32:
		peel(d, int32(odd*pow5(r5)<<r2), int32(pow5(s5)<<s2), int32(pow5(r5)<<m2), twoDigits)
	case need < 64:
		peel(d, int64(odd*pow5(r5)<<r2), int64(pow5(s5)<<s2), int64(pow5(r5)<<m2), twoDigits)
	case exp < 0 && width > 1 && precision >= 24 && (size == 32 || precision == 53):
		d.setShortest(f, size) // no quirk applies, and this is far faster
	default:
		r := BigPow(r5, r2)
		d.peelBig(r.Mul(r, new(big.Int).SetUint64(odd)), BigPow(s5, s2), BigPow(r5, m2), twoDigits)
	}
}

// setInteger sets d to n, less the digits that its lowest noise bits cover.
func (d *Decimal) setInteger(n uint64, noise int) {
	dropped, unit := 0, uint64(1)
	for noise > 1 && unit*10 <= 1<<noise {
		dropped, unit = dropped+1, unit*10
	}
	d.N = len(strconv.AppendUint(d.Digits[:0], (n+unit/2)/unit, 10))
	d.Point = d.N + dropped
	for d.Digits[d.N-1] == '0' {
		d.N--
	}
}

func (d *Decimal) setShortest(f float64, size int) {
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], f, 'e', -1, size)
	i := 0
	for ; text[i] != 'e'; i++ {
		if text[i] != '.' {
			d.Digits[d.N] = text[i]
			d.N++
		}
	}
	exp, _ := strconv.Atoi(string(text[i+1:]))
	d.Point = exp + 1
}

func peel[T int32 | int64](d *Decimal, r, s, m T, twoDigits bool) {
	for first := true; ; first = false {
		digit := byte(r / s)
		r, m = r%s*10, m*10
		low, high := r < m, r+m > s*10
		if m <= 0 && !first {
			low, high = true, true
		}
		if d.push(digit, first, low, high, twoDigits) {
			d.round(low, high, int64(r<<1-s*10))
			return
		}
	}
}

func (d *Decimal) peelBig(r, s, m *big.Int, twoDigits bool) {
	var digit, sum big.Int
	ten := big.NewInt(10)
	one := new(big.Int).Mul(s, ten)
	for first := true; ; first = false {
		digit.QuoRem(r, s, r)
		r.Mul(r, ten)
		m.Mul(m, ten)
		low, high := r.Cmp(m) < 0, sum.Add(r, m).Cmp(one) >= 0
		if d.push(byte(digit.Int64()), first, low, high, twoDigits) {
			d.round(low, high, int64(sum.Lsh(r, 1).Cmp(one)))
			return
		}
	}
}

// push adds a digit and reports whether it is the last. Low and high say that
// the rest is within the margin of 0 and of 1.
func (d *Decimal) push(digit byte, first, low, high, twoDigits bool) bool {
	if first && digit == 0 && !high {
		d.Point-- // the estimate was one too high
	} else {
		d.Digits[d.N] = '0' + digit
		d.N++
	}
	if first && (twoDigits || d.Point < -2 || d.Point > 8) {
		return false
	}
	return low || high
}

// round settles the last digit; excess has the sign of the rest minus one half.
func (d *Decimal) round(low, high bool, excess int64) {
	if high && (!low || excess > 0 || excess == 0 && d.Digits[d.N-1]%2 == 1) {
		d.increment()
	}
}

// increment adds one to the last digit.
func (d *Decimal) increment() {
	i := d.N - 1
	for ; i > 0 && d.Digits[i] == '9'; i-- {
		d.Digits[i] = '0'
	}
	if d.Digits[i] == '9' {
		d.Digits[0] = '1'
		d.Point++
	} else {
		d.Digits[i]++
	}
}

func pow5(n int) uint64 {
	p := uint64(1)
	for range n {
		p *= 5
	}
	return p
}

// bitsOfPow5 is about the number of bits in 5^n.
func bitsOfPow5(n int) int {
	if n > 26 {
		return 3 * n
	}
	return bits.Len64(pow5(n) - 1)
}

// BigPow returns 5^fives × 2^twos.
func BigPow(fives, twos int) *big.Int {
	p := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(fives)), nil)
	return p.Lsh(p, uint(twos))
}

// RoundHalfUp keeps n digits.
func (d *Decimal) RoundHalfUp(n int) {
	if n >= d.N {
		return
	}
	up := n >= 0 && d.Digits[n] >= '5'
	d.N = max(n, 0)
	if up && n == 0 {
		d.Digits[0], d.N, d.Point = '1', 1, d.Point+1
	} else if up {
		d.increment()
	}
}

// Fixed writes d with the given number of places after the point.
func (d *Decimal) Fixed(places int) string {
	b := make([]byte, 0, 32)
	for i := min(0, d.Point-1); i < d.Point+places; i++ {
		if i == d.Point {
			b = append(b, '.')
		}
		if 0 <= i && i < d.N {
			b = append(b, d.Digits[i])
		} else {
			b = append(b, '0')
		}
	}
	return string(b)
}
