package master

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/internal/engine/unwrap"
	"github.com/gomr-project/gomr/internal/files/claim"
)

// takeOver fences out earlier masters, and returns what they journalled. That says
// what this master does:
//
//	the journal has     the last master was         this one
//	nothing             setting up, or soon after   sets up, and runs every task
//	records             running tasks               runs the rest
//	Commit.Begun        committing                  runs none, and commits what is left
//	Commit.Done         cleaning up                 cleans up
//	Abort               undoing the job             undoes it, and fails with that cause
//
// The invariant is that a master journals a step before it takes it, and after the
// fence can journal nothing more. Say that the first master saves maps 0 and 1, sees
// map 2 finish, and stalls. The second takes the journal, runs map 2 again, and
// commits its own attempt at that. The first wakes up with every task settled, but
// its entry for Begun fails, so it commits nothing.
func (m *Master) takeOver(ctx context.Context) (journal.Entry, error) {
	past, err := m.Journal.Take(ctx)
	if err != nil {
		return past, err
	}
	m.commit.Resume(past.Commit)
	m.mu.Lock()
	for _, r := range past.Records {
		m.attempts.noteEnlisted(r.Enlisted)
	}
	m.mu.Unlock()
	switch {
	case past.Killed:
		return past, report.ErrKilled
	case past.Abort != nil:
		return past, past.Abort
	case past.Commit.Done:
		return past, nil
	}
	return past, m.commit.Take(ctx)
}

// setUp readies the job's outputs and inputs, and returns those of an earlier
// master's records that still count. Call release once the tasks have ended.
func (m *Master) setUp(ctx context.Context, records []*journal.Record) (release func(), _ []*journal.Record, _ error) {
	if m.Pin && !m.Plan.Settings.Reuse {
		return func() {}, nil, errors.New("gomr.worker.reuse=false needs the NodeManagers' shuffle service: " +
			"here workers serve map output, and so must stay")
	}
	var releases []func()
	err := m.unlessAborted(ctx, func(ctx context.Context) (err error) {
		if len(records) == 0 { // setting up again might undo finished tasks
			if err := m.commit.SetUp(ctx); err != nil {
				return err
			}
		}
		releases, err = m.snapshot(ctx)
		return err
	})
	if errors.Is(err, errLeftBehind) {
		return func() {}, nil, cmp.Or(context.Cause(m.aborted), ctx.Err())
	}
	if len(releases) > 0 && len(records) > 0 {
		records, m.restart = nil, true
	}
	return func() {
		for _, release := range releases {
			release()
		}
	}, records, err
}

// setUpGrace is how long set-up has to heed its context, once the job is aborted.
const setUpGrace = 2 * time.Second

var errLeftBehind = errors.New("it is still running")

// unlessAborted runs the user's code with a context that Abort ends.
func (m *Master) unlessAborted(ctx context.Context, f func(context.Context) error) error {
	if err := context.Cause(m.aborted); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(m.aborted, cancel) // and not before: the code may hold on to it while the tasks run
	done := make(chan error, 1)
	go func() { done <- failure.Guard(func() error { return f(ctx) }) }()
	select {
	case err := <-done:
		if cause := context.Cause(m.aborted); cause != nil {
			return cause
		}
		return err
	case <-ctx.Done():
	}
	select {
	case <-done: //nolint:errcheck // the reason for stopping says more
		return cmp.Or(context.Cause(m.aborted), ctx.Err())
	case <-time.After(setUpGrace):
		return errLeftBehind
	}
}

// snapshot makes the job's inputs look still.
func (m *Master) snapshot(ctx context.Context) (releases []func(), err error) {
	holds := func(f any) bool {
		_, ok := f.(format.Snapshotter)
		return ok
	}
	for _, outer := range m.Job.Formats() {
		for _, f := range unwrap.Find(outer, "Splits", holds) {
			release, err := f.(format.Snapshotter).Snapshot(m.env.WithContext(ctx))
			if err != nil {
				return releases, err
			}
			if release != nil {
				releases = append(releases, release)
			}
		}
	}
	return releases, nil
}

// replay starts the scheduler, and takes it and the planner through an earlier
// master's records. They come in the order in which they first did, so the planner
// makes the same stages again.
func (m *Master) replay(records []*journal.Record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sched = schedule.New(schedule.Config{
		Settings:     m.Plan.Settings,
		Nodes:        m.Nodes,
		Pin:          m.Pin,
		Overlap:      m.Nodes > 1 && !m.Pin,
		FirstAttempt: (m.Number - 1) * plan.AttemptsPerMaster,
	})
	m.plan(m.planner.Start)
	m.step(schedule.Tick{})
	for _, r := range records {
		if !m.tasks.has(r.Attempt) {
			m.step(schedule.Abort{Err: fmt.Errorf("the journal has task %s, which the job does not plan again: "+
				"a loop's condition may depend only on the counters that it is given", r.Attempt)})
			return
		}
		m.tasks.settle(r)
		m.noteSaved(r)
		m.step(schedule.Recovered{Attempt: r.Attempt, Store: r.StoreID, Skipped: r.Skipped != nil})
	}
	for _, r := range records {
		// A worker's server went with the last master, and so did the key to encrypted output.
		if r.Store.Worker || m.Plan.Settings.Encrypt {
			m.step(schedule.StoreLost{Store: r.StoreID})
		}
	}
}

// save journals e, with the records that are not yet in the journal.
func (m *Master) save(ctx context.Context, e journal.Entry) error {
	m.mu.Lock()
	e.Records, e.Restart = m.tasks.unsaved, m.restart
	m.mu.Unlock()
	if len(e.Records) == 0 && !e.Commit.Begun && e.Abort == nil {
		return nil
	}
	if err := m.Journal.Append(ctx, e); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tasks.unsaved, m.restart = m.tasks.unsaved[len(e.Records):], false
	for _, r := range e.Records {
		m.noteSaved(r)
	}
	return nil
}

// keepJournal saves more seldom as the job ages, so that what a successor must
// redo stays a small part of the whole, and the files few.
func (m *Master) keepJournal(ctx context.Context, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-time.After(min(time.Second+time.Since(m.start)/50, time.Minute)):
			_ = m.save(ctx, journal.Entry{}) // the records stay for the next try, and the last one must succeed
		}
	}
}

// finish commits a job whose tasks are all settled.
func (m *Master) finish(ctx context.Context) error {
	if m.endErr != nil {
		return m.endErr
	}
	save := func(p commit.Progress) error { return m.save(ctx, journal.Entry{Commit: p}) }
	if err := m.commit.Commit(ctx, journal.Winners(m.Records()), save); err != nil {
		return fmt.Errorf("commit the job: %w", err)
	}
	return nil
}

// An undoError is a job's failure, and what its user must know of what is left.
type undoError struct {
	cause     error
	committed string
	cleanup   error
}

func (e *undoError) Error() string { return e.cause.Error() }
func (e *undoError) Unwrap() error { return e.cause }

// undo removes what a job that failed has written.
func (m *Master) undo(ctx context.Context, cause error) error {
	m.mu.Lock()
	entry := journal.Entry{Abort: m.explain(cause), Killed: errors.Is(cause, report.ErrKilled)}
	enlisted := slices.Clone(m.attempts.enlisted)
	m.mu.Unlock()
	// Unless a successor knows, it would take the undone tasks for done.
	err := m.save(ctx, entry)
	switch {
	case err == nil:
		err = m.commit.Abort(ctx, enlisted)
	case errors.Is(err, claim.ErrLost): // the committers may be a successor's
		err = m.commit.Release(ctx)
	default:
		err = errors.Join(err, m.commit.Release(ctx))
	}
	return &undoError{cause, m.commit.Committed(), err}
}
