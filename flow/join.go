package flow

import (
	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/writable"
)

// CoGroup returns what fn emits for each key of either side, with its values on
// each. One of those may be empty, and neither need fit in memory.
func CoGroup[K, A, B, X, Y any](
	left Data[K, A], right Data[K, B], fn func(*gomr.Task[X, Y], K, *gomr.Values[K, A], *gomr.Values[K, B]) error,
) Data[X, Y] {
	merge := func(_ *run, t *gomr.Task[X, Y]) mergeFunc[K, A, B] {
		return func(key K, as *record.Values[K, A], bs *record.Values[K, B]) error {
			return fn(t, key, (*gomr.Values[K, A])(as), (*gomr.Values[K, B])(bs))
		}
	}
	return pairUp(left, right, dag.Node{Kind: dag.Group, Name: "cogroup"}, merge, nil)
}

// Join returns what fn emits for each pair of records with equal keys. The pairs
// come in no particular order. Either side may be the small one, or neither.
func Join[K, A, B, X, Y any](left Data[K, A], right Data[K, B], fn func(*gomr.Task[X, Y], K, A, B) error) Data[X, Y] {
	return joiner[K, A, B, X, Y]{name: "join", both: fn}.join(left, right)
}

// LeftJoin is Join, and also calls fn with nil for each record on the left that has no match.
func LeftJoin[K, A, B, X, Y any](
	left Data[K, A], right Data[K, B], fn func(*gomr.Task[X, Y], K, A, *B) error,
) Data[X, Y] {
	return joiner[K, A, B, X, Y]{
		name:     "left join",
		both:     func(t *gomr.Task[X, Y], key K, a A, b B) error { return fn(t, key, a, &b) },
		leftOnly: func(t *gomr.Task[X, Y], key K, a A) error { return fn(t, key, a, nil) },
	}.join(left, right)
}

// FullJoin is Join, and also calls fn with nil for each record on either side that has no match.
func FullJoin[K, A, B, X, Y any](
	left Data[K, A], right Data[K, B], fn func(*gomr.Task[X, Y], K, *A, *B) error,
) Data[X, Y] {
	return joiner[K, A, B, X, Y]{
		name:      "full join",
		both:      func(t *gomr.Task[X, Y], key K, a A, b B) error { return fn(t, key, &a, &b) },
		leftOnly:  func(t *gomr.Task[X, Y], key K, a A) error { return fn(t, key, &a, nil) },
		rightOnly: func(t *gomr.Task[X, Y], key K, b B) error { return fn(t, key, nil, &b) },
	}.join(left, right)
}

// SemiJoin returns the records of d whose keys are in other.
func SemiJoin[K, A, B any](d Data[K, A], other Data[K, B]) Data[K, A] {
	return joiner[K, A, writable.Null, K, A]{name: "semi join", matched: Pass[K, A]}.join(d, keys(other))
}

// AntiJoin returns the records of d whose keys are not in other.
func AntiJoin[K, A, B any](d Data[K, A], other Data[K, B]) Data[K, A] {
	return joiner[K, A, writable.Null, K, A]{name: "anti join", leftOnly: Pass[K, A]}.join(d, keys(other))
}

func keys[K, V any](d Data[K, V]) Data[K, writable.Null] {
	return convert(d, func(key K, _ V) (K, writable.Null) { return key, writable.Null{} })
}

// A joiner is a kind of join. Those of its functions that it has no use for are nil.
type joiner[K, A, B, X, Y any] struct {
	name      string
	both      func(*gomr.Task[X, Y], K, A, B) error
	matched   func(*gomr.Task[X, Y], K, A) error // once, however many records it matches
	leftOnly  func(*gomr.Task[X, Y], K, A) error
	rightOnly func(*gomr.Task[X, Y], K, B) error
}

func (j joiner[K, A, B, X, Y]) join(left Data[K, A], right Data[K, B]) Data[X, Y] {
	// A task that sees only some of one side cannot tell that a record of the other has no match.
	someLeft, someRight := j.rightOnly == nil, j.leftOnly == nil && j.matched == nil
	n := dag.Node{Kind: dag.Join, Name: j.name, Splits: [2]bool{someLeft, someRight}}
	if new(record.Shuffle[K, A]).Hashable() {
		n.Holds = [2]bool{someRight, someLeft}
	}
	return pairUp(left, right, n, j.merge, func(r *run, s plan.Step, emit func(X, Y)) any {
		if s.Port == 0 {
			return copying(j.streamLeft(r, s, newTask(r, emit)))
		}
		return copying(j.streamRight(r, s, newTask(r, emit)))
	})
}

// A mergeFunc handles one key of two sorted inputs.
type mergeFunc[K, A, B any] = func(K, *record.Values[K, A], *record.Values[K, B]) error

// pairUp adds a step that reads two inputs sorted, or that may instead open as a stream.
func pairUp[K, A, B, X, Y any](
	left Data[K, A], right Data[K, B], n dag.Node,
	merge func(*run, *gomr.Task[X, Y]) mergeFunc[K, A, B],
	open func(r *run, s plan.Step, emit func(X, Y)) any,
) Data[X, Y] {
	inputs := []use{left.use(), right.use()}
	as, bs := new(record.Shuffle[K, A]), new(record.Shuffle[K, B])
	left.flow.refuseUnsorted(as.Check())
	left.flow.refuseUnsorted(bs.Check())
	sort := func(r *run, s plan.Step) any {
		if s.Port == 0 {
			return shuffle(r, s, as)
		}
		return shuffle(r, s, bs)
	}
	source := func(r *run, s plan.Step, emit func(X, Y)) error {
		f := merge(r, newTask(r, emit))
		located := func(key K, as *record.Values[K, A], bs *record.Values[K, B]) error { return r.at(s, f(key, as, bs)) }
		return r.eachPart(func(part int) error {
			lefts, err := record.NewGroups(r, as, 0, part)
			if err != nil {
				return err
			}
			rights, err := record.NewGroups(r, bs, 1, part)
			if err != nil {
				return err
			}
			return record.CoGroup(lefts, rights, located)
		})
	}
	return add[X, Y](left.flow, n, op[X, Y]{sort: sort, run: source, open: open}, inputs...)
}

// merge joins one key's values. Those on the left are held, on disk if they are
// many, and those on the right pass them once.
func (j joiner[K, A, B, X, Y]) merge(r *run, t *gomr.Task[X, Y]) mergeFunc[K, A, B] {
	const shareOfSortMemory = 4
	lefts := record.NewHeld[K, A](r.Sorting(nil, shareOfSortMemory))
	copyRight := gotype.Copier[B]()
	var key K
	var b B
	pair := func(a A) error { return j.both(t, key, a, copyRight(b)) }
	return func(k K, as *record.Values[K, A], bs *record.Values[K, B]) error {
		switch {
		case !bs.More():
			return each(t, k, as, j.leftOnly)
		case !as.More():
			return each(t, k, bs, j.rightOnly)
		case j.both == nil:
			return each(t, k, as, j.matched)
		}
		key = k
		err := lefts.Fill(as)
		for err == nil && t.Err() == nil {
			var ok bool
			if b, ok = bs.Next(); !ok {
				break
			}
			err = lefts.Each(pair)
		}
		return err
	}
}

// each calls fn, unless it is nil, for each value.
func each[K, V, X, Y any](
	t *gomr.Task[X, Y], key K, values *record.Values[K, V], fn func(*gomr.Task[X, Y], K, V) error,
) error {
	if fn == nil {
		return nil
	}
	for value := range values.All() {
		if err := fn(t, key, value); err != nil {
			return err
		}
	}
	return nil
}

// table returns the side of a join that is broadcast.
func table[K, V any](r *run, s plan.Step) (*record.Table[K, V], bool) {
	return held(r, s, func(input int) (*record.Table[K, V], error) {
		return record.LoadTable(r, new(record.Shuffle[K, V]), input, r.Parts(input))
	})
}

// streamLeft returns the inlet of the left side, when the right is in memory.
func (j joiner[K, A, B, X, Y]) streamLeft(r *run, s plan.Step, t *gomr.Task[X, Y]) func(K, A) {
	rights, ok := table[K, B](r, s)
	if !ok {
		return func(K, A) {}
	}
	copyLeft := gotype.Copier[A]()
	return func(key K, a A) {
		matches, err := rights.Find(key)
		switch {
		case err != nil:
		case matches == "" && j.leftOnly != nil:
			err = j.leftOnly(t, key, a)
		case matches != "" && j.matched != nil:
			err = j.matched(t, key, a)
		}
		for matches != "" && j.both != nil && err == nil {
			var b B
			if b, matches, err = rights.Cut(matches); err == nil {
				err = j.both(t, key, copyLeft(a), b)
			}
		}
		if err != nil {
			r.fail(s, err)
		}
	}
}

// streamRight returns the inlet of the right side of an inner join, when the left is in memory.
func (j joiner[K, A, B, X, Y]) streamRight(r *run, s plan.Step, t *gomr.Task[X, Y]) func(K, B) {
	lefts, ok := table[K, A](r, s)
	if !ok {
		return func(K, B) {}
	}
	copyRight := gotype.Copier[B]()
	return func(key K, b B) {
		matches, err := lefts.Find(key)
		for matches != "" && err == nil {
			var a A
			if a, matches, err = lefts.Cut(matches); err == nil {
				err = j.both(t, key, a, copyRight(b))
			}
		}
		if err != nil {
			r.fail(s, err)
		}
	}
}
