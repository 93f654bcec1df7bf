// Package schedule decides which attempt runs where, what is retried, which nodes
// are shunned, and when a job is over. It is a pure state machine: events in,
// actions out, with no I/O and no clock.
//
// A job is stages, which the master adds as it learns of them. A stage's tasks run
// once its parents' are done, or a little before, to fetch meanwhile. An attempt
// that waits for input gives up its worker to the tasks that it waits for, so a
// single worker can finish any job.
package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// Config describes where a job runs.
type Config struct {
	Settings plan.Settings
	Nodes    int // how many nodes could run it

	// Pin says that workers serve their own output, so they must be kept.
	Pin bool
	// Overlap says that fetching takes time, so it is worth starting early.
	Overlap bool
	// FirstAttempt keeps attempts' numbers apart from those of earlier masters.
	FirstAttempt int
}

// A Scheduler is one job's state. It is not safe for concurrent use.
type Scheduler struct {
	conf Config

	stages     []*stage
	active     []*stage   // those that are needed and not whole, parents first
	tasks      [2][]*task // by kind
	unanswered int        // Planned events that are owed
	stored     map[string][]*task

	starting map[string]*worker
	workers  map[string]*worker
	idle     []*worker
	attempts map[plan.Attempt]*attempt
	running  [2]int

	health health
	share  share

	now     time.Duration
	changed bool // which stages are needed may have changed
	newWork bool // an idle worker may have something to do
	ended   bool
	actions []Action
}

type worker struct {
	Worker
	attempt           *attempt
	joined, idleSince time.Duration
	wanted            bool // by the cluster
}

type attempt struct {
	id             plan.Attempt
	task           *task
	worker         *worker
	started, heard time.Duration
	share          float64
	fetching       bool
	finished       bool           // it waits for its grant, or has it
	complaints     map[string]int // by store
}

// New returns a Scheduler at time zero, which awaits its first Planned.
func New(c Config) *Scheduler {
	return &Scheduler{
		conf:       c,
		unanswered: 1,
		stored:     map[string][]*task{},
		starting:   map[string]*worker{},
		workers:    map[string]*worker{},
		attempts:   map[plan.Attempt]*attempt{},
		health:     newHealth(),
	}
}

// Step takes an event that happened at time now, and returns what to do.
func (s *Scheduler) Step(now time.Duration, e Event) []Action {
	if s.ended {
		return nil
	}
	s.now, s.actions = now, nil
	s.handle(e)
	for (s.changed || s.newWork) && !s.ended {
		if s.changed {
			s.changed = false
			s.review()
			s.spreadIdle()
		}
		s.newWork = false
		s.dispatch()
	}
	return s.actions
}

func (s *Scheduler) handle(e Event) {
	switch e := e.(type) {
	case Planned:
		s.planned(e)
	case Recovered:
		s.recovered(e)
	case Launched:
		s.starting[e.Worker.ID] = &worker{Worker: e.Worker}
		s.share.replaced()
	case Joined:
		s.joined(e)
	case Left:
		s.left(e)
	case Wanted:
		s.wanted(e)
	case Progressed:
		if a := s.attempts[e.Attempt]; a != nil {
			a.heard, a.share = s.now, e.Share
		}
	case Fetched:
		if a := s.attempts[e.Attempt]; a != nil {
			s.fetched(a)
		}
	case Complained:
		s.complained(e)
	case Damaged:
		s.damaged(e)
	case Finished:
		if a := s.attempts[e.Attempt]; a != nil {
			a.heard, a.share = s.now, 1
			a.fetching, a.finished = false, true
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
	case StoreLost:
		s.storeLost(e.Store)
	case Tick:
		s.tick()
	case Abort:
		s.end(e.Err)
	}
}

// A Demand is the tasks of one kind that could use a new worker now.
type Demand struct {
	Count int
	Hosts map[string]int // how many of them would find their input on each host
}

// Wants reports whether there is any Demand.
func (s *Scheduler) Wants() bool {
	n := 0
	for _, st := range s.active {
		n += s.startable(st)
	}
	return !s.ended && n > len(s.starting)
}

// Demand returns the demand by kind, beyond the workers that are starting.
func (s *Scheduler) Demand() (demand [2]Demand) {
	if s.ended {
		return demand
	}
	starting := len(s.starting)
	for _, st := range s.active {
		n := s.startable(st)
		covered := min(n, starting)
		starting -= covered
		if n == covered {
			continue
		}
		d := &demand[st.kind]
		d.Count += n - covered
		if d.Hosts == nil {
			d.Hosts = map[string]int{}
		}
		for host, local := range st.queue.onHost {
			d.Hosts[host] += local
		}
	}
	return demand
}

func (s *Scheduler) do(a Action) { s.actions = append(s.actions, a) }

func (s *Scheduler) joined(e Joined) {
	w := s.starting[e.Worker]
	if w == nil {
		return
	}
	delete(s.starting, w.ID)
	s.workers[w.ID], w.joined = w, s.now
	s.health.started()
	s.offer(w)
}

// offer finds work for a worker that has none, or lets it wait or go.
func (s *Scheduler) offer(w *worker) {
	w.idleSince = s.now
	if s.changed || !s.place(w) { // after a change, Step offers every idle worker
		s.idle = append(s.idle, w)
	}
}

// spreadIdle orders the idle workers so that each node's first comes before any
// node's second. A stage of few tasks then does not crowd one node.
func (s *Scheduler) spreadIdle() {
	load := map[string]int{}
	for _, a := range s.attempts {
		load[a.worker.Node]++
	}
	rank := map[*worker]int{}
	for _, w := range s.idle {
		rank[w] = load[w.Node]
		load[w.Node]++
	}
	slices.SortStableFunc(s.idle, func(a, b *worker) int { return cmp.Compare(rank[a], rank[b]) })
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
	if s.ended {
		return false
	}
	shunned := w.wanted && !s.keep(w) || s.health.banned[w.Node]
	wrongSize := false
	for _, st := range s.active {
		switch {
		case shunned || s.startable(st) == 0:
		case !w.Runs[st.kind]:
			wrongSize = wrongSize || st.ready()
		default:
			if t := st.queue.pick(w); t != nil {
				s.start(t, w)
				return true
			}
		}
	}
	if (shunned || wrongSize) && !s.keep(w) {
		s.retire(w, Killed) // its room may be what the waiting tasks need
		return true
	}
	return false
}

func (s *Scheduler) start(t *task, w *worker) {
	st := t.stage
	st.queue.remove(t)
	st.queue.since = s.now
	if t.started == plan.AttemptsPerMaster {
		s.end(&TaskError{Attempt: t.attempt(s.conf.FirstAttempt + t.started - 1), Tries: t.started})
		return
	}
	a := &attempt{
		id:       t.attempt(s.conf.FirstAttempt + t.started),
		task:     t,
		worker:   w,
		started:  s.now,
		heard:    s.now,
		fetching: len(st.parents) > 0,
	}
	t.started++
	t.running = append(t.running, a)
	w.attempt = a
	s.attempts[a.id] = a
	s.running[st.kind]++
	s.do(Start{w.ID, a.id})
}

// pinned reports whether a worker serves output.
func (s *Scheduler) pinned(w *worker) bool {
	return s.conf.Pin && slices.ContainsFunc(s.stored[w.Store], func(t *task) bool {
		return t.settled && t.store == w.Store
	})
}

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
	t, st, w := a.task, a.task.stage, a.worker
	s.close(a, Succeeded)
	st.wins++
	st.winTime += s.now - a.started
	s.win(t, a.id, w.Store, w.Node)
	for _, loser := range slices.Clone(t.running) {
		s.retire(loser.worker, Killed)
	}
	if !s.pinned(w) && (!s.conf.Settings.Reuse || s.giveBack(w)) {
		s.retire(w, Killed)
	} else {
		s.offer(w)
	}
}

// close ends an attempt and leaves its worker with none.
func (s *Scheduler) close(a *attempt, o Outcome) {
	t := a.task
	t.running = slices.DeleteFunc(t.running, func(other *attempt) bool { return other == a })
	if t.granted == a {
		t.granted = nil
	}
	s.running[a.id.Kind]--
	s.newWork = s.newWork || s.conf.Settings.Phases[a.id.Kind].Limit > 0
	s.health.stalled = s.now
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

// sortedWorkers fixes an order, so that a run can be replayed.
func (s *Scheduler) sortedWorkers() []*worker {
	return slices.SortedFunc(maps.Values(s.workers), func(a, b *worker) int { return cmp.Compare(a.ID, b.ID) })
}
