package master

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/task"
)

func TestOnlyMapsBesideTheirInputCountAsLocal(t *testing.T) {
	l, w := newAttemptLog(), new(worker)
	w.Host = "a"
	for i, hosts := range [][]string{{"b", "a"}, {"b"}, nil} {
		l.begin(plan.Attempt{Task: i}, w, plan.Task{Hosts: hosts})
	}
	if got := l.counters.Get(task.JobGroup, "DATA_LOCAL_MAPS"); got != 1 {
		t.Errorf("%d of the maps count as local, want 1", got)
	}
}

func TestLostOutputIsNotBlamedOnItsTask(t *testing.T) {
	m := finished(1, 1, 1, func(*run) {})
	m.attempts.fetchFailure = report.Failure{Cause: "connection refused"}
	f := m.explainTask(&schedule.TaskError{Tries: 3, Lost: true})
	if !strings.Contains(f.Summary, "was lost 3 times") || !strings.Contains(f.Cause, "connection refused") {
		t.Errorf("got %+v", f)
	}
}
