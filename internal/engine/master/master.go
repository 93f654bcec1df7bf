// Package master conducts one job. It feeds the scheduler with what workers
// report and the planner decides, carries out its decisions through a [Pool], and
// commits the output. It is the same on one machine and on YARN; only the Pool
// differs.
package master

import (
	"context"
	"log"
	"sync"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

// A Pool supplies workers. The Master calls Stop and Ban with its lock held, so
// they must not block or call back.
type Pool interface {
	// Run starts workers as m.Demand asks, and tells m what becomes of them.
	// When ctx ends, it stops them all and waits until they are gone.
	Run(ctx context.Context, m *Master)
	// Stop ends a worker that has been told to stop, if it does not go by itself.
	Stop(worker string)
	// Ban keeps new workers off a node, or lifts that.
	Ban(node string, lift bool)
}

// A Job is what a Master needs of a job's code.
type Job interface {
	Planner(*plan.Plan) plan.Planner
	Outputs() []commit.Output
	// Formats returns the format.Inputs.
	Formats() []any
}

// Config is what a Master needs.
type Config struct {
	Plan    *plan.Plan
	Job     Job
	Secret  protocol.Secret
	FS      *fsys.Namespace
	Pool    Pool
	Number  int              // among the job's masters, from 1
	Nodes   int              // that could run workers
	Pin     bool             // workers serve their own map output
	Journal *journal.Journal // nil if no master can follow this one
	Notes   []string         // for the user, with the advice

	// LogsCommand, if set, returns the command that prints a worker's logs.
	LogsCommand func(worker string) string
	Log         *log.Logger // if set, hears of each attempt
}

// A Master is safe for concurrent use.
type Master struct {
	Config
	env     *task.Env
	commit  *commit.Job
	planner plan.Planner
	dataKey protocol.Secret
	start   time.Time
	changed chan struct{} // Demand may have grown
	ended   chan struct{} // the scheduler has ended
	told    chan struct{} // clients may hear the final status

	clients, connected sync.WaitGroup // open connections of clients, and of workers

	aborted context.Context // its cause is the first Abort
	abort   context.CancelCauseFunc

	mu       sync.Mutex
	sched    *schedule.Scheduler // nil until the job is set up
	pending  []schedule.Event    // that the last actions gave rise to
	workers  map[string]*worker
	tasks    *taskTable
	attempts *attemptLog
	spent    spentOutput
	restart  bool // the journal has yet to hear that earlier records do not count
	crowded  bool // workers that shared a container ran out of memory
	waiting  string
	endErr   error
	final    *report.Status
}

// New returns a Master that has not begun.
func New(c Config) *Master {
	m := &Master{
		Config:   c,
		env:      hook.With(task.New(context.Background(), c.Plan.Conf, c.FS), task.Identity{Job: c.Plan.ID}),
		planner:  c.Job.Planner(c.Plan),
		dataKey:  protocol.NewSecret(),
		start:    time.Now(),
		changed:  make(chan struct{}, 1),
		ended:    make(chan struct{}),
		told:     make(chan struct{}),
		workers:  map[string]*worker{},
		tasks:    newTaskTable(),
		attempts: newAttemptLog(),
		spent:    newSpentOutput(),
	}
	m.commit = commit.NewJob(m.env, &c.Plan.Job, c.Job.Outputs(), c.Number)
	m.aborted, m.abort = context.WithCancelCause(context.Background())
	return m
}

// Run runs the job and returns its detailed final status. If ctx ends first, it
// returns nil and leaves the job for another master.
func (m *Master) Run(ctx context.Context) *report.Status {
	err := m.run(ctx)
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		err = m.undo(ctx, err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.final = m.conclude(err)
	return m.final
}

func (m *Master) run(ctx context.Context) error {
	past, err := m.takeOver(ctx)
	if err != nil {
		return err
	}
	if past.Commit.Begun {
		m.replay(past.Records)
	} else if err := m.runTasks(ctx, past.Records); err != nil {
		return err
	}
	return m.finish(ctx)
}

func (m *Master) runTasks(ctx context.Context, records []*journal.Record) error {
	release, records, err := m.setUp(ctx, records)
	defer release()
	if err != nil {
		return err
	}
	m.replay(records)

	var wg sync.WaitGroup
	defer wg.Wait()
	running, stop := context.WithCancel(ctx)
	defer stop()
	wg.Go(func() { m.Pool.Run(running, m) })
	wg.Go(func() { m.keepJournal(ctx, running.Done()) })
	defer context.AfterFunc(m.aborted, func() { m.send(schedule.Abort{Err: context.Cause(m.aborted)}) })()
	for ticks := time.Tick(500 * time.Millisecond); ; {
		select {
		case <-ticks:
			m.tick()
		case <-ctx.Done():
			m.send(schedule.Abort{Err: ctx.Err()})
			return ctx.Err()
		case <-m.ended:
			stop()
			wait(&m.connected, 5*time.Second) // a worker that is still writing would leave files behind
			return m.endErr
		}
	}
}

// wait waits for wg, but no longer than limit.
func wait(wg *sync.WaitGroup, limit time.Duration) {
	done := make(chan struct{})
	go func() {
		wg.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// Abort ends the job with err, unless its tasks are already done.
func (m *Master) Abort(err error) { m.abort(err) }

func (m *Master) tick() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step(schedule.Tick{})
	m.sendUpdates()
	m.discard()
}

func (m *Master) send(e schedule.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step(e)
}
