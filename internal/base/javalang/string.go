package javalang

import (
	"slices"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/scan"
)

// Trim is String.trim: it removes spaces and control characters up to U+0020
// from both ends.
func Trim(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// HashCode is String.hashCode.
func HashCode(s string) int32 {
	var h int32
	for ; s != "" && s[0] < utf8.RuneSelf; s = s[1:] {
		h = 31*h + int32(s[0])
	}
	for c := range Units(s) {
		h = 31*h + int32(c)
	}
	return h
}

// Length is String.length.
func Length(s string) int {
	if scan.IsASCII(s) {
		return len(s)
	}
	n := scan.ASCIIPrefix(s)
	for range Units(s[n:]) {
		n++
	}
	return n
}

// Compare is String.compareTo: the difference of the first UTF-16 units that
// differ, or else of the lengths.
func Compare(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] && a[i] < utf8.RuneSelf {
		i++
	}
	a, b = a[i:], b[i:]
	switch {
	case a == "" || b == "":
		return Length(a) - Length(b)
	case a[0]|b[0] < utf8.RuneSelf:
		return int(a[0]) - int(b[0])
	}
	return compareUnits(a, b)
}

func compareUnits(a, b string) int {
	x := slices.AppendSeq(make([]uint16, 0, 64), Units(a))
	y := slices.AppendSeq(make([]uint16, 0, 64), Units(b))
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			return int(x[i]) - int(y[i])
		}
	}
	return len(x) - len(y)
}

// FromChars returns the string of the given UTF-16 units.
func FromChars(chars ...uint16) string {
	if len(chars) == 1 && chars[0] < utf8.RuneSelf {
		return string([]byte{byte(chars[0])}) // Go has these ready
	}
	b := make([]byte, 0, 32)
	for _, c := range chars {
		b = AppendUnit(b, c)
	}
	return string(b)
}

// CompareBool is Boolean.compare.
func CompareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// FirstUnit is s.charAt(0), or 0 if s is empty.
func FirstUnit(s string) uint16 {
	for c := range Units(s) {
		return c
	}
	return 0
}
