package gomr

import (
	"iter"

	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/base/scan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/split"
)

// A Task is what a mapper, combiner or reducer emits to. It embeds a [task.Env],
// as its field Env, which gives the settings, files, counters and status.
type Task[K, V any] record.Task[K, V]

func (t *Task[K, V]) inner() *record.Task[K, V] { return (*record.Task[K, V])(t) }

// Emit outputs a record. If that fails, so does the attempt: see [task.Env.Err].
//
// Only one goroutine may emit at a time, and only until the function that was
// given the Task returns. It need not be the goroutine that reads the input.
func (t *Task[K, V]) Emit(key K, value V) { (*record.Task[K, V])(t).Emit(key, value) }

// Split returns the split that a mapper is reading.
func (t *Task[K, V]) Split() split.Split { return t.inner().Split() }

// Pipe returns a Task whose records go through f, which emits to t. It chains a
// mapper after a reducer, as Hadoop's ChainReducer does.
func Pipe[K, V, X, Y any](t *Task[X, Y], f func(*Task[X, Y], K, V) error) *Task[K, V] {
	copyKey, copyValue := gotype.Copier[K](), gotype.Copier[V]() // Emit's caller may use them again
	return (*Task[K, V])(record.NewTask(t.Env, t.Split(), func(key K, value V) {
		if t.Err() == nil {
			t.Fail(f(t, copyKey(key), copyValue(value)))
		}
	}))
}

// Fields yields the words of s as Java's StringTokenizer does: they are separated
// by spaces, tabs, line feeds, carriage returns and form feeds. It is several
// times faster than [strings.FieldsSeq], which also cuts at other spaces.
func Fields(s string) iter.Seq[string] { return scan.Fields(s) }
