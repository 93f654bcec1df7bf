package java

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Matcher is a java.util.regex.Matcher: a search for a [Pattern] in a string.
type Matcher struct {
	pattern  *Pattern
	given    string
	text     string // given, but for the surrogate pairs that matches have cut
	spans    []int  // in bytes: each group's start and end, then working space
	found    bool
	whole    bool // a match must reach the end
	from     int  // where the next search starts
	previous int  // where the last match ended, for \G
	copied   int  // how much AppendReplacement has dealt with
	end      int  // where the innermost look-around or atomic group stopped
	small    [24]int
}

// Matcher returns a search for p in s.
func (p *Pattern) Matcher(s string) *Matcher {
	m := &Matcher{pattern: p, given: s, text: s}
	m.spans = append(m.small[:0], make([]int, 3*(p.groups+1)+2*p.loops)...)
	return m
}

// borrow is [Pattern.Matcher] without an allocation, for a search that ends in release.
func (p *Pattern) borrow(s string) *Matcher {
	if m, ok := p.spare.Get().(*Matcher); ok {
		return m.Reset(s)
	}
	return p.Matcher(s)
}

func (m *Matcher) release() { m.pattern.spare.Put(m.Reset("")) }

// Reset starts a new search in s, and returns m.
func (m *Matcher) Reset(s string) *Matcher {
	m.given, m.text, m.found, m.from, m.previous, m.copied = s, s, false, 0, 0, 0
	return m
}

// Rewind starts the search again, and returns m.
func (m *Matcher) Rewind() *Matcher { return m.Reset(m.given) }

func (m *Matcher) try(i int, whole bool) bool {
	for g := range 2 * (m.pattern.groups + 1) {
		m.spans[g] = -1
	}
	m.whole, m.spans[0] = whole, i
	if m.found = m.pattern.start(m, i); m.found {
		m.previous, m.from = m.spans[1], m.spans[1]
		if m.from == i {
			_, n := decodeUnit(m.text[i:])
			if n == utf8.UTFMax && m.cutPair(i) {
				n = halfLen
			}
			m.from += max(n, 1)
		}
	}
	return m.found
}

// cutPair parts the halves of the character at i, if the pattern matches between
// them. Java's search can move on by one UTF-16 unit.
func (m *Matcher) cutPair(i int) bool {
	probe := m.pattern.Matcher(m.text[:i] + cutPairs(m.text[i:i+utf8.UTFMax]) + m.text[i+utf8.UTFMax:])
	if probe.previous = m.previous; !probe.try(i+halfLen, false) {
		return false
	}
	for g, at := range m.spans[:2*(m.pattern.groups+1)] {
		if at > i { // a look-ahead's group
			m.spans[g] += len(probe.text) - len(m.text)
		}
	}
	m.text = probe.text
	return true
}

// Matches reports whether the whole string matches.
func (m *Matcher) Matches() bool { return m.try(0, true) }

// LookingAt reports whether the start of the string matches.
func (m *Matcher) LookingAt() bool { return m.try(0, false) }

// Find finds the next match, and reports whether there is one.
func (m *Matcher) Find() bool {
	m.found = false
	for i, first := m.from, m.pattern.first; i <= len(m.text); {
		for first != nil && i < len(m.text) && m.text[i] < utf8.RuneSelf && !first.ascii[m.text[i]] {
			i++
		}
		r, n := m.at(i)
		if (first == nil || n > 0 && first.has(r)) && m.try(i, false) {
			return true
		}
		if n == utf8.UTFMax && first == nil && !m.pattern.byPoints && m.cutPair(i) {
			n = halfLen
		}
		i += max(n, 1)
	}
	return false
}

// FindFrom is find(from).
func (m *Matcher) FindFrom(from int) bool {
	m.Rewind().from = len(Substring(m.given, 0, from))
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
	if i >= halfLen && isHalf(m.text[i-halfLen:]) {
		return decodeUnit(m.text[i-halfLen:])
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
	b := make([]byte, 0, 256)
	for more := true; more; more = limit != 1 && m.Find() {
		b = m.appendReplacement(b, replacement)
	}
	if b = append(b, m.Tail()...); len(m.text) > len(m.given) {
		return FromChars(slices.Collect(units(string(b)))...) // joins halves that have met again
	}
	return string(b)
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
