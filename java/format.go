package java

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// ValueOf is String.valueOf. A uint16 is a char, and a nil pointer is null.
func ValueOf(v any) string {
	switch v := unbox(v).(type) {
	case nil:
		return "null"
	case string:
		return v
	case uint16:
		return FromChars(v)
	case float64:
		return FormatDouble(v)
	case float32:
		return FormatFloat(v)
	default:
		return fmt.Sprint(v)
	}
}

// unbox follows a pointer to a number or a string, and makes a nil one nil.
func unbox(v any) any {
	switch p := reflect.ValueOf(v); {
	case p.Kind() != reflect.Pointer:
	case p.IsNil():
		return nil
	case p.Elem().Kind() != reflect.Struct:
		return p.Elem().Interface()
	}
	return v
}

// Format is String.format, for all conversions but %a, %h and %t. Unlike
// [fmt.Sprintf] it rounds decimal digits half up, so 0.125 is 0.13 to two
// places, and it counts widths in UTF-16 units. It throws
// IllegalFormatException if an argument is missing or of the wrong type.
func Format(format string, args ...any) string {
	b := make([]byte, 0, 64)
	for next, last := 0, -1; ; {
		text, rest, found := strings.Cut(format, "%")
		b = append(b, text...)
		if !found {
			return string(b)
		}
		var v verb
		format = v.parse(rest)
		switch {
		case v.letter == 'n':
			b = append(b, '\n')
			continue
		case v.letter == '%':
			b = v.pad(b, "%")
			continue
		case v.index > 0:
			last = v.index - 1
		case !v.has('<'):
			last, next = next, next+1
		}
		if last < 0 || last >= len(args) {
			panic(NewException("IllegalFormatException", "no argument for %"+string(v.letter)))
		}
		b = v.pad(b, v.convert(unbox(args[last])))
	}
}

// A verb is one conversion: %[index$][flags][width][.precision]letter.
type verb struct {
	index, width, precision int
	flags                   string
	letter                  byte
}

func (v *verb) has(flag byte) bool { return strings.IndexByte(v.flags, flag) >= 0 }

// parse reads a verb from s, which follows a percent sign, and returns the rest.
func (v *verb) parse(s string) string {
	span := func(set string) (taken string) {
		rest := strings.TrimLeft(s, set)
		taken, s = s[:len(s)-len(rest)], rest
		return taken
	}
	number := func() int {
		n := 0
		for _, c := range span("0123456789") {
			if n = 10*n + int(c-'0'); n > 1<<24 {
				panic(NewException("IllegalFormatException", "width or precision too large"))
			}
		}
		return n
	}
	if strings.HasPrefix(strings.TrimLeft(s, "0123456789"), "$") {
		v.index = number()
		s = s[1:]
	}
	v.flags, v.width, v.precision = span("-#+ 0,(<"), number(), -1
	if span(".") != "" {
		v.precision = number()
	}
	if s == "" || v.width == 0 && (v.has('-') || v.has('0')) {
		panic(NewException("IllegalFormatException", "incomplete conversion"))
	}
	v.letter = s[0]
	return s[1:]
}

func (v *verb) pad(b []byte, s string) []byte {
	if 'A' <= v.letter && v.letter <= 'Z' {
		s = ToUpper(s)
	}
	if v.width == 0 {
		return append(b, s...)
	}
	blanks := strings.Repeat(" ", max(0, v.width-Length(s)))
	if v.has('-') {
		return append(append(b, s...), blanks...)
	}
	return append(append(b, blanks...), s...)
}

func (v *verb) convert(arg any) string {
	value := reflect.ValueOf(arg)
	switch letter := v.letter | 0x20; {
	case letter == 'b':
		return v.cut(strconv.FormatBool(arg != nil && arg != false))
	case letter == 's' || arg == nil:
		return v.cut(ValueOf(arg))
	case letter == 'c' && value.Kind() == reflect.Uint16:
		return ValueOf(arg)
	case letter == 'c' && value.CanInt():
		return string(rune(value.Int()))
	case letter == 'd' && value.CanInt() && v.precision < 0:
		digits, negative := strings.CutPrefix(strconv.FormatInt(value.Int(), 10), "-")
		return v.signed(negative, "", digits)
	case value.Type() == reflect.TypeFor[*big.Int]() && strings.IndexByte("dxo", letter) >= 0:
		digits, negative := strings.CutPrefix(arg.(*big.Int).Text(map[byte]int{'d': 10, 'x': 16, 'o': 8}[letter]), "-")
		return v.signed(negative, "", digits)
	case (letter == 'x' || letter == 'o') && value.CanInt():
		size := value.Type().Bits()
		if value.Kind() == reflect.Int {
			size = 32
		}
		base, prefix := 16, "0x"
		if letter == 'o' {
			base, prefix = 8, "0"
		}
		if !v.has('#') {
			prefix = ""
		}
		return v.signed(false, prefix, strconv.FormatUint(uint64(value.Int())<<(64-size)>>(64-size), base))
	case (letter == 'f' || letter == 'e' || letter == 'g') && value.CanFloat():
		return v.floating(value.Float(), letter)
	case letter == 'f' && value.Type() == reflect.TypeFor[*BigDecimal]():
		d := arg.(*BigDecimal)
		return v.signed(d.Sign() < 0, "", d.Abs().SetScale(v.places(), RoundHalfUp).PlainString())
	}
	panic(NewException("IllegalFormatException", fmt.Sprintf("%c != %T", v.letter, arg)))
}

func (v *verb) cut(s string) string {
	if v.precision >= 0 && v.precision < Length(s) {
		return Substring(s, 0, v.precision)
	}
	return s
}

// signed adds the sign, grouping and zeros that the flags ask for.
func (v *verb) signed(negative bool, prefix, digits string) string {
	suffix := ""
	switch {
	case negative && v.has('('):
		prefix, suffix = "(", ")"
	case negative:
		prefix = "-"
	case v.has('+'):
		prefix = "+"
	case v.has(' '):
		prefix = " "
	}
	if digits == "Infinity" {
		return prefix + digits + suffix
	}
	if v.has(',') {
		n := len(digits) - len(strings.TrimLeft(digits, "0123456789"))
		digits = group(digits[:n], 3) + digits[n:]
	}
	if v.has('0') {
		prefix += strings.Repeat("0", max(0, v.width-len(prefix)-len(digits)-len(suffix)))
	}
	return prefix + digits + suffix
}

func group(digits string, size int) string {
	for i := len(digits) - size; i > 0 && size > 0; i -= size {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func (v *verb) places() int {
	if v.precision < 0 {
		return 6
	}
	return v.precision
}

func (v *verb) floating(f float64, letter byte) string {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 0):
		return v.signed(f < 0, "", "Infinity")
	}
	d := javalang.Decimal{Point: 1}
	if f != 0 {
		d.Set(math.Abs(f), 64, true)
	}
	places := v.places()
	if letter == 'g' {
		places = max(places, 1) - 1
		d.RoundHalfUp(places + 1)
		if d.Point > -4 && d.Point <= places+1 {
			letter, places = 'f', places+1-d.Point
		}
	}
	if letter == 'f' {
		d.RoundHalfUp(d.Point + places)
		return v.signed(math.Signbit(f), "", d.Fixed(places))
	}
	d.RoundHalfUp(places + 1)
	exp := d.Point - 1
	d.Point = 1
	return v.signed(math.Signbit(f), "", fmt.Sprintf("%se%+03d", d.Fixed(places), exp))
}
