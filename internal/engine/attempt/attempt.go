// Package attempt runs one attempt at a task. It works on bytes, and leaves
// records and their types to the job's [Code].
package attempt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/task"
)

// Code is a job's typed functions.
type Code interface {
	// Run does the work of a's stage.
	Run(a *Attempt) error
	// Outputs returns the job's outputs, which Part knows by their indexes.
	Outputs() []commit.Output
}

// A Holder is Code that keeps some edges in memory from one attempt to the next.
type Holder interface {
	// Holds reports whether a stage has no need to fetch one of its Inputs.
	Holds(stage *plan.Stage, input int) bool
}

// A Builder makes a job's Code anew in this process.
type Builder func(*plan.Job) (Code, error)

// A Host is what a worker offers its attempts.
type Host struct {
	Job             *plan.Job
	FS              *fsys.Namespace
	Secret, DataKey protocol.Secret
	Node            string
	Dirs            []string // for spills and map output
	CacheDir        string
	Arena           *sorter.Arena
	Store           func(int) protocol.Store
	// DialTLS is set where the NodeManagers serve map output over TLS.
	DialTLS func(ctx context.Context, network, addr string) (net.Conn, error)
}

// An Attempt is used by the goroutine that runs it, but for Heartbeat and Update.
type Attempt struct {
	host    *Host
	as      *protocol.Assignment
	env     *task.Env
	tally   tally.Tally
	commit  *commit.Task
	outputs []commit.Output

	meter, diskMeter meter.Meter
	sort             sorter.Config
	collectors       []*sorter.Collector // by the stage's Outputs
	inputs           []shuffle.Fetched   // by its Inputs
	mergers          []merger
	result           protocol.Result

	updates chan []protocol.Feed
	fetched atomic.Bool

	mu         sync.Mutex
	complaints []protocol.Complaint
}

// New prepares an attempt, which stops early if ctx ends.
func New(ctx context.Context, h *Host, as *protocol.Assignment) *Attempt {
	a := &Attempt{
		host:       h,
		as:         as,
		collectors: make([]*sorter.Collector, len(as.Stage.Outputs)),
		updates:    make(chan []protocol.Feed, 1),
	}
	a.commit, ctx = commit.NewTask(ctx, as.Dirs)
	a.env = Identify(task.New(meter.With(ctx, &a.meter), h.Job.Conf, h.FS), h.Job.ID, as.Attempt, a.identity(a.Index()))
	context.AfterFunc(ctx, func() { a.env.Fail(context.Cause(ctx)) })
	return a
}

// Env returns the attempt's surroundings.
func (a *Attempt) Env() *task.Env { return a.env }

// Job returns the job's plan.
func (a *Attempt) Job() *plan.Job { return a.host.Job }

// Stage returns the attempt's stage.
func (a *Attempt) Stage() *plan.Stage { return &a.as.Stage }

// Index returns the task's place in its stage.
func (a *Attempt) Index() int { return a.as.Attempt.Task - a.as.Stage.First }

// Tally returns the counts that the attempt's code keeps.
func (a *Attempt) Tally() *tally.Tally { return &a.tally }

// Run does the attempt's work, short of committing it.
func (a *Attempt) Run(code Code) error {
	disks := a.newDisks()
	defer disks.Close()
	defer a.release()
	a.outputs = code.Outputs()

	err := failure.Guard(func() error { return a.work(code, disks) })
	if damage := a.mergeError(); damage != nil { // whatever the code made of an input cut short
		return damage
	}
	// A stopped attempt's input ends early, which its code may take for the end.
	if err = cmp.Or(err, a.env.Err(), a.env.Conf().Err(), context.Cause(a.env.Context())); err != nil {
		return err
	}
	return a.commit.Finish(a.env.Context(), a.host.FS)
}

func (a *Attempt) work(code Code, disk sorter.Disk) error {
	if err := a.configureSort(disk); err != nil {
		return err
	}
	if err := a.fetch(code); err != nil {
		return err
	}
	if err := code.Run(a); err != nil {
		return err
	}
	if err := a.env.Err(); err != nil {
		return err
	}
	return a.publish()
}

// Commit commits an attempt that has run, and returns what it made.
func (a *Attempt) Commit() (result protocol.Result, err error) {
	result = a.result
	result.HotKeys = a.tally.HotKeys
	result.Message, err = a.commit.Commit(a.env)
	return result, err
}

// Abort undoes what it can of an attempt that will not commit.
func (a *Attempt) Abort() error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.env.Context()), time.Minute)
	defer cancel()
	return a.commit.Abort(a.env.WithContext(ctx))
}

// A DamageError is output of another task that cannot be read.
type DamageError struct {
	Task plan.Attempt
	Err  error
}

func (e *DamageError) Error() string { return fmt.Sprintf("read the output of %s: %v", e.Task, e.Err) }

// blame turns damage in an input's file into a reason to run its task again.
func (a *Attempt) blame(input int, err error) error {
	if e, ok := errors.AsType[*sorter.ReadError](err); ok && !e.File.Temp && a.env.Context().Err() == nil {
		return &DamageError{a.inputs[input].Writers[e.File.Origin], e}
	}
	return err
}
