package record

import (
	"fmt"
	"reflect"

	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/writable"
)

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

// isFlat reports whether a T holds no pointers, so that assigning it copies it whole.
func isFlat[T any]() bool { return gotype.MadeOf(reflect.TypeFor[T]()) }

// isFrozen reports whether a T holds no pointers but strings, so that a change
// to one copy cannot show in another.
func isFrozen[T any]() bool { return gotype.MadeOf(reflect.TypeFor[T](), reflect.String) }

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
		return nil, fmt.Errorf("the Reducer's %s is for the type any, not %s", field, reflect.TypeFor[T]())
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
