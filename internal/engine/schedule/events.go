package schedule

import "github.com/gomr-project/gomr/internal/engine/plan"

// An Event is news for the Scheduler. Events may come late or twice: those
// about a worker or attempt that is gone are ignored.
type Event interface{ event() }

type (
	// Joined offers a worker. IDs are never reused.
	Joined struct{ Worker Worker }

	// Left says that a worker is gone. Blame counts that against its attempt.
	Left struct {
		Worker string
		Blame  bool
	}

	// Progressed is an attempt's sign of life, and the share that it has done.
	Progressed struct {
		Attempt plan.Attempt
		Share   float64
	}

	// Finished says that an attempt has done its work and asks to commit.
	Finished struct{ Attempt plan.Attempt }

	// Committed answers a Grant.
	Committed struct{ Attempt plan.Attempt }

	// Failed says that an attempt gave up.
	Failed struct{ Attempt plan.Attempt }

	// Missing says that a reducer gave up because it cannot read those maps' output.
	Missing struct {
		Attempt plan.Attempt
		Maps    []plan.Attempt
	}

	// StoreLost says that the map output in a store is gone.
	StoreLost struct{ Store string }

	// Tick lets time pass. It should come about once a second.
	Tick struct{}

	// Abort ends the job.
	Abort struct{ Err error }
)

func (Joined) event()     {}
func (Left) event()       {}
func (Progressed) event() {}
func (Finished) event()   {}
func (Committed) event()  {}
func (Failed) event()     {}
func (Missing) event()    {}
func (StoreLost) event()  {}
func (Tick) event()       {}
func (Abort) event()      {}

// A Worker runs one attempt at a time.
type Worker struct {
	ID    string
	Node  string  // what is blamed for its failures
	Host  string  // what splits' locations name
	Store string  // what serves its map output: its node, or with Config.Pin its ID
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

	// Stop retires a worker, and whatever it is running.
	Stop struct{ Worker string }

	// Ended says how an attempt ended.
	Ended struct {
		Attempt plan.Attempt
		Outcome Outcome
	}

	// Undone says that a finished map lost its output and will run again.
	Undone struct{ Attempt plan.Attempt }

	// Skipped says that the job goes on without the task whose last attempt this was.
	Skipped struct{ Attempt plan.Attempt }

	// Ban asks for no more workers on a node, or lifts that.
	Ban struct {
		Node string
		Lift bool
	}

	// End is the last action. Err is nil if every task is settled.
	End struct{ Err error }
)

func (Start) action()   {}
func (Grant) action()   {}
func (Stop) action()    {}
func (Ended) action()   {}
func (Undone) action()  {}
func (Skipped) action() {}
func (Ban) action()     {}
func (End) action()     {}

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
