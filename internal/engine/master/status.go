package master

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/journal"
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
func (m *Master) Records() []*journal.Record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.tasks.all()
}

func (m *Master) status(detail bool) *report.Status {
	s := &report.Status{
		Version:  report.Version,
		ID:       m.Plan.ID,
		Name:     m.Plan.Name,
		State:    report.Running,
		Start:    m.start,
		Now:      time.Now(),
		Waiting:  m.waiting,
		Counters: task.Counters{},
	}
	s.Counters.Merge(m.attempts.counters)
	m.addStages(s)
	if r := m.attempts.firstFailed; r != nil && r.Failure != nil {
		s.Retried = new(*r.Failure)
		s.Retried.Summary = m.tasks.name(r.id) + " failed, and is tried again"
	}
	if detail {
		m.addDetail(s)
	}
	return s
}

// maxShown bounds the attempts in a Status, which is stored and drawn whole.
const maxShown = 10_000

func (m *Master) addDetail(s *report.Status) {
	runs := m.attempts.runs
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
		s.Retried = nil // the job's failure says more
		s.State, s.Failure = report.Failed, m.explain(err)
		if errors.Is(err, report.ErrKilled) {
			s.State = report.Killed
		}
		return s
	}
	s.State, s.Progress = report.Succeeded, 1
	for _, r := range m.tasks.all() {
		if r.Skipped != nil {
			s.Skipped = append(s.Skipped, *r.Skipped)
		}
		name := [...]string{"MAP", "REDUCE"}[r.Attempt.Kind] + "_PHYSICAL_MEMORY_BYTES_MAX"
		if more := r.PeakMemory - s.Counters.Get(task.TaskGroup, name); more > 0 {
			s.Counters.Add(task.TaskGroup, name, more)
		}
	}
	s.Advice = m.advise()
	return s
}

func (m *Master) explain(err error) *report.Failure {
	f := *failure.Explain(err)
	if known, ok := errors.AsType[*report.Failure](err); ok {
		f = *known
	}
	if e, ok := errors.AsType[*schedule.StartError](err); ok {
		f = m.attempts.startFailure
		f.Summary = e.Error()
	}
	if e, ok := errors.AsType[*schedule.TaskError](err); ok {
		f = m.explainTask(e)
	}
	if e, ok := errors.AsType[*undoError](err); ok {
		if e.committed != "" {
			f.Cause += "\nThese outputs were committed all the same, and stay: " + e.committed
		}
		if e.cleanup != nil {
			f.Cause += fmt.Sprintf("\nand cleaning up failed, so remove the output yourself: %v", e.cleanup)
		}
	}
	return &f
}

func (m *Master) explainTask(e *schedule.TaskError) report.Failure {
	f := report.Failure{Cause: e.Error()}
	r, name := m.attempts.byID[e.Attempt], m.tasks.name(e.Attempt)
	if e.Lost {
		f = m.attempts.fetchFailure
		f.Summary = fmt.Sprintf("the output of %s was lost %d times: "+
			"check that the nodes can reach each other's shuffle port", name, e.Tries)
	} else {
		if r.Failure != nil {
			f = *r.Failure
		}
		f.Summary = fmt.Sprintf("%s gave up after %s", name, plural(e.Tries, "attempt"))
	}
	if r != nil && m.LogsCommand != nil {
		f.Logs = m.LogsCommand(r.Worker)
	}
	return f
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
