package master

import (
	"context"
	"errors"
	"fmt"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/task"
)

// setUp fences out earlier masters and takes over their work. It reports
// whether one of them had already committed the job.
func (m *Master) setUp(env *task.Env) (sealed bool, err error) {
	ctx := env.Context()
	var taken error
	if m.Plan.Output != "" {
		taken = m.output.Take(ctx) // before the journal is read, so that nothing moves after
	}
	var past entry
	if m.Number > 1 {
		if past, err = m.recover(ctx); err != nil {
			return false, err
		}
	}
	if past.Killed {
		return false, ErrKilled
	} else if past.Abort != nil {
		return false, past.Abort
	}
	if past.Commit && errors.Is(taken, commit.ErrNotOwner) {
		if sealed, err = m.output.Sealed(ctx, m.book.files(), m.Plan.Settings.MarkSuccess); sealed || err != nil {
			return sealed, err
		}
	}
	if taken != nil || past.Commit || len(past.Records) > 0 { // setting up again might undo finished tasks
		return false, taken
	}
	if m.Pin && !m.Plan.Settings.Reuse {
		return false,
			errors.New("gomr.worker.reuse=false needs the NodeManagers' shuffle service: here workers serve map output, " +
				"and so must stay")
	}
	return false, m.eachCommitter(env, "set up the job's output", format.Committer.SetupJob)
}

func (m *Master) recover(ctx context.Context) (entry, error) {
	past, err := m.Journal.read(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range past.Records {
		m.book.settle(r)
	}
	return past, err
}

func (m *Master) eachCommitter(env *task.Env, what string, f func(format.Committer, *task.Env) error) error {
	for _, c := range m.Committers {
		if err := attempt.Guard(func() error { return f(c, env) }); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
	}
	return nil
}

func (m *Master) commit(env *task.Env, sealed bool) error {
	ctx, files := env.Context(), m.Plan.Output != ""
	if !sealed {
		if err := m.save(ctx, entry{Commit: true}); err != nil {
			return err
		}
		if files {
			if err := m.output.Move(ctx, m.book.files()); err != nil {
				return fmt.Errorf("commit the job: %w", err)
			}
		}
		if err := m.eachCommitter(env, "commit the job", format.Committer.CommitJob); err != nil || !files {
			return err
		}
		if err := m.output.Seal(ctx, m.Plan.Settings.MarkSuccess); err != nil {
			// The rename may have happened and only its answer been lost.
			if ok, _ := m.output.Sealed(ctx, nil, true); !ok || errors.Is(err, commit.ErrNotOwner) {
				return fmt.Errorf("commit the job: %w", err)
			}
		}
	}
	_ = m.output.Tidy(ctx) // the output is complete, and readers skip names that begin with _
	return nil
}

// A cleanupError is a job's failure and a further one in cleaning up after it.
type cleanupError struct{ cause, cleanup error }

func (e *cleanupError) Error() string { return e.cause.Error() }
func (e *cleanupError) Unwrap() error { return e.cause }

func (m *Master) abort(env *task.Env, cause error) error {
	var err error
	if !errors.Is(cause, commit.ErrNotOwner) { // else the outputs may be a successor's
		m.mu.Lock()
		failure := m.explain(cause)
		m.mu.Unlock()
		// Unless a successor knows, it would take the undone tasks for done.
		if err = m.save(env.Context(), entry{Abort: failure, Killed: errors.Is(cause, ErrKilled)}); err == nil {
			err = m.eachCommitter(env, "abort the job", format.Committer.AbortJob)
		}
	}
	if m.Plan.Output != "" {
		err = errors.Join(err, m.output.Abort(env.Context(), m.book.files()))
	}
	if err != nil {
		return &cleanupError{cause, err}
	}
	return cause
}

// Abandon removes the output of a job whose masters are all gone.
func Abandon(ctx context.Context, out commit.Output, j *Journal) error {
	past, err := j.read(ctx)
	files := commit.Files{}
	for _, r := range past.Records {
		files[r.Attempt] = r.Outputs
	}
	return errors.Join(err, out.Abort(ctx, files))
}
