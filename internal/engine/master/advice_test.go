package master

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// finished returns a Master whose every task has succeeded, as fill describes.
func finished(maps, reduces int, length int64, fill func(*run)) *Master {
	p := newPlan(maps, reduces)
	p.Settings.Phases = [2]plan.Phase{{MemoryMB: 4096}, {MemoryMB: 1024}}
	for i := range maps {
		hosts := []string{fmt.Sprint("node", i%2000), fmt.Sprint("node", (i+1)%2000), fmt.Sprint("node", (i+2)%2000)}
		s := split.Split{Path: fmt.Sprint("hdfs://prod/warehouse/events/part-", i), Length: length, Hosts: hosts}
		p.Maps[0][i] = plan.Task{Hosts: hosts, Splits: []plan.Split{{Split: s}}}
	}
	m := New(Config{Plan: p, Job: new(script)})
	m.replay(nil)
	for kind, n := range []int{maps, reduces} {
		for i := range n {
			id, node := plan.Attempt{Kind: plan.Kind(kind), Task: i}, fmt.Sprint("node", i%2000)
			w := &worker{Worker: Worker{Worker: schedule.Worker{ID: fmt.Sprint("container", i), Node: node}}}
			r := m.attempts.begin(id, w, plan.Task{})
			r.store, r.counters = protocol.Store{Node: node}, task.Counters{}
			fill(r)
			m.endAttempt(id, schedule.Succeeded)
		}
	}
	return m
}

func TestMemoryOfALargeJob(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: a job of 100,000 maps")
	}
	m := finished(100_000, 2000, 1<<28, func(r *run) {
		for i := range 30 {
			r.counters.Add(task.TaskGroup, fmt.Sprint("COUNTER_", i), 1)
		}
	})
	s := m.conclude(nil)
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	// The collector lets the heap reach twice what is live, and the scheduler has its share.
	if stats.HeapAlloc > 300<<20 || s.Counters.Get(task.TaskGroup, "COUNTER_0") != 102_000 || len(s.Attempts) != maxShown {
		t.Errorf("%d MB are live, for %d attempts shown", stats.HeapAlloc>>20, len(s.Attempts))
	}
	runtime.KeepAlive(m)
}

func TestAdvice(t *testing.T) {
	healthy := func(r *run) {
		r.counters.Add(task.TaskGroup, "REDUCE_INPUT_RECORDS", 1e6)
		r.result = protocol.Result{PeakMemory: 2 << 30}
	}
	if advice := finished(1000, 4, 1<<27, healthy).advise(); len(advice) > 0 {
		t.Errorf("a healthy job got %q", advice)
	}
	if advice := finished(0, 4, 0, healthy).advise(); len(advice) != 1 || !strings.Contains(advice[0], "nothing to read") {
		t.Errorf("a job with no input got %q", advice)
	}
	got := strings.Join(finished(1000, 4, 100, func(r *run) {
		healthy(r)
		r.result = protocol.Result{
			Rewritten:  30,
			PeakMemory: 200 << 20,
			HotKeys:    []report.HotKey{{Key: "the", Records: 6e6}},
		}
		if r.id.Task == 2 {
			r.counters.Add(task.TaskGroup, "REDUCE_INPUT_RECORDS", 6e6)
		}
	}).advise(), "\n")
	for _, want := range []string{
		`reducer 2 read 70% of the records; its hottest keys are "the" (6000000)`,
		"spilled 30 times",
		"1000 splits of 100 B",
		"Lower mapreduce.map.memory.mb",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
