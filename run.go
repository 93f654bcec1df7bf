package gomr

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner"
	"github.com/gomr-project/gomr/task"
)

// A Run is a job that has started. It is safe for concurrent use.
type Run struct{ run *runner.Run }

func newRun(r *runner.Run, err error) (*Run, error) {
	if err != nil {
		return nil, err
	}
	return &Run{r}, nil
}

// ErrNoResult is matched by the error of a job that YARN says has succeeded, and
// whose counters and other results cannot be read.
var ErrNoResult = errors.New("the job succeeded, but its result cannot be read")

// ErrExplained is the error of starting a job with the setting gomr.explain, which
// prints its stages on standard output instead. [Main] then exits with 0.
var ErrExplained = runner.ErrExplained

// Close stops following a job on YARN, which goes on, and frees the Run's
// connections. It is not needed once the job has ended, and does nothing to a
// local job.
func (r *Run) Close() { r.run.Leave() }

// WriteReport writes the job's page, as it is now, as one HTML file.
func (r *Run) WriteReport(w io.Writer) error { return r.run.WriteReport(w) }

// URL returns the address of the job's page, or "" if it has none yet. A local
// job has one if gomr.local.web gives an address to listen on.
func (r *Run) URL() string { return r.run.URL() }

// ID returns the job's ID, such as job_1700000000000_0007.
func (r *Run) ID() string { return r.run.ID }

// Done returns a channel that is closed when the job has ended.
func (r *Run) Done() <-chan struct{} { return r.run.Done() }

// Wait waits for the job to end. The error of a job that failed or was killed is
// a [*JobError]. After any other but [ErrNoResult] the job may still be running: ctx has ended,
// or the cluster can no longer be reached.
func (r *Run) Wait(ctx context.Context) (*Result, error) {
	select {
	case <-r.run.Done():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s := r.run.Status(false)
	if s.Unknown {
		return nil, errors.New(s.Failure.Error())
	}
	if s.State != report.Succeeded {
		e := newJobError(s.ID, s.Failure)
		e.Killed, e.Counters = s.State == report.Killed, s.Counters
		return nil, e
	}
	if s.Unread != "" {
		return nil, fmt.Errorf("%s: %w: %s", s.ID, ErrNoResult, report.Printable(s.Unread))
	}
	result := &Result{
		ID:       s.ID,
		Elapsed:  s.Now.Sub(s.Start),
		Counters: s.Counters,
		Advice:   s.Advice,
		Warnings: r.run.Warnings,
	}
	for _, f := range s.Skipped {
		result.Skipped = append(result.Skipped, newJobError(s.ID, &f))
	}
	return result, nil
}

// Kill ends the job and waits until its output has been removed. A job that has
// begun to commit finishes instead; Wait tells which happened.
func (r *Run) Kill(ctx context.Context) error {
	r.run.Kill()
	if _, err := r.Wait(ctx); err != nil && !errors.As(err, new(*JobError)) && !errors.Is(err, ErrNoResult) {
		return err
	}
	return nil
}

// Status returns the latest news of the job. It does not block.
func (r *Run) Status() Status {
	s := r.run.Status(false)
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
