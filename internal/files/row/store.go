package row

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
)

// A loader returns the Go value at p as a V, exactly.
type loader[V any] func(p pointer) (V, error)

// leafStorer is the table of the Go types that each column type can be written
// from. It returns nil for a pair that does not fit.
func leafStorer(t *Type, s *Shape) storer {
	switch t.Kind {
	case Bool:
		if s.Class == GoBool {
			return storeBool
		}
	case Int:
		return storing(intLoader(s), t.addInt)
	case Float:
		return storing(floatLoader(s), t.addFloat)
	case Decimal:
		return storing(decimalLoader(t, s), t.addDecimal)
	case String, Bytes, JSON:
		return storing(stringLoader(t, s), t.addString)
	case UUID:
		return storing(stringLoader(t, s), addUUID)
	case Date, Timestamp:
		return storing(timeLoader(t, s), t.addTime)
	case Time:
		return storing(clockLoader(t, s), t.addClock)
	}
	return nil
}

func storing[V any](load loader[V], add func(*Vector, V) error) storer {
	if load == nil {
		return nil
	}
	return func(v *Vector, p pointer) error {
		value, err := load(p)
		if err != nil {
			return err
		}
		return add(v, value)
	}
}

func storeBool(v *Vector, p pointer) error {
	v.AddInt(int64(*(*uint8)(p)))
	return nil
}

func (s *Shape) getInt(p pointer) integer {
	var n int64
	bits := 8 * s.Type.Size()
	switch bits {
	case 8:
		n = int64(*(*int8)(p))
	case 16:
		n = int64(*(*int16)(p))
	case 32:
		n = int64(*(*int32)(p))
	default:
		n = *(*int64)(p)
	}
	if s.unsigned() {
		return integer{n & (1<<bits - 1), true}
	}
	return integer{bits: n}
}

func (s *Shape) getFloat(p pointer) float64 {
	if s.Type.Kind() == reflect.Float32 {
		return float64(*(*float32)(p))
	}
	return *(*float64)(p)
}

func (s *Shape) isJSONNumber() bool { return s.Type == reflect.TypeFor[json.Number]() }

func intLoader(s *Shape) loader[integer] {
	switch unit := s.Tag.Unit; {
	case s.Class == GoInt && (s.Tag.As != Decimal || s.Tag.Scale == 0):
		return func(p pointer) (integer, error) { return s.getInt(p), nil }
	case s.Class == GoFloat:
		return func(p pointer) (integer, error) { return wholeOf(s.getFloat(p)) }
	case s.Class == GoDuration && unit != 0:
		return func(p pointer) (integer, error) { return signed(*(*int64)(p)/int64(unit), nil) }
	case s.Class == GoTime && unit != 0:
		return func(p pointer) (integer, error) { return signed(countOf(s.getTime(p, s.Tag.Local), unit)) }
	case s.isJSONNumber():
		return func(p pointer) (integer, error) { return parseInteger(*(*string)(p)) }
	}
	return nil
}

func (t *Type) addInt(v *Vector, n integer) error {
	if !n.fits(t.Bits, t.Unsigned) {
		return fmt.Errorf("%v does not fit the type %v: use a wider one, such as decimal(20,0)", n, t)
	}
	v.AddInt(n.bits)
	return nil
}

func floatLoader(s *Shape) loader[float64] {
	switch {
	case s.Class == GoFloat:
		return func(p pointer) (float64, error) { return s.getFloat(p), nil }
	case s.raw():
		return func(p pointer) (float64, error) { return s.getInt(p).float() }
	case s.isJSONNumber():
		return func(p pointer) (float64, error) { return (*json.Number)(p).Float64() }
	}
	return nil
}

func (t *Type) addFloat(v *Vector, f float64) (err error) {
	if t.Bits == 32 {
		_, err = exactFloat32(f)
	}
	v.AddFloat(f)
	return err
}

func decimalLoader(t *Type, s *Shape) loader[decimal.Decimal] {
	switch {
	case s.Class == GoDecimal:
		return func(p pointer) (decimal.Decimal, error) { return *(*decimal.Decimal)(p), nil }
	case s.Class == GoRat:
		return func(p pointer) (decimal.Decimal, error) { return decimalOfRat((*big.Rat)(p)) }
	case s.Class == GoInt && (s.Tag.As == Decimal || s.raw() && t.Scale == 0):
		return func(p pointer) (decimal.Decimal, error) { return s.getInt(p).decimal(s.Tag.Scale), nil }
	case s.Class == GoBytes && s.Tag.As == Decimal:
		return func(p pointer) (decimal.Decimal, error) {
			v := Vector{Strings: []string{s.getBytes(p)}}
			return v.Decimal(&Type{Wide: true, Scale: s.Tag.Scale}, 0)
		}
	case s.Class == GoString || s.Class == GoText:
		load := stringLoader(&Type{Kind: String}, s)
		return func(p pointer) (decimal.Decimal, error) {
			text, err := load(p)
			if err != nil {
				return decimal.Decimal{}, err
			}
			return decimal.Parse(text)
		}
	}
	return nil
}

func (t *Type) addDecimal(v *Vector, d decimal.Decimal) error {
	if t.Precision == 0 {
		v.AddDecimal(t, d)
		return nil
	}
	scaled, exact := d.Rescale(t.Scale)
	switch {
	case !exact && d.Scale() > t.Scale:
		return fmt.Errorf("%v has more places than a %v: call its method Round(%d), or raise the scale", d, t, t.Scale)
	case !exact || !scaled.Fits(t.Precision):
		return fmt.Errorf("%v has more digits than a %v: raise the precision", d, t)
	}
	v.AddDecimal(t, scaled)
	return nil
}

// getBytes returns a copy.
func (s *Shape) getBytes(p pointer) string {
	if s.Type.Kind() == reflect.Array {
		return string(unsafe.Slice((*byte)(p), s.Type.Len()))
	}
	return string(*(*[]byte)(p))
}

func (s *Shape) marshalText(p pointer) (string, error) {
	text, err := reflect.NewAt(s.Type, p).Interface().(encoding.TextMarshaler).MarshalText()
	return string(text), err
}

func stringLoader(t *Type, s *Shape) loader[string] {
	switch {
	case t.Kind == String && s.Class != GoJSON && s.spelled():
		return s.marshalText
	case s.Class == GoString:
		return func(p pointer) (string, error) { return *(*string)(p), nil }
	case s.Class == GoBytes && t.Kind == String && s.isUUID():
		return func(p pointer) (string, error) { return string(appendUUID(nil, s.getBytes(p))), nil }
	case s.Class == GoBytes:
		return func(p pointer) (string, error) { return s.getBytes(p), nil }
	case s.Class == GoJSON:
		return func(p pointer) (string, error) {
			text, err := json.Marshal(reflect.NewAt(s.Type, p).Interface())
			return string(text), err
		}
	case hasText(s.Type):
		return s.marshalText
	case s.raw() && t.Symbols != nil:
		return func(p pointer) (string, error) {
			if n := s.getInt(p); uint64(n.bits) < uint64(len(t.Symbols)) {
				return t.Symbols[n.bits], nil
			}
			return "", fmt.Errorf("the enum has no symbol number %v", s.getInt(p))
		}
	}
	return nil
}

func (t *Type) addString(v *Vector, s string) error {
	switch {
	case t.Kind == Bytes && t.Size > 0 && len(s) != t.Size:
		return fmt.Errorf("%d bytes do not fit the type %v", len(s), t)
	case t.Kind == Bytes:
	case !utf8.ValidString(s):
		return fmt.Errorf("%.50q is not UTF-8, so other programs could not read it as a string: "+
			"use a []byte or the tag option bytes, or mend it with strings.ToValidUTF8", s)
	case t.Size > 0 && utf8.RuneCountInString(s) > t.Size:
		return fmt.Errorf("%.50q has more than the column's %d characters", s, t.Size)
	case t.Symbols != nil && !slices.Contains(t.Symbols, s):
		return fmt.Errorf("%.50q is none of the enum's symbols %v", s, t.Symbols)
	case t.Kind == JSON && !json.Valid([]byte(s)):
		return fmt.Errorf("%.50q is not JSON", s)
	}
	v.AddString(s)
	return nil
}

func addUUID(v *Vector, s string) (err error) {
	if len(s) != 16 {
		s, err = parseUUID(s)
	}
	v.AddString(s)
	return err
}

// getTime truncates to the tag's unit. A date is that of the time's own zone.
func (s *Shape) getTime(p pointer, local bool) time.Time {
	t := *(*time.Time)(p)
	if local || s.Tag.As == Date {
		t = wallClock(t)
	}
	return t.Truncate(s.Tag.Unit)
}

func timeLoader(t *Type, s *Shape) loader[time.Time] {
	unit := s.Tag.Unit
	switch {
	case s.raw() && t.Kind == Date:
		unit = day
	case s.raw() && t.Unit != time.Second:
		unit = t.Unit
	}
	switch {
	case s.Class == GoTime:
		return func(p pointer) (time.Time, error) { return s.getTime(p, t.Local || t.Kind == Date), nil }
	case s.Class == GoDate:
		return func(p pointer) (time.Time, error) { return (*(*date.Date)(p)).Time(), nil }
	case s.Class == GoString:
		return func(p pointer) (time.Time, error) { return ParseTime(*(*string)(p)) }
	case s.Class == GoInt && unit != 0 && s.Tag.As != Time:
		return func(p pointer) (time.Time, error) { return s.getInt(p).time(unit) }
	}
	return nil
}

func (t *Type) addTime(v *Vector, at time.Time) error {
	unit := t.Unit
	if t.Kind == Date {
		unit = day
	}
	n, err := countOf(at, unit)
	if unit == day && n != int64(int32(n)) {
		return fmt.Errorf("the year %d is too far off for a date", at.Year())
	}
	if unit == time.Second {
		v.Extra = append(v.Extra, int32(at.Nanosecond()))
	}
	v.AddInt(n)
	return err
}

func clockLoader(t *Type, s *Shape) loader[time.Duration] {
	switch {
	case s.Class == GoDuration:
		return func(p pointer) (time.Duration, error) { return (*(*time.Duration)(p)).Truncate(s.Tag.Unit), nil }
	case s.raw() || s.Class == GoInt && s.Tag.As == Time:
		unit := t.Unit
		if !s.raw() {
			unit = s.Tag.Unit
		}
		return func(p pointer) (time.Duration, error) {
			n, err := convertUnit(s.getInt(p).bits, unit, time.Nanosecond)
			return time.Duration(n), err
		}
	}
	return nil
}

func (t *Type) addClock(v *Vector, d time.Duration) error {
	if d < 0 || d >= day {
		return fmt.Errorf("%v is no time of day: for a span of time, use the tag option duration(%s)", d, unitName(t.Unit))
	}
	v.AddInt(int64(d / t.Unit))
	return nil
}
