package gomr

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/gomr-project/gomr/writable"
)

func typeName[T any]() string { return reflect.TypeFor[T]().String() }

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

// isFlat reports whether a T holds no pointers, so that assigning it copies it whole.
func isFlat[T any]() bool { return madeOf(reflect.TypeFor[T](), reflect.Invalid) }

// isFrozen reports whether a T holds no pointers but strings, so that a change
// to one copy cannot show in another.
func isFrozen[T any]() bool { return madeOf(reflect.TypeFor[T](), reflect.String) }

// madeOf reports whether t holds only numbers, booleans and one other kind.
func madeOf(t reflect.Type, other reflect.Kind) bool {
	switch t.Kind() {
	case reflect.Array:
		return madeOf(t.Elem(), other)
	case reflect.Struct:
		for f := range t.Fields() {
			if !madeOf(f.Type, other) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128 || t.Kind() == other
}

// convert turns v into a T, if their types differ only in their type arguments.
func convert[T any](v any) (t T, ok bool) {
	generic := func(t reflect.Type) string {
		name, _, _ := strings.Cut(t.Name(), "[")
		return t.PkgPath() + name
	}
	from, to := reflect.ValueOf(v), reflect.TypeFor[T]()
	if generic(from.Type()) != generic(to) || !from.CanConvert(to) {
		return t, false
	}
	return from.Convert(to).Interface().(T), true
}

// codecFor returns T's codec, or that of a Java class if T is any.
func codecFor[T any](class, field string) (*writable.Codec[T], error) {
	if class == "" {
		return writable.For[T]()
	}
	c, err := writable.ForClass(class)
	if err != nil {
		return nil, err
	}
	typed, ok := any(c).(*writable.Codec[T])
	if !ok {
		return nil, fmt.Errorf("the Reducer's %s is for the type any, not %s", field, typeName[T]())
	}
	return typed, nil
}

// wireSize returns the size that every T has when encoded, or -1 if they differ
// or it is not known.
func wireSize[T any]() int {
	switch any(new(T)).(type) {
	case *bool, *int8, *int16, *int32, *int64, *float32, *float64, *writable.Null, *struct{}:
		return sizeOf[T]()
	}
	return -1
}
