package schedule

import (
	"fmt"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

type step struct {
	second int
	event  Event
	want   string
}

func play(t *testing.T, hosts [][]string, steps []step) {
	t.Helper()
	s := New(Config{
		Hosts:    hosts,
		Nodes:    4,
		Settings: plan.Settings{Phases: [2]plan.Phase{{Attempts: 4}}, NodeFailures: 2, Reuse: true},
	})
	for _, step := range steps {
		if got := fmt.Sprint(s.Step(time.Duration(step.second)*time.Second, step.event)); got != step.want {
			t.Fatalf("%+v gave %s, want %s", step.event, got, step.want)
		}
	}
}

func join(id, node string) Event {
	return Joined{Worker{ID: id, Node: node, Host: node, Runs: [2]bool{true, true}}}
}

func TestWorkerTakesALocalTaskFirst(t *testing.T) {
	play(t, [][]string{{"a"}, {"b"}}, []step{
		{0, join("w1", "b"), "[{w1 m_000001_0}]"},
		{0, join("w2", "c"), "[{w2 m_000000_0}]"},
	})
}

func TestRetryWaitsForAnotherNodeButNotForEver(t *testing.T) {
	play(t, [][]string{nil}, []step{
		{0, join("w1", "a"), "[{w1 m_000000_0}]"},
		{0, Failed{}, "[{m_000000_0 failed} {w1}]"},
		{1, join("w2", "a"), "[]"},
		{2, Tick{}, "[]"},
		{4, Tick{}, "[{w2 m_000000_1}]"},
	})
}

func TestNodeThatKeepsFailingIsBanned(t *testing.T) {
	play(t, [][]string{nil, nil}, []step{
		{0, join("w1", "a"), "[{w1 m_000000_0}]"},
		{0, join("w2", "a"), "[{w2 m_000001_0}]"},
		{0, Left{"w1", true}, "[{m_000000_0 failed} {w1}]"},
		{0, Left{"w2", true}, "[{m_000001_0 failed} {w2} {a false}]"},
		{9, join("w3", "a"), "[{w3}]"},
		{9, join("w4", "b"), "[{w4 m_000000_1}]"},
	})
}

func TestSuccessorCountsTasksLeftOut(t *testing.T) {
	s := New(Config{
		Hosts:    make([][]string, 2),
		Done:     []Done{{Skipped: true}},
		Settings: plan.Settings{Phases: [2]plan.Phase{{Attempts: 1, FailedPercent: 50}}},
	})
	s.Step(0, join("w1", "a"))
	if actions := s.Step(0, Left{"w1", true}); actions[len(actions)-1].(End).Err == nil {
		t.Errorf("both tasks were left out: %v", actions)
	}
}
