package gomr

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/runner/local"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Sampling says where a total order's ranges come from. Unless File is set, the
// client runs the mapper on a sample of the input and cuts the keys that it
// emits into equal parts. The zero value suits input in no particular order.
type Sampling struct {
	// File is a partition file of Hadoop's TotalOrderPartitioner: a SequenceFile
	// of ascending keys, one fewer than there are reducers.
	File string

	// Samples is how many input records to use; 100,000 if 0.
	Samples int
	// Splits is how many splits to draw them from; 10 if 0.
	Splits int
	// Frequency is the chance that a record is used; 1 if 0, which reads only
	// the start of each split. For input that is already sorted, lower it until
	// the sample reaches through the splits.
	Frequency float64
}

// cuts returns the sort keys at which each partition but the first begins.
func (j *typed[K, V]) cuts(env *task.Env, p *plan.Plan) ([]string, error) {
	n := p.Settings.Reduces
	if n < 2 || j.reducer.TotalOrder == nil {
		return nil, nil
	}
	l, s := mustLayout(j.reducer), *j.reducer.TotalOrder
	var keys []string
	add := func(key K) {
		sortKey, _, err := l.encodeKey(&key)
		env.Fail(err)
		keys = append(keys, strings.Clone(sortKey))
	}
	order := l.byteOrder(env.Fail)
	if order == nil {
		order = strings.Compare
	}
	if s.File != "" {
		if err := cmp.Or(readKeys(env, s.File, add), env.Err()); err != nil {
			return nil, fmt.Errorf("partition file: %w", err)
		}
		return keys, checkCuts(s.File, keys, n, order)
	}
	if err := cmp.Or(j.sample(env, p, s, add), env.Err()); err != nil {
		return nil, fmt.Errorf("sample the input: %w", err)
	}
	if len(keys) == 0 {
		return nil, nil
	}
	slices.SortFunc(keys, order)
	cuts := make([]string, n-1)
	for i := range cuts {
		cuts[i] = keys[min((2*(i+1)*len(keys)+n)/(2*n), len(keys)-1)]
	}
	return cuts, nil
}

func checkCuts(file string, cuts []string, n int, order func(a, b string) int) error {
	if len(cuts) != n-1 {
		return fmt.Errorf("partition file %s has %d keys, and %d reducers need %d", file, len(cuts), n, n-1)
	}
	for i := 1; i < len(cuts); i++ {
		if order(cuts[i-1], cuts[i]) >= 0 {
			return fmt.Errorf("partition file %s: key %d is not above the one before it", file, i+1)
		}
	}
	return nil
}

func readKeys[K any](env *task.Env, file string, add func(K)) error {
	info, err := env.FS().Stat(env.Context(), file)
	if err != nil {
		return err
	}

	r, err := format.SequenceFile[K, writable.Null]{}.Open(env, split.Split{Path: info.Path, Length: info.Size})
	if err != nil {
		return err
	}
	defer r.Close()
	for {
		key, _, err := r.Read()
		if err == io.EOF { // a wrapped EOF is some failure
			return nil
		} else if err != nil {
			return err
		}
		add(key)
	}
}

// sample runs the mapper on some records of evenly spaced splits.
func (j *typed[K, V]) sample(env *task.Env, p *plan.Plan, s Sampling, add func(K)) error {
	var all, chosen []plan.Split
	for _, m := range p.Maps {
		all = append(all, m.Splits...)
	}
	n := min(cmp.Or(max(s.Splits, 0), 10), len(all))
	for i := range n {
		chosen = append(chosen, all[i*len(all)/n])
	}
	cache, err := local.Scratch(p.Conf.Get("gomr.local.dir", ""))
	if err != nil {
		return err
	}
	defer os.RemoveAll(cache)
	if err := local.Localize(env.Context(), env.FS(), p.Cache, cache); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithValue(env.Context(), sideKey{}, new(sideFiles)))
	defer cancel()
	a := attempt.New(ctx, &attempt.Host{Job: &p.Job, FS: env.FS(), CacheDir: cache}, &protocol.Assignment{
		Splits: chosen,
		Dir:    "file:" + path.Join("/", filepath.ToSlash(cache), ".output"),
	})
	rng := rand.New(rand.NewPCG(1, 1)) // the same input gives the same parts
	for piece, env := range a.EachSplit() {
		left := (cmp.Or(max(s.Samples, 0), 100_000) + n - 1) / n
		from := &feed{a, func() (use, more bool) {
			more, use = left > 0, s.Frequency <= 0 || rng.Float64() < s.Frequency
			if use {
				left--
			}
			return use, more
		}}
		t := &Task[K, V]{Env: env, split: piece.Split, emit: func(key K, _ V) { add(key) }}
		if err := j.mapper.inputs[piece.Mapper].run(t, from); err != nil {
			return attempt.Explain(err)
		}
	}
	return nil
}
