package java

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A Matcher is a java.util.regex.Matcher: a search for a [Pattern] in a string.
type Matcher struct {
	pattern  *Pattern
	text     string
	spans    []int // in bytes: each group's start and end, then working space
	cut      bool  // a pair has been sliced in two
	found    bool
	whole    bool                       // a match must reach the end
	from     int                        // where the next search starts
	previous int                        // where the last match ended, for \G
	copied   int                        // how much AppendReplacement has dealt with
	end      int                        // where the innermost look-around or atomic group stopped
	counted  struct{ bytes, units int } // the last offset that was made a position
	small    [24]int
}

// Matcher returns a search for p in s.
func (p *Pattern) Matcher(s string) *Matcher {
	m := &Matcher{pattern: p, text: s}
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
	m.text, m.found, m.cut, m.from, m.previous, m.copied = s, false, false, 0, 0, 0
	m.counted.bytes, m.counted.units = 0, 0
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
			_, n := m.at(i)
			if n == utf8.UTFMax {
				n = midPair
			}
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
		if first != nil {
			i += first.skip(m.text[i:])
		}
		r, n := m.at(i)
		if run := m.pattern.run; run > 0 && n > 0 && first.has(r) {
			return m.takeRun(i, i+n, run)
		}
		if (first == nil || n > 0 && first.has(r)) && m.try(i, false) {
			return true
		}
		if n == utf8.UTFMax && !m.pattern.byPoints {
			n = midPair
		}
		i += max(n, 1)
	}
	return false
}

// takeRun is try for a pattern that only repeats a character, the first of which has matched.
func (m *Matcher) takeRun(start, end, most int) bool {
	for ; most > 1; most-- {
		r, n := m.at(end)
		if n == 0 || !m.pattern.first.has(r) {
			break
		}
		end += n
	}
	m.spans[0], m.spans[1], m.previous, m.from, m.found = start, end, end, end, true
	return true
}

// FindFrom is find(from).
func (m *Matcher) FindFrom(from int) bool {
	m.Rewind().from = m.offset(from)
	return m.Find()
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
	return m.slice(start, end), true
}

// Group returns what a group matched, or "" if it took no part. Group 0 is the
// whole match.
func (m *Matcher) Group(group int) string {
	s, _ := m.Lookup(group)
	return s
}

// Named returns the number of the group with the given name.
func (m *Matcher) Named(name string) int {
	m.span(0) // throws unless there is a match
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

// ReplaceAll replaces every match. In replacement, $1 and ${name} stand for
// groups, and a backslash takes away the meaning of the next character.
func (m *Matcher) ReplaceAll(replacement string) string { return m.replace(replacement, -1) }

// ReplaceAllOrThrow is [Matcher.ReplaceAll] for a replacement that may be null, which throws only if there is a match.
func (m *Matcher) ReplaceAllOrThrow(replacement *string) string {
	if !m.Rewind().Find() {
		return m.text
	}
	return m.ReplaceAll(*Require(replacement))
}

// ReplaceFirst is like [Matcher.ReplaceAll] for the first match only.
func (m *Matcher) ReplaceFirst(replacement string) string { return m.replace(replacement, 1) }

func (m *Matcher) replace(replacement string, limit int) string {
	if !m.Rewind().Find() {
		return m.text
	}
	b, plain := make([]byte, 0, 256), !strings.ContainsAny(replacement, `\$`)
	for more := true; more; more = limit != 1 && m.Find() {
		if plain && m.pattern.run > 0 { // such a match cuts no pair
			b, m.copied = append(append(b, m.text[m.copied:m.spans[0]]...), replacement...), m.spans[1]
		} else {
			b = m.appendReplacement(b, replacement)
		}
	}
	b = append(b, m.Tail()...)
	if m.cut {
		return FromChars(slices.Collect(javalang.Units(string(b)))...) // joins halves that have met again
	}
	return string(b)
}

// Replacement returns what appendReplacement appends: the text since the last
// match that was replaced, and this match's replacement.
func (m *Matcher) Replacement(replacement string) string {
	return string(m.appendReplacement(nil, replacement))
}

// Tail returns the text after the last match that was replaced.
func (m *Matcher) Tail() string { return m.slice(m.copied, len(m.text)) }

func (m *Matcher) appendReplacement(b []byte, s string) []byte {
	start, end := m.span(0)
	b, m.copied = append(b, m.slice(m.copied, start)...), end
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
