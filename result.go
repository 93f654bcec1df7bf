package gomr

import (
	"fmt"
	"time"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// A Result describes a job that succeeded.
type Result struct {
	ID       string // as [Run.ID] gives it
	Elapsed  time.Duration
	Counters task.Counters
	Advice   []string // how the job could run better
	Warnings []string // about settings and paths; none after [Client.Attach]

	// Skipped is the tasks whose records the output lacks. There are none
	// unless mapreduce.map.failures.maxpercent or its reduce twin is set.
	Skipped []*JobError
}

// A JobError says why a job failed. Fields that do not apply are empty.
type JobError struct {
	ID       string // as [Run.ID] gives it
	Killed   bool
	Summary  string // such as "map 3 of 40 gave up after 4 attempts"
	Attempt  string // such as m_000002_3
	Cause    string // the task's error or panic
	Input    string // the file and offset, or the key
	Stack    string // a panic's frames, outside gomr
	Stderr   string // the end of the task's
	Logs     string // a command that prints all of its logs
	Counters task.Counters
}

func newJobError(id string, f *report.Failure) *JobError {
	return &JobError{
		ID:      id,
		Summary: f.Summary,
		Attempt: f.Attempt,
		Cause:   f.Cause,
		Input:   f.Input,
		Stack:   f.Stack,
		Stderr:  f.Stderr,
		Logs:    f.Logs,
	}
}

func (e *JobError) Error() string {
	if e.Killed {
		return fmt.Sprintf("%s: %s", e.ID, report.Printable(e.Cause))
	}
	return fmt.Sprintf("%s failed: %v", e.ID, &report.Failure{
		Summary: e.Summary,
		Cause:   e.Cause,
		Input:   e.Input,
		Stack:   e.Stack,
		Stderr:  e.Stderr,
		Logs:    e.Logs,
	})
}
