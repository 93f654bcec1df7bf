package java

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A DecimalFormat is a java.text.DecimalFormat for formatting, in the en_US
// locale. It rounds a number's exact binary value, by default half to even.
type DecimalFormat struct {
	Rounding RoundingMode
	Grouping bool

	positive, negative       [2]string // prefix and suffix
	minWhole, groupSize      int
	minFraction, maxFraction int
	multiplier               int64
	alwaysPoint              bool
}

// ParseDecimalFormat reads a pattern such as "#,##0.00". For one with an
// exponent the error wraps [errors.ErrUnsupported].
func ParseDecimalFormat(pattern string) (*DecimalFormat, error) {
	f := &DecimalFormat{Rounding: RoundHalfEven, multiplier: 1}
	var number, rest string
	f.positive, number, rest = f.subpattern(pattern)
	if strings.HasPrefix(f.positive[1], "E") {
		return nil, fmt.Errorf("an exponent in the pattern %s: %w", pattern, errors.ErrUnsupported)
	}
	if f.negative, _, _ = f.subpattern(rest); rest == "" || f.negative == f.positive {
		f.negative = [2]string{"-" + f.positive[0], f.positive[1]}
	}
	whole, fraction, point := strings.Cut(number, ".")
	if i := strings.LastIndexByte(whole, ','); i >= 0 {
		f.Grouping, f.groupSize = true, len(whole)-i-1
	}
	f.minWhole, f.minFraction, f.maxFraction = strings.Count(whole, "0"), strings.Count(fraction, "0"), len(fraction)
	f.alwaysPoint = point && (whole == "" || fraction == "")
	switch {
	case strings.ContainsAny(fraction, ".,") || strings.Contains(fraction, "#0") || strings.Contains(whole, "0#"):
		return nil, NewException("IllegalArgumentException", `Malformed pattern "`+pattern+`"`)
	case pattern == "":
		f.Grouping, f.groupSize, f.maxFraction = true, 3, 340
	case point && whole == "" && f.minFraction == 0 && fraction != "": // .## means .0#
		f.minFraction = 1
	case point && !strings.Contains(number, "0") && whole != "": // #.## means 0.##
		f.minWhole = 1
	}
	return f, nil
}

// NewDecimalFormat is like [ParseDecimalFormat], but panics with its error.
func NewDecimalFormat(pattern string) *DecimalFormat {
	f, err := ParseDecimalFormat(pattern)
	if err != nil {
		panic(err)
	}
	return f
}

// subpattern reads up to a semicolon: a prefix, the number's part and a suffix.
func (f *DecimalFormat) subpattern(s string) (affix [2]string, number, rest string) {
	quoted := false
	for i, r := range s {
		side := min(len(number), 1)
		switch {
		case r == '\'':
			quoted = !quoted
			if i > 0 && s[i-1] == '\'' {
				affix[side] += "'"
			}
		case quoted:
			affix[side] += string(r)
		case r == ';':
			return affix, number, s[i+1:]
		case strings.ContainsRune("#0,.", r):
			number += string(r)
		case r == '¤':
			affix[side] += "$"
		case r == '%':
			f.multiplier, affix[side] = 100, affix[side]+"%"
		case r == '‰':
			f.multiplier, affix[side] = 1000, affix[side]+"‰"
		default:
			affix[side] += string(r)
		}
	}
	return affix, number, ""
}

// SetMaxFraction is setMaximumFractionDigits.
func (f *DecimalFormat) SetMaxFraction(n int) {
	f.maxFraction = max(n, 0)
	f.minFraction = min(f.minFraction, f.maxFraction)
}

// SetMinFraction is setMinimumFractionDigits.
func (f *DecimalFormat) SetMinFraction(n int) {
	f.minFraction = max(n, 0)
	f.maxFraction = max(f.minFraction, f.maxFraction)
}

// SetMinWhole is setMinimumIntegerDigits.
func (f *DecimalFormat) SetMinWhole(n int) { f.minWhole = max(n, 0) }

// Format formats a double.
func (f *DecimalFormat) Format(x float64) string {
	x *= float64(f.multiplier)
	switch {
	case math.IsNaN(x):
		return "NaN"
	case math.IsInf(x, 0):
		return f.affix(x < 0, "∞")
	case x == 0:
		return f.layout(math.Signbit(x), "0")
	}
	var d javalang.Decimal
	d.Set(math.Abs(x), 64, false)
	for d.Digits[d.N-1] == '0' {
		d.N--
	}
	switch places := d.N - d.Point; {
	case places <= f.maxFraction:
		return f.layout(x < 0, d.Fixed(max(places, 0)))
	case d.Point < -f.maxFraction: // in Java even when rounding up
		return f.layout(x < 0, "0")
	case f.Rounding != RoundHalfEven && f.Rounding != RoundHalfUp && f.Rounding != RoundHalfDown:
		return f.round(Must(ParseBigDecimal(FormatDouble(x))))
	case f.Rounding == RoundHalfEven && d.Point == -f.maxFraction && d.N == 1 && d.Digits[0] == '5' && d.Point < -2:
		return f.layout(x < 0, "0") // Java takes 5.0E-4 and the like for exact halves
	case f.Rounding == RoundHalfEven:
		return f.layout(x < 0, strconv.FormatFloat(math.Abs(x), 'f', f.maxFraction, 64))
	}
	return f.round(ExactBigDecimal(x))
}

// FormatInt formats a long.
func (f *DecimalFormat) FormatInt(n int64) string { return f.FormatBig(NewBigDecimal(n, 0)) }

// FormatBig formats a BigDecimal.
func (f *DecimalFormat) FormatBig(d *BigDecimal) string {
	throwUnless(d != nil, "IllegalArgumentException", "Cannot format given Object as a Number")
	return f.round(d.Mul(NewBigDecimal(f.multiplier, 0)))
}

func (f *DecimalFormat) round(d *BigDecimal) string {
	return f.layout(d.Sign() < 0, d.SetScale(f.maxFraction, f.Rounding).Abs().PlainString())
}

func (f *DecimalFormat) layout(negative bool, digits string) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	whole = strings.Repeat("0", max(0, f.minWhole-len(whole))) + whole
	fraction += strings.Repeat("0", max(0, f.minFraction-len(fraction)))
	if whole+fraction == "" {
		whole = "0"
	}
	if f.Grouping {
		whole = group(whole, f.groupSize)
	}
	if fraction != "" || f.alwaysPoint {
		whole += "." + fraction
	}
	return f.affix(negative, whole)
}

func (f *DecimalFormat) affix(negative bool, number string) string {
	if negative {
		return f.negative[0] + number + f.negative[1]
	}
	return f.positive[0] + number + f.positive[1]
}
