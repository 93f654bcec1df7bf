package gomr

import (
	"context"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/runner/yarnclient"
	"github.com/gomr-project/gomr/yarn"
)

// Attach returns the Run of a job on YARN that any program has started, by its
// job or application ID. The job may have ended: results are kept for 60 days.
func (c *Client) Attach(ctx context.Context, id string) (*Run, error) {
	app, err := yarn.ParseApplicationID(id)
	if err != nil {
		return nil, err
	}
	if c, err = c.forJob(); err != nil {
		return nil, err
	}
	ns := fsys.New(c.Conf)
	job, err := yarnclient.Attach(ctx, c.Conf, ns, app)
	if err != nil {
		ns.Close()
		return nil, err
	}
	return watch(job, c.Conf, ns, c.Log, nil), nil
}
