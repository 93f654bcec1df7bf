package gomr

import (
	"context"
	"errors"
	"io"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/runner"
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

// forJob returns c, which may be nil, with settings of its own.
func (c *Client) forJob() (own runner.Client, err error) {
	if c != nil {
		own = runner.Client(*c)
	}
	if own.Conf == nil {
		own.Conf, err = conf.FromEnv()
	} else {
		own.Conf = own.Conf.Clone()
	}
	return own, err
}

// Run runs the job to its end. If ctx ends first, it kills the job.
func (d *Def[P]) Run(ctx context.Context, c *Client, params P) (*Result, error) {
	own, err := c.forJob()
	if err != nil {
		return nil, err
	}
	if settings.Detach.Get(own.Conf) {
		return nil, errors.New("gomr.detach is only for programs of one job: this one waits for its jobs")
	}
	r, err := (*runner.Def[P])(d).Start(ctx, own, params)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, r.Kill)()
	return (&Run{r}).Wait(context.WithoutCancel(ctx))
}

// Start checks and plans the job, and starts it. The context covers only that.
// On YARN the job goes on if this program ends.
func (d *Def[P]) Start(ctx context.Context, c *Client, params P) (*Run, error) {
	own, err := c.forJob()
	if err != nil {
		return nil, err
	}
	return newRun((*runner.Def[P])(d).Start(ctx, own, params))
}

// Attach returns the Run of a job on YARN that any program has started, by its
// job or application ID. The job may have ended: results are kept for 60 days.
func (c *Client) Attach(ctx context.Context, id string) (*Run, error) {
	own, err := c.forJob()
	if err != nil {
		return nil, err
	}
	return newRun(runner.Attach(ctx, own, id))
}
