package commit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/ledger"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/task"
)

// A Task is one attempt's part in the commit.
type Task struct {
	dirs   []string
	stages []*s3.Stage // by dirs; nil for those that are in no object store
	ledger *ledger.Ledger
	roster roster.Roster
	files  []File
}

// NewTask returns the Task of an attempt that writes in dirs, which are the
// master's AttemptDirs, and the context that its code must run in.
func NewTask(ctx context.Context, dirs []string) (*Task, context.Context) {
	t := &Task{dirs: dirs, ledger: ledger.New(dirs...)}
	t.stages = make([]*s3.Stage, len(dirs))
	for i, dir := range dirs {
		ctx, t.stages[i] = stageAttempt(ctx, dir)
	}
	return t, ledger.With(ctx, t.ledger)
}

// PartDir returns where a split or reducer writes the files of a folder, or "" for
// NoFolder. In one folder, a split's file could replace another's unnoticed.
func (t *Task) PartDir(folder, part int) string {
	if folder == NoFolder || folder >= len(t.dirs) {
		return ""
	}
	return fsys.Join(t.dirs[folder], strconv.Itoa(part))
}

// Use notes that the attempt writes to the job's output of that index, and
// returns the Env to create its writers with.
func (t *Task) Use(env *task.Env, index int, out Output) *task.Env {
	addCommitters(&t.roster, index, out)
	return env.WithContext(roster.With(env.Context(), &t.roster, index))
}

// Enlisted returns the outputs whose writers have called format.Enlist. It may be
// called while the attempt runs.
func (t *Task) Enlisted() []int { return t.roster.Outputs() }

// CheckName refuses a name in an output folder that the commit itself uses.
func CheckName(name string) error {
	first, _, _ := strings.Cut(name, "/")
	if strings.EqualFold(first, claim.Temporary) || strings.EqualFold(first, claim.Success) {
		return fmt.Errorf("%s is a name that only the whole job may use in its output folder: choose another than %q",
			first, name)
	}
	return nil
}

// Finish checks the attempt's files, and sees that they are on the disk. Those
// are the ones in the ledger, and any that the task made by other means, such as
// a Streaming command's.
func (t *Task) Finish(ctx context.Context, ns *fsys.Namespace) error {
	written := t.ledger.Files()
	var uris []string
	for folder, dir := range t.dirs {
		sizes, uploads, err := t.list(ctx, ns, folder)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(sizes)) {
			uri := fsys.Join(dir, name)
			f, err := parseFile(folder, name, sizes[name])
			if err != nil {
				return err
			}
			if w, ok := written[uri]; ok {
				if err := checkWritten(f, w); err != nil {
					return err
				}
			}
			delete(written, uri)
			f.Upload = uploads[name]
			t.files, uris = append(t.files, f), append(uris, uri)
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(written)) {
		if !written[uri].Closed { // in an object store, such a file is not there at all
			return checkWritten(File{Name: path.Base(uri)}, written[uri])
		}
	}
	if len(written) > 0 {
		return fmt.Errorf("%s is gone: something removed it while the task ran",
			slices.Min(slices.Collect(maps.Keys(written))))
	}
	return fileops.Each(ctx, uris, func(ctx context.Context, uri string) error { return fileops.Sync(ctx, ns, uri) })
}

// list returns the sizes of the files in one of the attempt's folders, and in an object store their uploads.
func (t *Task) list(
	ctx context.Context, ns *fsys.Namespace, folder int,
) (sizes map[string]int64, uploads map[string]*s3.Upload, err error) {
	stage := t.stages[folder]
	if stage == nil {
		sizes, err = List(ctx, ns, t.dirs[folder])
		return sizes, nil, err
	}
	bucket, _, err := s3.Of(ctx, ns, t.dirs[folder])
	if err != nil {
		return nil, nil, err
	}
	if err := stage.Adopt(ctx, bucket); err != nil {
		return nil, nil, err
	}
	sizes, uploads = map[string]int64{}, stage.Uploads()
	for name, u := range uploads {
		sizes[name] = u.Size
	}
	return sizes, uploads, nil
}

// parseFile takes apart a name in an attempt's folder, such as 3/part-r-00003.
func parseFile(folder int, name string, size int64) (File, error) {
	number, rest, _ := strings.Cut(name, "/")
	part, err := strconv.Atoi(number)
	if err != nil || rest == "" {
		return File{}, fmt.Errorf("the task wrote %s beside its OutputDir: write inside that folder", name)
	}
	return File{Folder: folder, Part: part, Name: rest, Size: size}, CheckName(rest)
}

func checkWritten(f File, w ledger.File) error {
	switch {
	case w.Shared:
		return fmt.Errorf("%s was created twice, so two writers shared it: give each a name of its own", f.Name)
	case !w.Closed:
		return fmt.Errorf("%s was not closed, or closing it failed: close each file before the task returns", f.Name)
	case f.Size < w.Size: // it may be larger, since a task may append to it by other means
		return fmt.Errorf("%s has %d bytes, and the task wrote %d: something cut it", f.Name, f.Size, w.Size)
	}
	return nil
}

// Commit commits the attempt's part of each committer, once the master has chosen
// it, and returns what it wrote.
func (t *Task) Commit(env *task.Env) (Message, error) {
	msg := Message{Files: t.files, Staged: map[string][]byte{}, Enlisted: t.Enlisted()}
	for _, m := range t.roster.Members() {
		if err := call(format.Committer.CommitTask, m, env); err != nil {
			return msg, fmt.Errorf("commit the task: %w", err)
		}
		describe := func(s format.Stager, env *task.Env) (err error) {
			msg.Staged[m.Name], err = s.TaskMessage(env)
			return err
		}
		if err := call(describe, m, env); err != nil {
			return msg, fmt.Errorf("commit the task: %w", err)
		}
	}
	return msg, nil
}

// Abort undoes what it can of an attempt that will not commit.
func (t *Task) Abort(env *task.Env) error {
	var errs []error
	for _, m := range t.roster.Members() {
		errs = append(errs, call(format.Committer.AbortTask, m, env))
	}
	for _, dir := range t.dirs {
		errs = append(errs, env.FS().RemoveAll(env.Context(), dir))
	}
	return errors.Join(errs...)
}
