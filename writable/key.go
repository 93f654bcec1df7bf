package writable

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// A Key builds bytes whose plain order is a sort order: by the first field
// added, then by the second, and so on. Sorting such bytes is several times
// faster than calling a comparison. The zero value is ready to use.
//
// The bytes may differ between releases: compare them, but do not store them.
type Key struct {
	// Numbers are big-endian with the sign bit flipped. A string has each 00
	// replaced by 00 ff, and ends in 00 01, so that no field is a prefix of
	// another. A descending field has all its bits inverted.
	buf []byte
}

// Reset makes k append to buf.
func (k *Key) Reset(buf []byte) { k.buf = buf }

// Bytes returns the slice given to Reset, with all that was added since.
func (k *Key) Bytes() []byte { return k.buf }

// Text adds a string, in the order of its bytes.
func (k *Key) Text(s string) {
	if len(s) == 1 && s[0] != 0 { // A flag is a common part of a key, and worth no call.
		k.buf = append(k.buf, s[0], 0, 1)
		return
	}
	for {
		i := strings.IndexByte(s, 0)
		if i < 0 {
			break
		}
		k.buf, s = append(append(k.buf, s[:i]...), 0, 0xff), s[i+1:]
	}
	k.buf = append(append(k.buf, s...), 0, 1)
}

// Blob adds bytes, in the order of Text.
func (k *Key) Blob(b []byte) { k.Text(alias.String(b)) }

// Bool adds v: false comes first.
func (k *Key) Bool(v bool) { k.buf = append(k.buf, boolByte(v)) }

// Int32 adds v.
func (k *Key) Int32(v int32) { k.buf = binary.BigEndian.AppendUint32(k.buf, uint32(v)^1<<31) }

// Int64 adds v.
func (k *Key) Int64(v int64) { k.Uint64(uint64(v) ^ 1<<63) }

// Uint64 adds v.
func (k *Key) Uint64(v uint64) { k.buf = binary.BigEndian.AppendUint64(k.buf, v) }

// Float32 adds v in Java's order: -0 before 0, and NaN last.
func (k *Key) Float32(v float32) { k.Int32(floatRank(v)) }

// Float64 adds v in Java's order: -0 before 0, and NaN last.
func (k *Key) Float64(v float64) { k.Int64(doubleRank(v)) }

// Value adds v in the order of its type. It panics if the type has no order
// that can be written as bytes.
func (k *Key) Value(v any) {
	o, p, err := dynamic(v)
	if err == nil && o.order < OneWay {
		err = fmt.Errorf("%T has no SortKey method", v)
	}
	if err != nil {
		panic("writable: Key.Value: " + err.Error())
	}
	o.key(k, p)
}

// TextDesc is Text in descending order.
func (k *Key) TextDesc(s string) { descend(k, (*Key).Text, s) }

// BlobDesc is Blob in descending order.
func (k *Key) BlobDesc(b []byte) { descend(k, (*Key).Blob, b) }

// BoolDesc is Bool in descending order.
func (k *Key) BoolDesc(v bool) { k.Bool(!v) }

// Int32Desc is Int32 in descending order.
func (k *Key) Int32Desc(v int32) { k.Int32(^v) }

// Int64Desc is Int64 in descending order.
func (k *Key) Int64Desc(v int64) { k.Int64(^v) }

// Uint64Desc is Uint64 in descending order.
func (k *Key) Uint64Desc(v uint64) { k.Uint64(^v) }

// Float32Desc is Float32 in descending order.
func (k *Key) Float32Desc(v float32) { k.Int32(^floatRank(v)) }

// Float64Desc is Float64 in descending order.
func (k *Key) Float64Desc(v float64) { k.Int64(^doubleRank(v)) }

// ValueDesc is Value in descending order.
func (k *Key) ValueDesc(v any) { descend(k, (*Key).Value, v) }

func descend[T any](k *Key, add func(*Key, T), v T) {
	start := len(k.buf)
	add(k, v)
	for i := start; i < len(k.buf); i++ {
		k.buf[i] ^= 0xff
	}
}

// floatRank maps floats to integers of the same order.
func floatRank(v float32) int32 { return flip32(int32(floatBits(v))) }

func doubleRank(v float64) int64 { return flip64(int64(doubleBits(v))) }

// flip32 inverts all but the sign of a negative number. It is its own inverse.
func flip32(b int32) int32 { return b ^ b>>31&math.MaxInt32 }

func flip64(b int64) int64 { return b ^ b>>63&math.MaxInt64 }

// keyText undoes Key.Text.
func (d *Decoder) keyText() string {
	var head []byte
	for {
		i := strings.IndexByte(d.s, 0)
		if i < 0 || i+1 == len(d.s) {
			d.Fail(errors.New("a string in a sort key has no end"))
			return ""
		}
		part, last := d.s[:i], d.s[i+1] != 0xff
		d.s = d.s[i+2:]
		if last && head == nil {
			return part
		}
		head = append(head, part...)
		if last {
			return alias.String(head)
		}
		head = append(head, 0)
	}
}
