package java

import (
	"errors"
	"math"
	"strconv"
	"strings"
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
		return 0, numberError(s)
	}
	f, err := strconv.ParseFloat(digits, bits)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, numberError(s)
	}
	return f, nil
}

func numberError(s string) error {
	return &Exception{Class: "NumberFormatException", Message: `For input string: "` + s + `"`}
}
