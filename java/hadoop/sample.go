package hadoop

import (
	"errors"
	"io"
	"math/rand/v2"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A Sampler is one of InputSampler's. With only Samples set it is SplitSampler, with only
// Frequency IntervalSampler, and with both RandomSampler.
type Sampler struct {
	Frequency float64
	Samples   int32
	Splits    int32 // the most that are read
}

// PartitionFile is TotalOrderPartitioner.getPartitionFile.
func PartitionFile(c *conf.Config) string {
	return c.Get("mapreduce.totalorderpartitioner.path", "_partition.lst")
}

// WritePartitionFile is InputSampler.writePartitionFile: it samples the keys of a job's
// input, and writes those that cut them into a range for each reducer.
func WritePartitionFile[K, V any](c *conf.Config, input format.Input[K, V], compare func(a, b K) int, s Sampler) {
	fs := FileSystemOf(c)
	env := task.New(driver.ctx, c.Clone(), fs.ns)
	splits := java.Must(input.Splits(env, JobOf(c).Paths().In))
	keys := sample(s, splits, func(part split.Split, yield func(K) bool) {
		r := java.Must(input.Open(env, part))
		defer func() { java.Check(r.Close()) }()
		for {
			key, _, err := r.Read()
			if errors.Is(err, io.EOF) || !yield(java.Must(key, err)) {
				return
			}
		}
	})
	java.Sort(keys, compare)

	w := fs.CreateSequence(PartitionFile(c), java.Must(writable.For[K]()).Class(), writable.NullClass)
	defer w.Close()
	step, last := float32(len(keys))/float32(Reducers(c)), int32(-1)
	for i := range Reducers(c) - 1 {
		next := java.RoundFloat(step * float32(i+1))
		for last >= next && compare(keys[last], keys[next]) == 0 {
			next++
		}
		w.Append(keys[next], writable.Null{})
		last = next
	}
}

// sample returns some of the keys that read yields for the splits.
func sample[K any](s Sampler, splits []split.Split, read func(split.Split, func(K) bool)) (keys []K) {
	count, most, seen := min(int(s.Splits), len(splits)), int(s.Samples), 0
	random := s.Frequency > 0 && most > 0
	if random {
		rand.Shuffle(len(splits), func(i, j int) { splits[i], splits[j] = splits[j], splits[i] })
	}
	for i, part := range splits {
		if i >= count && (!random || len(keys) >= most) {
			break
		}
		read(part, func(key K) bool {
			seen++
			switch {
			case s.Frequency == 0:
				keys = append(keys, key)
				return seen < (i+1)*(most/count)
			case !random:
				if float64(len(keys))/float64(seen) < s.Frequency {
					keys = append(keys, key)
				}
			case rand.Float64() > s.Frequency:
			case len(keys) < most:
				keys = append(keys, key)
			default: // so that later keys are no likelier to stay than earlier ones
				keys[rand.IntN(most)] = key
				s.Frequency *= float64(most-1) / float64(most)
			}
			return true
		})
	}
	return keys
}

// TotalOrder returns the ranges in the job's partition file. A job with one reducer needs none.
func TotalOrder(c *conf.Config) *gomr.Sampling {
	if Reducers(c) <= 1 {
		return nil
	}
	return &gomr.Sampling{File: PartitionFile(c)}
}
