// Package local runs a job on this machine.
package local

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/cache"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/runner/page"
	"github.com/gomr-project/gomr/task"
)

// NewJobID returns an ID in the form of Hadoop's local runner.
func NewJobID() string { return fmt.Sprintf("job_local%d_0001", rand.Int32()) }

// Config says how to run a job.
type Config struct {
	Plan    *plan.Plan
	FS      *fsys.Namespace
	Program *planner.Program
	Binary  string // the workers', or empty to run them as goroutines
	Build   attempt.Builder
}

// A Job is running in this process.
type Job struct {
	master *master.Master
	done   chan struct{}
	url    string
}

// Start claims the job's output and starts it.
func Start(ctx context.Context, c Config) (_ *Job, err error) {
	var undo []func()
	cleanUp := func() {
		for _, f := range undo {
			f()
		}
	}
	defer func() {
		if err != nil {
			cleanUp()
		}
	}()
	scratch, err := cache.Scratch(c.Plan.Conf)
	if err != nil {
		return nil, err
	}
	undo = append(undo, func() {
		shuffle.Remove(scratch)
		os.RemoveAll(scratch)
	})
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	undo = append(undo, func() { l.Close() })
	pool, err := newPool(ctx, c, scratch, l.Addr().String())
	if err != nil {
		return nil, err
	}
	j := &Job{done: make(chan struct{}), master: master.New(master.Config{
		Plan: c.Plan, Secret: pool.Worker.Secret, FS: c.FS, Job: c.Program, Pool: pool, Number: 1, Nodes: 1,
	})}
	if addr := settings.LocalWeb.Get(c.Plan.Conf); addr != "" {
		web, err := net.Listen("tcp", addr)
		if err != nil {
			return nil, fmt.Errorf("gomr.local.web takes an address such as localhost:8080: %w", err)
		}
		undo, j.url = append(undo, func() { web.Close() }), "http://"+web.Addr().String()+"/"
		go page.Serve(web, page.Handler(j.master.Status))
	}
	client := commit.NewJob(task.New(ctx, c.Plan.Conf, c.FS), &c.Plan.Job, c.Program.Outputs(), 0)
	if err := client.Claim(ctx, owner(c.Plan.ID)); err != nil {
		return nil, err
	}
	go j.master.Serve(l)
	go func() {
		defer close(j.done)
		defer cleanUp()
		j.master.Run(context.WithoutCancel(ctx))
	}()
	return j, nil
}

func newPool(ctx context.Context, c Config, scratch, addr string) (*Pool, error) {
	wd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	p := &Pool{
		Size: c.Plan.Slots, Prefix: "worker", Binary: c.Binary, Dir: wd,
		Build:  c.Build,
		Stdout: report.ForTerminal(os.Stdout), Stderr: report.ForTerminal(os.Stderr),
		Like: master.Worker{Shuffle: protocol.Store{Node: "localhost"}},
		Worker: worker.Config{
			Master: addr, Secret: protocol.NewSecret(), Node: "localhost", Dirs: []string{scratch}, Scratch: scratch,
			CacheDir: wd, LogDir: wd, Heartbeat: 200 * time.Millisecond,
		},
	}
	if len(c.Plan.Cache) == 0 {
		return p, nil
	}
	p.Dir = filepath.Join(scratch, "work")
	p.Worker.CacheDir = p.Dir
	if err := cache.Localize(ctx, c.FS, c.Plan.Cache, p.Dir); err != nil {
		return nil, err
	}
	// Under Hadoop's local runner, tasks also see the client's folder.
	entries, _ := os.ReadDir(wd)
	for _, e := range entries {
		_ = os.Symlink(filepath.Join(wd, e.Name()), filepath.Join(p.Dir, e.Name())) // a cache file's name wins
	}
	return p, nil
}

// Status returns the job's state.
func (j *Job) Status(detail bool) *report.Status { return j.master.Status(detail) }

// URL returns the job's page, if gomr.local.web asked for one.
func (j *Job) URL() string { return j.url }

// Done is closed when the job has ended and been cleared away.
func (j *Job) Done() <-chan struct{} { return j.done }

// Kill starts to end the job.
func (j *Job) Kill() { j.master.Abort(report.ErrKilled) }

// Leave does nothing: the job runs in this process.
func (*Job) Leave() {}
