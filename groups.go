package gomr

import (
	"iter"

	"github.com/gomr-project/gomr/internal/engine/record"
)

// Values is one group's values. They can be read once, and a loop that stops
// early can be resumed. They end early if the attempt has failed.
type Values[K, V any] record.Values[K, V]

// Next returns the next value, or false after the last.
func (v *Values[K, V]) Next() (value V, ok bool) { return (*record.Values[K, V])(v).Next() }

// More reports whether Next has a value to return.
func (v *Values[K, V]) More() bool { return (*record.Values[K, V])(v).More() }

// Key returns the key of the value that was read last, or before that the
// group's first key. Keys differ within a group only in a secondary sort.
func (v *Values[K, V]) Key() K { return (*record.Values[K, V])(v).Key() }

// All yields the values that have not been read.
func (v *Values[K, V]) All() iter.Seq[V] { return (*record.Values[K, V])(v).All() }

// Pairs is All with each value's own key.
func (v *Values[K, V]) Pairs() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for {
			if value, ok := v.Next(); !ok || !yield(v.Key(), value) {
				return
			}
		}
	}
}

// Groups is a reducer's input: each key and its values, in order.
type Groups[K, V any] record.Groups[K, V]

// Next skips what is left of the current group and returns the next, or false
// after the last.
func (g *Groups[K, V]) Next() (key K, values *Values[K, V], ok bool) {
	key, inner, ok := (*record.Groups[K, V])(g).Next()
	return key, (*Values[K, V])(inner), ok
}

// All yields the groups that have not been read.
func (g *Groups[K, V]) All() iter.Seq2[K, *Values[K, V]] {
	return func(yield func(K, *Values[K, V]) bool) {
		for {
			if key, values, ok := g.Next(); !ok || !yield(key, values) {
				return
			}
		}
	}
}
