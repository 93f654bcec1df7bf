package mapreduce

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

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/cache"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Sampling is gomr.Sampling.
type Sampling struct {
	File      string
	Samples   int
	Splits    int
	Frequency float64
}

// Complete implements planner.Code. It finds the keys at which each partition of
// a total order begins.
func (j *Job[K, V]) Complete(env *task.Env, p *plan.Plan) error {
	n := p.Settings.Reduces
	if n < 2 || !j.Reducer.Ranged {
		return nil
	}
	encode, compare := j.Reducer.Sampler(env.Fail)
	var keys []record.SampledKey
	add := func(key K) { keys = append(keys, encode(key)) }
	if file := j.Reducer.Sampling.File; file != "" {
		env.Fail(readKeys(env, file, add))
		if err := env.Err(); err != nil {
			return fmt.Errorf("partition file: %w", err)
		}
		if err := checkCuts(file, keys, n, compare); err != nil {
			return err
		}
	} else {
		env.Fail(j.sample(env, p, add))
		if err := env.Err(); err != nil {
			return fmt.Errorf("sample the input: %w", err)
		}
		slices.SortFunc(keys, compare)
		keys = record.Quantiles(keys, n)
	}
	for _, key := range keys {
		p.Cuts = append(p.Cuts, key.Encoded)
	}
	return nil
}

func checkCuts(file string, cuts []record.SampledKey, n int, compare func(a, b record.SampledKey) int) error {
	if len(cuts) != n-1 {
		return fmt.Errorf("partition file %s has %d keys, and %d reducers need %d", file, len(cuts), n, n-1)
	}
	for i := 1; i < len(cuts); i++ {
		if compare(cuts[i-1], cuts[i]) >= 0 {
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
		}
		if err != nil {
			return err
		}
		add(key)
	}
}

// sample runs the mapper on some records of evenly spaced splits.
func (j *Job[K, V]) sample(env *task.Env, p *plan.Plan, add func(K)) error {
	scratch, err := cache.Scratch(p.Conf)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := cache.Localize(env.Context(), env.FS(), p.Cache, scratch); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(env.Context())
	defer cancel()
	apart := record.WithoutSides(task.New(ctx, p.Conf, env.FS())) // its counters are not the job's
	id := task.Identity{CacheDir: scratch, OutputDir: "file:" + path.Join("/", filepath.ToSlash(scratch), ".output")}

	s := j.Reducer.Sampling
	splits := spaced(p.Maps[0], cmp.Or(max(s.Splits, 0), 10))
	rng := rand.New(rand.NewPCG(1, 1)) // the same input gives the same parts
	for _, piece := range splits {
		left := (cmp.Or(max(s.Samples, 0), 100_000) + len(splits) - 1) / len(splits)
		how := record.Reading{Tally: new(tally.Tally), Sample: func() (use, more bool) {
			more = left > 0
			use = s.Frequency <= 0 || rng.Float64() < s.Frequency
			if use {
				left--
			}
			return use, more
		}}
		id.Partition = piece.Number
		env := attempt.Identify(apart, p.ID, plan.Attempt{}, id)
		attempt.ShowSplit(env, piece.Split)
		t := record.NewTask(env, piece.Split, func(key K, _ V) { add(key) })
		if err := j.Mapper.Run(piece.Mapper, t, how); err != nil {
			return failure.Explain(err)
		}
	}
	return nil
}

// spaced returns up to n of the tasks' splits, evenly spaced.
func spaced(tasks []plan.Task, n int) []plan.Split {
	var all, chosen []plan.Split
	for _, t := range tasks {
		all = append(all, t.Splits...)
	}
	n = min(n, len(all))
	for i := range n {
		chosen = append(chosen, all[i*len(all)/n])
	}
	return chosen
}
