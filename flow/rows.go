package flow

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/writable"
)

// ReadBy returns the rows of the paths, each under the key that a function takes from it.
func ReadBy[K, V any](f *Flow, in format.Input[writable.Null, V], key func(V) K, paths ...string) Data[K, V] {
	return Read(f, in, keying[writable.Null](key), paths...)
}

// KeyBy returns the values of d, each under the key that a function takes from it.
func KeyBy[K, V, X any](d Data[K, V], key func(V) X) Data[X, V] { return Map(d, keying[K](key)) }

// Values returns the values of d with no keys, as an output of rows takes them.
func Values[K, V any](d Data[K, V]) Data[writable.Null, V] {
	return KeyBy(d, func(V) writable.Null { return writable.Null{} })
}

func keying[K, V, X any](key func(V) X) func(*gomr.Task[X, V], K, V) error {
	return func(t *gomr.Task[X, V], _ K, value V) error {
		t.Emit(key(value), value)
		return nil
	}
}
