package gomr

import "github.com/gomr-project/gomr/internal/engine/record"

// InMapper returns a Mapper that combines m's records in memory: it keeps one
// value for each key, joins the next to it with fold, and emits them all when
// its memory is full and at the end of each split. Keys come out in the order
// in which they were first seen. fold may change and return its first argument.
//
// It suits values that are costly to encode, such as sets, and jobs with no
// reducer. For numbers, [Reducer.Fold] is faster.
func InMapper[K, V any](m *Mapper[K, V], fold func(V, V) V) *Mapper[K, V] {
	return (*Mapper[K, V])(record.InMapper(m.inner(), fold))
}
