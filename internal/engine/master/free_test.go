package master

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/schedule"
)

func TestReducersInputIsDiscardedOnceJournalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLineage(t, false)
		m := New(Config{
			Plan: newPlan(1, 3), Job: l.script, FS: fsys.New(nil), Pool: pool{l.script}, Number: 1, Journal: l.journal(1),
		})
		if _, err := m.Journal.Take(t.Context()); err != nil {
			t.Fatal(err)
		}
		m.replay([]*journal.Record{{Result: protocol.Result{Written: make([]plan.Written, 1)}}})
		for id, node := range map[string]string{"a": "here", "b": "here", "c": "there"} {
			m.workers[id] = &worker{Worker: Worker{Worker: schedule.Worker{ID: id, Node: node}}, orders: newOutbox()}
		}
		m.settle(&journal.Record{Attempt: plan.Attempt{Kind: plan.ReduceTask, Task: 2}, End: time.Now()})
		time.Sleep(discardDelay)
		m.discard()
		if len(m.spent.parts) > 0 {
			t.Fatal("a successor would have had nothing to read")
		}

		if err := m.save(t.Context(), journal.Entry{}); err != nil {
			t.Fatal(err)
		}
		m.discard()
		m.discard()
		told := map[string][]int{}
		for _, w := range m.workers {
			m.stop(w)
			for order := range w.orders.all {
				told[w.Node] = append(told[w.Node], order.Discard...)
			}
		}
		if want := []int{2}; !slices.Equal(told["here"], want) || !slices.Equal(told["there"], want) {
			t.Errorf("the nodes were told to discard %v", told)
		}
	})
}

func TestStageIsFreedOnceItsReadersAreJournalled(t *testing.T) {
	l := newLineage(t, false)
	m := New(Config{
		Plan: newPlan(1, 1), Job: l.script, FS: fsys.New(nil), Pool: pool{l.script}, Number: 1, Journal: l.journal(1),
	})
	if _, err := m.Journal.Take(t.Context()); err != nil {
		t.Fatal(err)
	}
	m.replay([]*journal.Record{{Node: "here", Result: protocol.Result{Written: make([]plan.Written, 1)}}})
	m.settle(&journal.Record{Attempt: plan.Attempt{Kind: plan.ReduceTask}})
	m.free(m.tasks.stages[0])
	if len(m.spent.attempts) > 0 {
		t.Fatal("a successor would have had nothing to read")
	}

	if err := m.save(t.Context(), journal.Entry{}); err != nil {
		t.Fatal(err)
	}
	if got := m.spent.attempts["here"]; !slices.Equal(got, []plan.Attempt{{}}) || len(m.spent.unsaved) > 0 {
		t.Errorf("%v are to be freed, and %v still wait", got, m.spent.unsaved)
	}
}
