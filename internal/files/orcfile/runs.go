package orcfile

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gomr-project/gomr/internal/files/row"
)

// An encoding is one of ORC's run-length encodings. A run begins with a byte.
//
// In those of bytes and booleans, and the first version for integers, a byte from 0
// up means 3 more than that many repeats, and one below 0 that many literals. The
// second version is told apart by the top two bits.
type encoding uint8

const (
	boolRuns encoding = iota // bytes of eight, the top bit first
	byteRuns
	firstInts
	secondInts
)

const (
	shortRepeat = iota
	direct
	patchedBase
	delta
)

// widths has the bits that each code of five stands for.
var widths = [32]int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64,
}

// widthCode returns the code of the least width that holds so many bits.
func widthCode(bits int) int {
	code, _ := slices.BinarySearch(widths[:], bits)
	return code
}

// A runs reads numbers from a stream.
type runs struct {
	*stream
	encoding    encoding
	signed      bool
	ready, room []int64
}

func (r *runs) read(dst []int64) {
	for len(dst) > 0 && r.err == nil {
		if len(r.ready) == 0 {
			r.nextRun()
		}
		n := copy(dst, r.ready)
		dst, r.ready = dst[n:], r.ready[n:]
	}
	clear(dst)
}

// start makes room for a run.
func (r *runs) start(n int) []int64 {
	r.room = r.room[:0]
	r.ready = row.Extend(&r.room, n)
	return r.ready
}

func (r *runs) value(stored uint64) int64 {
	if r.signed {
		return unzigzag(stored)
	}
	return int64(stored)
}

func progression(dst []int64, first, step int64) {
	for i := range dst {
		dst[i] = first
		first += step
	}
}

func (r *runs) nextRun() {
	head := r.byte()
	switch {
	case r.encoding == secondInts:
		r.nextSecond(head)
	case r.encoding == firstInts && head < 0x80:
		step := int64(int8(r.byte()))
		progression(r.start(int(head)+3), r.value(r.varint()), step)
	case r.encoding == firstInts:
		for i := range r.start(256 - int(head)) {
			r.ready[i] = r.value(r.varint())
		}
	default:
		r.nextBytes(head)
	}
}

func (r *runs) nextBytes(head byte) {
	repeats := head < 0x80
	count, size := 256-int(head), 256-int(head)
	if repeats {
		count, size = int(head)+3, 1
	}
	data := r.take(size)
	if data == nil {
		return
	}
	if r.encoding == byteRuns {
		for i := range r.start(count) {
			r.ready[i] = int64(int8(data[min(i, size-1)]))
		}
		return
	}
	for i := range r.start(8 * count) {
		r.ready[i] = int64(data[min(i/8, size-1)] >> (7 - i%8) & 1)
	}
}

func (r *runs) nextSecond(head byte) {
	if head>>6 == shortRepeat { // the value's bytes less 1, and the count less 3, in three bits each
		progression(r.start(int(head&7)+3), r.value(r.bigEndian(int(head>>3&7)+1)), 0)
		return
	}
	code := head >> 1 & 31 // then the count less 1, in nine bits
	values := r.start(int(head&1)<<8 + int(r.byte()) + 1)
	switch head >> 6 {
	case direct:
		r.unpack(values, widths[code])
		for i := 0; r.signed && i < len(values); i++ {
			values[i] = unzigzag(uint64(values[i]))
		}
	case patchedBase:
		r.readPatched(values, widths[code])
	case delta:
		r.readDeltas(values, code)
	}
}

// readDeltas reads the first value, the first step, and the sizes of the other steps
// unless they are all the same. All go one way.
func (r *runs) readDeltas(values []int64, code byte) {
	first := r.value(r.varint())
	step := unzigzag(r.varint())
	if code == 0 || len(values) < 3 {
		progression(values, first, step)
		return
	}
	progression(values[:2], first, step)
	r.unpack(values[2:], widths[code])
	last, sign := values[1], step>>63|1
	for i, size := range values[2:] {
		last += sign * size
		values[i+2] = last
	}
}

// readPatched reads a base, the low bits of what each value adds to it, and patches:
// the high bits of the few that need them, each with its distance from the one before.
func (r *runs) readPatched(values []int64, width int) {
	third, fourth := r.byte(), r.byte()
	baseSize, patchWidth, gapWidth := int(third>>5)+1, widths[third&31], int(fourth>>5)+1
	if patchWidth+gapWidth > 64 {
		r.fail(errors.New("a patch is wider than 64 bits"))
		return
	}
	stored, signBit := r.bigEndian(baseSize), uint64(1)<<(8*baseSize-1)
	base := int64(stored &^ signBit)
	if stored&signBit != 0 {
		base = -base
	}
	var room [31]int64
	patches := room[:fourth&31]
	r.unpack(values, width)
	r.unpack(patches, widths[widthCode(patchWidth+gapWidth)])
	at := uint64(0)
	for _, patch := range patches {
		at += uint64(patch) >> patchWidth
		if at >= uint64(len(values)) {
			r.fail(errors.New("a patch lies past its run"))
			return
		}
		values[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range values {
		values[i] += base
	}
}

// unpack reads numbers of a width in bits, packed from the top bit down.
func (r *runs) unpack(dst []int64, width int) {
	data := r.take((len(dst)*width + 7) / 8)
	if len(data) == 0 {
		return
	}
	data = data[:len(data)+8] // into the stream's slack
	bit, step, drop := uint(0), uint(width), uint(64-width)&63
	for i := range dst {
		dst[i] = int64(binary.BigEndian.Uint64(data[bit>>3:]) << (bit & 7) >> drop)
		bit += step
	}
}
