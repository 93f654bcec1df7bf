package master

import (
	"time"

	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/schedule"
)

// step gives the scheduler an event, and carries out what follows from it. Like
// every method in this file, it needs m.mu.
func (m *Master) step(e schedule.Event) {
	if m.sched == nil { // news of a node, before any task has run
		return
	}
	m.pending = append(m.pending, e)
	for len(m.pending) > 0 {
		e, m.pending = m.pending[0], m.pending[1:]
		for _, action := range m.sched.Step(time.Since(m.start), e) {
			m.act(action)
		}
	}
	if m.sched.Wants() {
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
}

func (m *Master) act(action schedule.Action) {
	switch a := action.(type) {
	case schedule.Start:
		m.startAttempt(m.workers[a.Worker], a.Attempt)
	case schedule.Grant:
		m.order(m.workers[a.Worker], protocol.Order{Commit: true})
	case schedule.Cancel:
		m.order(m.workers[a.Worker], protocol.Order{Cancel: true})
	case schedule.Stop:
		m.stop(m.workers[a.Worker])
	case schedule.Ended:
		m.endAttempt(a.Attempt, a.Outcome)
	case schedule.Free:
		m.free(m.tasks.stages[a.Stage])
	case schedule.Lost:
		m.tasks.lose(a.Attempt)
	case schedule.Skipped:
		m.skip(a.Attempt)
	case schedule.StageDone:
		m.stageDone(a.Stage)
	case schedule.Ban:
		m.Pool.Ban(a.Node, a.Lift)
	case schedule.End:
		m.endErr = a.Err
		close(m.ended)
	}
}

func (m *Master) startAttempt(w *worker, id plan.Attempt) {
	st, input := m.tasks.task(id)
	as := &protocol.Assignment{
		Attempt: id,
		Stage:   *st.Stage,
		Dirs:    m.commit.AttemptDirs(id),
		Splits:  input.Splits,
		Feeds:   m.tasks.feeds(st, input),
		Width:   len(st.Tasks),
	}
	as.Stage.Tasks = nil
	w.attempt = m.attempts.begin(id, w, input)
	w.attempt.heardOf = len(m.tasks.arrivals)
	if st.start.IsZero() {
		st.start = w.attempt.Start
	}
	m.order(w, protocol.Order{Run: as})
}

func (m *Master) endAttempt(id plan.Attempt, outcome schedule.Outcome) {
	st, input := m.tasks.task(id)
	r := m.attempts.byID[id]
	if outcome == schedule.Succeeded {
		m.settle(r.record())
	}
	m.attempts.end(r, outcome, input, m.Plan.Settings.Timeout)
	if outcome == schedule.Succeeded && st.whole() {
		m.sendUpdates() // at once, since this is what they were waiting for
	}
	switch {
	case m.Log == nil:
	case r.Failure != nil:
		m.Log.Printf("%s %s in %s: %v", r.Name, r.State, r.Worker, r.Failure)
	default:
		m.Log.Printf("%s %s in %s after %v", r.Name, r.State, r.Worker, r.End.Sub(r.Start))
	}
}

func (m *Master) skip(id plan.Attempt) {
	f := *m.attempts.byID[id].Failure
	f.Summary = m.tasks.name(id)
	if _, input := m.tasks.task(id); len(input.Splits) > 0 {
		f.Summary += ", which reads " + describe(input)
	}
	m.settle(&journal.Record{Attempt: id, Skipped: &f})
}

func (m *Master) settle(r *journal.Record) {
	m.tasks.settle(r)
	if m.Journal != nil {
		m.tasks.unsaved = append(m.tasks.unsaved, r)
	} else {
		m.noteSaved(r)
	}
}

// sendUpdates tells the attempts that are fetching of the tasks that have finished
// since they last heard.
func (m *Master) sendUpdates() {
	for r := range m.attempts.running {
		w := m.workers[r.Worker]
		if r.fetched || r.heardOf == len(m.tasks.arrivals) || w == nil {
			continue
		}
		st, _ := m.tasks.task(r.id)
		if update := m.tasks.updates(st, r.heardOf); update != nil {
			m.order(w, protocol.Order{Update: update})
		}
		r.heardOf = len(m.tasks.arrivals)
	}
}

func (m *Master) stageDone(id int) {
	st := m.tasks.stages[id]
	st.end = time.Now()
	m.plan(func() (plan.Change, error) {
		if err := meter.CheckBadRecords(st.counters[meter.Group]); err != nil {
			return plan.Change{}, err
		}
		return m.planner.Finished(id, m.tasks.written(st), st.counters)
	})
}

// plan passes the planner's answer on to the scheduler. A loop's condition is the
// user's code, so it may panic.
func (m *Master) plan(ask func() (plan.Change, error)) {
	var change plan.Change
	err := failure.Guard(func() (err error) {
		change, err = ask()
		return err
	})
	if err != nil {
		m.pending = append(m.pending, schedule.Abort{Err: err})
		return
	}
	planned := schedule.Planned{Free: change.Free}
	for _, st := range change.Stages {
		planned.Stages = append(planned.Stages, m.tasks.add(st))
	}
	m.pending = append(m.pending, planned)
}
