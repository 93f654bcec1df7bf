package schedule

import (
	"fmt"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// An Event is news for the Scheduler. Events may come late or twice: those
// about a worker or attempt that is gone are ignored.
type Event interface{ event() }

type (
	// Planned adds stages, and lets go of the output of others. One must begin the
	// job, and one must answer each StageDone. These alone may not come twice.
	Planned struct {
		Stages []Stage
		Free   []int
	}

	// Recovered is a task that an earlier master saw settled.
	Recovered struct {
		Attempt plan.Attempt
		Store   string
		Skipped bool
	}

	// Launched says that a worker's process is about to start. IDs are never reused.
	Launched struct{ Worker Worker }

	// Joined says that a launched worker is ready for work.
	Joined struct{ Worker string }

	// Left says that a worker is gone. Blame counts that against its attempt, or
	// against its node if it never joined. Silent says that it was long waited for.
	Left struct {
		Worker        string
		Blame, Silent bool
	}

	// Wanted says that the cluster wants a worker's container back.
	Wanted struct{ Worker string }

	// Progressed is an attempt's sign of life, and the share that it has done.
	Progressed struct {
		Attempt plan.Attempt
		Share   float64
	}

	// Fetched says that an attempt has all the output of other tasks that it reads.
	Fetched struct{ Attempt plan.Attempt }

	// Complained says that an attempt cannot fetch some tasks' output from one store.
	Complained struct {
		Attempt plan.Attempt
		Tasks   []plan.Attempt
		Trouble protocol.Trouble
	}

	// Damaged says that an attempt gave up because some tasks' output is corrupt.
	Damaged struct {
		Attempt plan.Attempt
		Tasks   []plan.Attempt
	}

	// Finished says that an attempt has done its work and asks to commit.
	Finished struct{ Attempt plan.Attempt }

	// Committed answers a Grant.
	Committed struct{ Attempt plan.Attempt }

	// Failed says that an attempt gave up.
	Failed struct{ Attempt plan.Attempt }

	// StoreLost says that the output in a store is gone.
	StoreLost struct{ Store string }

	// Tick lets time pass. It should come about once a second.
	Tick struct{}

	// Abort ends the job.
	Abort struct{ Err error }
)

func (Planned) event()    {}
func (Recovered) event()  {}
func (Launched) event()   {}
func (Joined) event()     {}
func (Left) event()       {}
func (Wanted) event()     {}
func (Progressed) event() {}
func (Fetched) event()    {}
func (Complained) event() {}
func (Damaged) event()    {}
func (Finished) event()   {}
func (Committed) event()  {}
func (Failed) event()     {}
func (StoreLost) event()  {}
func (Tick) event()       {}
func (Abort) event()      {}

// A Stage is what the Scheduler needs of a plan.Stage. Stages are numbered from 0,
// and tasks from 0 within their kind, in the order in which they are Planned.
type Stage struct {
	Kind    plan.Kind
	Hosts   [][]string // for each task, where its input is
	Parents []int      // the stages whose output it reads
	Writes  bool       // its tasks leave output in their workers' stores
}

// A Worker runs one attempt at a time.
type Worker struct {
	ID    string
	Node  string  // what is blamed for its failures
	Host  string  // what splits' locations name
	Store string  // what serves its output: its node, or with Config.Pin its ID
	Runs  [2]bool // the kinds of task that it is large enough for
	Free  bool    // it costs nothing while idle
}

// An Action is a decision to carry out.
type Action interface{ action() }

type (
	// Start gives a worker an attempt.
	Start struct {
		Worker  string
		Attempt plan.Attempt
	}

	// Grant lets an attempt commit. No other attempt of its task may, unless this one ends first.
	Grant struct {
		Worker  string
		Attempt plan.Attempt
	}

	// Cancel takes from a worker an attempt that is waiting for its input.
	Cancel struct{ Worker string }

	// Stop retires a worker, and whatever it is running.
	Stop struct{ Worker string }

	// Ended says how an attempt ended.
	Ended struct {
		Attempt plan.Attempt
		Outcome Outcome
	}

	// Lost says that a finished task's output is gone. It runs again if that is needed.
	Lost struct{ Attempt plan.Attempt }

	// Free has a stage's output removed. A Lost follows for each of its tasks.
	Free struct{ Stage int }

	// Skipped says that the job goes on without the task whose last attempt this was.
	Skipped struct{ Attempt plan.Attempt }

	// StageDone says that every task of a stage has been settled. It comes once.
	StageDone struct{ Stage int }

	// Ban asks for no more workers on a node, or lifts that.
	Ban struct {
		Node string
		Lift bool
	}

	// End is the last action. Err is nil if every stage is done.
	End struct{ Err error }
)

func (Start) action()     {}
func (Grant) action()     {}
func (Cancel) action()    {}
func (Stop) action()      {}
func (Ended) action()     {}
func (Free) action()      {}
func (Lost) action()      {}
func (Skipped) action()   {}
func (StageDone) action() {}
func (Ban) action()       {}
func (End) action()       {}

// An Outcome is how an attempt ended.
type Outcome int

// The outcomes. Only Errored and TimedOut count against a task.
const (
	Succeeded Outcome = iota
	Errored
	TimedOut
	Killed
)

func (o Outcome) String() string { return [...]string{"succeeded", "failed", "timed out", "killed"}[o] }

// A TaskError ends a job whose task cannot be done.
type TaskError struct {
	Attempt plan.Attempt // the last one
	Tries   int
	Lost    bool // it succeeded each time, but its output could not be read
}

func (e *TaskError) Error() string { return "gave up on " + e.Attempt.String() }

// A StartError ends a job whose workers can start nowhere.
type StartError struct{ Tries int }

func (e *StartError) Error() string {
	return fmt.Sprintf("%d workers in a row could not start", e.Tries)
}
