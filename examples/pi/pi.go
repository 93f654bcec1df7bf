// Package pi estimates π from the share of evenly spread points that fall inside
// a circle. It shows a job with no files at all: its input format makes up the
// splits, and its answer comes back in a counter.
package pi

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

const usage = gomr.UsageError("MAPS SAMPLES")

// Run takes the number of maps and of points for each, and prints the estimate.
func Run(ctx context.Context, client *gomr.Client, args []string, w io.Writer) error {
	if len(args) != 2 {
		return usage
	}
	maps, errMaps := strconv.ParseInt(args[0], 10, 32)
	samples, errSamples := strconv.ParseInt(args[1], 10, 64)
	if errMaps != nil || errSamples != nil || maps < 1 || maps > 1e6 || samples < 1 || samples > math.MaxInt64/4/maps {
		return fmt.Errorf("both must be whole numbers from 1 up, with at most a million maps: %w", usage)
	}
	fmt.Fprintf(w, "Number of Maps  = %d\nSamples per Map = %d\n", maps, samples)
	result, err := job.Run(ctx, client, ranges{maps, samples})
	if err != nil {
		return err
	}
	estimate := big.NewRat(4*result.Counters.Get("Points", "Inside"), maps*samples)
	_, err = fmt.Fprintln(w, "Estimated value of Pi is", estimate.FloatString(20))
	return err
}

var job = gomr.Define("QuasiMonteCarlo", func(_ *conf.Config, in ranges) (*gomr.Job, error) {
	return gomr.NewMapJob(gomr.Map(in, count), format.Discard[writable.Null, writable.Null]{}, ""), nil
})

func count(t *gomr.Task[writable.Null, writable.Null], first, n int64) error {
	xs, ys := newHalton(2, first), newHalton(3, first)
	var inside int64
	for i := range n {
		x, y := xs.next()-0.5, ys.next()-0.5
		if float64(x*x)+float64(y*y) <= 0.25 { // The conversions round as Java does.
			inside++
		}
		if i%(1<<24) == 0 {
			t.SetStatus(fmt.Sprintf("Generated %d samples.", i))
		}
	}
	t.Counter("Points", "Inside").Add(inside)
	return nil
}

// A halton counts in some base, and mirrors the digits about the point: in base
// 2 it gives 1/2, 1/4, 3/4, 1/8...
type halton struct {
	base    int64
	digits  [64]int64
	weights [65]float64 // 1, 1/base, 1/base²...
	value   float64
}

func newHalton(base, index int64) *halton {
	h := &halton{base: base}
	h.weights[0] = 1
	for i := range h.digits {
		h.weights[i+1] = h.weights[i] / float64(base)
		h.digits[i], index = index%base, index/base
		h.value += float64(float64(h.digits[i]) * h.weights[i+1])
	}
	return h
}

func (h *halton) next() float64 {
	for i := 0; ; i++ {
		h.value += h.weights[i+1]
		h.digits[i]++
		if h.digits[i] < h.base {
			return h.value
		}
		h.digits[i] = 0
		h.value -= h.weights[i]
	}
}

// ranges is an input format. Each split has one record: the index of its first
// point, and the number of points.
type ranges struct{ Maps, Samples int64 }

func (r ranges) Splits(*task.Env, []string) ([]split.Split, error) {
	splits := make([]split.Split, r.Maps)
	for i := range splits {
		splits[i] = split.Split{Path: "points", Start: int64(i) * r.Samples, Length: r.Samples}
	}
	return splits, nil
}

func (ranges) Open(_ *task.Env, s split.Split) (format.Reader[int64, int64], error) {
	return &reader{split: s}, nil
}

type reader struct {
	split split.Split
	done  bool
}

func (r *reader) Read() (first, n int64, err error) {
	if r.done {
		return 0, 0, io.EOF
	}
	r.done = true
	return r.split.Start, r.split.Length, nil
}

func (*reader) Progress() float64 { return 0 }
func (*reader) Close() error      { return nil }
