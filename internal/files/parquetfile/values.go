package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/files/row"
)

// A decoder reads the values of a page.
type decoder interface {
	// read appends n values to v, and leaves its Len alone.
	read(v *row.Vector, n int) error
}

func (c *column) newDecoder(encoding format.Encoding, data []byte) (decoder, error) {
	isInt := c.physical == format.Int32 || c.physical == format.Int64
	hasStrings := c.physical == format.ByteArray || c.physical == format.FixedLenByteArray && c.Type.Kind != row.Float
	switch {
	case encoding == format.Plain:
		return &plain{node: c.node, data: data}, nil
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary: //nolint:staticcheck // in old files
		return c.newIndexed(data)
	case len(data) == 0: // The page has only nulls.
		return &plain{node: c.node}, nil
	case encoding == format.RLE && c.physical == format.Boolean:
		runs, _, err := cutSized(data)
		return &indexed{hybrid{data: runs, width: 1}, &row.Vector{Ints: []int64{0, 1}}, &c.room}, err
	case encoding == format.DeltaBinaryPacked && isInt:
		numbers, err := newDeltas(data, c.left)
		return &deltaInts{c.node, numbers}, err
	case (encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray) && hasStrings:
		return c.newDeltaStrings(data, encoding == format.DeltaByteArray)
	case encoding == format.ByteStreamSplit && c.width() > 0:
		return &plain{node: c.node, data: interleave(data, c.width())}, nil
	}
	return nil, fmt.Errorf("the encoding %d (%v) of %v is not supported", encoding, encoding, c.physical)
}

// width returns the bytes of each plain value, or 0 if there is no such number.
func (n *node) width() int {
	switch n.physical {
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	}
	return n.size
}

// interleave undoes BYTE_STREAM_SPLIT, which has all first bytes, then all second bytes, and so on.
func interleave(data []byte, width int) []byte {
	count := len(data) / width
	values := make([]byte, count*width)
	for i, b := range data[:len(values)] {
		values[i%count*width+i/count] = b
	}
	return values
}

type plain struct {
	*node
	data []byte
	bit  int // of the next boolean
}

var little = binary.LittleEndian

func (p *plain) read(v *row.Vector, n int) error {
	switch p.physical {
	case format.Boolean:
		return p.readBools(v, n)
	case format.ByteArray:
		return p.readStrings(v, n)
	}
	if n*p.width() > len(p.data) {
		return errShort
	}
	data := p.data[:n*p.width()]
	p.data = p.data[len(data):]
	switch {
	case p.physical == format.Int32:
		ints := row.Extend(&v.Ints, n)
		for i := range ints {
			ints[i] = int64(int32(little.Uint32(data[4*i:])))
		}
		p.mendSigns(ints)
	case p.physical == format.Int64:
		ints := row.Extend(&v.Ints, n)
		for i := range ints {
			ints[i] = int64(little.Uint64(data[8*i:]))
		}
	case p.physical == format.Int96:
		for i := range n {
			appendInt96(v, data[12*i:])
		}
	case p.Type.Kind == row.Float:
		readFloats(row.Extend(&v.Floats, n), data, p.Type.Bits)
	default:
		for i := range n {
			v.Strings = append(v.Strings, alias.String(data[i*p.size:][:p.size]))
		}
	}
	return nil
}

// mendSigns turns 32 signed bits into the unsigned numbers that they may stand for.
func (n *node) mendSigns(ints []int64) {
	if !n.Type.Unsigned {
		return
	}
	for i, value := range ints {
		ints[i] = int64(uint32(value))
	}
}

func (p *plain) readBools(v *row.Vector, n int) error {
	if p.bit+n > 8*len(p.data) {
		return errShort
	}
	for range n {
		v.Ints = append(v.Ints, int64(p.data[p.bit/8]>>(p.bit%8)&1))
		p.bit++
	}
	return nil
}

func (p *plain) readStrings(v *row.Vector, n int) error {
	data := p.data
	if 4*n > len(data) {
		return errShort
	}
	values := row.Extend(&v.Strings, n)
	for i := range values {
		value, rest, err := cutSized(data)
		if err != nil {
			return err
		}
		values[i], data = alias.String(value), rest
	}
	p.data = data
	return nil
}

// appendInt96 reads a time of Hive or Spark: the nanoseconds of the day, and then the
// Julian day. It counts in microseconds that may wrap around, as Spark wrote it.
func appendInt96(v *row.Vector, data []byte) {
	const julianDayOf1970, microsPerDay = 2440588, 24 * 60 * 60 * 1e6
	micros, nanos := row.FloorDiv(int64(little.Uint64(data)), 1000)
	micros += (int64(int32(little.Uint32(data[8:]))) - julianDayOf1970) * microsPerDay
	seconds, micros := row.FloorDiv(micros, 1e6)
	v.Ints, v.Extra = append(v.Ints, seconds), append(v.Extra, int32(1000*micros+nanos))
}

func readFloats(dst []float64, data []byte, bits int) {
	for i := range dst {
		switch bits {
		case 64:
			dst[i] = math.Float64frombits(little.Uint64(data[8*i:]))
		case 32:
			dst[i] = float64(math.Float32frombits(little.Uint32(data[4*i:])))
		default:
			dst[i] = half(little.Uint16(data[2*i:]))
		}
	}
}

// half returns the float of a sign, five bits of exponent and ten of fraction.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

// indexed reads values by their places in a dictionary.
type indexed struct {
	indexes    hybrid
	dictionary *row.Vector
	room       *[]int32
}

func (c *column) newIndexed(data []byte) (decoder, error) {
	switch {
	case len(data) == 0: // The page has only nulls.
		return &plain{node: c.node}, nil
	case c.dictionary == nil:
		return nil, errors.New("there is no dictionary before it")
	case data[0] > 32:
		return nil, errors.New("its indexes are wider than 32 bits")
	}
	return &indexed{hybrid{data: data[1:], width: int(data[0])}, c.dictionary, &c.room}, nil
}

func (x *indexed) read(v *row.Vector, n int) error {
	*x.room = (*x.room)[:0]
	indexes := row.Extend(x.room, n)
	if err := x.indexes.read(indexes); err != nil {
		return err
	}
	switch d := x.dictionary; {
	case len(d.Strings) > 0:
		return lookUp(&v.Strings, d.Strings, indexes)
	case len(d.Floats) > 0:
		return lookUp(&v.Floats, d.Floats, indexes)
	case len(d.Extra) > 0:
		return errors.Join(lookUp(&v.Ints, d.Ints, indexes), lookUp(&v.Extra, d.Extra, indexes))
	default:
		return lookUp(&v.Ints, d.Ints, indexes)
	}
}

func lookUp[E any](values *[]E, dictionary []E, indexes []int32) error {
	dst := row.Extend(values, len(indexes))[:len(indexes)]
	for i, index := range indexes {
		if uint(index) >= uint(len(dictionary)) {
			return fmt.Errorf("it names value %d in a dictionary of %d", uint32(index), len(dictionary))
		}
		dst[i] = dictionary[index]
	}
	return nil
}

type deltaInts struct {
	*node
	numbers *deltas
}

func (d *deltaInts) read(v *row.Vector, n int) error {
	ints := row.Extend(&v.Ints, n)
	err := d.numbers.read(ints)
	if d.physical == format.Int32 { // Its sums wrap around.
		for i, value := range ints {
			ints[i] = int64(int32(value))
		}
		d.mendSigns(ints)
	}
	return err
}

// deltaStrings reads strings that follow all their lengths. If there are prefixes,
// each string begins with that much of the one before.
type deltaStrings struct {
	prefixes, lengths *deltas
	data              []byte
	size              int // of every string, or 0
	last              string
	room              []int64
}

func (c *column) newDeltaStrings(data []byte, hasPrefixes bool) (_ decoder, err error) {
	d := &deltaStrings{data: data, size: c.size}
	next := func() (*deltas, error) {
		numbers, err := newDeltas(d.data, c.left)
		if err == nil {
			d.data, err = numbers.after()
		}
		return numbers, err
	}
	if hasPrefixes {
		if d.prefixes, err = next(); err != nil {
			return nil, err
		}
	}
	d.lengths, err = next()
	return d, err
}

func (d *deltaStrings) read(v *row.Vector, n int) error {
	d.room = d.room[:0]
	clear(row.Extend(&d.room, 2*n))
	prefixes, lengths := d.room[:n], d.room[n:]
	err := d.lengths.read(lengths)
	if err == nil && d.prefixes != nil {
		err = d.prefixes.read(prefixes)
	}
	if err != nil {
		return err
	}
	var joined []byte
	total := 0
	for i := range n {
		prefix, length := int(uint32(prefixes[i])), int(uint32(lengths[i]))
		if prefix > len(d.last) || length > len(d.data) || d.size > 0 && prefix+length != d.size {
			return errors.New("the length of a string is wrong")
		}
		value := d.data[:length]
		d.data = d.data[length:]
		switch {
		case length == 0:
			d.last = d.last[:prefix]
		case prefix == 0:
			d.last = alias.String(value)
		case total > maxPage/4:
			return fmt.Errorf("the strings of a few rows hold more than the limit of %d MiB", maxPage>>22)
		default:
			if cap(joined)-len(joined) < prefix+length {
				joined = make([]byte, 0, max(prefix+length, 16<<10))
			}
			start := len(joined)
			joined = append(append(joined, d.last[:prefix]...), value...)
			d.last = alias.String(joined[start:])
			total += len(d.last)
		}
		v.Strings = append(v.Strings, d.last)
	}
	return nil
}
