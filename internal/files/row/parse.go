package row

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/base/alias"
)

// A Parser stores the value that some text spells. It may keep the text.
type Parser func(text string, p unsafe.Pointer) error

// NewParser returns the Parser of a Go type, or nil if that is no single value. It
// must not be used by two goroutines at once.
func NewParser(s *Shape) Parser {
	switch s.Class {
	case GoPointer:
		target, next := NewParser(s.Elem), Allocator(s.Elem)
		if target == nil {
			return nil
		}
		return func(text string, p pointer) error {
			*(*pointer)(p) = next()
			return target(text, *(*pointer)(p))
		}
	case GoBool:
		return parsing(parseBool)
	case GoInt:
		return s.parseInt
	case GoFloat:
		return s.parseFloat
	case GoString:
		return s.parseString
	case GoBytes:
		return s.parseBytes
	case GoDecimal:
		return parsing(s.parseDecimal)
	case GoRat:
		return parsing(parseRat)
	case GoDate:
		return parsing(s.parseDate)
	case GoTime:
		return parsing(s.parseTime)
	case GoDuration:
		return parsing(s.parseDuration)
	case GoText:
		return func(text string, p pointer) error { return s.unmarshalText(p, text) }
	}
	return nil
}

// Allocator returns a function that makes zero values of a Go type, many to an allocation.
func Allocator(s *Shape) func() unsafe.Pointer {
	slice, size := reflect.SliceOf(s.Type), s.Type.Size()
	var first pointer
	var left uintptr
	return func() pointer {
		if left == 0 {
			left = 1 + 2048/(size+1)
			first = allocate(slice, int(left)).UnsafePointer()
		}
		left--
		return unsafe.Add(first, left*size)
	}
}

func parsing[G any](parse func(string) (G, error)) Parser {
	return func(text string, p pointer) (err error) {
		*(*G)(p), err = parse(text)
		return err
	}
}

func (s *Shape) parseString(text string, p pointer) error {
	if s.Tag.As != Bytes && !utf8.ValidString(text) {
		return fmt.Errorf("%.50q is not UTF-8: save the file as UTF-8, or add the tag option bytes", text)
	}
	*(*string)(p) = text
	return nil
}

func parseBool(text string) (bool, error) {
	b, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("%.50q is neither true nor false", text)
	}
	return b, nil
}

// parseInteger also takes whole numbers such as 12.0 and 1e3.
func parseInteger(text string) (integer, error) {
	d, err := decimal.Parse(text)
	if n, small := d.Unscaled(); err == nil && small && d.Scale() == 0 {
		return integer{bits: n}, nil
	}
	if err != nil {
		return integer{}, fmt.Errorf("%.50q is not a whole number such as -1234", text)
	}
	n, err := unscaledAt(d, 0)
	if err != nil {
		return n, fmt.Errorf("%v is no whole number of 64 bits: use a float64 or a decimal.Decimal", d)
	}
	return n, nil
}

func (s *Shape) parseInt(text string, p pointer) error {
	n, err := s.integerOf(text)
	if err != nil {
		return err
	}
	return s.setInt(p, n)
}

func (s *Shape) integerOf(text string) (integer, error) {
	switch s.Tag.As {
	case Decimal:
		d, err := decimal.Parse(text)
		if err != nil {
			return integer{}, err
		}
		return unscaledAt(d, s.Tag.Scale)
	case Date, Timestamp:
		t, err := s.parseTime(text)
		if err != nil {
			return integer{}, err
		}
		return signed(countOf(t, s.Tag.Unit))
	case Time:
		d, err := s.parseDuration(text)
		return signed(int64(d/s.Tag.Unit), err)
	}
	return parseInteger(text)
}

func (s *Shape) parseFloat(text string, p pointer) error {
	bits := 8 * int(s.Type.Size())
	f, err := strconv.ParseFloat(text, bits)
	if err != nil {
		return fmt.Errorf("%.50q is not a number such as -1234.5 that a %v can hold", text, s.Type)
	}
	if bits == 32 {
		*(*float32)(p) = float32(f)
	} else {
		*(*float64)(p) = f
	}
	return nil
}

func (s *Shape) parseBytes(text string, p pointer) (err error) {
	switch {
	case s.isUUID():
		if text, err = parseUUID(text); err != nil {
			return err
		}
	case s.Tag.As == Null || s.Tag.As == Bytes:
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return fmt.Errorf("%.50q is not base64: to take the text itself, use a string", text)
		}
		text = alias.String(decoded)
	}
	return s.setBytes(p, text)
}

// parseDecimal gives a number the scale of the tag, if it names one.
func (s *Shape) parseDecimal(text string) (decimal.Decimal, error) {
	d, err := decimal.Parse(text)
	if err != nil || s.Tag.As != Decimal {
		return d, err
	}
	if scaled, exact := d.Rescale(s.Tag.Scale); exact {
		return scaled, nil
	}
	return d, nil
}

func parseRat(text string) (big.Rat, error) {
	d, err := decimal.Parse(text)
	return *d.Rat(), err
}

// timeLayouts has the forms of RFC 3339 and SQL. A fraction of a second may follow in each.
var timeLayouts = []string{
	"2006-01-02T15:04:05", "2006-01-02 15:04:05", time.DateOnly, "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05Z07", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z0700",
	"2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 UTC", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	"2006-01-02 15:04",
}

// ParseTime reads a time as RFC 3339 or SQL writes it. It takes a time with no zone to be in UTC.
func ParseTime(text string) (time.Time, error) {
	const dateSize = len(time.DateOnly)
	if len(text) > dateSize && text[dateSize] == 'T' && strings.ContainsAny(text[dateSize:], "Z+-") {
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			return t, nil
		}
	}
	for _, layout := range timeLayouts {
		if len(text) > dateSize && len(layout) > dateSize && text[dateSize] != layout[dateSize] {
			continue // An error is dear.
		}
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.50q is not a time such as 2024-02-29T12:00:00Z: read it into a string, "+
		"or if it counts from 1970 add a tag option such as timestamp(millisecond)", text)
}

func (s *Shape) parseTime(text string) (time.Time, error) {
	if s.Tag.Unit != 0 && strings.LastIndexByte(text, '-') <= 0 {
		n, err := parseInteger(text)
		if err != nil {
			return time.Time{}, err
		}
		return n.time(s.Tag.Unit)
	}
	t, err := ParseTime(text)
	if s.Tag.As == Date {
		t = wallClock(t)
	}
	return t.UTC().Truncate(s.Tag.Unit), err
}

func (s *Shape) parseDate(text string) (date.Date, error) {
	if d, ok := parseDay(text); ok {
		return d, nil
	}
	t, err := s.parseTime(text)
	if err != nil {
		return date.Parse(text)
	}
	return exactDate(t)
}

// parseDay is date.Parse without the cost of a layout.
func parseDay(text string) (date.Date, bool) {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	digits := 0
	for _, i := range [...]int{0, 1, 2, 3, 5, 6, 8, 9} {
		if text[i]-'0' > 9 {
			return 0, false
		}
		digits = 10*digits + int(text[i]-'0')
	}
	year, month, dayOfMonth := digits/1e4, time.Month(digits/100%100), digits%100
	d := date.New(year, month, dayOfMonth)
	return d, 1 <= month && month <= 12 && dayOfMonth >= 1 && (dayOfMonth <= 28 || d < date.New(year, month+1, 1))
}

func (s *Shape) parseDuration(text string) (time.Duration, error) {
	if strings.Contains(text, ":") {
		t, err := time.Parse(clockLayout, text)
		if err != nil {
			return 0, fmt.Errorf("%.50q is not a time of day such as 23:59:59.5", text)
		}
		return t.Sub(t.Truncate(day)).Truncate(s.Tag.Unit), nil
	}
	n, err := parseInteger(text)
	switch {
	case err != nil:
		return time.ParseDuration(text)
	case s.Tag.Unit == 0:
		return 0, fmt.Errorf("the unit of %v is unknown: add a tag option such as duration(millisecond)", n)
	case !n.fits(64, false):
		return 0, errTooLong
	}
	nanos, err := convertUnit(n.bits, s.Tag.Unit, time.Nanosecond)
	return time.Duration(nanos), err
}
