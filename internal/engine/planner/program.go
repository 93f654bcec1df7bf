// Package planner turns a job's code into its plan: it checks the settings and
// the outputs, lists the input, and cuts it into tasks.
package planner

import (
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Program is a job or a flow, with its types hidden. The client, the master and
// every worker each build their own.
type Program struct {
	Code
	Sources []Source        // one for each stage that reads input
	Sinks   []commit.Output // whose Folders are indexes into Folders
	Folders []Folder

	Prepare func(*task.Env) error // may be nil
	MapOnly bool                  // whatever the settings say
	OldAPI  bool
}

// Code is what differs between a job and a flow.
type Code interface {
	// Check refuses code that cannot run with the settings.
	Check(plan.Settings) error
	// Describe sums up the code's shape.
	Describe() string
	// Complete runs in the client, and adds to a plan whose tasks are cut.
	Complete(*task.Env, *plan.Plan) error
	// Planner runs in the master.
	Planner(*plan.Plan) plan.Planner
	// Run runs in a worker.
	Run(*attempt.Attempt) error
}

// A Source is the inputs that one stage reads.
type Source struct {
	Inputs   []Input
	Shuffled bool   // its records are all sorted, and how it is cut does not decide where they go
	Combined bool   // and are combined on the way
	Inexact  bool   // perhaps with a result that depends on which records meet first
	Where    string // in the user's code, for a flow
}

// An Input is a format.Input and its paths.
type Input struct {
	Format interface {
		Splits(*task.Env, []string) ([]split.Split, error)
	}
	Paths    []string
	ByRecord bool // its mapper treats each record alone
}

// A Folder is an output folder, as the user named it.
type Folder struct {
	Dir       string
	Overwrite bool
	Where     string // in the user's code, for a flow
}

// A Builder makes a planned job's Program anew in this process.
type Builder func(*plan.Job) (*Program, error)

// Code is the Builder for a worker.
func (b Builder) Code(j *plan.Job) (attempt.Code, error) {
	p, err := b(j)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Outputs returns the Sinks.
func (p *Program) Outputs() []commit.Output { return p.Sinks }

// Holds implements attempt.Holder.
func (p *Program) Holds(stage *plan.Stage, input int) bool {
	h, ok := p.Code.(attempt.Holder)
	return ok && h.Holds(stage, input)
}

// Formats returns the formats of the inputs.
func (p *Program) Formats() []any {
	var all []any
	for _, s := range p.Sources {
		for _, in := range s.Inputs {
			all = append(all, in.Format)
		}
	}
	return all
}

// Fingerprint sums up a Program's shape, which must be the same wherever it is built.
func (p *Program) Fingerprint() string {
	var b strings.Builder
	for _, f := range p.Formats() {
		fmt.Fprintf(&b, "%T, ", f)
	}
	b.WriteString(p.Describe())
	for _, out := range p.Sinks {
		fmt.Fprintf(&b, "; %T", out.Format)
	}
	return b.String()
}
