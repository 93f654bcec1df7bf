// Package inmapper counts the words between colons, and shows three ways for a
// mapper to combine its own records. They differ in when it emits its tally.
//
// In a job of your own, [gomr.InMapper] or [gomr.Reducer.Fold] does this for you,
// within a budget of memory.
package inmapper

import (
	"maps"
	"slices"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
)

type (
	task  = gomr.Task[string, int32]
	lines = gomr.Records[int64, string]
)

// PerRecord emits after each line, so it needs no memory but saves little. It has
// a combiner as well, and names its files as Hadoop's old API does.
var PerRecord = gomr.Define("inmapper-record", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	mapper := gomr.Map(format.Text{}, func(t *task, _ int64, line string) error {
		counts := tally{}
		counts.add(line)
		counts.flush(t)
		return nil
	}, p.In...)
	reduce := gomr.Reduce(sum, nil)
	reduce.Combine = sum
	job := gomr.NewJob(mapper, reduce, p.Out)
	job.OldAPI = true
	return job, nil
})

// PerTask emits once, at the end of the split. It saves the most, but all of the
// split's distinct words must fit in memory.
var PerTask = gomr.Define("inmapper-task", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	mapper := gomr.MapTask(format.Text{}, func(t *task, in *lines) error {
		counts := tally{}
		for _, line := range in.All() {
			counts.add(line)
		}
		counts.flush(t)
		return nil
	}, p.In...)
	return gomr.NewJob(mapper, gomr.Reduce(sum, nil), p.Out), nil
})

// Flushed emits at a threshold, here every second line, and at the end.
var Flushed = gomr.Define("inmapper-flush", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	mapper := gomr.MapTask(format.Text{}, func(t *task, in *lines) error {
		counts, n := tally{}, 0
		for _, line := range in.All() {
			counts.add(line)
			n++
			if n%2 == 0 {
				counts.flush(t)
			}
		}
		counts.flush(t)
		return nil
	}, p.In...)
	return gomr.NewJob(mapper, gomr.Reduce(sum, nil), p.Out), nil
})

type tally map[string]int32

func (c tally) add(line string) {
	for _, word := range java.Split(java.Decode(line), ":") {
		c[word]++
	}
}

// flush emits in order, because a Go map's own order changes from run to run.
func (c tally) flush(t *task) {
	for _, word := range slices.Sorted(maps.Keys(c)) {
		t.Emit(word, c[word])
	}
	clear(c)
}

func sum(t *task, word string, counts *gomr.Values[string, int32]) error {
	var total int32
	for n := range counts.All() {
		total += n
	}
	t.Emit(word, total)
	return nil
}
