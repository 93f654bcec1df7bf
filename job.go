package gomr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// A Job is one pass of MapReduce. Make one with [NewJob] or [NewMapJob], in the
// function given to [Define]. All else about it is a setting, under Hadoop's own
// name, which that function may change.
type Job struct {
	// Prepare runs once, in the client, before the output folder is checked and
	// the input is listed. It is the place for side effects, such as removing an
	// old output. Tasks see the changes that it makes to the settings.
	Prepare func(*task.Env) error

	// Sides are the job's further outputs.
	Sides []AnySide

	// OldAPI names the output files and sizes the splits as a job written for
	// org.apache.hadoop.mapred does: part-00000, not part-r-00000.
	OldAPI bool

	dir string
	stages
}

// stages is a job's typed parts, with their types hidden.
type stages interface {
	check(reduces int) error
	describe() string
	combines() bool
	hasReducer() bool
	output() any
	paths() []string
	splits(env *task.Env) ([]plan.Split, error)
	cuts(env *task.Env, p *plan.Plan) ([]string, error)
	runMap(j *Job, a *attempt.Attempt) error
	runReduce(j *Job, a *attempt.Attempt) error
}

// NewJob returns a job that maps, sorts and reduces into the folder dir, which
// must not exist. For an output that writes no files, dir may be empty.
func NewJob[K, V any](m *Mapper[K, V], r *Reducer[K, V], dir string) *Job {
	return &Job{dir: dir, stages: &typed[K, V]{mapper: m, reducer: r}}
}

// NewMapJob returns a job with no reducer: each split's records go to a file of
// their own, in the order in which they were emitted. A nil out is
// [format.TextOutput].
func NewMapJob[K, V any](m *Mapper[K, V], out format.Output[K, V], dir string) *Job {
	if out == nil {
		out = format.TextOutput[K, V]{}
	}
	return &Job{dir: dir, stages: &typed[K, V]{mapper: m, out: out}}
}

// outputs returns the job's format.Outputs.
func (j *Job) outputs() []any {
	all := []any{j.output()}
	for _, s := range j.Sides {
		_, out := s.side()
		all = append(all, out)
	}
	return all
}

// fingerprint sums up a job's shape, which must be the same wherever it is built.
func (j *Job) fingerprint() string {
	var b strings.Builder
	b.WriteString(j.describe())
	for _, out := range j.outputs() {
		fmt.Fprintf(&b, "; %T", out)
	}
	return b.String()
}

// code presents a Job to the engine.
type code struct{ job *Job }

func (c code) Map(a *attempt.Attempt) error    { return c.job.runMap(c.job, a) }
func (c code) Reduce(a *attempt.Attempt) error { return c.job.runReduce(c.job, a) }

func (c code) Committers() []format.Committer {
	var all []format.Committer
	for _, out := range c.job.outputs() {
		if committer, ok := out.(format.Committer); ok {
			all = append(all, committer)
		}
	}
	return all
}

type typed[K, V any] struct {
	mapper  *Mapper[K, V]
	reducer *Reducer[K, V]      // or
	out     format.Output[K, V] // if the job has none
}

func (j *typed[K, V]) hasReducer() bool { return j.out == nil }

func (j *typed[K, V]) combines() bool { return j.hasReducer() && j.reducer.combiner() != nil }

func (j *typed[K, V]) output() any {
	if j.hasReducer() {
		return j.reducer.output
	}
	return j.out
}

func (j *typed[K, V]) paths() (all []string) {
	for _, in := range j.mapper.inputs {
		all = append(all, in.paths...)
	}
	return all
}

func (j *typed[K, V]) check(reduces int) error {
	switch {
	case j.mapper == nil || len(j.mapper.inputs) == 0:
		return errors.New("the job has no mapper: make one with Map or MapTask")
	case !j.hasReducer():
		return nil
	case j.reducer == nil:
		return errors.New("the job's Reducer is nil: for a job with none, use NewMapJob")
	case reduces == 0 && j.reducer.run != nil:
		_, err := j.reducer.direct()
		return err
	}
	return j.reducer.check()
}

func (j *typed[K, V]) describe() string {
	var b strings.Builder
	for _, in := range j.mapper.inputs {
		fmt.Fprintf(&b, "%T, ", in.format)
	}
	fmt.Fprintf(&b, "to %s and %s", typeName[K](), typeName[V]())
	if r := j.reducer; r != nil {
		fmt.Fprint(&b, r.KeyClass, r.ValueClass, []bool{
			r.Fold != nil, r.Combine != nil, r.CombineTask != nil, r.Partition != nil,
			r.TotalOrder != nil, r.SortKey != nil, r.Compare != nil, r.SameGroup != nil,
		})
	}
	return b.String()
}

func (j *typed[K, V]) splits(env *task.Env) ([]plan.Split, error) {
	var all []plan.Split
	for i, in := range j.mapper.inputs {
		splits, err := in.format.Splits(env, in.paths)
		if err != nil {
			return nil, err
		}
		for _, s := range splits {
			if s.Length < 0 {
				return nil, fmt.Errorf("%T made the split %s, whose length is negative", in.format, s)
			}
			all = append(all, plan.Split{Split: s, Mapper: i})
		}
	}
	return all, nil
}

func (j *typed[K, V]) runMap(job *Job, a *attempt.Attempt) error {
	from := &feed{Attempt: a}
	if a.Job.Settings.Reduces == 0 {
		return j.runMapOnly(job, from)
	}
	c := newCollector(a, j.reducer)
	defer c.release()
	for s, env := range a.EachSplit() {
		err := job.withSides(a, env, false, func(env *task.Env) error {
			t := &Task[K, V]{Env: env, emit: c.emit, split: s.Split}
			defer t.end()
			return j.mapper.inputs[s.Mapper].run(t, from)
		})
		if err != nil {
			return err
		}
		c.endSplit()
	}
	c.flush()
	return nil
}

func (j *typed[K, V]) runMapOnly(job *Job, from *feed) (err error) {
	a, out := from.Attempt, j.out
	if j.hasReducer() {
		if out, err = j.reducer.direct(); err != nil {
			return err
		}
	}
	a.Uses("", j.output())
	for s, env := range a.EachSplit() {
		err := job.withSides(a, env, true, func(env *task.Env) error {
			return writeTo(a, env, out, &a.MapOut, func(t *Task[K, V]) error {
				t.split = s.Split
				return j.mapper.inputs[s.Mapper].run(t, from)
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *typed[K, V]) runReduce(job *Job, a *attempt.Attempt) error {
	r := j.reducer
	a.Sort.Compare = mustLayout(r).byteOrder(a.Env.Fail)
	merger, err := a.Merge()
	if err != nil {
		return err
	}
	groups := newGroups(mustLayout(r), a.Env, r.SameGroup, &a.ReduceIn)
	groups.attempt, groups.merger = a, merger
	groups.reset(merger)
	a.Uses("", r.output)
	return job.withSides(a, a.Env, true, func(env *task.Env) error { return r.run(a, env, groups) })
}
