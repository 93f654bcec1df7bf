package commit

import (
	"io"

	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/task"
)

// A badKeeper is a Committer that has a place for its job's bad records, as a table's does.
type badKeeper interface {
	CreateBad(env *task.Env, name string) (io.WriteCloser, error)
}

// KeepingBad returns the Env in which a reader's bad records go to the first of the
// outputs that has a place for them. It is for a job with no output folder.
func (t *Task) KeepingBad(env *task.Env, outputs []Output) *task.Env {
	create := func(name string) (io.WriteCloser, error) {
		for i, out := range outputs {
			// A trial comes first, so that no other output is drawn into the attempt's commit.
			keeper, err := enlistKeeper(env, new(roster.Roster), i, out)
			if keeper != nil {
				keeper, err = enlistKeeper(env, &t.roster, i, out)
			}
			if err != nil {
				return nil, err
			}
			if keeper != nil {
				return keeper.CreateBad(env, name)
			}
		}
		return nil, meter.ErrNoPlace
	}
	return env.WithContext(meter.WithBadCreator(env.Context(), create))
}

// enlistKeeper adds an output's committers to r, and returns the first badKeeper there, if any.
func enlistKeeper(env *task.Env, r *roster.Roster, index int, out Output) (badKeeper, error) {
	for _, e := range addCommitters(r, index, out) {
		if err := e.Enlist(env.WithContext(roster.With(env.Context(), r, index))); err != nil {
			return nil, err
		}
	}
	for _, m := range r.Members() {
		if keeper, ok := m.Committer.(badKeeper); ok {
			return keeper, nil
		}
	}
	return nil, nil
}
