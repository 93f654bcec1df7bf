// Package wordstats finds the mean, median and standard deviation of the length
// of words. It shows a driver that reads what its job wrote.
//
// As in Java, a word's length is its number of UTF-16 units.
package wordstats

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

var (
	meanJob = define("word mean", func(t *gomr.Task[string, int64], length int64) {
		t.Emit("length", length)
		t.Emit("count", 1)
	})
	deviationJob = define("word stddev", func(t *gomr.Task[string, int64], length int64) {
		t.Emit("length", length)
		t.Emit("square", length*length)
		t.Emit("count", 1)
	})
	medianJob = define("word median", func(t *gomr.Task[int32, int64], length int64) {
		t.Emit(int32(length), 1)
	})
)

// define returns a job that calls measure for each word, and sums what it emits.
func define[K any](name string, measure func(t *gomr.Task[K, int64], length int64)) *gomr.Def[gomr.Paths] {
	words := func(t *gomr.Task[K, int64], _ int64, line string) error {
		for word := range gomr.Fields(java.Decode(line)) {
			measure(t, int64(java.Length(word)))
		}
		return nil
	}
	return gomr.Define(name, func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
		reduce := gomr.Reduce(sum[K], format.TextOutput[K, int64]{Separator: "\t"})
		reduce.Fold = func(a, b int64) int64 { return a + b }
		return gomr.NewJob(gomr.Map(format.Text{}, words, p.In...), reduce, p.Out), nil
	})
}

func sum[K any](t *gomr.Task[K, int64], key K, values *gomr.Values[K, int64]) error {
	var total int64
	for n := range values.All() {
		total += n
	}
	t.Emit(key, total)
	return nil
}

// Mean prints the mean length of the words in args[0], with args[1] as the job's output.
func Mean(ctx context.Context, client *gomr.Client, args []string, w io.Writer) error {
	sums, err := run[string](ctx, client, meanJob, args)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, "The mean is:", java.FormatDouble(float64(sums["length"])/float64(sums["count"])))
	return err
}

// StandardDeviation is like [Mean].
func StandardDeviation(ctx context.Context, client *gomr.Client, args []string, w io.Writer) error {
	sums, err := run[string](ctx, client, deviationJob, args)
	if err != nil {
		return err
	}
	count := float64(sums["count"])
	mean := float64(sums["length"]) / count
	variance := float64(sums["square"])/count - float64(mean*mean) // The conversion rounds as Java does.
	_, err = fmt.Fprintln(w, "The standard deviation is:", java.FormatDouble(math.Sqrt(variance)))
	return err
}

// Median is like [Mean]. Of two middle lengths it prints the lesser, as Hadoop does.
func Median(ctx context.Context, client *gomr.Client, args []string, w io.Writer) error {
	counts, err := run[int](ctx, client, medianJob, args)
	if err != nil {
		return err
	}
	var words, seen int64
	for _, n := range counts {
		words += n
	}
	for _, length := range slices.Sorted(maps.Keys(counts)) {
		seen += counts[length]
		if 2*seen >= words {
			_, err = fmt.Fprintln(w, "The median is:", length)
			break
		}
	}
	return err
}

// run runs a job and returns its sums.
func run[K comparable](
	ctx context.Context, client *gomr.Client, job *gomr.Def[gomr.Paths], args []string,
) (map[K]int64, error) {
	if len(args) != 2 {
		return nil, gomr.UsageError("IN OUT")
	}
	if _, err := job.Run(ctx, client, gomr.Paths{In: args[:1], Out: args[1]}); err != nil {
		return nil, err
	}
	fs := fsys.New(client.Conf)
	defer fs.Close()
	files, err := fs.List(ctx, args[1])
	if err != nil {
		return nil, err
	}
	env, sums := task.New(ctx, client.Conf, fs), make(map[K]int64)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "part-") {
			err = errors.Join(err, addSums(env, file.Path, sums))
		}
	}
	return sums, err
}

func addSums[K comparable](env *task.Env, path string, sums map[K]int64) error {
	part, err := format.Open(env, path) // It may be compressed.
	if err != nil {
		return err
	}
	defer part.Close()
	for in := bufio.NewReader(part); ; {
		var key K
		var n int64
		if _, err := fmt.Fscanln(in, &key, &n); err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("read %s: %w", path, err)
		}
		sums[key] += n
	}
}
