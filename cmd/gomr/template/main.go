// This program counts words: program [-D key=value] <in>... <out>
package main

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
)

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

var job = gomr.Define("count words", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	reduce := gomr.Reduce(sum, nil) // nil: text output
	reduce.Fold = func(a, b int32) int32 { return a + b }
	return gomr.NewJob(gomr.Map(format.Text{}, words, p.In...), reduce, p.Out), nil
})

func main() { gomr.Main(job) }
