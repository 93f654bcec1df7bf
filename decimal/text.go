package decimal

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/writable"
)

// Parse reads a number such as -12.50 or 1.25E+3, and keeps its scale.
func Parse(s string) (Decimal, error) {
	if d, ok := parseShort(s); ok {
		return d, nil
	}
	const longest = 1000
	mantissa, power, hasPower := strings.Cut(strings.ToLower(s), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	var exponent int64
	var err error
	if hasPower {
		exponent, err = strconv.ParseInt(power, 10, 16)
	}
	if err == nil && len(s) <= longest && !strings.ContainsAny(fraction, "+-") {
		if n, ok := new(big.Int).SetString(whole+fraction, 10); ok {
			return FromBig(n, len(fraction)-int(exponent))
		}
	}
	return Decimal{}, fmt.Errorf("%.50q is not a decimal number such as -1234.50", s)
}

// parseShort reads up to 18 digits with no exponent.
func parseShort(s string) (Decimal, bool) {
	digits, negative := strings.CutPrefix(s, "-")
	if digits == "" || digits == "." || len(digits) > 18 {
		return Decimal{}, false
	}
	var n int64
	scale := -1
	for i := range len(digits) {
		switch c := digits[i]; {
		case c-'0' <= 9:
			n = 10*n + int64(c-'0')
		case c == '.' && scale < 0:
			scale = len(digits) - 1 - i
		default:
			return Decimal{}, false
		}
	}
	if negative {
		n = -n
	}
	return New(n, max(scale, 0)), true
}

// MustParse is like [Parse] for constants: it panics on an error.
func MustParse(s string) Decimal { return must(Parse(s)) }

// String returns all of d's digits, with no exponent.
func (d Decimal) String() string { return string(d.append(nil)) }

// appendDigits appends the unscaled integer without its sign.
func (d Decimal) appendDigits(dst []byte) []byte {
	size := d.Abs()
	if size.hi == 0 {
		return strconv.AppendUint(dst, size.lo, 10)
	}
	return size.big().Append(dst, 10)
}

func (d Decimal) append(dst []byte) []byte {
	if d.hi < 0 {
		dst = append(dst, '-')
	}
	digits := d.appendDigits(make([]byte, 0, MaxDigits))
	whole := len(digits) - d.Scale()
	switch {
	case d.scale == 0:
		return append(dst, digits...)
	case whole > 0:
		dst = append(dst, digits[:whole]...)
		return append(append(dst, '.'), digits[whole:]...)
	}
	dst = append(dst, "0."...)
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendText implements [encoding.TextAppender].
func (d Decimal) AppendText(dst []byte) ([]byte, error) { return d.append(dst), nil }

// MarshalText implements [encoding.TextMarshaler].
func (d Decimal) MarshalText() ([]byte, error) { return d.append(nil), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Decimal) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}

// MarshalJSON writes d as a number.
func (d Decimal) MarshalJSON() ([]byte, error) { return d.MarshalText() }

// UnmarshalJSON reads a number, or a string that holds one.
func (d *Decimal) UnmarshalJSON(text []byte) error { return d.UnmarshalText(bytes.Trim(text, `"`)) }

// GobEncode lets a Decimal be one of a job's parameters.
func (d Decimal) GobEncode() ([]byte, error) { return d.MarshalText() }

// GobDecode undoes GobEncode.
func (d *Decimal) GobDecode(text []byte) error { return d.UnmarshalText(text) }

// wide marks the scale's byte of a number that an int64 cannot hold.
const wide = 0x40

// EncodeWritable writes a byte for the scale, and then the unscaled integer: as a
// VLong, or if the byte has the bit 0x40 as 16 bytes.
func (d Decimal) EncodeWritable(e *writable.Encoder) {
	if d.small() {
		e.Int8(int8(d.scale))
		e.VLong(int64(d.lo))
		return
	}
	e.Int8(int8(d.scale) | wide)
	e.Int64(d.hi)
	e.Int64(int64(d.lo))
}

// DecodeWritable undoes EncodeWritable.
func (d *Decimal) DecodeWritable(in *writable.Decoder) {
	var hi, lo int64
	head := in.Int8()
	if head&wide != 0 {
		hi = in.Int64()
		lo = in.Int64()
	} else {
		lo = in.VLong()
		hi = lo >> 63
	}
	var err error
	if *d, err = FromBits(hi, uint64(lo), int(head&^wide)); err != nil {
		in.Fail(errors.New("a decimal is damaged"))
	}
}

// SortKey orders numbers by value, whatever their scales: by sign, then by the
// place of the first digit, then by the digits without the zeros that end them.
func (d Decimal) SortKey(k *writable.Key) {
	const above = 2 * MaxDigits // keeps the place of the first digit positive
	digits := d.appendDigits(make([]byte, 0, MaxDigits))
	k.Int32(int32(d.Sign() * (above + len(digits) - d.Scale())))
	significant := alias.String(bytes.TrimRight(digits, "0"))
	if d.hi < 0 {
		k.TextDesc(significant)
	} else {
		k.Text(significant)
	}
}
