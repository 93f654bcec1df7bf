package gomr

import (
	"iter"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/record"
)

// A Mapper is a job's inputs, and the functions that turn them into records of
// types K and V.
type Mapper[K, V any] record.Mapper[K, V]

func (m *Mapper[K, V]) inner() *record.Mapper[K, V] { return (*record.Mapper[K, V])(m) }

// Map returns a Mapper that calls f for each record of the paths, which are
// files, folders or patterns.
func Map[A, B, K, V any](in format.Input[A, B], f func(*Task[K, V], A, B) error, paths ...string) *Mapper[K, V] {
	each := func(t *record.Task[K, V], records *record.Records[A, B]) error {
		if rows := records.Rows(); rows != nil {
			for row := records.NextRow(rows); row != nil; row = records.NextRow(rows) {
				if err := f((*Task[K, V])(t), *new(A), *row); err != nil {
					return err
				}
			}
			return nil
		}
		for key, value, ok := records.Next(); ok; key, value, ok = records.Next() {
			if err := f((*Task[K, V])(t), key, value); err != nil {
				return err
			}
		}
		return nil
	}
	return (*Mapper[K, V])(record.NewMapper(in, each, true, paths))
}

// MapTask returns a Mapper that calls f once for each split, even an empty one.
// Java's setup and cleanup are the code before and after f's loop.
func MapTask[A, B, K, V any](
	in format.Input[A, B], f func(*Task[K, V], *Records[A, B]) error, paths ...string,
) *Mapper[K, V] {
	whole := func(t *record.Task[K, V], records *record.Records[A, B]) error {
		return f((*Task[K, V])(t), (*Records[A, B])(records))
	}
	return (*Mapper[K, V])(record.NewMapper(in, whole, false, paths))
}

// Union returns a Mapper that reads the inputs of all, each with its own format
// and function, as Hadoop's MultipleInputs does. A key's values reach the
// reducer in the order of the mappers.
func Union[K, V any](mappers ...*Mapper[K, V]) *Mapper[K, V] {
	all := new(Mapper[K, V])
	for _, m := range mappers {
		all.inner().Append(m.inner())
	}
	return all
}

// Chain returns a Mapper that passes m's records through f, as Hadoop's
// ChainMapper does.
func Chain[K, V, X, Y any](m *Mapper[K, V], f func(*Task[X, Y], K, V) error) *Mapper[X, Y] {
	around := func(t *record.Task[X, Y], run func(*record.Task[K, V]) error) error {
		return run(Pipe((*Task[X, Y])(t), f).inner())
	}
	return (*Mapper[X, Y])(record.Wrap(m.inner(), true, around))
}

// Records is the records of a split. They end early if the attempt has failed.
type Records[K, V any] record.Records[K, V]

// Next returns the next record, or false after the last.
func (r *Records[K, V]) Next() (key K, value V, ok bool) { return (*record.Records[K, V])(r).Next() }

// All yields the records that have not been read.
func (r *Records[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for {
			if key, value, ok := r.Next(); !ok || !yield(key, value) {
				return
			}
		}
	}
}
