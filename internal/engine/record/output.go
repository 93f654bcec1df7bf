package record

import (
	"cmp"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// Parts is the part of an attempt that places the files of the job's outputs.
type Parts interface {
	PartName(env *task.Env, base string) string
	Part(env *task.Env, output int, name string) (*task.Env, string, error)
	Sorting(compare func(a, b string) int, n int) *sorter.Config
}

// Create starts the file of that name for the job's output of that index.
func Create[K, V any](
	a Parts, env *task.Env, index int, out format.Output[K, V], name string,
) (format.Writer[K, V], error) {
	env, path, err := a.Part(env, index, name)
	if err != nil {
		return nil, err
	}
	return out.Create(env, path)
}

// WriteTo runs f with a Task that emits to w, and then closes w.
func WriteTo[K, V any](
	w format.Writer[K, V], env *task.Env, s split.Split, count *tally.Counter, f func(*Task[K, V]) error,
) error {
	t := NewTask(env, s, func(key K, value V) {
		count.Add(1)
		if err := w.Write(key, value); err != nil {
			env.Fail(err)
		}
	})
	err := failure.Guard(func() error { return f(t) })
	t.End()
	env.Fail(err) // so that Close can tell
	closeErr := w.Close()
	return cmp.Or(err, closeErr)
}
