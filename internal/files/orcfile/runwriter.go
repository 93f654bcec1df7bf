package orcfile

import (
	"encoding/binary"
	"math/bits"

	"google.golang.org/protobuf/encoding/protowire"
)

// A runWriter appends numbers in an encoding. Each call ends its last run.
type runWriter struct {
	encoding encoding
	signed   bool
}

// limits returns the fewest repeats that are worth a run, the most, and the most literals.
func (w runWriter) limits() (fewest, most, literals int) {
	if w.encoding == secondInts {
		return 8, 512, 512
	}
	return 3, 130, 128
}

// steady returns how many values at the start are a run: all the same, or for
// integers the same small step apart.
func (w runWriter) steady(values []int64, most int) int {
	if len(values) < 2 {
		return len(values)
	}
	step := values[1] - values[0]
	if step != int64(int8(step)) || w.encoding < firstInts && step != 0 {
		return 1
	}
	n := 1
	for n < min(len(values), most) && values[n]-values[n-1] == step && (values[n] < values[n-1]) == (step < 0) {
		n++
	}
	return n
}

func (w runWriter) append(dst []byte, values []int64) []byte {
	fewest, most, literals := w.limits()
	for len(values) > 0 {
		n := w.steady(values, most)
		if n >= fewest {
			dst = w.appendRun(dst, values[0], values[1]-values[0], n)
		} else {
			for n = 1; n < min(len(values), literals) && w.steady(values[n:], fewest) < fewest; {
				n++
			}
			dst = w.appendLiterals(dst, values[:n])
		}
		values = values[n:]
	}
	return dst
}

func (w runWriter) stored(value int64) uint64 {
	if w.signed {
		return protowire.EncodeZigZag(value)
	}
	return uint64(value)
}

func appendHead(dst []byte, kind, code, count int) []byte {
	return binary.BigEndian.AppendUint16(dst, uint16(kind<<14|code<<9|(count-1)))
}

func (w runWriter) appendRun(dst []byte, first, step int64, n int) []byte {
	switch w.encoding {
	case secondInts:
		dst = binary.AppendUvarint(appendHead(dst, delta, 0, n), w.stored(first))
		return binary.AppendVarint(dst, step)
	case firstInts:
		return binary.AppendUvarint(append(dst, byte(n-3), byte(step)), w.stored(first))
	}
	return append(dst, byte(n-3), byte(first))
}

func (w runWriter) appendLiterals(dst []byte, values []int64) []byte {
	if w.encoding == secondInts {
		return w.appendPacked(dst, values)
	}
	dst = append(dst, byte(-len(values)))
	for _, value := range values {
		if w.encoding == firstInts {
			dst = binary.AppendUvarint(dst, w.stored(value))
		} else {
			dst = append(dst, byte(value))
		}
	}
	return dst
}

func (w runWriter) appendPacked(dst []byte, values []int64) []byte {
	var all uint64
	for _, value := range values {
		all |= w.stored(value)
	}
	code := widthCode(bits.Len64(all))
	dst = appendHead(dst, direct, code, len(values))
	var pending uint64 // Its low bits have not been written. Widths over 56 leave none.
	count := 0
	for _, value := range values {
		pending = pending<<widths[code] | w.stored(value)
		for count += widths[code]; count >= 8; count -= 8 {
			dst = append(dst, byte(pending>>(count-8)))
		}
	}
	if count > 0 {
		dst = append(dst, byte(pending<<(8-count)))
	}
	return dst
}

// A bitList holds a stripe's booleans, as no byte may be left half full before its end.
type bitList struct {
	bytes []byte
	count int
}

func (b *bitList) add(bit bool) {
	if b.count%8 == 0 {
		b.bytes = append(b.bytes, 0)
	}
	if bit {
		b.bytes[b.count/8] |= 0x80 >> (b.count % 8)
	}
	b.count++
}

func (b *bitList) appendRuns(dst []byte) []byte {
	values := make([]int64, len(b.bytes))
	for i, value := range b.bytes {
		values[i] = int64(value)
	}
	return runWriter{encoding: byteRuns}.append(dst, values)
}
