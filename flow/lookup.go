package flow

import (
	"fmt"
	"iter"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/internal/engine/tally"
)

// A Table is a small collection in memory, with one value for each key. A worker's
// tasks share it, so its values must not be changed.
type Table[K comparable, V any] struct {
	records []Pair[K, V]
	index   map[K]int
}

// Get returns a key's value, if it has one.
func (t *Table[K, V]) Get(key K) (value V, ok bool) {
	i, ok := t.index[key]
	if ok {
		value = t.records[i].Value
	}
	return value, ok
}

// Len returns the number of records.
func (t *Table[K, V]) Len() int { return len(t.records) }

// All yields the records, in the same order in every task.
func (t *Table[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, p := range t.records {
			if !yield(p.Key, p.Value) {
				return
			}
		}
	}
}

// Lookup is [Map] with all of a small collection at hand, such as exchange rates,
// the centres of clusters, or one total. A key that is in small twice fails the flow.
func Lookup[K, V any, S comparable, T, X, Y any](
	d Data[K, V], small Data[S, T], fn func(*gomr.Task[X, Y], K, V, *Table[S, T]) error,
) Data[X, Y] {
	in, side := d.use(), small.use()
	if in.flow == side.flow && in.flow.graph.ShareSource(in.node, side.node) { // d waits while small is made from it
		in.flow.refuseUnstorable(in)
	}
	open := func(r *run, s plan.Step, emit func(X, Y)) any {
		table, ok := held(r, s, func(input int) (*Table[S, T], error) { return loadTable[S, T](r, input) })
		if !ok {
			return func(K, V) {}
		}
		t := newTask(r, emit)
		return func(key K, value V) {
			if err := fn(t, key, value, table); err != nil {
				r.fail(s, err)
			}
		}
	}
	return add[X, Y](in.flow, dag.Node{Kind: dag.Lookup, Name: "lookup"}, op[X, Y]{open: open}, in, side)
}

// uncounted keeps a table's records out of the counters, which would otherwise
// depend on how many workers there are.
type uncounted struct{ record.Edges }

func (uncounted) Tally() *tally.Tally { return new(tally.Tally) }

func loadTable[K comparable, V any](r *run, input int) (*Table[K, V], error) {
	t := &Table[K, V]{index: map[K]int{}}
	var twice error
	err := eachStored(uncounted{r}, input, func(key K, value V) {
		if _, taken := t.index[key]; taken && twice == nil {
			twice = fmt.Errorf("the collection to look up in has the key %v twice: Fold it first, or use a Join", key)
		}
		t.index[key] = len(t.records)
		t.records = append(t.records, Pair[K, V]{key, value})
	})
	if err != nil {
		return nil, err
	}
	return t, twice
}
