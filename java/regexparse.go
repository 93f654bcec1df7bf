package java

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A regexParser reads a pattern. After an error it has no more input.
type regexParser struct {
	pattern *Pattern
	rest    string
	flags   int
	depth   int
	err     error
}

func compile(expr string, flags int) (*Pattern, error) {
	p := regexParser{pattern: &Pattern{source: expr, names: map[string]int{}}, flags: flags}
	if flags&Literal != 0 {
		expr = Quote(expr)
	}
	p.rest = unquote(expr)
	if flags&128 != 0 {
		p.unsupported("CANON_EQ")
	}
	t := p.alternatives()
	if p.rest != "" {
		p.fail("Unmatched closing ')'")
	}
	if p.err != nil {
		return nil, p.err
	}
	p.pattern.first, p.pattern.literal, p.pattern.run = t.first, t.text, t.run
	p.pattern.start = t.link(func(m *Matcher, i int) bool {
		m.spans[1] = i
		return !m.whole || i == len(m.text)
	})
	return p.pattern, nil
}

// unquote rewrites each \Q...\E as escaped characters.
func unquote(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if strings.HasPrefix(s[i:], `\Q`) {
			quoted, _, _ := strings.Cut(s[i+2:], `\E`)
			for r := range CodePoints(quoted) {
				fmt.Fprintf(&b, `\x{%x}`, r)
			}
			i += len(quoted) + 3
			continue
		}
		b.WriteByte(s[i])
		if s[i] == '\\' && i+1 < len(s) {
			i++
			b.WriteByte(s[i])
		}
	}
	return b.String()
}

func (p *regexParser) fail(why string) {
	p.rest = ""
	if p.err == nil {
		p.err = NewException("PatternSyntaxException", why+" in "+p.pattern.source)
	}
}

func (p *regexParser) unsupported(what string) {
	p.rest = ""
	if p.err == nil {
		p.err = fmt.Errorf("%s in the pattern %s: %w", what, p.pattern.source, errors.ErrUnsupported)
	}
}

// more skips what the Comments flag allows, and reports whether input is left.
func (p *regexParser) more() bool {
	for p.flags&Comments != 0 {
		if p.rest = strings.TrimLeft(p.rest, " \t\n\v\f\r"); !strings.HasPrefix(p.rest, "#") {
			break
		}
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
	return p.rest != ""
}

func (p *regexParser) eat(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *regexParser) next() rune {
	if p.rest == "" {
		p.fail("Unexpected end")
		return 0
	}
	r, n := javalang.DecodePoint(p.rest)
	p.rest = p.rest[n:]
	return r
}

// until returns the input up to a closing mark, which it skips.
func (p *regexParser) until(mark string) string {
	s, rest, ok := strings.Cut(p.rest, mark)
	p.rest = rest
	if !ok {
		p.fail("Missing " + mark)
	}
	return s
}

// nest guards the stack against endless brackets; call the result to leave.
func (p *regexParser) nest() func() {
	p.depth++
	if p.depth > 1000 {
		p.fail("Nested too deeply")
	}
	return func() { p.depth-- }
}

func (p *regexParser) alternatives() term {
	var terms []term
	for p.more() && p.rest[0] != '|' && p.rest[0] != ')' {
		terms = append(terms, p.quantified(p.atom()))
	}
	if p.eat("|") {
		return either(sequence(terms), p.alternatives())
	}
	return sequence(terms)
}

func (p *regexParser) quantified(t term) term {
	least, most := 0, unbounded
	p.more()
	switch {
	case p.eat("*"):
	case p.eat("+"):
		least = 1
	case p.eat("?"):
		most = 1
	case p.eat("{"):
		low, high, ranged := strings.Cut(p.until("}"), ",")
		least = p.number(low, 10)
		if !ranged {
			most = least
		} else if high != "" {
			most = p.number(high, 10)
		}
		if most < least {
			p.fail("Illegal repetition range")
		}
	default:
		return t
	}
	if p.eat("+") {
		return independent(repeat(p.pattern, t, least, most, false))
	}
	return repeat(p.pattern, t, least, most, p.eat("?"))
}

func (p *regexParser) number(digits string, base int) int {
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil {
		p.fail("Illegal number")
	}
	return int(n)
}

func (p *regexParser) atom() term {
	if p.rest[0] == '{' { // Java takes this to repeat nothing
		return sequence(nil)
	}
	flags := p.flags
	switch r := p.next(); r {
	case '(':
		return p.group()
	case '[':
		return p.char(p.class())
	case '.':
		return charTerm(func(r rune) bool { return flags&DotAll != 0 || !isLineEnd(r, flags) })
	case '^':
		return lineStart(flags)
	case '$':
		return lineEnd(flags)
	case '\\':
		return p.escape()
	case '*', '+', '?':
		p.fail("Dangling meta character '" + string(r) + "'")
		return sequence(nil)
	default:
		return p.literal(r)
	}
}

// char returns the term for one character that passes test.
func (p *regexParser) char(test func(rune) bool) term {
	const lowHalf = 0xDC00
	p.pattern.byPoints = p.pattern.byPoints || test(lowHalf)
	return charTerm(test)
}

func (p *regexParser) literal(r rune) term {
	t := p.char(p.between(r, r))
	p.pattern.byPoints = p.pattern.byPoints || utf16.RuneLen(r) == 2
	if p.flags&CaseInsensitive == 0 && utf8.ValidRune(r) {
		t.text = string(r)
	}
	return t
}

// between returns a test for a range, which heeds the flags on letter case.
func (p *regexParser) between(low, high rune) func(rune) bool {
	in := func(r rune) bool { return low <= r && r <= high }
	if p.flags&CaseInsensitive == 0 {
		return in
	}
	anyScript := p.flags&(UnicodeCase|UnicodeClasses) != 0
	return func(r rune) bool {
		upper := unicode.ToUpper(r)
		return in(r) || (anyScript || r < utf8.RuneSelf) && (in(upper) || in(unicode.ToLower(upper)))
	}
}

func (p *regexParser) group() term {
	defer p.nest()()
	outer := p.flags
	body := func() term {
		t := p.alternatives()
		p.flags = outer
		if !p.eat(")") {
			p.fail("Unclosed group")
		}
		return t
	}
	switch {
	case p.eat("?="):
		return lookAhead(body(), true)
	case p.eat("?!"):
		return lookAhead(body(), false)
	case p.eat("?<="):
		return lookBehind(p.pattern, body(), true)
	case p.eat("?<!"):
		return lookBehind(p.pattern, body(), false)
	case p.eat("?>"):
		return independent(body())
	case p.eat("?<"):
		p.pattern.names[p.until(">")] = p.pattern.groups + 1
	case p.eat("?"):
		p.inlineFlags()
		if p.eat(")") {
			return sequence(nil)
		}
		if !p.eat(":") {
			p.fail("Unknown inline modifier")
		}
		return body()
	}
	p.pattern.groups++
	group := p.pattern.groups
	return capture(p.pattern, group, body())
}

func (p *regexParser) inlineFlags() {
	for on := true; p.rest != ""; p.rest = p.rest[1:] {
		switch bit := strings.IndexByte("dixm\x00su\x00U", p.rest[0]); {
		case p.rest[0] == '-' && on:
			on = false
		case bit < 0 || p.rest[0] == 0:
			return
		case on:
			p.flags |= 1 << bit
		default:
			p.flags &^= 1 << bit
		}
	}
}

func (p *regexParser) escape() term {
	fold := p.flags&CaseInsensitive != 0
	switch {
	case p.eat("A"):
		return lineStart(0)
	case p.eat("Z"):
		return lineEnd(p.flags &^ Multiline)
	case p.eat("z"):
		return assertion(func(m *Matcher, i int) bool { return i == len(m.text) })
	case p.eat("G"):
		return assertion(func(m *Matcher, i int) bool { return i == m.previous })
	case p.eat("X"), p.eat("b{g}"):
		p.unsupported("a grapheme cluster")
	case p.eat("b"):
		return wordBoundary(true)
	case p.eat("B"):
		return wordBoundary(false)
	case p.eat("R"):
		return either(sequence([]term{p.literal('\r'), p.literal('\n')}), p.char(isVertical))
	case p.eat("k<"):
		group, ok := p.pattern.names[p.until(">")]
		if !ok {
			p.fail("Unknown group name")
		}
		return backReference(p.pattern, group, fold)
	case p.rest != "" && p.rest[0] != '0' && isDigit(p.rest[0]):
		group := int(p.next() - '0')
		for p.rest != "" && isDigit(p.rest[0]) && 10*group+int(p.rest[0]-'0') <= p.pattern.groups {
			group = 10*group + int(p.next()-'0')
		}
		return backReference(p.pattern, group, fold)
	}
	r, test := p.classEscape()
	if test != nil {
		return p.char(test)
	}
	return p.literal(r)
}

// classEscape reads what follows a backslash: one character, or a class.
func (p *regexParser) classEscape() (rune, func(rune) bool) {
	r := p.next()
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i]), nil
	}
	if r < utf8.RuneSelf && strings.ContainsRune("dswhvpDSWHVP", r) {
		test := p.namedClass(r | 0x20)
		if unicode.IsUpper(r) {
			test, p.pattern.byPoints = not(test), true
		}
		return 0, test
	}
	switch {
	case r == 'x' && p.eat("{"):
		r = rune(p.number(p.until("}"), 16))
	case r == 'x':
		r = p.hex(2)
	case r == 'u':
		if r = p.hex(4); 0xD800 <= r && r < 0xDC00 && p.eat(`\u`) {
			r = utf16.DecodeRune(r, p.hex(4))
		}
	case r == '0':
		n := min(3, len(p.rest)-len(strings.TrimLeft(p.rest, "01234567")))
		if n == 3 && p.rest[0] > '3' {
			n = 2
		}
		digits := p.rest[:n]
		p.rest = p.rest[n:]
		r = rune(p.number(digits, 8))
	case r == 'c':
		r = p.next() ^ 64
	case r == 'N':
		p.unsupported(`\N`)
	case r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		p.fail("Illegal/unsupported escape sequence")
	}
	return r, nil
}

func (p *regexParser) hex(n int) (r rune) {
	for range n {
		r = r<<4 | rune(p.number(string(p.next()), 16))
	}
	return r
}

// class reads a bracketed class, after its opening bracket.
func (p *regexParser) class() func(rune) bool {
	defer p.nest()()
	negated := p.eat("^")
	var all, union func(rune) bool // all is the intersection so far
	for empty := true; p.more() && (empty || p.rest[0] != ']'); empty = false {
		if p.eat("&&") {
			all, union = and(all, union), nil
		} else {
			union = or(union, p.classItem())
		}
	}
	if all = and(all, union); !p.eat("]") || all == nil {
		p.fail("Unclosed character class")
		return unicode.IsLetter
	}
	if negated {
		p.pattern.byPoints = true
		return not(all)
	}
	return all
}

func (p *regexParser) classItem() func(rune) bool {
	if p.eat("[") {
		return p.class()
	}
	char := func() (rune, func(rune) bool) {
		if p.eat(`\`) {
			return p.classEscape()
		}
		return p.next(), nil
	}
	low, test := char()
	if test != nil {
		return test
	}
	high := low
	if !strings.HasPrefix(p.rest, "-]") && !strings.HasPrefix(p.rest, "-[") && p.eat("-") {
		if high, test = char(); test != nil || high < low {
			p.fail("Illegal character range")
		}
		p.pattern.byPoints = p.pattern.byPoints || p.flags&CaseInsensitive != 0
	}
	p.pattern.byPoints = p.pattern.byPoints || high > 0xFFFF
	return p.between(low, high)
}
