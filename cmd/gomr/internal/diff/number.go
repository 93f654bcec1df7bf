package diff

import (
	"math"
	"regexp"
	"slices"
	"strconv"
)

// A token is a word, a number or a dotted name such as 10.0.0.1. Only one that is
// wholly a number with a point or an exponent is given any tolerance.
var (
	token    = regexp.MustCompile(`-?[\w.]+(?:[eE][-+]\d+)?`)
	floating = regexp.MustCompile(`^-?(?:\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE][-+]\d+)$`)
	integer  = regexp.MustCompile(`^-?\d+$`)
)

type number struct {
	value float64
	whole string // its text, if it looks like an integer
}

// numbers returns a record's text without its floating-point numbers, and those numbers.
// Rows are shown as JSON, where the double 3 looks like an integer, so for them
// the integers are taken out too.
func numbers(kind, s string) (rest string, found []number) {
	json := kind == rowKind
	rest = token.ReplaceAllStringFunc(s, func(t string) string {
		switch f, err := strconv.ParseFloat(t, 64); {
		case err == nil && floating.MatchString(t):
			found = append(found, number{value: f})
		case err == nil && json && integer.MatchString(t):
			found = append(found, number{f, t})
		default:
			return t
		}
		return "0.0" // no other token can be this
	})
	return rest, found
}

// near reports whether two records of a kind differ only in numbers that are close.
func near(kind, a, b string, tolerance float64) bool {
	restA, x := numbers(kind, a)
	restB, y := numbers(kind, b)
	return restA == restB && slices.EqualFunc(x, y, func(x, y number) bool {
		if x.whole != "" && y.whole != "" {
			return x.whole == y.whole
		}
		return math.Abs(x.value-y.value) <= tolerance*max(1, math.Abs(x.value), math.Abs(y.value))
	})
}
