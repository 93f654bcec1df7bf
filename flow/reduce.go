package flow

import (
	"fmt"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/writable"
)

// Reduce returns what fn emits for each key of d and its values. Those come in the
// order of the input, and need not fit in memory. Keys come in no particular order.
func Reduce[K, V, X, Y any](d Data[K, V], fn func(*gomr.Task[X, Y], K, *gomr.Values[K, V]) error) Data[X, Y] {
	return group(d, dag.Node{Name: "reduce"}, new(record.Shuffle[K, V]), eachGroup(fn))
}

// ReduceInOrder is Reduce with each key's values sorted by the bytes that order
// adds, and where those are equal, in the order of the input.
func ReduceInOrder[K, V, X, Y any](
	d Data[K, V], order func(*writable.Key, V), fn func(*gomr.Task[X, Y], K, *gomr.Values[K, V]) error,
) Data[X, Y] {
	return group(d, dag.Node{Name: "reduce in order"}, &record.Shuffle[K, V]{ValueOrder: order}, eachGroup(fn))
}

// Fold returns one record for each key, whose values are joined two at a time.
// That begins before the shuffle, so join must be associative.
func Fold[K, V any](d Data[K, V], join func(V, V) V) Data[K, V] {
	how := &record.Shuffle[K, V]{Fold: join}
	return groupBy(d, dag.Node{Name: "fold"}, how, shuffleFolded, record.FoldGroups[K](join))
}

// A Number is a type that [Sum] can add.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Sum is for [Fold].
func Sum[T Number](a, b T) T { return a + b }

// Distinct returns each different record of d once. V must be a type that could be a key.
func Distinct[K, V any](d Data[K, V]) Data[K, V] {
	type null = writable.Null
	whole := convert(d, func(key K, value V) (Pair[K, V], null) { return Pair[K, V]{key, value}, null{} })
	how := &record.Shuffle[Pair[K, V], null]{Fold: func(null, null) null { return null{} }}
	return groupBy(whole, dag.Node{Name: "distinct"}, how, shuffleFolded,
		func(t *record.Task[K, V], groups *record.Groups[Pair[K, V], null]) error {
			for p, _, ok := groups.Next(); ok; p, _, ok = groups.Next() {
				t.Emit(p.Key, p.Value)
			}
			return nil
		})
}

// convert adds a step that is part of another's work.
func convert[K, V, X, Y any](d Data[K, V], fn func(K, V) (X, Y)) Data[X, Y] {
	return stream(d, "", func(_ *run, _ plan.Step, emit func(X, Y)) func(K, V) {
		return func(key K, value V) { emit(fn(key, value)) }
	})
}

// A groupsFunc handles all the groups of one partition.
type groupsFunc[K, V, X, Y any] = func(*record.Task[X, Y], *record.Groups[K, V]) error

func eachGroup[K, V, X, Y any](fn func(*gomr.Task[X, Y], K, *gomr.Values[K, V]) error) groupsFunc[K, V, X, Y] {
	return func(t *record.Task[X, Y], groups *record.Groups[K, V]) error {
		for key, values, ok := groups.Next(); ok; key, values, ok = groups.Next() {
			if err := fn((*gomr.Task[X, Y])(t), key, (*gomr.Values[K, V])(values)); err != nil {
				return err
			}
		}
		return nil
	}
}

// group adds a step that reads d sorted.
func group[K, V, X, Y any](d Data[K, V], n dag.Node, how *record.Shuffle[K, V], fn groupsFunc[K, V, X, Y]) Data[X, Y] {
	return groupBy(d, n, how, shuffle, fn)
}

// groupBy is group with a choice of how the records are written.
func groupBy[K, V, X, Y any](
	d Data[K, V], n dag.Node, how *record.Shuffle[K, V],
	write func(*run, plan.Step, *record.Shuffle[K, V]) func(K, V), fn groupsFunc[K, V, X, Y],
) Data[X, Y] {
	in := d.use()
	in.flow.refuseUnsorted(how.Check())
	n.Kind = dag.Group
	return add[X, Y](in.flow, n, op[X, Y]{
		sort: func(r *run, s plan.Step) any { return write(r, s, how) },
		run: func(r *run, s plan.Step, emit func(X, Y)) error {
			t := (*record.Task[X, Y])(newTask(r, emit))
			return r.eachPart(func(part int) error {
				groups, err := record.NewGroups(r, how, 0, part)
				if err != nil {
					return err
				}
				return groups.Guard(func() error { return r.at(s, fn(t, groups)) })
			})
		},
	}, in)
}

// eachPart calls f for each of the task's partitions, until the attempt fails.
func (r *run) eachPart(f func(part int) error) error {
	n := r.Parts(0)
	for part := 0; part < n && r.Env().Err() == nil; part++ {
		r.BeginPart(n)
		if err := f(part); err != nil {
			return err
		}
	}
	return nil
}

func (f *Flow) refuseUnsorted(err error) {
	if err != nil {
		f.refuse(fmt.Errorf("its records cannot be shuffled: %w", err))
	}
}
