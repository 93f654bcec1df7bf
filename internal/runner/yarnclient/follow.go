package yarnclient

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// A Job follows an application on YARN. It hears from the master where it can,
// and otherwise from the ResourceManager.
type Job struct {
	id      yarn.ApplicationID
	name    string
	client  *yarn.Client
	fs      *fsys.Namespace
	spec    *appspec.Spec   // nil for another user's job, or one that is not gomr's
	outputs []commit.Output // nil for a job that this process did not start
	result  string
	nodes   int

	status   atomic.Pointer[report.Status]
	app      atomic.Pointer[yarn.Report]
	heard    chan struct{} // closed once the status is first known
	hear     func()
	killed   context.Context
	kill     context.CancelFunc
	left     context.Context
	leave    context.CancelFunc
	done     chan struct{}
	lastDial time.Time
}

// Attach follows an application that was submitted earlier, by any program. It
// returns once the job's status is known.
func Attach(ctx context.Context, c *conf.Config, ns *fsys.Namespace, id yarn.ApplicationID) (*Job, error) {
	client, err := yarn.NewClient(c)
	if err != nil {
		return nil, err
	}
	j := &Job{id: id, client: client, fs: ns, nodes: -1}
	r, err := client.Report(ctx, id)
	j.result = staging.Result(c, cmp.Or(r.User, client.User()), id)
	if errors.Is(err, fs.ErrNotExist) { // the ResourceManager forgets; the result stays
		if _, statErr := ns.Stat(ctx, j.result); statErr == nil {
			err = nil
		}
	}
	if err != nil {
		client.Close()
		return nil, err
	}
	j.name = r.Name
	if slices.Contains(r.Tags, staging.Tag) {
		spec := new(appspec.Spec)
		data, err := ns.ReadFile(ctx, fsys.Join(staging.Dir(c, r.User, id), appspec.Name))
		if err == nil && plan.Unmarshal(data, spec) == nil {
			j.spec = spec
		}
	}
	select {
	case <-follow(j).heard:
		return j, nil
	case <-ctx.Done():
		j.Leave()
		<-j.done
		return nil, ctx.Err()
	}
}

func follow(j *Job) *Job {
	j.heard, j.done = make(chan struct{}), make(chan struct{})
	j.hear = sync.OnceFunc(func() { close(j.heard) })
	j.killed, j.kill = context.WithCancel(context.Background())
	j.left, j.leave = context.WithCancel(context.Background())
	j.status.Store(j.blank(report.Waiting))
	j.app.Store(new(yarn.Report))
	go func() {
		final := j.run(j.left)
		j.client.Close()
		j.status.Store(final)
		close(j.done)
		j.hear()
	}()
	return j
}

func (j *Job) blank(state report.State) *report.Status {
	return &report.Status{Version: report.Version, ID: j.id.JobID(), Name: j.name, State: state}
}

// Status returns the latest news. With detail, it asks a running master for more.
func (j *Job) Status(detail bool) *report.Status {
	s := j.status.Load()
	if !detail || s.State.Done() {
		return s
	}
	conn := j.dial(*j.app.Load(), protocol.Hello{Detail: true})
	if conn == nil {
		return s
	}
	defer conn.Close()
	return cmp.Or(receive(conn), s)
}

// URL returns the job's page, through YARN's proxy.
func (j *Job) URL() string { return j.app.Load().TrackingURL }

// Done is closed when the job has ended and been cleared away.
func (j *Job) Done() <-chan struct{} { return j.done }

// Kill starts to end the job.
func (j *Job) Kill() { j.kill() }

// Leave stops following the job, which goes on.
func (j *Job) Leave() { j.leave() }

func (j *Job) run(ctx context.Context) *report.Status {
	for start, hasRun := time.Now(), false; ; {
		r, err := j.client.Report(ctx, j.id)
		if errors.Is(err, fs.ErrNotExist) {
			r, err = yarn.Report{
				State:       yarn.StateFailed,
				Diagnostics: "the ResourceManager no longer knows the job: it restarted without recovery",
			}, nil
		}
		if err != nil {
			return j.lostTouch(err)
		}
		j.app.Store(&r)
		if r.State.Done() {
			return j.conclude(context.WithoutCancel(ctx), r, hasRun)
		}
		if r.State == yarn.StateRunning && time.Since(j.lastDial) > 2*time.Second {
			hasRun = true
			if final := j.listen(r); final != nil {
				return final
			}
		}
		j.status.Store(j.fromReport(r))
		j.hear()
		if j.killed.Err() != nil {
			if err := j.client.Kill(ctx, j.id, report.ErrKilled.Error()); err != nil {
				return j.lostTouch(err)
			}
			continue
		}
		select {
		case <-j.killed.Done():
		case <-ctx.Done():
			return j.lostTouch(ctx.Err())
		case <-time.After(min(20*time.Millisecond+time.Since(start)/50, time.Second)):
		}
	}
}

func (j *Job) lostTouch(err error) *report.Status {
	if j.left.Err() != nil {
		err = errors.New("its Run was closed")
	}
	const summary = "this client cannot follow or stop the job, which may still be running; try: gomr job wait "
	return j.unknown(summary+j.id.JobID(), err)
}

// unknown returns the status for a failure of this client's, and not of the job's.
func (j *Job) unknown(summary string, err error) *report.Status {
	s := j.blank(report.Failed)
	s.Unknown, s.Failure = true, &report.Failure{Summary: summary, Cause: err.Error()}
	return s
}

func (j *Job) fromReport(r yarn.Report) *report.Status {
	if last := j.status.Load(); r.State == yarn.StateRunning && last.Maps.Total > 0 && r.Progress <= last.Progress {
		return last
	}
	s := j.blank(report.Running)
	s.Start, s.Now, s.Progress = r.Started, time.Now(), r.Progress
	if r.State != yarn.StateRunning {
		s.State = report.Waiting
		if time.Since(r.Started) > 4*time.Second || strings.Contains(r.Diagnostics, staging.MasterLimit) {
			s.Waiting = staging.WhyWaiting(r, j.nodes)
		}
	}
	return s
}

func (j *Job) dial(r yarn.Report, hello protocol.Hello) *protocol.Conn {
	u, err := url.Parse(r.MasterURL)
	if j.spec == nil || err != nil || r.State != yarn.StateRunning {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second) // a firewall may be dropping it
	defer cancel()
	conn, _ := protocol.Dial(ctx, u.Host, j.spec.Secret, hello)
	return conn
}

func receive(conn *protocol.Conn) *report.Status {
	s := new(report.Status)
	if conn.SetReadDeadline(time.Now().Add(30*time.Second)) != nil || conn.Receive(s) != nil ||
		s.Version != report.Version {
		return nil
	}
	return s
}

// killWait is how long a master has to stop its job before YARN stops it.
const killWait = 30 * time.Second

// listen takes news from the master, and returns the final status or nil.
func (j *Job) listen(r yarn.Report) *report.Status {
	defer func() { j.lastDial = time.Now() }()
	conn := j.dial(r, protocol.Hello{})
	if conn == nil {
		return nil
	}
	defer conn.Close()
	defer context.AfterFunc(j.left, func() { conn.Close() })()
	defer context.AfterFunc(j.killed, func() {
		time.AfterFunc(killWait, func() { conn.Close() })
		_ = conn.Send(protocol.Order{Stop: true}) // if it is broken, receive ends too
	})()
	for {
		s := receive(conn)
		if s == nil || s.State.Done() {
			return s
		}
		j.status.Store(s)
		j.hear()
	}
}

// fromOutcome makes do with what Hadoop's servers know.
func (j *Job) fromOutcome(r yarn.Report) *report.Status {
	s := j.blank(report.Failed)
	s.Start, s.Now, s.Progress = r.Started, r.Finished, r.Progress
	cause, stderr := staging.ContainerFailure(r.Diagnostics)
	switch {
	case r.Outcome == yarn.Succeeded:
		s.State, s.Maps.Progress, s.Reduces.Progress = report.Succeeded, 1, 1
	case r.Outcome == yarn.Killed:
		s.State, s.Failure = report.Killed, &report.Failure{
			Cause: cmp.Or(strings.TrimSpace(r.Diagnostics), report.ErrKilled.Error()),
		}
	case r.State == yarn.StateFailed:
		s.Failure = &report.Failure{
			Summary: "its master failed",
			Cause:   cause,
			Stderr:  report.Tail(stderr),
			Logs:    staging.LogsCommand(j.id, ""),
		}
		if strings.Contains(cause, "memory limit") {
			s.Failure.Cause += "\nRaise yarn.app.mapreduce.am.resource.mb."
		}
	default:
		s.Failure = &report.Failure{
			Cause: report.Clip(cmp.Or(r.Diagnostics, "it gave no reason"), 4000),
			Logs:  staging.LogsCommand(j.id, ""),
		}
	}
	return s
}

// Counters returns a job's counters as Hadoop's servers have them.
func Counters(ctx context.Context, client *yarn.Client, id yarn.ApplicationID) (task.Counters, error) {
	list, err := client.Counters(ctx, id)
	counters := task.Counters{}
	for _, c := range list {
		counters.Add(c.Group, c.Name, c.Total)
	}
	return counters, err
}
