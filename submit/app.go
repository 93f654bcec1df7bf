package submit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/launcher"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// An App is a program that has been submitted.
type App struct {
	id             yarn.ApplicationID
	conf           *conf.Config
	dir            string
	nodes          int
	stdout, stderr io.Writer
}

// An ExitError is a program's exit code, other than 0.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// ErrBlocked is matched by the error of a driver whose job could never start,
// because the launcher itself has taken the queue's share for masters.
var ErrBlocked = errors.New("the launcher blocks its own job")

// ID returns the launcher's ID. The program's jobs have their own.
func (a *App) ID() yarn.ApplicationID { return a.id }

// Kill ends the program and the jobs that it has submitted.
func (a *App) Kill(ctx context.Context) error {
	client, err := yarn.NewClient(a.conf)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.Kill(ctx, a.id, "killed by its client"); err != nil {
		return err
	}
	// The driver lives until its node's next heartbeat, and may yet submit one.
	err = launcher.KillJobs(ctx, client, a.id)
	select {
	case <-ctx.Done():
	case <-time.After(2 * time.Second):
	}
	return cmp.Or(err, launcher.KillJobs(ctx, client, a.id), a.clear(ctx))
}

func (a *App) clear(ctx context.Context) error {
	ns := fsys.New(a.conf)
	defer ns.Close()
	return ns.RemoveAll(ctx, a.dir)
}

// Wait copies the program's output until it ends. If it fails, the error is an
// [*ExitError] or says what became of it. If ctx ends first, Wait returns and the
// program goes on.
func (a *App) Wait(ctx context.Context) error {
	client, err := yarn.NewClient(a.conf)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithCancel(ctx)
	var copying errgroup.Group
	defer func() { cancel(); _ = copying.Wait() }()

	var told string
	var blocked time.Time
	for started := false; ; {
		r, err := client.Report(ctx, a.id)
		if err != nil {
			return err
		}
		if !started && (r.State == yarn.StateRunning || r.State == yarn.StateFinished) {
			started = true
			a.copyOutput(ctx, client, &copying)
		}
		if r.State.Done() {
			return a.conclude(ctx, r, copying.Wait())
		}
		why, stuck := a.whyWaiting(ctx, client, r)
		if why != told && why != "" && a.stderr != nil {
			fmt.Fprintln(a.stderr, "Waiting:", report.Printable(why))
		}
		told = why
		if !stuck {
			blocked = time.Now()
		} else if time.Since(blocked) > 10*time.Second { // a master that has just ended may linger
			return errors.Join(fmt.Errorf("%w: together they need more than the share of queue %s for masters "+
				"(yarn.scheduler.capacity.maximum-am-resource-percent).\n"+
				"Run the launcher in another queue (--launcher-queue, or Jar.LauncherQueue), or have that share raised", ErrBlocked,
				r.Queue), a.Kill(ctx))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
}

func (a *App) copyOutput(ctx context.Context, client *yarn.Client, g *errgroup.Group) {
	for name, w := range map[string]io.Writer{"stdout": a.stdout, "stderr": a.stderr} {
		if w == nil {
			continue
		}
		g.Go(func() error {
			attempts, err := client.Attempts(ctx, a.id)
			if err != nil || len(attempts) == 0 {
				return err
			}
			return client.FollowLog(ctx, w, attempts[0].Master, name)
		})
	}
}

// whyWaiting explains a launcher, or a job of its, that has not started. It
// reports whether only launchers stand in that job's way.
func (a *App) whyWaiting(ctx context.Context, client *yarn.Client, self yarn.Report) (why string, stuck bool) {
	if self.State != yarn.StateRunning {
		if time.Since(self.Started) > 4*time.Second {
			why = staging.WhyWaiting(self, a.nodes)
		}
		return why, false
	}
	// This is only advice, so an error means none.
	jobs, _ := client.Applications(ctx, yarn.Filter{
		Tags:   []string{launcher.Tag(a.id)},
		States: []yarn.State{yarn.StateAccepted},
	})
	for _, job := range jobs {
		if !strings.Contains(job.Diagnostics, staging.MasterLimit) {
			continue
		}
		running, err := client.Applications(ctx, yarn.Filter{States: []yarn.State{yarn.StateRunning}})
		others := slices.ContainsFunc(running, func(r yarn.Report) bool {
			return r.Queue == job.Queue && r.Type != launcher.Type
		})
		return staging.WhyWaiting(job, a.nodes), err == nil && !others && job.Queue == self.Queue
	}
	return "", false
}

func (a *App) conclude(ctx context.Context, r yarn.Report, copyErr error) error {
	if copyErr != nil && a.stderr != nil {
		fmt.Fprintf(a.stderr, "Warning: some of the program's output is missing here (try: %s): %v\n",
			staging.LogsCommand(a.id, ""), copyErr)
	}
	if r.Outcome == yarn.Succeeded {
		return nil
	}
	if code, ok := launcher.ExitCode(r.Diagnostics); ok {
		return &ExitError{code}
	}
	cause, stderr := staging.ContainerFailure(r.Diagnostics)
	if strings.Contains(cause, "memory limit") {
		cause += "\nRaise gomr.launcher.memory.mb."
	}
	failure := &report.Failure{
		Summary: fmt.Sprintf("%s %s", a.id, strings.ToLower(string(r.Outcome))),
		Cause:   cause,
		Stderr:  report.Tail(stderr),
		Logs:    staging.LogsCommand(a.id, ""),
	}
	return errors.Join(failure, a.clear(ctx))
}
