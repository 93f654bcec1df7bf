package yarnclient

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/testing/fakehadoop"
	"github.com/gomr-project/gomr/task"
)

// A rig is a job of one map on the fake cluster, whose master the test plays.
type rig struct {
	*testing.T
	*fakehadoop.Cluster
	ns   *fsys.Namespace
	plan *plan.Plan
	job  *Job
}

func newRig(t *testing.T, settings ...string) *rig {
	r := &rig{T: t, Cluster: fakehadoop.NewCluster(t, 2)}
	for _, s := range settings {
		key, value, _ := strings.Cut(s, "=")
		r.Conf.Set(key, value)
	}
	r.ns = fsys.New(r.Conf)
	t.Cleanup(func() { r.ns.Close() })
	s, err := plan.ReadSettings(r.Conf, false)
	r.check(err)
	r.plan = &plan.Plan{Job: plan.Job{
		Name: "test", Conf: r.Conf, Settings: s, Folders: []plan.Folder{{URI: "hdfs://" + r.HDFS.Addr + "/out"}},
	}}
	return r
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) tryStart() (err error) {
	binary := filepath.Join(r.TempDir(), "binary")
	r.check(os.WriteFile(binary, []byte("program"), 0o600))
	c := &Cluster{Conf: r.Conf}
	defer c.Close()
	r.job, err = c.Start(r.Context(), r.plan, &planner.Program{Sinks: []commit.Output{{}}}, r.ns, binary)
	return err
}

func start(t *testing.T, settings ...string) *rig {
	r := newRig(t, settings...)
	r.check(r.tryStart())
	t.Cleanup(r.job.Leave)
	return r
}

// end ends the application, and returns what the client makes of that.
func (r *rig) end(state, outcome int32, diagnostics string) *report.Status {
	r.YARN.End(state, outcome, diagnostics)
	<-r.job.Done()
	r.want(r.job.spec.Dir, false)
	return r.job.Status(false)
}

func (r *rig) want(name string, exists bool) {
	r.Helper()
	if _, err := r.ns.Stat(r.Context(), name); errors.Is(err, fs.ErrNotExist) == exists {
		r.Errorf("%s: %v, but whether it should exist is %v", name, err, exists)
	}
}

var errDied = errors.New("the master died")

// dieIn plays a master that runs the map, and dies at a step of its commit: just
// before the journal has it, or just after.
func (r *rig) dieIn(step func(commit.Progress) bool, journalled bool) {
	ctx := r.Context()
	env := task.New(ctx, r.Conf, r.ns)
	c, j := commit.NewJob(env, &r.plan.Job, nil, 1), r.job.spec.Journal(r.ns, 1)
	_, err := j.Take(ctx)
	r.check(errors.Join(err, c.Take(ctx)))

	t, taskCtx := commit.NewTask(ctx, c.AttemptDirs(plan.Attempt{}))
	r.check(r.ns.WriteFile(taskCtx, fsys.Join(t.PartDir(0, 0), "part-m-00000"), []byte("data")))
	r.check(t.Finish(taskCtx, r.ns))
	record := &journal.Record{Counts: journal.Counts(task.Counters{"g": {"n": 5}})}
	record.Message, err = t.Commit(env)
	records := []*journal.Record{record}
	r.check(errors.Join(err, j.Append(ctx, journal.Entry{Records: records})))

	_ = c.Commit(ctx, journal.Winners(records), func(p commit.Progress) error { // it has died, whatever it says
		if !step(p) || journalled {
			r.check(j.Append(ctx, journal.Entry{Commit: p}))
		}
		if step(p) {
			return errDied
		}
		return nil
	})
}

func TestLastMasterDies(t *testing.T) {
	begun := func(p commit.Progress) bool { return p.Begun }
	done := func(p commit.Progress) bool { return p.Done }
	for _, c := range []struct {
		name                          string
		step                          func(commit.Progress) bool
		journalled, attached, success bool
	}{
		{name: "before its commit", step: begun},
		{name: "in its commit", step: begun, journalled: true, success: true},
		{name: "in its commit, with a client that lacks the code", step: begun, journalled: true, attached: true},
		{name: "after sealing the folder", step: done, attached: true, success: true},
		{name: "after its commit", step: done, journalled: true, attached: true, success: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := start(t)
			r.dieIn(c.step, c.journalled)
			if c.attached {
				r.attach()
			}
			s := r.end(fakehadoop.StateFailed, fakehadoop.Failed, "Container killed on request")
			r.want("/out/part-m-00000", c.success)
			r.want("/out/"+claim.Success, c.success)
			r.want("/out/"+claim.Temporary, false)
			if !c.success {
				if s.State != report.Failed || s.Failure.Summary != "its master failed" {
					t.Errorf("got %+v", s)
				}
				return
			}
			r.attach() // every client must tell the same story
			<-r.job.Done()
			for _, s := range []*report.Status{s, r.job.Status(false)} {
				if s.State != report.Succeeded || s.Counters.Get("g", "n") != 5 || s.Maps.Done != 1 {
					t.Errorf("got %+v", s)
				}
			}
		})
	}
}

// attach replaces the client with one that did not start the job.
func (r *rig) attach() {
	r.job.Leave()
	<-r.job.Done()
	var err error
	r.job, err = Attach(r.Context(), r.Conf, r.ns, r.job.id)
	r.check(err)
}

func TestStoredResultIsTheJobsWord(t *testing.T) {
	r := start(t)
	stored := &report.Status{Version: report.Version, State: report.Failed, Failure: &report.Failure{Cause: "line 7"}}
	r.check(r.job.spec.StoreResult(t.Context(), r.ns, 1, stored))
	if s := r.end(fakehadoop.StateFinished, fakehadoop.Failed, "the job failed"); s.Failure.Cause != "line 7" {
		t.Errorf("got %+v", s.Failure)
	}
}

// YARN's word for success would hide tasks that were skipped, so the user is told.
func TestUnreadableResult(t *testing.T) {
	r := start(t)
	r.HDFS.Fail("getBlockLocations", fakehadoop.Exception("AccessControlException", "Permission denied"))
	s := r.end(fakehadoop.StateFinished, fakehadoop.Succeeded, "")
	if s.State != report.Succeeded || !strings.Contains(s.Unread, "Permission denied") {
		t.Errorf("got %+v", s)
	}
}

func TestLeaveLetsTheJobRun(t *testing.T) {
	r := start(t)
	r.job.Leave()
	<-r.job.Done()
	if s := r.job.Status(false); !s.Unknown || r.YARN.App().Report.GetState() != fakehadoop.StateAccepted {
		t.Errorf("got %+v", s)
	}
	r.want(r.job.spec.Dir, true)
	r.want("/out/"+claim.Temporary, true)
}

func TestKillWhileWaiting(t *testing.T) {
	r := start(t)
	r.job.Kill()
	<-r.job.Done()
	if s := r.job.Status(false); s.State != report.Killed || r.YARN.App().Report.GetState() != fakehadoop.StateKilled {
		t.Errorf("got %+v", s)
	}
	r.want(r.job.spec.Dir, false)
	r.want("/out", false)
}

func TestForgottenJobFails(t *testing.T) {
	r := start(t)
	r.YARN.Fail("getApplicationReport", fakehadoop.ErrHangUp)
	r.YARN.Fail("getApplicationReport", fakehadoop.Exception("ApplicationNotFoundException", "no such"))
	<-r.job.Done()
	if s := r.job.Status(false); s.Unknown || !strings.Contains(s.Failure.Cause, "restarted without recovery") {
		t.Errorf("got %+v", s.Failure)
	}
}

func TestFailedStartLeavesNothing(t *testing.T) {
	for _, method := range []string{"submitApplication", "setReplication", "addBlock"} {
		r := newRig(t)
		r.YARN.Fail(method, errors.New("refused"))
		r.HDFS.Fail(method, errors.New("refused"))
		if err := r.tryStart(); err == nil || !strings.Contains(err.Error(), "refused") {
			t.Errorf("%s: got %v", method, err)
		}
		r.want("/out", false)
		r.want("/tmp/hadoop-yarn/staging/ann/.staging/"+r.plan.ID, false)
	}
}

func TestTasksWithAnotherRuntimeStayOutOfTheMaster(t *testing.T) {
	const docker = ".env=YARN_CONTAINER_RUNTIME_TYPE=docker"
	if r := start(t, "mapreduce.map"+docker); r.job.spec.Shared {
		t.Error("a map that asks for Docker would run on the master's host")
	}
	r := start(t, "mapreduce.map"+docker, "yarn.app.mapreduce.am"+docker)
	env := r.YARN.App().Submission.GetMaster().GetEnvironment()
	if !r.job.spec.Shared || env["YARN_CONTAINER_RUNTIME_TYPE"] != "docker" {
		t.Errorf("the master's environment is %v", env)
	}
}

func TestJudge(t *testing.T) {
	r := newRig(t)
	c := &Cluster{Conf: r.Conf}
	defer c.Close()
	judge := func(age time.Duration, want commit.Life) {
		t.Helper()
		if got := c.Judge(t.Context(), claim.Owner{
			Job:     fakehadoop.AppID,
			Cluster: r.YARN.Addr,
			Claimed: time.Now().Add(-age),
		}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	judge(0, commit.Unknown) // it may be about to be submitted
	judge(24*time.Hour, commit.Dead)
	r.check(r.tryStart())
	judge(24*time.Hour, commit.Alive)
	r.end(fakehadoop.StateKilled, fakehadoop.Killed, "")
	judge(0, commit.Dead)
}
