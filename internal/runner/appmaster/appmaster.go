// Package appmaster runs a job's master as a YARN ApplicationMaster, and its
// workers in containers.
package appmaster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"strconv"
	"sync"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/master"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/runner/history"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// MasterMain is the main function of a master's container. It returns the exit code.
func MasterMain(build attempt.Builder) int {
	log.SetFlags(log.LstdFlags | log.Lmicroseconds)
	if err := run(build); err != nil {
		log.Println("gomr: master:", err)
		return 1
	}
	return 0
}

// An app is a registered ApplicationMaster.
type app struct {
	*Spec
	rm   *yarn.Master
	fs   *fsys.Namespace
	node string
}

func run(build attempt.Builder) error {
	a := &app{Spec: new(Spec), node: workerConfig().Node}
	data, err := os.ReadFile(SpecName)
	if err == nil {
		err = plan.Unmarshal(data, a.Spec)
	}
	if err != nil {
		return fmt.Errorf("read the plan: %w", err)
	}
	a.fs = fsys.New(a.Plan.Conf)
	if a.rm, err = yarn.NewMaster(a.Plan.Conf); err != nil {
		return err
	}
	l, err := listen(a.Plan.Conf)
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
	id := a.rm.Container().Attempt
	if id.ID > 1 { // the last master may have died between storing the result and saying so
		if status, err := ReadResult(ctx, a.fs, a.Result); err == nil {
			return a.finish(ctx, status, "")
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	p, err := newPool(a, addr, replaced)
	if err != nil {
		return err
	}
	c := master.Config{
		Plan: &a.Plan, Secret: a.Secret, FS: a.fs, Pool: p, Number: int(id.ID), Nodes: len(a.Nodes), Pin: p.pin,
		Journal:     &master.Journal{FS: a.fs, Dir: fsys.Join(a.Dir, JournalName)},
		LogsCommand: func(worker string) string { return staging.LogsCommand(id.Application, master.Container(worker)) },
		Log:         log.Default(),
	}
	buildErr := attempt.Guard(func() error {
		code, err := build(&a.Plan.Job)
		if err == nil {
			c.Committers = code.Committers()
		}
		return err
	})
	m := master.New(c)
	if buildErr != nil {
		m.Abort(buildErr)
	}
	serve(l, m, a)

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

// ReadResult reads a finished job's status.
func ReadResult(ctx context.Context, ns *fsys.Namespace, name string) (*report.Status, error) {
	data, err := ns.ReadFile(ctx, name)
	if err != nil {
		return nil, err
	}
	status, err := report.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return status, nil
}

// store keeps the job's result and history, and returns the history's URL, if
// it has one. The job is over, so failing to keep either does not change its end.
func (a *app) store(ctx context.Context, status *report.Status, tasks []*master.Record) (url string) {
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		aside := fsys.Join(a.Dir, fmt.Sprint("result-", a.rm.Container().Attempt.ID))
		data, err := json.Marshal(status)
		if err == nil {
			err = errors.Join(a.fs.WriteFile(ctx, aside, data), a.fs.MkdirAll(ctx, fsys.Dir(a.Result)))
		}
		if err == nil {
			err = a.fs.Rename(ctx, aside, a.Result)
		}
		if err != nil {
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
	if status.Failure != nil {
		outcome, diagnostics = yarn.Failed, status.Failure.Error()
	}
	if status.State == report.Killed {
		outcome = yarn.Killed
	}
	log.Println(status.ID, status.State, diagnostics)
	if err := a.rm.Finish(ctx, outcome, diagnostics, url); err != nil {
		return err
	}
	if err := a.fs.RemoveAll(ctx, a.Dir); err != nil { // only now can no successor need it
		log.Println("remove the staging folder:", err)
	}
	return nil
}
