package gomr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/runner/local"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/runner/yarnclient"
	"github.com/gomr-project/gomr/task"
)

// A Client says where jobs run. It holds no connections, so it needs no closing
// and may be copied, and used by several goroutines. The zero value, or nil,
// runs jobs where HADOOP_CONF_DIR says, and prints nothing.
type Client struct {
	// Conf holds the cluster's and the jobs' settings. Each job gets a copy. If
	// nil, it is read from HADOOP_CONF_DIR.
	Conf *conf.Config

	// Log, if set, is where progress and counters are printed.
	Log io.Writer

	// Binary is the program that runs as a job's master and workers. It must
	// define the job and call [Init]. The default on YARN is the setting
	// gomr.job.binary or $GOMR_JOB_BINARY; failing those, and locally, it is this
	// program. A service that is large or uses cgo names a small static binary here.
	Binary string
}

// forJob returns a copy of c, which may be nil, with settings of its own.
func (c *Client) forJob() (_ *Client, err error) {
	own := *cmp.Or(c, &Client{})
	if own.Conf == nil {
		own.Conf, err = conf.FromEnv()
	} else {
		own.Conf = own.Conf.Clone()
	}
	return &own, err
}

// Run runs the job to its end. If ctx ends first, it kills the job.
func (d *Def[P]) Run(ctx context.Context, c *Client, params P) (*Result, error) {
	c, err := c.forJob()
	if err != nil {
		return nil, err
	}
	if c.Conf.Bool("gomr.detach", false) {
		return nil, errors.New("gomr.detach is only for programs of one job: this one waits for its jobs")
	}
	r, err := d.start(ctx, c, params)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, r.job.Kill)()
	return r.Wait(context.WithoutCancel(ctx))
}

// Start checks and plans the job, and starts it. The context covers only that.
// On YARN the job goes on if this program ends.
func (d *Def[P]) Start(ctx context.Context, c *Client, params P) (*Run, error) {
	c, err := c.forJob()
	if err != nil {
		return nil, err
	}
	return d.start(ctx, c, params)
}

// start is Start for a Client from forJob, whose settings it changes.
func (d *Def[P]) start(ctx context.Context, c *Client, params P) (_ *Run, err error) {
	settings := c.Conf
	p := &plan.Plan{Job: plan.Job{Def: d.name, Given: settings.Clone(), Conf: settings}}
	if p.Params, err = encodeParams(params); err != nil {
		return nil, fmt.Errorf("the parameters of job %s: %w", d.name, err)
	}
	ns := fsys.New(settings)
	defer func() {
		if err != nil {
			ns.Close()
		}
	}()
	env := task.New(ctx, settings, ns)
	var job *Job
	var isLocal bool
	var binary string
	err = attempt.Guard(func() (err error) {
		if job, err = d.newJob(settings, p.Params); err != nil {
			return err
		}
		if isLocal, err = runsLocally(env); err != nil {
			return err
		}
		if binary, err = d.binary(c, isLocal); err != nil {
			return err
		}
		if !isLocal {
			if binary, err = staging.Program(ctx, settings, binary, c.Log); err != nil {
				return err
			}
		}
		return job.plan(env, p, isLocal)
	})
	if f := attempt.Explain(err); f != nil && f.Stack != "" {
		return nil, f
	} else if err != nil {
		return nil, err
	}
	var running running
	warnings := append(plan.Warnings(settings), job.inputWarnings(settings)...)
	if isLocal {
		p.SetID(local.NewJobID())
		running, err = local.Start(ctx, local.Config{
			Plan:       p,
			FS:         ns,
			Committers: code{job}.Committers(),
			Binary:     binary,
			Build:      rebuild,
		})
	} else {
		warnings = append(warnings, p.LocalPathWarnings()...)
		running, err = yarnclient.Start(ctx, p, ns, binary)
	}
	if err != nil {
		return nil, err
	}
	return watch(running, settings, ns, c.Log, warnings), nil
}

// binary returns the workers' program, or "" if they are goroutines.
func (d *Def[P]) binary(c *Client, isLocal bool) (string, error) {
	switch forCluster := staging.ClusterBinary(c.Conf); {
	case isLocal && c.Conf.Bool("gomr.local.in-process", false):
		return "", nil
	case c.Binary != "":
		return filepath.Abs(c.Binary)
	case !initialized.Load():
		return "",
			errors.New("call gomr.Init first in main, or in TestMain: without it each worker would run the whole program again")
	case d.late:
		return "", fmt.Errorf("job %s was defined after gomr.Init, so workers would not have it: "+
			"call Define in a package-level variable's declaration", d.name)
	case !isLocal && forCluster != "":
		return filepath.Abs(forCluster)
	}
	return os.Executable()
}
