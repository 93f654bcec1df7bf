package appmaster

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/fakehadoop"
	"github.com/gomr-project/gomr/security"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	m.Run()
}

// A code is a job that has only maps, which it runs.
type code func(*attempt.Attempt) error

func (code) Check(plan.Settings) error            { return nil }
func (code) Describe() string                     { return "" }
func (code) Complete(*task.Env, *plan.Plan) error { return nil }
func (code) Planner(p *plan.Plan) plan.Planner    { return plan.TwoStages{Plan: p} }
func (c code) Run(a *attempt.Attempt) error       { return c(a) }

// A rig is a real master and real workers, in the test's process and on the fake cluster.
type rig struct {
	*testing.T
	*fakehadoop.Cluster
	spec *appspec.Spec
	ns   *fsys.Namespace
	task code
	done chan error
}

func newRig(t *testing.T, tasks int, settings ...string) *rig {
	r := &rig{T: t, Cluster: fakehadoop.NewCluster(t, 2), done: make(chan error, 1)}
	r.task = func(*attempt.Attempt) error { return nil }
	for _, s := range append(settings, "mapreduce.job.reduces=0", "mapreduce.map.speculative=false") {
		key, value, _ := strings.Cut(s, "=")
		r.Conf.Set(key, value)
	}
	r.BeMaster(t, 1, security.Token{Kind: "HIVE_DELEGATION_TOKEN", Service: "metastore"})
	r.ns = fsys.New(r.Conf)
	client, err := yarn.NewClient(r.Conf)
	r.check(err)
	defer client.Close()

	r.spec = &appspec.Spec{Secret: protocol.NewSecret(), Dir: "/staged", Result: "/result", User: "ann", Queue: "asked"}
	r.spec.Nodes, err = client.Nodes(t.Context())
	r.check(err)
	p := &r.spec.Plan
	p.ID, p.Conf, p.Maps = "job_1700000000000_0001", r.Conf, make([][]plan.Task, 1)
	p.Settings, err = plan.ReadSettings(r.Conf, false)
	r.check(errors.Join(err, r.spec.Journal(r.ns, 0).Create(t.Context())))
	for i := range tasks {
		p.Maps[0] = append(p.Maps[0], plan.Task{Splits: []plan.Split{{Number: i}}})
	}
	return r
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) build(*plan.Job) (*planner.Program, error) { return &planner.Program{Code: r.task}, nil }

func (r *rig) start() {
	data, err := plan.Marshal(r.spec)
	r.check(errors.Join(err, os.WriteFile(appspec.Name, data, 0o600)))
	go func() { r.done <- run(r.build) }()
}

func (r *rig) awaitAsk(n int) {
	r.Helper()
	fakehadoop.Await(r, fmt.Sprint(n, " containers were wanted"), func() bool {
		return r.YARN.App().Asks[fakehadoop.Place{Priority: 1, Name: "*"}] == n
	})
}

// grant grants a container on a node, and returns once the master has started it.
func (r *rig) grant(node int) fakehadoop.Start {
	r.YARN.Grant(node, 1)
	return <-r.YARN.Started
}

// work runs the worker of a container, with what its launch gives it. The channel tells of its end.
func (r *rig) work(s fakehadoop.Start) <-chan error {
	var credentials security.Credentials
	r.check(credentials.UnmarshalBinary(s.Launch.GetTokens()))
	c := worker.Config{
		ID:        fakehadoop.ContainerID(s.Container),
		Master:    s.Launch.GetEnvironment()[masterEnv],
		Secret:    credentials.Secrets[staging.SecretAlias],
		Dirs:      []string{r.TempDir()},
		Heartbeat: time.Hour,
	}
	ended := make(chan error, 1)
	go func() { ended <- worker.Run(r.Context(), c, planner.Builder(r.build).Code) }()
	return ended
}

// finish waits for the master, and returns the result that it stored.
func (r *rig) finish(outcome int32) *report.Status {
	r.Helper()
	r.check(<-r.done)
	if got := r.YARN.App().Report; got.GetFinalStatus() != outcome {
		r.Errorf("the application is %v", got)
	}
	if _, err := r.ns.Stat(r.Context(), r.spec.Dir); !errors.Is(err, fs.ErrNotExist) {
		r.Errorf("the staging folder: %v", err)
	}
	s, err := appspec.ReadResult(r.Context(), r.ns, r.spec.Result)
	r.check(err)
	return s
}

func TestWorkersLaunch(t *testing.T) {
	r := newRig(t, 2, "mapreduce.map.env=YARN_CONTAINER_RUNTIME_TYPE=docker,PASSWORD=x")
	r.start()
	r.awaitAsk(2)
	s := r.grant(0)
	env := s.Launch.GetEnvironment()
	if env["YARN_CONTAINER_RUNTIME_TYPE"] != "docker" || env["PASSWORD"] != "" {
		t.Errorf("the environment is %v", env)
	}
	var credentials security.Credentials
	r.check(credentials.UnmarshalBinary(s.Launch.GetTokens()))
	if got := slices.Collect(maps.Keys(credentials.Tokens)); !slices.Equal(got, []string{"metastore"}) {
		t.Errorf("a worker has tokens for %v", got)
	}
	r.work(s)
	if got := r.finish(fakehadoop.Succeeded); got.Maps.Done != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestDiagnosticsHoldNoData(t *testing.T) {
	r := newRig(t, 1, "mapreduce.map.maxattempts=1")
	r.task = func(*attempt.Attempt) error { return errors.New("bad card number 4111") }
	r.start()
	r.awaitAsk(1)
	r.work(r.grant(0))
	cause, public := r.finish(fakehadoop.Failed).Failure.Cause, r.YARN.App().Report.GetDiagnostics()
	if !strings.Contains(cause, "4111") || strings.Contains(public, "4111") || !strings.Contains(public, "gave up") {
		t.Errorf("the result says %q, and YARN %q", cause, public)
	}
}

func TestSurplusContainerIsReleased(t *testing.T) {
	r := newRig(t, 1)
	r.start()
	r.awaitAsk(1)
	s := r.grant(0)
	surplus := r.YARN.Grant(1, 1)
	fakehadoop.Await(t, "it was released", func() bool { return slices.Contains(r.YARN.App().Released, surplus) })
	r.work(s)
	r.finish(fakehadoop.Succeeded)
}

func TestFailedStartsDoNotFailTheJob(t *testing.T) {
	r := newRig(t, 9)
	r.start()
	r.awaitAsk(9)
	r.YARN.Nodes[0].Fail("startContainers", fakehadoop.Exception("NMNotYetReadyException", "soon"))
	slow := r.grant(0)
	for range 8 {
		r.YARN.Nodes[1].Fail("startContainers", errors.New("User ann not found"))
		r.YARN.Grant(1, 1)
	}
	fakehadoop.Await(t, "the sick node was tried", func() bool { return r.YARN.Nodes[1].Calls("startContainers") >= 3 })
	r.awaitAsk(8)
	r.work(slow)
	r.finish(fakehadoop.Succeeded)
}

func TestDisplacedContainerCostsNoAttempt(t *testing.T) {
	r := newRig(t, 1, "mapreduce.map.maxattempts=1")
	running := make(chan struct{})
	r.task = func(a *attempt.Attempt) error {
		if strings.HasSuffix(a.Env().AttemptID(), "_0") {
			close(running)
			<-a.Env().Context().Done()
		}
		return nil
	}
	r.start()
	r.awaitAsk(1)
	first := r.grant(0)
	r.work(first)
	<-running
	r.YARN.Complete(first.Container, yarn.ExitDisplaced, "killed by the container scheduler")
	r.awaitAsk(1)
	r.work(r.grant(1))
	r.finish(fakehadoop.Succeeded)
}

func TestWantedWorkerGoesAfterItsTask(t *testing.T) {
	r := newRig(t, 2)
	running, proceed := make(chan struct{}, 2), make(chan struct{})
	r.task = func(*attempt.Attempt) error {
		running <- struct{}{}
		<-proceed
		return nil
	}
	r.start()
	r.awaitAsk(2)
	first := r.grant(0)
	ended := r.work(first)
	<-running
	r.YARN.Preempt(first.Container)
	beats := r.YARN.Calls("allocate")
	fakehadoop.Await(t, "the master had heard", func() bool { return r.YARN.Calls("allocate") > beats+1 })
	close(proceed)
	r.check(<-ended)
	if len(running) > 0 {
		t.Fatal("the worker was given another task")
	}
	r.work(r.grant(1))
	r.finish(fakehadoop.Succeeded)
}

func TestRestartedResourceManagerIsAskedAgain(t *testing.T) {
	r := newRig(t, 1)
	r.YARN.Fail("allocate", fakehadoop.Exception("ApplicationMasterNotRegisteredException", "who?"))
	r.start()
	r.awaitAsk(1)
	r.work(r.grant(0))
	r.finish(fakehadoop.Succeeded)
	if n := r.YARN.Calls("registerApplicationMaster"); n != 2 {
		t.Errorf("it registered %d times", n)
	}
}

func TestReplacedMasterTouchesNothing(t *testing.T) {
	r := newRig(t, 1)
	r.YARN.Fail("allocate", fakehadoop.Exception("ApplicationAttemptNotFoundException", "gone"))
	r.start()
	err := <-r.done
	if !errors.Is(err, yarn.ErrReplaced) || r.YARN.Calls("finishApplicationMaster")+r.HDFS.Calls("delete") > 0 {
		t.Errorf("got %v", err)
	}
}

func TestSuccessorReportsAStoredResult(t *testing.T) {
	r := newRig(t, 1)
	r.BeMaster(t, 2)
	r.check(r.spec.StoreResult(t.Context(), r.ns, 1, &report.Status{Version: report.Version, State: report.Succeeded}))
	r.start()
	r.finish(fakehadoop.Succeeded)
}

func (r *rig) markFinal(key, value string) {
	dir := r.TempDir()
	text := fmt.Sprintf(`<configuration><property name=%q value=%q final="true"/></configuration>`, key, value)
	r.check(os.WriteFile(filepath.Join(dir, "mapred-site.xml"), []byte(text), 0o600))
	r.Setenv("HADOOP_CONF_DIR", dir)
}

func TestNodesFinalSettingWins(t *testing.T) {
	const key = "mapreduce.job.encrypted-intermediate-data"
	r := newRig(t, 1, key+"=false")
	r.markFinal(key, "true")
	r.task = func(a *attempt.Attempt) error {
		if !a.Job().Settings.Encrypt || !a.Env().Conf().Bool(key, false) {
			t.Error("the task does not encrypt")
		}
		return nil
	}
	r.start()
	r.awaitAsk(1)
	r.work(r.grant(0))
	if advice := r.finish(fakehadoop.Succeeded).Advice; len(advice) != 1 || !strings.HasPrefix(advice[0], key) {
		t.Errorf("the user is told %q", advice)
	}
}

func TestNodesLimitOnMaps(t *testing.T) {
	r := newRig(t, 3)
	r.markFinal("mapreduce.job.max.map", "2")
	r.start()
	if cause := r.finish(fakehadoop.Failed).Failure.Cause; !strings.Contains(cause, "max.map allows 2") {
		t.Errorf("got %q", cause)
	}
}
