package main

import (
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
