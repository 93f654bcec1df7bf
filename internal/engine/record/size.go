package record

import (
	"reflect"
	"unsafe"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/writable"
)

// A sizer tells how long a value would be as a Writable, without encoding it. A key
// that sorts as bytes needs its Writable only for the counter of a map's output.
type sizer struct {
	fixed   int
	texts   []uintptr // the offsets of its strings
	roughly bool      // a decimal takes its longest
}

// newSizer returns the sizer of a type made of numbers, strings and structs, or else nil.
func newSizer(t reflect.Type) *sizer {
	s := new(sizer)
	if !s.add(t, 0) {
		return nil
	}
	return s
}

// foldedSize is the size at which a value that is folded counts among a map's output
// bytes, or -1 if it must be encoded to learn that. Encoding it for the counter alone
// would cost more than the fold. Hadoop has no count to match for a decimal.
func foldedSize(t reflect.Type) int {
	s := sizer{roughly: true}
	if !s.add(t, 0) || s.texts != nil {
		return -1
	}
	return s.fixed
}

func (s *sizer) add(t reflect.Type, offset uintptr) (ok bool) {
	const longestDecimal = 17
	builtIn := t.PkgPath() == ""
	switch kind := t.Kind(); {
	case s.roughly && t == reflect.TypeFor[decimal.Decimal]():
		s.fixed += longestDecimal
		return true
	case builtIn && kind == reflect.String:
		s.texts = append(s.texts, offset)
		return true
	case builtIn && kind <= reflect.Float64:
		s.fixed += int(t.Size())
		return true
	case kind != reflect.Struct, gotype.HasMethod(t, "EncodeWritable"), isOwn(t):
		return false
	}
	fields, err := gotype.Fields(t, "writable")
	for _, f := range fields {
		if !s.add(f.Type, offset+f.Offset) {
			return false
		}
	}
	return err == nil
}

// isOwn reports whether a struct is one of package writable's, which have formats of their own.
func isOwn(t reflect.Type) bool {
	return t.NumField() > 0 && t.PkgPath() == reflect.TypeFor[writable.Null]().PkgPath()
}

func (s *sizer) size(value unsafe.Pointer) int {
	n := s.fixed
	for _, offset := range s.texts {
		n += sorter.TextSize(*(*string)(unsafe.Add(value, offset)))
	}
	return n
}
