package schedule

import (
	"slices"
	"time"
)

const (
	// idleTime is how long an idle worker waits for work before its container goes back.
	idleTime = 3 * time.Second
	// minStraggle is the least age of an attempt that is worth copying.
	minStraggle = 5 * time.Second
)

func (s *Scheduler) tick() {
	s.newWork = true
	for _, st := range s.active {
		st.queue.stopAvoiding(s.now)
	}
	s.noteSated()
	s.expire()
	if s.ended {
		return
	}
	s.unblock()
	s.liftBans()
	s.speculate()
}

// expire retires the workers that have long been idle, or silent.
func (s *Scheduler) expire() {
	work := slices.ContainsFunc(s.active, func(st *stage) bool { return s.startable(st) > 0 })
	timeout := s.conf.Settings.Timeout
	for _, w := range s.sortedWorkers() {
		switch a := w.attempt; {
		case a == nil:
			if s.now-w.idleSince >= idleTime && !work && !s.keep(w) {
				s.retire(w, Killed)
			}
		case a.finished && a.task.granted != a: // it waits for us
		case timeout > 0 && s.now-a.heard > timeout:
			s.retire(w, TimedOut)
		}
	}
}

// speculate queues copies of attempts that a fresh one would overtake.
func (s *Scheduler) speculate() {
	if s.conf.Pin {
		return
	}
	copied := 0
	for _, a := range s.attempts {
		if len(a.task.running) > 1 || a.task.queued {
			copied++
		}
	}
	room := max(10, len(s.attempts)/10) - copied/2
	var slow []*attempt
	for _, w := range s.sortedWorkers() {
		if a := w.attempt; a != nil && len(slow) < room && s.straggles(a) {
			slow = append(slow, a)
		}
	}
	for _, a := range slow {
		s.avoid(a.task, a.worker.Node)
		a.task.stage.queue.push(a.task, s.now)
	}
}

func (s *Scheduler) straggles(a *attempt) bool {
	st := a.task.stage
	if !s.conf.Settings.Phases[st.kind].Speculate || st.queue.size > 0 || st.wins == 0 || !st.ready() {
		return false
	}
	if a.finished || len(a.task.running) > 1 {
		return false
	}
	usual, age := st.winTime/time.Duration(st.wins), s.now-a.started
	// At its pace so far, it needs age*(1-share)/share more.
	return age > max(2*usual, minStraggle) && float64(age)*(1-a.share) > float64(usual)*a.share
}
