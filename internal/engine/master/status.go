package master

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

// Status returns the job's state. With detail it has attempts and settings too.
func (m *Master) Status(detail bool) *report.Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.final != nil {
		return m.final
	}
	return m.status(detail)
}

// Records returns the settled tasks, maps first.
func (m *Master) Records() []*Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(m.book.records)
}

func (m *Master) status(detail bool) *report.Status {
	b := m.book
	s := &report.Status{
		Version: report.Version, ID: m.Plan.ID, Name: m.Plan.Name, State: report.Running,
		Start: m.start, Now: time.Now(), Waiting: m.waiting, Counters: task.Counters{},
	}
	s.Counters.Merge(b.totals)
	phases := [...]*report.Phase{plan.MapTask: &s.Maps, plan.ReduceTask: &s.Reduces}
	ahead := map[plan.Attempt]*run{} // each running task's furthest attempt
	for r := range b.running {
		phases[r.id.Kind].Running++
		if id := (plan.Attempt{Kind: r.id.Kind, Task: r.id.Task}); ahead[id] == nil || r.Progress > ahead[id].Progress {
			ahead[id] = r
		}
	}
	for _, r := range ahead {
		phases[r.id.Kind].Progress += r.Progress
		if b.tasks[r.id.Kind][r.id.Task] == nil {
			s.Counters.Merge(r.counters)
		}
	}
	for kind, p := range phases {
		p.Total, p.Done = len(b.tasks[kind]), b.done[kind]
		p.Progress = (p.Progress + float64(p.Done)) / float64(max(p.Total, 1))
	}
	if s.Maps.Total == 0 {
		s.Maps.Progress = 1
	}
	s.Progress = s.Maps.Progress
	if s.Reduces.Total > 0 {
		s.Progress = 0.7*s.Maps.Progress + 0.3*s.Reduces.Progress
	}
	if detail {
		m.addDetail(s)
	}
	return s
}

// maxShown bounds the attempts in a Status, which is stored and drawn whole.
const maxShown = 10_000

func (m *Master) addDetail(s *report.Status) {
	runs := m.book.runs
	if len(runs) > maxShown { // keep what went wrong, what is running, and the latest
		runs = slices.Clone(runs)
		slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(a.interest(), b.interest()) })
		runs = runs[len(runs)-maxShown:]
	}
	for _, r := range runs {
		a := r.Attempt
		if a.Failure != nil {
			a.Failure = new(*a.Failure) // Exited may yet add to it
		}
		s.Attempts = append(s.Attempts, a)
	}
	s.Settings = m.Plan.Conf.Redacted()
	for key, value := range s.Settings {
		s.Settings[key] = report.Clip(value, 2000)
	}
}

func (r *run) interest() int {
	switch {
	case r.Failure != nil:
		return 2
	case r.End.IsZero():
		return 1
	}
	return 0
}

// conclude returns the final status of a job that ended with err.
func (m *Master) conclude(err error) *report.Status {
	s := m.status(true)
	s.Waiting = ""
	if err != nil {
		s.State, s.Failure = report.Failed, m.explain(err)
		if errors.Is(err, ErrKilled) {
			s.State = report.Killed
		}
		return s
	}
	s.State, s.Progress, s.Maps.Progress, s.Maps.Done = report.Succeeded, 1, 1, s.Maps.Total
	for r := range m.book.records {
		if r.Skipped != nil {
			s.Skipped = append(s.Skipped, *r.Skipped)
		}
		name := [...]string{"MAP", "REDUCE"}[r.Attempt.Kind] + "_PHYSICAL_MEMORY_BYTES_MAX"
		if more := r.PeakMemory - s.Counters.Get(task.TaskGroup, name); more > 0 {
			s.Counters.Add(task.TaskGroup, name, more)
		}
	}
	s.Advice = m.book.advise()
	return s
}

func (m *Master) explain(err error) *report.Failure {
	f := *attempt.Explain(err)
	if known, ok := errors.AsType[*report.Failure](err); ok {
		f = *known
	}
	if e, ok := errors.AsType[*schedule.TaskError](err); ok {
		r := m.book.byID[e.Attempt]
		switch {
		case e.Lost:
			f = *m.book.lastMissing
			f.Summary = fmt.Sprintf("the output of %s was lost %d times: "+
				"check that the nodes can reach each other's shuffle port", m.book.name(e.Attempt), e.Tries)
		case r.Failure != nil:
			f = *r.Failure
			fallthrough
		default:
			f.Summary = fmt.Sprintf("%s gave up after %s", m.book.name(e.Attempt), plural(e.Tries, "attempt"))
		}
		if r != nil && m.LogsCommand != nil {
			f.Logs = m.LogsCommand(r.Worker)
		}
	}
	if e, ok := errors.AsType[*cleanupError](err); ok {
		f.Cause += fmt.Sprintf("\nand cleaning up failed, so remove the output yourself: %v", e.cleanup)
	}
	return &f
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
