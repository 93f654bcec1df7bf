// Package appmaster runs a job's master as a YARN ApplicationMaster, and its
// workers in containers.
package appmaster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"strconv"
	"sync"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/ports"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/history"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// MasterMain is the main function of a master's container. It returns the exit code.
func MasterMain(build planner.Builder) int {
	log.SetFlags(log.LstdFlags | log.Lmicroseconds)
	lastWords := staging.OpenLastWords()
	if err := run(build); err != nil {
		log.Println("gomr: master:", err)
		lastWords("gomr: master:", err)
		return 1
	}
	return 0
}

// An app is a registered ApplicationMaster.
type app struct {
	*appspec.Spec
	rm    *yarn.Master
	fs    *fsys.Namespace
	node  string
	notes []string // for the user

	siteReduces int // with the node's final settings
}

func run(build planner.Builder) error {
	a := &app{Spec: new(appspec.Spec), node: workerConfig().Node}
	data, err := os.ReadFile(appspec.Name)
	if err == nil {
		err = plan.Unmarshal(data, a.Spec)
	}
	if err != nil {
		return fmt.Errorf("read the plan: %w", err)
	}
	siteErr := a.followSite()
	a.fs = fsys.New(a.Plan.Conf)
	if a.rm, err = yarn.NewMaster(a.Plan.Conf); err != nil {
		return err
	}
	l, err := ports.Listen(settings.MasterPorts.Key, settings.MasterPorts.Get(a.Plan.Conf))
	if err != nil {
		return err
	}
	addr := net.JoinHostPort(os.Getenv("NM_HOST"), strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	racks := map[string]string{}
	for _, n := range a.Nodes {
		racks[n.ID.Host] = n.Rack
	}
	ctx, replaced := context.WithCancelCause(context.Background())
	defer replaced(nil)
	if _, err := a.rm.Register(ctx, yarn.Registration{TrackingURL: "http://" + addr + "/", Racks: racks}); err != nil {
		return err
	}
	a.Queue = cmp.Or(a.rm.Queue(), a.Queue)
	id := a.rm.Container().Attempt
	if id.ID > 1 { // the last master may have died between storing the result and saying so
		if status, err := appspec.ReadResult(ctx, a.fs, a.Result); err == nil {
			return a.finish(ctx, status, "")
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	p, err := newPool(ctx, a, addr, replaced)
	if err != nil {
		return err
	}
	var program master.Job = unbuilt{}
	buildErr := failure.Guard(func() error {
		built, err := build(&a.Plan.Job)
		if err != nil {
			return err
		}
		program = built
		return a.checkReduces(program.Planner(&a.Plan))
	})
	m := master.New(master.Config{
		Plan:        &a.Plan,
		Job:         program,
		Secret:      a.Secret,
		FS:          a.fs,
		Pool:        p,
		Number:      int(id.ID),
		Nodes:       len(a.Nodes),
		Pin:         p.pin,
		Journal:     a.Journal(a.fs, int(id.ID)),
		LogsCommand: func(worker string) string { return staging.LogsCommand(id.Application, protocol.Container(worker)) },
		Log:         log.Default(),
		Notes:       a.notes,
	})
	if err := errors.Join(siteErr, buildErr, p.check()); err != nil {
		m.Abort(err)
	}
	serve(l, m, a)
	go metastore.KeepToken(ctx, a.Plan.Conf.Clone(), func(err error) { log.Println("renew the metastore's token:", err) })

	stopBeating := p.beat(ctx, m)
	status := m.Run(ctx)
	stopBeating()
	if status == nil {
		return context.Cause(ctx)
	}
	// A master that has been replaced must leave the rest to its successor.
	if _, err := a.rm.Allocate(ctx, yarn.Request{Progress: 1}); err != nil {
		return err
	}
	if err := a.finish(ctx, status, a.store(ctx, status, m.Records())); err != nil {
		return err
	}
	m.Tell()
	return nil
}

// unbuilt stands for a job that could not be built, which is aborted at once.
type unbuilt struct{}

func (unbuilt) Planner(p *plan.Plan) plan.Planner { return plan.TwoStages{Plan: p} }
func (unbuilt) Outputs() []commit.Output          { return nil }
func (unbuilt) Formats() []any                    { return nil }

// store keeps the job's result and history, and returns the history's URL, if
// it has one. The job is over, so failing to keep either does not change its end.
func (a *app) store(ctx context.Context, status *report.Status, tasks []*journal.Record) (url string) {
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		if err := a.StoreResult(ctx, a.fs, int(a.rm.Container().Attempt.ID), status); err != nil {
			log.Println("store the result:", err)
		}
	})
	job := &history.Job{
		Status: status, Conf: a.Plan.Conf, User: a.User, Queue: a.Queue, Submitted: a.Submitted,
		Master: a.rm.Container(), MasterNode: a.node, HTTPPorts: map[string]int{}, Tasks: tasks,
	}
	for _, n := range a.Nodes {
		_, port, _ := net.SplitHostPort(n.HTTPAddr)
		job.HTTPPorts[n.ID.String()], _ = strconv.Atoi(port)
	}
	if err := history.Write(ctx, a.fs, job); err != nil {
		log.Println("the job will not be in the history server:", err)
		return ""
	}
	return a.HistoryURL
}

func (a *app) finish(ctx context.Context, status *report.Status, url string) error {
	outcome, diagnostics := yarn.Succeeded, ""
	log.Println(status.ID, status.State)
	if status.Failure != nil {
		log.Println(status.Failure)
		// Anyone may read the ResourceManager's records, and a cause may quote the job's data.
		outcome = yarn.Failed
		diagnostics = fmt.Sprintf("%s. For the cause, run: gomr job status %s",
			cmp.Or(status.Failure.Summary, "the job failed"), status.ID)
	}
	if status.State == report.Killed {
		outcome, diagnostics = yarn.Killed, report.ErrKilled.Error()
	}
	if err := a.rm.Finish(ctx, outcome, diagnostics, url); err != nil {
		return err
	}
	if err := a.fs.RemoveAll(ctx, a.Dir); err != nil { // only now can no successor need it
		log.Println("remove the staging folder:", err)
	}
	return nil
}
