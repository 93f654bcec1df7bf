// Package record joins a job's typed functions to an attempt's bytes. It reads
// splits, encodes and combines what is emitted, cuts merged input into groups, and
// writes outputs.
//
// Package gomr's Task, Records, Values, Groups, Mapper and Side have the types of
// this package as their own, so a pointer to one converts to a pointer to the
// other, and neither jobs nor flows pay for the difference.
package record

import (
	"errors"

	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Task is what a mapper, combiner or reducer emits to.
type Task[K, V any] struct {
	*task.Env
	emit  func(K, V)
	split split.Split
}

// NewTask returns a Task that passes its records to emit.
func NewTask[K, V any](env *task.Env, s split.Split, emit func(K, V)) *Task[K, V] {
	return &Task[K, V]{Env: env, emit: emit, split: s}
}

// Emit outputs a record.
func (t *Task[K, V]) Emit(key K, value V) { t.emit(key, value) }

// Split returns the split that a mapper is reading.
func (t *Task[K, V]) Split() split.Split { return t.split }

// End makes a later Emit an error, where it would be lost.
func (t *Task[K, V]) End() {
	t.emit = func(K, V) { t.Fail(errors.New("a record was emitted after the task's function had returned")) }
}
