package java

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// Flags of [CompileFlags], with Java's values.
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
	source  string
	start   step
	first   *charSet // if not nil, every match starts with one of these
	groups  int      // not counting group 0
	loops   int
	names   map[string]int
	literal string // the whole pattern, if it is plain text
}

// CompileFlags parses a regular expression in Java's syntax. The error is a
// PatternSyntaxException, or wraps [errors.ErrUnsupported] for Unicode blocks,
// \X, \N{...} and canonical equivalence.
func CompileFlags(expr string, flags int) (*Pattern, error) { return compile(expr, flags) }

var (
	patterns      sync.Map // by source
	patternsCount atomic.Int32
)

// Compile is Pattern.compile: it throws if expr does not parse. It remembers
// the first thousand patterns, so it is cheap to call for each record.
func Compile(expr string) *Pattern {
	if p, ok := patterns.Load(expr); ok {
		return p.(*Pattern)
	}
	expr = strings.Clone(expr)
	p := MustCompileFlags(expr, 0)
	if patternsCount.Load() < 1000 {
		patternsCount.Add(1)
		patterns.Store(expr, p)
	}
	return p
}

// MustCompileFlags is like [CompileFlags], but panics with its error.
func MustCompileFlags(expr string, flags int) *Pattern {
	p, err := compile(expr, flags)
	if err != nil {
		panic(err)
	}
	return p
}

// Quote is Pattern.quote.
func Quote(s string) string { return `\Q` + strings.ReplaceAll(s, `\E`, `\E\\E\Q`) + `\E` }

// QuoteReplacement is Matcher.quoteReplacement.
func QuoteReplacement(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "$", `\$`)
}

// Matches is String.matches: whether all of s matches expr.
func Matches(s, expr string) bool { return Compile(expr).Matcher(s).Matches() }

// ReplaceAll is String.replaceAll.
func ReplaceAll(s, expr, replacement string) string {
	return Compile(expr).Matcher(s).ReplaceAll(replacement)
}

// Split is String.split: expr is a regular expression, and empty strings at the
// end are dropped.
func Split(s, expr string) []string { return SplitN(s, expr, 0) }

// SplitN is String.split with a limit: at most that many strings if it is
// positive, and all of them, even empty ones at the end, if it is negative.
func SplitN(s, expr string, limit int) []string {
	if len(expr) == 1 && !strings.Contains(`.$|()[{^?*+\`, expr) {
		return splitLiteral(s, expr, limit)
	}
	return Compile(expr).Split(s, limit)
}

func splitLiteral(s, sep string, limit int) []string {
	if limit != 0 {
		return strings.SplitN(s, sep, limit)
	}
	return dropEmptyTail(strings.Split(s, sep))
}

func dropEmptyTail(parts []string) []string {
	n := len(parts)
	for len(parts) > 1 && n > 0 && parts[n-1] == "" {
		n--
	}
	return parts[:n:n]
}

// String returns the source of the pattern.
func (p *Pattern) String() string { return p.source }

// Split is Pattern.split. See [SplitN].
func (p *Pattern) Split(s string, limit int) []string {
	if p.literal != "" {
		return splitLiteral(s, p.literal, limit)
	}
	if p.source == "" { // Java cuts between the halves of a pair
		s, _ = splitPairs(s, "\xED")
	}
	parts, from := make([]string, 0, 16), 0
	for m := p.Matcher(s); (limit <= 0 || len(parts) < limit-1) && m.Find(); {
		if m.spans[1] > 0 {
			parts, from = append(parts, s[from:m.spans[0]]), m.spans[1]
		}
	}
	if parts = append(parts, s[from:]); limit == 0 {
		return dropEmptyTail(parts)
	}
	return parts
}

// A Matcher is a java.util.regex.Matcher: a search for a [Pattern] in a string.
type Matcher struct {
	pattern  *Pattern
	text     string
	spans    []int // in bytes: each group's start and end, then working space
	found    bool
	whole    bool // a match must reach the end
	from     int  // where the next search starts
	previous int  // where the last match ended, for \G
	copied   int  // how much AppendReplacement has dealt with
	end      int  // where the innermost look-around or atomic group stopped
	small    [8]int
}

// Matcher returns a search for p in s.
func (p *Pattern) Matcher(s string) *Matcher {
	m := &Matcher{pattern: p, text: s}
	m.spans = append(m.small[:0], make([]int, 3*(p.groups+1)+2*p.loops)...)
	return m
}

// Pattern returns what m searches for.
func (m *Matcher) Pattern() *Pattern { return m.pattern }

// Reset starts a new search in s, and returns m.
func (m *Matcher) Reset(s string) *Matcher {
	m.text, m.found, m.from, m.previous, m.copied = s, false, 0, 0, 0
	return m
}

// Rewind starts the search again, and returns m.
func (m *Matcher) Rewind() *Matcher { return m.Reset(m.text) }

func (m *Matcher) try(i int, whole bool) bool {
	for g := range 2 * (m.pattern.groups + 1) {
		m.spans[g] = -1
	}
	m.whole, m.spans[0] = whole, i
	if m.found = m.pattern.start(m, i); m.found {
		m.previous, m.from = m.spans[1], m.spans[1]
		if m.from == i {
			_, n := decodeUnit(m.text[i:])
			m.from += max(n, 1)
		}
	}
	return m.found
}

// Matches reports whether the whole string matches.
func (m *Matcher) Matches() bool { return m.try(0, true) }

// LookingAt reports whether the start of the string matches.
func (m *Matcher) LookingAt() bool { return m.try(0, false) }

// Find finds the next match, and reports whether there is one.
func (m *Matcher) Find() bool {
	m.found = false
	for i, first := m.from, m.pattern.first; i <= len(m.text); {
		r, n := m.at(i)
		if (first == nil || n > 0 && first.has(r)) && m.try(i, false) {
			return true
		}
		i += max(n, 1)
	}
	return false
}

// FindFrom is find(from).
func (m *Matcher) FindFrom(from int) bool {
	m.Rewind().from = len(Substring(m.text, 0, from))
	return m.Find()
}

// at returns the character at i and its size, which is 0 at the end.
func (m *Matcher) at(i int) (rune, int) {
	if i < len(m.text) && m.text[i] < utf8.RuneSelf {
		return rune(m.text[i]), 1
	}
	return decodeUnit(m.text[i:])
}

// before returns the character that ends at i and its size.
func (m *Matcher) before(i int) (rune, int) {
	if i >= 3 && isHalf(m.text[i-3:]) {
		return decodeUnit(m.text[i-3:])
	}
	return utf8.DecodeLastRuneInString(m.text[:i])
}

// GroupCount returns the number of groups in the pattern.
func (m *Matcher) GroupCount() int { return m.pattern.groups }

func (m *Matcher) span(group int) (start, end int) {
	if !m.found {
		panic(NewException("IllegalStateException", "No match found"))
	}
	if group < 0 || group > m.pattern.groups {
		panic(NewException("IndexOutOfBoundsException", "No group "+strconv.Itoa(group)))
	}
	return m.spans[2*group], m.spans[2*group+1]
}

// Lookup returns what a group matched, and false if it took no part.
func (m *Matcher) Lookup(group int) (string, bool) {
	start, end := m.span(group)
	if start < 0 {
		return "", false
	}
	return m.text[start:end], true
}

// Group returns what a group matched, or "" if it took no part. Group 0 is the
// whole match.
func (m *Matcher) Group(group int) string {
	s, _ := m.Lookup(group)
	return s
}

// Named returns the number of the group with the given name.
func (m *Matcher) Named(name string) int {
	group, ok := m.pattern.names[name]
	if !ok {
		panic(NewException("IllegalArgumentException", "No group with name <"+name+">"))
	}
	return group
}

// Start returns where a group's match starts, or -1.
func (m *Matcher) Start(group int) int {
	start, _ := m.span(group)
	return m.position(start)
}

// End returns where a group's match ends, or -1.
func (m *Matcher) End(group int) int {
	_, end := m.span(group)
	return m.position(end)
}

func (m *Matcher) position(i int) int {
	if i < 0 {
		return -1
	}
	return Length(m.text[:i])
}

// ReplaceAll replaces every match. In replacement, $1 and ${name} stand for
// groups, and a backslash takes away the meaning of the next character.
func (m *Matcher) ReplaceAll(replacement string) string { return m.replace(replacement, -1) }

// ReplaceFirst is like [Matcher.ReplaceAll] for the first match only.
func (m *Matcher) ReplaceFirst(replacement string) string { return m.replace(replacement, 1) }

func (m *Matcher) replace(replacement string, limit int) string {
	if !m.Rewind().Find() {
		return m.text
	}
	b := make([]byte, 0, len(m.text)+len(replacement))
	for more := true; more; more = limit != 1 && m.Find() {
		b = m.appendReplacement(b, replacement)
	}
	return string(append(b, m.Tail()...))
}

// Replacement returns what appendReplacement appends: the text since the last
// match that was replaced, and this match's replacement.
func (m *Matcher) Replacement(replacement string) string {
	return string(m.appendReplacement(nil, replacement))
}

// Tail returns the text after the last match that was replaced.
func (m *Matcher) Tail() string { return m.text[m.copied:] }

func (m *Matcher) appendReplacement(b []byte, s string) []byte {
	start, end := m.span(0)
	b, m.copied = append(b, m.text[m.copied:start]...), end
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c != '\\' && c != '$' {
			b = append(b, c)
			continue
		}
		i++
		name, _, closed := strings.Cut(s[min(i+1, len(s)):], "}")
		switch {
		case i < len(s) && c == '\\':
			b = append(b, s[i])
		case i < len(s) && s[i] == '{' && closed:
			b, i = append(b, m.Group(m.Named(name))...), i+len(name)+1
		case i < len(s) && isDigit(s[i]):
			group := int(s[i] - '0')
			for ; i+1 < len(s) && isDigit(s[i+1]) && 10*group+int(s[i+1]-'0') <= m.pattern.groups; i++ {
				group = 10*group + int(s[i+1]-'0')
			}
			b = append(b, m.Group(group)...)
		default:
			panic(NewException("IllegalArgumentException", "Illegal group reference or escape in "+s))
		}
	}
	return b
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
