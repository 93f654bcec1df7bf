package master

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// advise returns what a finished job's numbers suggest changing.
func (b *book) advise() []string {
	advice := []string{
		b.adviseSkew(), b.adviseSpills(), b.adviseSplits(), b.adviseMemory(plan.MapTask),
		b.adviseMemory(plan.ReduceTask),
	}
	return slices.DeleteFunc(advice, func(s string) bool { return s == "" })
}

func (b *book) adviseSkew() string {
	var worst *Record
	var most, total int64
	reducers := b.tasks[plan.ReduceTask]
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

func (b *book) adviseSpills() string {
	most := 0
	for _, r := range b.tasks[plan.MapTask] {
		if r.Spills > r.Files { // only then was anything written twice
			most = max(most, r.Spills)
		}
	}
	if most == 0 {
		return ""
	}
	return fmt.Sprintf("a map spilled %d times and had to merge its output. "+
		"Raise mapreduce.task.io.sort.mb (%d in effect, and at most a sixth of mapreduce.map.memory.mb), "+
		"or lower gomr.map.task.bytes.",
		most, b.plan.Settings.Phases[plan.MapTask].SortBytes>>20)
}

func (b *book) adviseSplits() string {
	var splits int64
	for _, m := range b.plan.Maps {
		splits += int64(len(m.Splits))
	}
	if splits < 1000 || b.plan.Length()/splits >= 1<<20 {
		return ""
	}
	return fmt.Sprintf("the input is %d splits of %s on average, and opening them costs more than reading them. "+
		"Merge small files, or raise the split size.",
		splits, report.Bytes(b.plan.Length()/splits))
}

func (b *book) adviseMemory(kind plan.Kind) string {
	var peak int64
	for _, r := range b.tasks[kind] {
		peak = max(peak, r.PeakMemory)
	}
	asked := b.plan.Settings.Phases[kind].MemoryMB
	if peak == 0 || asked < 2*plan.ProcessMB || peak > int64(asked)<<20/4 {
		return ""
	}
	return fmt.Sprintf("no %s used more than %s of its %d MB. Lower mapreduce.%s.memory.mb, "+
		"and more tasks will fit in the queue.", kind, report.Bytes(peak), asked, kind)
}
