package gomrtest

import (
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A Pair is a record.
type Pair[K, V any] struct {
	Key   K
	Value V
}

// Map calls a map function with one record, and returns what it emits. It fails
// the test if the function fails. Settings have the form "key=value".
func Map[A, B, K, V any](
	t testing.TB, f func(*gomr.Task[K, V], A, B) error, key A, value B, settings ...string,
) []Pair[K, V] {
	t.Helper()
	out := new(collected[K, V])
	once(t, settings, func() *gomr.Job { return gomr.NewMapJob(gomr.Map(pairs[A, B]{{key, value}}, f), out, "") })
	return *out
}

// Reduce calls a reduce function with one key and its values, and returns what
// it emits. It fails the test if the function fails.
func Reduce[K, V, X, Y any](
	t testing.TB, f func(*gomr.Task[X, Y], K, *gomr.Values[K, V]) error, key K, values []V, settings ...string,
) []Pair[X, Y] {
	t.Helper()
	var in pairs[K, V]
	for _, value := range values {
		in = append(in, Pair[K, V]{key, value})
	}
	out := new(collected[X, Y])
	once(t, settings, func() *gomr.Job {
		reduce := gomr.Reduce(f, out)
		reduce.SortKey = func(*writable.Key, K) {} // one key needs no order
		return gomr.NewJob(gomr.Map(in, func(t *gomr.Task[K, V], key K, value V) error {
			t.Emit(key, value)
			return nil
		}), reduce, "")
	})
	return *out
}

var jobs atomic.Int64

func once(t testing.TB, settings []string, build func() *gomr.Job) {
	t.Helper()
	job := gomr.Define(fmt.Sprint("gomrtest ", jobs.Add(1)), func(*conf.Config, bool) (*gomr.Job, error) {
		return build(), nil
	})
	if _, _, err := run(t.Context(), job, true, nil, settings); err != nil {
		t.Fatal(err)
	}
}

// pairs is an input of one split, and its reader.
type pairs[K, V any] []Pair[K, V]

func (pairs[K, V]) Splits(*task.Env, []string) ([]split.Split, error) {
	return []split.Split{{Path: "the test's records"}}, nil
}

func (p pairs[K, V]) Open(*task.Env, split.Split) (format.Reader[K, V], error) { return &p, nil }
func (pairs[K, V]) Progress() float64                                          { return 0 }
func (pairs[K, V]) Close() error                                               { return nil }

func (p *pairs[K, V]) Read() (key K, value V, err error) {
	if len(*p) == 0 {
		return key, value, io.EOF
	}
	first := (*p)[0]
	*p = (*p)[1:]
	return first.Key, first.Value, nil
}

// collected is an output, and its writer.
type collected[K, V any] []Pair[K, V]

func (c *collected[K, V]) Create(*task.Env, string) (format.Writer[K, V], error) { return c, nil }
func (*collected[K, V]) Close() error                                            { return nil }

func (c *collected[K, V]) Write(key K, value V) error {
	*c = append(*c, Pair[K, V]{clone(key), clone(value)})
	return nil
}

// clone copies a value that its emitter may go on to change, if it is a Writable.
func clone[T any](v T) T {
	codec, err := writable.For[T]()
	if err != nil {
		return v
	}
	data, err := codec.Append(nil, v)
	if err != nil {
		return v
	}
	if copied, err := codec.Decode(string(data)); err == nil {
		return copied
	}
	return v
}
