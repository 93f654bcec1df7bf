// Package commons has the helpers of Apache Commons and Guava for which Go has no equal. It is
// for the code that "gomr migrate" generates, which deals with null before it calls them.
// Positions count UTF-16 units, as in package java.
package commons

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gomr-project/gomr/java"
)

// CountMatches is StringUtils.countMatches. The empty string matches nowhere.
func CountMatches(s, sub string) int {
	if sub == "" {
		return 0
	}
	return (java.Length(s) - java.Length(java.Replace(s, sub, ""))) / java.Length(sub)
}

// Replace is StringUtils.replace. The empty string matches nowhere.
func Replace(s, old, replacement string) string {
	if old == "" {
		return s
	}
	return java.Replace(s, old, replacement)
}

// RemoveStart is StringUtils.removeStart.
func RemoveStart(s, prefix string) string {
	if java.HasPrefix(s, prefix) {
		return java.SubstringFrom(s, java.Length(prefix))
	}
	return s
}

// RemoveEnd is StringUtils.removeEnd.
func RemoveEnd(s, suffix string) string {
	if java.HasSuffix(s, suffix) {
		return java.Substring(s, 0, java.Length(s)-java.Length(suffix))
	}
	return s
}

// StripStart is StringUtils.stripStart.
func StripStart(s, chars string) string {
	units, unwanted := java.Chars(s), java.Chars(chars)
	for len(units) > 0 && slices.Contains(unwanted, units[0]) {
		units = units[1:]
	}
	return java.FromChars(units...)
}

// StripEnd is StringUtils.stripEnd.
func StripEnd(s, chars string) string {
	units, unwanted := java.Chars(s), java.Chars(chars)
	for len(units) > 0 && slices.Contains(unwanted, units[len(units)-1]) {
		units = units[:len(units)-1]
	}
	return java.FromChars(units...)
}

// Capitalize is StringUtils.capitalize.
func Capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if first == utf8.RuneError {
		return s
	}
	return string(unicode.ToTitle(first)) + s[size:]
}

// Substring is StringUtils.substring: a negative position counts from the end, and none is out of range.
func Substring(s string, start, end int) string {
	n := java.Length(s)
	clamp := func(i int) int {
		if i < 0 {
			i += n
		}
		return min(max(i, 0), n)
	}
	return java.Substring(s, clamp(start), max(clamp(start), clamp(end)))
}

// Before is StringUtils.substringBefore.
func Before(s, separator string) string {
	if i := java.IndexOf(s, separator); i >= 0 {
		return java.Substring(s, 0, i)
	}
	return s
}

// After is StringUtils.substringAfter.
func After(s, separator string) string {
	if i := java.IndexOf(s, separator); i >= 0 {
		return java.SubstringFrom(s, i+java.Length(separator))
	}
	return ""
}

// BeforeLast is StringUtils.substringBeforeLast.
func BeforeLast(s, separator string) string {
	if i := java.LastIndexOf(s, separator); i >= 0 {
		return java.Substring(s, 0, i)
	}
	return s
}

// AfterLast is StringUtils.substringAfterLast.
func AfterLast(s, separator string) string {
	if i := java.LastIndexOf(s, separator); i >= 0 {
		return java.SubstringFrom(s, i+java.Length(separator))
	}
	return ""
}

// Padding returns what StringUtils.leftPad and rightPad add to s.
func Padding(s string, size int, pad string) string {
	missing := max(size-java.Length(s), 0)
	return java.Substring(strings.Repeat(cmp.Or(pad, " "), missing), 0, missing)
}

// Split is StringUtils.split, or splitPreserveAllTokens if keepEmpty is set. Each of the characters separates.
func Split(s, chars string, keepEmpty bool) []string {
	parts := []string{}
	units, separators := java.Chars(s), java.Chars(chars)
	start := 0
	for i := 0; i <= len(units) && s != ""; i++ {
		if i < len(units) && !slices.Contains(separators, units[i]) {
			continue
		}
		if keepEmpty || i > start {
			parts = append(parts, java.FromChars(units[start:i]...))
		}
		start = i + 1
	}
	return parts
}

// ParseOr is NumberUtils.toInt and its kin: it gives def for what is not a number.
func ParseOr[T any](parse func(string) (T, error), s string, def T) T {
	if n, err := parse(s); err == nil {
		return n
	}
	return def
}

// SplitN is StringUtils.split with a limit on the parts, which applies if it is positive.
func SplitN(s, chars string, limit int) []string {
	parts := Split(s, chars, false)
	if limit <= 0 || len(parts) < limit {
		return parts
	}
	for _, part := range parts[:limit-1] {
		s = RemoveStart(StripStart(s, chars), part)
	}
	return append(parts[:limit-1], StripStart(s, chars))
}

// Between is StringUtils.substringBetween: what lies after the first start and before the next end, or nil.
func Between(s, start, end string) *string {
	rest := After(s, start)
	return java.Ptr(Before(rest, end), java.IndexOf(s, start) >= 0 && java.IndexOf(rest, end) >= 0)
}

// FileName is FilenameUtils.getName.
func FileName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// Extension is FilenameUtils.getExtension.
func Extension(path string) string { return AfterLast(FileName(path), ".") }

// WithoutExtension is FilenameUtils.removeExtension.
func WithoutExtension(path string) string {
	if !strings.Contains(FileName(path), ".") {
		return path
	}
	return BeforeLast(path, ".")
}
