package java

import (
	"strings"
	"sync"
	"sync/atomic"
)

// Flags of [Compile], with Java's values.
const (
	UnixLines       = 1
	CaseInsensitive = 2
	Comments        = 4
	Multiline       = 8
	Literal         = 16
	DotAll          = 32
	UnicodeCase     = 64
	UnicodeClasses  = 256
)

// A Pattern is a java.util.regex.Pattern. It is safe for concurrent use.
//
// Package regexp differs from Java in what \s, \b, $ and the dot match, and has
// no look-around, back references or possessive quantifiers. A Pattern has them
// all. Like Java's, it backtracks, so a careless one can take exponential time.
type Pattern struct {
	source   string
	start    step
	first    *charSet // if not nil, every match starts with one of these
	run      int      // if not 0, the pattern is only first, from once to this often
	groups   int      // not counting group 0
	loops    int
	names    map[string]int
	literal  string    // the whole pattern, if it is plain text
	byPoints bool      // Java takes a class in it to reach beyond U+FFFF, and so steps over whole pairs
	spare    sync.Pool // of matchers
}

// ParsePattern parses a regular expression in Java's syntax. The error is a
// PatternSyntaxException, or wraps [errors.ErrUnsupported] for Unicode blocks,
// \X, \N{...} and canonical equivalence.
func ParsePattern(expr string, flags int) (*Pattern, error) { return compile(expr, flags) }

type patternKey struct {
	expr  string
	flags int
}

var (
	patterns      sync.Map // by patternKey
	patternsCount atomic.Int32
)

// Compile is Pattern.compile: like [ParsePattern], but it panics with the error. It
// remembers up to a thousand patterns, so it is cheap to call for each record.
func Compile(expr string, flags ...int) *Pattern {
	key := patternKey{expr: expr}
	for _, flag := range flags {
		key.flags |= flag
	}
	if p, ok := patterns.Load(key); ok {
		return p.(*Pattern)
	}
	p, err := compile(strings.Clone(expr), key.flags)
	if err != nil {
		panic(err)
	}
	if patternsCount.Add(1)%1000 == 0 { // patterns made from data must not shut out the constant ones
		patterns.Clear()
	}
	patterns.Store(patternKey{p.source, key.flags}, p)
	return p
}

// Quote is Pattern.quote.
func Quote(s string) string { return `\Q` + strings.ReplaceAll(s, `\E`, `\E\\E\Q`) + `\E` }

// QuoteReplacement is Matcher.quoteReplacement.
func QuoteReplacement(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "$", `\$`)
}

// Matches is String.matches: whether all of s matches expr.
func Matches(s, expr string) bool {
	m := Compile(expr).borrow(s)
	defer m.release()
	return m.Matches()
}

// ReplaceAll is String.replaceAll.
func ReplaceAll(s, expr, replacement string) string {
	m := Compile(expr).borrow(s)
	defer m.release()
	return m.ReplaceAll(replacement)
}

// String returns the source of the pattern.
func (p *Pattern) String() string { return p.source }
