package schedule

import (
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// A task is in exactly one of these states, but that a running one may also be
// queued, for a speculative copy:
//
//	settled   its result is in hand, or it was skipped
//	running   it has attempts
//	queued    it waits for a worker
//	parked    its output is gone, and so far no stage needs it again
type task struct {
	stage  *stage
	number int // within its kind
	hosts  []string

	settled, queued bool
	running         []*attempt
	granted         *attempt

	started, failures, losses int
	failedOn                  string // the node of its first failure
	lostOn                    string // the node that its output last could not be had from
	movedFromBusy             bool

	won    bool // some attempt has succeeded, though its output may be lost
	winner plan.Attempt
	store  string
	node   string // that the winner ran on

	avoid      string // a node to keep away from, until avoidUntil
	avoidUntil time.Duration
}

func (t *task) attempt(n int) plan.Attempt {
	return plan.Attempt{Kind: t.stage.kind, Task: t.number, N: n}
}

type stage struct {
	id      int
	kind    plan.Kind
	writes  bool
	parents []*stage
	tasks   []task
	queue   queue
	parked  []*task

	done   bool // StageDone has been sent
	needed bool // its unsettled tasks must run
	spent  bool // no stage that is yet to be planned will read it
	late   bool // its tasks start only when it is ready

	fetchedOn map[string]time.Duration // when an attempt on each node last got all of its input

	settled, skipped int
	lastWin          time.Duration
	wins             int
	winTime          time.Duration
}

func (st *stage) whole() bool { return st.settled == len(st.tasks) }

// ready reports whether all of a stage's input is there.
func (st *stage) ready() bool {
	return !slices.ContainsFunc(st.parents, func(p *stage) bool { return !p.whole() })
}

// early reports whether a stage that is not ready may start all the same, to fetch
// what is there while the last of its parents' tasks run.
func (s *Scheduler) early(st *stage) bool {
	if !s.conf.Overlap || st.late || s.contended() {
		return false
	}
	return !slices.ContainsFunc(st.parents, func(p *stage) bool {
		enough := p.settled > 0 && float64(p.settled) >= s.conf.Settings.Fetch.SlowStart*float64(len(p.tasks))
		return !p.whole() && (p.queue.size > 0 || p.done || !enough)
	})
}

// startable returns how many of a stage's tasks may start now.
func (s *Scheduler) startable(st *stage) int {
	if st.queue.size == 0 || !st.ready() && !s.early(st) {
		return 0
	}
	if limit := s.conf.Settings.Phases[st.kind].Limit; limit > 0 {
		return min(st.queue.size, limit-s.running[st.kind])
	}
	return st.queue.size
}

func (s *Scheduler) planned(e Planned) {
	s.unanswered--
	for _, spec := range e.Stages {
		s.addStage(spec)
	}
	for _, id := range e.Free {
		s.stages[id].spent = true
		s.changed = true
	}
	if s.unanswered == 0 && !slices.ContainsFunc(s.stages, func(st *stage) bool { return !st.done }) {
		s.end(nil)
	}
}

func (s *Scheduler) addStage(spec Stage) {
	st := &stage{id: len(s.stages), kind: spec.Kind, writes: spec.Writes, tasks: make([]task, len(spec.Hosts))}
	for _, id := range spec.Parents {
		st.parents = append(st.parents, s.stages[id])
	}
	for i, hosts := range spec.Hosts {
		st.tasks[i] = task{stage: st, number: len(s.tasks[st.kind]), hosts: hosts}
		s.tasks[st.kind] = append(s.tasks[st.kind], &st.tasks[i])
		st.parked = append(st.parked, &st.tasks[i])
	}
	s.stages = append(s.stages, st)
	s.noteSettled(st)
	s.changed = true
}

// noteSettled acts on a stage that may have become whole.
func (s *Scheduler) noteSettled(st *stage) {
	if !st.whole() {
		return
	}
	s.changed = true
	if !st.done {
		st.done = true
		s.unanswered++
		s.do(StageDone{st.id})
	}
}

// review works out which stages are needed, and queues or parks their tasks to
// match. A stage is needed until it is done, and after that while a needed stage
// that reads it has tasks left.
//
// Say that A feeds B and B feeds C, and a node that holds output of A and of B is
// lost while C runs. C is not done, so B is needed. B has lost a task, so A is
// needed too. Had B lost nothing, A's lost tasks would stay parked.
func (s *Scheduler) review() {
	for _, st := range s.stages {
		st.needed = !st.done
	}
	for _, st := range slices.Backward(s.stages) {
		for _, p := range st.parents {
			p.needed = p.needed || st.needed && !st.whole()
		}
	}
	was := s.active
	s.active = nil
	for _, st := range s.stages {
		if st.needed && !st.whole() {
			s.active = append(s.active, st)
			s.unpark(st)
		}
	}
	for _, st := range was {
		if !st.needed && !st.whole() {
			s.park(st)
		}
	}
	for _, st := range s.stages {
		if st.spent && st.writes && !st.needed && st.settled > st.skipped {
			s.free(st)
		}
	}
}

// free gives up a stage's output, as often as it has been rebuilt and read again.
func (s *Scheduler) free(st *stage) {
	s.do(Free{st.id})
	for i := range st.tasks {
		s.lose(&st.tasks[i])
	}
}

func (s *Scheduler) unpark(st *stage) {
	for _, t := range st.parked {
		if !t.settled {
			st.queue.push(t, s.now)
		}
	}
	st.parked = nil
}

// park gives up rebuilding output that no stage needs any more.
func (s *Scheduler) park(st *stage) {
	for i := range st.tasks {
		t := &st.tasks[i]
		if t.queued {
			st.queue.remove(t)
			st.parked = append(st.parked, t)
		}
		for _, a := range slices.Clone(t.running) {
			s.retire(a.worker, Killed)
		}
	}
}

// requeue finds a task that has no result a place to wait.
func (s *Scheduler) requeue(t *task) {
	if t.stage.needed {
		t.stage.queue.push(t, s.now)
	} else {
		t.avoid = ""
		t.stage.parked = append(t.stage.parked, t)
	}
	s.newWork = true
}

func (s *Scheduler) recovered(e Recovered) {
	t := s.tasks[e.Attempt.Kind][e.Attempt.Task]
	if e.Skipped {
		s.skip(t)
	} else {
		s.win(t, e.Attempt, e.Store, e.Store)
	}
}

func (s *Scheduler) win(t *task, id plan.Attempt, store, node string) {
	t.won, t.winner, t.store, t.node = true, id, store, node
	if t.stage.writes {
		s.stored[store] = append(s.stored[store], t)
	}
	s.settle(t)
}

func (s *Scheduler) skip(t *task) {
	t.stage.skipped++
	s.settle(t)
}

func (s *Scheduler) settle(t *task) {
	st := t.stage
	st.queue.remove(t)
	st.lastWin = s.now
	if !t.settled {
		t.settled = true
		st.settled++
	}
	s.noteSettled(st)
}

// lose notes that a task's output is gone, if it had any.
func (s *Scheduler) lose(t *task) {
	if s.ended || !t.settled || !t.won || !t.stage.writes {
		return
	}
	t.settled = false
	t.stage.settled--
	s.changed = true
	s.do(Lost{t.winner})
	s.requeue(t)
}

func (s *Scheduler) storeLost(store string) {
	for _, t := range s.stored[store] {
		if t.store == store {
			s.lose(t)
		}
	}
	delete(s.stored, store)
}
