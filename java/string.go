package java

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/gomr-project/gomr/internal/base/javalang"
	"github.com/gomr-project/gomr/internal/base/scan"
)

// Chars is String.toCharArray.
func Chars(s string) []uint16 { return slices.AppendSeq(make([]uint16, 0, len(s)), javalang.Units(s)) }

// CharAt is String.charAt.
func CharAt(s string, i int) uint16 {
	if i >= 0 && i < len(s) {
		if scan.IsASCII(s[:i+1]) {
			return uint16(s[i])
		}
		n := scan.ASCIIPrefix(s)
		for c := range javalang.Units(s[n:]) {
			n++
			if n > i {
				return c
			}
		}
	}
	panic(&Exception{Class: "StringIndexOutOfBoundsException", Message: "String index out of range: " + strconv.Itoa(i)})
}

// CodePointAt is String.codePointAt.
func CodePointAt(s string, i int) rune {
	CharAt(s, i)
	r, _ := javalang.DecodePoint(SubstringFrom(s, i))
	return r
}

// Substring is String.substring(begin, end). It may cut a surrogate pair in
// two; see [Encode].
func Substring(s string, begin, end int) string {
	if 0 <= begin && begin <= end && end <= len(s) {
		if scan.IsASCII(s[:end]) {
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
	if 0 <= begin && begin <= len(s) && scan.IsASCII(s[:begin]) {
		return s[begin:]
	}
	return Substring(s, begin, Length(s))
}

// IndexOf is String.indexOf(sub).
func IndexOf(s, sub string) int {
	s, sub = splitPairs(s, sub)
	return position(s, strings.Index(s, sub))
}

// position turns an offset in bytes, or -1, into one in UTF-16 units.
func position(s string, i int) int {
	if i < 0 {
		return -1
	}
	return Length(s[:i])
}

// IndexFrom is String.indexOf(sub, from).
func IndexFrom(s, sub string, from int) int {
	if from > 0 {
		from = min(from, Length(s))
		s = SubstringFrom(s, from)
	}
	i := IndexOf(s, sub)
	if i < 0 {
		return -1
	}
	return max(from, 0) + i
}

// LastIndexOf is String.lastIndexOf(sub).
func LastIndexOf(s, sub string) int {
	s, sub = splitPairs(s, sub)
	return position(s, strings.LastIndex(s, sub))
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
	if len(sub) < javalang.HalfLen || strings.IndexByte(sub, 0xED) < 0 {
		return s, sub
	}
	return javalang.CutPairs(s), javalang.CutPairs(sub)
}

// CompareFold is String.compareToIgnoreCase.
func CompareFold(a, b string) int {
	fold := func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
	x, y := Chars(a), Chars(b)
	wide := func(c uint16) bool { return c > unicode.MaxLatin1 }
	byPoints := slices.ContainsFunc(x, wide) && slices.ContainsFunc(y, wide) // else Java compares only units
	for i, j := 0, 0; i < len(x) && j < len(y); i, j = i+1, j+1 {
		if fold(rune(x[i])) == fold(rune(y[j])) {
			continue
		}
		r, s := rune(x[i]), rune(y[j])
		if byPoints {
			r, i = pointAround(x, i)
			s, j = pointAround(y, j)
		}
		if fold(r) != fold(s) {
			return int(fold(r) - fold(s))
		}
	}
	return len(x) - len(y)
}

// pointAround returns the code point that unit i is a part of, and the index of its last unit.
func pointAround(units []uint16, i int) (r rune, last int) {
	for first := max(i-1, 0); first <= i && first+1 < len(units); first++ {
		if r := utf16.DecodeRune(rune(units[first]), rune(units[first+1])); r != utf8.RuneError {
			return r, first + 1
		}
	}
	return rune(units[i]), i
}

// SplitPairs returns s with each surrogate pair as two halves, which is how Hadoop's old class UTF8 encodes it.
func SplitPairs(s string) string { return javalang.CutPairs(s) }

// EqualFold is String.equalsIgnoreCase.
func EqualFold(a, b string) bool {
	if scan.IsASCII(a) && scan.IsASCII(b) {
		return strings.EqualFold(a, b)
	}
	return CompareFold(a, b) == 0
}

// ToLower is String.toLowerCase, which knows of the final sigma and the dotted I.
func ToLower(s string) string {
	if scan.IsASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

// ToUpper is String.toUpperCase, which may lengthen s: ß becomes SS.
func ToUpper(s string) string {
	if scan.IsASCII(s) {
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
			b = javalang.AppendUnit(b, uint16(r))
		}
	}
	return string(b)
}

// Rejoin returns s with each two halves of a surrogate pair that have met made one character again.
func Rejoin(s string) string {
	if strings.IndexByte(s, 0xED) < 0 {
		return s
	}
	return FromChars(Chars(s)...)
}

// HasPrefix is String.startsWith, for a prefix that may end in half a pair.
func HasPrefix(s, prefix string) bool { return strings.HasPrefix(splitPairs(s, prefix)) }

// HasSuffix is String.endsWith, for a suffix that may start with half a pair.
func HasSuffix(s, suffix string) bool { return strings.HasSuffix(splitPairs(s, suffix)) }

// Replace is String.replace, for strings that may be empty or hold half a pair.
func Replace(s, old, replacement string) string {
	if old == "" {
		parts := Apply(Chars(s), func(c uint16) string { return FromChars(c) + replacement })
		return Rejoin(replacement + strings.Join(parts, ""))
	}
	s, old = splitPairs(s, old)
	return Rejoin(strings.ReplaceAll(s, old, replacement))
}

// Repeat is String.repeat.
func Repeat(s string, count int) string {
	if count < 0 {
		panic(NewException("IllegalArgumentException", "count is negative: "+strconv.Itoa(count)))
	}
	return Rejoin(strings.Repeat(s, count))
}

// IndexCodePoint is String.indexOf(int).
func IndexCodePoint(s string, r rune) int {
	if r < 0 || r > unicode.MaxRune {
		return -1
	}
	return IndexOf(s, FromCodePoint(r))
}
