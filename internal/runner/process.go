// Package runner starts a job where its settings say, on this machine or on YARN,
// and is what the job's binary does when it is started as a master or a worker.
package runner

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/runner/appmaster"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/launcher"
)

// A Process is what gomr knows of the program that it is part of.
type Process struct {
	definitions sync.Map // of builder, by name
	initialized atomic.Bool
}

// This is the running program. Jobs are defined while packages are initialized, so
// it is the one value that has to be global.
var This = new(Process)

// A builder makes a job's Program from its encoded parameters.
type builder func(c *conf.Config, params []byte) (*planner.Program, error)

// Init does the work of a master, worker or launcher and exits, if that is what
// the process was started as.
func (p *Process) Init() {
	if p.initialized.Swap(true) || len(os.Args) < 2 {
		return
	}
	build := planner.Builder(p.rebuild)
	switch os.Args[1] {
	case worker.ChildFlag:
		os.Exit(worker.ChildMain(build.Code))
	case appspec.WorkerFlag:
		os.Exit(appmaster.WorkerMain(build.Code))
	case appspec.MasterFlag:
		os.Exit(appmaster.MasterMain(build))
	case launcher.Flag:
		os.Exit(launcher.Main())
	}
}

// Initialized reports whether Init has been called.
func (p *Process) Initialized() bool { return p.initialized.Load() }

// rebuild builds a planned job again, in a master or worker.
func (p *Process) rebuild(j *plan.Job) (*planner.Program, error) {
	build, ok := p.definitions.Load(j.Def)
	if !ok {
		return nil, fmt.Errorf("the job's binary defines no job %s before it calls gomr.Init", j.Def)
	}
	prog, err := build.(builder)(j.Given.Clone(), j.Params)
	if err != nil {
		return nil, fmt.Errorf("build job %s in a worker: %w", j.Def, err)
	}
	if err := prog.Check(j.Settings); err != nil {
		return nil, err
	}
	if got := prog.Fingerprint(); got != j.Fingerprint {
		return nil, fmt.Errorf("job %s is not the same in a worker as in the client; "+
			"it may depend only on its settings and parameters\nclient: %s\nworker: %s", j.Def, j.Fingerprint, got)
	}
	return prog, nil
}

// A Def is a named way to build a job from parameters of type P.
type Def[P any] struct {
	process *Process
	name    string
	build   builder
	late    bool // defined after Init, so workers never get to it
}

// Define names a job in a process. It panics if the name is taken.
func Define[P any](p *Process, name string, build func(*conf.Config, P) (*planner.Program, error)) *Def[P] {
	d := &Def[P]{process: p, name: name, late: p.Initialized()}
	d.build = func(c *conf.Config, data []byte) (*planner.Program, error) {
		params, err := decodeParams[P](data)
		if err != nil {
			return nil, fmt.Errorf("read the parameters of job %s: %w", name, err)
		}
		return build(c, params)
	}
	if _, taken := p.definitions.LoadOrStore(name, d.build); taken {
		panic("gomr: job " + name + " is defined twice")
	}
	return d
}
