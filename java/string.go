package java

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Decode is Text.toString: it returns s with each malformed UTF-8 sequence
// replaced by U+FFFD.
func Decode(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	b := make([]byte, 0, len(s)+8)
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		if isHalf(s) {
			n = 3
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

// isHalf reports whether s starts with half a surrogate pair.
func isHalf(s string) bool {
	return len(s) >= 3 && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80
}

// decodeUnit is utf8.DecodeRuneInString for a string that may hold halves.
func decodeUnit(s string) (rune, int) {
	if isHalf(s) {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// decodePoint is like decodeUnit, but joins two halves.
func decodePoint(s string) (rune, int) {
	r, n := decodeUnit(s)
	if utf16.IsSurrogate(r) && isHalf(s[n:]) {
		low, _ := decodeUnit(s[n:])
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			return pair, 6
		}
	}
	return r, n
}

// appendUnit appends c, and joins it to a half that b ends in.
func appendUnit(b []byte, c uint16) []byte {
	if !utf16.IsSurrogate(rune(c)) {
		return utf8.AppendRune(b, rune(c))
	}
	b = append(b, 0xED, 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F)
	if len(b) >= 6 {
		if r, n := decodePoint(string(b[len(b)-6:])); n == 6 {
			return utf8.AppendRune(b[:len(b)-6], r)
		}
	}
	return b
}

// CodePoints yields the code points of s.
func CodePoints(s string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for s := s; s != ""; {
			r, n := decodePoint(s)
			if s = s[n:]; !yield(r) {
				return
			}
		}
	}
}

// units yields the UTF-16 units of s.
func units(s string) iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for s := s; s != ""; {
			r, n := rune(s[0]), 1
			if r >= utf8.RuneSelf {
				r, n = decodeUnit(s)
			}
			if r > 0xFFFF {
				var high rune
				if high, r = utf16.EncodeRune(r); !yield(uint16(high)) {
					return
				}
			}
			if s = s[n:]; !yield(uint16(r)) {
				return
			}
		}
	}
}

// asciiPrefix returns the length of the longest prefix of s that is ASCII.
func asciiPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := s[i : i+8]
		if (uint64(w[0])|uint64(w[1])<<8|uint64(w[2])<<16|uint64(w[3])<<24|
			uint64(w[4])<<32|uint64(w[5])<<40|uint64(w[6])<<48|uint64(w[7])<<56)&0x8080808080808080 != 0 {
			break
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

func isASCII(s string) bool { return asciiPrefix(s) == len(s) }

// Length is String.length.
func Length(s string) int {
	n := asciiPrefix(s)
	for range units(s[n:]) {
		n++
	}
	return n
}

// Chars is String.toCharArray.
func Chars(s string) []uint16 { return slices.AppendSeq(make([]uint16, 0, len(s)), units(s)) }

// FromChars returns the string of the given UTF-16 units.
func FromChars(chars ...uint16) string {
	b := make([]byte, 0, 32)
	for _, c := range chars {
		b = appendUnit(b, c)
	}
	return string(b)
}

// CharAt is String.charAt.
func CharAt(s string, i int) uint16 {
	if i >= 0 && i < len(s) {
		n := asciiPrefix(s[:i+1])
		if n > i {
			return uint16(s[i])
		}
		for c := range units(s[n:]) {
			if n++; n > i {
				return c
			}
		}
	}
	panic(&Exception{Class: "StringIndexOutOfBoundsException", Message: "String index out of range: " + strconv.Itoa(i)})
}

// CodePointAt is String.codePointAt.
func CodePointAt(s string, i int) rune {
	CharAt(s, i)
	r, _ := decodePoint(SubstringFrom(s, i))
	return r
}

// Substring is String.substring(begin, end). It may cut a surrogate pair in
// two; see [Encode].
func Substring(s string, begin, end int) string {
	if 0 <= begin && begin <= end && end <= len(s) {
		if isASCII(s[:end]) {
			return s[begin:end]
		}
		if chars := Chars(s); end <= len(chars) {
			return FromChars(chars[begin:end]...)
		}
	}
	panic(&Exception{
		Class:   "StringIndexOutOfBoundsException",
		Message: "begin " + strconv.Itoa(begin) + ", end " + strconv.Itoa(end) + ", length " + strconv.Itoa(Length(s)),
	})
}

// SubstringFrom is String.substring(begin).
func SubstringFrom(s string, begin int) string {
	if 0 <= begin && begin <= len(s) && isASCII(s[:begin]) {
		return s[begin:]
	}
	return Substring(s, begin, Length(s))
}

// IndexOf is String.indexOf(sub).
func IndexOf(s, sub string) int { return IndexFrom(s, sub, 0) }

// IndexFrom is String.indexOf(sub, from).
func IndexFrom(s, sub string, from int) int {
	if from > 0 {
		from = min(from, Length(s))
		s = SubstringFrom(s, from)
	}
	s, sub = splitPairs(s, sub)
	i := strings.Index(s, sub)
	if i < 0 {
		return -1
	}
	return max(from, 0) + Length(s[:i])
}

// LastIndexOf is String.lastIndexOf(sub).
func LastIndexOf(s, sub string) int {
	s, sub = splitPairs(s, sub)
	i := strings.LastIndex(s, sub)
	if i < 0 {
		return -1
	}
	return Length(s[:i])
}

// LastIndexFrom is String.lastIndexOf(sub, from).
func LastIndexFrom(s, sub string, from int) int {
	if from < 0 {
		return -1
	}
	return LastIndexOf(Substring(s, 0, min(Length(s), from+Length(sub))), sub)
}

// splitPairs spells every pair as two halves if sub holds a half, so that a
// search by bytes can find it.
func splitPairs(s, sub string) (string, string) {
	if strings.IndexByte(sub, 0xED) < 0 {
		return s, sub
	}
	split := func(s string) string {
		var b strings.Builder
		for c := range units(s) {
			b.WriteString(FromChars(c))
		}
		return b.String()
	}
	return split(s), split(sub)
}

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
	for c := range units(s) {
		h = 31*h + int32(c)
	}
	return h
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
	return compareUnits(a, b, func(c uint16) rune { return rune(c) })
}

// CompareFold is String.compareToIgnoreCase.
func CompareFold(a, b string) int {
	fold := func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
	if strings.ContainsFunc(a+b, func(r rune) bool { return r > 0xFFFF }) {
		a, b = strings.Map(fold, a), strings.Map(fold, b)
	}
	return compareUnits(a, b, func(c uint16) rune { return fold(rune(c)) })
}

// EqualFold is String.equalsIgnoreCase.
func EqualFold(a, b string) bool {
	if isASCII(a) && isASCII(b) {
		return strings.EqualFold(a, b)
	}
	return CompareFold(a, b) == 0
}

func compareUnits(a, b string, key func(uint16) rune) int {
	x := slices.AppendSeq(make([]uint16, 0, 64), units(a))
	y := slices.AppendSeq(make([]uint16, 0, 64), units(b))
	for i := range min(len(x), len(y)) {
		if d := key(x[i]) - key(y[i]); d != 0 {
			return int(d)
		}
	}
	return len(x) - len(y)
}

// ToLower is String.toLowerCase, which knows of the final sigma and the dotted I.
func ToLower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

// ToUpper is String.toUpperCase, which may lengthen s: ß becomes SS.
func ToUpper(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

// IsWhitespace is Character.isWhitespace, which leaves out no-break spaces.
func IsWhitespace(r rune) bool {
	switch r {
	case 0xA0, 0x2007, 0x202F:
		return false
	}
	return '\t' <= r && r <= '\r' || 0x1C <= r && r <= ' ' || r > 0xFF && unicode.Is(unicode.Z, r)
}

// Digit is Character.digit: r's value in the radix, or -1.
func Digit(r rune, radix int) int {
	if 0xFF21 <= r && r <= 0xFF5A { // full-width letters
		r -= 0xFF21 - 'A'
	}
	n := radix
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		n = int(r|0x20-'a') + 10
	case unicode.IsDigit(r):
		zero := r // each script's digits are a run of ten
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		n = int(r-zero) % 10
	}
	if n >= radix || radix < 2 || radix > 36 {
		return -1
	}
	return n
}

// Reverse returns s as StringBuilder.reverse leaves it: pairs stay whole.
func Reverse(s string) string {
	points := slices.Collect(CodePoints(s))
	b := make([]byte, 0, len(s))
	for _, r := range slices.Backward(points) {
		if r > 0xFFFF {
			b = utf8.AppendRune(b, r)
		} else {
			b = appendUnit(b, uint16(r))
		}
	}
	return string(b)
}
