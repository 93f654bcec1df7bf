package yarnclient

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/yarn"
)

// A Cluster is YARN as one job that is being started sees it. It connects on first use.
type Cluster struct {
	Conf   *conf.Config
	client *yarn.Client
}

func (c *Cluster) connect() (_ *yarn.Client, err error) {
	if c.client == nil {
		c.client, err = yarn.NewClient(c.Conf)
	}
	return c.client, err
}

// Close closes the connection, unless a Job has taken it over.
func (c *Cluster) Close() {
	if c.client != nil {
		c.client.Close()
	}
}

// Slots returns how many of a job's maps the cluster has room for when it is empty.
func (c *Cluster) Slots(ctx context.Context, s plan.Settings) (int, error) {
	client, err := c.connect()
	if err != nil {
		return 0, err
	}
	nodes, err := client.Nodes(ctx)
	slots := 0
	for _, n := range nodes {
		maps := s.Phases[plan.MapTask]
		slots += n.Capacity.MemoryMB / maps.MemoryMB * maps.Workers
	}
	return max(slots, 1), err
}

// Judge says whether a job on YARN lives.
func (c *Cluster) Judge(ctx context.Context, o claim.Owner) commit.Life {
	id, err := yarn.ParseApplicationID(o.Job)
	if err != nil {
		return commit.Unknown
	}
	client, err := c.connect()
	if err != nil {
		return commit.Unknown
	}
	r, err := client.Report(ctx, id)
	switch {
	case errors.Is(err, fs.ErrNotExist) && o.Cluster == client.Addr() && o.Overdue():
		return commit.Dead // the ResourceManager has forgotten it, or its client died before submitting it
	case err != nil:
		return commit.Unknown
	case r.State.Done():
		return commit.Dead
	}
	return commit.Alive
}
