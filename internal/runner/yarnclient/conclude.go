package yarnclient

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// afterAllMasters is the client's number when it does what the last master left undone.
const afterAllMasters = 1 << 20

// conclude returns the status of an application that has ended, and does what
// its master has left undone.
func (j *Job) conclude(ctx context.Context, r yarn.Report, justRan bool) *report.Status {
	s, err := appspec.ReadResult(ctx, j.fs, j.result)
	isJob := r.Type == jobType && slices.Contains(r.Tags, staging.Tag)
	switch {
	case err == nil:
	case errors.Is(err, report.ErrNewer), !errors.Is(err, fs.ErrNotExist) && r.Type == "":
		return j.unknown("this client cannot tell how the job ended", err)
	case r.Outcome == yarn.Succeeded && isJob: // YARN's outcome would hide the tasks that were skipped
		s = j.fromOutcome(r)
		s.Unread = err.Error()
	case r.Outcome == yarn.Succeeded && r.Type == jobType:
		s = j.fromOutcome(r)
		if s.Counters, err = Counters(ctx, j.client, j.id); err != nil {
			s.Unread = err.Error()
		}
	case r.Outcome == yarn.Succeeded || j.spec == nil:
		s = j.fromOutcome(r)
	default:
		if justRan { // NodeManagers take a heartbeat or two to end the workers
			time.Sleep(3 * time.Second)
		}
		s = j.succeedLastMaster(ctx, j.fromOutcome(r))
	}
	if j.spec != nil {
		noteCleanUp(s, j.fs.RemoveAll(ctx, j.spec.Dir))
	}
	return s
}

func noteCleanUp(s *report.Status, err error) {
	if err != nil && s.Failure != nil {
		s.Failure.Cause += fmt.Sprintf("\nand cleaning up failed: %v", err)
	}
}

// succeedLastMaster finishes the commit of a job whose masters are all gone, or
// else undoes the job. A client that has attached lacks the job's code, so it can
// finish only a commit that had got to the end.
func (j *Job) succeedLastMaster(ctx context.Context, failed *report.Status) *report.Status {
	p := &j.spec.Plan
	c := commit.NewJob(task.New(ctx, p.Conf, j.fs), &p.Job, j.outputs, afterAllMasters)
	past, err := j.spec.Journal(j.fs, afterAllMasters).Take(ctx)
	if err != nil {
		if s, err := appspec.ReadResult(ctx, j.fs, j.result); err == nil { // another client was quicker
			return s
		}
		noteCleanUp(failed, c.Release(ctx))
		return failed
	}
	records := journal.Latest(past.Records)
	past.Commit.Done = past.Commit.Done || past.Commit.Begun && c.Sealed(ctx)
	c.Resume(past.Commit)
	if past.Abort == nil && (past.Commit.Done || past.Commit.Begun && j.outputs != nil) {
		err := c.Commit(ctx, journal.Winners(records), func(commit.Progress) error { return nil })
		if err == nil {
			s := succeeded(failed, records)
			_ = j.spec.StoreResult(ctx, j.fs, afterAllMasters, s) // for other clients; this one knows
			return s
		}
		failed.Failure.Cause += fmt.Sprintf("\nand finishing its commit failed: %v", err)
	}
	var enlisted []int
	for _, r := range records {
		enlisted = append(enlisted, r.Enlisted...)
	}
	noteCleanUp(failed, c.Abort(ctx, enlisted))
	if committed := c.Committed(); committed != "" {
		failed.Failure.Cause += "\nThese outputs were committed all the same, and stay: " + committed
	}
	return failed
}

// succeeded returns the status of a job that YARN takes for failed, and whose output is complete.
func succeeded(failed *report.Status, records []*journal.Record) *report.Status {
	s := *failed
	s.State, s.Failure, s.Progress, s.Counters = report.Succeeded, nil, 1, task.Counters{}
	phases := [...]*report.Phase{plan.MapTask: &s.Maps, plan.ReduceTask: &s.Reduces}
	for _, r := range records {
		r.AddTo(s.Counters, 1)
		p := phases[r.Attempt.Kind]
		*p = report.Phase{Total: p.Total + 1, Done: p.Done + 1, Progress: 1}
		if r.Skipped != nil {
			s.Skipped = append(s.Skipped, *r.Skipped)
		}
	}
	return &s
}
