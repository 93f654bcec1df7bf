// Package mapreduce is the code of a plain job: a stage of maps, and perhaps one of
// reducers, with Hadoop's files and counters.
package mapreduce

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/record"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Job is a mapper, and either a Reducer or an output.
type Job[K, V any] struct {
	Mapper  *record.Mapper[K, V]
	Reducer *Reducer[K, V]
	Out     format.Output[K, V]

	outputs []commit.Output // the main one, and then the sides
}

// A Reducer is what happens to a mapper's records.
type Reducer[K, V any] struct {
	record.Shuffle[K, V]
	Sampling Sampling // if the Shuffle is Ranged
	Reduce[K, V]
}

// Reduce is a reducer's function and its output, with the output's types hidden.
type Reduce[K, V any] struct {
	output func(folder int) commit.Output
	run    func(a *attempt.Attempt, env *task.Env, groups *record.Groups[K, V]) error
}

// NewReduce returns the Reduce that calls f once in each task.
func NewReduce[K, V, X, Y any](
	f func(*record.Task[X, Y], *record.Groups[K, V]) error, out format.Output[X, Y],
) Reduce[K, V] {
	run := func(a *attempt.Attempt, env *task.Env, groups *record.Groups[K, V]) error {
		w, err := record.Create(a, env, 0, out, a.PartName(env, ""))
		if err != nil {
			return err
		}
		return record.WriteTo(w, env, split.Split{}, &a.Tally().ReduceOut, func(t *record.Task[X, Y]) error {
			return groups.Guard(func() error { return f(t, groups) })
		})
	}
	return Reduce[K, V]{func(folder int) commit.Output { return commit.NewOutput("", folder, out) }, run}
}

// Options is what a job has beside its typed parts.
type Options struct {
	Dir       string
	Overwrite bool
	OldAPI    bool
	Prepare   func(*task.Env) error
	Sides     []func(folder int) commit.Output
}

// Program presents the job to the engine.
func (j *Job[K, V]) Program(o Options) (*planner.Program, error) {
	inputs := j.Mapper.Inputs()
	switch {
	case len(inputs) == 0:
		return nil, errors.New("the job has no mapper: make one with Map or MapTask")
	case j.Out == nil && j.Reducer.run == nil:
		return nil, errors.New("a Reducer must be made by Reduce or ReduceTask")
	}
	p := &planner.Program{Code: j, Prepare: o.Prepare, MapOnly: j.Out != nil, OldAPI: o.OldAPI}
	folder := commit.NoFolder
	if o.Dir != "" {
		folder = 0
		p.Folders = []planner.Folder{{Dir: o.Dir, Overwrite: o.Overwrite}}
	}
	source := planner.Source{Inputs: inputs}
	if j.Out != nil {
		j.outputs = []commit.Output{commit.NewOutput("", folder, j.Out)}
	} else {
		j.outputs = []commit.Output{j.Reducer.output(folder)}
		source.Shuffled = len(o.Sides) == 0 && !j.Reducer.Ranged // ranges are sampled by split
		source.Combined = j.Reducer.Combines()
		source.Inexact = j.Reducer.MayBeInexact()
	}
	for _, side := range o.Sides {
		j.outputs = append(j.outputs, side(folder))
	}
	p.Sources, p.Sinks = []planner.Source{source}, j.outputs
	return p, record.CheckSides(j.outputs[1:])
}

// Check implements planner.Code.
func (j *Job[K, V]) Check(s plan.Settings) error {
	if s.Reduces == 0 {
		_, err := j.direct()
		return err
	}
	if err := j.Reducer.Check(); err != nil {
		return err
	}
	if s.Reduces > 1 && s.WholeGroups && !j.Reducer.KeepsGroups() {
		return fmt.Errorf("the Reducer has SameGroup, and nothing keeps a group in one of the %d reducers: "+
			"set its Partition to hash only the part of the key that SameGroup looks at", s.Reduces)
	}
	return nil
}

// Describe implements planner.Code.
func (j *Job[K, V]) Describe() string {
	about := fmt.Sprintf("to %s and %s", reflect.TypeFor[K](), reflect.TypeFor[V]())
	if r := j.Reducer; r != nil {
		about += fmt.Sprint(r.KeyClass, r.ValueClass, []bool{
			r.Fold != nil, r.Combine != nil, r.Cheap, r.Partition != nil,
			r.Ranged, r.SortKey != nil, r.Compare != nil, r.SameGroup != nil,
		})
	}
	return about
}

// Planner implements planner.Code.
func (*Job[K, V]) Planner(p *plan.Plan) plan.Planner { return plan.TwoStages{Plan: p} }

// Run implements planner.Code.
func (j *Job[K, V]) Run(a *attempt.Attempt) error {
	switch {
	case a.Stage().Kind == plan.ReduceTask:
		return j.reduce(a)
	case len(a.Stage().Outputs) > 0:
		return j.mapToShuffle(a)
	}
	return j.mapToOutput(a)
}

func (j *Job[K, V]) mapToShuffle(a *attempt.Attempt) error {
	s := a.Job().Settings
	to := record.Target{Parts: s.Reduces, Passes: s.CombinePasses, Cuts: a.Job().Cuts, WholeGroups: s.WholeGroups}
	c := record.NewCollector(a, &j.Reducer.Shuffle, to)
	defer c.Release()
	for s, env := range a.Splits() {
		err := record.WithSides(a, env, j.outputs, false, func(env *task.Env) error {
			t := record.NewTask(env, s.Shown(), c.Emit)
			defer t.End()
			return j.Mapper.Run(s.Mapper, t, record.Reading{Tally: a.Tally(), Piece: &s.Split})
		})
		if err != nil {
			return err
		}
		c.EndSplit()
	}
	c.Flush()
	return nil
}

func (j *Job[K, V]) mapToOutput(a *attempt.Attempt) error {
	out, err := j.direct()
	if err != nil {
		return err
	}
	for s, env := range a.Splits() {
		err := record.WithSides(a, env, j.outputs, true, func(env *task.Env) error {
			w, err := record.Create(a, env, 0, out, a.PartName(env, ""))
			if err != nil {
				return err
			}
			return record.WriteTo(w, env, s.Split, &a.Tally().MapOut, func(t *record.Task[K, V]) error {
				return j.Mapper.Run(s.Mapper, t, record.Reading{Tally: a.Tally()})
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *Job[K, V]) reduce(a *attempt.Attempt) error {
	a.BeginPart(1)
	groups, err := record.NewGroups(a, &j.Reducer.Shuffle, 0, 0)
	if err != nil {
		return err
	}
	return record.WithSides(a, a.Env(), j.outputs, true, func(env *task.Env) error {
		return j.Reducer.run(a, env, groups)
	})
}
