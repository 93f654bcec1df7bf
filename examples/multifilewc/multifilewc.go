// Package multifilewc counts words in many small files, which it reads as few
// splits. It shows one input format wrapping another.
package multifilewc

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
)

// Job writes each word and its count. An input may be a list with commas.
var Job = gomr.Define("MultiFileWordCount", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	var paths []string
	for _, list := range p.In {
		paths = append(paths, split.Paths(list)...)
	}
	input := format.Combined[int64, string]{Input: format.Text{}}
	reduce := gomr.Reduce(sum, nil)
	reduce.Combine = sum
	return gomr.NewJob(gomr.Map(input, words, paths...), reduce, p.Out), nil
})

func words(t *gomr.Task[string, int32], _ int64, line string) error {
	for word := range gomr.Fields(java.Decode(line)) {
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
