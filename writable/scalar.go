package writable

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/javalang"
)

type (
	// Null is NullWritable. It takes no bytes, and text output leaves it out.
	Null struct{}
	// VInt is VIntWritable: an int32 that takes fewer bytes when small.
	VInt int32
	// VLong is VLongWritable: an int64 that takes fewer bytes when small.
	VLong int64
	// MD5 is MD5Hash.
	MD5 [16]byte
	// UTF8 is the deprecated class of that name, of at most 65535 bytes.
	UTF8 string
	// Raw is the undecoded bytes of a whole key or value of any class. It has
	// no length of its own, so in a struct it can only be the last field.
	Raw string
)

// A scalar is the ops of a type without parts, in typed form.
type scalar[T any] struct {
	class   string
	encode  func(*Encoder, T)
	decode  func(*Decoder) T
	hash    func(T) int32
	text    func([]byte, T) []byte
	compare func(a, b T) int
	key     func(*Key, T)
	unkey   func(*Decoder) T
}

func (s scalar[T]) ops() ops {
	o := ops{
		order:   Invertible,
		encode:  func(e *Encoder, p pointer) { s.encode(e, *(*T)(p)) },
		decode:  func(d *Decoder, p pointer) { *(*T)(p) = s.decode(d) },
		hash:    func(p pointer) int32 { return s.hash(*(*T)(p)) },
		text:    func(dst []byte, p pointer) []byte { return s.text(dst, *(*T)(p)) },
		compare: func(p, q pointer) int { return s.compare(*(*T)(p), *(*T)(q)) },
		key:     func(k *Key, p pointer) { s.key(k, *(*T)(p)) },
		unkey:   func(d *Decoder, p pointer) { *(*T)(p) = s.unkey(d) },
	}
	if s.class != "" {
		o.class = hadoopIO + s.class
	}
	return o
}

func scalarOps(t reflect.Type) (ops, bool) {
	switch t {
	case reflect.TypeFor[Null](), reflect.TypeFor[struct{}]():
		return nullOps(), true
	case reflect.TypeFor[VInt]():
		s := integer[int32]("VIntWritable", 4)
		s.encode, s.decode = (*Encoder).VInt, (*Decoder).VInt
		return s.ops(), true
	case reflect.TypeFor[VLong]():
		s := integer[int64]("VLongWritable", 8)
		s.encode, s.decode = (*Encoder).VLong, (*Decoder).VLong
		return s.ops(), true
	case reflect.TypeFor[MD5]():
		return md5Ops(), true
	case reflect.TypeFor[Raw]():
		o := textOps()
		o.class, o.decode = "", o.wholeUnkey
		o.encode = func(e *Encoder, p pointer) { e.Raw(*(*string)(p)) }
		return o, true
	case reflect.TypeFor[UTF8]():
		return utf8Ops(), true
	}
	switch t.Kind() {
	case reflect.String:
		return textOps(), true
	case reflect.Slice:
		return bytesOps(), t.Elem().Kind() == reflect.Uint8
	case reflect.Bool:
		return boolOps(), true
	case reflect.Int8:
		return integer[int8]("ByteWritable", 1).ops(), true
	case reflect.Int16:
		return integer[int16]("ShortWritable", 2).ops(), true
	case reflect.Int32:
		return intOps(), true
	case reflect.Int64:
		return longOps(), true
	case reflect.Int:
		return integer[int]("LongWritable", 8).ops(), true
	case reflect.Uint8:
		return integer[uint8]("", 1).ops(), true
	case reflect.Uint16:
		return integer[uint16]("", 2).ops(), true
	case reflect.Uint32:
		return integer[uint32]("", 4).ops(), true
	case reflect.Uint64:
		return integer[uint64]("", 8).ops(), true
	case reflect.Uint:
		return integer[uint]("", 8).ops(), true
	case reflect.Float32:
		return floatOps(), true
	case reflect.Float64:
		return doubleOps(), true
	default:
		return ops{}, false
	}
}

// integer describes a big-endian integer of size bytes.
func integer[T int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | uint](
	class string, size int,
) scalar[T] {
	put := func(dst []byte, v uint64) []byte {
		var b [8]byte
		binary.BigEndian.PutUint64(b[:], v)
		return append(dst, b[8-size:]...)
	}
	get := func(d *Decoder) (v uint64) {
		for _, b := range []byte(d.Raw(size)) {
			v = v<<8 | uint64(b)
		}
		return v
	}
	var sign uint64
	text := func(dst []byte, v T) []byte { return strconv.AppendUint(dst, uint64(v), 10) }
	if ^T(0) < 0 {
		sign = 1 << (8*size - 1)
		text = func(dst []byte, v T) []byte { return strconv.AppendInt(dst, int64(v), 10) }
	}
	return scalar[T]{
		class:   class,
		encode:  func(e *Encoder, v T) { e.buf = put(e.buf, uint64(v)) },
		decode:  func(d *Decoder) T { return T(get(d)) },
		hash:    func(v T) int32 { return int32(v) }, // LongWritable drops its upper half too.
		text:    text,
		compare: cmp.Compare[T],
		key:     func(k *Key, v T) { k.buf = put(k.buf, uint64(v)^sign) },
		unkey:   func(d *Decoder) T { return T(get(d) ^ sign) },
	}
}

// The commonest fields, IntWritable, LongWritable and Text, are spared the
// second indirect call that a scalar costs.
func intOps() ops {
	o := integer[int32]("IntWritable", 4).ops()
	o.encode = func(e *Encoder, p pointer) { e.Int32(*(*int32)(p)) }
	o.decode = func(d *Decoder, p pointer) { *(*int32)(p) = d.Int32() }
	o.key = func(k *Key, p pointer) { k.Int32(*(*int32)(p)) }
	o.unkey = func(d *Decoder, p pointer) { *(*int32)(p) = d.Int32() ^ math.MinInt32 }
	return o
}

func longOps() ops {
	o := integer[int64]("LongWritable", 8).ops()
	o.encode = func(e *Encoder, p pointer) { e.Int64(*(*int64)(p)) }
	o.decode = func(d *Decoder, p pointer) { *(*int64)(p) = d.Int64() }
	o.key = func(k *Key, p pointer) { k.Int64(*(*int64)(p)) }
	o.unkey = func(d *Decoder, p pointer) { *(*int64)(p) = d.Int64() ^ math.MinInt64 }
	return o
}

func appendString(dst []byte, s string) []byte { return append(dst, s...) }

func textOps() ops {
	o := scalar[string]{
		class: "Text", encode: (*Encoder).Text, decode: (*Decoder).Text,
		hash: HashBytes, text: appendString,
		compare: strings.Compare, key: (*Key).Text, unkey: (*Decoder).keyText,
	}.ops()
	o.encode = func(e *Encoder, p pointer) { e.Text(*(*string)(p)) }
	o.decode = func(d *Decoder, p pointer) { *(*string)(p) = d.Text() }
	o.wholeKey = func(k *Key, p pointer) { k.buf = append(k.buf, *(*string)(p)...) }
	o.wholeUnkey = func(d *Decoder, p pointer) { *(*string)(p) = d.Raw(d.Len()) }
	return o
}

func bytesOps() ops {
	o := scalar[[]byte]{
		class: "BytesWritable", encode: (*Encoder).Blob, decode: (*Decoder).Blob,
		hash: func(b []byte) int32 { return HashBytes(alias.String(b)) },
		text: func(dst, b []byte) []byte {
			for i := range b {
				if i > 0 {
					dst = append(dst, ' ')
				}
				dst = hex.AppendEncode(dst, b[i:i+1])
			}
			return dst
		},
		compare: bytes.Compare, key: (*Key).Blob,
		unkey: func(d *Decoder) []byte { return d.own(d.keyText()) },
	}.ops()
	o.wholeKey = func(k *Key, p pointer) { k.buf = append(k.buf, *(*[]byte)(p)...) }
	o.wholeUnkey = func(d *Decoder, p pointer) { *(*[]byte)(p) = d.own(d.Raw(d.Len())) }
	return o
}

func utf8Ops() ops {
	modified := func(s string) string { return alias.String(appendUnits(nil, s, false)) }
	o := scalar[string]{
		class: "UTF8", encode: (*Encoder).utf8, decode: (*Decoder).UTF,
		hash: func(s string) int32 { return HashBytes(modified(s)) }, text: appendString,
		compare: func(a, b string) int { return strings.Compare(modified(a), modified(b)) },
		key:     func(k *Key, s string) { k.Text(modified(s)) },
	}.ops()
	o.order = OneWay
	return o
}

func boolOps() ops {
	return scalar[bool]{
		class: "BooleanWritable", encode: (*Encoder).Bool, decode: (*Decoder).Bool,
		hash: func(v bool) int32 { return int32(boolByte(!v)) }, text: strconv.AppendBool,
		compare: func(a, b bool) int { return cmp.Compare(boolByte(a), boolByte(b)) },
		key:     (*Key).Bool, unkey: (*Decoder).Bool,
	}.ops()
}

func floatOps() ops {
	return scalar[float32]{
		class: "FloatWritable", encode: (*Encoder).Float32, decode: (*Decoder).Float32,
		hash: func(v float32) int32 { return int32(floatBits(v)) }, text: javalang.AppendFloat,
		compare: func(a, b float32) int { return cmp.Compare(floatRank(a), floatRank(b)) },
		key:     (*Key).Float32,
		unkey:   func(d *Decoder) float32 { return math.Float32frombits(uint32(flip32(d.Int32() ^ math.MinInt32))) },
	}.ops()
}

func doubleOps() ops {
	return scalar[float64]{
		class: "DoubleWritable", encode: (*Encoder).Float64, decode: (*Decoder).Float64,
		hash: func(v float64) int32 { return int32(doubleBits(v)) }, text: javalang.AppendDouble,
		compare: func(a, b float64) int { return cmp.Compare(doubleRank(a), doubleRank(b)) },
		key:     (*Key).Float64,
		unkey:   func(d *Decoder) float64 { return math.Float64frombits(uint64(flip64(d.Int64() ^ math.MinInt64))) },
	}.ops()
}

func md5Ops() ops {
	read := func(d *Decoder) (v MD5) {
		copy(v[:], d.Raw(len(v)))
		return v
	}
	return scalar[MD5]{
		class: "MD5Hash", decode: read, unkey: read,
		encode:  func(e *Encoder, v MD5) { e.buf = append(e.buf, v[:]...) },
		hash:    func(v MD5) int32 { return int32(binary.BigEndian.Uint32(v[:])) },
		text:    func(dst []byte, v MD5) []byte { return hex.AppendEncode(dst, v[:]) },
		compare: func(a, b MD5) int { return bytes.Compare(a[:], b[:]) },
		key:     func(k *Key, v MD5) { k.buf = append(k.buf, v[:]...) },
	}.ops()
}

func nullOps() ops {
	read := func(*Decoder) Null { return Null{} }
	o := scalar[Null]{
		class: "NullWritable", decode: read, unkey: read,
		encode:  func(*Encoder, Null) {},
		hash:    func(Null) int32 { return 0 },
		text:    func(dst []byte, _ Null) []byte { return append(dst, "(null)"...) },
		compare: func(Null, Null) int { return 0 },
		key:     func(*Key, Null) {},
	}.ops()
	o.empty = true
	return o
}
