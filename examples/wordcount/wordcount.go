// Package wordcount counts the words of text files, as Hadoop's WordCount does.
// It is the smallest complete job: a mapper, a reducer and a combiner.
package wordcount

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
)

// Job writes each word and its count. As a program, it is
//
//	func main() { gomr.Main(wordcount.Job) }
var Job = gomr.Define("word count", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	reduce := gomr.Reduce(sum, nil)
	reduce.Fold = func(a, b int32) int32 { return a + b }
	return gomr.NewJob(gomr.Map(format.Text{}, words, p.In...), reduce, p.Out), nil
})

func words(t *gomr.Task[string, int32], _ int64, line string) error {
	// Java replaces bytes that are not UTF-8, so the same output needs Decode.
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
