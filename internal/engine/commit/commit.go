// Package commit makes a job's outputs appear whole, once, or not at all. Folders
// and the [format.Committer]s of other outputs follow one protocol:
//
//  1. An attempt writes where no reader looks, and returns a [Message] that lists
//     what it wrote. See [Task].
//  2. The master journals the message of the one attempt that wins each task.
//  3. At the end the master prepares every output, which checks all that can fail,
//     and then commits each. It journals how far it has come, so that a successor
//     finishes what it began. See [Job].
//  4. Cleaning up never fails a commit, and an abort removes only what the job wrote.
//
// Folders commit last, since preparing one can be undone and _SUCCESS must mean
// that the whole job is complete. They are of two kinds: see renamedFolder and storeFolder.
package commit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/task"
)

// A Message is what one attempt wrote.
type Message struct {
	Files    []File
	Staged   map[string][]byte // by the name of the format.Stager
	Enlisted []int             // the outputs whose writers called format.Enlist
}

// A File is a file in an attempt's folder.
type File struct {
	Folder int    // an index into the plan's Folders
	Part   int    // the split or reducer that wrote it
	Name   string // in the job's output
	Size   int64
	Upload *s3.Upload // in an object store, where it is pending at its final name
}

// A Winner is the attempt that counts for its task.
type Winner struct {
	Attempt plan.Attempt
	Message
}

// Progress is how far a job's commit has come.
type Progress struct {
	Begun     bool     // every task is settled, and no other will count
	Committed []string // the committers that are through
	Done      bool     // so are the folders
}

// A Job is one master's part in the commit. The client plays it too, to claim the
// folders and to clear up after the last master.
type Job struct {
	env      *task.Env
	outputs  []Output
	folders  []folder
	winners  []Winner // once they are known
	roster   roster.Roster
	searched map[int]bool // outputs whose committers are in the roster
	progress Progress
	sealed   []string // the folders that are complete
	master   int
	claimed  []roster.Member // the claimers, if this is the client that made their claims
}

// NewJob returns a Job for the master of that number. The client is number 0.
func NewJob(env *task.Env, p *plan.Job, outputs []Output, master int) *Job {
	j := &Job{env: hook.With(env, task.Identity{Job: p.ID}), outputs: outputs, searched: map[int]bool{}}
	j.master = master
	for _, f := range p.Folders {
		j.folders = append(j.folders, newFolder(place{f, env.FS(), p.ID, master, p.Settings.MarkSuccess}))
	}
	return j
}

// A claimer is a Committer that, like a folder, notes whose it is before the job
// starts. Its methods find the master's number with [claim.Master].
type claimer interface {
	format.Committer
	Claim(*task.Env, claim.Owner) error
}

// Claim makes the job the owner of its folders and tables, or of none.
func (j *Job) Claim(ctx context.Context, owner claim.Owner) error {
	for i, f := range j.folders {
		if err := f.claim(ctx, owner); err != nil {
			for _, claimed := range j.folders[:i] {
				_ = claimed.abort(context.WithoutCancel(ctx)) // err is the news
			}
			return err
		}
	}
	err := j.claimOthers(j.commitEnv(ctx), owner)
	if err != nil {
		_ = j.Release(context.WithoutCancel(ctx)) // err is the news
	}
	return err
}

func (j *Job) claimOthers(env *task.Env, owner claim.Owner) error {
	if err := j.gather(env, nil); err != nil {
		return err
	}
	for _, m := range j.roster.Members() {
		if c, ok := m.Committer.(claimer); ok {
			j.claimed = append(j.claimed, m)
			if err := c.Claim(env, owner); err != nil {
				return err
			}
		}
	}
	return nil
}

// Release gives up the claims of a job that never ran.
func (j *Job) Release(ctx context.Context) error {
	var errs []error
	for _, m := range j.claimed {
		errs = append(errs, call(format.Committer.AbortJob, m, j.commitEnv(ctx)))
	}
	for i, f := range j.folders {
		errs = append(errs, f.abort(ctx))
		if store, ok := f.(storeFolder); ok {
			errs = append(errs, store.abortUploads(ctx, j.winners, i))
		}
	}
	return errors.Join(errs...)
}

// Take fences out earlier masters. A folder that one of them has sealed stays so.
func (j *Job) Take(ctx context.Context) error {
	for _, f := range j.folders {
		if _, err := f.take(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Sealed reports whether the job has folders, and an earlier master sealed them all.
// They commit last, so that job is complete.
func (j *Job) Sealed(ctx context.Context) bool {
	for _, f := range j.folders {
		if sealed, _ := f.take(ctx); !sealed {
			return false
		}
	}
	return len(j.folders) > 0
}

// AttemptDirs returns where an attempt writes, for each of the job's folders.
func (j *Job) AttemptDirs(a plan.Attempt) []string {
	var dirs []string
	for _, f := range j.folders {
		dirs = append(dirs, f.attemptDir(a))
	}
	return dirs
}

// SetUp prepares the committers for the job's tasks.
func (j *Job) SetUp(ctx context.Context) error {
	env := j.env.WithContext(ctx)
	if err := j.gather(env, nil); err != nil {
		return err
	}
	for _, m := range j.roster.Members() {
		if err := call(format.Committer.SetupJob, m, env); err != nil {
			return fmt.Errorf("set up the job's output: %w", err)
		}
	}
	return nil
}

// call calls a committer's method, which may panic.
func call[C format.Committer](method func(C, *task.Env) error, m roster.Member, env *task.Env) error {
	c, ok := m.Committer.(C)
	if !ok {
		return nil
	}
	return failure.Guard(func() error { return method(c, env) })
}

// Resume says how far earlier masters came.
func (j *Job) Resume(p Progress) { j.progress = p }

// Commit commits what the winners wrote. It gives save each step of its progress,
// and goes on only once that is journalled. If it fails, call Abort.
func (j *Job) Commit(ctx context.Context, winners []Winner, save func(Progress) error) error {
	j.winners = winners
	env := j.commitEnv(ctx)
	if err := j.gather(env, enlisted(winners)); err != nil {
		return err
	}
	if !j.progress.Done {
		j.progress.Begun = true
		if err := save(j.progress); err != nil {
			return err
		}
		if err := j.prepare(env, winners); err != nil {
			return err
		}
		if err := j.commit(env, save); err != nil {
			return err
		}
		j.progress.Done = true
		// Cleaning up removes the evidence that a successor would need without the journal.
		if save(j.progress) != nil {
			return nil
		}
	}
	for _, m := range j.roster.Members() {
		_ = call(format.Stager.CleanUpJob, m, env) // the job is complete
	}
	for _, f := range j.folders {
		_ = f.cleanUp(ctx) // readers skip what is left, and the next job on the folder removes it
	}
	return nil
}

// commitEnv shows committers the folder in which the job's files are being
// gathered, since they may read them or add to them.
func (j *Job) commitEnv(ctx context.Context) *task.Env {
	c := j.env.Conf().Clone()
	if len(j.folders) > 0 {
		c.SetLiteral(settings.OutputDir.Key, j.folders[0].target())
	}
	return j.env.WithContext(claim.WithMaster(ctx, j.master)).WithConf(c)
}

func enlisted(winners []Winner) []int {
	var outputs []int
	for _, w := range winners {
		outputs = append(outputs, w.Enlisted...)
	}
	return outputs
}

// pending returns the committers that have yet to commit.
func (j *Job) pending() []roster.Member {
	return slices.DeleteFunc(j.roster.Members(), func(m roster.Member) bool {
		return slices.Contains(j.progress.Committed, m.Name)
	})
}

func (j *Job) prepare(env *task.Env, winners []Winner) error {
	messages, err := j.messages(winners)
	if err != nil {
		return err
	}
	for i, f := range j.folders {
		sealed, err := f.take(env.Context())
		switch {
		case err != nil:
			return err
		case sealed:
			j.sealed = append(j.sealed, f.uri())
		default:
			files, err := moves(winners, i)
			if err != nil {
				return fmt.Errorf("output folder %s: %w", f.uri(), err)
			}
			if err := f.prepare(env.Context(), files); err != nil {
				return err
			}
		}
	}
	for _, m := range j.pending() {
		prepare := func(s format.Stager, env *task.Env) error { return s.PrepareJob(env, messages[m.Name]) }
		if err := call(prepare, m, env); err != nil {
			return err
		}
	}
	return nil
}

// messages sorts the winners' messages by their Stagers.
func (j *Job) messages(winners []Winner) (map[string][][]byte, error) {
	messages := map[string][][]byte{}
	for _, m := range j.roster.Members() {
		messages[m.Name] = nil
	}
	for _, w := range winners {
		for name, data := range w.Staged {
			if _, known := messages[name]; !known {
				return nil, fmt.Errorf("task %s wrote through %s, which the master cannot find among the job's outputs: "+
					"keep the inner output in a field of the one that wraps it", w.Attempt, name)
			}
			messages[name] = append(messages[name], data)
		}
	}
	return messages, nil
}

func (j *Job) commit(env *task.Env, save func(Progress) error) error {
	for _, m := range j.pending() {
		if err := call(format.Committer.CommitJob, m, env); err != nil {
			return err
		}
		j.progress.Committed = append(j.progress.Committed, m.Name)
		_ = save(j.progress) // it only spares a successor the repeat, and there is no going back
	}
	for _, f := range j.folders {
		if slices.Contains(j.sealed, f.uri()) {
			continue
		}
		if err := seal(env.Context(), f); err != nil {
			return err
		}
		j.sealed = append(j.sealed, f.uri())
	}
	return nil
}

// Committed names the outputs that a commit which failed had already committed.
func (j *Job) Committed() string {
	return strings.Join(slices.Concat(j.progress.Committed, j.sealed), ", ")
}

// Abort undoes what has not been committed. It needs to be told of the outputs
// whose writers have called format.Enlist.
func (j *Job) Abort(ctx context.Context, enlisted []int) error {
	env := j.commitEnv(ctx)
	errs := []error{j.gather(env, enlisted)}
	for _, m := range j.roster.Members() {
		_, staged := m.Committer.(format.Stager)
		if staged && slices.Contains(j.progress.Committed, m.Name) {
			errs = append(errs, call(format.Stager.CleanUpJob, m, env))
		} else {
			errs = append(errs, call(format.Committer.AbortJob, m, env))
		}
	}
	return errors.Join(append(errs, j.Release(ctx))...)
}
