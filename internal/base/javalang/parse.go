package javalang

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// ParseFloat is Double.parseDouble, or Float.parseFloat if bits is 32. It ignores blanks around s and a final d or
// f, and knows NaN and Infinity only so spelled. An error has the message of Java's exception.
func ParseFloat(s string, bits int) (float64, error) {
	s = Trim(s)
	if s == "" {
		return 0, errors.New("empty String")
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
		lead := len(s) - len(strings.TrimLeft(strings.TrimLeft(s, "+-"), "0123456789."))
		if strings.Count(s[:lead], ".") > 1 {
			return 0, errors.New("multiple points")
		}
		return 0, errors.New(`For input string: "` + s + `"`)
	}
	return f, nil
}
