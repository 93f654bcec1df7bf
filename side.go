package gomr

import (
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/task"
)

// A Side is a further output of a job, as in Hadoop's MultipleOutputs. Mappers
// and reducers may write to it once it is among the job's Sides. Its records
// bypass the shuffle, and its files commit with the job.
type Side[K, V any] record.Side[K, V]

// AnySide is a [Side] of any types.
type AnySide interface {
	output(folder int) commit.Output
}

// Named returns a Side whose files are called name-r-00000 and so on. The name
// is ASCII letters and digits. A nil out is [format.TextOutput].
func Named[K, V any](name string, out format.Output[K, V]) *Side[K, V] {
	if out == nil {
		out = format.TextOutput[K, V]{}
	}
	return (*Side[K, V])(record.NewSide(name, out))
}

func (s *Side[K, V]) inner() *record.Side[K, V] { return (*record.Side[K, V])(s) }

func (s *Side[K, V]) output(folder int) commit.Output { return s.inner().Output(folder) }

// Emit writes a record. If that fails, so does the attempt. Any goroutine may
// call it, until the mapper or reducer that env belongs to returns.
func (s *Side[K, V]) Emit(env *task.Env, key K, value V) { s.EmitTo(env, s.inner().Name(), key, value) }

// EmitTo is Emit to the file base-r-00000, where base may hold slashes. Each file
// is made on first use, and stays open until Close or the end of the split or
// reducer. While 128 are open, the records of further files wait on the local disk
// until that end. Two Sides cannot write files of one name.
func (s *Side[K, V]) EmitTo(env *task.Env, base string, key K, value V) {
	s.inner().EmitTo(env, base, key, value)
}

// Close ends the file that EmitTo has written under base, if there is one. It
// speeds up a task that writes many files, one after another.
func (s *Side[K, V]) Close(env *task.Env, base string) { s.inner().Close(env, base) }
