package java

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A step matches the rest of a pattern at byte i. Each step calls the next, so
// returning false backtracks.
type step func(m *Matcher, i int) bool

// A term is a parsed piece of a pattern.
type term struct {
	link  func(next step) step // returns a step that matches the piece, then next
	set   *charSet             // not nil if the piece is one character
	first *charSet             // not nil if a match must start with one of these
	text  string               // not empty if the piece is this text
	run   int                  // not 0 if the piece is only first, from once to this often
	width int                  // the most characters that it matches
}

const unbounded = 1 << 30

// A charSet is a test of a character, with its answers for ASCII at hand.
type charSet struct {
	ascii [utf8.RuneSelf]bool
	test  func(rune) bool
}

func newCharSet(test func(rune) bool) *charSet {
	s := &charSet{test: test}
	for r := range s.ascii {
		s.ascii[r] = test(rune(r))
	}
	return s
}

func (s *charSet) has(r rune) bool {
	if r < utf8.RuneSelf {
		return s.ascii[r]
	}
	return s.test(r)
}

// skip returns how many bytes at the start of text are ASCII and not in s.
func (s *charSet) skip(text string) int {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || s.ascii[c] {
			return i
		}
	}
	return len(text)
}

func charTerm(test func(rune) bool) term {
	set := newCharSet(test)
	return term{set: set, first: set, run: 1, width: 1, link: func(next step) step {
		return func(m *Matcher, i int) bool {
			r, n := m.at(i)
			return n > 0 && set.has(r) && next(m, i+n)
		}
	}}
}

// assertion returns a term that matches nothing, where holds is true.
func assertion(holds step) term {
	return term{link: func(next step) step {
		return func(m *Matcher, i int) bool { return holds(m, i) && next(m, i) }
	}}
}

func sequence(terms []term) term {
	if len(terms) == 1 {
		return terms[0]
	}
	seq := term{link: func(next step) step {
		for i := len(terms) - 1; i >= 0; i-- {
			next = terms[i].link(next)
		}
		return next
	}}
	plain := true
	for i, t := range terms {
		if i == 0 {
			seq.first = t.first
		}
		seq.width = min(seq.width+t.width, unbounded)
		seq.text += t.text
		plain = plain && t.text != ""
	}
	if !plain {
		seq.text = ""
	}
	return seq
}

func either(a, b term) term {
	t := term{width: max(a.width, b.width), link: func(next step) step {
		first, second := a.link(next), b.link(next)
		return func(m *Matcher, i int) bool { return first(m, i) || second(m, i) }
	}}
	if a.first != nil && b.first != nil {
		t.first = newCharSet(or(a.first.has, b.first.has))
	}
	return t
}

// capture records what body matches as a group of p.
func capture(p *Pattern, group int, body term) term {
	return term{first: body.first, width: body.width, link: func(next step) step {
		opened := 2*(p.groups+1) + group
		inner := body.link(func(m *Matcher, i int) bool {
			span := m.spans[2*group:]
			start, end := span[0], span[1]
			span[0], span[1] = m.spans[opened], i
			if next(m, i) {
				return true
			}
			span[0], span[1] = start, end
			return false
		})
		return func(m *Matcher, i int) bool {
			outer := m.spans[opened]
			m.spans[opened] = i
			ok := inner(m, i)
			m.spans[opened] = outer
			return ok
		}
	}}
}

func stop(m *Matcher, i int) bool {
	m.end = i
	return true
}

// independent keeps the first match of body, and tries no other.
func independent(body term) term {
	inner := body.link
	return term{first: body.first, width: body.width, link: func(next step) step {
		alone := inner(stop)
		return func(m *Matcher, i int) bool { return alone(m, i) && next(m, m.end) }
	}}
}

func lookAhead(body term, want bool) term {
	return term{link: func(next step) step {
		alone := body.link(stop)
		return func(m *Matcher, i int) bool { return alone(m, i) == want && next(m, i) }
	}}
}

func lookBehind(p *Pattern, body term, want bool) term {
	loop := p.loops
	p.loops++
	return term{link: func(next step) step {
		goal := 3*(p.groups+1) + 2*loop
		alone := body.link(func(m *Matcher, i int) bool { return i == m.spans[goal] })
		return func(m *Matcher, i int) bool {
			m.spans[goal] = i
			found := alone(m, i)
			for start, back := i, 0; !found && start > 0 && back < body.width; back++ {
				_, n := m.before(start)
				start -= n
				found = alone(m, start)
			}
			return found == want && next(m, i)
		}
	}}
}

func backReference(p *Pattern, group int, fold bool) term {
	return term{width: unbounded, link: func(next step) step {
		return func(m *Matcher, i int) bool {
			if group > p.groups || m.spans[2*group] < 0 {
				return false
			}
			want := m.text[m.spans[2*group]:m.spans[2*group+1]]
			got := m.text[i:min(i+len(want), len(m.text))]
			return (got == want || fold && strings.EqualFold(got, want)) && next(m, i+len(got))
		}
	}}
}

// repeat matches body from least to most times: as few as possible if lazy.
func repeat(p *Pattern, body term, least, most int, lazy bool) term {
	t := term{width: int(min(int64(body.width)*int64(most), unbounded))}
	if least > 0 {
		t.first = body.first
	}
	if body.set != nil && !lazy {
		if least == 1 {
			t.run = most
		}
		t.link = func(next step) step { return repeatChar(body.set, least, most, next) }
		return t
	}
	loop := p.loops
	p.loops++
	t.link = func(next step) step {
		slot := 3*(p.groups+1) + 2*loop // holds the count, then where this round began
		var inner step
		round := func(m *Matcher, i, count int) bool {
			state := m.spans[slot:]
			oldCount, oldStart := state[0], state[1]
			state[0], state[1] = count+1, i
			ok := inner(m, i)
			state[0], state[1] = oldCount, oldStart
			return ok
		}
		choose := func(m *Matcher, i, count int) bool {
			switch {
			case count < least:
				return round(m, i, count)
			case lazy:
				return next(m, i) || count < most && round(m, i, count)
			}
			return count < most && round(m, i, count) || next(m, i)
		}
		inner = body.link(func(m *Matcher, i int) bool {
			if i == m.spans[slot+1] { // an empty round is the last
				return next(m, i)
			}
			return choose(m, i, m.spans[slot])
		})
		return func(m *Matcher, i int) bool { return choose(m, i, 0) }
	}
	return t
}

// repeatChar is the common case of repeat, which needs no recursion.
func repeatChar(set *charSet, least, most int, next step) step {
	return func(m *Matcher, i int) bool {
		start, count := i, 0
		for ; count < most; count++ {
			r, n := m.at(i)
			if n == 0 || !set.has(r) {
				break
			}
			i += n
		}
		for ; count >= least; count-- {
			if next(m, i) {
				return true
			}
			_, n := m.before(i)
			i = max(i-n, start) // which may be inside a pair
		}
		return false
	}
}

func isLineEnd(r rune, flags int) bool {
	return r == '\n' || flags&UnixLines == 0 && (r == '\r' || r == 0x85 || r|1 == 0x2029)
}

func (m *Matcher) insideCRLF(i, flags int) bool {
	return flags&UnixLines == 0 && i > 0 && strings.HasPrefix(m.text[i-1:], "\r\n")
}

func lineStart(flags int) term {
	return assertion(func(m *Matcher, i int) bool {
		if flags&Multiline == 0 {
			return i == 0
		}
		r, _ := m.before(i)
		return i < len(m.text) && (i == 0 || isLineEnd(r, flags) && !m.insideCRLF(i, flags))
	})
}

func lineEnd(flags int) term {
	return assertion(func(m *Matcher, i int) bool {
		r, n := m.at(i)
		last := i+n == len(m.text) || flags&UnixLines == 0 && m.text[i:] == "\r\n"
		return n == 0 || isLineEnd(r, flags) && !m.insideCRLF(i, flags) && (last || flags&Multiline != 0)
	})
}

// wordAt says whether the character at i belongs to a word, for \b. Unlike \w,
// that takes in the letters of every script, and the accents on them.
func (m *Matcher) wordAt(i int) bool {
	r, _ := m.at(i)
	if r == '_' {
		return true
	}
	for unicode.Is(unicode.Mn, r) && i > 0 {
		var n int
		r, n = m.before(i)
		i -= n
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

func wordBoundary(want bool) term {
	return assertion(func(m *Matcher, i int) bool {
		if m.pairAround(i) != 0 {
			return !want
		}
		_, n := m.before(i)
		return (n > 0 && m.wordAt(i-n)) != m.wordAt(i) == want
	})
}
