package row

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
)

// A getter returns the ith value of a vector as a G, exactly.
type getter[G any] func(v *Vector, i int) (G, error)

// leafFiller is the table of the column types that each Go type can be read from.
// It returns nil for a pair that does not fit.
func leafFiller(t *Type, s *Shape) filler {
	if t.Kind == String && s.spelled() {
		return fillText(stringGetter(t), s)
	}
	if fill := directFiller(t, s); fill != nil {
		return fill
	}
	switch s.Class {
	case GoBool:
		if t.Kind == Bool {
			return each(func(v *Vector, i int) (bool, error) { return v.Ints[i] != 0, nil })
		}
	case GoInt:
		return fillInt(t, s)
	case GoFloat:
		return fillFloat(t, s)
	case GoString:
		return each(stringGetter(t))
	case GoBytes:
		return fillBytes(t, s)
	case GoDecimal:
		return each(decimalGetter(t, s))
	case GoRat:
		if t.Kind == Decimal {
			return each(func(v *Vector, i int) (big.Rat, error) { return *v.rat(t, i), nil })
		}
	case GoDate:
		return each(then(timeGetter(t, s), exactDate))
	case GoTime:
		return each(timeGetter(t, s))
	case GoDuration:
		return each(durationGetter(t, s))
	case GoText:
		return fillText(stringGetter(t), s)
	}
	return nil
}

// directFiller has the pairs that need no check, each in a loop with no call in it.
func directFiller(t *Type, s *Shape) filler {
	counted := t.Kind == Int && (!t.Unsigned || t.Bits < 64) || t.Kind == Date
	narrow := t.Kind == Date || t.Bits < 32 || t.Bits == 32 && !t.Unsigned
	switch {
	case counted && s.raw() && !s.unsigned() && s.Type.Size() == 8:
		return copyInts[int64]
	case counted && narrow && s.raw() && s.Type.Kind() == reflect.Int32, t.Kind == Date && s.Class == GoDate:
		return copyInts[int32]
	case t.Kind == Float && s.Type.Kind() == reflect.Float64:
		return copyFloats
	case (t.Kind == String || t.Kind == Bytes || t.Kind == JSON) && s.Class == GoString:
		return copyStrings
	case t.Kind == Decimal && !t.Wide && t.Scale <= decimal.MaxDigits && t.Precision > 0 && s.Class == GoDecimal:
		return func(v *Vector, at []pointer, offset uintptr) error {
			scale := t.Scale
			for i, n := range v.Ints[:len(at)] {
				*(*decimal.Decimal)(unsafe.Add(at[i], offset)) = decimal.New(n, scale)
			}
			return nil
		}
	}
	return nil
}

func copyInts[G int32 | int64](v *Vector, at []pointer, offset uintptr) error {
	for i, n := range v.Ints[:len(at)] {
		*(*G)(unsafe.Add(at[i], offset)) = G(n)
	}
	return nil
}

func copyFloats(v *Vector, at []pointer, offset uintptr) error {
	for i, f := range v.Floats[:len(at)] {
		*(*float64)(unsafe.Add(at[i], offset)) = f
	}
	return nil
}

func copyStrings(v *Vector, at []pointer, offset uintptr) error {
	for i, s := range v.Strings[:len(at)] {
		*(*string)(unsafe.Add(at[i], offset)) = s
	}
	return nil
}

// each stores what a getter returns. Like then, it passes a nil on.
func each[G any](get getter[G]) filler {
	if get == nil {
		return nil
	}
	return func(v *Vector, at []pointer, offset uintptr) error {
		for i, address := range at {
			value, err := get(v, i)
			if err != nil {
				return err
			}
			*(*G)(unsafe.Add(address, offset)) = value
		}
		return nil
	}
}

func then[A, B any](get getter[A], convert func(A) (B, error)) getter[B] {
	if get == nil {
		return nil
	}
	return func(v *Vector, i int) (b B, err error) {
		a, err := get(v, i)
		if err != nil {
			return b, err
		}
		return convert(a)
	}
}

// An integer is any int64 or uint64.
type integer struct {
	bits     int64
	unsigned bool
}

func (n integer) String() string {
	if n.unsigned {
		return strconv.FormatUint(uint64(n.bits), 10)
	}
	return strconv.FormatInt(n.bits, 10)
}

// fits reports whether an integer type of so many bits holds n.
func (n integer) fits(bits int, unsigned bool) bool {
	switch {
	case n.bits < 0 && n.unsigned:
		return unsigned && bits == 64
	case unsigned:
		return n.bits >= 0 && uint64(n.bits)>>bits == 0
	}
	return n.bits>>(bits-1) == n.bits>>63
}

func (n integer) decimal(scale int) decimal.Decimal {
	if !n.unsigned {
		return decimal.New(n.bits, scale)
	}
	d, _ := decimal.FromBits(0, uint64(n.bits), scale) // It has at most 20 digits.
	return d
}

func (n integer) float() (float64, error) {
	f := float64(n.bits)
	if n.unsigned {
		f = float64(uint64(n.bits))
	}
	if back, err := wholeOf(f); err != nil || back.bits != n.bits {
		return 0, fmt.Errorf("no float is exactly %v: use an integer", n)
	}
	return f, nil
}

// time returns the time n units after 1970.
func (n integer) time(unit time.Duration) (time.Time, error) {
	if !n.fits(64, false) || unit == day && !n.fits(32, false) || unit == time.Second && !n.fits(56, false) {
		return time.Time{}, fmt.Errorf("%v %ss are too many for a time: check the tag's unit", n, unitName(unit))
	}
	return timeOf(n.bits, unit), nil
}

func signed(n int64, err error) (integer, error) { return integer{bits: n}, err }

func wholeOf(f float64) (integer, error) {
	switch {
	case f != math.Trunc(f) || f < -1<<63 || f >= 1<<64:
		return integer{}, fmt.Errorf("no integer is exactly %v: use a float64", f)
	case f >= 1<<63:
		return integer{int64(uint64(f)), true}, nil
	}
	return integer{bits: int64(f)}, nil
}

// unscaledAt returns the integer of d at a scale.
func unscaledAt(d decimal.Decimal, scale int) (integer, error) {
	e, exact := d.Rescale(scale)
	hi, lo := e.Bits()
	if _, small := e.Unscaled(); !exact || !small && hi != 0 {
		return integer{}, fmt.Errorf("%v does not fit an integer at the scale %d: use a decimal.Decimal", d, scale)
	}
	return integer{int64(lo), hi == 0}, nil
}

// setInt stores n in a Go integer.
func (s *Shape) setInt(p pointer, n integer) error {
	size := s.Type.Size()
	if !n.fits(8*int(size), s.unsigned()) {
		wider := "an int64"
		if n.unsigned && n.bits < 0 {
			wider = "a uint64"
		}
		return fmt.Errorf("%v does not fit a %v: use %s", n, s.Type, wider)
	}
	switch size {
	case 1:
		*(*int8)(p) = int8(n.bits)
	case 2:
		*(*int16)(p) = int16(n.bits)
	case 4:
		*(*int32)(p) = int32(n.bits)
	default:
		*(*int64)(p) = n.bits
	}
	return nil
}

// eachBy is like each, for a store that may fail.
func eachBy[G any](get getter[G], set func(pointer, G) error) filler {
	if get == nil {
		return nil
	}
	return func(v *Vector, at []pointer, offset uintptr) error {
		for i, address := range at {
			value, err := get(v, i)
			if err != nil {
				return err
			}
			if err := set(unsafe.Add(address, offset), value); err != nil {
				return err
			}
		}
		return nil
	}
}

func rawGetter(t *Type) getter[integer] {
	return func(v *Vector, i int) (integer, error) { return integer{v.Ints[i], t.Unsigned}, nil }
}

func fillInt(t *Type, s *Shape) filler {
	var get getter[integer]
	switch tag := s.Tag; {
	case t.Kind == Decimal && (tag.As == Decimal || tag.As == Null && t.Precision > 0):
		scale := t.Scale
		if tag.As == Decimal {
			scale = tag.Scale
		}
		get = then(decimalGetter(t, s), func(d decimal.Decimal) (integer, error) { return unscaledAt(d, scale) })
	case t.Kind == Int && (tag.As != Decimal || tag.Scale == 0):
		get = rawGetter(t)
	case tag.As == Date || tag.As == Timestamp:
		get = then(timeGetter(t, s), func(at time.Time) (integer, error) { return signed(countOf(at, tag.Unit)) })
	case tag.As == Time && t.Kind == Time:
		get = func(v *Vector, i int) (integer, error) { return signed(convertUnit(v.Ints[i], t.Unit, tag.Unit)) }
	case tag.As != Null:
	case t.Kind == Date, t.Kind == Time, t.Kind == Timestamp && t.Unit != time.Second:
		get = rawGetter(t)
	case t.Kind == Float:
		get = func(v *Vector, i int) (integer, error) { return wholeOf(v.Floats[i]) }
	case t.Symbols != nil:
		get = func(v *Vector, i int) (integer, error) {
			return signed(int64(slices.Index(t.Symbols, v.Strings[i])), nil)
		}
	}
	return eachBy(get, s.setInt)
}

func exactFloat32(f float64) (float32, error) {
	if float64(float32(f)) != f && !math.IsNaN(f) {
		return 0, fmt.Errorf("no float of 32 bits is exactly %v: use 64 bits", f)
	}
	return float32(f), nil
}

func fillFloat(t *Type, s *Shape) filler {
	var get getter[float64]
	switch t.Kind {
	case Float:
		get = func(v *Vector, i int) (float64, error) { return v.Floats[i], nil }
	case Int:
		get = then(rawGetter(t), integer.float)
	}
	if s.Type.Kind() == reflect.Float32 {
		return each(then(get, exactFloat32))
	}
	return each(get)
}

func stringGetter(t *Type) getter[string] {
	switch t.Kind {
	case String, Bytes, JSON:
		return func(v *Vector, i int) (string, error) { return v.Strings[i], nil }
	case Decimal, UUID, Date:
		return func(v *Vector, i int) (string, error) { return string(AppendText(nil, t, v, i)), nil }
	}
	return nil
}

func fillText(get getter[string], s *Shape) filler { return eachBy(get, s.unmarshalText) }

func (s *Shape) unmarshalText(p pointer, text string) error {
	return reflect.NewAt(s.Type, p).Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
}

// fillBytes copies, as bytes can be changed and a dictionary's are shared.
func fillBytes(t *Type, s *Shape) filler {
	stored := t.Kind == String || t.Kind == Bytes || t.Kind == JSON || t.Kind == UUID ||
		t.Kind == Decimal && t.Wide && t.Precision > 0 && (s.Tag.As != Decimal || s.Tag.Scale == t.Scale)
	switch {
	case !stored:
		return nil
	case t.Kind == String && s.isUUID():
		return eachBy(then(stringGetter(t), parseUUID), s.setBytes)
	case s.Type.Kind() == reflect.Array:
		return eachBy(func(v *Vector, i int) (string, error) { return v.Strings[i], nil }, s.setBytes)
	}
	return func(v *Vector, at []pointer, offset uintptr) error {
		total := 0
		for _, value := range v.Strings {
			total += len(value)
		}
		free := make([]byte, total)
		for i, address := range at {
			n := copy(free, v.Strings[i])
			*(*[]byte)(unsafe.Add(address, offset)) = free[:n:n]
			free = free[n:]
		}
		return nil
	}
}

func (s *Shape) isUUID() bool {
	return s.Type.Kind() == reflect.Array && s.Type.Len() == 16 && (s.Tag.As == UUID || s.Type.Name() == "UUID")
}

func (s *Shape) setBytes(p pointer, value string) error {
	if s.Type.Kind() == reflect.Slice {
		*(*[]byte)(p) = append([]byte{}, value...)
		return nil
	}
	if len(value) != s.Type.Len() {
		return fmt.Errorf("%d bytes do not fit a %v: use a []byte", len(value), s.Type)
	}
	copy(unsafe.Slice((*byte)(p), len(value)), value)
	return nil
}

func decimalGetter(t *Type, s *Shape) getter[decimal.Decimal] {
	switch {
	case t.Kind == Decimal:
		return func(v *Vector, i int) (decimal.Decimal, error) {
			d, err := v.Decimal(t, i)
			if err != nil {
				return d, fmt.Errorf("%w: use a big.Rat or a string", err)
			}
			return d, nil
		}
	case t.Kind == Int && s.Tag.As == Decimal && s.Tag.Scale == 0:
		return then(rawGetter(t), func(n integer) (decimal.Decimal, error) { return n.decimal(0), nil })
	}
	return nil
}

// timeGetter truncates to the unit of the tag, if it names one.
func timeGetter(t *Type, s *Shape) getter[time.Time] {
	unit := s.Tag.Unit
	switch {
	case (t.Kind == Date || t.Kind == Timestamp) && unit == 0:
		return func(v *Vector, i int) (time.Time, error) { return v.Time(t, i), nil }
	case t.Kind == Date || t.Kind == Timestamp:
		return func(v *Vector, i int) (time.Time, error) { return v.Time(t, i).Truncate(unit), nil }
	case t.Kind == Int && unit != 0:
		return then(rawGetter(t), func(n integer) (time.Time, error) { return n.time(unit) })
	}
	return nil
}

func exactDate(t time.Time) (date.Date, error) {
	days, rest := FloorDiv(t.Unix(), secondsPerDay)
	if rest != 0 || t.Nanosecond() != 0 || days != int64(int32(days)) {
		return 0, fmt.Errorf("%v is not a date: use a time.Time, or add the tag option date to drop the time", t)
	}
	return date.Date(days), nil
}

var errTooLong = errors.New("the number is too large for a time.Duration: use a uint64")

func durationGetter(t *Type, s *Shape) getter[time.Duration] {
	unit := t.Unit
	if t.Kind == Int {
		unit = s.Tag.Unit
	}
	if unit == 0 || t.Kind != Int && t.Kind != Time {
		return nil
	}
	return func(v *Vector, i int) (time.Duration, error) {
		if t.Unsigned && v.Ints[i] < 0 {
			return 0, errTooLong
		}
		n, err := convertUnit(v.Ints[i], unit, time.Nanosecond)
		return time.Duration(n).Truncate(s.Tag.Unit), err
	}
}

// advice says what to do about a column that does not fit its Go field.
func advice(t *Type, s *Shape) string {
	const which = "say what the number counts, with a tag option such as "
	switch {
	case t.Kind == Int && s.Class == GoTime:
		return which + "timestamp(millisecond) or date"
	case t.Kind == Int && s.Class == GoDate:
		return which + "date"
	case t.Kind == Int && s.Class == GoDuration:
		return which + "duration(millisecond)"
	case t.Kind == Int && (s.Class == GoDecimal || s.Tag.As == Decimal):
		return "its scale is unknown, so use an int64 with no tag option, or decimal(20,0) if the numbers are whole"
	case t.Kind == Timestamp && s.raw():
		return "use a time.Time, or add the tag option timestamp(microsecond)"
	case t.Kind == Struct:
		return "use a struct, which \"gomr schema\" prints"
	}
	return fmt.Sprintf("use the Go type %.200s", GoType(Field{Type: t}, s.format))
}
