// Package yarnclient is a job's client on YARN: it stages and submits the job, and
// follows it to its end.
package yarnclient

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/hadoop/trust"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/history"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// smallInput is the largest job that also runs a worker in its master's
// container, which spares it the wait for a second one.
const smallInput = 2 << 30

// jobType is the type of application that Hadoop's tools take for a job.
const jobType = "MAPREDUCE"

// Start stages and submits a job. If it fails, nothing of the job is left.
func (c *Cluster) Start(
	ctx context.Context, p *plan.Plan, prog *planner.Program, ns *fsys.Namespace, binary string,
) (_ *Job, err error) {
	client, err := c.connect()
	if err != nil {
		return nil, err
	}
	var undo []func(context.Context) error
	defer func() {
		if err == nil {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
		defer cancel()
		for _, f := range undo {
			_ = f(ctx) // err is the news
		}
	}()
	s, err := staging.New(ctx, p.Conf, ns, client)
	if err != nil {
		return nil, err
	}
	p.SetID(s.ID.JobID())
	settings.JobUser.Set(p.Conf, client.User())
	trust.Ship(ctx, p.Conf)
	spec := &appspec.Spec{
		Secret: protocol.NewSecret(), Dir: s.Dir, User: client.User(), Submitted: time.Now(), Nodes: s.Nodes,
		HistoryURL: client.HistoryURL(s.ID),
	}
	size, err := shape(s, p, spec)
	if err != nil {
		return nil, err
	}
	if spec.Result, err = ns.Abs(ctx, staging.Result(p.Conf, spec.User, s.ID)); err != nil {
		return nil, err
	}
	_, _, _ = ns.Resolve(ctx, history.Dir(p.Conf)) // so that its token is fetched, if it has one

	undo = append(undo, s.Remove)
	spec.Plan.ID = p.ID
	var app *yarn.Application
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		app, err = s.Application(gctx, p.Name, jobType)
		return err
	})
	g.Go(func() error { return stageFiles(gctx, s, ns, p, spec, binary) })
	folders := commit.NewJob(task.New(ctx, p.Conf, ns), &p.Job, prog.Outputs(), 0)
	owner := claim.Owner{Job: p.ID, User: spec.User, Cluster: client.Addr(), Claimed: spec.Submitted}
	undo = append(undo, folders.Release)
	g.Go(func() error { return folders.Claim(ctx, owner) })
	if err := g.Wait(); err != nil {
		return nil, err
	}

	spec.Plan, spec.Queue = *p, cmp.Or(app.Queue, "default")
	// they are among its credentials
	spec.Plan.Conf, spec.Plan.Given = s3.WithoutSecrets(p.Conf), s3.WithoutSecrets(p.Given)
	data, err := plan.Marshal(spec)
	if err != nil {
		return nil, err
	}
	app.Resource, app.Launch.Command, app.Launch.Files = size, staging.Command(appspec.MasterFlag), maps.Clone(spec.Files)
	if app.Launch.Files[appspec.Name], err = s.Put(ctx, appspec.Name, data); err != nil {
		return nil, err
	}
	app.Launch.Env = staging.Env(p.Conf, settings.MasterAdminEnv.Key, settings.MasterEnv.Key)
	if spec.Registered {
		app.Launch.ServiceData = spec.ServiceData()
	}
	if err := s.Submit(ctx, app); err != nil {
		return nil, err
	}
	c.client = nil // it is the Job's now
	return follow(&Job{
		outputs: prog.Outputs(),
		id:      s.ID,
		name:    p.Name,
		client:  client,
		fs:      ns,
		spec:    spec,
		result:  spec.Result,
		nodes:   len(s.Nodes),
	}), nil
}

// shape decides how the job uses the cluster, and returns its master's size. It
// refuses requests that can never be met.
func shape(s *staging.Stage, p *plan.Plan, spec *appspec.Spec) (yarn.Resource, error) {
	c := p.Conf
	size, err := s.MasterResource()
	if err != nil {
		return size, err
	}
	var task yarn.Resource
	runtime := staging.RuntimeEnv(c, settings.MasterAdminEnv.Key, settings.MasterEnv.Key)
	labelled, sameRuntime := false, true
	for kind, phase := range p.Settings.Phases {
		if plan.Kind(kind) == plan.ReduceTask && !p.Shuffles {
			continue
		}
		asked := yarn.Resource{MemoryMB: phase.MemoryMB, Cores: phase.Cores}
		if err := s.Fit(asked, settings.MemoryMB[kind].Key, settings.Cores[kind].Key); err != nil {
			return size, err
		}
		task = yarn.Resource{MemoryMB: max(task.MemoryMB, phase.MemoryMB), Cores: max(task.Cores, phase.Cores)}
		labelled = labelled || settings.TaskLabel[kind].Get(c) != ""
		sameRuntime = sameRuntime && maps.Equal(runtime, staging.TaskRuntimeEnv(c, plan.Kind(kind)))
	}
	both := yarn.Resource{MemoryMB: max(size.MemoryMB, plan.ProcessMB+task.MemoryMB), Cores: max(size.Cores, task.Cores)}
	small := p.Length() <= smallInput && both.MemoryMB <= max(size.MemoryMB, 3*plan.ProcessMB) && !labelled
	spec.Shared = settings.MasterWorker.Or(small).Get(c) && sameRuntime && s.Fit(both, "", "") == nil
	if spec.Shared {
		size = both
	}
	total := 0
	for _, n := range s.Nodes {
		total += n.Capacity.MemoryMB
	}
	if !spec.Shared && total > 0 && size.MemoryMB+task.MemoryMB > total {
		return size, fmt.Errorf("the master's %d MB and one task's %d MB do not fit in the cluster's %d MB: "+
			"lower mapreduce.map.memory.mb or mapreduce.reduce.memory.mb", size.MemoryMB, task.MemoryMB, total)
	}

	spec.Pin = settings.Shuffle.Get(c) == "workers"
	// Naming a service that a node lacks would keep the master from starting.
	spec.Registered = spec.Shared && !spec.Pin &&
		slices.Contains(settings.AuxServices.Get(c), appspec.ShuffleService)
	return size, nil
}

func stageFiles(
	ctx context.Context, s *staging.Stage, ns *fsys.Namespace, p *plan.Plan, spec *appspec.Spec, binary string,
) (err error) {
	if err := s.Create(ctx); err != nil {
		return err
	}
	if err := spec.Journal(ns, 0).Create(ctx); err != nil {
		return err
	}
	if spec.Files, err = s.Cache(ctx, p.Cache); err != nil {
		return err
	}
	for _, name := range []string{staging.BinaryLink, appspec.Name, "tmp"} {
		if f, taken := spec.Files[name]; taken {
			return fmt.Errorf("cache file %s cannot be called %s, a name that containers use: rename it by adding #name",
				f.URI, name)
		}
	}
	spec.Files[staging.BinaryLink], err = s.Binary(ctx, binary)
	return err
}
