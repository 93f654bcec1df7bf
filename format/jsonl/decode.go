package jsonl

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/gomr-project/gomr/internal/files/row"
)

// A decoder reads the next value into memory that is zero.
type decoder func(s *scanner, p unsafe.Pointer) error

// compile returns the decoder of a Go type, for values that are not null.
func compile(s *row.Shape) (decoder, error) { return compiler{}.value(s) }

type compiler map[*row.Members]*object

func (c compiler) nullable(shape *row.Shape) (decoder, error) {
	decode, err := c.value(shape)
	return func(s *scanner, p unsafe.Pointer) error {
		switch {
		case !s.null():
			return decode(s, p)
		case shape.TakesNull():
			return nil
		}
		return fmt.Errorf("it %w", row.ErrNullElement)
	}, err
}

func (c compiler) value(shape *row.Shape) (decoder, error) {
	switch shape.Class {
	case row.GoLine:
		return decodeLine, nil
	case row.GoJSON:
		return delegate(shape.Type), nil
	case row.GoPointer:
		target, err := c.value(shape.Elem)
		allocate := row.Allocator(shape.Elem)
		return func(s *scanner, p unsafe.Pointer) error {
			*(*unsafe.Pointer)(p) = allocate()
			return target(s, *(*unsafe.Pointer)(p))
		}, err
	case row.GoList:
		return c.list(shape)
	case row.GoMap:
		return c.mapping(shape)
	case row.GoStruct:
		o, err := c.object(shape)
		return o.decode, err
	}
	return leaf(shape), nil
}

func decodeLine(s *scanner, p unsafe.Pointer) (err error) {
	*(*string)(p), err = s.raw()
	return err
}

// delegate leaves a value to package json, which keeps the digits of numbers in an any.
func delegate(t reflect.Type) decoder {
	return func(s *scanner, p unsafe.Pointer) error {
		text, err := s.raw()
		if err != nil {
			return err
		}
		d := json.NewDecoder(strings.NewReader(text))
		d.UseNumber()
		return d.Decode(reflect.NewAt(t, p).Interface())
	}
}

func leaf(shape *row.Shape) decoder {
	parse, class := row.NewParser(shape), shape.Class
	isNumber := shape.Type == reflect.TypeFor[json.Number]()
	takesWords := isNumber || class != row.GoString && class != row.GoBytes && class != row.GoText
	takesStrings := class > row.GoFloat || shape.Tag.As != row.Null
	return func(s *scanner, p unsafe.Pointer) error {
		var text string
		var err error
		switch s.peek() {
		case '{', '[':
			return fmt.Errorf("%.20q does not fit a %v: use a struct, a slice or a json.RawMessage", s.text[s.at:], shape.Type)
		case '"':
			text, err = s.string()
			if err == nil && !takesStrings && (class != row.GoFloat || !slices.Contains(words[3:], text)) {
				return fmt.Errorf("the string %.50q does not fit a %v: use a string, or add the tag option string",
					text, shape.Type)
			}
		default:
			text, err = s.word()
			if err == nil && (!takesWords || class == row.GoBool && text[0] <= '9') {
				return fmt.Errorf("%.50s does not fit a %v: make the field an integer, a float, a bool or an any",
					text, shape.Type)
			}
		}
		if err != nil {
			return err
		}
		return parse(text, p)
	}
}

func (c compiler) list(shape *row.Shape) (decoder, error) {
	element, err := c.nullable(shape.Elem)
	if shape.Type.Kind() == reflect.Array {
		return array(shape.Type, element), err
	}
	empty := reflect.MakeSlice(shape.Type, 0, 0)
	return func(s *scanner, p unsafe.Pointer) error {
		list := reflect.NewAt(shape.Type, p).Elem()
		list.Set(empty)
		return s.elements(func() error {
			n := list.Len()
			if n == list.Cap() {
				list.Grow(4)
			}
			list.SetLen(n + 1)
			return element(s, unsafe.Add(list.UnsafePointer(), uintptr(n)*shape.Elem.Type.Size()))
		})
	}, err
}

func array(t reflect.Type, element decoder) decoder {
	misfit := fmt.Errorf("an array of another length does not fit a %v: use a slice", t)
	return func(s *scanner, p unsafe.Pointer) error {
		n := 0
		err := s.elements(func() error {
			if n == t.Len() {
				return misfit
			}
			n++
			return element(s, unsafe.Add(p, uintptr(n-1)*t.Elem().Size()))
		})
		if err == nil && n < t.Len() {
			return misfit
		}
		return err
	}
}

func (c compiler) mapping(shape *row.Shape) (decoder, error) {
	parseKey := row.NewParser(shape.Key)
	if parseKey == nil {
		return nil, fmt.Errorf("the keys of a %v cannot be those of a JSON object: use strings or numbers", shape.Type)
	}
	decode, err := c.nullable(shape.Elem)
	return func(s *scanner, p unsafe.Pointer) error {
		m, key, value := reflect.MakeMap(shape.Type), reflect.New(shape.Key.Type), reflect.New(shape.Elem.Type)
		*(*unsafe.Pointer)(p) = m.UnsafePointer()
		return s.members(func(text string) error {
			key.Elem().SetZero()
			value.Elem().SetZero()
			if err := parseKey(text, key.UnsafePointer()); err != nil {
				return err
			}
			err := decode(s, value.UnsafePointer())
			m.SetMapIndex(key.Elem(), value.Elem())
			return err
		})
	}, err
}

// An object decodes a struct.
//
// Nearly all lines of a file have the same keys in the same order. So it keeps the text
// that came before each value last time, and compares that in place of parsing and
// looking up a key.
type object struct {
	members  []row.Member
	decoders []decoder
	expected []step
}

// A step is a key as it was written, with its quotes and its colon.
type step struct {
	text   string
	member int // or -1
	match  mark
}

// A mark says how a field was matched in the current object.
type mark uint8

const (
	unmatched mark = iota
	matchedLoosely
	matchedExactly
)

const maxExpected = 1024

func (c compiler) object(shape *row.Shape) (*object, error) {
	if o := c[shape.Members]; o != nil {
		return o, nil
	}
	o := &object{members: shape.Fields}
	c[shape.Members] = o
	for _, m := range o.members {
		decode, err := c.value(m.Shape)
		if err != nil {
			return o, err
		}
		o.decoders = append(o.decoders, decode)
	}
	return o, nil
}

func (o *object) decode(s *scanner, p unsafe.Pointer) error {
	base := len(s.marks)
	clear(row.Extend(&s.marks, len(o.members)))
	more, err := s.open('{', '}', "an object")
	for place := 0; more; place++ {
		var next step
		if place < len(o.expected) && strings.HasPrefix(s.text[s.at:], o.expected[place].text) {
			next = o.expected[place]
			s.at += len(next.text)
		} else if next, err = o.learn(s, place); err != nil {
			return err
		}
		if next.member < 0 {
			err = s.skip()
		} else {
			err = o.decodeMember(s, p, next, &s.marks[base+next.member])
		}
		if err != nil {
			return err
		}
		more, err = s.more('}')
	}
	for i, mark := range s.marks[base:] {
		if mark == unmatched && err == nil && !o.members[i].TakesNull() {
			return fmt.Errorf("column %s is absent, and so %w", o.members[i].Name, row.ErrNull)
		}
	}
	s.marks = s.marks[:base]
	return err
}

// learn reads a key that was not the expected one.
func (o *object) learn(s *scanner, place int) (step, error) {
	start := s.at
	key, err := s.key()
	if err != nil {
		return step{}, err
	}
	next := step{text: s.text[start:s.at], member: -1}
	for i, m := range o.members {
		switch {
		case m.Name == key:
			next.member, next.match = i, matchedExactly
		case next.match == unmatched && (strings.EqualFold(m.Name, key) || slices.Contains(m.Tag.Aliases, key)):
			next.member, next.match = i, matchedLoosely
		}
	}
	if place < len(o.expected) {
		o.expected[place] = next
	} else if place < maxExpected {
		o.expected = append(o.expected, next)
	}
	return next, nil
}

var errTwoKeys = errors.New("two keys differ from its name only in letter case: tag the field with one of them")

func (o *object) decodeMember(s *scanner, p unsafe.Pointer, next step, before *mark) (err error) {
	m := &o.members[next.member]
	p = unsafe.Add(p, m.Offset)
	switch {
	case *before == unmatched:
	case *before > next.match:
		return s.skip()
	case next.match == matchedLoosely:
		return fmt.Errorf("column %s: %w", m.Name, errTwoKeys)
	default: // As for other readers, the last of two like keys counts.
		reflect.NewAt(m.Type, p).Elem().SetZero()
	}
	*before = next.match
	if s.null() {
		if !m.TakesNull() {
			return fmt.Errorf("column %s %w", m.Name, row.ErrNull)
		}
		return nil
	}
	if err := o.decoders[next.member](s, p); err != nil {
		return fmt.Errorf("column %s: %w", m.Name, err)
	}
	return nil
}
