package orgjson

import (
	"math"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// ParseObject is new JSONObject(text). It ignores what follows the object.
func ParseObject(text string) *Object { return newParser(text).object() }

// ParseArray is new JSONArray(text).
func ParseArray(text string) *Array { return newParser(text).array() }

// A parser takes much that is not JSON: single quotes or none, ; for a comma, and a comma too many.
type parser struct{ rest string }

func newParser(text string) *parser {
	text, _, _ = strings.Cut(text, "\x00") // the library takes it for the end
	return &parser{text}
}

// next passes over white space and then a token, and reports whether that was there.
func (p *parser) next(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeftFunc(p.rest, func(r rune) bool { return r <= ' ' }), token)
	return ok
}

func (p *parser) object() *Object {
	require(p.next("{"), "A JSONObject text must begin with '{'")
	o := NewObject()
	for !p.next("}") {
		name := java.ValueOf(p.simple())
		require(p.next(":"), "Expected a ':' after a key")
		require(o.Opt(name) == nil, "Duplicate key")
		o.Put(name, p.value())
		require(p.next(",") || p.next(";") || strings.HasPrefix(p.rest, "}"), "Expected a ',' or '}'")
	}
	return o
}

func (p *parser) array() *Array {
	require(p.next("["), "A JSONArray text must start with '['")
	a := new(Array)
	for !p.next("]") {
		if p.next(",") {
			a.Add(Null)
			continue
		}
		a.Add(p.value())
		require(p.next(",") || strings.HasPrefix(p.rest, "]"), "Expected a ',' or ']'")
	}
	return a
}

func (p *parser) value() any {
	p.next("")
	switch {
	case strings.HasPrefix(p.rest, "{"):
		return p.object()
	case strings.HasPrefix(p.rest, "["):
		return p.array()
	}
	return p.simple()
}

// take passes over all that comes before a character that ends it.
func (p *parser) take(ends func(rune) bool) string {
	n := strings.IndexFunc(p.rest, ends)
	if n < 0 {
		n = len(p.rest)
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func (p *parser) simple() any {
	for _, quote := range `"'` {
		if p.next(string(quote)) {
			return p.quoted(quote)
		}
	}
	word := java.Trim(p.take(func(r rune) bool { return r < ' ' || strings.ContainsRune(`,:]}/\"[{;=#`, r) }))
	require(word != "", "Missing value")
	switch {
	case java.EqualFold(word, "true"), java.EqualFold(word, "false"):
		return Bool(word)
	case java.EqualFold(word, "null"):
		return Null
	}
	if n := number(word); n != nil {
		return n
	}
	return word
}

func (p *parser) quoted(quote rune) string {
	var text strings.Builder
	for {
		text.WriteString(p.take(func(r rune) bool { return r == quote || r == '\\' || r == '\n' || r == '\r' }))
		if rest, ok := strings.CutPrefix(p.rest, string(quote)); ok {
			p.rest = rest
			return java.Rejoin(text.String())
		}
		require(len(p.rest) > 1 && p.rest[0] == '\\', "Unterminated string")
		letter := p.rest[1]
		p.rest = p.rest[2:]
		if i := strings.IndexByte(escapeLetters+"'/", letter); i >= 0 {
			text.WriteByte((escaped + "'/")[i])
			continue
		}
		require(letter == 'u' && len(p.rest) >= 4, "Illegal escape.")
		code, err := java.ParseRadix[int32](p.rest[:4], 16)
		require(err == nil, "Illegal escape.")
		text.WriteString(java.FromChars(uint16(code)))
		p.rest = p.rest[4:]
	}
}

var leadingZero = regexp.MustCompile(`^-?0\d`)

// number returns the number that a word is, in the narrowest of Java's types, or nil.
func number(word string) any {
	switch {
	case word == "" || !strings.ContainsAny(word[:1], "-0123456789"):
		return nil
	case strings.ContainsAny(word, ".eE") || word == "-0":
		return decimal(word)
	case leadingZero.MatchString(word):
		return nil
	}
	if n, err := java.ParseInt(word); err == nil {
		return n
	}
	if n, err := java.ParseLong(word); err == nil {
		return n
	}
	if n, err := java.ParseBigInteger(word, 10); err == nil {
		return n
	}
	return nil
}

func decimal(word string) any {
	if d, err := java.ParseBigDecimal(word); err == nil && (d.Sign() != 0 || word[0] != '-') {
		return d
	}
	if f, err := java.ParseDouble(word); err == nil && math.Abs(f) <= math.MaxFloat64 {
		return f
	}
	return nil
}
