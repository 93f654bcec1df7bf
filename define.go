package gomr

import (
	"fmt"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/runner"
)

// A Def is a named way to build a [Job] from parameters of type P.
type Def[P any] runner.Def[P]

// Paths is the parameters of a job that needs only files.
type Paths struct {
	In  []string
	Out string
}

// Define names a job. Call it in a package-level variable's declaration, so that
// it has run in every process of the job. It panics if the name is taken.
//
// The client and each worker call build, with the same settings and a copy of
// the same parameters, so build must have no side effects: those belong in
// [Job.Prepare]. It may change the settings that it is given. Parameters travel
// by package gob, and those that would not arrive whole are refused.
func Define[P any](name string, build func(*conf.Config, P) (*Job, error)) *Def[P] {
	return (*Def[P])(runner.Define(runner.This, name, func(c *conf.Config, params P) (*planner.Program, error) {
		job, err := build(c, params)
		if err != nil {
			return nil, err
		}
		if job == nil || job.program == nil {
			return nil, fmt.Errorf("job %s must be made by NewJob or NewMapJob", name)
		}
		return job.program(job.options())
	}))
}
