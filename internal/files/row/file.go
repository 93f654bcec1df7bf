package row

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"
)

// BatchSize is the most rows in a batch: enough to hide the cost of a call, and few
// enough for the processor's cache.
const BatchSize = 1024

// MaxValues is the most values that the lists and maps of a batch may have, and so
// those of a row. A few bytes can stand for any number of them.
const MaxValues = 1 << 24

// ErrTooManyValues is the error for more than that.
var ErrTooManyValues = fmt.Errorf("the lists of a few rows hold more than the limit of %d values", MaxValues)

// A File is an open file whose columns have types.
type File interface {
	// Root describes a row.
	Root() Field
	// Scan reads some columns of the rows that belong to a range of bytes. It may
	// leave out rows that a filter excludes, and be called only once.
	Scan(start, end int64, use *Selection, filter *Filter) (Scanner, error)
}

// A Scanner reads batches of rows.
type Scanner interface {
	// Next appends a batch to an empty vector, or returns io.EOF. Its errors have an offset.
	Next(v *Vector) error
	// Position says where the latest batch came from.
	Position() Position
}

// A Position is how far a [Scanner] has come.
type Position struct {
	Offset   int64   // of the row group, stripe or block
	Progress float64 // from 0 to 1
	Skipped  int64   // rows that statistics ruled out
}

// BatchRows returns how many rows to read at once from a group of rows, of which
// so many columns are read, with so many bytes or values in all.
func BatchRows(rows int64, columns int, size int64) int {
	const most = 4 << 20
	perRow := size/max(rows, 1) + 16*int64(columns)
	return int(min(max(most/max(perRow, 1), 1), BatchSize))
}

// Statistics sum up the values that are written to a column.
type Statistics struct {
	Nulls, Values int64
	// Range has the least value and the greatest, if there are values and no NaN.
	Range Vector
	isNaN bool
}

// Add counts the entries of a vector.
func (s *Statistics) Add(t *Type, v *Vector) {
	n := v.Values()
	s.Nulls += int64(v.Len - n)
	s.Values += int64(n)
	if t.Leaf() && n > 0 {
		s.widen(t, v)
	}
}

// Merge counts all that other has counted.
func (s *Statistics) Merge(t *Type, other *Statistics) {
	s.Nulls += other.Nulls
	s.Values += other.Values
	s.isNaN = s.isNaN || other.isNaN
	s.widen(t, &other.Range)
}

func (s *Statistics) widen(t *Type, v *Vector) {
	r := &s.Range
	for _, f := range v.Floats {
		s.isNaN = s.isNaN || math.IsNaN(f)
	}
	compareInts, compareStrings := cmp.Compare[int64], strings.Compare
	if t.Unsigned {
		compareInts = func(a, b int64) int { return cmp.Compare(uint64(a), uint64(b)) }
	}
	if t.Wide { // Both have 16 bytes, and the first holds the sign.
		compareStrings = func(a, b string) int { return cmp.Or(cmp.Compare(int8(a[0]), int8(b[0])), strings.Compare(a, b)) }
	}
	r.Ints = widen(r.Ints, v.Ints, compareInts)
	r.Floats = widen(r.Floats, v.Floats, cmp.Compare)
	r.Strings = widen(r.Strings, v.Strings, compareStrings)
	r.Len = len(r.Ints) + len(r.Floats) + len(r.Strings)
	switch {
	case s.isNaN:
		*r = Vector{}
	case t.Kind == Timestamp && t.Unit == time.Second && r.Len > 0:
		r.Extra = append(r.Extra[:0], 0, int32(time.Second-1))
	}
}

func widen[E any](bounds, values []E, compare func(a, b E) int) []E {
	for _, value := range values {
		switch {
		case len(bounds) == 0:
			bounds = append(bounds, value, value)
		case compare(value, bounds[0]) < 0:
			bounds[0] = value
		case compare(value, bounds[1]) > 0:
			bounds[1] = value
		}
	}
	return bounds
}
