package avro

import (
	"fmt"
	"math"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// A Wrapper is an AvroKey.
type Wrapper[T any] struct{ Datum T }

// Any returns the datum.
func (w *Wrapper[T]) Any() any { return w.Datum }

// A Record is a GenericRecord. Its strings are Go's, as they are Java's in a MapReduce job.
type Record struct {
	Schema *Schema
	Values []any
}

// NewRecord returns a record whose fields are all null.
func NewRecord(s *Schema) *Record { return &Record{s, make([]any, len(s.Record().Fields))} }

// Pos returns the position of a field, or throws.
func (r *Record) Pos(name string) int {
	f := r.Schema.Field(name)
	if f == nil {
		require(false, "Not a valid schema field: "+name)
	}
	return f.Pos
}

// Get returns the value of a field.
func (r *Record) Get(name string) any { return r.Values[r.Pos(name)] }

// Put sets the value of a field.
func (r *Record) Put(name string, v any) { r.Values[r.Pos(name)] = v }

// These are the values that a translated program can only print, or pass on.
type (
	symbol struct{ of, name string }
	fixed  struct {
		of   string
		data []byte
	}
	buffer  struct{ data []byte }
	array   struct{ items []any }
	mapping struct{ entries *java.Map[string, any] }
)

func (s symbol) String() string { return s.name }

func (f *fixed) String() string {
	return java.ListString(java.Apply(f.data, func(b byte) string { return java.FormatInt(int8(b)) }))
}

func (b *buffer) String() string {
	return fmt.Sprintf("java.nio.HeapByteBuffer[pos=0 lim=%d cap=%[1]d]", len(b.data))
}

func (a *array) String() string { return java.ListString(java.Apply(a.items, java.ValueOf)) }

func (m *mapping) String() string {
	return java.MapString(m.entries, func(key string) string { return key }, java.ValueOf)
}

// String returns r much as JSON has it.
func (r *Record) String() string { return show(r) }

func show(v any) string {
	var parts []string
	switch v := v.(type) {
	case *Record:
		for i, f := range v.Schema.Fields {
			parts = append(parts, quote(f.Name)+": "+show(v.Values[i]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case *mapping:
		for key, value := range v.entries.All() {
			parts = append(parts, quote(key)+": "+show(value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case *array:
		return java.ListString(java.Apply(v.items, show))
	case *buffer:
		return quote(java.DecodeLatin1(v.data))
	case string, symbol:
		return quote(java.ValueOf(v))
	case float32, float64:
		if !(math.Abs(as[float64](v)) <= math.MaxFloat64) {
			return quote(java.ValueOf(v))
		}
	}
	return java.ValueOf(v)
}

func quote(s string) string {
	units := []uint16{'"'}
	for _, c := range java.Chars(s) {
		switch i := strings.IndexRune("\"\\\b\f\n\r\t", rune(c)); {
		case i >= 0:
			units = append(units, '\\', uint16(`"\bfnrt`[i]))
		case c < ' ' || 0x7F <= c && c < 0xA0 || 0x2000 <= c && c < 0x2100:
			units = append(units, java.Chars(fmt.Sprintf(`\u%04X`, c))...)
		default:
			units = append(units, c)
		}
	}
	return java.FromChars(append(units, '"')...)
}
