package writable

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"unicode/utf16"
	"unicode/utf8"
)

const maxDepth = 1000

var (
	errTooDeep = fmt.Errorf("values nest more than %d deep", maxDepth)
	errShort   = fmt.Errorf("the value is cut short: %w", io.ErrUnexpectedEOF)
	errBadUTF  = errors.New("malformed modified UTF-8")
)

// A Decoder reads from a string what Java's DataInput would. The strings that
// it returns are parts of its input, not copies. After its first failure it
// returns zero values, so a caller checks Err once, at the end.
type Decoder struct {
	s     string
	err   error
	depth int
	spare []byte // what Blob cuts its results from
}

// Reset forgets any failure and makes d read s.
func (d *Decoder) Reset(s string) { d.s, d.err, d.depth = s, nil, 0 }

// Len returns the number of bytes left.
func (d *Decoder) Len() int { return len(d.s) }

// Err returns the first failure since Reset.
func (d *Decoder) Err() error { return d.err }

// Fail records err, unless d has already failed, and drops the rest of the input.
func (d *Decoder) Fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.s = ""
}

// Raw reads n bytes.
func (d *Decoder) Raw(n int) string {
	if uint(n) > uint(len(d.s)) {
		d.failLength(n)
		return ""
	}
	s := d.s[:n]
	d.s = d.s[n:]
	return s
}

func (d *Decoder) failLength(n int) {
	if n < 0 {
		d.Fail(fmt.Errorf("negative length %d", n))
	}
	d.Fail(errShort)
}

// Bool is readBoolean.
func (d *Decoder) Bool() bool { return d.Int8() != 0 }

// Int8 is readByte.
func (d *Decoder) Int8() int8 {
	if s := d.Raw(1); s != "" {
		return int8(s[0])
	}
	return 0
}

// Int16 is readShort.
func (d *Decoder) Int16() int16 { return int16(d.Uint16()) }

// Uint16 is readChar and readUnsignedShort.
func (d *Decoder) Uint16() uint16 {
	if s := d.Raw(2); s != "" {
		return uint16(s[0])<<8 | uint16(s[1])
	}
	return 0
}

// Int32 is readInt.
func (d *Decoder) Int32() int32 {
	if s := d.Raw(4); s != "" {
		return int32(bigEndian32(s))
	}
	return 0
}

// Int64 is readLong.
func (d *Decoder) Int64() int64 {
	if s := d.Raw(8); s != "" {
		return int64(bigEndian64(s))
	}
	return 0
}

// Float32 is readFloat.
func (d *Decoder) Float32() float32 { return math.Float32frombits(uint32(d.Int32())) }

// Float64 is readDouble.
func (d *Decoder) Float64() float64 { return math.Float64frombits(uint64(d.Int64())) }

// VLong is WritableUtils.readVLong.
func (d *Decoder) VLong() int64 {
	first := d.Int8()
	if first >= -112 {
		return int64(first)
	}
	var v int64
	for _, b := range []byte(d.Raw(VLongSize(byte(first)) - 1)) {
		v = v<<8 | int64(b)
	}
	if first < -120 && d.err == nil {
		return ^v
	}
	return v
}

// VInt is WritableUtils.readVInt.
func (d *Decoder) VInt() int32 {
	v := d.VLong()
	if v != int64(int32(v)) {
		d.Fail(fmt.Errorf("%d is too large for a VInt", v))
		return 0
	}
	return int32(v)
}

// Text is Text.readFields and Text.readString.
func (d *Decoder) Text() string {
	if s := d.s; s != "" && s[0] < 0x80 && int(s[0]) < len(s) {
		d.s = s[1+s[0]:]
		return s[1 : 1+s[0]]
	}
	return d.Raw(int(d.VInt()))
}

// Blob is BytesWritable.readFields. The caller owns the result.
func (d *Decoder) Blob() []byte { return d.own(d.Raw(int(d.Int32()))) }

// own copies s. Small copies share an allocation.
func (d *Decoder) own(s string) []byte {
	const chunk = 8 << 10
	if len(s) > chunk/8 || s == "" {
		return []byte(s)
	}
	if len(s) > len(d.spare) {
		d.spare = make([]byte, chunk)
	}
	n := copy(d.spare, s)
	b := d.spare[:n:n]
	d.spare = d.spare[n:]
	return b
}

// String32 is WritableUtils.readString. Java's null reads as "".
func (d *Decoder) String32() string {
	n := d.Int32()
	if n == -1 {
		return ""
	}
	return d.Raw(int(n))
}

// UTF is readUTF. A lone surrogate, which UTF-8 cannot hold, keeps its three
// bytes, so that [Encoder.UTF] writes it back unchanged.
func (d *Decoder) UTF() string {
	s := d.Raw(int(d.Uint16()))
	if utf8.ValidString(s) {
		return s
	}
	out := make([]byte, 0, len(s))
	for s != "" {
		r, n := decodeUnit(s)
		if n == 0 {
			d.Fail(errBadUTF)
			return ""
		}
		if !utf16.IsSurrogate(r) {
			out = utf8.AppendRune(out, r)
		} else if low, m := decodeUnit(s[n:]); utf16.DecodeRune(r, low) != utf8.RuneError {
			out, n = utf8.AppendRune(out, utf16.DecodeRune(r, low)), n+m
		} else {
			out = append(out, s[:n]...)
		}
		s = s[n:]
	}
	return string(out)
}

// decodeUnit returns the UTF-16 unit that starts s, and its size or 0.
func decodeUnit(s string) (rune, int) {
	switch {
	case len(s) >= 1 && s[0] < 0x80:
		return rune(s[0]), 1
	case len(s) >= 2 && s[0]&0xe0 == 0xc0 && s[1]&0xc0 == 0x80:
		return rune(s[0]&0x1f)<<6 | rune(s[1]&0x3f), 2
	case len(s) >= 3 && s[0]&0xf0 == 0xe0 && s[1]&0xc0 == 0x80 && s[2]&0xc0 == 0x80:
		return rune(s[0]&0x0f)<<12 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f), 3
	}
	return 0, 0
}

// Value reads into *ptr, which may be of any type that [For] accepts.
func (d *Decoder) Value(ptr any) {
	v := reflect.ValueOf(ptr)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		d.Fail(fmt.Errorf("Decoder.Value needs a pointer, not %T", ptr))
		return
	}
	o, err := opsOf(v.Type().Elem())
	if err != nil {
		d.Fail(err)
		return
	}
	v.Elem().SetZero()
	if d.enter() {
		o.decode(d, v.UnsafePointer())
	}
	d.depth--
}

// value reads a value of type t.
func (d *Decoder) value(t reflect.Type) any {
	v := reflect.New(t)
	d.Value(v.Interface())
	return v.Elem().Interface()
}

func (d *Decoder) enter() bool {
	d.depth++
	if d.depth > maxDepth {
		d.Fail(errTooDeep)
	}
	return d.err == nil
}

// Count reads an int32 number of elements that each take at least a byte. It
// fails if the input is too short to hold them, so the result is safe to
// allocate by.
func (d *Decoder) Count() int {
	n := int(d.Int32())
	if n < 0 || n > len(d.s) {
		d.failLength(n)
		return 0
	}
	return n
}

func bigEndian32(s string) uint32 {
	_ = s[3]
	return uint32(s[0])<<24 | uint32(s[1])<<16 | uint32(s[2])<<8 | uint32(s[3])
}

func bigEndian64(s string) uint64 {
	_ = s[7]
	return uint64(s[0])<<56 | uint64(s[1])<<48 | uint64(s[2])<<40 | uint64(s[3])<<32 |
		uint64(s[4])<<24 | uint64(s[5])<<16 | uint64(s[6])<<8 | uint64(s[7])
}
