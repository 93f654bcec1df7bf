package row

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format/where"
)

// A Filter applies conditions to the Go values of rows, so that a condition means
// the same in every format. Statistics are judged by reading their bounds into the
// same Go type.
type Filter struct {
	row   *Shape
	tests []*test
}

type test struct {
	op      where.Op
	path    []int // of members, from the row down
	members []Member
	leaf    *Shape
	values  []pointer
	compare func(p, q pointer) int
	direct  bool // the value is in the row itself, at offset
	offset  uintptr
}

// NewFilter returns nil if there are no conditions.
func NewFilter(s *Shape, conditions where.All) (*Filter, error) {
	if len(conditions) == 0 {
		return nil, nil
	}
	f := &Filter{row: s}
	for _, c := range conditions {
		t, err := newTest(s, c)
		if err != nil {
			return nil, fmt.Errorf("the condition on column %s: %w", c.Column, err)
		}
		f.tests = append(f.tests, t)
	}
	return f, nil
}

func newTest(s *Shape, c where.Condition) (*test, error) {
	t := &test{op: c.Op, direct: s.Class == GoStruct}
	for rest := c.Column; rest != ""; {
		i := memberIndex(s.Target(), rest)
		if i < 0 {
			return nil, fmt.Errorf("%v has no field for it: add one", s.Type)
		}
		m := s.Target().Fields[i]
		t.path, t.members = append(t.path, i), append(t.members, m)
		t.direct, t.offset = t.direct && m.Class != GoPointer, t.offset+m.Offset
		s, rest = m.Shape, strings.TrimPrefix(rest[len(m.Name):], ".")
	}
	t.leaf = s.Target()
	t.compare = comparer(t.leaf)
	switch {
	case len(t.members) == 0:
		return nil, errors.New("it names no column")
	case t.aboutNull() && !s.Nilable() && t.direct:
		return nil, errors.New("only a field that can be nil shows a null: make it a pointer")
	case t.aboutNull():
		return t, nil
	case t.compare == nil:
		return nil, fmt.Errorf("values of the type %v cannot be compared", t.leaf.Type)
	}
	for _, value := range c.Values {
		p, err := constant(t.leaf, value)
		if err != nil {
			return nil, err
		}
		t.values = append(t.values, p)
	}
	return t, nil
}

const anyValue = where.IsLess | where.IsEqual | where.IsMore

func (t *test) aboutNull() bool { return t.op == where.IsNull || t.op&anyValue == anyValue }

// memberIndex finds the member whose name is a path or begins it.
func memberIndex(s *Shape, path string) int {
	if s.Class != GoStruct {
		return -1
	}
	first, _, _ := strings.Cut(path, ".")
	for _, name := range []string{path, first} {
		if i := slices.IndexFunc(s.Fields, func(m Member) bool { return m.Name == name }); i >= 0 {
			return i
		}
	}
	return slices.IndexFunc(s.Fields, func(m Member) bool {
		return len(m.Name) == len(first) && strings.EqualFold(m.Name, first)
	})
}

// constant returns a value as the Go type of a field.
func constant(s *Shape, value any) (pointer, error) {
	slot, given := reflect.New(s.Type), reflect.ValueOf(value)
	if !given.IsValid() {
		return nil, errors.New("nothing equals nil: use where.Null")
	}
	if given.Type() == s.Type || given.CanInt() && given.Type().PkgPath() == "" && s.Class == GoInt && s.Tag.As != Null {
		if !given.Convert(s.Type).Convert(given.Type()).Equal(given) && given.CanInt() {
			return nil, fmt.Errorf("%v does not fit a %v", value, s.Type)
		}
		slot.Elem().Set(given.Convert(s.Type))
		return slot.UnsafePointer(), nil
	}
	text := fmt.Sprint(value)
	if t, ok := value.(time.Time); ok {
		text = t.Format(time.RFC3339Nano)
	}
	if _, isText := value.(string); isText && s.Class <= GoBytes && s.spelled() {
		return slot.UnsafePointer(), s.unmarshalText(slot.UnsafePointer(), text)
	}
	if s.Class == GoBytes && !s.isUUID() {
		return slot.UnsafePointer(), s.setBytes(slot.UnsafePointer(), text)
	}
	return slot.UnsafePointer(), NewParser(s)(text, slot.UnsafePointer())
}

func compareAs[G cmp.Ordered](p, q pointer) int { return cmp.Compare(*(*G)(p), *(*G)(q)) }

// comparer returns the order of a Go type, or nil.
func comparer(s *Shape) func(p, q pointer) int {
	switch kind := s.Type.Kind(); {
	case s.Class == GoText || s.Class == GoJSON:
	case kind == reflect.Int32:
		return compareAs[int32]
	case kind == reflect.Int64:
		return compareAs[int64]
	case s.Class == GoBool:
		return compareAs[uint8]
	case s.Class == GoString:
		return compareAs[string]
	case s.Class == GoInt && s.unsigned():
		return func(p, q pointer) int { return cmp.Compare(uint64(s.getInt(p).bits), uint64(s.getInt(q).bits)) }
	case s.Class == GoInt:
		return func(p, q pointer) int { return cmp.Compare(s.getInt(p).bits, s.getInt(q).bits) }
	case s.Class == GoFloat:
		return func(p, q pointer) int { return cmp.Compare(s.getFloat(p), s.getFloat(q)) }
	case s.Class == GoBytes:
		return func(p, q pointer) int { return strings.Compare(s.getBytes(p), s.getBytes(q)) }
	case s.Class == GoDecimal:
		return func(p, q pointer) int { return (*decimal.Decimal)(p).Compare(*(*decimal.Decimal)(q)) }
	case s.Class == GoRat:
		return func(p, q pointer) int { return (*big.Rat)(p).Cmp((*big.Rat)(q)) }
	case s.Class == GoTime:
		return func(p, q pointer) int { return (*time.Time)(p).Compare(*(*time.Time)(q)) }
	}
	return nil
}

// follow returns the value that the pointers at p lead to, or nil.
func follow(p pointer, s *Shape) pointer {
	for ; s.Class == GoPointer && p != nil; s = s.Elem {
		p = *(*pointer)(p)
	}
	return p
}

// find returns the test's value in a row, or nil for a null.
func (t *test) find(p pointer, row *Shape) pointer {
	p = follow(p, row)
	for _, m := range t.members {
		if p == nil {
			return nil
		}
		p = follow(unsafe.Add(p, m.Offset), m.Shape)
	}
	if p != nil && t.leaf.Nilable() && *(*pointer)(p) == nil {
		return nil
	}
	return p
}

// outcome turns -1, 0 and 1 into IsLess, IsEqual and IsMore.
func outcome(order int) where.Op { return 1 << uint(order+1) }

func (t *test) holds(p pointer) bool {
	if p == nil {
		return t.op&where.IsNull != 0
	}
	if t.leaf.Class == GoFloat && math.IsNaN(t.leaf.getFloat(p)) {
		return t.op&anyValue == anyValue
	}
	for _, value := range t.values {
		if t.op&outcome(t.compare(p, value)) != 0 {
			return true
		}
	}
	return t.op&anyValue == anyValue
}

// Keeps reports whether a row meets the conditions.
func Keeps[T any](f *Filter, row *T) bool {
	return f == nil || !slices.ContainsFunc(f.tests, func(t *test) bool { return !t.holds(t.find(pointer(row), f.row)) })
}

// Keep returns the indexes of the rows that meet the conditions, in the room of kept.
func Keep[T any](f *Filter, rows []T, kept []int32) []int32 {
	kept = kept[:0]
	for i := range rows {
		kept = append(kept, int32(i))
	}
	if f == nil {
		return kept
	}
	first, size := pointer(unsafe.SliceData(rows)), unsafe.Sizeof(*new(T))
	for _, t := range f.tests {
		kept = t.keep(f.row, first, size, kept)
	}
	return kept
}

func (t *test) keep(row *Shape, first pointer, size uintptr, kept []int32) []int32 {
	if t.direct && len(t.values) == 1 && t.leaf.Class != GoText {
		switch t.leaf.Type.Kind() {
		case reflect.Int32:
			return keepInts[int32](t, unsafe.Add(first, t.offset), size, kept)
		case reflect.Int64:
			return keepInts[int64](t, unsafe.Add(first, t.offset), size, kept)
		}
	}
	n := 0
	for _, i := range kept {
		if t.holds(t.find(unsafe.Add(first, uintptr(i)*size), row)) {
			kept[n] = i
			n++
		}
	}
	return kept[:n]
}

// keepInts has no branch on the values, which the processor could not predict.
func keepInts[G int32 | int64](t *test, first pointer, size uintptr, kept []int32) []int32 {
	bound, op, n := *(*G)(t.values[0]), uint(t.op), 0
	for _, i := range kept {
		value := *(*G)(unsafe.Add(first, uintptr(i)*size))
		kept[n] = i
		n += int(op >> (one(value >= bound) + one(value > bound)) & 1)
	}
	return kept[:n]
}

func one(b bool) uint {
	if b {
		return 1
	}
	return 0
}

// Bounds is what a file's statistics say of a column in a row group or a stripe.
type Bounds struct {
	// Range is nil, or holds two values between which all others lie, but for NaN.
	Range *Vector
	// NoNulls and AllNull are set only if they are known.
	NoNulls, AllNull bool
}

// Excludes reports whether statistics prove that no row meets the conditions. A
// column is named by the indexes of the fields that lead to it from the root.
func (f *Filter) Excludes(root *Type, bounds func(column []int) Bounds) bool {
	return f != nil && slices.ContainsFunc(f.tests, func(t *test) bool {
		column, s := root, f.row.Target()
		var path []int
		for level, member := range t.path {
			if column.Kind != Struct || t.members[level].Tag.Zero { // Its nulls are zeros, which statistics omit.
				return false
			}
			matches, err := s.Match(column.Names())
			if err != nil || matches[member] < 0 {
				return false
			}
			path = append(path, matches[member])
			column, s = column.Fields[matches[member]].Type, t.members[level].Target()
		}
		return column.Leaf() && t.excludes(column, bounds(path))
	})
}

func (t *test) excludes(column *Type, b Bounds) bool {
	switch {
	case t.op&where.IsNull != 0:
		return t.op == where.IsNull && b.NoNulls && len(t.path) == 1
	case b.AllNull:
		return t.members[len(t.members)-1].Nilable() // Otherwise reading them is an error.
	case b.Range == nil || t.aboutNull() || !keepsOrder(column, t.leaf):
		return false
	}
	size := t.leaf.Type.Size()
	least := allocate(reflect.SliceOf(t.leaf.Type), 2).UnsafePointer()
	most := unsafe.Add(least, size)
	fill := leafFiller(column, t.leaf)
	if fill == nil || slices.ContainsFunc(b.Range.Floats, math.IsNaN) || fill(b.Range, []pointer{least, most}, 0) != nil {
		return false
	}
	if t.compare(least, most) > 0 { // Its writer had another order.
		return false
	}
	return !slices.ContainsFunc(t.values, func(value pointer) bool {
		low, high := t.compare(least, value), t.compare(most, value)
		return t.op&where.IsLess != 0 && low < 0 || t.op&where.IsMore != 0 && high > 0 ||
			t.op&where.IsEqual != 0 && low <= 0 && high >= 0
	})
}

// keepsOrder reports whether reading a column into a Go type leaves its values in order.
func keepsOrder(t *Type, s *Shape) bool {
	if t.Kind == String && s.spelled() {
		return false
	}
	isText := t.Kind == String || t.Kind == Bytes
	return isText == (s.Class == GoString || s.Class == GoBytes && !s.isUUID()) && (isText || s.Class != GoBytes)
}
