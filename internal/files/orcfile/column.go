package orcfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/files/row"
)

// A column reads the streams of one node.
type column struct {
	*node
	scanner *scanner
	path    string
	parts   []*column // nil where a child is not selected

	streams                           [streamKinds]stream
	present, data, lengths, secondary runs
	dictionary                        []string
	hasDictionary                     bool
	room                              []int64
}

// start prepares for a stripe, whose streams have been fetched.
func (c *column) start(encodingMessage []byte, zone string) error {
	m, err := parseMessage(encodingMessage)
	if err != nil {
		return err
	}
	ints := firstInts
	if m.size(encodingKind)&secondVersion != 0 {
		ints = secondInts
	}
	c.hasDictionary = m.size(encodingKind)&dictionaryEncoding != 0
	hasStrings := c.Type.Kind == row.String || c.Type.Kind == row.Bytes
	if m.size(encodingKind) > secondVersion|dictionaryEncoding || c.hasDictionary && !hasStrings {
		return fmt.Errorf("it has the encoding %d", m.size(encodingKind))
	}
	values := ints
	switch c.kind {
	case booleanKind:
		values = boolRuns
	case byteKind, unionKind:
		values = byteRuns
	case timestampKind:
		if c.scanner.zone, err = c.scanner.zoneNamed(zone); err != nil {
			return err
		}
	}
	c.present = runs{stream: &c.streams[presentStream], encoding: boolRuns, room: c.present.room}
	c.data = runs{stream: &c.streams[dataStream], encoding: values, signed: !hasStrings, room: c.data.room}
	c.lengths = runs{stream: &c.streams[lengthStream], encoding: ints, room: c.lengths.room}
	c.secondary = runs{
		stream:   &c.streams[secondaryStream],
		encoding: ints,
		signed:   c.kind == decimalKind,
		room:     c.secondary.room,
	}
	if c.hasDictionary {
		c.readDictionary(m.size(encodingDictionarySize))
	}
	return c.err()
}

func (s *scanner) zoneNamed(name string) (*time.Location, error) {
	if s.zone != nil {
		return s.zone, nil
	}
	return row.Zone(name)
}

// readDictionary takes memory as bytes arrive: all entries differ, so only one is empty.
func (c *column) readDictionary(size int64) {
	c.dictionary = c.dictionary[:0]
	for empty := 0; size > 0 && c.err() == nil; {
		lengths := c.numbers(&c.lengths, int(min(size, row.BatchSize)))
		size -= int64(len(lengths))
		c.streams[dictionaryStream].strings(row.Extend(&c.dictionary, len(lengths)), lengths)
		for _, n := range lengths {
			if n == 0 {
				empty++
			}
		}
		if empty > row.BatchSize {
			c.lengths.fail(errors.New("its dictionary is full of empty strings"))
		}
	}
}

func (c *column) err() error {
	for i := range c.streams {
		if err := c.streams[i].err; err != nil {
			return err
		}
	}
	return nil
}

// numbers reads n numbers, which are good until the next call.
func (c *column) numbers(r *runs, n int) []int64 {
	c.room = c.room[:0]
	r.read(row.Extend(&c.room, n))
	return c.room
}

// read fills v with the next entries.
func (c *column) read(v *row.Vector, entries int) error {
	c.scanner.budget -= entries
	if c.scanner.budget < 0 {
		return fmt.Errorf("column %s: %w", c.path, row.ErrTooManyValues)
	}
	n := entries
	if c.present.stored.Length > 0 {
		if bits := c.numbers(&c.present, entries); slices.Contains(bits, 0) {
			for _, bit := range bits {
				v.Null = append(v.Null, bit == 0)
				n -= int(1 - bit)
			}
		}
	}
	c.readValues(v, n)
	v.Len = entries
	if err := c.err(); err != nil {
		return fmt.Errorf("column %s: %w", c.path, err)
	}
	return c.readParts(v, n)
}

func (c *column) readValues(v *row.Vector, n int) {
	switch c.kind {
	case structKind:
	case listKind, mapKind:
		c.lengths.read(row.Extend(&v.Ints, n))
	case floatKind, doubleKind:
		c.readFloats(v, n)
	case stringKind, varcharKind, charKind, binaryKind:
		c.readStrings(row.Extend(&v.Strings, n))
	case decimalKind:
		c.readDecimals(v, n)
	case timestampKind, instantKind:
		c.readTimes(row.Extend(&v.Ints, n), row.Extend(&v.Extra, n))
	default:
		c.data.read(row.Extend(&v.Ints, n))
		c.checkInts(v.Ints)
	}
}

func (c *column) checkInts(values []int64) {
	if c.kind != intKind && c.kind != shortKind && c.kind != dateKind {
		return
	}
	var least, high int64
	for _, value := range values {
		least, high = min(least, value), high|(value+1<<31)>>32
	}
	if high != 0 {
		c.data.fail(errors.New("a number is too large for its type"))
	}
	if c.kind == dateKind && c.scanner.oldCalendar && least < 0 {
		row.Rebase(c.Type, values, nil)
	}
}

func (c *column) readParts(v *row.Vector, n int) error {
	counts := make([]int, 0, 8)
	switch c.kind {
	case listKind, mapKind:
		n = 0
		for _, length := range v.Ints {
			n += int(min(uint64(length), row.MaxValues<<8))
		}
	case unionKind:
		counts = append(counts, make([]int, len(c.parts))...)
		for i, tag := range v.Ints {
			v.Ints[i] = tag & 0xff
			if int(v.Ints[i]) >= len(counts) {
				return fmt.Errorf("column %s: a value is in branch %d of %d", c.path, v.Ints[i], len(counts))
			}
			counts[v.Ints[i]]++
		}
	}
	for i, part := range c.parts {
		if c.kind == unionKind {
			n = counts[i]
		}
		if part == nil || n == 0 {
			continue
		}
		if err := part.read(v.Child(i), n); err != nil {
			return err
		}
	}
	return nil
}

func (c *column) readFloats(v *row.Vector, n int) {
	data := c.data.take(n * c.Type.Bits / 8)
	if data == nil {
		return
	}
	floats := row.Extend(&v.Floats, n)
	for i := range floats {
		if c.kind == doubleKind {
			floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
		} else {
			floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:])))
		}
	}
}

func (c *column) readStrings(dst []string) {
	if !c.hasDictionary {
		c.data.strings(dst, c.numbers(&c.lengths, len(dst)))
		return
	}
	dictionary := c.dictionary
	for i, index := range c.numbers(&c.data, len(dst)) {
		if uint64(index) >= uint64(len(dictionary)) {
			c.data.fail(fmt.Errorf("it names value %d in a dictionary of %d", index, len(dictionary)))
			return
		}
		dst[i] = dictionary[index]
	}
}

// readDecimals brings each value from a scale of its own to that of the column.
func (c *column) readDecimals(v *row.Vector, n int) {
	scales, want := c.numbers(&c.secondary, n), c.Type.Scale
	if c.Type.Wide {
		for _, scale := range scales {
			v.AddDecimal(c.Type, c.rescale(c.wideDecimal(scale)))
		}
		return
	}
	values := row.Extend(&v.Ints, n)
	c.data.zigzags(values)
	for i, scale := range scales {
		if scale == int64(want) {
			continue
		}
		if places := int64(want) - scale; 0 < places && places <= 9 && values[i] == int64(int32(values[i])) {
			values[i] *= int64(math.Pow10(int(places))) // Hive drops the zeros at the end.
			continue
		}
		var fits bool
		if values[i], fits = c.rescale(c.decimalOf(values[i]>>63, uint64(values[i]), scale)).Unscaled(); !fits {
			c.data.fail(errors.New("a decimal has more digits than its type"))
		}
	}
}

func (c *column) rescale(d decimal.Decimal) decimal.Decimal {
	scaled, exact := d.Rescale(c.Type.Scale)
	if exact {
		return scaled
	}
	if c.Type.Precision > 0 {
		c.data.fail(fmt.Errorf("%v does not fit the type %v", d, c.Type))
	}
	return d
}

// wideDecimal reads a signed varint of up to 128 bits.
func (c *column) wideDecimal(scale int64) decimal.Decimal {
	var hi, lo uint64
	for shift, more := 0, true; more; shift += 7 {
		b := c.data.byte()
		bits := uint64(b & 0x7f)
		more = b >= 0x80
		switch {
		case shift == 126 && b > 3:
			c.data.fail(decimal.ErrRange)
			return decimal.Decimal{}
		case shift < 64:
			lo, hi = lo|bits<<shift, bits>>(64-shift)
		default:
			hi |= bits << (shift - 64)
		}
	}
	sign := -(lo & 1)
	return c.decimalOf(int64(hi>>1^sign), (lo>>1|hi<<63)^sign, scale)
}

func (c *column) decimalOf(hi int64, lo uint64, scale int64) decimal.Decimal {
	d, err := decimal.FromBits(hi, lo, int(scale))
	if err != nil && -row.MaxScale < scale && scale < row.MaxScale {
		n := new(big.Int).Lsh(big.NewInt(hi), 64)
		d, err = decimal.FromBig(n.Add(n, new(big.Int).SetUint64(lo)), int(scale))
	}
	if err != nil {
		c.data.fail(err)
	}
	return d
}

// epoch returns what ORC counts seconds from, in a zone.
func epoch(zone *time.Location) int64 {
	return time.Date(2015, time.January, 1, 0, 0, 0, 0, zone).Unix()
}

// overcounted reports whether a time's seconds are stored as one more than they
// are, since Java's first writer rounded milliseconds towards zero.
func overcounted(seconds, nanos int64) bool { return seconds < 0 && nanos >= int64(time.Millisecond) }

// readTimes returns a plain timestamp as the reading of its writer's clock.
func (c *column) readTimes(seconds []int64, nanos []int32) {
	zone := time.UTC
	if c.kind == timestampKind {
		zone = c.scanner.zone
	}
	base := epoch(zone)
	c.data.read(seconds)
	for i, stored := range c.numbers(&c.secondary, len(nanos)) {
		fraction := stored >> 3 // The low bits count the zeros that were dropped, less one.
		if zeros := stored & 7; zeros > 0 && fraction == int64(int32(fraction)) {
			fraction *= int64(math.Pow10(int(zeros) + 1))
		}
		s := seconds[i] + base
		switch {
		case fraction <= -1e9 || fraction >= 1e9 || s != s<<8>>8:
			c.secondary.fail(errors.New("a time is out of range"))
		case fraction < 0: // as Arrow writes times before 1970
			s, fraction = s-1, fraction+1e9
		case overcounted(s, fraction):
			s--
		}
		if zone != time.UTC {
			s += row.OldOffset(s, zone)
		}
		if c.scanner.oldCalendar {
			s = row.FromJulianSeconds(s)
		}
		seconds[i], nanos[i] = s, int32(fraction)
	}
}
