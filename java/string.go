package java

import (
	"unicode/utf16"
	"unicode/utf8"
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
	for _, r := range s {
		if r > 0xFFFF && r <= utf8.MaxRune {
			hi, lo := utf16.EncodeRune(r)
			h, r = 31*h+hi, lo
		}
		h = 31*h + r
	}
	return h
}
