package schedule

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

const (
	// patience is how long a retry waits for a node other than the one where it failed.
	patience = 4 * time.Second
	// linger is how long an idle worker waits for work before its container goes back.
	linger = 3 * time.Second
	// stalled is how long work may wait with nothing running before bans are lifted.
	stalled = 30 * time.Second
	// minStraggle is the least age of an attempt that is worth copying.
	minStraggle = 5 * time.Second
)

func (s *Scheduler) left(e Left) {
	switch w := s.workers[e.Worker]; {
	case w == nil:
	case e.Blame:
		s.retire(w, Errored)
	default:
		s.retire(w, Killed)
	}
}

// retire stops a worker. Its attempt, if any, ends with outcome o.
func (s *Scheduler) retire(w *worker, o Outcome) {
	if s.workers[w.ID] != w {
		return
	}
	delete(s.workers, w.ID)
	a := w.attempt
	if a != nil {
		s.close(a, o)
	}
	s.do(Stop{w.ID})
	if s.conf.Pin {
		s.storeLost(w.Store)
	}
	if a != nil && !a.task.settled && !s.ended {
		if o != Killed {
			s.blame(a)
		}
		s.retry(a)
	}
}

func (s *Scheduler) retry(a *attempt) {
	t, p := a.task, s.phases[a.id.Kind]
	if t.settled || s.ended {
		return
	}
	s.grant(t)
	if len(t.running) == 0 {
		p.enqueue(t)
		s.newWork = true
	}
}

// blame counts a failure against an attempt's task and node.
func (s *Scheduler) blame(a *attempt) {
	t, p, node := a.task, s.phases[a.id.Kind], a.worker.Node
	t.failures++
	if t.failures >= p.Attempts {
		s.giveUp(a)
		return
	}
	// A second failure is most likely the task's own, so only a first one
	// waits for another node or counts against this one.
	if t.failures > 1 || s.conf.Nodes < 2 {
		return
	}
	if len(t.running) == 0 {
		p.dequeue(t)
		t.avoid, t.avoidUntil = node, s.now+patience
	}
	// If a third of the nodes fail, the fault is not theirs.
	s.failures[node]++
	if s.failures[node] == s.conf.Settings.NodeFailures && 3*len(s.banned) < s.conf.Nodes &&
		len(s.banned)+1 < s.conf.Nodes {
		s.banned = append(s.banned, node)
		s.do(Ban{Node: node})
	}
}

func (s *Scheduler) giveUp(a *attempt) {
	t, p := a.task, s.phases[a.id.Kind]
	// Some reducers may have read a map that once succeeded, so all must.
	if t.won || (p.skipped+1)*100 > p.FailedPercent*len(p.tasks) {
		s.end(&TaskError{Attempt: a.id, Tries: t.failures})
		return
	}
	p.dequeue(t)
	t.settled = true
	p.settled++
	p.skipped++
	s.do(Skipped{a.id})
	for _, other := range slices.Clone(t.running) {
		s.retire(other.worker, Killed)
	}
}

func (s *Scheduler) missing(e Missing) {
	a := s.attempts[e.Attempt]
	if a == nil {
		return
	}
	s.close(a, Killed)
	maps := s.phases[plan.MapTask]
	for _, id := range e.Maps {
		if t := &maps.tasks[id.Task]; t.settled && t.winner == id && !s.ended {
			t.losses++
			if t.losses > maps.Attempts {
				s.end(&TaskError{Attempt: id, Tries: t.losses, Lost: true})
			} else if s.conf.Nodes > 1 && !s.conf.Pin {
				t.avoid, t.avoidUntil = t.store, s.now+patience
			}
			s.undo(t)
		}
	}
	s.retry(a)
	if !s.ended {
		s.offer(a.worker)
	}
}

func (s *Scheduler) storeLost(store string) {
	for _, t := range s.stored[store] {
		if t.settled && t.store == store {
			s.undo(t)
		}
	}
	delete(s.stored, store)
}

func (s *Scheduler) undo(t *task) {
	if s.ended {
		return
	}
	maps := s.phases[plan.MapTask]
	t.settled = false
	maps.settled--
	maps.enqueue(t)
	s.newWork = true
	s.do(Undone{t.winner})
}

func (s *Scheduler) tick() {
	p := s.phase()
	p.relent(s.now)
	s.newWork = true
	copies := 0
	for _, w := range s.sortedWorkers() {
		switch a, timeout := w.attempt, s.conf.Settings.Timeout; {
		case a == nil:
			if s.now-w.idleSince >= linger && p.startable() == 0 && !s.keep(w) {
				s.retire(w, Killed)
			}
		case timeout > 0 && s.now-a.heard > timeout && (!a.finished || a.task.granted == a):
			s.retire(w, TimedOut)
		case len(a.task.running) > 1 || a.task.queued:
			copies++
		}
	}
	if len(s.attempts) == 0 && s.now-s.lastStart > stalled && !s.ended {
		for _, node := range s.banned {
			s.do(Ban{Node: node, Lift: true})
		}
		s.banned = nil
	}
	if p == s.phase() && p.Speculate && !s.conf.Pin && !s.ended && p.queued == 0 && p.wins > 0 {
		s.speculate(p, max(10, len(s.attempts)/10)-copies/2)
	}
}

// speculate queues up to n copies of attempts that a fresh one would overtake.
func (s *Scheduler) speculate(p *phase, n int) {
	usual := p.winTime / time.Duration(p.wins)
	for _, w := range s.sortedWorkers() {
		a := w.attempt
		if n <= 0 || a == nil || a.id.Kind != p.kind || a.finished || len(a.task.running) > 1 {
			continue
		}
		age := s.now - a.started
		// At its pace so far, it needs age*(1-share)/share more.
		if age > max(2*usual, minStraggle) && float64(age)*(1-a.share) > float64(usual)*a.share {
			if s.conf.Nodes > 1 {
				a.task.avoid, a.task.avoidUntil = w.Node, s.now+patience
			}
			p.enqueue(a.task)
			n--
		}
	}
}

// sortedWorkers fixes an order, so that a run can be replayed.
func (s *Scheduler) sortedWorkers() []*worker {
	return slices.SortedFunc(maps.Values(s.workers), func(a, b *worker) int { return strings.Compare(a.ID, b.ID) })
}
