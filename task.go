package gomr

import (
	"iter"

	"github.com/gomr-project/gomr/internal/base/scan"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Task is what a mapper, combiner or reducer emits to. Its Env gives the
// settings, files, counters and status.
type Task[K, V any] struct {
	*task.Env
	emit  func(K, V)
	split split.Split
}

// Emit outputs a record. If that fails, so does the attempt: see [task.Env.Err].
//
// Only one goroutine may emit at a time, and only until the function that was
// given the Task returns. It need not be the goroutine that reads the input.
func (t *Task[K, V]) Emit(key K, value V) { t.emit(key, value) }

// Split returns the split that a mapper is reading.
func (t *Task[K, V]) Split() split.Split { return t.split }

// Pipe returns a Task whose records go through f, which emits to t. It chains a
// mapper after a reducer, as Hadoop's ChainReducer does.
func Pipe[K, V, X, Y any](t *Task[X, Y], f func(*Task[X, Y], K, V) error) *Task[K, V] {
	return &Task[K, V]{Env: t.Env, split: t.split, emit: func(key K, value V) {
		if t.Err() == nil {
			t.Fail(f(t, key, value))
		}
	}}
}

// Fields yields the words of s as Java's StringTokenizer does: they are parted
// by spaces, tabs, line feeds, carriage returns and form feeds. It is several
// times faster than [strings.FieldsSeq], which also cuts at other spaces.
func Fields(s string) iter.Seq[string] { return scan.Fields(s) }
