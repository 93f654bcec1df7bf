// Package schedule decides which attempt runs where, what is retried, and when
// a job is over. It is a pure state machine: events in, actions out, with no
// I/O and no clock.
//
// Reducers start when every map is done, and one that finds map output missing
// gives up its worker. So a reducer never holds a worker while it waits for a
// map, and a single worker can finish any job.
package schedule

import (
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// Config describes a job and where it runs.
type Config struct {
	Settings plan.Settings
	Hosts    [][]string // for each map, where its input is
	Nodes    int        // how many nodes could run it

	// Pin says that workers serve their own map output, so they must be kept.
	Pin bool

	// FirstAttempt and Done carry on from an earlier master.
	FirstAttempt int
	Done         []Done
}

// Done is a task that an earlier master saw finish.
type Done struct {
	Attempt plan.Attempt
	Store   string
	Skipped bool
}

// A Scheduler is one job's state. It is not safe for concurrent use.
type Scheduler struct {
	conf     Config
	phases   [2]*phase
	workers  map[string]*worker
	idle     []*worker
	attempts map[plan.Attempt]*attempt
	stored   map[string][]*task // finished maps, by store
	failures map[string]int     // by node
	banned   []string

	now       time.Duration
	lastStart time.Duration
	newWork   bool
	ended     bool
	actions   []Action
}

type worker struct {
	Worker
	attempt   *attempt
	idleSince time.Duration
}

type attempt struct {
	id             plan.Attempt
	task           *task
	worker         *worker
	started, heard time.Duration
	share          float64
	finished       bool // it waits for its grant, or has it
}

// New returns a Scheduler at time zero. Send it a Tick first: a job with no
// tasks ends there.
func New(c Config) *Scheduler {
	s := &Scheduler{
		conf: c, workers: map[string]*worker{}, attempts: map[plan.Attempt]*attempt{},
		stored: map[string][]*task{}, failures: map[string]int{},
	}
	for kind, n := range [...]int{plan.MapTask: len(c.Hosts), plan.ReduceTask: c.Settings.Reduces} {
		s.phases[kind] = newPhase(plan.Kind(kind), c.Settings.Phases[kind], n)
	}
	for i, hosts := range c.Hosts {
		s.phases[plan.MapTask].tasks[i].hosts = hosts
	}
	for _, d := range c.Done {
		p := s.phases[d.Attempt.Kind]
		s.win(&p.tasks[d.Attempt.Task], d.Attempt, d.Store)
		if d.Skipped {
			p.skipped++
		}
	}
	for _, p := range s.phases {
		for i := range p.tasks {
			if !p.tasks[i].settled {
				p.enqueue(&p.tasks[i])
			}
		}
	}
	return s
}

// Step takes an event that happened at time now, and returns what to do.
func (s *Scheduler) Step(now time.Duration, e Event) []Action {
	if s.ended {
		return nil
	}
	s.now, s.actions = now, nil
	before := s.phase()
	s.handle(e)
	if reduces := s.phases[plan.ReduceTask]; reduces.done() && (len(reduces.tasks) > 0 || s.phases[plan.MapTask].done()) {
		s.end(nil)
	}
	if s.newWork || s.phase() != before {
		s.newWork = false
		s.dispatch()
	}
	return s.actions
}

func (s *Scheduler) handle(e Event) {
	switch e := e.(type) {
	case Joined:
		if s.workers[e.Worker.ID] == nil {
			w := &worker{Worker: e.Worker}
			s.workers[w.ID] = w
			s.offer(w)
		}
	case Left:
		s.left(e)
	case Progressed:
		if a := s.attempts[e.Attempt]; a != nil {
			a.heard, a.share = s.now, e.Share
		}
	case Finished:
		if a := s.attempts[e.Attempt]; a != nil {
			a.heard, a.share, a.finished = s.now, 1, true
			s.grant(a.task)
		}
	case Committed:
		if a := s.attempts[e.Attempt]; a != nil && a.task.granted == a {
			s.committed(a)
		}
	case Failed:
		if a := s.attempts[e.Attempt]; a != nil {
			s.retire(a.worker, Errored)
		}
	case Missing:
		s.missing(e)
	case StoreLost:
		s.storeLost(e.Store)
	case Tick:
		s.tick()
	case Abort:
		s.end(e.Err)
	}
}

// Demand returns the kind of task that waits, how many do, and how many of
// those would be local on each host. The map is good until the next Step.
func (s *Scheduler) Demand() (kind plan.Kind, n int, hosts map[string]int) {
	p := s.phase()
	if s.ended {
		return p.kind, 0, nil
	}
	return p.kind, p.startable(), p.queuedOn
}

func (s *Scheduler) phase() *phase {
	if maps := s.phases[plan.MapTask]; !maps.done() {
		return maps
	}
	return s.phases[plan.ReduceTask]
}

func (s *Scheduler) do(a Action) { s.actions = append(s.actions, a) }

// offer finds work for a worker that has none, or lets it wait or go.
func (s *Scheduler) offer(w *worker) {
	w.idleSince = s.now
	if !s.place(w) {
		s.idle = append(s.idle, w)
	}
}

func (s *Scheduler) dispatch() {
	idle := s.idle
	s.idle = nil
	for _, w := range idle {
		if s.workers[w.ID] == w && !s.place(w) {
			s.idle = append(s.idle, w)
		}
	}
}

// place starts an attempt on an idle worker, or stops it, or reports false.
func (s *Scheduler) place(w *worker) bool {
	p := s.phase()
	if s.ended || p.done() {
		return false
	}
	if !w.Runs[p.kind] || slices.Contains(s.banned, w.Node) {
		if s.keep(w) {
			return false
		}
		s.retire(w, Killed) // its room may be what the waiting tasks need
		return true
	}
	t := p.pick(w)
	if t == nil || p.startable() == 0 {
		return false
	}
	p.dequeue(t)
	if t.started == plan.AttemptsPerMaster {
		s.end(&TaskError{
			Attempt: plan.Attempt{Kind: p.kind, Task: t.index, N: s.conf.FirstAttempt + t.started - 1},
			Tries:   t.started,
		})
		return true
	}
	a := &attempt{
		id:      plan.Attempt{Kind: p.kind, Task: t.index, N: s.conf.FirstAttempt + t.started},
		task:    t,
		worker:  w,
		started: s.now,
		heard:   s.now,
	}
	t.started++
	p.running++
	t.running = append(t.running, a)
	w.attempt, s.attempts[a.id], s.lastStart = a, a, s.now
	s.do(Start{w.ID, a.id})
	return true
}

// pinned reports whether a worker serves map output.
func (s *Scheduler) pinned(w *worker) bool { return s.conf.Pin && len(s.stored[w.Store]) > 0 }

func (s *Scheduler) keep(w *worker) bool { return w.Free || s.pinned(w) }

func (s *Scheduler) grant(t *task) {
	for _, a := range t.running {
		if t.granted == nil && a.finished {
			t.granted, a.heard = a, s.now
			s.do(Grant{a.worker.ID, a.id})
		}
	}
}

func (s *Scheduler) committed(a *attempt) {
	t, p := a.task, s.phases[a.id.Kind]
	s.close(a, Succeeded)
	p.wins++
	p.winTime += s.now - a.started
	s.win(t, a.id, a.worker.Store)
	for _, loser := range slices.Clone(t.running) {
		s.retire(loser.worker, Killed)
	}
	if s.conf.Settings.Reuse || s.pinned(a.worker) {
		s.offer(a.worker)
	} else {
		s.retire(a.worker, Killed)
	}
}

func (s *Scheduler) win(t *task, id plan.Attempt, store string) {
	p := s.phases[id.Kind]
	p.dequeue(t)
	p.settled++
	t.settled, t.won, t.winner, t.store = true, true, id, store
	if id.Kind == plan.MapTask && s.conf.Settings.Reduces > 0 {
		s.stored[store] = append(s.stored[store], t)
	}
}

// close ends an attempt and leaves its worker with none.
func (s *Scheduler) close(a *attempt, o Outcome) {
	t := a.task
	t.running = slices.DeleteFunc(t.running, func(other *attempt) bool { return other == a })
	if t.granted == a {
		t.granted = nil
	}
	p := s.phases[a.id.Kind]
	p.running--
	s.newWork = s.newWork || p.Limit > 0
	a.worker.attempt = nil
	delete(s.attempts, a.id)
	s.do(Ended{a.id, o})
}

func (s *Scheduler) end(err error) {
	if s.ended {
		return
	}
	s.ended = true
	for _, w := range s.sortedWorkers() {
		s.retire(w, Killed)
	}
	s.do(End{err})
}
