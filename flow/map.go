package flow

import (
	"errors"
	"fmt"
	"path"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/record"
)

// Read returns what fn emits for each record of the paths, as [gomr.Map] does.
func Read[A, B, K, V any](
	f *Flow, in format.Input[A, B], fn func(*gomr.Task[K, V], A, B) error, paths ...string,
) Data[K, V] {
	return From(f, gomr.Map(in, fn, paths...))
}

// From returns the records of any Mapper, such as one of [gomr.MapTask].
func From[K, V any](f *Flow, mapper *gomr.Mapper[K, V]) Data[K, V] {
	m := (*record.Mapper[K, V])(mapper)
	n := dag.Node{Kind: dag.Read, Name: "read", Source: len(f.sources)}
	switch inputs := m.Inputs(); {
	case len(inputs) == 0:
		f.refuse(errors.New("the mapper has no input: make one with gomr.Map or gomr.MapTask"))
	case len(inputs[0].Paths) > 0:
		n.Name += " " + path.Base(inputs[0].Paths[0])
	}
	f.sources = append(f.sources, planner.Source{Inputs: m.Inputs(), Shuffled: true, Combined: true, Where: caller()})

	read := op[K, V]{run: func(r *run, s plan.Step, emit func(K, V)) error {
		for piece, env := range r.Splits() {
			t := record.NewTask(env, piece.Shown(), emit)
			err := m.Run(piece.Mapper, t, record.Reading{Tally: r.Tally(), Piece: &piece.Split})
			t.End()
			placed := env.Err() != nil || failure.IsPanic(err) // by a later step, or by the stack
			if e, ok := errors.AsType[*failure.InputError](err); ok && !placed {
				e.Err = r.at(s, e.Err)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
	// Files are read once, so inside a loop they are read outside it.
	loop := f.loop
	f.loop = nil
	defer func() { f.loop = loop }()
	return add[K, V](f, n, read)
}

// Map returns what fn emits for each record of d. It runs in the task that made the
// record, so it costs a call, and a copy of any slices, maps and pointers.
func Map[K, V, X, Y any](d Data[K, V], fn func(*gomr.Task[X, Y], K, V) error) Data[X, Y] {
	return stream(d, "map", func(r *run, s plan.Step, emit func(X, Y)) func(K, V) {
		t := newTask(r, emit)
		return copying(func(key K, value V) {
			if err := fn(t, key, value); err != nil {
				r.fail(s, err)
			}
		})
	})
}

// stream adds a step that handles records as they come.
func stream[K, V, X, Y any](
	d Data[K, V], name string, open func(r *run, s plan.Step, emit func(X, Y)) func(K, V),
) Data[X, Y] {
	in := d.use()
	step := op[X, Y]{open: func(r *run, s plan.Step, emit func(X, Y)) any { return open(r, s, emit) }}
	return add[X, Y](in.flow, dag.Node{Kind: dag.Map, Name: name}, step, in)
}

// Pass is the mapper that changes nothing.
func Pass[K, V any](t *gomr.Task[K, V], key K, value V) error {
	t.Emit(key, value)
	return nil
}

// Filter returns the records of d that keep accepts.
func (d Data[K, V]) Filter(keep func(K, V) bool) Data[K, V] {
	return stream(d, "filter", func(_ *run, _ plan.Step, emit func(K, V)) func(K, V) {
		return copying(func(key K, value V) {
			if keep(key, value) {
				emit(key, value)
			}
		})
	})
}

// Union returns the records of d and of more. A key's values reach a later reducer
// in that order, unless two of the collections come from one stage.
func (d Data[K, V]) Union(more ...Data[K, V]) Data[K, V] {
	inputs := []use{d.use()}
	for _, other := range more {
		inputs = append(inputs, other.use())
	}
	pass := op[K, V]{open: func(_ *run, _ plan.Step, emit func(K, V)) any { return emit }}
	return add[K, V](d.flow, dag.Node{Kind: dag.Map}, pass, inputs...)
}

// Write stores d in the folder dir, which must not exist unless the flow is to
// overwrite it. For an output that writes no files there, dir may be empty. A nil out
// is [format.TextOutput].
func (d Data[K, V]) Write(out format.Output[K, V], dir string) {
	in, f := d.use(), d.flow
	if out == nil {
		out = format.TextOutput[K, V]{}
	}
	if f.loop != nil {
		f.refuse(errors.New("a loop cannot write, since each round would write the same output: write what Iterate returns"))
	}
	index, folder := len(f.outputs), commit.NoFolder
	if dir != "" {
		folder = len(f.folders)
		f.folders = append(f.folders, planner.Folder{Dir: dir, Where: caller()})
	}
	output := commit.NewOutput("", folder, out)
	output.Where = caller()
	f.outputs = append(f.outputs, output)
	write := op[K, V]{open: func(r *run, s plan.Step, _ func(K, V)) any { return openOutput(r, s, index, out) }}
	add[K, V](f, dag.Node{Kind: dag.Write, Name: "write"}, write, in)
}

func openOutput[K, V any](r *run, s plan.Step, index int, out format.Output[K, V]) func(K, V) {
	base := ""
	if s.Tag != 0 {
		base = fmt.Sprint(r.Job().Settings.Basename, s.Tag)
	}
	w, err := record.Create(r, r.Env(), index, out, r.PartName(r.Env(), base))
	if err != nil {
		r.fail(s, err)
		return func(K, V) {}
	}
	r.atEnd(func() error { return r.at(s, w.Close()) })
	count := &r.Tally().ReduceOut
	return func(key K, value V) {
		count.Add(1)
		if err := w.Write(key, value); err != nil {
			r.fail(s, err)
		}
	}
}
