package jobtest

import (
	"errors"
	"fmt"
	"io"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// counting is an input with no files: the numbers below To.
type counting struct{ To, Parts int64 }

func (c counting) Splits(*task.Env, []string) (splits []split.Split, _ error) {
	for i := range c.Parts {
		start, end := c.To*i/c.Parts, c.To*(i+1)/c.Parts
		splits = append(splits, split.Split{Path: "numbers", Start: start, Length: end - start, Hosts: []string{"localhost"}})
	}
	return splits, nil
}

func (counting) Open(_ *task.Env, s split.Split) (format.Reader[int64, writable.Null], error) {
	return &counter{Split: s}, nil
}

type counter struct {
	split.Split
	read int64
}

func (c *counter) Progress() float64 { return float64(c.read) / float64(c.Length) }
func (c *counter) Close() error      { return nil }

func (c *counter) Read() (int64, writable.Null, error) {
	if c.read == c.Length {
		return 0, writable.Null{}, io.EOF
	}
	c.read++
	return c.Start + c.read - 1, writable.Null{}, nil
}

// receipts is text output whose committer keeps a ledger beside the output
// folder, and at the end says in it whether every step was taken.
type receipts[K, V any] struct{ format.TextOutput[K, V] }

func outputDir(env *task.Env) string {
	return env.Conf().Get("mapreduce.output.fileoutputformat.outputdir", "")
}

func ledger(env *task.Env, name ...string) string {
	return fsys.Join(outputDir(env)+" ledger", name...)
}

func (receipts[K, V]) Check(env *task.Env, _ string) error {
	return env.FS().WriteFile(env.Context(), ledger(env, "checked"), nil)
}

func (receipts[K, V]) SetupJob(env *task.Env) error {
	return env.FS().WriteFile(env.Context(), ledger(env, "set up"), nil)
}

func (receipts[K, V]) CommitTask(env *task.Env) error {
	return env.FS().WriteFile(env.Context(), ledger(env, fmt.Sprint(env.Partition())), nil)
}

func (receipts[K, V]) AbortTask(*task.Env) error { return nil }

func (receipts[K, V]) AbortJob(env *task.Env) error {
	return env.FS().RemoveAll(env.Context(), ledger(env))
}

func (r receipts[K, V]) CommitJob(env *task.Env) error {
	entries, listErr := env.FS().List(env.Context(), ledger(env))
	reducers, confErr := env.Conf().Int("mapreduce.job.reduces", 1)
	if len(entries) != reducers+2 {
		return fmt.Errorf("the ledger has %d entries for %d reducers", len(entries), reducers)
	}
	return errors.Join(listErr, confErr, r.AbortJob(env),
		env.FS().WriteFile(env.Context(), fsys.Join(outputDir(env), "receipt"), []byte("every reducer committed\n")))
}
