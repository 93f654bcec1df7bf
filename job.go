package gomr

import (
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/mapreduce"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/task"
)

// A Job is one pass of MapReduce. Make one with [NewJob] or [NewMapJob], in the
// function given to [Define]. All else about it is a setting, under Hadoop's own
// name, which that function may change.
type Job struct {
	// Prepare runs once, in the client, before the output folder is checked and
	// the input is listed. It is the place for side effects. Tasks see the changes
	// that it makes to the settings.
	Prepare func(*task.Env) error

	// Overwrite lets the job replace an output folder that exists, as the setting
	// gomr.output.overwrite does. The old data stays whole until the job commits,
	// so the job may read it.
	Overwrite bool

	// Sides are the job's further outputs.
	Sides []AnySide

	// OldAPI names the output files and sizes the splits as a job written for
	// org.apache.hadoop.mapred does: part-00000, not part-r-00000.
	OldAPI bool

	dir     string
	program func(mapreduce.Options) (*planner.Program, error)
}

// NewJob returns a job that maps, sorts and reduces into the folder dir, which
// must not exist, unless the job is to overwrite it. For an output that writes no files, dir may be empty.
func NewJob[K, V any](m *Mapper[K, V], r *Reducer[K, V], dir string) *Job {
	return &Job{dir: dir, program: func(o mapreduce.Options) (*planner.Program, error) {
		reducer, err := r.inner() // only now, since its fields may be set after this call
		if err != nil {
			return nil, err
		}
		return (&mapreduce.Job[K, V]{Mapper: m.inner(), Reducer: reducer}).Program(o)
	}}
}

// NewMapJob returns a job with no reducer: each split's records go to a file of
// their own, in the order in which they were emitted. A nil out is
// [format.TextOutput].
func NewMapJob[K, V any](m *Mapper[K, V], out format.Output[K, V], dir string) *Job {
	if out == nil {
		out = format.TextOutput[K, V]{}
	}
	return &Job{dir: dir, program: (&mapreduce.Job[K, V]{Mapper: m.inner(), Out: out}).Program}
}

func (j *Job) options() mapreduce.Options {
	o := mapreduce.Options{Dir: j.dir, Overwrite: j.Overwrite, OldAPI: j.OldAPI, Prepare: j.Prepare}
	for _, side := range j.Sides {
		o.Sides = append(o.Sides, side.output)
	}
	return o
}
