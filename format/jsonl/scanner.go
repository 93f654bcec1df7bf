package jsonl

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/scan"
	"github.com/gomr-project/gomr/internal/files/row"
)

// A scanner walks one line of JSON. It checks the syntax even of what it skips, as a
// line that was cut and joined to the next must not pass for a row.
type scanner struct {
	text  string
	at    int
	depth int
	marks []mark // of the fields of the structs that are open
}

// reset starts a line, and reports whether there is anything on it.
func (s *scanner) reset(text string) bool {
	s.text, s.at, s.depth, s.marks = text, 0, 0, s.marks[:0]
	s.peek()
	return s.at < len(text)
}

// whole decodes a value that must be all of the line.
func (s *scanner) whole(decode decoder, p unsafe.Pointer) error {
	if s.null() {
		return errors.New("the line is null, and not a row")
	}
	if err := decode(s, p); err != nil {
		return err
	}
	s.peek()
	if s.at < len(s.text) {
		return s.unexpected("the end of the line")
	}
	return nil
}

// peek returns the next byte that is no space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// null takes a null, if one is next.
func (s *scanner) null() bool {
	if s.peek() != 'n' || !strings.HasPrefix(s.text[s.at:], "null") {
		return false
	}
	s.at += len("null")
	return true
}

func (s *scanner) unexpected(want string) error {
	if s.at >= len(s.text) {
		return fmt.Errorf("the line ends where JSON needs %s: each row must be on one line", want)
	}
	return fmt.Errorf("%.20q, %d bytes into the line, is where JSON lines need %s", s.text[s.at:], s.at, want)
}

// string reads a string, whose quote is next. One with no escape is cut from the line.
func (s *scanner) string() (string, error) {
	start := s.at + 1
	end := start + plainPrefix(s.text[start:])
	if end < len(s.text) && s.text[end] == '"' {
		s.at = end + 1
		return s.text[start:end], nil
	}
	s.at = start
	return s.unescape()
}

// plainPrefix returns the length of text before a quote, a backslash or a control
// character. It tests eight bytes at once: subtracting borrows from just those bytes.
func plainPrefix(text string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(text); i += 8 {
		w := scan.Word(text[i:])
		if found := ((w ^ ones*'"' - ones) | (w ^ ones*'\\' - ones) | (w - ones*' ')) &^ w & tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func (s *scanner) unescape() (string, error) {
	var value []byte
	for {
		n := plainPrefix(s.text[s.at:])
		value = append(value, s.text[s.at:s.at+n]...)
		s.at += n
		rest := s.text[s.at:]
		switch {
		case strings.HasPrefix(rest, `"`):
			s.at++
			return alias.String(value), nil
		case len(rest) < 2 || rest[0] != '\\':
			return "", s.unexpected("the quote that ends a string")
		}
		if i := strings.IndexByte(`"\/bfnrt`, rest[1]); i >= 0 {
			value = append(value, "\"\\/\b\f\n\r\t"[i])
			s.at += 2
			continue
		}
		r, ok := unit(rest)
		if !ok {
			return "", s.unexpected("an escape such as \\n or \\u00e9")
		}
		s.at += unitSize
		value = s.appendUnit(value, r)
	}
}

const unitSize = len(`\u0000`)

func unit(text string) (rune, bool) {
	if len(text) < unitSize || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:unitSize], 16, 16)
	return rune(n), err == nil
}

// appendUnit joins a surrogate to the one that follows. Half a pair is no character, and
// becomes a byte that is not UTF-8, as in [row.AppendString].
func (s *scanner) appendUnit(value []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(value, r)
	}
	low, _ := unit(s.text[s.at:])
	if whole := utf16.DecodeRune(r, low); whole != utf8.RuneError {
		s.at += unitSize
		return utf8.AppendRune(value, whole)
	}
	return append(value, byte(r)|0x80)
}

// words are the values that are neither strings nor numbers. Python writes the last three.
var words = []string{"true", "false", "null", "NaN", "Infinity", "-Infinity"}

// word reads a number or one of those.
func (s *scanner) word() (string, error) {
	rest := s.text[s.at:]
	n := numberLength(rest)
	for i := 0; n == 0 && i < len(words); i++ {
		if strings.HasPrefix(rest, words[i]) {
			n = len(words[i])
		}
	}
	if n == 0 {
		return "", s.unexpected("a value")
	}
	s.at += n
	return rest[:n], nil
}

func skipDigits(text string, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

// numberLength returns the length of the number that starts text, or 0.
func numberLength(text string) int {
	start := 0
	if text != "" && text[0] == '-' {
		start++
	}
	end := skipDigits(text, start)
	if end == start || end > start+1 && text[start] == '0' {
		return 0
	}
	if end+1 < len(text) && text[end] == '.' && text[end+1]-'0' <= 9 {
		end = skipDigits(text, end+1)
	}
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		digits := end + 1
		if text[digits] == '+' || text[digits] == '-' {
			digits++
		}
		if after := skipDigits(text, digits); after > digits {
			return after
		}
	}
	return end
}

// open takes the bracket that begins an object or an array, and reports whether anything is in it.
func (s *scanner) open(opening, closing byte, want string) (more bool, err error) {
	switch {
	case !s.take(opening):
		return false, s.unexpected(want)
	case s.take(closing):
		return false, nil
	case s.depth >= row.MaxDepth:
		return false, fmt.Errorf("the line nests more than %d deep", row.MaxDepth)
	}
	s.depth++
	return true, nil
}

// more takes what follows an element, and reports whether that is a comma.
func (s *scanner) more(closing byte) (bool, error) {
	switch s.peek() {
	case ',':
		s.at++
		return true, nil
	case closing:
		s.at++
		s.depth--
		return false, nil
	}
	return false, s.unexpected("a comma or " + string(closing))
}

func (s *scanner) key() (string, error) {
	if s.peek() != '"' {
		return "", s.unexpected("a key in quotes")
	}
	key, err := s.string()
	if err == nil && !s.take(':') {
		err = s.unexpected("a colon")
	}
	return key, err
}

// members calls value, which must take it, for each member of an object.
func (s *scanner) members(value func(key string) error) error {
	more, err := s.open('{', '}', "an object")
	for ; more; more, err = s.more('}') {
		key, err := s.key()
		if err != nil {
			return err
		}
		if err := value(key); err != nil {
			return err
		}
	}
	return err
}

// elements calls value, which must take it, for each element of an array.
func (s *scanner) elements(value func() error) error {
	more, err := s.open('[', ']', "an array")
	for ; more; more, err = s.more(']') {
		if err := value(); err != nil {
			return err
		}
	}
	return err
}

func (s *scanner) skip() (err error) {
	switch s.peek() {
	case '"':
		_, err = s.string()
	case '{':
		err = s.members(func(string) error { return s.skip() })
	case '[':
		err = s.elements(s.skip)
	default:
		_, err = s.word()
	}
	return err
}

// raw returns the text of a value.
func (s *scanner) raw() (string, error) {
	s.peek()
	start := s.at
	err := s.skip()
	return s.text[start:s.at], err
}
