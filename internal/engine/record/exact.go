package record

import (
	"encoding/binary"
	"errors"
	"reflect"
	"time"
	"unsafe"
)

// exact encodes values so that they come back the same, in this process. A Writable would
// not do: an output may take other types, or tell what a Writable drops, such as a time's
// zone, or a nil slice from an empty one. The types must satisfy gotype.CopiesWhole.
//
// A number is its bytes in memory. A string, slice, map or pointer is a uvarint, which is
// 0 for nil and otherwise its length plus one, and then its contents.
type exact struct {
	buf []byte
	err error

	zones   []*time.Location
	zoneIDs map[zone]int
}

// A zone stands for a Location, of which parsing makes a new one for each time.
type zone struct {
	name   string
	offset int
}

var timeType = reflect.TypeFor[time.Time]()

// memoryOf returns the bytes of n values at an address.
func memoryOf(p unsafe.Pointer, t reflect.Type, n int) []byte {
	return unsafe.Slice((*byte)(p), n*int(t.Size()))
}

func isNumber(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }

// field returns a struct's field, which can be set even if it is unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

func (e *exact) writeNumber(n uint64) { e.buf = binary.AppendUvarint(e.buf, n) }

// write appends a value that has an address.
func (e *exact) write(v reflect.Value, depth int) {
	const maxDepth = 1000
	if depth > maxDepth {
		e.err = errors.New("a record refers to itself, or is nested too deep to wait for its file")
	}
	switch t, kind := v.Type(), v.Kind(); {
	case e.err != nil:
	case isNumber(t):
		e.buf = append(e.buf, memoryOf(v.Addr().UnsafePointer(), t, 1)...)
	case t == timeType:
		e.writeTime(v.Interface().(time.Time))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			e.write(field(v, i), depth+1)
		}
	case kind == reflect.Array:
		e.writeElements(v.Slice(0, v.Len()), depth)
	case kind == reflect.String:
		e.writeNumber(uint64(v.Len()) + 1)
		e.buf = append(e.buf, v.String()...)
	case v.IsNil():
		e.writeNumber(0)
	case kind == reflect.Pointer:
		e.writeNumber(1)
		e.write(v.Elem(), depth+1)
	case kind == reflect.Slice:
		e.writeNumber(uint64(v.Len()) + 1)
		e.writeElements(v, depth)
	default:
		e.writeNumber(uint64(v.Len()) + 1)
		key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for entries := v.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			value.SetIterValue(entries)
			e.write(key, depth+1)
			e.write(value, depth+1)
		}
	}
}

func (e *exact) writeElements(slice reflect.Value, depth int) {
	if t := slice.Type().Elem(); isNumber(t) {
		e.buf = append(e.buf, memoryOf(slice.UnsafePointer(), t, slice.Len())...)
		return
	}
	for i := range slice.Len() {
		e.write(slice.Index(i), depth+1)
	}
}

func (e *exact) writeTime(t time.Time) {
	_, offset := t.Zone()
	z := zone{t.Location().String(), offset}
	id, ok := e.zoneIDs[z]
	if !ok {
		id = len(e.zones)
		e.zones, e.zoneIDs[z] = append(e.zones, t.Location()), id
	}
	e.writeNumber(uint64(t.Unix()))
	e.writeNumber(uint64(t.Nanosecond()))
	e.writeNumber(uint64(id))
}

func cutNumber(s string) (n uint64, rest string) {
	n, size := binary.Uvarint([]byte(s[:min(len(s), binary.MaxVarintLen64)]))
	return n, s[size:]
}

// read sets a zero value to the one at the start of s, and returns the rest.
func (e *exact) read(s string, v reflect.Value) (rest string) {
	t, kind := v.Type(), v.Kind()
	switch {
	case isNumber(t):
		return s[copy(memoryOf(v.Addr().UnsafePointer(), t, 1), s):]
	case t == timeType:
		seconds, s := cutNumber(s)
		nanos, s := cutNumber(s)
		id, s := cutNumber(s)
		v.Set(reflect.ValueOf(time.Unix(int64(seconds), int64(nanos)).In(e.zones[id])))
		return s
	case kind == reflect.Struct:
		for i := range v.NumField() {
			s = e.read(s, field(v, i))
		}
		return s
	case kind == reflect.Array:
		return e.readElements(s, v.Slice(0, v.Len()))
	}
	mark, s := cutNumber(s)
	switch n := int(mark) - 1; {
	case n < 0:
	case kind == reflect.String:
		v.SetString(s[:n])
		return s[n:]
	case kind == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return e.read(s, v.Elem())
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(t, n, n))
		return e.readElements(s, v)
	default:
		v.Set(reflect.MakeMapWithSize(t, n))
		for range n {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			s = e.read(s, key)
			s = e.read(s, value)
			v.SetMapIndex(key, value)
		}
	}
	return s
}

func (e *exact) readElements(s string, slice reflect.Value) (rest string) {
	if t := slice.Type().Elem(); isNumber(t) {
		return s[copy(memoryOf(slice.UnsafePointer(), t, slice.Len()), s):]
	}
	for i := range slice.Len() {
		s = e.read(s, slice.Index(i))
	}
	return s
}
