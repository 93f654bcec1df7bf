package row

import (
	"encoding/binary"
	"math/big"
	"slices"
	"time"
	"unsafe"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/base/alias"
)

type pointer = unsafe.Pointer

// A Vector is a batch of one column. A null takes no place among the values, nor
// in any child. So the lists [1, null], null, [] and [2] are
//
//	Len 4, Null [false true], Ints [2 0 1]
//	child: Len 3, Null [false true], Ints [1 2]
//
// The slices are used again for the next batch, but never a string's bytes.
type Vector struct {
	Len int
	// Null marks the null entries. It may end after the last of them.
	Null    []bool
	Ints    []int64
	Extra   []int32 // empty, or one for each value
	Floats  []float64
	Strings []string

	children     []*Vector
	depth        int
	free         []byte       // room for wide decimals
	entry, value int          // the cursor of Next
	addresses    [3][]pointer // a Plan's room to work in
}

// Child returns the vector of a field. It is made on demand, as a type may hold itself.
func (v *Vector) Child(i int) *Vector {
	for len(v.children) <= i {
		v.children = append(v.children, nil)
	}
	if v.children[i] == nil {
		v.children[i] = &Vector{depth: v.depth + 1}
	}
	return v.children[i]
}

// Trial returns an empty vector as deep as a child, to try out a value that may spoil it.
func (v *Vector) Trial() *Vector { return &Vector{depth: v.depth + 1} }

// TooDeep reports whether v lies deeper than [MaxDepth].
func (v *Vector) TooDeep() bool { return v.depth > MaxDepth }

// Reset empties v and its children.
func (v *Vector) Reset() {
	if v == nil || v.Len == 0 { // Then its children are empty too.
		return
	}
	v.Len, v.entry, v.value = 0, 0, 0
	v.Null, v.Extra = v.Null[:0], v.Extra[:0]
	v.Ints, v.Floats, v.Strings = v.Ints[:0], v.Floats[:0], v.Strings[:0]
	for _, child := range v.children {
		child.Reset()
	}
}

// IsNull reports whether an entry is null.
func (v *Vector) IsNull(entry int) bool { return entry < len(v.Null) && v.Null[entry] }

// Values returns the number of entries that are not null.
func (v *Vector) Values() int {
	n := v.Len
	for _, null := range v.Null {
		if null {
			n--
		}
	}
	return n
}

// Next steps to the next entry, and returns the index of its value unless it is
// null. To go through a row is to call Next on each vector on the way down.
func (v *Vector) Next() (value int, ok bool) {
	v.entry++
	if v.IsNull(v.entry - 1) {
		return 0, false
	}
	v.value++
	return v.value - 1, true
}

// AddNull appends a null.
func (v *Vector) AddNull() {
	for len(v.Null) < v.Len {
		v.Null = append(v.Null, false)
	}
	v.Null = append(v.Null, true)
	v.Len++
}

// AddInt appends an entry whose value is in Ints.
func (v *Vector) AddInt(n int64) {
	v.Ints = append(v.Ints, n)
	v.Len++
}

// AddFloat appends an entry whose value is in Floats.
func (v *Vector) AddFloat(f float64) {
	v.Floats = append(v.Floats, f)
	v.Len++
}

// AddString appends an entry whose value is in Strings.
func (v *Vector) AddString(s string) {
	v.Strings = append(v.Strings, s)
	v.Len++
}

// AddDecimal appends a number that has t's scale, or any if t has no precision.
func (v *Vector) AddDecimal(t *Type, d decimal.Decimal) {
	hi, lo := d.Bits()
	if t.Precision == 0 {
		v.Extra = append(v.Extra, int32(d.Scale()-t.Scale))
	}
	if !t.Wide {
		v.AddInt(int64(lo))
		return
	}
	if len(v.free) == 0 {
		v.free = make([]byte, 16*min(v.Len+1, BatchSize))
	}
	binary.BigEndian.PutUint64(v.free, uint64(hi))
	binary.BigEndian.PutUint64(v.free[8:], lo)
	v.AddString(alias.String(v.free[:16]))
	v.free = v.free[16:]
}

func (v *Vector) extra(i int) int {
	if len(v.Extra) == 0 {
		return 0
	}
	return int(v.Extra[i])
}

// Time returns a value of a Date or a Timestamp, in UTC.
func (v *Vector) Time(t *Type, i int) time.Time {
	if t.Kind == Date {
		return timeOf(v.Ints[i], day)
	}
	if t.Unit == time.Second {
		return time.Unix(v.Ints[i], int64(v.extra(i))).UTC()
	}
	return timeOf(v.Ints[i], t.Unit)
}

// Decimal returns a value of a Decimal.
func (v *Vector) Decimal(t *Type, i int) (decimal.Decimal, error) {
	scale := t.Scale + v.extra(i)
	switch {
	case uint(scale) > decimal.MaxDigits:
	case !t.Wide:
		return decimal.New(v.Ints[i], scale), nil
	case len(v.Strings[i]) <= 16:
		hi, lo := bitsOf(v.Strings[i])
		return decimal.FromBits(hi, lo, scale)
	}
	return decimal.FromBig(v.unscaled(t, i), scale)
}

// bitsOf reads up to 16 bytes of big-endian two's complement.
func bitsOf(s string) (hi int64, lo uint64) {
	if len(s) == 16 {
		return int64(binary.BigEndian.Uint64([]byte(s[:8]))), binary.BigEndian.Uint64([]byte(s[8:]))
	}
	if s != "" && s[0] >= 0x80 {
		hi, lo = -1, 1<<64-1
	}
	for i := range len(s) {
		hi = hi<<8 | int64(lo>>56)
		lo = lo<<8 | uint64(s[i])
	}
	return hi, lo
}

// unscaled returns the integer of a Decimal of any size.
func (v *Vector) unscaled(t *Type, i int) *big.Int {
	if !t.Wide {
		return big.NewInt(v.Ints[i])
	}
	s := v.Strings[i]
	n := new(big.Int).SetBytes([]byte(s))
	if s != "" && s[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(s))))
	}
	return n
}

func (v *Vector) rat(t *Type, i int) *big.Rat {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(t.Scale+v.extra(i))), nil)
	return new(big.Rat).SetFrac(v.unscaled(t, i), power)
}

// MaxScale is the largest scale that a file may claim for a decimal.
const MaxScale = 1000

// Extend lengthens *s by n elements, which may hold anything, and returns those.
func Extend[E any](s *[]E, n int) []E {
	old := len(*s)
	*s = slices.Grow(*s, n)[:old+n]
	return (*s)[old:]
}
