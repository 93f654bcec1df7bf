package writable

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"unicode/utf16"
)

// An Encoder appends to a byte slice what Java's DataOutput would write. It
// remembers its first failure, so a caller checks Err once, at the end. The
// zero value is ready to use.
type Encoder struct {
	buf   []byte
	err   error
	depth int
}

// Reset forgets any failure and makes e append to buf.
func (e *Encoder) Reset(buf []byte) { *e = Encoder{buf: buf} }

// Bytes returns the slice given to Reset, with all that was written since.
func (e *Encoder) Bytes() []byte { return e.buf }

// Err returns the first failure since Reset.
func (e *Encoder) Err() error { return e.err }

// Fail records err, unless e has already failed.
func (e *Encoder) Fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// Bool is writeBoolean.
func (e *Encoder) Bool(v bool) { e.buf = append(e.buf, boolByte(v)) }

// Int8 is writeByte.
func (e *Encoder) Int8(v int8) { e.buf = append(e.buf, byte(v)) }

// Int16 is writeShort.
func (e *Encoder) Int16(v int16) { e.Uint16(uint16(v)) }

// Uint16 is writeChar.
func (e *Encoder) Uint16(v uint16) { e.buf = binary.BigEndian.AppendUint16(e.buf, v) }

// Int32 is writeInt.
func (e *Encoder) Int32(v int32) { e.buf = binary.BigEndian.AppendUint32(e.buf, uint32(v)) }

// Int64 is writeLong.
func (e *Encoder) Int64(v int64) { e.buf = binary.BigEndian.AppendUint64(e.buf, uint64(v)) }

// Float32 is writeFloat.
func (e *Encoder) Float32(v float32) { e.Int32(int32(floatBits(v))) }

// Float64 is writeDouble.
func (e *Encoder) Float64(v float64) { e.Int64(int64(doubleBits(v))) }

// VInt is WritableUtils.writeVInt.
func (e *Encoder) VInt(v int32) { e.VLong(int64(v)) }

// VLong is WritableUtils.writeVLong.
func (e *Encoder) VLong(v int64) { e.buf = AppendVLong(e.buf, v) }

// Raw writes s with no length.
func (e *Encoder) Raw(s string) { e.buf = append(e.buf, s...) }

// Text is Text.write and Text.writeString: a VInt length and the bytes.
func (e *Encoder) Text(s string) {
	e.buf = append(AppendVLong(e.buf, int64(e.length(len(s)))), s...)
}

// Blob is BytesWritable.write: an int32 length and the bytes.
func (e *Encoder) Blob(b []byte) {
	e.Int32(e.length(len(b)))
	e.buf = append(e.buf, b...)
}

// String32 is WritableUtils.writeString: an int32 length and the bytes.
func (e *Encoder) String32(s string) {
	e.Int32(e.length(len(s)))
	e.Raw(s)
}

// UTF is writeUTF: a uint16 length and Java's modified UTF-8. It fails if that
// takes more than 65535 bytes.
func (e *Encoder) UTF(s string) { e.units(s, true) }

// utf8 is UTF8.writeString. Unlike writeUTF, it gives NUL one byte.
func (e *Encoder) utf8(s string) { e.units(s, false) }

func (e *Encoder) units(s string, wideNUL bool) {
	at := len(e.buf)
	e.buf = appendUnits(append(e.buf, 0, 0), s, wideNUL)
	n := len(e.buf) - at - 2
	if n > math.MaxUint16 {
		e.Fail(fmt.Errorf("a string of %d bytes is too long for writeUTF, whose limit is 65535: use Text", n))
	}
	binary.BigEndian.PutUint16(e.buf[at:], uint16(n))
}

// Value writes v, which may be of any type that [For] accepts.
func (e *Encoder) Value(v any) {
	o, p, err := dynamic(v)
	if err != nil {
		e.Fail(err)
		return
	}
	if e.enter() {
		o.encode(e, p)
	}
	e.depth--
}

// enter counts a level of nesting, so that a value that holds itself fails
// instead of overflowing the stack.
func (e *Encoder) enter() bool {
	e.depth++
	if e.depth > maxDepth {
		e.Fail(errTooDeep)
	}
	return e.err == nil
}

var errTooLong = errors.New("a length is over Hadoop's limit of 2147483647")

func (e *Encoder) length(n int) int32 {
	if n > math.MaxInt32 {
		e.Fail(errTooLong)
	}
	return int32(n)
}

// AppendVLong appends v in Hadoop's variable-length form, which is not Go's.
// Values from -112 to 127 are one byte. Others are a marker that gives the
// sign and size, then the significant bytes of v, or of ^v if it is negative.
func AppendVLong(dst []byte, v int64) []byte {
	if -112 <= v && v <= 127 {
		return append(dst, byte(v))
	}
	return appendWideVLong(dst, v)
}

func appendWideVLong(dst []byte, v int64) []byte {
	marker := -112
	if v < 0 {
		v, marker = ^v, -120
	}
	n := (bits.Len64(uint64(v)) + 7) / 8
	dst = append(dst, byte(marker-n))
	for n--; n >= 0; n-- {
		dst = append(dst, byte(v>>(8*n)))
	}
	return dst
}

// VLongSize returns the length of the VInt or VLong that starts with first.
func VLongSize(first byte) int {
	switch b := int(int8(first)); {
	case b >= -112:
		return 1
	case b >= -120:
		return -111 - b
	default:
		return -119 - b
	}
}

// appendUnits writes each UTF-16 unit of s as UTF-8. A lone surrogate that
// Decoder.UTF let through is passed on.
func appendUnits(dst []byte, s string, wideNUL bool) []byte {
	unit := func(r rune) {
		switch {
		case r < 0x80 && (r > 0 || !wideNUL):
			dst = append(dst, byte(r))
		case r < 0x800:
			dst = append(dst, 0xc0|byte(r>>6), 0x80|byte(r)&0x3f)
		default:
			dst = append(dst, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		}
	}
	skip := 0
	for i, r := range s {
		switch {
		case i < skip:
		case s[i] == 0xed && i+2 < len(s) && s[i+1]&0xe0 == 0xa0 && s[i+2]&0xc0 == 0x80:
			dst, skip = append(dst, s[i:i+3]...), i+3
		case r > 0xffff:
			hi, lo := utf16.EncodeRune(r)
			unit(hi)
			unit(lo)
		default:
			unit(r)
		}
	}
	return dst
}

func boolByte(v bool) byte {
	if v {
		return 1
	}
	return 0
}

// floatBits is Float.floatToIntBits, which knows only one NaN.
func floatBits(v float32) uint32 {
	if math.IsNaN(float64(v)) {
		return 0x7fc00000
	}
	return math.Float32bits(v)
}

// doubleBits is Double.doubleToLongBits, which knows only one NaN.
func doubleBits(v float64) uint64 {
	if math.IsNaN(v) {
		return 0x7ff8000000000000
	}
	return math.Float64bits(v)
}
