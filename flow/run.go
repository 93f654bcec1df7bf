package flow

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/base/gotype"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/split"
)

// An operator is a node's code, with its types hidden. An inlet is the func(K, V)
// that takes a step's records.
type operator interface {
	// source makes the records of a stage's first step.
	source(r *run, s plan.Step) error
	// inlet returns the inlet of a step that records stream through, or that shuffles them.
	inlet(r *run, s plan.Step) any

	store(r *run, s plan.Step) any
	load(r *run, s plan.Step) error
	types() string
}

// An op is an operator whose records are of types K and V. It has the functions
// that its kind of node needs.
type op[K, V any] struct {
	run  func(r *run, s plan.Step, emit func(K, V)) error
	open func(r *run, s plan.Step, emit func(K, V)) any
	sort func(r *run, s plan.Step) any
}

func (o op[K, V]) source(r *run, s plan.Step) error { return o.run(r, s, outlet[K, V](r, s)) }

func (o op[K, V]) inlet(r *run, s plan.Step) any {
	if s.Action == plan.Shuffle {
		return o.sort(r, s)
	}
	return o.open(r, s, outlet[K, V](r, s))
}

func (op[K, V]) types() string { return fmt.Sprint(reflect.TypeFor[K](), " ", reflect.TypeFor[V]()) }

func (op[K, V]) store(r *run, s plan.Step) any {
	store, err := record.NewStore[K, V]()
	if err != nil {
		r.fail(s, err)
		return func(K, V) {}
	}
	emit, flush := store.Collect(r, s.Output)
	r.atEnd(func() error {
		flush()
		return nil
	})
	return emit
}

func (op[K, V]) load(r *run, s plan.Step) error {
	emit := outlet[K, V](r, s)
	r.BeginPart(1)
	return eachStored(r, s.Inputs[0], emit)
}

func eachStored[K, V any](from record.Edges, input int, f func(K, V)) error {
	store, err := record.NewStore[K, V]()
	if err != nil {
		return err
	}
	return store.Each(from, input, f)
}

// A run is one attempt at a stage.
type run struct {
	*attempt.Attempt
	code   *code
	inlets map[int]any // by step
	ends   []func() error
}

func (r *run) run() error {
	first := r.Stage().Steps[0]
	source := r.code.operators[first.Node].source
	if first.Action == plan.Load {
		source = r.code.operators[first.Node].load
	}
	err := failure.Guard(func() error { return source(r, first) })
	r.Env().Fail(err) // so that the ends can tell
	// A step is opened after those that it feeds, so it ends before them.
	for _, end := range slices.Backward(r.ends) {
		r.Env().Fail(failure.Guard(end))
	}
	if err != nil { // it knows the record that was being handled
		return err
	}
	return r.Env().Err()
}

// atEnd has f called after the step's last record, whether or not the attempt has failed.
func (r *run) atEnd(f func() error) { r.ends = append(r.ends, f) }

// at adds a step's place in the user's code to its error.
func (r *run) at(s plan.Step, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", r.code.graph[s.Node].Where, err)
}

func (r *run) fail(s plan.Step, err error) { r.Env().Fail(r.at(s, err)) }

func (r *run) inlet(index int) any {
	if r.inlets[index] == nil {
		s := r.Stage().Steps[index]
		op := r.code.operators[s.Node]
		if s.Action == plan.Store {
			r.inlets[index] = op.store(r, s)
		} else {
			r.inlets[index] = op.inlet(r, s)
		}
	}
	return r.inlets[index]
}

// outlet returns the function that passes a step's records to each that follows it.
func outlet[K, V any](r *run, s plan.Step) func(K, V) {
	var next []func(K, V)
	for _, index := range s.Next {
		next = append(next, r.inlet(index).(func(K, V)))
	}
	if len(next) == 1 {
		return next[0]
	}
	return func(key K, value V) {
		for _, emit := range next {
			emit(key, value)
		}
	}
}

// copying gives an inlet that calls the user's code records of its own. Its changes
// to one, such as sorting a slice, must reach neither the step that emitted it nor
// another that reads it.
func copying[K, V any](inlet func(K, V)) func(K, V) {
	if !gotype.Refers(reflect.TypeFor[Pair[K, V]]()) {
		return inlet
	}
	copyKey, copyValue := gotype.Copier[K](), gotype.Copier[V]()
	return func(key K, value V) { inlet(copyKey(key), copyValue(value)) }
}

// shuffle returns the inlet of a step that writes an edge.
func shuffle[K, V any](r *run, s plan.Step, how *record.Shuffle[K, V]) func(K, V) {
	return record.NewPlainCollector(r, how, r.target(s)).Emit
}

// shuffleFolded is shuffle for records that are folded first. It is a function of its
// own so that the code for folding is compiled only for the types that need it.
func shuffleFolded[K, V any](r *run, s plan.Step, how *record.Shuffle[K, V]) func(K, V) {
	c := record.NewCollector(r, how, r.target(s))
	r.atEnd(func() error {
		defer c.Release()
		if r.Env().Err() == nil {
			c.Flush()
		}
		return nil
	})
	return c.Emit
}

func (r *run) target(s plan.Step) record.Target {
	return record.Target{
		Output:  s.Output,
		Parts:   r.Stage().Outputs[s.Output].Parts,
		Passes:  r.Job().Settings.CombinePasses,
		Scatter: true,
	}
}

// newTask returns what a step's function emits to.
func newTask[K, V any](r *run, emit func(K, V)) *gomr.Task[K, V] {
	t := record.NewTask(r.Env(), split.Split{}, emit)
	r.atEnd(func() error {
		t.End()
		return nil
	})
	return (*gomr.Task[K, V])(t)
}

// held returns what a step makes of the edge that it keeps in memory. A worker
// makes it once for all of its tasks.
func held[T any](r *run, s plan.Step, build func(input int) (T, error)) (_ T, ok bool) {
	key := heldKey{r.Edge(s.Inputs[0]), s.Node}
	if table, ok := r.code.held[key]; ok {
		return table.(T), true
	}
	table, err := build(s.Inputs[0])
	r.fail(s, err)
	if r.Env().Err() != nil {
		return table, false
	}
	if r.code.held == nil {
		r.code.held = map[heldKey]any{}
	}
	r.code.held[key] = table
	return table, true
}
