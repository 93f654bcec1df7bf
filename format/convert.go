package format

import (
	"fmt"

	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// Convert returns a format with the splits of input, whose records have passed
// through convert. An error from convert fails the task.
func Convert[A, B, K, V any](input Input[A, B], convert func(A, B) (K, V, error)) Input[K, V] {
	return converted[A, B, K, V]{input, convert}
}

type converted[A, B, K, V any] struct {
	Input[A, B]
	convert func(A, B) (K, V, error)
}

func (c converted[A, B, K, V]) Open(env *task.Env, s split.Split) (Reader[K, V], error) {
	r, err := c.Input.Open(env, s)
	if err != nil {
		return nil, err
	}
	return &convertedReader[A, B, K, V]{r, s, c.convert}, nil
}

type convertedReader[A, B, K, V any] struct {
	Reader[A, B]
	split   split.Split
	convert func(A, B) (K, V, error)
}

func (r *convertedReader[A, B, K, V]) Read() (key K, value V, err error) {
	a, b, err := r.Reader.Read()
	if err != nil {
		return key, value, err
	}
	if key, value, err = r.convert(a, b); err != nil {
		path, offset := r.Location()
		err = fmt.Errorf("read %s at byte %d: %w", path, offset, err)
	}
	return key, value, err
}

func (r *convertedReader[A, B, K, V]) Location() (string, int64) { return locate(r.Reader, r.split) }

// Untyped returns input with keys and values of type any.
func Untyped[K, V any](input Input[K, V]) Input[any, any] {
	return Convert(input, func(k K, v V) (any, any, error) { return k, v, nil })
}
