// Package tablecommit changes the partitions of a table, so that no reader that asks
// [Pending] takes half of a change for the whole.
//
// Jobs keep their work in the table's hidden folder _gomr:
//
//	<job>.work/<attempt>/...   what tasks write
//	<job>_<master>/            the job's claim, which a new master renames (see package claim)
//	    new/<n>/...            the files for the nth partition of the manifest
//	    old/<n>/...            what that partition had before
//	    _INTENT, _COMMIT or _DONE   the manifest, whose name says how far the job is
//	<job>.after.<other>        a copy of the manifest of another job that committed meanwhile
//
// A job writes its intent, and then looks for the manifests of others, so of two jobs
// that share a partition at least one sees the other. To rename _INTENT to _COMMIT is
// the decision. Before it nothing outside _gomr has changed. After it there is no going
// back: each step is a rename that whoever holds the claim can tell has been made, and
// that fails for a master that has lost the claim.
//
// In an object store the same steps are made without renames: see the type uploads.
package tablecommit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// Folder is where in a table jobs keep their work.
const Folder = "_gomr"

// A State is the name of a job's manifest.
type State string

// The states, in their order.
const (
	Running   State = ""
	Intending State = "_INTENT"
	Decided   State = "_COMMIT"
	Done      State = "_DONE"
)

// version is that of the Manifest, which a later release may have to finish.
const version = 1

// A Manifest is all that a job changes in a table.
type Manifest struct {
	Version int      `json:"version"`
	Table   string   `json:"table,omitempty"` // its name in the metastore
	Append  bool     `json:"append,omitempty"`
	Changes []Change `json:"changes"`
}

// A Change gives a partition new files, which may be none.
type Change struct {
	Partition string   `json:"partition"` // its folder in the table, or "" if there are no partitions
	Files     []File   `json:"files,omitempty"`
	Old       []string `json:"old,omitempty"`     // what to remove from a table that has no partitions
	Objects   []string `json:"objects,omitempty"` // in a bucket, the paths of all that is to be removed
}

// IsHidden reports whether the folder is no partition, but one that readers pass over.
func (c Change) IsHidden() bool { return strings.HasPrefix(c.Partition, "_") }

// A File was written by an attempt that counts. Its name is like no other in the table.
type File struct {
	Attempt string     `json:"attempt"`
	Name    string     `json:"name"`
	Size    int64      `json:"size"`
	Upload  *s3.Upload `json:"upload,omitempty"` // in a bucket
}

// A Job is one master's view of its job's work in a table.
type Job struct {
	FS     *fsys.Namespace
	Root   string // the table's folder
	ID     string
	Master int
	// Register tells the metastore of a change whose files are in place. It may be repeated.
	Register func(context.Context, *Manifest) error
}

func (j Job) shared(name ...string) string { return fsys.Join(fsys.Join(j.Root, Folder), name...) }

// A medium is the steps of a commit on one kind of file system. Each may be repeated.
type medium interface {
	claim(context.Context, claim.Owner) error
	// take fences out earlier masters, and returns how far they came.
	take(context.Context) (State, *Manifest, error)
	// intend checks the files, and then publishes the manifest as Intending.
	intend(context.Context, *Manifest) error
	advance(ctx context.Context, from, to State) error
	// apply changes the partitions, and fails if the claim was lost meanwhile.
	apply(context.Context, *Manifest) error
	// publish writes a manifest so that nobody sees a part of it.
	publish(ctx context.Context, m *Manifest, name string) error
	leave(context.Context) error
}

func (j Job) medium(ctx context.Context) (medium, error) {
	bucket, root, err := s3.Of(ctx, j.FS, j.Root)
	if bucket == nil {
		return renames{j}, err
	}
	return uploads{j, lockIn(bucket, root, j.ID, j.Master), root}, nil
}

// AttemptDir returns the folder in which an attempt writes.
func (j Job) AttemptDir(attempt string) string { return j.shared(j.ID+".work", attempt) }

// Share makes a folder in the table, unless it is there, for all who may write the table.
func (j Job) Share(ctx context.Context, name string) error {
	if bucket, _, err := s3.Of(ctx, j.FS, j.Root); bucket != nil || err != nil { // its folders need no making
		return err
	}
	dir := fsys.Join(j.Root, name)
	if made, err := claim.Exists(ctx, j.FS, dir); made || err != nil {
		return err
	}
	if err := j.FS.MkdirAll(ctx, dir); err != nil {
		return err
	}
	_ = fileops.CopyAccess(ctx, j.FS, j.Root, dir) // it fails if another user has just made the folder
	return nil
}

// Stage returns the context in which an attempt creates the files of a partition in its
// AttemptDir, and the function that describes one of them once it is closed.
func (j Job) Stage(ctx context.Context, attempt, partition string) (context.Context, func(string, int64) File) {
	pending := func() map[string]*s3.Upload { return nil }
	if bucket, dir, _ := s3.Of(ctx, j.FS, j.AttemptDir(attempt)); bucket != nil { // or creating a file reports the error
		_, root, _ := s3.Of(ctx, j.FS, j.Root)
		var stage *s3.Stage
		ctx, stage = s3.WithStage(ctx, bucket.URI(dir), func(name string) string { return path.Join(root, partition, name) })
		pending = stage.Uploads
	}
	return ctx, func(name string, size int64) File { return File{attempt, name, size, pending()[name]} }
}

// Claim notes that the job has begun, and who runs it.
func (j Job) Claim(ctx context.Context, owner claim.Owner) error {
	on, err := j.medium(ctx)
	if err != nil {
		return err
	}
	return on.claim(ctx, owner)
}

// ErrTwice is the error of a job that has two outputs for one table.
var ErrTwice = errors.New("two of the job's outputs write it: join their rows, and write them once")

// Take fences out earlier masters, and returns how far they came.
func (j Job) Take(ctx context.Context) (State, *Manifest, error) {
	on, err := j.medium(ctx)
	if err != nil {
		return Running, nil, err
	}
	return on.take(ctx)
}

func readManifest(ctx context.Context, ns *fsys.Namespace, name string) (*Manifest, error) {
	data, err := ns.ReadFile(ctx, name)
	if err != nil {
		return nil, err
	}
	m := new(Manifest)
	if err := json.Unmarshal(data, m); err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	if err := m.check(name); err != nil {
		return nil, err
	}
	return m, nil
}

// check refuses a manifest that was read from the file of that name, and cannot be followed.
func (m *Manifest) check(name string) error {
	if m.Version != version {
		return fmt.Errorf("%s is in format %d and this gomr reads format %d: use a newer gomr", name, m.Version, version)
	}
	inside := func(name string) bool { return name == "" || fs.ValidPath(strings.ToValidUTF8(name, "?")) }
	for _, c := range m.Changes {
		names := append([]string{c.Partition}, c.Old...)
		for _, f := range c.Files {
			names = append(names, f.Name)
		}
		if i := slices.IndexFunc(names, func(name string) bool { return !inside(name) }); i >= 0 {
			return fmt.Errorf("%s names %q, which is outside the table", name, names[i])
		}
	}
	return nil
}

// Prepare gathers the files of a job that has not yet decided, and makes sure that
// no other changes its partitions. It follows Take.
func (j Job) Prepare(ctx context.Context, m *Manifest) error {
	on, err := j.medium(ctx)
	if err != nil {
		return err
	}
	m.Version = version
	if err := on.intend(ctx, m); err != nil {
		return err
	}
	return j.excludeRivals(ctx, m)
}

func indexes[T any](items []T) []int {
	all := make([]int, len(items))
	for i := range all {
		all[i] = i
	}
	return all
}

// Commit decides, and makes the change. It follows Prepare, or a Take that found the job Decided.
func (j Job) Commit(ctx context.Context) error {
	on, err := j.medium(ctx)
	if err != nil {
		return err
	}
	state, m, err := on.take(ctx)
	switch {
	case err != nil || state == Done:
		return err
	case state == Running:
		return errors.New("the commit was not prepared")
	case state == Intending:
		if err := on.advance(ctx, Intending, Decided); err != nil {
			return err
		}
	}
	if err := j.finish(ctx, on, m); err != nil {
		return fmt.Errorf("%w; the next job that writes the table will finish this commit", err)
	}
	return nil
}

func (j Job) finish(ctx context.Context, on medium, m *Manifest) error {
	if err := on.apply(ctx, m); err != nil {
		return err
	}
	if m.Table != "" {
		if err := j.Register(ctx, m); err != nil {
			return err
		}
	}
	if err := j.tellRivals(ctx, on, m); err != nil {
		return err
	}
	return on.advance(ctx, Decided, Done)
}

// Leave removes the job's work, and puts the data that it replaced in the trash. It
// does nothing to a commit that is decided and unfinished, or is no longer this master's.
func (j Job) Leave(ctx context.Context) error {
	on, err := j.medium(ctx)
	if err != nil {
		return err
	}
	return on.leave(ctx)
}

// removeAll removes those of the job's names in the Folder that are chosen.
func (j Job) removeAll(ctx context.Context, chosen func(name string) bool) error {
	entries, err := fileops.List(ctx, j.FS, j.shared())
	for _, e := range entries {
		if jobOf(e.Name()) == j.ID && chosen(e.Name()) {
			err = errors.Join(err, j.FS.RemoveAll(ctx, e.Path))
		}
	}
	return err
}

// jobOf returns the job that a name in the Folder belongs to.
func jobOf(name string) string {
	job, _, found := strings.Cut(name, ".")
	if !found {
		job, _ = claim.Job(name)
	}
	return job
}

// Recover finishes the commits of dead jobs, and removes what else they left. Only
// j's FS, Root and Register count.
func (j Job) Recover(ctx context.Context) error {
	others, err := survey(ctx, j.FS, j.Root)
	if err != nil {
		return err
	}
	for _, other := range others {
		if !claim.IsDead(ctx, other.Owner) {
			continue
		}
		j.ID, j.Master = other.job, int(time.Now().Unix()) // after all masters, and those who tried before
		if other.state == Decided {
			if err := j.Commit(ctx); err != nil && !errors.Is(err, claim.ErrLost) {
				return fmt.Errorf("finish the commit of %s: %w", other.Owner, err)
			}
		}
		_ = j.Leave(ctx) // what is left harms nobody, and may be another user's
	}
	j.sweep(ctx)
	return nil
}

// sweep removes what belongs to no claim, as a worker that outlives its job can leave it.
func (j Job) sweep(ctx context.Context) {
	entries, _ := fileops.List(ctx, j.FS, j.shared()) // the next job tries again
	on, _ := j.medium(ctx)
	if store, ok := on.(uploads); ok {
		store.sweep(ctx, entries)
		return
	}
	claimed := map[string]bool{}
	for _, e := range entries {
		if !strings.Contains(e.Name(), ".") {
			claimed[jobOf(e.Name())] = true
		}
	}
	for _, e := range entries {
		if !claimed[jobOf(e.Name())] && time.Since(e.ModTime) > time.Hour { // a listing can miss a claim that moves
			_ = j.FS.RemoveAll(ctx, e.Path)
		}
	}
}
