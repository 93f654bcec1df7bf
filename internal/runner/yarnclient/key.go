package yarnclient

import (
	"cmp"
	"context"
	"slices"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/yarn"
)

// FirstAlive returns the earliest of the user's applications that have a tag and have not ended, or nil.
func FirstAlive(ctx context.Context, c *conf.Config, tag string) (*yarn.Report, error) {
	client, err := yarn.NewClient(c)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	apps, err := client.Applications(ctx, yarn.Filter{Users: []string{client.User()}, Tags: []string{tag}})
	apps = slices.DeleteFunc(apps, func(r yarn.Report) bool { return r.State.Done() })
	if err != nil || len(apps) == 0 {
		return nil, err
	}
	first := slices.MinFunc(apps, func(a, b yarn.Report) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID.JobID(), b.ID.JobID()))
	})
	return &first, nil
}

// Plan returns the plan of a job that has ended, or nil if this client never saw it.
func (j *Job) Plan() *plan.Job {
	if j.spec == nil {
		return nil
	}
	return &j.spec.Plan.Job
}
