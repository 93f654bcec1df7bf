package master

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
	work "github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/memfs"
	"github.com/gomr-project/gomr/task"
)

// A script is a job, its Pool, and a format.Stager that notes what it is asked.
// Each of its tasks writes one file, if the job has a folder.
type script struct {
	pool    func(context.Context, *Master)
	setUp   func(*task.Env) error
	formats []any

	mu        sync.Mutex
	calls     []string
	prepared  []string
	committed []string // the messages
}

func (s *script) note(call string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	return nil
}

type pool struct{ *script }

func (p pool) Run(ctx context.Context, m *Master) { p.pool(ctx, m) }
func (pool) Stop(string)                          {}
func (p pool) Ban(node string, _ bool)            { _ = p.note("ban " + node) }

func (*script) Planner(p *plan.Plan) plan.Planner { return plan.TwoStages{Plan: p} }
func (s *script) Formats() []any                  { return s.formats }
func (s *script) Outputs() []commit.Output        { return []commit.Output{{Format: s}} }

func (s *script) Run(a *attempt.Attempt) error {
	for _, env := range a.Splits() {
		env, path, err := a.Part(env, 0, a.PartName(env, ""))
		if err != nil {
			return err
		}
		if env.Identity().OutputDir == "" {
			continue
		}
		if err := env.FS().WriteFile(env.Context(), path, []byte("data")); err != nil {
			return err
		}
	}
	return s.note("task")
}

var _ format.Stager = new(script)

func (*script) Create()                      {} // it stands for a format.Output
func (*script) CommitTask(*task.Env) error   { return nil }
func (*script) AbortTask(*task.Env) error    { return nil }
func (s *script) AbortJob(*task.Env) error   { return s.note("abort") }
func (s *script) CleanUpJob(*task.Env) error { return s.note("clean up") }
func (*script) TaskMessage(env *task.Env) ([]byte, error) {
	return fmt.Append(nil, env.Partition()), nil
}

func (s *script) SetupJob(env *task.Env) error {
	if s.setUp != nil {
		return s.setUp(env)
	}
	return s.note("set up")
}

func (s *script) PrepareJob(_ *task.Env, messages [][]byte) error {
	s.prepared = nil
	for _, m := range messages {
		s.prepared = append(s.prepared, string(m))
	}
	return nil
}

func (s *script) CommitJob(*task.Env) error {
	s.committed = s.prepared
	return s.note("commit")
}

func newPlan(maps, reduces int) *plan.Plan {
	p := &plan.Plan{Job: plan.Job{ID: "job_1_0001", Conf: conf.New()}, Maps: make([][]plan.Task, 1)}
	p.Settings = plan.Settings{Reduces: reduces, NodeFailures: 3, Reuse: true, MarkSuccess: true, Basename: "part"}
	p.Settings.Phases[0].Attempts = 1
	for i := range maps {
		p.Maps[0] = append(p.Maps[0], plan.Task{Splits: []plan.Split{{Number: i}}})
	}
	return p
}

func (s *script) master(nodes int) *Master {
	return New(Config{Plan: newPlan(2, 0), Job: s, FS: fsys.New(nil), Pool: pool{s}, Number: 1, Nodes: nodes})
}

// oneWorker is a Pool of a real worker in a goroutine.
func (s *script) oneWorker(t *testing.T) func(context.Context, *Master) {
	return func(ctx context.Context, m *Master) {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Error(err)
			return
		}
		defer l.Close()
		go m.Serve(l)
		m.Starting(Worker{Worker: schedule.Worker{ID: "w", Node: "n", Runs: [2]bool{true, true}}})(protocol.Store{})
		c := work.Config{
			ID:        "w",
			Master:    l.Addr().String(),
			Secret:    m.Secret,
			Dirs:      []string{t.TempDir()},
			Heartbeat: time.Hour,
		}
		_ = work.Run(ctx, c, func(*plan.Job) (attempt.Code, error) { return s, nil })
	}
}

// A lineage is the masters of one job, with an output folder and a journal in memory.
type lineage struct {
	*script
	disk *memfs.Disk
	plan *plan.Plan
}

func newLineage(t *testing.T, replace bool) *lineage {
	l := &lineage{script: new(script), disk: memfs.New(), plan: newPlan(3, 0)}
	t.Cleanup(l.disk.Discard)
	l.pool = l.oneWorker(t)
	l.plan.Folders = []plan.Folder{{URI: l.disk.URI() + "/out", Replace: replace}}
	ctx, ns := t.Context(), fsys.New(nil)
	err := l.journal(0).Create(ctx)
	if replace {
		err = errors.Join(err, ns.WriteFile(ctx, l.disk.URI()+"/out/old", nil))
	}
	client := commit.NewJob(task.New(ctx, l.plan.Conf, ns), &l.plan.Job, nil, 0)
	if err := errors.Join(err, client.Claim(ctx, claim.Owner{})); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *lineage) journal(number int) *journal.Journal {
	return &journal.Journal{FS: fsys.New(nil), Dir: l.disk.URI() + "/journal", Job: l.plan.ID, Master: number}
}

func (l *lineage) master(number int) *Master {
	return New(Config{
		Plan: l.plan, Job: l.script, Secret: protocol.NewSecret(), FS: fsys.New(nil), Pool: pool{l.script},
		Number: number, Nodes: 1, Journal: l.journal(number),
	})
}

// output returns the names of the files beside the journal.
func (l *lineage) output() string {
	var names []string
	for name := range l.disk.Files() {
		if !strings.HasPrefix(name, "/journal") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

const wholeOutput = "/out/_SUCCESS /out/part-m-00000 /out/part-m-00001 /out/part-m-00002"

// The first master dies at each of its file operations in turn.
func TestSuccessorFinishesWhereverTheMasterDied(t *testing.T) {
	for _, replace := range []bool{false, true} {
		for n, survived := int64(0), false; !survived; n++ {
			l := newLineage(t, replace)
			ctx, die := context.WithCancel(t.Context())
			var done atomic.Int64
			l.disk.Fault = func(string, string) error {
				if done.Add(1) > n {
					die()
				}
				return ctx.Err()
			}
			survived = l.master(1).Run(ctx) != nil
			die()
			l.disk.Fault = nil
			status := l.master(2).Run(t.Context())
			got := l.output()
			if status.State != report.Succeeded || got != wholeOutput || !slices.Equal(l.committed, []string{"0", "1", "2"}) {
				t.Fatalf("replace %v, after %d operations: %v, with the files %s and the messages %q",
					replace, n, status.Failure, got, l.committed)
			}
		}
	}
}

func TestReplacedMasterCommitsNothing(t *testing.T) {
	l := newLineage(t, false)
	l.plan.Folders = nil // so only the journal fences it
	worker := l.pool
	l.pool = func(ctx context.Context, m *Master) {
		if _, err := l.journal(2).Take(ctx); err != nil {
			t.Error(err)
		}
		worker(ctx, m)
	}
	status := l.master(1).Run(t.Context())
	if status.State != report.Failed || slices.Contains(l.calls, "commit") || slices.Contains(l.calls, "abort") {
		t.Errorf("got %v after %q", status.Failure, l.calls)
	}
}

func TestSuccessorKeepsWorkButNeverAnAbortedJobs(t *testing.T) {
	l := newLineage(t, false)
	l.pool = func(_ context.Context, m *Master) { m.Abort(errors.New("first cause")) }
	if err := l.saveRecord(t.Context()); err != nil {
		t.Fatal(err)
	}
	l.master(2).Run(t.Context())
	l.pool = func(context.Context, *Master) { t.Error("the third master ran tasks") }
	status := l.master(3).Run(t.Context())
	if status.State != report.Failed || status.Failure.Cause != "first cause" || l.output() != "" ||
		!slices.Equal(l.calls, []string{"abort", "abort"}) {
		t.Errorf("got %+v after %q", status, l.calls)
	}
}

// saveRecord journals map 0, which wrote nothing, as the first master would.
func (l *lineage) saveRecord(ctx context.Context) error {
	first := l.journal(1)
	if _, err := first.Take(ctx); err != nil {
		return err
	}
	return first.Append(ctx, journal.Entry{Records: []*journal.Record{{}}})
}

// moving is a format.Snapshotter.
type moving struct{ *script }

func (moving) Splits() {}

func (m moving) Snapshot(*task.Env) (func(), error) {
	return func() { _ = m.note("release") }, nil
}

func TestSuccessorRunsAllAgainOnlyForANewSnapshot(t *testing.T) {
	for snapshots, want := range map[bool]string{
		false: "task task commit clean up",
		true:  "task task task release commit clean up",
	} {
		l := newLineage(t, false)
		if snapshots {
			l.formats = []any{moving{l.script}}
		}
		if err := l.saveRecord(t.Context()); err != nil {
			t.Fatal(err)
		}
		l.master(2).Run(t.Context())
		if got := strings.Join(l.calls, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKillDuringSetUp(t *testing.T) {
	for _, heeds := range []bool{true, false} {
		l := newLineage(t, false)
		m := l.master(1)
		l.setUp = func(env *task.Env) error {
			m.Abort(report.ErrKilled)
			if !heeds {
				<-t.Context().Done()
			}
			<-env.Context().Done()
			return env.Context().Err()
		}
		if status := m.Run(t.Context()); status.State != report.Killed || l.output() != "" {
			t.Errorf("got %s, and the files %s", status.State, l.output())
		}
	}
}

func TestWorkersThatCannotStart(t *testing.T) {
	s := &script{pool: func(_ context.Context, m *Master) {
		for i := range 6 {
			m.Starting(Worker{Worker: schedule.Worker{ID: fmt.Sprint(i), Node: fmt.Sprint("bad", i/3)}})
			m.Exited(fmt.Sprint(i), Exit{Cause: "noexec", Blame: true})
		}
	}}
	status := s.master(2).Run(t.Context())
	if !strings.Contains(status.Failure.Error(), "6 workers in a row could not start\n  cause:  noexec") ||
		!slices.Contains(s.calls, "ban bad0") {
		t.Errorf("got %v after %q", status.Failure, s.calls)
	}
}
