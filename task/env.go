// Package task holds what surrounds a running task: its configuration, files,
// counters and status. Mappers, reducers and formats all receive an [Env].
package task

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/meter"
)

// An Env is a task's surroundings. It is safe for concurrent use.
type Env struct {
	ctx  context.Context
	conf *conf.Config
	identity
	*state
}

// An Identity says which task an Env belongs to.
type Identity struct {
	Job       string // such as job_1700000000000_0007
	Attempt   string // see [Env.AttemptID]
	Partition int    // see [Env.Partition]
	OutputDir string // see [Env.OutputDir]
	CacheDir  string // see [Env.CachePath]
}

// The engine sets the identity, with hook.With.
type identity = hook.Field[Identity]

// state is what an attempt's Envs share.
type state struct {
	fs     *fsys.Namespace
	meter  *meter.Meter
	err    atomic.Pointer[error]
	status atomic.Pointer[string]

	mu       sync.RWMutex
	counters map[counterID]*Counter
}

// New returns an Env with no counters. Jobs are handed theirs; New is for using
// a format outside a job, and for tests.
func New(ctx context.Context, c *conf.Config, fs *fsys.Namespace) *Env {
	return &Env{ctx: ctx, conf: c, state: &state{fs: fs, meter: meter.From(ctx), counters: map[counterID]*Counter{}}}
}

// WithContext returns an Env that has another context. Like that of WithConf,
// it shares e's counters, status and failure.
func (e *Env) WithContext(ctx context.Context) *Env { return &Env{ctx, e.conf, e.identity, e.state} }

// WithConf returns an Env that has other settings.
func (e *Env) WithConf(c *conf.Config) *Env { return &Env{e.ctx, c, e.identity, e.state} }

// Identity returns which task e belongs to. In a job's master only Job is set.
func (e *Env) Identity() Identity { return hook.Get(e) }

// Context returns a context that ends when the attempt does.
func (e *Env) Context() context.Context { return e.ctx }

// Conf returns the job's settings, with Hadoop's mapreduce.task.* added. A
// change is seen by this task alone.
func (e *Env) Conf() *conf.Config { return e.conf }

// FS returns the file systems that the job can reach.
func (e *Env) FS() *fsys.Namespace { return e.fs }

// AttemptID returns the attempt's name in Hadoop's form, such as
// attempt_1700000000000_0007_m_000003_0. A map attempt may read several splits,
// and has one name for all; the setting mapreduce.task.attempt.id names each as
// the task that it would be in Hadoop.
func (e *Env) AttemptID() string { return e.Identity().Attempt }

// Partition returns the number of the reducer, or of a mapper's split.
func (e *Env) Partition() int { return e.Identity().Partition }

// OutputDir returns a folder whose files move into the job's output if this
// attempt commits, and vanish otherwise. Put Partition in their names: the job
// fails if two splits or reducers write the same one.
func (e *Env) OutputDir() string { return e.Identity().OutputDir }

// CachePath returns the local path of a file or unpacked archive in the
// distributed cache (-files, -archives), by its base name or #fragment.
func (e *Env) CachePath(name string) string {
	return filepath.Join(e.Identity().CacheDir, name)
}

// SetStatus sets the line that is shown beside the task. It counts as progress.
func (e *Env) SetStatus(status string) {
	e.status.Store(&status)
	e.Progress()
}

// Status returns what SetStatus last set.
func (e *Env) Status() string {
	if s := e.status.Load(); s != nil {
		return *s
	}
	return ""
}

// Progress shows that the task is alive. Code that may spend
// mapreduce.task.timeout without reading, emitting or counting must call it.
func (e *Env) Progress() { e.meter.Tick() }

// Fail makes the attempt fail with err, unless it has failed already or err is
// nil. It is for code that cannot return an error.
func (e *Env) Fail(err error) {
	if err != nil {
		first := err // declared here so that the usual, nil case does not allocate
		e.err.CompareAndSwap(nil, &first)
	}
}

// Err returns the attempt's first failure, such as that of an Emit. The attempt
// fails with it whether or not anybody asks.
func (e *Env) Err() error {
	if err := e.err.Load(); err != nil {
		return *err
	}
	return nil
}

// maxCounters stops a task that names its counters after its data before it
// runs out of memory.
const maxCounters = 100_000

type counterID struct{ group, name string }

// Counter returns the counter of that name, making it if need be. The job's
// value is the sum over its tasks, of one attempt each. In a hot loop, look the
// counter up once.
func (e *Env) Counter(group, name string) *Counter {
	e.mu.RLock()
	c := e.counters[counterID{group, name}]
	e.mu.RUnlock()
	if c != nil {
		return c
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.counters) >= maxCounters {
		e.Fail(fmt.Errorf("too many counters (%d) at %q: emit such figures as records instead", maxCounters, name))
		return new(Counter)
	}
	id := counterID{group, name}
	if e.counters[id] == nil {
		e.counters[id] = new(Counter)
	}
	return e.counters[id]
}

// Counters returns the present values of the task's counters.
func (e *Env) Counters() Counters {
	e.mu.RLock()
	defer e.mu.RUnlock()
	all := Counters{}
	for id, c := range e.counters {
		all.Add(id.group, id.name, c.Value())
	}
	return all
}

// A Counter is a number that a task reports. It is safe for concurrent use.
type Counter struct{ n atomic.Int64 }

// Add adds n, which may be negative.
func (c *Counter) Add(n int64) { c.n.Add(n) }

// Value returns the count in this attempt.
func (c *Counter) Value() int64 { return c.n.Load() }
