package java

import (
	"errors"
	"math"
	"strconv"
	"strings"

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
	s = Trim(s)
	if s == "" {
		return 0, &Exception{Class: "NumberFormatException", Message: "empty String"}
	}
	switch s {
	case "NaN", "+NaN", "-NaN":
		return math.NaN(), nil
	case "Infinity", "+Infinity":
		return math.Inf(1), nil
	case "-Infinity":
		return math.Inf(-1), nil
	}
	digits := s
	if c := s[len(s)-1] | 0x20; c == 'd' || c == 'f' {
		digits = s[:len(s)-1]
	}
	if digits == "" || digits[len(digits)-1] > '9' || strings.IndexByte(digits, '_') >= 0 {
		digits = "" // Go alone would take inf, nan and 1_000
	}
	f, err := strconv.ParseFloat(digits, bits)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		if lead := len(s) - len(strings.TrimLeft(strings.TrimLeft(s, "+-"), "0123456789.")); strings.Count(s[:lead],
			".") > 1 {
			return 0, NewException("NumberFormatException", "multiple points")
		}
		return 0, numberError(s)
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
