package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/bitpack"
)

// unpack fills dst with numbers of a width in bits. The library reads past them, so
// those at the end of a page are copied first.
func unpack[N int32 | int64](dst []N, src []byte, width int) {
	size := (len(dst)*width + 7) / 8
	switch {
	case width == 0:
		clear(dst)
	case len(src) < size+bitpack.PaddingInt64:
		bitpack.Unpack(dst, slices.Concat(src, make([]byte, size+bitpack.PaddingInt64-len(src))), uint(width))
	default:
		bitpack.Unpack(dst, src, uint(width))
	}
}

// A hybrid reads levels, and indexes into a dictionary. They come in runs:
//
//	count<<1      and one value, in whole bytes, that is repeated
//	count<<1 | 1  and that many groups of eight packed values
type hybrid struct {
	data  []byte
	width int

	repeats int // of value, that are left
	value   int32
	packed  int     // values of the run that are still in data
	spare   []int32 // values that have been unpacked and not yet taken
	group   [8]int32
}

func (h *hybrid) reset(data []byte, width int) { *h = hybrid{data: data, width: width} }

// resetOld takes levels in the oldest encoding, packed from the top bit down, and
// returns the data after them.
func (h *hybrid) resetOld(data []byte, width, count int) ([]byte, error) {
	size := (count*width + 7) / 8
	if count < 0 || size > len(data) {
		return nil, errShort
	}
	*h = hybrid{spare: make([]int32, count)}
	for bit := range count * width {
		h.spare[bit/width] = h.spare[bit/width]<<1 | int32(data[bit/8]>>(7-bit%8)&1)
	}
	return data[size:], nil
}

func (h *hybrid) nextRun() error {
	head, n := binary.Uvarint(h.data)
	if n <= 0 || head >= 1<<33 {
		return errShort
	}
	h.data = h.data[n:]
	if head&1 != 0 {
		h.packed = 8 * int(head>>1)
		return nil
	}
	size := (h.width + 7) / 8
	if size > len(h.data) {
		return errShort
	}
	var value [4]byte
	copy(value[:], h.data[:size])
	h.repeats, h.value, h.data = int(head>>1), int32(binary.LittleEndian.Uint32(value[:])), h.data[size:]
	return nil
}

// skip takes the next n values if they are one run of a value, and reports whether it did.
func (h *hybrid) skip(value int32, n int) bool {
	if h.repeats+h.packed+len(h.spare) == 0 && h.nextRun() != nil {
		return false // The failure comes up again.
	}
	if h.repeats < n || h.value != value {
		return false
	}
	h.repeats -= n
	return true
}

func (h *hybrid) read(dst []int32) error {
	for len(dst) > 0 {
		n := 0
		switch {
		case len(h.spare) > 0:
			n = copy(dst, h.spare)
			h.spare = h.spare[n:]
		case h.repeats > 0:
			n = min(h.repeats, len(dst))
			for i := range dst[:n] {
				dst[i] = h.value
			}
			h.repeats -= n
		case h.packed > 0:
			n = min(h.packed, len(dst)&^7)
			into := dst[:n]
			if n == 0 {
				h.spare = h.group[:]
				into = h.spare
			}
			if (max(n, min(len(dst), 8))*h.width+7)/8 > len(h.data) { // Some writers do not pad the last group.
				return errShort
			}
			unpack(into, h.data, h.width)
			h.data, h.packed = h.data[min(len(into)/8*h.width, len(h.data)):], h.packed-len(into)
		default:
			if err := h.nextRun(); err != nil {
				return err
			}
		}
		dst = dst[n:]
	}
	return nil
}

// deltas reads numbers that are stored as their differences:
//
//	header  values in a block, parts in a block, values in all, the first value
//	block   its least difference, the width in bits of each part, the parts that have values
type deltas struct {
	data            []byte
	partSize, parts int
	left            int // values that have not been decoded

	widths      []byte // of the block's parts that are left
	least, last int64
	ready, room []int64
}

func newDeltas(data []byte, most int) (*deltas, error) {
	var head [3]uint64
	for i := range head {
		value, n := binary.Uvarint(data)
		if n <= 0 {
			return nil, errShort
		}
		head[i], data = value, data[n:]
	}
	block, parts, count := head[0], head[1], head[2]
	if parts == 0 || block > 1<<16 || block < parts || block/parts%8 != 0 || count > uint64(most) {
		return nil, fmt.Errorf("it claims %d differences, in blocks of %d in %d parts", count, block, parts)
	}
	first, n := binary.Varint(data)
	if n <= 0 {
		return nil, errShort
	}
	d := &deltas{data: data[n:], partSize: int(block / parts), parts: int(parts), last: first}
	if count > 0 {
		d.left, d.ready = int(count-1), []int64{first}
	}
	return d, nil
}

// nextPart returns the next part's width, its count of values, and data that starts with it.
func (d *deltas) nextPart() (width, count int, data []byte, err error) {
	if len(d.widths) == 0 {
		least, n := binary.Varint(d.data)
		if n <= 0 || len(d.data)-n < d.parts {
			return 0, 0, nil, errShort
		}
		d.least, d.widths, d.data = least, d.data[n:n+d.parts], d.data[n+d.parts:]
	}
	width, count, data = int(d.widths[0]), min(d.left, d.partSize), d.data
	switch {
	case width > 64:
		return 0, 0, nil, errors.New("a difference is wider than 64 bits")
	case count == 0 || (count*width+7)/8 > len(data):
		return 0, 0, nil, errShort
	}
	d.widths, d.left = d.widths[1:], d.left-count
	d.data = data[min(d.partSize/8*width, len(data)):] // Some writers do not pad the last part.
	return width, count, data, nil
}

// after returns the data that follows all the numbers.
func (d deltas) after() ([]byte, error) {
	for d.left > 0 {
		if _, _, _, err := d.nextPart(); err != nil {
			return nil, err
		}
	}
	return d.data, nil
}

func (d *deltas) read(dst []int64) error {
	for len(dst) > 0 {
		if len(d.ready) == 0 {
			width, count, data, err := d.nextPart()
			if err != nil {
				return err
			}
			d.room = slices.Grow(d.room[:0], count)
			d.ready = d.room[:count]
			unpack(d.ready, data, width)
			for i, delta := range d.ready {
				d.last += d.least + delta
				d.ready[i] = d.last
			}
		}
		n := copy(dst, d.ready)
		dst, d.ready = dst[n:], d.ready[n:]
	}
	return nil
}
