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
)

// numbers returns s without its floating-point numbers, and those numbers.
func numbers(s string) (rest string, found []float64) {
	rest = token.ReplaceAllStringFunc(s, func(t string) string {
		if f, err := strconv.ParseFloat(t, 64); err == nil && floating.MatchString(t) {
			found = append(found, f)
			return "0.0" // no other token can be this
		}
		return t
	})
	return rest, found
}

// near reports whether two texts differ only in numbers that are close.
func near(a, b string, tolerance float64) bool {
	restA, x := numbers(a)
	restB, y := numbers(b)
	return restA == restB && slices.EqualFunc(x, y, func(x, y float64) bool {
		return math.Abs(x-y) <= tolerance*max(1, math.Abs(x), math.Abs(y))
	})
}
