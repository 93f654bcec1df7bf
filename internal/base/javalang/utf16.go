package javalang

import (
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/scan"
)

// Decode is Text.toString: it returns s with each malformed UTF-8 sequence
// replaced by U+FFFD.
func Decode(s string) string {
	if scan.IsASCII(s) || utf8.ValidString(s) {
		return s
	}
	b := make([]byte, 0, len(s)+8)
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		if IsHalf(s) {
			n = HalfLen
		} else if r == utf8.RuneError && n == 1 {
			n = malformedLen(s)
		}
		b, s = utf8.AppendRune(b, r), s[n:]
	}
	return string(b)
}

// malformedLen returns how many bytes at the start of s form a cut-off sequence.
func malformedLen(s string) int {
	if len(s) > 1 && s[0] == 0xED && s[1]&0xC0 == 0x80 {
		return 2
	}
	n := 1
	for n < len(s) && !utf8.FullRuneInString(s[:n+1]) {
		n++
	}
	return n
}

// Encode returns s as Java writes it in UTF-8. A string that was cut between
// the halves of a surrogate pair holds each half as three bytes: Encode joins
// halves that have met again, and writes a lone one as '?'.
func Encode(s string) string {
	if strings.IndexByte(s, 0xED) < 0 {
		return s
	}
	b := make([]byte, 0, len(s))
	for r := range CodePoints(s) {
		if utf16.IsSurrogate(r) {
			r = '?'
		}
		b = utf8.AppendRune(b, r)
	}
	return string(b)
}

// HalfLen is the size of half a surrogate pair.
const HalfLen = 3

// CutPairs returns s with each surrogate pair as two halves.
func CutPairs(s string) string {
	var b strings.Builder
	for c := range Units(s) {
		b.WriteString(FromChars(c))
	}
	return b.String()
}

// IsHalf reports whether s starts with half a surrogate pair.
func IsHalf(s string) bool {
	return len(s) >= HalfLen && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80
}

// DecodeUnit is utf8.DecodeRuneInString for a string that may hold halves.
func DecodeUnit(s string) (rune, int) {
	if IsHalf(s) {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), HalfLen
	}
	return utf8.DecodeRuneInString(s)
}

// DecodePoint is like DecodeUnit, but joins two halves.
func DecodePoint(s string) (rune, int) {
	r, n := DecodeUnit(s)
	if utf16.IsSurrogate(r) && IsHalf(s[n:]) {
		low, _ := DecodeUnit(s[n:])
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 6
		}
	}
	return r, n
}

// AppendUnit appends c, and joins it to a half that b ends in.
func AppendUnit(b []byte, c uint16) []byte {
	if !utf16.IsSurrogate(rune(c)) {
		return utf8.AppendRune(b, rune(c))
	}
	b = append(b, 0xED, 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F)
	if len(b) >= 6 {
		if r, n := DecodePoint(string(b[len(b)-6:])); n == 6 {
			return utf8.AppendRune(b[:len(b)-6], r)
		}
	}
	return b
}

// CodePoints yields the code points of s.
func CodePoints(s string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for s := s; s != ""; {
			r, n := DecodePoint(s)
			s = s[n:]
			if !yield(r) {
				return
			}
		}
	}
}

// Units yields the UTF-16 units of s.
func Units(s string) iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for s := s; s != ""; {
			r, n := rune(s[0]), 1
			if r >= utf8.RuneSelf {
				r, n = DecodeUnit(s)
			}
			if r > 0xFFFF {
				var high rune
				if high, r = utf16.EncodeRune(r); !yield(uint16(high)) {
					return
				}
			}
			s = s[n:]
			if !yield(uint16(r)) {
				return
			}
		}
	}
}
