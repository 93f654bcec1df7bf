package hadoop

import (
	"errors"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/writable"
)

func encode(v any) []byte {
	var e writable.Encoder
	if w, ok := v.(writable.Writable); ok {
		w.EncodeWritable(&e)
	} else {
		e.Value(v)
	}
	return java.Must(e.Bytes(), e.Err())
}

// decode reads into the object at ptr. For a class of the program's it calls
// readFields, so that what that method does not reset stays.
func decode(ptr any, data string) {
	var d writable.Decoder
	d.Reset(data)
	switch w := ptr.(type) {
	case interface{ ReadFields(*writable.Decoder) }:
		w.ReadFields(&d)
	case writable.Writable:
		w.DecodeWritable(&d)
	default:
		d.Value(ptr)
	}
	java.Check(d.Err())
}

// Refill reads src's bytes into dst, as Hadoop does with the one object that it
// hands a task again and again.
func Refill(dst, src writable.Writable) { decode(dst, string(encode(src))) }

// Clone is WritableUtils.clone.
func Clone[T any](v T) (clone T) {
	decode(&clone, string(encode(v)))
	return clone
}

// DecodeAt decodes the value that starts at b[i].
func DecodeAt[T any](b []byte, i int) (v T) {
	decode(&v, string(b[i:]))
	return v
}

// RawOrder turns a RawComparator's method, which sees bytes, into an order of values.
func RawOrder[K any](compare func(b1 []byte, s1, l1 int32, b2 []byte, s2, l2 int32) int) func(a, b K) int {
	return func(a, b K) int {
		x, y := encode(a), encode(b)
		return compare(x, 0, int32(len(x)), y, 0, int32(len(y)))
	}
}

// CompareText is Text.compareTo: the difference of the first bytes that differ, or
// else of the lengths.
func CompareText(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}

// CharAt is Text.charAt: the code point that starts at byte i, or -1.
func CharAt(s string, i int) int32 {
	if i < 0 || i >= len(s) || !utf8.RuneStart(s[i]) {
		return -1
	}
	r, _ := utf8.DecodeRuneInString(s[i:])
	return r
}

// CharInside is [CharAt], but fails at the very end of s, where Hadoop's result depends on earlier records.
func CharInside(s string, i int) int32 {
	if i == len(s) {
		panic("hadoop: Text.charAt at the end of a text has no defined result; test its length first")
	}
	return CharAt(s, i)
}

// Find is Text.find, which throws for an empty string.
func Find(s, sought string) int {
	if sought == "" {
		panic(java.NewException("BufferUnderflowException", ""))
	}
	return strings.Index(s, sought)
}

// DecodeLine is DataInput.readLine.
func DecodeLine(d *writable.Decoder) *string {
	rest := d.Raw(d.Len())
	var line string
	n := java.NewReader(strings.NewReader(rest)).RawLine(&line)
	if d.Err() == nil {
		d.Reset(rest[n:])
	}
	return java.Ptr(java.DecodeLatin1([]byte(line)), n > 0)
}

// An ArrayWritable is Hadoop's class of that name, for a program's subclass to embed.
type ArrayWritable struct {
	Class  string // of the elements
	Values []any
}

// EncodeWritable implements [writable.Writable].
func (a *ArrayWritable) EncodeWritable(e *writable.Encoder) {
	e.Int32(int32(len(a.Values)))
	for _, v := range a.Values {
		e.Value(unshare(v))
	}
}

// elementTypes holds the Go type of each class that [Register] was told of.
var elementTypes sync.Map

// Register makes T the Go type of a class, so that it can be an element of an
// [ArrayWritable]. Call it from an init function.
func Register[T any](class string) { elementTypes.Store(class, reflect.TypeFor[T]()) }

// DecodeWritable implements [writable.Writable].
func (a *ArrayWritable) DecodeWritable(d *writable.Decoder) {
	t, ok := elementTypes.Load(a.Class)
	if !ok {
		d.Fail(errors.New("an ArrayWritable can be read only through a subclass that names the class of its elements"))
		return
	}
	a.Values = make([]any, d.Count())
	for i := range a.Values {
		v := reflect.New(t.(reflect.Type))
		d.Value(v.Interface())
		a.Values[i] = v.Elem().Interface()
	}
}

// Strings is toStrings.
func (a *ArrayWritable) Strings() []string { return java.Apply(a.Values, ToString) }

// String is toString.
func (a *ArrayWritable) String() string {
	return "ArrayWritable [valueClass=class " + a.Class + ", values=" + java.ListString(a.Strings()) + "]"
}

// ToString is toString for a Writable of any type.
func ToString(v any) string {
	if v == nil {
		return "null"
	}
	return java.Decode(string(writable.AppendText(nil, unshare(v))))
}

// HashCode is hashCode for a Writable of any type.
func HashCode(v any) int32 {
	if h, ok := v.(interface{ HashCode() int32 }); ok {
		return h.HashCode()
	}
	var m writable.Map // its hash is one more than its entry's
	m.Put(unshare(v), writable.Null{})
	return m.HashCode() - 1
}

// Equal is equals for Writables of any types.
func Equal(a, b any) bool {
	if a == nil || b == nil {
		return a == b
	}
	a, b = unshare(a), unshare(b)
	return reflect.TypeOf(a) == reflect.TypeOf(b) && string(encode(a)) == string(encode(b))
}

// A MapWritable is Hadoop's class of that name. The zero value is empty.
type MapWritable struct {
	entries *java.Map[any, any]
	shared  bool // Writables of one value are held by pointer
}

// Entries returns the map itself.
func (m *MapWritable) Entries() *java.Map[any, any] {
	if m.entries == nil {
		m.entries = java.NewHashMap[any, any](HashCode, Equal)
	}
	return m.entries
}

// JavaClass returns the name of MapWritable.
func (*MapWritable) JavaClass() string { return "org.apache.hadoop.io.MapWritable" }

// EncodeWritable implements [writable.Writable].
func (m *MapWritable) EncodeWritable(e *writable.Encoder) {
	var wire writable.Map
	for k, v := range m.Entries().All() {
		wire.Put(unshare(k), unshare(v))
	}
	wire.EncodeWritable(e)
}

// DecodeWritable implements [writable.Writable].
func (m *MapWritable) DecodeWritable(d *writable.Decoder) {
	var wire writable.Map
	wire.DecodeWritable(d)
	m.Entries().Clear()
	m.shared = false
	for k, v := range wire.All() {
		m.entries.Put(k, v)
	}
}

// String is toString.
func (m *MapWritable) String() string { return java.MapString(m.Entries(), ToString, ToString) }
