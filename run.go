package gomr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/page"
	"github.com/gomr-project/gomr/task"
)

// running is a job on this machine or on YARN.
type running interface {
	Status(detail bool) *report.Status
	Done() <-chan struct{}
	Kill()
	URL() string
}

// A Run is a job that has started. It is safe for concurrent use.
type Run struct {
	job      running
	id       string
	warnings []string
	done     chan struct{}
}

// watch returns a Run that prints the job's progress to log, which may be nil,
// and closes ns when the job ends.
func watch(job running, c *conf.Config, ns *fsys.Namespace, log io.Writer, warnings []string) *Run {
	r := &Run{job: job, id: job.Status(false).ID, warnings: warnings, done: make(chan struct{})}
	var ticks <-chan time.Time
	if log == nil {
		log = io.Discard
	} else {
		ticks = time.Tick(200 * time.Millisecond)
	}
	p := report.NewPrinter(log)
	for _, w := range warnings {
		p.Printf("Warning: %s", w)
	}
	p.Printf("Running job: %s", r.id)
	go func() {
		defer close(r.done)
		defer ns.Close()
		for shown := false; ; {
			select {
			case <-ticks:
				if url := job.URL(); !shown && url != "" {
					shown = true
					p.Printf("The url to track the job: %s", url)
				}
				p.Update(job.Status(false))
			case <-job.Done():
				p.End(job.Status(true))
				if err := r.saveReport(c.Get("gomr.report.file", "")); err != nil {
					p.Printf("Warning: gomr.report.file: %v", err)
				}
				return
			}
		}
	}()
	return r
}

func (r *Run) saveReport(name string) error {
	if name == "" {
		return nil
	}
	f, err := page.CreateFile(name)
	if err != nil {
		return err
	}
	return errors.Join(r.WriteReport(f), f.Close())
}

// WriteReport writes the job's page, as it is now, as one HTML file.
func (r *Run) WriteReport(w io.Writer) error { return page.Write(w, r.job.Status(true), false) }

// URL returns the address of the job's page, or "" if it has none yet. A local
// job has one if gomr.local.web gives an address to listen on.
func (r *Run) URL() string { return r.job.URL() }

// ID returns the job's ID, such as job_1700000000000_0007.
func (r *Run) ID() string { return r.id }

// Done returns a channel that is closed when the job has ended.
func (r *Run) Done() <-chan struct{} { return r.done }

// Wait waits for the job to end. The error of a job that failed or was killed is
// a [*JobError]. After any other error the job may still be running: ctx has ended,
// or the cluster can no longer be reached.
func (r *Run) Wait(ctx context.Context) (*Result, error) {
	select {
	case <-r.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s := r.job.Status(false)
	if s.Unknown {
		return nil, errors.New(s.Failure.Error())
	}
	if s.State != report.Succeeded {
		e := newJobError(s.ID, s.Failure)
		e.Killed, e.Counters = s.State == report.Killed, s.Counters
		return nil, e
	}
	result := &Result{ID: s.ID, Elapsed: s.Now.Sub(s.Start), Counters: s.Counters, Advice: s.Advice, Warnings: r.warnings}
	for _, f := range s.Skipped {
		result.Skipped = append(result.Skipped, newJobError(s.ID, &f))
	}
	return result, nil
}

// Kill ends the job and waits until its output has been removed. A job that has
// begun to commit finishes instead; Wait tells which happened.
func (r *Run) Kill(ctx context.Context) error {
	r.job.Kill()
	if _, err := r.Wait(ctx); err != nil && !errors.As(err, new(*JobError)) {
		return err
	}
	return nil
}

// Status returns the latest news of the job. It does not block.
func (r *Run) Status() Status {
	s := r.job.Status(false)
	return Status{
		State: State(s.State), Progress: s.Progress, Waiting: s.Waiting, Counters: s.Counters,
		Maps: Phase(s.Maps), Reduces: Phase(s.Reduces),
	}
}

// A State is a stage of a job's life.
type State string

// The states. The last three are final.
const (
	Waiting   State = "waiting" // for its master to start
	Running   State = "running"
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Killed    State = "killed"
)

// A Status is a job at one moment.
type Status struct {
	State         State
	Progress      float64 // 0 to 1
	Maps, Reduces Phase
	Waiting       string // why it is not getting on, if that is known; also while Running
	Counters      task.Counters
}

// A Phase counts a job's tasks of one kind.
type Phase struct {
	Total, Done, Running int
	Progress             float64 // 0 to 1
}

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
