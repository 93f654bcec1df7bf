package integration

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// A trial is a run of jobtest.Trouble, which has three maps and two reducers.
// The second map reads split 0.
type trial struct {
	*gomr.Run
	t   *testing.T
	c   *Cluster
	ns  *fsys.Namespace
	dir string
}

func (c *Cluster) newTrial(t *testing.T) *trial {
	c.Own(t)
	return &trial{t: t, c: c, ns: c.namespace(t), dir: c.input(t)}
}

func (r *trial) settings(trouble, when string) []string {
	return []string{
		"mapreduce.job.reduces=2", "gomr.master.worker=false", "test.trouble=" + trouble, "test.when=" + when,
		"test.gate=" + r.dir + "/gate",
		"mapreduce.map.speculative=false", "mapreduce.reduce.speculative=false",
		"mapreduce.reduce.shuffle.fetch.retry.timeout-ms=2000", "gomr.map.keep-splits=true",
	}
}

func (c *Cluster) try(t *testing.T, trouble, when string, settings ...string) *trial {
	r := c.newTrial(t)
	r.start(trouble, when, settings...)
	return r
}

func (r *trial) start(trouble, when string, settings ...string) {
	t := r.t
	client := r.c.client(t, append(r.settings(trouble, when), settings...)...)
	r.Run = must(jobtest.Trouble.Start(t.Context(), client,
		gomr.Paths{In: []string{r.dir + "/in"}, Out: r.dir + "/out"}))(t)
	t.Cleanup(func() { check(t, r.Kill(context.Background())) })
}

func (r *trial) app() yarn.ApplicationID { return must(yarn.ParseApplicationID(r.ID()))(r.t) }

// at waits until an attempt is at the gate, and returns its process and NodeManager.
func (r *trial) at(attempt string) (pid int, node string) {
	r.t.Helper()
	var port int
	eventually(r.t, attempt+" waited", func() bool {
		if r.Run != nil && r.Status().State == gomr.Failed {
			must(r.Wait(r.t.Context()))(r.t)
		}
		text, _ := r.ns.ReadFile(r.t.Context(), r.dir+"/gate/"+attempt)
		_, err := fmt.Sscan(string(text), &pid, &port)
		return err == nil
	})
	return pid, fmt.Sprint("nm", port%20)
}

func (r *trial) open() { check(r.t, r.ns.WriteFile(r.t.Context(), r.dir+"/gate/open", nil)) }

// killMaster kills the process of the job's first master, once its journal has what is done.
func (r *trial) killMaster(done func(gomr.Status) bool) {
	var s gomr.Status
	eventually(r.t, "the work was done", func() bool {
		s = r.Status()
		return done(s)
	})
	r.awaitJournal(max(s.Maps.Done+s.Reduces.Done, 1))
	kill(r.t, r.masterPID())
}

// awaitJournal waits until the master has recorded so many tasks.
func (r *trial) awaitJournal(tasks int) {
	dir := fsys.Join(staging.Dir(r.c.Conf(r.t), r.c.YARN(r.t).User(), r.app()), "journal")
	eventually(r.t, "the journal was written", func() bool {
		files, _ := r.ns.Glob(r.t.Context(), dir+"/*/[0-9]*-*[0-9]")
		recorded := 0
		for _, f := range files {
			var entry journal.Entry
			check(r.t, plan.Unmarshal(must(r.ns.ReadFile(r.t.Context(), f.Path))(r.t), &entry))
			recorded += len(entry.Records)
		}
		return recorded >= tasks
	})
}

func (r *trial) masterPID() int {
	files := must(filepath.Glob(fmt.Sprintf("%s/data/nm*/nm-local-dir/nmPrivate/%s/*_01_000001/*.pid",
		r.c.Dir, r.app())))(r.t)
	var pid int
	must(fmt.Sscan(string(must(os.ReadFile(files[0]))(r.t)), &pid))(r.t)
	return pid
}

func kill(t *testing.T, pid int) { check(t, must(os.FindProcess(pid))(t).Kill()) }

// finish opens the gate, and compares the job with one that was left in peace.
func (r *trial) finish(settings ...string) *gomr.Result {
	t := r.t
	t.Helper()
	r.open()
	result := must(r.Wait(t.Context()))(t)
	calmDir, local := t.TempDir(), fsys.New(nil)
	for name, data := range must(jobtest.ReadAll(t.Context(), r.ns, r.dir+"/in"))(t) {
		check(t, local.WriteFile(t.Context(), calmDir+"/in/"+name, []byte(data)))
	}
	c := conf.New()
	for _, s := range append(settings, "mapreduce.job.reduces=2", "gomr.local.in-process=true") {
		key, value, _ := strings.Cut(s, "=")
		c.Set(key, value)
	}
	calm := must(jobtest.Trouble.Run(t.Context(), &gomr.Client{Conf: c},
		gomr.Paths{In: []string{calmDir + "/in"}, Out: calmDir + "/out"}))(t)
	got := must(jobtest.ReadAll(t.Context(), r.ns, r.dir+"/out"))(t)
	if !maps.Equal(got, must(jobtest.ReadAll(t.Context(), local, calmDir+"/out"))(t)) {
		t.Errorf("the output, of %d files, differs from an undisturbed job's", len(got))
	}
	for name, want := range calm.Counters[task.TaskGroup] {
		if got := result.Counters.Get(task.TaskGroup, name); got != want {
			t.Errorf("%s is %d, want %d", name, got, want)
		}
	}
	r.c.checkNothingLeft(t)
	return result
}

func wantJobCounter(t *testing.T, r *gomr.Result, name string, lo, hi int64) {
	t.Helper()
	if n := r.Counters.Get(task.JobGroup, name); n < lo || n > hi {
		t.Errorf("%s is %d, want %d to %d", name, n, lo, hi)
	}
}

func TestFaultInTask(t *testing.T) {
	for _, trouble := range []string{"error", "panic", "exit", "hang"} {
		t.Run(trouble, func(t *testing.T) {
			if trouble == "error" { // it takes the same path as a panic
				testenv.Long(t)
			}
			result := Plain(t).try(t, trouble, "m_000000_0$", "mapreduce.task.timeout=5000").finish()
			wantJobCounter(t, result, "NUM_FAILED_MAPS", 1, 1)
		})
	}
}

func TestFaultWithinMaxPercent(t *testing.T) {
	r := Plain(t).try(t, "error", "r_000001", "mapreduce.reduce.maxattempts=1", "mapreduce.reduce.failures.maxpercent=50")
	must(r.Wait(t.Context()))(t)
	match(t, r.c.Gomr(t, "job", "wait", r.ID()).Stderr, `Left out: reduce 2 of 2\n +cause: +bad record`)
}

func TestFaultWorkerKilled(t *testing.T) {
	r := Plain(t).try(t, "wait", "r_000000_0$")
	pid, _ := r.at("r_000000_0")
	kill(t, pid)
	wantJobCounter(t, r.finish(), "TOTAL_LAUNCHED_REDUCES", 3, 3)
}

// mapOutputs returns the files that a job's finished maps have left on the nodes.
func (r *trial) mapOutputs(done int) []string {
	eventually(r.t, "the maps finished", func() bool { return r.Status().Maps.Done == done })
	return must(filepath.Glob(fmt.Sprintf("%s/data/nm*/nm-local-dir/usercache/*/appcache/%s/output/*/file.out",
		r.c.Dir, r.app())))(r.t)
}

func TestFaultDamagedMapOutput(t *testing.T) {
	r := Plain(t).try(t, "wait", "m_000000_0$")
	files := r.mapOutputs(2)
	data := must(os.ReadFile(files[0]))(t)
	data[len(data)/3] ^= 1
	check(t, os.WriteFile(files[0], data, 0o640))
	check(t, os.Truncate(files[1], must(os.Stat(files[1]))(t).Size()-5))
	wantJobCounter(t, r.finish(), "TOTAL_LAUNCHED_MAPS", 5, 5)
}

func TestFaultNodeManagerKilled(t *testing.T) {
	testenv.Long(t) // YARN takes half a minute to miss the node, and its master may be there
	r := Plain(t).try(t, "wait", "m_000000_0$")
	r.at("m_000000_0")
	file := r.mapOutputs(2)[0]
	node, _, _ := strings.Cut(strings.TrimPrefix(file, r.c.Dir+"/data/"), "/")
	r.c.Kill(t, node)
	check(t, os.RemoveAll(filepath.Dir(file))) // its disk went with it
	r.finish()
}

func TestFaultLocalDisk(t *testing.T) {
	r := Plain(t).try(t, "wait", "m_000000_0$")
	_, node := r.at("m_000000_0")
	// A file lies where the attempt must make the folder for its output.
	app := must(filepath.Glob(fmt.Sprintf("%s/data/%s/nm-local-dir/usercache/*/appcache/%s", r.c.Dir, node, r.app())))(t)
	check(t, os.MkdirAll(app[0]+"/output", 0o750))
	folder := strings.Replace(r.ID(), "job", "attempt", 1) + "_m_000001_0_0-0"
	check(t, os.WriteFile(filepath.Join(app[0], "output", folder), nil, 0o600))
	wantJobCounter(t, r.finish(), "NUM_FAILED_MAPS", 1, 1)
}

func TestFaultDataNodeKilled(t *testing.T) {
	testenv.Long(t)
	// It is split 0, and far more than sockets buffer, as are the reducers' files.
	var large []byte
	for i := range 3_000_000 {
		large = fmt.Appendf(large, "key %d\t1\n", i)
	}
	for attempt, nodes := range map[string][]string{"m_000000_0": {"dn1", "dn2", "dn3"}, "r_000000_0": {"dn1"}} {
		t.Run(attempt, func(t *testing.T) {
			r := Plain(t).newTrial(t)
			check(t, r.ns.WriteFile(t.Context(), r.dir+"/in/large", large))
			const apart = "gomr.map.task.bytes=1" // or a local job, which has fewer slots, would gather the small files
			r.start("wait", attempt+"$", "test.keys=500000", apart)
			r.at(attempt)
			for i, node := range nodes { // a reader uses any one of them, and a writer all
				r.c.Kill(t, node)
				if i < len(nodes)-1 {
					r.c.Restart(t, node)
				}
			}
			result := r.finish("fs.local.block.size=134217728", "gomr.map.keep-splits=true", apart)
			wantJobCounter(t, result, "NUM_FAILED_MAPS", 0, 0)
			wantJobCounter(t, result, "NUM_FAILED_REDUCES", 0, 0)
		})
	}
}

func TestFaultMasterKilled(t *testing.T) {
	for _, c := range []struct {
		at            string
		done          func(gomr.Status) bool
		maps, reduces int64 // the most that the second master may launch
	}{
		{"m_000000_0", func(s gomr.Status) bool { return s.Maps.Done == 2 }, 2, 2},
		{"r_000000_0", func(s gomr.Status) bool { return s.Reduces.Done == 1 }, 2, 2},
		{"commit", func(s gomr.Status) bool { return s.Reduces.Done == 2 }, 0, 0},
	} {
		t.Run(c.at, func(t *testing.T) {
			r := Plain(t).try(t, "wait", c.at+"$")
			r.at(c.at)
			r.killMaster(c.done)
			result := r.finish()
			wantJobCounter(t, result, "TOTAL_LAUNCHED_MAPS", 0, c.maps)
			wantJobCounter(t, result, "TOTAL_LAUNCHED_REDUCES", 0, c.reduces)
			if attempts := must(r.c.YARN(t).Attempts(t.Context(), r.app()))(t); len(attempts) != 2 {
				t.Errorf("the job had %d masters", len(attempts))
			}
		})
	}
}

func TestFaultLastMasterKilled(t *testing.T) {
	r := Plain(t).try(t, "wait", "r_000000_0$", "mapreduce.am.max-attempts=1")
	r.at("r_000000_0")
	r.killMaster(func(s gomr.Status) bool { return s.Reduces.Done == 1 })
	_, err := r.Wait(t.Context())
	match(t, fmt.Sprint(err), "its master failed")
	r.checkNoOutput()
}

func TestFaultLastMasterKilledWhileCommitting(t *testing.T) {
	r := Plain(t).try(t, "wait", "commit", "mapreduce.am.max-attempts=1")
	r.at("commit")
	r.killMaster(func(gomr.Status) bool { return true })
	r.finish() // the client does the rest
}

func (r *trial) checkNoOutput() {
	r.t.Helper()
	if _, err := r.ns.Stat(r.t.Context(), r.dir+"/out"); !errors.Is(err, fs.ErrNotExist) {
		r.t.Errorf("the output folder is still there: %v", err)
	}
	r.c.checkNothingLeft(r.t)
}

func TestFaultResourceManagerRestart(t *testing.T) {
	testenv.Long(t) // CI has its failover, on the secure cluster
	r := Plain(t).try(t, "wait", "m_000000_0$")
	r.at("m_000000_0")
	r.c.Kill(t, "rm")
	r.c.Restart(t, "rm")
	r.finish()
}

func TestFaultStraggler(t *testing.T) {
	result := Plain(t).try(t, "crawl", "m_000000_0$", "mapreduce.map.speculative=true").finish()
	wantJobCounter(t, result, "NUM_KILLED_MAPS", 1, 1)
	wantJobCounter(t, result, "NUM_FAILED_MAPS", 0, 0)
}

func TestFaultClientSignalled(t *testing.T) {
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		t.Run(signal.String(), func(t *testing.T) {
			r := Plain(t).newTrial(t)
			var args []string
			for _, s := range r.settings("wait", "r_000000_0$") {
				args = append(args, "-D"+s)
			}
			cmd := r.c.Command(t, Build(t, testJobs), append(args, r.dir+"/in", r.dir+"/out")...)
			stderr := bufio.NewReader(must(cmd.StderrPipe())(t))
			check(t, cmd.Start())
			id := strings.TrimSpace(strings.TrimPrefix(must(stderr.ReadString('\n'))(t), "Running job: "))
			r.at("r_000000_0")
			check(t, cmd.Process.Signal(signal))
			rest := string(must(io.ReadAll(stderr))(t))
			if cmd.Wait() == nil {
				t.Error("the client exited with 0")
			}
			if signal == os.Interrupt {
				match(t, rest, "the job was killed")
				r.checkNoOutput()
				return
			}
			r.Run = must(r.c.client(t).Attach(t.Context(), id))(t)
			r.finish()
		})
	}
}
