package streaming

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"strconv"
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
	skipTyped(&d, d.Int8(), 0)
	if d.Err() != nil {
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
		switch code {
		case codeVector:
			n = d.Count()
		case codeMap:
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

// An object is what matters of a Java object here: its text, and its order,
// since a map prints as a TreeMap does.
type object struct {
	code  int8
	text  string
	whole int64
	real  float64
}

func (a object) compare(b object) int {
	return cmp.Or(cmp.Compare(a.code, b.code), cmp.Compare(a.whole, b.whole), java.CompareFloat(a.real, b.real),
		java.Compare(a.text, b.text))
}

func readObject(d *writable.Decoder, code int8) object {
	o := object{code: code}
	integer := func(n int64) { o.whole, o.text = n, strconv.FormatInt(n, 10) }
	switch code {
	case codeByte:
		integer(int64(d.Int8()))
	case codeInt:
		integer(int64(d.Int32()))
	case codeLong:
		integer(d.Int64())
	case codeBool:
		o.text = strconv.FormatBool(d.Bool())
	case codeFloat:
		f := d.Float32()
		o.real, o.text = float64(f), java.FormatFloat(f)
	case codeDouble:
		o.real = d.Float64()
		o.text = java.FormatDouble(o.real)
	case codeString:
		o.text = java.Decode(d.String32())
	case codeVector, codeList:
		var texts []string
		for inner := range elements(d, code) {
			texts = append(texts, readObject(d, inner).text)
		}
		o.text = "[" + strings.Join(texts, ", ") + "]"
	case codeMap:
		m := java.NewTreeMap[object, string](object.compare)
		for n := d.Count(); n > 0; n-- {
			m.Put(readObject(d, d.Int8()), readObject(d, d.Int8()).text)
		}
		var texts []string
		for key, value := range m.All() {
			texts = append(texts, key.text+"="+value)
		}
		o.text = "{" + strings.Join(texts, ", ") + "}"
	default:
		o.code, o.text = codeBytes, fmt.Sprintf("%x", d.String32())
	}
	return o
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
