package schedule

import (
	"slices"
	"time"
)

// avoidTime is how long a task waits for a node other than the one that failed it.
const avoidTime = 4 * time.Second

func (s *Scheduler) left(e Left) {
	if w := s.starting[e.Worker]; w != nil {
		delete(s.starting, w.ID)
		if e.Blame {
			s.failedToStart(w.Node, e.Silent)
		}
		return
	}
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
	if a == nil || a.task.settled || s.ended {
		return
	}
	if o != Killed {
		s.blame(a)
	}
	s.retry(a.task)
}

// cancel ends an attempt that is waiting for its input, and keeps its worker.
func (s *Scheduler) cancel(a *attempt) {
	s.close(a, Killed)
	s.do(Cancel{a.worker.ID})
	s.retry(a.task)
	s.offer(a.worker)
}

func (s *Scheduler) retry(t *task) {
	if t.settled || s.ended {
		return
	}
	s.grant(t)
	if len(t.running) == 0 {
		s.requeue(t)
	}
}

// avoid keeps a task that is about to be queued away from a node for a while.
func (s *Scheduler) avoid(t *task, node string) {
	if s.conf.Nodes > 1 {
		t.stage.queue.remove(t)
		t.avoid, t.avoidUntil = node, s.now+avoidTime
	}
}

// blame counts a failure against an attempt's task and node.
func (s *Scheduler) blame(a *attempt) {
	t := a.task
	t.failures++
	if t.failures >= s.conf.Settings.Phases[a.id.Kind].Attempts {
		s.giveUp(a)
		return
	}
	if t.failures == 1 {
		t.failedOn = a.worker.Node
	}
	// A task that fails on a second node is most likely at fault itself. Until then it
	// waits for another node and counts against this one, which would else use up its attempts.
	if t.failedOn != a.worker.Node {
		return
	}
	if len(t.running) == 0 {
		s.avoid(t, a.worker.Node)
	}
	s.strike(a.worker.Node)
}

func (s *Scheduler) giveUp(a *attempt) {
	t, st := a.task, a.task.stage
	// Some readers may have the output of a task that once succeeded, so all must.
	if t.won || (st.skipped+1)*100 > s.conf.Settings.Phases[st.kind].FailedPercent*len(st.tasks) {
		s.end(&TaskError{Attempt: a.id, Tries: t.failures})
		return
	}
	s.do(Skipped{a.id})
	s.skip(t)
	for _, other := range slices.Clone(t.running) {
		s.retire(other.worker, Killed)
	}
}
