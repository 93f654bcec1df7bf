package local

import (
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// maps is code with only what a planned job needs.
type maps struct {
	planner.Code
	run func(*attempt.Attempt) error
}

func (maps) Planner(p *plan.Plan) plan.Planner { return plan.TwoStages{Plan: p} }
func (m maps) Run(a *attempt.Attempt) error    { return m.run(a) }

// start starts six maps in two slots, and returns the job and its folder for scratch files.
func start(t *testing.T, run func(*attempt.Attempt) error) (*Job, string) {
	c, scratch := conf.New(), t.TempDir()
	c.Set("gomr.local.dir", scratch)
	c.Set("mapreduce.job.reduces", "0")
	c.Set("mapreduce.map.maxattempts", "2")
	settings, err := plan.ReadSettings(c, true)
	if err != nil {
		t.Fatal(err)
	}
	program := &planner.Program{Code: maps{run: run}}
	j, err := Start(t.Context(), Config{
		Plan: &plan.Plan{
			Job:  plan.Job{ID: NewJobID(), Conf: c, Settings: settings, Slots: 2},
			Maps: [][]plan.Task{make([]plan.Task, 6)},
		},
		FS:      fsys.New(c),
		Program: program,
		Build:   func(*plan.Job) (attempt.Code, error) { return program, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	return j, scratch
}

func TestPoolKeepsToItsSizeAndReplacesAFailedWorker(t *testing.T) {
	var running, calls atomic.Int32
	j, _ := start(t, func(*attempt.Attempt) error {
		if running.Add(1) > 2 {
			t.Error("more than two tasks run at once")
		}
		defer running.Add(-1)
		time.Sleep(10 * time.Millisecond)
		if calls.Add(1) <= 1 {
			return errors.New("first try")
		}
		return nil
	})
	<-j.Done()
	if s := j.Status(false); s.State != report.Succeeded || calls.Load() != 7 {
		t.Errorf("the job %s after %d attempts: %v", s.State, calls.Load(), s.Failure)
	}
}

func TestKilledJobLeavesNoScratchFiles(t *testing.T) {
	began := make(chan struct{}, 6)
	j, scratch := start(t, func(a *attempt.Attempt) error {
		began <- struct{}{}
		<-a.Env().Context().Done()
		return nil
	})
	<-began
	j.Kill()
	<-j.Done()
	left, _ := filepath.Glob(scratch + string(os.PathSeparator) + "*")
	if s := j.Status(false); s.State != report.Killed || len(left) > 0 {
		t.Errorf("the job %s, and left %v", s.State, left)
	}
}
