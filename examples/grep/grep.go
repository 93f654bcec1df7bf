// Package grep counts the matches of a regular expression and lists them, the
// commonest first. It shows a driver that runs one job on the output of another.
package grep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/writable"
)

const usage = gomr.UsageError("IN OUT REGEX [GROUP]")

// Run runs both jobs. The regular expression is in Java's syntax.
func Run(ctx context.Context, client *gomr.Client, args []string, _ io.Writer) (err error) {
	if len(args) != 3 && len(args) != 4 {
		return usage
	}
	between := fmt.Sprint("grep-temp-", rand.Int32())
	query := query{Paths: gomr.Paths{In: split.Paths(args[0]), Out: between}, Regex: args[2]}
	if len(args) == 4 {
		if query.Group, err = strconv.Atoi(args[3]); err != nil {
			return fmt.Errorf("the group %q is not a number: %w", args[3], usage)
		}
	}

	fs := fsys.New(client.Conf)
	defer fs.Close()
	if _, err := fs.Stat(ctx, args[1]); err == nil { // The second job would say so only after the first had run.
		return fmt.Errorf("output directory %s already exists", args[1])
	}
	defer func() { err = errors.Join(err, fs.RemoveAll(context.WithoutCancel(ctx), between)) }()
	if _, err := search.Run(ctx, client, query); err != nil {
		return err
	}
	_, err = rank.Run(ctx, client, gomr.Paths{In: []string{between}, Out: args[1]})
	return err
}

type query struct {
	gomr.Paths
	Regex string
	Group int
}

// search writes each match and its count.
var search = gomr.Define("grep-search", func(_ *conf.Config, q query) (*gomr.Job, error) {
	pattern, err := java.ParsePattern(q.Regex, 0)
	if err != nil {
		return nil, err
	}
	if q.Group < 0 || q.Group > pattern.Matcher("").GroupCount() {
		return nil, fmt.Errorf("the regular expression has no group %d", q.Group)
	}
	matches := func(t *gomr.Task[string, int64], lines *gomr.Records[int64, string]) error {
		m := pattern.Matcher("")
		for _, line := range lines.All() {
			for m.Reset(java.Decode(line)); m.Find(); {
				if match, ok := m.Lookup(q.Group); ok {
					t.Emit(match, 1)
				}
			}
		}
		return nil
	}
	reduce := gomr.Reduce(sum, format.SequenceFileOutput[string, int64]{})
	reduce.Fold = func(a, b int64) int64 { return a + b }
	return gomr.NewJob(gomr.MapTask(format.Text{}, matches, q.In...), reduce, q.Out), nil
})

func sum(t *gomr.Task[string, int64], match string, counts *gomr.Values[string, int64]) error {
	var total int64
	for n := range counts.All() {
		total += n
	}
	t.Emit(match, total)
	return nil
}

// rank sorts the matches by falling count, into one file.
var rank = gomr.Define("grep-sort", func(c *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	c.Set("mapreduce.job.reduces", "1")
	reduce := gomr.Reduce(gomr.Identity[int64, string], nil)
	reduce.SortKey = (*writable.Key).Int64Desc
	return gomr.NewJob(gomr.Map(format.SequenceFile[string, int64]{}, swap, p.In...), reduce, p.Out), nil
})

func swap(t *gomr.Task[int64, string], match string, count int64) error {
	t.Emit(count, match)
	return nil
}
