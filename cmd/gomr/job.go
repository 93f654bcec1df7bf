package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/launcher"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/runner/yarnclient"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// A jobCall is one "gomr job" command at work.
type jobCall struct {
	ctx    context.Context
	out    io.Writer
	json   bool
	conf   *conf.Config
	client *yarn.Client
	id     yarn.ApplicationID
}

const exampleID = "job_1700000000000_0007"

func newJobCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "job",
		Short: "See and control jobs on YARN, Go and Java alike",
		Long: "See and control jobs on YARN, Go and Java alike, running or finished. An ID is a\n" +
			"job's or an application's.",
		Example: "  gomr job list\n  gomr job status " + exampleID,
		Args:    cobra.NoArgs, // so that a mistyped command is an error
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	settings := settingsFlags(parent)
	asJSON := parent.PersistentFlags().Bool("json", false, "print JSON")
	add := func(use, short, example string, run func(*jobCall) error) *cobra.Command {
		cmd := &cobra.Command{
			Use:     use,
			Short:   short,
			Example: "  gomr job " + example,
			Args:    cobra.ExactArgs(strings.Count(use, " ID")),
		}
		cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
			j := &jobCall{ctx: cmd.Context(), out: cmd.OutOrStdout(), json: *asJSON}
			if len(args) > 0 {
				if j.id, err = yarn.ParseApplicationID(strings.TrimSpace(args[0])); err != nil {
					return err
				}
			}
			if j.conf, j.client, err = connect(settings); err != nil {
				return err
			}
			defer j.client.Close()
			return run(j)
		}
		parent.AddCommand(cmd)
		return cmd
	}

	var filter yarn.Filter
	var all bool
	list := add("list", "List the jobs that have not ended", "list --all --user ann", func(j *jobCall) error {
		return j.list(filter, all)
	})
	list.Flags().BoolVarP(&all, "all", "a", false, "also list those that have ended")
	list.Flags().StringSliceVar(&filter.Users, "user", nil, "only this `user`'s")
	list.Flags().StringSliceVar(&filter.Queues, "queue", nil, "only those in this `queue`")
	list.Flags().StringSliceVar(&filter.Tags, "tag", nil, "only those with this `tag`")
	add("status ID", "Show how a job is going, or how it went", "status --json "+exampleID, (*jobCall).status)
	add("wait ID", "Follow a job to its end, and exit 0 if it succeeds", "wait "+exampleID, (*jobCall).wait)
	add("kill ID", "Kill a job, and remove its output", "kill "+exampleID, (*jobCall).kill)
	add("counters ID", "Print a job's counters", "counters "+exampleID, (*jobCall).counters)
	add("report ID", "Print a Go job's page as one HTML file", "report "+exampleID+" >report.html", (*jobCall).report)
	var o logOptions
	o.addFlags(add("logs ID", "Print a job's logs", "logs "+exampleID+" --file stderr --follow",
		func(j *jobCall) error { return j.logs(o) }))
	return parent
}

// A jobInfo is what list and status print.
type jobInfo struct {
	ID          string     `json:"id"`
	Application string     `json:"application"`
	Name        string     `json:"name"`
	Type        string     `json:"type"`
	User        string     `json:"user"`
	Queue       string     `json:"queue"`
	State       gomr.State `json:"state"`
	Progress    float64    `json:"progress"`
	Started     time.Time  `json:"started,omitzero"`
	Finished    time.Time  `json:"finished,omitzero"`
	URL         string     `json:"url,omitempty"`

	Maps    report.Phase `json:"maps,omitzero"`
	Reduces report.Phase `json:"reduces,omitzero"`
	Waiting string       `json:"waiting,omitempty"`
	Failure string       `json:"failure,omitempty"`
}

func newJobInfo(id yarn.ApplicationID, r yarn.Report) jobInfo {
	state := gomr.Waiting
	if r.State.Done() {
		state = gomr.State(strings.ToLower(string(r.Outcome)))
	} else if r.State == yarn.StateRunning {
		state = gomr.Running
	}
	return jobInfo{
		ID: id.JobID(), Application: id.String(), Name: r.Name, Type: r.Type, User: r.User, Queue: r.Queue,
		State: state, Progress: r.Progress, Started: r.Started, Finished: r.Finished, URL: r.TrackingURL,
	}
}

func (j *jobCall) list(filter yarn.Filter, all bool) error {
	if !all {
		filter.States = []yarn.State{
			yarn.StateNew, yarn.StateNewSaving, yarn.StateSubmitted, yarn.StateAccepted, yarn.StateRunning,
		}
	}
	apps, err := j.client.Applications(j.ctx, filter)
	if err != nil {
		return err
	}
	infos, rows := []jobInfo{}, [][]any{{"ID", "STATE", "DONE", "USER", "QUEUE", "STARTED", "NAME"}}
	for _, r := range apps {
		i := newJobInfo(r.ID, r)
		infos, rows = append(infos, i), append(rows, []any{
			i.ID, i.State, percent(i.Progress), i.User, i.Queue, i.Started.Format(time.DateTime), i.Name,
		})
	}
	if j.json {
		return printJSON(j.out, infos)
	}
	return printTable(j.out, rows)
}

func percent(share float64) string { return fmt.Sprintf("%d%%", int(100*share)) }

func (j *jobCall) attach(log io.Writer) (*gomr.Run, error) {
	return (&gomr.Client{Conf: j.conf, Log: log}).Attach(j.ctx, j.id.String())
}

func (j *jobCall) status() error {
	run, err := j.attach(nil)
	if err != nil {
		return err
	}
	return j.describe(run)
}

func (j *jobCall) describe(run *gomr.Run) error {
	r, _ := j.client.Report(j.ctx, j.id) // the ResourceManager may have forgotten a job that has a result
	i, s := newJobInfo(j.id, r), run.Status()
	i.State, i.Progress, i.Waiting = s.State, s.Progress, s.Waiting
	i.Maps, i.Reduces = report.Phase(s.Maps), report.Phase(s.Reduces)
	if s.State == gomr.Failed || s.State == gomr.Killed {
		_, err := run.Wait(j.ctx)
		if !errors.As(err, new(*gomr.JobError)) { // the failure is this client's
			return err
		}
		i.Failure = err.Error()
	}
	if j.json {
		return printJSON(j.out, i)
	}
	rows := [][]any{
		{"Job:", i.ID}, {"Name:", i.Name}, {"User:", i.User}, {"Queue:", i.Queue}, {"State:", i.State},
		{"Progress:", percent(i.Progress)},
	}
	addRow := func(show bool, row ...any) {
		if show {
			rows = append(rows, row)
		}
	}
	phase := func(p report.Phase) string {
		return fmt.Sprintf("%d of %d done, %d running", p.Done, p.Total, p.Running)
	}
	addRow(i.Maps.Total > 0, "Maps:", phase(i.Maps))
	addRow(i.Reduces.Total > 0, "Reduces:", phase(i.Reduces))
	addRow(i.Waiting != "", "Waiting:", i.Waiting)
	addRow(!i.Started.IsZero(), "Started:", i.Started.Format(time.DateTime))
	addRow(!i.Finished.IsZero(), "Finished:", i.Finished.Format(time.DateTime))
	addRow(i.URL != "", "Page:", i.URL)
	if err := printTable(j.out, rows); err != nil || i.Failure == "" {
		return err
	}
	_, err := fmt.Fprintln(j.out, i.Failure)
	return err
}

func (j *jobCall) wait() error {
	run, err := j.attach(os.Stderr)
	if err != nil {
		return err
	}
	_, err = run.Wait(j.ctx)
	if j.ctx.Err() != nil {
		return errors.New("no longer waiting; the job goes on")
	}
	if errors.Is(err, gomr.ErrNoResult) && j.isJava() { // its counters are all that is missing
		fmt.Fprintln(os.Stderr, "gomr:", err)
		err = nil
	}
	if j.json {
		describeErr := j.describe(run)
		return cmp.Or(describeErr, err)
	}
	return err
}

func (j *jobCall) isJava() bool {
	r, err := j.client.Report(j.ctx, j.id)
	return err == nil && !slices.Contains(r.Tags, staging.Tag)
}

func (j *jobCall) kill() error {
	run, err := j.attach(nil)
	if err != nil {
		return err
	}
	killErr := run.Kill(j.ctx)
	if err := errors.Join(killErr, launcher.KillJobs(j.ctx, j.client, j.id)); err != nil {
		return err
	}
	if j.json {
		return j.describe(run)
	}
	state := string(run.Status().State)
	if state != string(gomr.Killed) {
		state = "had already " + state
	}
	_, err = fmt.Fprintln(j.out, run.ID(), state)
	return err
}

func (j *jobCall) counters() error {
	run, err := j.attach(nil)
	if err != nil {
		return err
	}
	s := run.Status()
	counters := task.Counters{}
	counters.Merge(s.Counters)
	if len(counters) == 0 && s.State != gomr.Waiting {
		if counters, err = yarnclient.Counters(j.ctx, j.client, j.id); err != nil {
			return err
		}
	}
	if j.json {
		return printJSON(j.out, counters)
	}
	_, err = fmt.Fprintln(j.out, report.Printable(counters.String()))
	return err
}

func (j *jobCall) report() error {
	run, err := j.attach(nil)
	if err != nil {
		return err
	}
	return run.WriteReport(j.out)
}
