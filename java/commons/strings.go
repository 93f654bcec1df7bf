package commons

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gomr-project/gomr/java"
)

// All reports whether each UTF-16 unit of s passes a test.
func All(s string, test func(rune) bool) bool {
	return !slices.ContainsFunc(java.Chars(s), func(c uint16) bool { return !test(rune(c)) })
}

// Chomp is StringUtils.chomp: it drops one line end.
func Chomp(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r") }

// Chop is StringUtils.chop: it drops the last unit, or a final CRLF.
func Chop(s string) string {
	if rest, ok := strings.CutSuffix(s, "\r\n"); ok {
		return rest
	}
	return Substring(s, 0, max(java.Length(s)-1, 0))
}

// Uncapitalize is StringUtils.uncapitalize.
func Uncapitalize(s string) string {
	for first := range java.CodePoints(s) {
		if lower := unicode.ToLower(first); lower != first {
			return string(lower) + s[len(string(first)):]
		}
		break
	}
	return s
}

// Center is StringUtils.center.
func Center(s string, size int, pad string) string {
	length := java.Length(s)
	s = java.Rejoin(Padding(s, length+max(size-length, 0)/2, pad) + s)
	return java.Rejoin(s + Padding(s, size, pad))
}

// Mid is StringUtils.mid.
func Mid(s string, start, length int) string {
	start = max(start, 0)
	return Substring(s, start, start+max(length, 0))
}

// MatchesAt is String.regionMatches for all of part, ignoring case.
func MatchesAt(s, part string, at int) bool {
	end := at + java.Length(part)
	return at >= 0 && end <= java.Length(s) && java.EqualFold(java.Substring(s, at, end), part)
}

// ContainsFold is StringUtils.containsIgnoreCase.
func ContainsFold(s, part string) bool {
	for at := range java.Length(s) + 1 {
		if MatchesAt(s, part, at) {
			return true
		}
	}
	return false
}

// ReplaceOnce is StringUtils.replaceOnce.
func ReplaceOnce(s, old, replacement string) string {
	if old == "" || java.IndexOf(s, old) < 0 {
		return s
	}
	return java.Rejoin(Before(s, old) + replacement + After(s, old))
}

// ReplaceChars is StringUtils.replaceChars. A unit that has no replacement is dropped.
func ReplaceChars(s, from, to string) string {
	var units []uint16
	sought, replacements := java.Chars(from), java.Chars(to)
	for _, c := range java.Chars(s) {
		switch i := slices.Index(sought, c); {
		case i < 0:
			units = append(units, c)
		case i < len(replacements):
			units = append(units, replacements[i])
		}
	}
	return java.FromChars(units...)
}

// SplitWhole is StringUtils.splitByWholeSeparator, or its version that preserves all tokens. The last part is always
// kept, and an empty separator stands for white space.
func SplitWhole(s, separator string, keepEmpty bool) []string {
	parts := []string{}
	switch {
	case s == "":
		return parts
	case separator == "":
		spaces := slices.DeleteFunc(java.Chars(s), func(c uint16) bool { return !java.IsWhitespace(rune(c)) })
		return Split(s, java.FromChars(spaces...), keepEmpty)
	}
	for java.IndexOf(s, separator) >= 0 {
		if part := Before(s, separator); keepEmpty || part != "" {
			parts = append(parts, part)
		}
		s = After(s, separator)
	}
	return append(parts, s)
}

// Distance is StringUtils.getLevenshteinDistance.
func Distance(a, b string) int {
	target := java.Chars(b)
	row := make([]int, len(target)+1)
	for j := range row {
		row[j] = j
	}
	for i, c := range java.Chars(a) {
		diagonal := i
		row[0] = i + 1
		for j, d := range target {
			if c != d {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(target)]
}

// Unless returns s, or def if s is missing.
func Unless(missing bool, s, def string) string {
	if missing {
		return def
	}
	return s
}
