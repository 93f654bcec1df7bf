// Package yarnclient is a job's client on YARN: it stages and submits the job, and
// follows it to its end.
package yarnclient

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/runner/appmaster"
	"github.com/gomr-project/gomr/internal/runner/history"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/yarn"
)

// smallInput is the largest job that also runs a worker in its master's
// container, which spares it the wait for a second one.
const smallInput = 2 << 30

// Start stages and submits a job. If it fails, nothing of the job is left.
func Start(ctx context.Context, p *plan.Plan, ns *fsys.Namespace, binary string) (_ *Job, err error) {
	client, err := yarn.NewClient(p.Conf)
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
		client.Close()
	}()
	s, err := staging.New(ctx, p.Conf, ns, client)
	if err != nil {
		return nil, err
	}
	p.SetID(s.ID.JobID())
	p.Conf.Set("mapreduce.job.user.name", client.User())
	spec := &appmaster.Spec{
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
	var app *yarn.Application
	g, gctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		app, err = s.Application(gctx, p.Name, "MAPREDUCE")
		return err
	})
	g.Go(func() error { return stageFiles(gctx, s, p, spec, binary) })
	if p.Output != "" {
		out := commit.Output{FS: ns, Dir: p.Output, Job: p.ID}
		undo = append(undo, func(ctx context.Context) error { return out.Abort(ctx, nil) })
		g.Go(func() error { return out.Claim(ctx) })
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}

	spec.Plan, spec.Queue = *p, cmp.Or(app.Queue, "default")
	data, err := plan.Marshal(spec)
	if err != nil {
		return nil, err
	}
	app.Resource, app.Launch.Command, app.Launch.Files = size, staging.Command(appmaster.MasterFlag), maps.Clone(spec.Files)
	if app.Launch.Files[appmaster.SpecName], err = s.Put(ctx, appmaster.SpecName, data); err != nil {
		return nil, err
	}
	if spec.Registered {
		app.Launch.ServiceData = spec.ServiceData()
	}
	if err := s.Submit(ctx, app); err != nil {
		return nil, err
	}
	return follow(&Job{
		id:     s.ID,
		name:   p.Name,
		client: client,
		fs:     ns,
		spec:   spec,
		result: spec.Result,
		nodes:  len(s.Nodes),
	}), nil
}

// shape decides how the job uses the cluster, and returns its master's size. It
// refuses requests that can never be met.
func shape(s *staging.Stage, p *plan.Plan, spec *appmaster.Spec) (yarn.Resource, error) {
	c := p.Conf
	size, err := s.MasterResource()
	if err != nil {
		return size, err
	}
	var task yarn.Resource
	labelled := false
	for kind, phase := range p.Settings.Phases[:1+min(p.Settings.Reduces, 1)] {
		prefix := "mapreduce." + plan.Kind(kind).String()
		if err := s.Fit(yarn.Resource{MemoryMB: phase.MemoryMB, Cores: phase.Cores}, prefix+".memory.mb",
			prefix+".cpu.vcores"); err != nil {
			return size, err
		}
		task = yarn.Resource{MemoryMB: max(task.MemoryMB, phase.MemoryMB), Cores: max(task.Cores, phase.Cores)}
		labelled = labelled || c.Get(prefix+".node-label-expression", "") != ""
	}
	both := yarn.Resource{MemoryMB: max(size.MemoryMB, plan.ProcessMB+task.MemoryMB), Cores: max(size.Cores, task.Cores)}
	small := p.Length() <= smallInput && both.MemoryMB <= max(size.MemoryMB, 3*plan.ProcessMB) && !labelled
	if spec.Shared = c.Bool("gomr.master.worker", small) && s.Fit(both, "", "") == nil; spec.Shared {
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

	switch how := strings.ToLower(strings.TrimSpace(c.Get("gomr.shuffle", "auto"))); how {
	case "auto", "workers":
		// Workers serve over the job's own TLS, which needs no Java trust store.
		spec.Pin = how == "workers" || c.Bool("mapreduce.shuffle.ssl.enabled", false)
	default:
		return size, fmt.Errorf("gomr.shuffle is %q: set it to auto or workers", how)
	}
	// Naming a service that a node lacks would keep the master from starting.
	spec.Registered = spec.Shared && !spec.Pin &&
		slices.Contains(c.Strings("yarn.nodemanager.aux-services"), appmaster.ShuffleService)
	return size, nil
}

func stageFiles(ctx context.Context, s *staging.Stage, p *plan.Plan, spec *appmaster.Spec, binary string) (err error) {
	if err := s.Create(ctx); err != nil {
		return err
	}
	if spec.Files, err = s.Cache(ctx, p.Cache); err != nil {
		return err
	}
	for _, name := range []string{staging.BinaryLink, appmaster.SpecName, "tmp"} {
		if f, taken := spec.Files[name]; taken {
			return fmt.Errorf("cache file %s cannot be called %s, a name that containers use: rename it by adding #name",
				f.URI, name)
		}
	}
	spec.Files[staging.BinaryLink], err = s.Binary(ctx, binary)
	return err
}
