package gomr

import (
	"errors"
	"fmt"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A Reducer is all that happens to a Mapper's records: how they are combined,
// partitioned, ordered and grouped, the function that reduces them, and where
// its output goes. Make one with [Reduce] or [ReduceTask], then set its fields.
//
// Set at most one of Fold, Combine and CombineTask; of Partition and TotalOrder;
// and of SortKey and Compare. [Def.Start] refuses more.
//
// The number of reducers is the setting mapreduce.job.reduces, 1 by default. At
// 0, the mappers' records go straight to the output.
type Reducer[K, V any] struct {
	// Fold is a combiner for values that join two at a time, as in a sum. It
	// must be associative. The reducer may get several folded values for a key.
	// It is the fastest combiner, above all for values that hold no pointers.
	Fold func(V, V) V

	// Combine shrinks a key's values before they leave the map. It sees each
	// key at least once, and may see its own output again. Where a split's
	// output is under 1 MB, it runs exactly once for each key of the split.
	// What it emits stays in the key's partition.
	Combine func(*Task[K, V], K, *Values[K, V]) error

	// CombineTask is Combine for many keys at once, all of one partition.
	CombineTask func(*Task[K, V], *Groups[K, V]) error

	// Partition picks a record's reducer, from 0 to n-1. The default is
	// Hadoop's HashPartitioner.
	Partition func(key K, value V, n int) int

	// TotalOrder partitions by ranges of keys instead, so that the part files
	// are in order from first to last.
	TotalOrder *Sampling

	// SortKey replaces K's own order: keys sort as the bytes that it adds.
	SortKey func(*writable.Key, K)

	// Compare replaces K's own order too. It is several times slower.
	Compare func(a, b K) int

	// SameGroup says whether two neighbours in the sort order go to one call of
	// the reducer. The default is whether they sort as equal. Grouping by part of
	// a key gives a secondary sort; Partition must then use only that part.
	SameGroup func(a, b K) bool

	// KeyClass and ValueClass name the Java class of K or V where that type is
	// any, for jobs that learn their types when they run.
	KeyClass, ValueClass string

	output any // a format.Output
	run    func(a *attempt.Attempt, env *task.Env, groups *Groups[K, V]) error
}

// Reduce returns a Reducer that calls f for each key, in order. A nil out is
// [format.TextOutput].
func Reduce[K, V, X, Y any](f func(*Task[X, Y], K, *Values[K, V]) error, out format.Output[X, Y]) *Reducer[K, V] {
	return ReduceTask(eachGroup(f), out)
}

func eachGroup[K, V, X, Y any](f func(*Task[X, Y], K, *Values[K, V]) error) func(*Task[X, Y], *Groups[K, V]) error {
	return func(t *Task[X, Y], groups *Groups[K, V]) error {
		for key, values, ok := groups.Next(); ok; key, values, ok = groups.Next() {
			if err := f(t, key, values); err != nil {
				return err
			}
		}
		return nil
	}
}

// ReduceTask returns a Reducer that calls f once in each reduce task, even one
// with no input. Java's setup and cleanup are the code before and after f's
// loop. A nil out is [format.TextOutput].
func ReduceTask[K, V, X, Y any](f func(*Task[X, Y], *Groups[K, V]) error, out format.Output[X, Y]) *Reducer[K, V] {
	if out == nil {
		out = format.TextOutput[X, Y]{}
	}
	return &Reducer[K, V]{output: out, run: func(a *attempt.Attempt, env *task.Env, groups *Groups[K, V]) error {
		return writeTo(a, env, out, &a.ReduceOut, func(t *Task[X, Y]) error {
			return groups.guard(func() error { return f(t, groups) })
		})
	}}
}

// Identity is the reducer that emits every record as it is, which is Hadoop's
// default. Use it as Reduce(Identity[K, V], out).
func Identity[K, V any](t *Task[K, V], _ K, values *Values[K, V]) error {
	for key, value := range values.Pairs() {
		t.Emit(key, value)
	}
	return nil
}

// check refuses a Reducer that contradicts itself or has types that cannot be sorted.
func (r *Reducer[K, V]) check() error {
	switch {
	case r.run == nil:
		return errors.New("a Reducer must be made by Reduce or ReduceTask")
	case count(r.Fold != nil, r.Combine != nil, r.CombineTask != nil) > 1:
		return errors.New("set only one of the Reducer's Fold, Combine and CombineTask")
	case r.SortKey != nil && r.Compare != nil:
		return errors.New("set only one of the Reducer's SortKey and Compare")
	case r.Partition != nil && r.TotalOrder != nil:
		return errors.New("set only one of the Reducer's Partition and TotalOrder")
	}
	_, err := newLayout(r)
	return err
}

func count(conditions ...bool) (n int) {
	for _, c := range conditions {
		if c {
			n++
		}
	}
	return n
}

// direct returns the Reducer's output for a job with no reducers, where it gets
// the mappers' types.
func (r *Reducer[K, V]) direct() (format.Output[K, V], error) {
	switch out := r.output.(type) {
	case format.Output[K, V]:
		return out, nil
	case format.Output[any, any]:
		return boxedOutput[K, V]{out}, nil
	}
	if text, ok := convert[format.TextOutput[K, V]](r.output); ok {
		return text, nil
	}
	return nil, fmt.Errorf("mapreduce.job.reduces is 0, but the output %T cannot take the mapper's %s and %s",
		r.output, typeName[K](), typeName[V]())
}
