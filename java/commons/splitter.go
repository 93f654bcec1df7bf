package commons

import (
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Splitter is Guava's class of that name.
type Splitter struct {
	separator       string
	trim, omitEmpty bool
	limit           int
}

func require(ok bool, message string) {
	if !ok {
		panic(java.NewException("IllegalArgumentException", message))
	}
}

// SplitOn is Splitter.on.
func SplitOn(separator string) Splitter {
	require(separator != "", "The separator may not be the empty string.")
	return Splitter{separator: separator}
}

// Trim is trimResults.
func (s Splitter) Trim() Splitter {
	s.trim = true
	return s
}

// OmitEmpty is omitEmptyStrings.
func (s Splitter) OmitEmpty() Splitter {
	s.omitEmpty = true
	return s
}

// Limit has the last of so many parts take all that is left.
func (s Splitter) Limit(parts int) Splitter {
	require(parts > 0, "the limit must be greater than zero")
	s.limit = parts
	return s
}

// Split returns the parts of a text.
func (s Splitter) Split(text string) []string {
	parts := []string{}
	for more := true; more; {
		part, rest := text, text
		i := java.IndexOf(text, s.separator)
		more = i >= 0
		if more {
			part, text = java.Substring(text, 0, i), java.SubstringFrom(text, i+java.Length(s.separator))
		}
		if s.trim {
			part, rest = strings.TrimSpace(part), strings.TrimSpace(rest)
		}
		if s.omitEmpty && part == "" {
			continue
		}
		if len(parts)+1 == s.limit {
			return append(parts, rest)
		}
		parts = append(parts, part)
	}
	return parts
}
