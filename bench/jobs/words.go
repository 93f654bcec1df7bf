package main

import (
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
)

var withCombiner = gomr.Define("combine", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	reduce := gomr.Reduce(sum, nil)
	reduce.Combine = sum
	return gomr.NewJob(gomr.Map(format.Text{}, words, p.In...), reduce, p.Out), nil
})

var withoutCombiner = gomr.Define("plain", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	return gomr.NewJob(gomr.Map(format.Text{}, words, p.In...), gomr.Reduce(sum, nil), p.Out), nil
})

// slowCount stands for a job that calls a service for each record.
var slowCount = gomr.Define("sleep", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	pause, err := time.ParseDuration(c.Get("pause", "10ms"))
	slowly := func(t *gomr.Task[string, int32], offset int64, line string) error {
		time.Sleep(pause)
		return words(t, offset, line)
	}
	reduce := gomr.Reduce(sum, nil)
	reduce.Fold = func(a, b int32) int32 { return a + b }
	return gomr.NewJob(gomr.Map(format.Text{}, slowly, p.In...), reduce, p.Out), err
})

func words(t *gomr.Task[string, int32], _ int64, line string) error {
	for word := range gomr.Fields(line) {
		t.Emit(word, 1)
	}
	return nil
}

func sum(t *gomr.Task[string, int32], word string, counts *gomr.Values[string, int32]) error {
	var total int32
	for n := range counts.All() {
		total += n
	}
	t.Emit(word, total)
	return nil
}
