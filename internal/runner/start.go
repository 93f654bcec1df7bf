package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/internal/runner/local"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/runner/yarnclient"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

// A Client is gomr.Client, with settings that are the job's own.
type Client struct {
	Conf   *conf.Config
	Log    io.Writer
	Binary string
}

// Start checks and plans the job, and starts it. The context covers only that.
func (d *Def[P]) Start(ctx context.Context, c Client, params P) (*Run, error) {
	if err := clearResult(c.Conf); err != nil {
		return nil, err
	}
	r, err := d.start(ctx, c, params)
	if err != nil && !errors.Is(err, ErrExplained) {
		if unsaved := refusalOf(d.name, err).save(c.Conf); unsaved != nil {
			return nil, errors.Join(err, unsaved)
		}
	}
	return r, err
}

func (d *Def[P]) start(ctx context.Context, c Client, params P) (*Run, error) {
	p := &plan.Plan{Job: plan.Job{Def: d.name, Given: c.Conf.Clone(), Conf: c.Conf}}
	var err error
	if p.Params, err = encodeParams(params); err != nil {
		return nil, fmt.Errorf("the parameters of job %s: %w", d.name, err)
	}
	l := &launch{Client: c, plan: p, process: d.process, late: d.late, fs: fsys.New(c.Conf)}
	l.cluster = &yarnclient.Cluster{Conf: c.Conf}
	defer l.cluster.Close()
	job, err := l.startOnce(ctx, d.build)
	if err != nil {
		l.fs.Close()
		return nil, err
	}
	return watch(job, c, l.fs, l.warnings(), l.outputs), nil
}

// A launch is one job on its way to being started. It is the job's planner.Site.
type launch struct {
	Client
	plan    *plan.Plan
	process *Process
	late    bool
	fs      *fsys.Namespace
	cluster *yarnclient.Cluster

	local   bool
	twin    *yarnclient.Job // that has the job's key, and is followed in its place
	program *planner.Program
	binary  string // the workers' program, or "" if they are goroutines

	overruled []string // the settings for which the site's final values won
}

func (l *launch) start(ctx context.Context, build builder) (job, error) {
	err := failure.Guard(func() error { return l.prepare(ctx, build) })
	if f := failure.Explain(err); f != nil && f.Stack != "" {
		return nil, f
	}
	if err != nil {
		return nil, err
	}
	if settings.Explain.Get(l.Conf) {
		return nil, l.explain()
	}
	if !l.local {
		return l.cluster.Start(ctx, l.plan, l.program, l.fs, l.binary)
	}
	l.plan.SetID(local.NewJobID())
	return local.Start(ctx, local.Config{
		Plan:    l.plan,
		Program: l.program,
		FS:      l.fs,
		Binary:  l.binary,
		Build:   planner.Builder(l.process.rebuild).Code,
	})
}

// prepare runs the user's code, and makes the plan.
func (l *launch) prepare(ctx context.Context, build builder) (err error) {
	l.applyFinal()
	if l.program, err = build(l.Conf, l.plan.Params); err != nil {
		return err
	}
	l.applyFinal()
	if _, err := settings.Check(l.Conf); err != nil {
		return err
	}
	if l.local, err = runsLocally(l.Conf); err != nil {
		return err
	}
	if l.binary, err = l.findBinary(); err != nil {
		return err
	}
	if !l.local && !settings.Explain.Get(l.Conf) {
		if l.binary, err = staging.Program(ctx, l.Conf, l.binary, l.Log); err != nil {
			return err
		}
	}
	return planner.Plan(task.New(ctx, l.Conf, l.fs), l.program, l.plan, l)
}

// ErrExplained is the error of a job that gomr.explain has kept from running.
var ErrExplained = errors.New("nothing was run, since gomr.explain is set")

func (l *launch) explain() error {
	text, err := planner.Explain(l.program, l.plan)
	if err != nil {
		return err
	}
	fmt.Print(text)
	return ErrExplained
}

// applyFinal has the plan follow the settings that the site marks final, if the job
// is for YARN. Those that say where the client connects stay the user's, as in Hadoop.
// The master applies the rest, and its node's.
func (l *launch) applyFinal() {
	if local, err := runsLocally(l.Conf); local || err != nil {
		return
	}
	prefixes := []string{
		"gomr.", "yarn.app.", "mapreduce.job.", "mapreduce.map.", "mapreduce.reduce.", "mapreduce.task.",
		"mapreduce.am.", "mapreduce.client.", "mapreduce.input.", "mapreduce.output.", "mapreduce.shuffle.",
		"fs.permissions.", // the client makes the output's folder
	}
	l.overruled = append(l.overruled, l.Conf.ApplyFinal(l.Conf, prefixes...)...)
	l.plan.Given.ApplyFinal(l.Conf, prefixes...)
}

func runsLocally(c *conf.Config) (bool, error) {
	switch name := settings.Framework.Get(c); strings.ToLower(name) {
	case "local":
		if settings.Detach.Get(c) {
			return false, errors.New("gomr.detach needs YARN: a local job ends with its program")
		}
		return true, nil
	case "yarn", "yarn-tez":
		return false, nil
	default:
		return false, fmt.Errorf("%s is %q: set it to yarn or local: %w", settings.Framework.Key, name, errors.ErrUnsupported)
	}
}

func (l *launch) findBinary() (string, error) {
	forCluster := staging.ClusterBinary(l.Conf)
	switch {
	case l.local && settings.InProcess.Get(l.Conf):
		return "", nil
	case l.Binary != "":
		return filepath.Abs(l.Binary)
	case !l.process.Initialized():
		return "", errors.New("call gomr.Init first in main, or in TestMain: " +
			"without it each worker would run the whole program again")
	case l.late:
		return "", fmt.Errorf("job %s was defined after gomr.Init, so workers would not have it: "+
			"call Define in a package-level variable's declaration", l.plan.Def)
	case !l.local && forCluster != "":
		return filepath.Abs(forCluster)
	}
	return os.Executable()
}

func (l *launch) warnings() []string {
	warnings := plan.Warnings(l.Conf)
	if !l.local {
		warnings = append(warnings, l.plan.LocalPathWarnings()...)
		slices.Sort(l.overruled)
		warnings = append(warnings, appspec.Overruled(slices.Compact(l.overruled))...)
	}
	return warnings
}

// Local implements planner.Site.
func (l *launch) Local() bool { return l.local }

// Slots implements planner.Site.
func (l *launch) Slots(ctx context.Context, s plan.Settings) (int, error) {
	if l.local {
		return settings.LocalWorkers.Read(l.Conf)
	}
	return l.cluster.Slots(ctx, s)
}

// Judge implements planner.Site. A local job asks no cluster, which may be out of reach.
func (l *launch) Judge(ctx context.Context, owner claim.Owner) commit.Life {
	if owner.PID != 0 || l.local {
		return local.Judge(owner)
	}
	return l.cluster.Judge(ctx, owner)
}

// Attach returns the Run of a job on YARN, by its job or application ID.
func Attach(ctx context.Context, c Client, id string) (*Run, error) {
	app, err := yarn.ParseApplicationID(id)
	if err != nil {
		return nil, err
	}
	ns := fsys.New(c.Conf)
	job, err := yarnclient.Attach(ctx, c.Conf, ns, app)
	if err != nil {
		ns.Close()
		return nil, err
	}
	return watch(job, c, ns, nil, func() []string { return outputsOf(job.Plan()) }), nil
}
