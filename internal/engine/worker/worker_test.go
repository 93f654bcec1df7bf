package worker

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

type code func(*attempt.Attempt) error

func (c code) Run(a *attempt.Attempt) error { return c(a) }
func (code) Outputs() []commit.Output       { return nil }

// A fakeMaster is the other end of a worker's connection.
type fakeMaster struct {
	orders  chan protocol.Order
	reports chan protocol.Report
	ended   chan error
}

func (m *fakeMaster) Send(v any) error {
	m.reports <- v.(protocol.Report)
	return nil
}

func (m *fakeMaster) Receive(ptr any) error {
	order, ok := <-m.orders
	if !ok {
		return io.EOF
	}
	*ptr.(*protocol.Order) = order
	return nil
}

// begin starts a worker on an attempt that runs f, and writes in dirs.
func begin(t *testing.T, f code, dirs ...string) *fakeMaster {
	m := &fakeMaster{make(chan protocol.Order), make(chan protocol.Report, 100), make(chan error, 1)}
	welcome := protocol.Welcome{Job: &plan.Job{ID: "job_1_0001", Conf: conf.New()}}
	build := func(*plan.Job) (attempt.Code, error) { return f, nil }
	w := newWorker(Config{Dirs: []string{t.TempDir()}, Heartbeat: time.Second}, m, welcome, build)
	go func() { m.ended <- w.obey(t.Context()) }()
	m.orders <- protocol.Order{Run: &protocol.Assignment{Dirs: dirs}}
	return m
}

// settled waits until the worker has nothing to do, and returns its latest report.
func (m *fakeMaster) settled() (last protocol.Report) {
	synctest.Wait()
	for len(m.reports) > 0 {
		last = <-m.reports
	}
	return last
}

func (m *fakeMaster) stop(t *testing.T) {
	m.orders <- protocol.Order{Stop: true}
	if err := <-m.ended; err != nil {
		t.Error(err)
	}
}

func TestAttemptCommitsOnlyWhenTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := begin(t, func(*attempt.Attempt) error { return nil })
		defer m.stop(t)
		if r := m.settled(); r.State != protocol.Finished {
			t.Fatalf("before the order its state is %d", r.State)
		}
		m.orders <- protocol.Order{Commit: true}
		if r := m.settled(); r.State != protocol.Committed {
			t.Errorf("after the order its state is %d", r.State)
		}
	})
}

func TestFailedAttemptSaysWhyAndLeavesNothing(t *testing.T) {
	for want, f := range map[string]code{
		"bad record": func(*attempt.Attempt) error { return errors.New("bad record") },
		"oops":       func(*attempt.Attempt) error { panic("oops") },
		"Goexit": func(*attempt.Attempt) error {
			runtime.Goexit()
			return nil
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir := t.TempDir()
			m := begin(t, f, "file:"+filepath.ToSlash(dir))
			defer m.stop(t)
			if r := m.settled(); r.State != protocol.Failed || !strings.Contains(r.Failure.Cause, want) {
				t.Errorf("got %+v, want a failure with %q", r, want)
			}
			if _, err := os.Stat(dir); err == nil {
				t.Errorf("%s: the attempt's folder is still there", want)
			}
		})
	}
}

func TestWorkerBeatsUntilItLosesItsMaster(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := begin(t, func(a *attempt.Attempt) error {
			a.Env().SetStatus("busy")
			<-a.Env().Context().Done()
			return nil
		})
		time.Sleep(2 * time.Second)
		if r := m.settled(); r.State != protocol.Working || r.Status != "busy" {
			t.Errorf("its heartbeat is %+v", r)
		}
		close(m.orders)
		if err := <-m.ended; err == nil || m.settled().State != protocol.Failed {
			t.Errorf("the worker ended with %v, or its attempt went on", err)
		}
	})
}
