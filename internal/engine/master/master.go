// Package master conducts one job. It feeds the scheduler with what workers
// report, carries out its decisions through a [Pool], and commits the output.
// It is the same on one machine and on YARN; only the Pool differs.
package master

import (
	"context"
	"errors"
	"log"
	"sync"
	"time"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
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

// Config is what a Master needs.
type Config struct {
	Plan       *plan.Plan
	Secret     protocol.Secret
	FS         *fsys.Namespace
	Committers []format.Committer
	Pool       Pool
	Number     int      // among the job's masters, from 1
	Nodes      int      // that could run workers
	Pin        bool     // workers serve their own map output
	Journal    *Journal // nil if no master can follow this one

	// LogsCommand, if set, returns the command that prints a worker's logs.
	LogsCommand func(worker string) string
	Log         *log.Logger // if set, hears of each attempt
}

// ErrKilled is the reason to give Abort when the user has asked for it.
var ErrKilled = errors.New("the job was killed")

// A Master is safe for concurrent use.
type Master struct {
	Config
	output  commit.Output
	start   time.Time
	changed chan struct{} // Demand may have grown
	ended   chan struct{} // the scheduler has ended
	told    chan struct{} // clients may hear the final status

	clients, connected sync.WaitGroup // open connections of clients, and of workers

	mu        sync.Mutex
	sched     *schedule.Scheduler // nil until the job is set up
	early     error               // an Abort from before that
	workers   map[string]*worker
	starting  int            // workers that have not yet called in
	stillborn int            // of those in a row that never did
	unfit     map[string]int // those in all, by node
	banned    int            // nodes, for that
	book      *book
	waiting   string
	endErr    error
	final     *report.Status
}

// New returns a Master that has not begun.
func New(c Config) *Master {
	return &Master{
		Config: c, start: time.Now(), book: newBook(c.Plan), workers: map[string]*worker{}, unfit: map[string]int{},
		output:  commit.Output{FS: c.FS, Dir: c.Plan.Output, Job: c.Plan.ID, Master: c.Number},
		changed: make(chan struct{}, 1), ended: make(chan struct{}), told: make(chan struct{}),
	}
}

// Run runs the job and returns its detailed final status. If ctx ends first, it
// returns nil and leaves the job for another master.
func (m *Master) Run(ctx context.Context) *report.Status {
	env := task.New(ctx, m.Plan.Conf, m.FS)
	sealed, err := m.setUp(env)
	if err == nil && !sealed {
		err = m.runTasks(ctx)
	}
	if err == nil {
		err = m.commit(env, sealed)
	}
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		err = m.abort(env, err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.final = m.conclude(err)
	return m.final
}

func (m *Master) runTasks(ctx context.Context) error {
	c := schedule.Config{
		Settings:     m.Plan.Settings,
		Nodes:        m.Nodes,
		Pin:          m.Pin,
		FirstAttempt: (m.Number - 1) * plan.AttemptsPerMaster,
	}
	for _, t := range m.Plan.Maps {
		c.Hosts = append(c.Hosts, t.Hosts)
	}
	m.mu.Lock()
	for r := range m.book.records {
		c.Done = append(c.Done, schedule.Done{Attempt: r.Attempt, Store: r.StoreID, Skipped: r.Skipped != nil})
	}
	m.sched = schedule.New(c)
	if m.early != nil {
		m.step(schedule.Abort{Err: m.early})
	}
	m.step(schedule.Tick{})
	for r := range m.book.records {
		if r.Store.Worker { // it went with the last master
			m.step(schedule.StoreLost{Store: r.StoreID})
		}
	}
	m.mu.Unlock()

	var wg sync.WaitGroup
	defer wg.Wait()
	running, stop := context.WithCancel(ctx)
	defer stop()
	wg.Go(func() { m.Pool.Run(running, m) })
	wg.Go(func() { m.keepJournal(ctx, running.Done()) })
	for ticks := time.Tick(500 * time.Millisecond); ; {
		select {
		case <-ticks:
			m.send(schedule.Tick{})
		case <-ctx.Done():
			m.Abort(ctx.Err())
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
	go func() { wg.Wait(); close(done) }()
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// Abort ends the job with err, unless its tasks are already done.
func (m *Master) Abort(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sched == nil {
		m.early = err
		return
	}
	m.step(schedule.Abort{Err: err})
}

func (m *Master) send(e schedule.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step(e)
}

// step needs m.mu.
func (m *Master) step(e schedule.Event) {
	if m.sched == nil { // news of a node, before any task has run
		return
	}
	for _, action := range m.sched.Step(time.Since(m.start), e) {
		switch a := action.(type) {
		case schedule.Start:
			w, as := m.workers[a.Worker], m.book.assign(a.Attempt)
			if m.Plan.Output != "" {
				as.Dir = m.output.AttemptDir(a.Attempt)
			}
			w.attempt = m.book.begin(a.Attempt, w)
			w.orders <- protocol.Order{Run: as}
		case schedule.Grant:
			m.workers[a.Worker].orders <- protocol.Order{Commit: true}
		case schedule.Stop:
			m.stop(m.workers[a.Worker])
		case schedule.Ended:
			if r := m.book.end(a.Attempt, a.Outcome); m.Log != nil && r.Failure != nil {
				m.Log.Printf("%s %s in %s: %v", r.Name, r.State, r.Worker, r.Failure)
			} else if m.Log != nil {
				m.Log.Printf("%s %s in %s after %v", r.Name, r.State, r.Worker, r.End.Sub(r.Start))
			}
		case schedule.Undone:
			m.book.undo(a.Attempt)
		case schedule.Skipped:
			m.book.skip(a.Attempt)
		case schedule.Ban:
			m.Pool.Ban(a.Node, a.Lift)
		case schedule.End:
			m.endErr = a.Err
			close(m.ended)
		}
	}
	if _, n, _ := m.sched.Demand(); n > m.starting {
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
}
