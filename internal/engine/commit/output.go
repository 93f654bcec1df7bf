package commit

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/unwrap"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/task"
)

// An Output is one of a job's format.Outputs, with its types hidden.
type Output struct {
	Name   string // of a named output
	Folder int    // an index into the plan's Folders, or NoFolder
	Where  string // in the user's code, for a flow
	Format any
	// Enlists says that it commits by other means than the files at its parts' paths.
	Enlists bool

	// Touch creates a part and closes it again.
	Touch func(env *task.Env, path string) error
}

// NoFolder is the Folder of an output that writes no files.
const NoFolder = -1

// NewOutput describes a format.Output.
func NewOutput[K, V any](name string, folder int, out format.Output[K, V]) Output {
	enlists := func(f any) bool {
		_, ok := f.(format.Enlister)
		return ok
	}
	touch := func(env *task.Env, path string) error {
		w, err := out.Create(env, path)
		if err != nil {
			return err
		}
		env.Fail(errors.New("this part is not wanted")) // so that Close can tell
		_ = w.Close()
		return nil
	}
	return Output{
		Name:    name,
		Folder:  folder,
		Format:  out,
		Enlists: unwrap.Find(out, "Create", enlists) != nil,
		Touch:   touch,
	}
}

// commits reports whether a format takes part in the commit by itself.
func commits(f any) bool {
	switch f.(type) {
	case format.Committer, format.Enlister:
		return true
	}
	return false
}

// addCommitters adds to r the Committers that an output is or wraps, and returns the
// Enlisters among those.
func addCommitters(r *roster.Roster, index int, out Output) (enlisters []format.Enlister) {
	for i, f := range unwrap.Find(out.Format, "Create", commits) {
		if e, ok := f.(format.Enlister); ok {
			enlisters = append(enlisters, e)
		} else {
			r.Add(fmt.Sprintf("%T (output %d.%d)", f, index, i), f)
		}
	}
	return enlisters
}

// Check lets an output refuse the job. A wrapper that has no Check of its own
// cannot hide that of a committer.
func Check(env *task.Env, out Output, dir string) error {
	checks := func(f any) bool {
		_, ok := f.(format.Checker)
		return ok
	}
	for _, f := range unwrap.Find(out.Format, "Create", checks) {
		if checks(out.Format) || commits(f) {
			if err := f.(format.Checker).Check(env, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather fills the roster with the committers of the job's outputs. Some writers
// of the outputs in enlisted have called format.Enlist, so if their fields show no
// Enlister, a part is made to draw it out.
func (j *Job) gather(env *task.Env, enlisted []int) error {
	return failure.Guard(func() error {
		for i, out := range j.outputs {
			for _, e := range addCommitters(&j.roster, i, out) {
				j.searched[i] = true
				if err := e.Enlist(env.WithContext(roster.With(env.Context(), &j.roster, i))); err != nil {
					return err
				}
			}
		}
		for _, i := range enlisted {
			if i >= len(j.outputs) || j.searched[i] {
				continue
			}
			j.searched[i] = true
			if err := j.touch(env, i); err != nil {
				return fmt.Errorf("find the committer of the job's output: %w", err)
			}
		}
		return nil
	})
}

func (j *Job) touch(env *task.Env, output int) error {
	scratch, err := os.MkdirTemp("", "gomr-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	id := env.Identity()
	id.OutputDir = "file:" + path.Join("/", filepath.ToSlash(scratch))
	own := task.New(roster.With(env.Context(), &j.roster, output), env.Conf().Clone(), env.FS())
	return j.outputs[output].Touch(hook.With(own, id), id.OutputDir+"/part-r-00000")
}
