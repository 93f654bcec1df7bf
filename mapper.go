package gomr

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Mapper is a job's inputs, and the functions that turn them into records of
// types K and V.
type Mapper[K, V any] struct{ inputs []input[K, V] }

// An input is one format, function and list of paths, with the format's types
// hidden.
type input[K, V any] struct {
	format interface {
		Splits(*task.Env, []string) ([]split.Split, error)
	}
	paths []string
	run   func(*Task[K, V], *feed) error // reads one split
}

// A feed is how a split is to be read.
type feed struct {
	*attempt.Attempt
	// sample, if set, says whether to use the next record, and whether to read on.
	sample func() (use, more bool)
}

// Map returns a Mapper that calls f for each record of the paths, which are
// files, folders or patterns.
func Map[A, B, K, V any](in format.Input[A, B], f func(*Task[K, V], A, B) error, paths ...string) *Mapper[K, V] {
	return MapTask(in, func(t *Task[K, V], records *Records[A, B]) error {
		for key, value, ok := records.Next(); ok; key, value, ok = records.Next() {
			if err := f(t, key, value); err != nil {
				return err
			}
		}
		return nil
	}, paths...)
}

// MapTask returns a Mapper that calls f once for each split, even an empty one.
// Java's setup and cleanup are the code before and after f's loop.
func MapTask[A, B, K, V any](
	in format.Input[A, B], f func(*Task[K, V], *Records[A, B]) error, paths ...string,
) *Mapper[K, V] {
	run := func(t *Task[K, V], from *feed) error {
		records := &Records[A, B]{feed: from, env: t.Env}
		err := attempt.Guard(func() (err error) {
			if records.reader, err = in.Open(t.Env, t.split); err != nil {
				return err
			}
			defer func() { err = cmp.Or(err, records.reader.Close()) }()
			defer records.locate(t.split)
			return f(t, records)
		})
		// The first failure is the cause: f may have tripped over its effects.
		if err = cmp.Or(t.Err(), err); err != nil {
			return &attempt.InputError{Input: cmp.Or(records.place, t.split.String()), Err: err}
		}
		return nil
	}
	return &Mapper[K, V]{[]input[K, V]{{in, paths, run}}}
}

// Union returns a Mapper that reads the inputs of all, each with its own format
// and function, as Hadoop's MultipleInputs does. A key's values reach the
// reducer in the order of the mappers.
func Union[K, V any](mappers ...*Mapper[K, V]) *Mapper[K, V] {
	all := new(Mapper[K, V])
	for _, m := range mappers {
		all.inputs = append(all.inputs, m.inputs...)
	}
	return all
}

// Chain returns a Mapper that passes m's records through f, as Hadoop's
// ChainMapper does.
func Chain[K, V, X, Y any](m *Mapper[K, V], f func(*Task[X, Y], K, V) error) *Mapper[X, Y] {
	return wrap(m, func(t *Task[X, Y], run func(*Task[K, V]) error) error { return run(Pipe(t, f)) })
}

// wrap returns a Mapper that calls around for each split, to run m on it.
func wrap[K, V, X, Y any](
	m *Mapper[K, V], around func(t *Task[X, Y], run func(*Task[K, V]) error) error,
) *Mapper[X, Y] {
	outer := new(Mapper[X, Y])
	for _, in := range m.inputs {
		outer.inputs = append(outer.inputs,
			input[X, Y]{in.format, slices.Clone(in.paths), func(t *Task[X, Y], from *feed) error {
				return around(t, func(inner *Task[K, V]) error { return in.run(inner, from) })
			}})
	}
	return outer
}

// Records is the records of a split. They end early if the attempt has failed.
type Records[K, V any] struct {
	feed   *feed
	env    *task.Env
	reader format.Reader[K, V]
	count  int64
	ended  bool
	place  string
}

// Next returns the next record, or false after the last.
func (r *Records[K, V]) Next() (key K, value V, ok bool) {
	for use := false; !use; {
		more := true
		use = true
		if r.feed.sample != nil {
			use, more = r.feed.sample()
		}
		if !more || r.ended || r.env.Err() != nil {
			return *new(K), *new(V), false
		}
		if r.feed.WantsProgress() {
			r.feed.SetProgress(r.reader.Progress())
		}
		var err error
		if key, value, err = r.reader.Read(); err != nil {
			// A wrapped EOF is some failure, not the end of the split.
			r.ended = true
			if err != io.EOF {
				r.env.Fail(err)
			}
			return *new(K), *new(V), false
		}
		r.count++
	}
	r.feed.MapIn++
	return key, value, true
}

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

// locate notes where the current record is, while the reader is still open.
func (r *Records[K, V]) locate(s split.Split) {
	if r.count == 0 || r.ended {
		return
	}
	if l, ok := r.reader.(format.Locator); ok {
		path, offset := l.Location()
		r.place = fmt.Sprintf("%s, record at byte %d", path, offset)
	} else {
		r.place = fmt.Sprintf("%s, record %d", s, r.count)
	}
}
