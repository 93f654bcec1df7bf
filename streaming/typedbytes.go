package streaming

import (
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/writable"
)

// typedBytes is TypedBytesWritable: one value, which starts with a code for its
// type. It is hashed and sorted as plain bytes.
type typedBytes string

const (
	codeBytes  = 0 // int32 length, bytes
	codeByte   = 1
	codeBool   = 2
	codeInt    = 3
	codeLong   = 4
	codeFloat  = 5
	codeDouble = 6
	codeString = 7  // int32 length, UTF-8
	codeVector = 8  // int32 count, values
	codeList   = 9  // values, codeEnd
	codeMap    = 10 // int32 count, keys and values
	codeEnd    = -1

	// Codes from 50 to 200 are like codeBytes. The first holds a Writable.
	codeWritable = 50

	typedBytesClass = "org.apache.hadoop.typedbytes.TypedBytesWritable"
	maxNesting      = 1000
)

func init() { writable.Register[typedBytes]() }

func (t typedBytes) EncodeWritable(e *writable.Encoder)  { e.String32(string(t)) }
func (t *typedBytes) DecodeWritable(d *writable.Decoder) { *t = typedBytes(d.String32()) }
func (typedBytes) JavaClass() string                     { return typedBytesClass }
func (t typedBytes) HashCode() int32                     { return writable.HashBytes(string(t)) }
func (t typedBytes) SortKey(k *writable.Key)             { k.Text(string(t)) }

// String is the toString of the value as a Java object. What is not typed bytes
// is shown in hex.
func (t typedBytes) String() string {
	var d writable.Decoder
	d.Reset(string(t))
	if skipTyped(&d, d.Int8(), 0); d.Err() != nil {
		return fmt.Sprintf("%x", string(t))
	}
	d.Reset(string(t))
	return readObject(&d, d.Int8()).text
}

var fixedSizes = [...]int{codeByte: 1, codeBool: 1, codeInt: 4, codeLong: 8, codeFloat: 4, codeDouble: 8}

// elements yields the code of each value inside a vector, list or map.
func elements(d *writable.Decoder, code int8) iter.Seq[int8] {
	return func(yield func(int8) bool) {
		n := math.MaxInt
		if code == codeVector {
			n = d.Count()
		} else if code == codeMap {
			n = 2 * d.Count()
		}
		for ; n > 0; n-- {
			if next := d.Int8(); d.Err() != nil || code == codeList && next == codeEnd || !yield(next) {
				return
			}
		}
	}
}

// skipTyped checks and skips what follows a code.
func skipTyped(d *writable.Decoder, code int8, depth int) {
	switch c := uint8(code); {
	case depth > maxNesting:
		d.Fail(fmt.Errorf("values nest more than %d deep", maxNesting))
	case c == codeBytes || c == codeString || codeWritable <= c && c <= 200:
		d.Raw(int(d.Int32()))
	case c < codeString:
		d.Raw(fixedSizes[c])
	case c <= codeMap:
		for inner := range elements(d, code) {
			skipTyped(d, inner, depth+1)
		}
	default:
		d.Fail(fmt.Errorf("unknown type code %d", c))
	}
}

// An object is what matters of a Java object here. A map prints in the order of
// its keys' hashes.
type object struct {
	code int8
	text string
	hash int32
}

func readObject(d *writable.Decoder, code int8) object {
	switch code {
	case codeByte:
		n := d.Int8()
		return object{code, fmt.Sprint(n), int32(n)}
	case codeBool:
		b := d.Bool()
		return object{code, fmt.Sprint(b), java.HashBool(b)}
	case codeInt:
		n := d.Int32()
		return object{code, fmt.Sprint(n), n}
	case codeLong:
		n := d.Int64()
		return object{code, fmt.Sprint(n), java.HashLong(n)}
	case codeFloat:
		f := d.Float32()
		return object{code, java.FormatFloat(f), java.FloatBits(f)}
	case codeDouble:
		f := d.Float64()
		return object{code, java.FormatDouble(f), java.HashDouble(f)}
	case codeString:
		s := java.Decode(d.String32())
		return object{code, s, java.HashCode(s)}
	case codeVector, codeList:
		var texts []string
		hash := int32(1)
		for inner := range elements(d, code) {
			o := readObject(d, inner)
			texts, hash = append(texts, o.text), 31*hash+o.hash
		}
		return object{codeList, "[" + strings.Join(texts, ", ") + "]", hash}
	case codeMap:
		return readMap(d)
	}
	b := d.String32()
	return object{codeBytes, fmt.Sprintf("%x", b), writable.HashBytes(b)}
}

func readMap(d *writable.Decoder) object {
	var flat []object
	for inner := range elements(d, codeMap) {
		flat = append(flat, readObject(d, inner))
	}
	m := java.NewHashMap[object, object](func(o object) int32 { return o.hash }, java.Same[object])
	for i := 0; i+1 < len(flat); i += 2 {
		m.Put(flat[i], flat[i+1])
	}
	var texts []string
	var hash int32
	for key, value := range m.All() {
		texts, hash = append(texts, key.text+"="+value.text), hash+(key.hash^value.hash)
	}
	return object{codeMap, "{" + strings.Join(texts, ", ") + "}", hash}
}

// appendTyped appends a Writable as typed bytes.
func appendTyped(dst []byte, v any) ([]byte, error) {
	var e writable.Encoder
	e.Reset(dst)
	switch v := v.(type) {
	case typedBytes:
		e.Raw(string(v))
	case []byte:
		e.Int8(codeBytes)
		e.Blob(v)
	case string:
		e.Int8(codeString)
		e.String32(java.Decode(v))
	case int8:
		e.Int8(codeByte)
		e.Int8(v)
	case bool:
		e.Int8(codeBool)
		e.Bool(v)
	case int32:
		e.Int8(codeInt)
		e.Int32(v)
	case int64:
		e.Int8(codeLong)
		e.Int64(v)
	case float32:
		e.Int8(codeFloat)
		e.Float32(v)
	case float64:
		e.Int8(codeDouble)
		e.Float64(v)
	case writable.VInt:
		return appendTyped(dst, int32(v))
	case writable.VLong:
		return appendTyped(dst, int64(v))
	case writable.Map:
		return appendTypedMap(dst, v.Len(), v.All())
	case writable.SortedMap:
		return appendTypedMap(dst, v.Len(), v.All())
	default:
		return appendSized(append(dst, codeWritable), func(e *writable.Encoder) {
			e.String32(writable.ClassOf(v))
			e.Value(v)
		})
	}
	return e.Bytes(), e.Err()
}

func appendTypedMap(dst []byte, n int, entries iter.Seq2[any, any]) (_ []byte, err error) {
	dst = append(dst, codeMap, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
	for key, value := range entries {
		for _, v := range []any{key, value} {
			if dst, err = appendTyped(dst, v); err != nil {
				return dst, err
			}
		}
	}
	return dst, nil
}
