package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/runner/local"
	"github.com/gomr-project/gomr/internal/runner/yarnclient"
)

// digest makes a tag of any text. YARN's tags are short and in lower case, and all can see them.
func digest(prefix string, parts ...any) string {
	return fmt.Sprintf("%s%.12x", prefix, sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// startOnce starts the job, unless one with its gomr.run.key is alive.
func (l *launch) startOnce(ctx context.Context, build builder) (job, error) {
	key := settings.RunKey.Get(l.Conf)
	if key == "" || settings.Explain.Get(l.Conf) {
		return l.start(ctx, build)
	}
	isLocal, err := runsLocally(l.Conf)
	if err != nil {
		return nil, err
	}
	if isLocal {
		return l.startHolding(ctx, build, digest("", key))
	}
	tag, same := digest("gomr-key-", key), digest("gomr-job-", l.plan.Def, l.plan.Params)
	if twin, err := l.followTwin(ctx, tag, same, ""); twin != nil || err != nil {
		return twin, err
	}
	settings.Tags.Set(l.Conf, append(settings.Tags.Get(l.Conf), tag, same))
	own, failed := l.start(ctx, build)
	ownID := ""
	if failed == nil {
		ownID = own.Status(false).ID
	}
	// Of two that start together, the one that was submitted later finds the other now.
	twin, err := l.followTwin(ctx, tag, same, ownID)
	if twin == nil && !errors.Is(err, errKeyTaken) {
		return own, failed
	}
	if failed == nil {
		own.Kill()
		<-own.Done()
	}
	return twin, err
}

var errKeyTaken = errors.New("wait for that job, or use another key")

// followTwin attaches to the first live job that has the key, unless that is ownID.
func (l *launch) followTwin(ctx context.Context, tag, same, ownID string) (job, error) {
	first, err := yarnclient.FirstAlive(ctx, l.Conf, tag)
	switch {
	case err != nil || first == nil || first.ID.JobID() == ownID:
		return nil, err
	case !slices.Contains(first.Tags, same):
		return nil, fmt.Errorf("%s has this %s, and is another job or has other parameters: %w",
			first.ID.JobID(), settings.RunKey.Key, errKeyTaken)
	}
	if l.twin, err = yarnclient.Attach(ctx, l.Conf, l.fs, first.ID); err != nil {
		return nil, fmt.Errorf("follow %s, which has this %s: %w: %w",
			first.ID.JobID(), settings.RunKey.Key, err, errKeyTaken)
	}
	return l.twin, nil
}

// A keyedJob is done only once it has given up its key.
type keyedJob struct {
	job
	done chan struct{}
}

func (j keyedJob) Done() <-chan struct{} { return j.done }

// startHolding starts a local job. One ends with its program, so there is none to attach to.
func (l *launch) startHolding(ctx context.Context, build builder, key string) (job, error) {
	release, err := local.HoldKey(key)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.RunKey.Key, err)
	}
	j, err := l.start(ctx, build)
	if err != nil {
		release()
		return nil, err
	}
	keyed := keyedJob{j, make(chan struct{})}
	go func() {
		<-j.Done()
		release()
		close(keyed.done)
	}()
	return keyed, nil
}
