package flow

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/internal/engine/tally"
)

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
		return copying(func(key K, value V) {
			if err := fn(t, key, value, table); err != nil {
				r.fail(s, err)
			}
		})
	}
	return add[X, Y](in.flow, dag.Node{Kind: dag.Lookup, Name: "lookup"}, op[X, Y]{open: open}, in, side)
}

// uncounted keeps a table's records out of the counters, which would otherwise
// depend on how many workers there are.
type uncounted struct{ record.Edges }

func (uncounted) Tally() *tally.Tally { return new(tally.Tally) }

func loadTable[K comparable, V any](r *run, input int) (*Table[K, V], error) {
	var records []Pair[K, V]
	err := eachStored(uncounted{r}, input, func(key K, value V) { records = append(records, Pair[K, V]{key, value}) })
	if err != nil {
		return nil, err
	}
	return newTable(records)
}
