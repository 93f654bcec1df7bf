package gomr

import (
	"errors"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/mapreduce"
	"github.com/gomr-project/gomr/internal/engine/record"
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
	// a key gives a secondary sort. Partition must then use only that part: with
	// several reducers, a job that has nothing to keep its groups whole is refused.
	SameGroup func(a, b K) bool

	// KeyClass and ValueClass name the Java class of K or V where that type is
	// any, for jobs that learn their types when they run.
	KeyClass, ValueClass string

	reduce mapreduce.Reduce[K, V]
}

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

// Reduce returns a Reducer that calls f for each key, in order. A nil out is
// [format.TextOutput].
func Reduce[K, V, X, Y any](f func(*Task[X, Y], K, *Values[K, V]) error, out format.Output[X, Y]) *Reducer[K, V] {
	return newReducer(eachGroup(f), out)
}

type groupsFunc[K, V, X, Y any] = func(*record.Task[X, Y], *record.Groups[K, V]) error

func allGroups[K, V, X, Y any](f func(*Task[X, Y], *Groups[K, V]) error) groupsFunc[K, V, X, Y] {
	return func(t *record.Task[X, Y], groups *record.Groups[K, V]) error {
		return f((*Task[X, Y])(t), (*Groups[K, V])(groups))
	}
}

func eachGroup[K, V, X, Y any](f func(*Task[X, Y], K, *Values[K, V]) error) groupsFunc[K, V, X, Y] {
	return func(t *record.Task[X, Y], groups *record.Groups[K, V]) error {
		for key, values, ok := groups.Next(); ok; key, values, ok = groups.Next() {
			if err := f((*Task[X, Y])(t), key, (*Values[K, V])(values)); err != nil {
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
	return newReducer(allGroups(f), out)
}

func newReducer[K, V, X, Y any](f groupsFunc[K, V, X, Y], out format.Output[X, Y]) *Reducer[K, V] {
	if out == nil {
		out = format.TextOutput[X, Y]{}
	}
	return &Reducer[K, V]{reduce: mapreduce.NewReduce(f, out)}
}

// Identity is the reducer that emits every record as it is, which is Hadoop's
// default. Use it as Reduce(Identity[K, V], out).
func Identity[K, V any](t *Task[K, V], _ K, values *Values[K, V]) error {
	for key, value := range values.Pairs() {
		t.Emit(key, value)
	}
	return nil
}

// inner returns the Reducer as the engine takes it, unless it contradicts itself.
func (r *Reducer[K, V]) inner() (*mapreduce.Reducer[K, V], error) {
	switch {
	case r == nil:
		return nil, errors.New("the job's Reducer is nil: for a job with none, use NewMapJob")
	case count(r.Fold != nil, r.Combine != nil, r.CombineTask != nil) > 1:
		return nil, errors.New("set only one of the Reducer's Fold, Combine and CombineTask")
	case r.SortKey != nil && r.Compare != nil:
		return nil, errors.New("set only one of the Reducer's SortKey and Compare")
	case r.Partition != nil && r.TotalOrder != nil:
		return nil, errors.New("set only one of the Reducer's Partition and TotalOrder")
	}
	inner := &mapreduce.Reducer[K, V]{Reduce: r.reduce, Shuffle: record.Shuffle[K, V]{
		Fold:       r.Fold,
		Partition:  r.Partition,
		SortKey:    r.SortKey,
		Compare:    r.Compare,
		SameGroup:  r.SameGroup,
		KeyClass:   r.KeyClass,
		ValueClass: r.ValueClass,
	}}
	if r.Combine != nil {
		inner.Combine, inner.Cheap = eachGroup(r.Combine), true
	}
	if r.CombineTask != nil {
		inner.Combine = allGroups(r.CombineTask)
	}
	if r.TotalOrder != nil {
		inner.Ranged, inner.Sampling = true, mapreduce.Sampling(*r.TotalOrder)
	}
	return inner, nil
}

func count(conditions ...bool) (n int) {
	for _, c := range conditions {
		if c {
			n++
		}
	}
	return n
}
