package attempt

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// identity returns the attempt's identity while it is the split or reducer of that number.
func (a *Attempt) identity(partition int) task.Identity {
	return task.Identity{Partition: partition, OutputDir: a.commit.PartDir(0, partition), CacheDir: a.host.CacheDir}
}

// Identify returns the Env of an attempt at a job's task, given the rest of its
// identity. It has settings of its own, in which the user's code finds the names
// that Hadoop would give the task. The engine never reads those back.
func Identify(env *task.Env, job string, a plan.Attempt, id task.Identity) *task.Env {
	id.Job, id.Attempt = job, a.ID(job)
	a.Task = id.Partition
	c := env.Conf().Clone()
	settings.IsMap.Set(c, a.Kind == plan.MapTask)
	settings.Partition.Set(c, id.Partition)
	settings.TaskID.Set(c, a.TaskID(job))
	settings.AttemptID.Set(c, a.ID(job))
	if id.OutputDir != "" {
		settings.TaskOutputDir.Set(c, id.OutputDir)
	}
	return hook.With(env.WithConf(c), id)
}

// ShowSplit tells a mapper's code which split it reads, as Hadoop does.
func ShowSplit(env *task.Env, s split.Split) {
	settings.InputFile.Set(env.Conf(), s.Path)
	settings.InputStart.Set(env.Conf(), s.Start)
	settings.InputLength.Set(env.Conf(), s.Length)
}

// Splits yields a map task's splits, each with the surroundings that it would
// have as a Hadoop task of its own.
func (a *Attempt) Splits() iter.Seq2[plan.Split, *task.Env] {
	return func(yield func(plan.Split, *task.Env) bool) {
		total := float64(plan.Task{Splits: a.as.Splits}.Length() + int64(len(a.as.Splits)))
		for _, s := range a.as.Splits {
			a.tally.Progress.Step(float64(s.Length+1) / total)
			env := Identify(a.env, a.host.Job.ID, a.as.Attempt, a.identity(s.Number))
			ShowSplit(env, s.Shown())
			if env.OutputDir() == "" {
				env = a.commit.KeepingBad(env, a.outputs)
			}
			if !yield(s, env) {
				return
			}
			a.env.Fail(env.Conf().Err())
			a.env.Progress()
		}
	}
}

// PartName returns the name of a task's file of that base name: such as
// base-r-00003, or part-00003 for the main output, "", of an old-API job.
func (a *Attempt) PartName(env *task.Env, base string) string {
	s, kind := a.host.Job.Settings, a.as.Attempt.Kind
	if base == "" && s.Phases[kind].OldAPI {
		return fmt.Sprintf("part-%05d", env.Partition())
	}
	return path.Clean(fmt.Sprintf("%s-%.1s-%05d", cmp.Or(base, s.Basename), kind, env.Partition()))
}

// Part returns the Env and the path with which to create the file of that name
// for one of the job's outputs.
func (a *Attempt) Part(env *task.Env, output int, name string) (*task.Env, string, error) {
	id := env.Identity()
	id.OutputDir = a.commit.PartDir(a.outputs[output].Folder, id.Partition)
	env = a.commit.Use(hook.With(env, id), output, a.outputs[output])
	if id.OutputDir == "" {
		return env, name, nil
	}
	if scheme, _, _ := fsys.Split(name); scheme != "" || path.IsAbs(name) || strings.HasPrefix(name, "../") {
		return nil, "", fmt.Errorf("output name %q leads outside the job's output folder: use a relative name", name)
	}
	return env, fsys.Join(id.OutputDir, name), commit.CheckName(name)
}
