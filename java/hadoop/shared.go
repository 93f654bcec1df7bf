package hadoop

import (
	"reflect"

	"github.com/gomr-project/gomr/java"
)

// A Writable of one value, such as a Text or an IntWritable, is a plain Go value. So one that is held as an any is a
// copy. A program that changes such a Writable in place holds them all by pointer instead.

// isScalar reports whether t is the Go type of a Writable of one value.
func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String }

// share returns a pointer to a copy of a Writable of one value, and any other as it is.
func share(v any) any {
	if v == nil || !isScalar(reflect.TypeOf(v)) {
		return v
	}
	p := reflect.New(reflect.TypeOf(v))
	p.Elem().Set(reflect.ValueOf(v))
	return p.Interface()
}

// unshare undoes share.
func unshare(v any) any {
	if p := reflect.ValueOf(v); p.Kind() == reflect.Pointer && isScalar(p.Type().Elem()) && !p.IsNil() {
		return p.Elem().Interface()
	}
	return v
}

// Cast is Java's cast to a Writable of one value, in a program that holds those by pointer.
func Cast[T any](v any) *T {
	if p, ok := v.(*T); ok {
		return p
	}
	return java.Unbox[T](v)
}

// Holds is instanceof, as [Cast] is a cast.
func Holds[T any](v any) bool { return java.InstanceOf[*T](v) || java.InstanceOf[T](v) }

// Shared is like [MapWritable.Entries], for a program that holds Writables by pointer.
func (m *MapWritable) Shared() *java.Map[any, any] {
	if !m.shared {
		for e := range m.Entries().Entries() {
			e.Key, e.Value = share(e.Key), share(e.Value)
		}
		m.shared = true
	}
	return m.entries
}

// Shared returns the elements, for a program that holds Writables by pointer.
func (a *ArrayWritable) Shared() []any {
	for i, v := range a.Values {
		a.Values[i] = share(v)
	}
	return a.Values
}
