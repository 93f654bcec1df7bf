package format

import (
	"errors"
	"fmt"

	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/task"
)

// A Committer commits effects that reach beyond the job's output folder, which
// commits by itself. An Output may be one, or its writers may [Enlist] one. It is
// found inside an Output that wraps it, too. Each method may be repeated after a
// fault.
//
// A task may run again after CommitTask, as when its map output is lost. For
// effects that happen exactly once, make the Committer a [Stager].
type Committer interface {
	// SetupJob runs in the master, before any task.
	SetupJob(*task.Env) error
	// CommitTask runs in a worker after its Writers have closed, once the
	// master has chosen this attempt among those of its task.
	CommitTask(*task.Env) error
	// AbortTask runs in a worker whose attempt failed or was not chosen. A
	// worker that dies cannot call it.
	AbortTask(*task.Env) error
	// CommitJob runs in the master after every task, before _SUCCESS is written.
	CommitJob(*task.Env) error
	// AbortJob runs in the master of a job that failed or was killed.
	AbortJob(*task.Env) error
}

// A Stager is a Committer whose tasks write where no reader looks, and say what
// they wrote. The master keeps the message of the one attempt that counts for each
// task, and prepares every output of the job before it commits any.
type Stager interface {
	Committer
	// TaskMessage runs in a worker after CommitTask.
	TaskMessage(*task.Env) ([]byte, error)
	// PrepareJob gets the messages, in the order of their tasks, and checks all
	// that could make CommitJob fail. CommitJob or AbortJob follows, on the same
	// value. An earlier master may have died during CommitJob, or just after it.
	PrepareJob(env *task.Env, messages [][]byte) error
	// CleanUpJob removes what was staged, once the whole job has committed. Its
	// error does not fail the job.
	CleanUpJob(*task.Env) error
}

// An Enlister is an Output whose writers call [Enlist]. Its method makes the same
// call and nothing else, so that the client and the master have the Committer too.
//
// If a job hides an Enlister where its fields do not show it, the master finds the
// Committer only after the tasks, by creating a part and closing it again. SetupJob
// is then not called.
type Enlister interface {
	Enlist(*task.Env) error
}

// Enlist has c take part in the commit of the attempt or job that env belongs to.
// If a Committer of that name takes part already, Enlist returns that one instead:
// so several outputs, and all the splits of an attempt, can share a transaction.
func Enlist[C Committer](env *task.Env, name string, c C) (C, error) {
	found, ok := roster.Enlist(env.Context(), name, c)
	if !ok {
		return c, errors.New("nothing would commit it: make it the output of a job, or one of the job's Sides")
	}
	enlisted, ok := found.(C)
	if !ok {
		return c, fmt.Errorf("the committers %T and %T are both called %q", found, c, name)
	}
	return enlisted, nil
}
