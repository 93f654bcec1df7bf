package metastore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Values in Thrift's binary protocol are kept as trees, so that the fields that gomr
// does not know survive when it sends a table or a partition back.
//
//	string  length(4) bytes
//	record  { kind(1) id(2) value }... 0
//	list    kind(1) length(4) value...
//	map     kind(1) kind(1) length(4) { key value }...
type (
	record map[int16]any
	list   struct {
		kind  byte
		isSet bool
		items []any
	}
	mapping struct {
		key, value byte
		items      []any // keys and values by turns
	}
)

const (
	kindStop   = 0
	kindBool   = 2
	kindInt8   = 3
	kindFloat  = 4
	kindInt16  = 6
	kindInt32  = 8
	kindInt64  = 10
	kindString = 11
	kindRecord = 12
	kindMap    = 13
	kindSet    = 14
	kindList   = 15

	maxDepth = 64
	maxReply = 1 << 30
)

func kindOf(v any) byte {
	switch v := v.(type) {
	case bool:
		return kindBool
	case int8:
		return kindInt8
	case float64:
		return kindFloat
	case int16:
		return kindInt16
	case int32:
		return kindInt32
	case int64:
		return kindInt64
	case string:
		return kindString
	case record:
		return kindRecord
	case mapping:
		return kindMap
	case list:
		if v.isSet {
			return kindSet
		}
	}
	return kindList
}

func encode(b []byte, values ...any) []byte {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			b = append(encode(b, int32(len(v))), v...)
		case record:
			for _, id := range slices.Sorted(maps.Keys(v)) {
				b = encode(b, kindOf(v[id]), id, v[id])
			}
			b = append(b, kindStop)
		case list:
			b = encode(encode(b, v.kind, int32(len(v.items))), v.items...)
		case mapping:
			b = encode(encode(b, v.key, v.value, int32(len(v.items)/2)), v.items...)
		default:
			b, _ = binary.Append(b, binary.BigEndian, v) // all that is left has a fixed size
		}
	}
	return b
}

var errNotThrift = errors.New("the reply is not that of a metastore")

// A decoder remembers its first failure, and then gives zeros. It allocates only for
// bytes that have arrived, whatever length they claim.
type decoder struct {
	in  io.Reader
	err error
}

func newDecoder(in io.Reader) *decoder { return &decoder{in: io.LimitReader(in, maxReply)} }

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func fixed[T any](d *decoder) (v T) {
	if d.err == nil {
		d.err = binary.Read(d.in, binary.BigEndian, &v)
	}
	return v
}

func (d *decoder) length() int {
	n := fixed[int32](d)
	if n < 0 || n > maxReply {
		d.fail(fmt.Errorf("%w: it has a length of %d", errNotThrift, n))
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	var text strings.Builder
	n := d.length()
	if d.err == nil {
		_, d.err = io.CopyN(&text, d.in, int64(n))
	}
	return text.String()
}

func (d *decoder) record(depth int) record {
	r := record{}
	for kind := fixed[byte](d); kind != kindStop; kind = fixed[byte](d) {
		id := fixed[int16](d)
		r[id] = d.value(kind, depth+1)
	}
	return r
}

// items reads a length, and that many values of each kind by turns.
func (d *decoder) items(depth int, kinds ...byte) (items []any) {
	for n := d.length(); n > 0 && d.err == nil; n-- {
		for _, kind := range kinds {
			items = append(items, d.value(kind, depth+1))
		}
	}
	return items
}

func (d *decoder) value(kind byte, depth int) any {
	if depth > maxDepth {
		d.fail(fmt.Errorf("%w: it nests too deep", errNotThrift))
		return nil
	}
	switch kind {
	case kindBool:
		return fixed[bool](d)
	case kindInt8:
		return fixed[int8](d)
	case kindFloat:
		return fixed[float64](d)
	case kindInt16:
		return fixed[int16](d)
	case kindInt32:
		return fixed[int32](d)
	case kindInt64:
		return fixed[int64](d)
	case kindString:
		return d.text()
	case kindRecord:
		return d.record(depth)
	case kindMap:
		key, value := fixed[byte](d), fixed[byte](d)
		return mapping{key, value, d.items(depth, key, value)}
	case kindList, kindSet:
		item := fixed[byte](d)
		return list{item, kind == kindSet, d.items(depth, item)}
	}
	d.fail(fmt.Errorf("%w: it has a value of kind %d", errNotThrift, kind))
	return nil
}

// as returns v if it is a T, and otherwise zero, as for a field that is absent.
func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

func itemsOf[T any](v any) (items []T) {
	for _, item := range as[list](v).items {
		items = append(items, as[T](item))
	}
	return items
}

func listOf[T any](items []T) list {
	l := list{kind: kindOf(*new(T))}
	for _, item := range items {
		l.items = append(l.items, item)
	}
	return l
}

func textsOf(v any) map[string]string {
	texts := map[string]string{}
	for pair := range slices.Chunk(as[mapping](v).items, 2) {
		texts[as[string](pair[0])] = as[string](pair[1])
	}
	return texts
}

func mappingOf(texts map[string]string) mapping {
	m := mapping{key: kindString, value: kindString}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		m.items = append(m.items, key, texts[key])
	}
	return m
}
