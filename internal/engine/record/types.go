package record

import (
	"errors"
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

func mayHoldFloats(t reflect.Type) bool {
	return gotype.Walk(t, func(p gotype.Part) error {
		if kind := p.Type.Kind(); kind == reflect.Float32 || kind == reflect.Float64 || kind == reflect.Interface {
			return errors.ErrUnsupported
		}
		return nil
	}) != nil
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
		return nil, fmt.Errorf("the Reducer's %s is for the type any, not %s", field, reflect.TypeFor[T]())
	}
	return typed, nil
}
