package master

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// advise returns what a finished job's numbers suggest changing.
func (m *Master) advise() []string {
	advice := []string{
		m.adviseSkew(), m.adviseSpills(), m.adviseSplits(), m.adviseMemory(plan.MapTask),
		m.adviseMemory(plan.ReduceTask),
	}
	return slices.DeleteFunc(slices.Concat(m.Notes, advice), func(s string) bool { return s == "" })
}

func (m *Master) adviseSkew() string {
	if len(m.tasks.stages) != 2 || m.tasks.stages[1].Steps != nil { // a flow's page shows each stage's
		return ""
	}
	var worst *journal.Record
	var most, total int64
	reducers := m.tasks.records[plan.ReduceTask]
	for _, r := range reducers {
		n := inputRecords(r.Counters())
		total += n
		if n > most {
			worst, most = r, n
		}
	}
	if len(reducers) < 2 || most < 100_000 || most < 3*(total-most)/int64(len(reducers)-1) {
		return ""
	}
	var keys []string
	for _, k := range worst.HotKeys {
		keys = append(keys, fmt.Sprintf("%q (%d)", k.Key, k.Records))
	}
	return fmt.Sprintf("reducer %d read %d%% of the records; its hottest keys are %s. Combine their values in the maps, "+
		"or spread them over several keys.",
		worst.Attempt.Task, 100*most/total, strings.Join(keys, ", "))
}

func (m *Master) adviseSpills() string {
	most := 0
	for _, r := range m.tasks.records[plan.MapTask] {
		most = max(most, r.Rewritten)
	}
	if most == 0 {
		return ""
	}
	return fmt.Sprintf("a map spilled %d times and had to merge its output. "+
		"Raise mapreduce.task.io.sort.mb (%d in effect, and at most a sixth of mapreduce.map.memory.mb), "+
		"or lower gomr.map.task.bytes.",
		most, m.Plan.Settings.Phases[plan.MapTask].SortBytes>>20)
}

func (m *Master) adviseSplits() string {
	var splits int64
	for _, t := range slices.Concat(m.Plan.Maps...) {
		splits += int64(len(t.Splits))
	}
	if splits == 0 {
		return "the input had nothing to read. Check its paths: files whose names begin with _ or . are left out."
	}
	if splits < 1000 || m.Plan.Length()/splits >= 1<<20 {
		return ""
	}
	return fmt.Sprintf("the input is %d splits of %s on average, and opening them costs more than reading them. "+
		"Merge small files, or raise the split size.",
		splits, report.Bytes(m.Plan.Length()/splits))
}

func (m *Master) adviseMemory(kind plan.Kind) string {
	var peak int64
	for _, r := range m.tasks.records[kind] {
		peak = max(peak, r.PeakMemory)
	}
	asked := m.Plan.Settings.Phases[kind].MemoryMB
	if peak == 0 || asked < 2*plan.ProcessMB || peak > int64(asked)<<20/4 {
		return ""
	}
	return fmt.Sprintf("no %s used more than %s of its %d MB. Lower mapreduce.%s.memory.mb, "+
		"and more tasks will fit in the queue.", kind, report.Bytes(peak), asked, kind)
}
