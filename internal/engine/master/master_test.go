package master

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

// A script is a Pool and a Committer that notes what it is asked.
type script struct {
	run   func(*Master)
	calls []string
}

func (s *script) note(call string) error           { s.calls = append(s.calls, call); return nil }
func (s *script) Run(_ context.Context, m *Master) { s.run(m) }
func (s *script) Stop(string)                      {}
func (s *script) Ban(node string, _ bool)          { _ = s.note("ban " + node) }
func (s *script) SetupJob(*task.Env) error         { return s.note("set up") }
func (s *script) CommitTask(*task.Env) error       { return nil }
func (s *script) AbortTask(*task.Env) error        { return nil }
func (s *script) CommitJob(*task.Env) error        { return s.note("commit") }
func (s *script) AbortJob(*task.Env) error         { return s.note("abort") }

func (s *script) master(number int, journal string) *Master {
	ns := fsys.New(nil)
	p := &plan.Plan{
		Job:  plan.Job{Conf: conf.New(), Settings: plan.Settings{NodeFailures: 3}},
		Maps: slices.Repeat([]plan.Map{{Splits: make([]plan.Split, 1)}}, 2),
	}
	return New(Config{
		Plan:       p,
		FS:         ns,
		Pool:       s,
		Committers: []format.Committer{s},
		Number:     number,
		Nodes:      2,
		Journal:    &Journal{FS: ns, Dir: journal},
	})
}

func TestSuccessorKeepsWorkButNeverAnAbortedJobs(t *testing.T) {
	dir, s := t.TempDir(), &script{run: func(m *Master) { m.Abort(errors.New("first cause")) }}
	first := s.master(1, dir)
	first.book.unsaved = []*Record{{}}
	if err := first.save(t.Context(), entry{}); err != nil {
		t.Fatal(err)
	}
	s.master(2, dir).Run(t.Context())
	s.run = func(*Master) { t.Error("the third master ran tasks") }
	status := s.master(3, dir).Run(t.Context())
	if status.State != report.Failed || status.Failure.Cause != "first cause" ||
		!slices.Equal(s.calls, []string{"abort", "abort"}) {
		t.Errorf("got %+v after %q", status, s.calls)
	}
}

func TestWorkersThatCannotStart(t *testing.T) {
	fail := func(m *Master, from, to int) {
		for i := from; i < to; i++ {
			m.Starting(Worker{Worker: schedule.Worker{ID: fmt.Sprint(i), Node: "bad"}})
			m.Exited(fmt.Sprint(i), Exit{Cause: "noexec", Blame: true})
		}
	}
	s := &script{run: func(m *Master) {
		m.Starting(Worker{Worker: schedule.Worker{ID: "good", Node: "good"}})
		m.mu.Lock()
		m.workers["good"].starting = false
		m.mu.Unlock()
		fail(m, 0, 20)
		if _, n, _ := m.Demand(); n == 0 {
			t.Error("the job ended while a worker was running")
		}
		m.Exited("good", Exit{})
		fail(m, 20, 20+maxStillborn)
	}}
	status := s.master(1, t.TempDir()).Run(t.Context())
	if !strings.Contains(status.Failure.Error(), "could not start\n  cause:  noexec") ||
		!slices.Contains(s.calls, "ban bad") {
		t.Errorf("got %v after %q", status.Failure, s.calls)
	}
}
