package flow

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/internal/runner"
	"github.com/gomr-project/gomr/task"
)

// A Flow is a graph that is being built.
type Flow struct {
	// Conf holds the job's settings, which the function given to [Define] may change.
	Conf *conf.Config

	// Prepare and Overwrite are as in [gomr.Job].
	Prepare   func(*task.Env) error
	Overwrite bool

	graph     dag.Graph
	operators []operator // by node
	sources   []planner.Source
	outputs   []commit.Output
	folders   []planner.Folder
	loop      *dag.Loop // that is being built
	errs      []error
}

// Data is a collection of records that a Flow will compute.
type Data[K, V any] struct {
	flow *Flow
	node int
}

// A Pair is a record as one value.
type Pair[K, V any] struct {
	Key   K
	Value V
}

// Define names a flow, under the rules of [gomr.Define]: the client, the master and
// each worker call build, so it must have no side effects.
func Define[P any](name string, build func(*Flow, P) error) *gomr.Def[P] {
	return (*gomr.Def[P])(runner.Define(runner.This, name, func(c *conf.Config, params P) (*planner.Program, error) {
		f := &Flow{Conf: c}
		if err := build(f, params); err != nil {
			return nil, err
		}
		return f.program()
	}))
}

func (f *Flow) program() (*planner.Program, error) {
	if len(f.graph) == 0 {
		return nil, errors.New("the flow has no steps: begin it with flow.Read")
	}
	if len(f.errs) > 0 {
		return nil, f.errs[0] // the rest may follow from it
	}
	for i := range f.folders {
		f.folders[i].Overwrite = f.Overwrite
	}
	settings.Reduces.Set(f.Conf, 1) // sizes decide, and 0 would mean that nothing is shuffled
	return &planner.Program{
		Code:    &code{Flow: f},
		Sources: f.sources,
		Sinks:   f.outputs,
		Folders: f.folders,
		Prepare: f.Prepare,
	}, nil
}

// caller returns the place in the user's code that is building a step.
func caller() string {
	pcs := make([]uintptr, 16)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, release.Module+"/flow.") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}

// refuse makes the flow fail before it starts, if err is not nil.
func (f *Flow) refuse(err error) {
	if err != nil {
		f.errs = append(f.errs, fmt.Errorf("%s: %w", caller(), err))
	}
}

// A use is a collection of any types that a step reads.
type use struct {
	flow *Flow
	node int

	// storable returns an error if the records cannot be kept between stages.
	storable func() error
}

func (d Data[K, V]) use() use {
	if d.flow == nil {
		panic(caller() + ": a flow.Data is used before it is made: a flow has no cycles but those of Iterate")
	}
	storable := func() error {
		_, err := record.NewStore[K, V]()
		return err
	}
	return use{d.flow, d.node, storable}
}

// add adds a step, and returns its records.
func add[K, V any](f *Flow, n dag.Node, op operator, inputs ...use) Data[K, V] {
	n.Where = caller()
	if n.Kind != dag.Exit {
		n.Loop = f.loop
	}
	for port, in := range inputs {
		if in.flow != f {
			f.refuse(errors.New("a collection of another flow is used"))
			continue
		}
		n.Inputs = append(n.Inputs, in.node)
		switch from := f.graph[in.node]; {
		case from.Loop == nil || from.Kind == dag.Exit:
			sorted := n.Kind == dag.Group || n.Kind == dag.Join
			if f.loop != nil && !sorted || n.Kind == dag.Lookup && port == 1 {
				f.refuseUnstorable(in)
			}
		case from.Loop != n.Loop:
			f.refuse(fmt.Errorf("the collection of %s is used outside its loop: use what Iterate returns", from.Where))
		}
	}
	f.graph = append(f.graph, n)
	f.operators = append(f.operators, op)
	return Data[K, V]{f, len(f.graph) - 1}
}

func (f *Flow) refuseUnstorable(in use) {
	if err := in.storable(); err != nil {
		f.refuse(fmt.Errorf("its records must be kept between stages, and cannot be: %w", err))
	}
}
