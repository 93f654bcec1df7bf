package java

import (
	"math"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// ParseDouble is Double.parseDouble: it ignores blanks around s and a final
// d or f, and knows NaN and Infinity only so spelled.
func ParseDouble(s string) (float64, error) { return parseFloating(s, 64) }

// ParseFloat is Float.parseFloat.
func ParseFloat(s string) (float32, error) {
	f, err := parseFloating(s, 32)
	return float32(f), err
}

func parseFloating(s string, bits int) (float64, error) {
	f, err := javalang.ParseFloat(s, bits)
	if err != nil {
		return 0, NewException("NumberFormatException", err.Error())
	}
	return f, nil
}

func numberError(s string) error {
	return &Exception{Class: "NumberFormatException", Message: `For input string: "` + s + `"`}
}

// ParseInt is Integer.parseInt: it takes a sign and the digits of any script,
// but no blanks.
func ParseInt(s string) (int32, error) {
	if n, ok := scan.ParseDigits(s); ok && n <= math.MaxInt32 {
		return int32(n), nil
	}
	return ParseRadix[int32](s, 10)
}

// ParseLong is Long.parseLong.
func ParseLong(s string) (int64, error) {
	if n, ok := scan.ParseDigits(s); ok {
		return n, nil
	}
	return ParseRadix[int64](s, 10)
}

// ParseRadix parses an integer of any of Java's sizes in the given radix.
func ParseRadix[T Integer](s string, radix int) (T, error) {
	digits := s
	if !scan.IsASCII(s) {
		digits = strings.Map(func(r rune) rune {
			if d := Digit(r, radix); d >= 0 && r <= 0xFFFF {
				return rune(strconv.FormatInt(int64(d), 36)[0])
			}
			return r
		}, s)
	}
	n, err := strconv.ParseInt(digits, radix, 64)
	switch {
	case err == nil && radix != 0 && int64(T(n)) == n:
		return T(n), nil
	case radix != 10:
		return 0, NewException("NumberFormatException", `For input string: "`+s+`" under radix `+strconv.Itoa(radix))
	}
	return 0, numberError(s)
}

// Numeral returns the text of a number that may be null. Integer.parseInt and
// its kin throw NumberFormatException for null, where other methods throw
// NullPointerException.
func Numeral(s *string) string {
	if s == nil {
		panic(NewException("NumberFormatException", "Cannot parse null string"))
	}
	return *s
}
