// Package terasort is the TeraSort benchmark: a job that makes rows of 100
// bytes, one that sorts them by their first ten, and one that checks the result.
// It shows a total order, and an output format.
package terasort

import (
	"bufio"
	"errors"
	"io"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/task"
)

const (
	rowSize = 100
	keySize = 10
)

var rows = format.FixedLength[string]{Length: rowSize}

// Sort leaves the rows in order from the first part to the last.
var Sort = gomr.Define("TeraSort", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	c.Set("dfs.replication", c.Get("mapreduce.terasort.output.replication", "1"))
	samples, errSamples := c.Int("mapreduce.terasort.partitions.sample", 100_000)
	splits, errSplits := c.Int("mapreduce.terasort.num.partitions", 10)
	reduce := gomr.Reduce(gomr.Identity[string, string], output{})
	reduce.TotalOrder = &gomr.Sampling{Samples: samples, Splits: splits}
	return gomr.NewJob(gomr.Map(rows, cut, p.In...), reduce, p.Out), errors.Join(errSamples, errSplits)
})

func cut(t *gomr.Task[string, string], _ int64, row string) error {
	t.Emit(row[:keySize], row[keySize:])
	return nil
}

// output is an output format that writes keys and values with nothing between.
type output struct{}

func (output) Check(_ *task.Env, dir string) error { return format.NeedFolder(dir) }

func (output) Create(env *task.Env, path string) (format.Writer[string, string], error) {
	file, err := env.FS().Create(env.Context(), path)
	if err != nil {
		return nil, err
	}
	return &writer{bufio.NewWriterSize(file, 256<<10), file}, nil
}

type writer struct {
	buffer *bufio.Writer
	file   io.Closer
}

func (w *writer) Write(key, value string) error {
	_, _ = w.buffer.WriteString(key) // A failure sticks.
	_, err := w.buffer.WriteString(value)
	return err
}

func (w *writer) Close() error { return errors.Join(w.buffer.Flush(), w.file.Close()) }
