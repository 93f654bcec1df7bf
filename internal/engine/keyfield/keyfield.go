// Package keyfield picks parts of a text key by options in the style of
// sort(1), as Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator do.
package keyfield

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/javalang"
)

// A Spec is a parsed list of options. It is safe for concurrent use.
type Spec struct {
	separator string
	parts     []part
}

// A part is one -k option. Fields and bytes count from 1. An end of 0 is the
// end of the key or of the field.
type part struct {
	startField, startByte int
	endField, endByte     int
	numeric, reverse      bool
}

var partSyntax = regexp.MustCompile(`^(\d+)(?:\.(\d+))?([nr]*)(?:,(\d+)(?:\.(\d+))?([nr]*))?$`)

// Parse reads options of the form -k F[.C][nr][,F[.C][nr]]. The options -n, -r
// and -nr apply to each -k that has no flag of its own, or else to the whole
// key. As in Hadoop, other words are ignored.
func Parse(options, separator string) (*Spec, error) {
	if separator == "" {
		return nil, errors.New("the key field separator is empty")
	}
	s := &Spec{separator: separator}
	if options == "" {
		return s, nil
	}
	global := part{startField: 1, startByte: 1}
	for words := strings.Fields(options); len(words) > 0; words = words[1:] {
		global.numeric = global.numeric || words[0] == "-n" || words[0] == "-nr"
		global.reverse = global.reverse || words[0] == "-r" || words[0] == "-nr"
		text, ok := strings.CutPrefix(words[0], "-k")
		if ok && text == "" && len(words) > 1 {
			words = words[1:]
			text = words[0]
		}
		if !ok || text == "" {
			continue
		}
		p, ok := parsePart(text)
		if !ok {
			return nil, fmt.Errorf("bad key field option -k%s: the form is -k F[.C][nr][,F[.C][nr]], counting from 1", text)
		}
		s.parts = append(s.parts, p)
	}
	for i := range s.parts {
		if p := &s.parts[i]; !p.numeric && !p.reverse {
			p.numeric, p.reverse = global.numeric, global.reverse
		}
	}
	if len(s.parts) == 0 {
		s.parts = []part{global}
	}
	return s, nil
}

func parsePart(text string) (p part, ok bool) {
	m := partSyntax.FindStringSubmatch(text)
	if ok = m != nil; !ok {
		return p, false
	}
	number := func(digits string, absent int) int {
		if digits == "" {
			return absent
		}
		n, err := strconv.ParseInt(digits, 10, 32)
		ok = ok && err == nil
		return int(n)
	}
	p = part{
		startField: number(m[1], 1), startByte: number(m[2], 1), endField: number(m[4], 0), endByte: number(m[5], 0),
		numeric: strings.Contains(m[3]+m[6], "n"), reverse: strings.Contains(m[3]+m[6], "r"),
	}
	return p, ok && p.startByte > 0
}

// field returns the offset and length of the nth field. It keeps Hadoop's slip
// with a separator of several bytes: all but the first of them count as part of
// the next field, and once more as separator.
func (s *Spec) field(key string, n int) (offset, length int, ok bool) {
	for ; ; n-- {
		length = strings.Index(key, s.separator)
		switch {
		case n <= 1 && length < 0:
			return offset, len(key), true
		case n <= 1:
			return offset, length, true
		case length < 0:
			return 0, 0, false
		}
		offset, key = offset+length+len(s.separator), key[length+1:]
	}
}

// cut returns the part of key, or false if key ends before it starts.
func (s *Spec) cut(key string, p *part) (string, bool) {
	start, length, ok := s.field(key, p.startField)
	end := start
	start += p.startByte - 1
	if !ok || start >= len(key) {
		return "", false
	}
	if p.endField != p.startField {
		end, length, ok = s.field(key, p.endField)
	}
	if !ok || p.endField == 0 {
		return key[start:], true
	}
	if p.endByte != 0 {
		length = p.endByte
	}
	return key[start:max(start, min(end+length, len(key)))], true
}

// Hash returns the hash that picks key's reducer.
func (s *Spec) Hash(key string) int32 {
	key = javalang.Decode(key)
	if len(s.parts) == 0 {
		return javalang.HashCode(key)
	}
	var h int32
	for i := range s.parts {
		text, _ := s.cut(key, &s.parts[i])
		for _, b := range []byte(text) {
			h = 31*h + int32(int8(b))
		}
	}
	return h
}
