// Package json reads and writes JSON as Jackson and Gson do, for the code that "gomr migrate"
// generates. A [Node] is Jackson's JsonNode, and an [Element] is Gson's JsonElement. Where Java
// throws, it panics with a [java.Exception].
//
// Package encoding/json would not do: a job counts the records that its library refuses, and
// each library refuses, converts and prints in a way of its own.
package json

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Kind is the type of a value. Kinds can be joined with |.
type Kind uint8

// The kinds. Missing is Jackson's, for the end of a path that leads nowhere.
const (
	Missing Kind = 1 << iota
	Null
	Bool
	Integer
	Float
	String
	Array
	Object
)

type value struct {
	kind    Kind
	text    string // of any kind but the last two; a number is as it was written
	items   []*value
	members *java.Map[string, *value]
	written []member // the members as a parser met them
	binary  *float64 // of a Float that a program has made
}

type member struct {
	name  string
	value *value
}

// read adds a member that a parser has met.
func (v *value) read(name string, x *value) {
	v.members.Put(name, x)
	v.written = append(v.written, member{name, x})
}

func newObject() *value {
	return &value{kind: Object, members: java.NewLinkedHashMap[string, *value](java.HashCode, java.Same)}
}

// member returns a member of an object, or nil.
func (v *value) member(name string) *value {
	if v.kind != Object {
		return nil
	}
	return v.members.GetOr(name, nil)
}

func (v *value) len() int {
	if v.kind == Object {
		return v.members.Len()
	}
	return len(v.items)
}

// cast throws ClassCastException unless v is nil or of one of the kinds.
func (v *value) cast(kinds Kind) *value {
	if v != nil && v.kind&kinds == 0 {
		panic(java.NewException("ClassCastException", "the JSON value is of another kind"))
	}
	return v
}

// A style is how a library prints.
type style struct {
	number  func(*value) string
	escape  string // the format of a character's code
	special string // what is escaped, besides control characters

	dropsNulls, indents bool
}

func (s style) print(v *value) string {
	if v == nil {
		return "null"
	}
	switch v.kind {
	case Integer, Float:
		return s.number(v)
	case String:
		return s.quote(v.text)
	case Array:
		return s.enclose("[", java.Apply(v.items, s.print), "]")
	case Object:
		var members []string
		colon := ":"
		if s.indents {
			colon += " "
		}
		for name, member := range v.members.All() {
			if !s.dropsNulls || member.kind != Null {
				members = append(members, s.quote(name)+colon+s.print(member))
			}
		}
		return s.enclose("{", members, "}")
	}
	return v.text
}

// The characters that have a short escape, and its letter.
const escaped, escapeLetters = "\"\\\b\f\n\r\t", `"\bfnrt`

func (s style) quote(text string) string {
	units := []uint16{'"'}
	for _, c := range java.Chars(text) {
		switch i := strings.IndexRune(escaped, rune(c)); {
		case i >= 0:
			units = append(units, '\\', uint16(escapeLetters[i]))
		case c < ' ' || strings.ContainsRune(s.special, rune(c)):
			units = append(units, java.Chars(fmt.Sprintf(s.escape, c))...)
		default:
			units = append(units, c)
		}
	}
	return java.FromChars(append(units, '"')...)
}

// A scanner has what the two parsers share.
type scanner struct {
	rest    string
	failure string // the class of the exception for bad text
}

func (s *scanner) expect(ok bool) {
	if !ok {
		panic(java.NewException(s.failure, fmt.Sprintf("bad JSON before %.20q", s.rest)))
	}
}

// eat passes over a prefix, and reports whether it was there.
func (s *scanner) eat(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

// take passes over all that comes before one of the characters, and returns it.
func (s *scanner) take(ends string) string {
	n := strings.IndexAny(s.rest, ends)
	if n < 0 {
		n = len(s.rest)
	}
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	return taken
}

// quoted reads the rest of a string. Literal has the characters that may be escaped for no
// effect, and check sees each piece that is not escaped.
func (s *scanner) quoted(quote, literal string, check func(string)) string {
	text := s.take(quote + `\`)
	check(text)
	if s.eat(quote) {
		return text
	}
	units := java.Chars(text)
	for !s.eat(quote) {
		s.expect(s.eat(`\`) && s.rest != "")
		units = append(units, s.unescape(literal))
		text = s.take(quote + `\`)
		check(text)
		units = append(units, java.Chars(text)...)
	}
	return java.FromChars(units...)
}

// unescape reads what follows a backslash.
func (s *scanner) unescape(literal string) uint16 {
	letter := s.rest[0]
	s.rest = s.rest[1:]
	if i := strings.IndexByte(escapeLetters, letter); i >= 0 {
		return uint16(escaped[i])
	}
	if letter != 'u' {
		s.expect(strings.IndexByte(literal, letter) >= 0)
		return uint16(letter)
	}
	s.expect(len(s.rest) >= 4)
	code, err := strconv.ParseUint(s.rest[:4], 16, 16)
	s.expect(err == nil)
	s.rest = s.rest[4:]
	return uint16(code)
}

var numberPattern = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// number returns the number that a word is, or nil.
func number(word string) *value {
	plain := word != "" && word[0] != '0' && strings.Trim(word, "0123456789") == ""
	switch {
	case !plain && !numberPattern.MatchString(word):
		return nil
	case strings.ContainsAny(word, ".eE"):
		return &value{kind: Float, text: word}
	}
	return &value{kind: Integer, text: word}
}

// wrapped returns a number without its fraction, in as many bits as fit.
func (v *value) wrapped() int64 {
	if n, err := strconv.ParseInt(v.text, 10, 64); err == nil {
		return n
	}
	return java.Must(java.ParseBigDecimal(v.text)).Int64()
}
