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
package tablecommit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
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
	Old       []string `json:"old,omitempty"` // what to remove from a table that has no partitions
}

// IsHidden reports whether the folder is no partition, but one that readers pass over.
func (c Change) IsHidden() bool { return strings.HasPrefix(c.Partition, "_") }

// A File was written by an attempt that counts. Its name is like no other in the table.
type File struct {
	Attempt string `json:"attempt"`
	Name    string `json:"name"`
	Size    int64  `json:"size"`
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

func (j Job) own(name ...string) string {
	return fsys.Join(j.shared(claim.Folder(j.ID, j.Master)), name...)
}

// AttemptDir returns the folder in which an attempt writes.
func (j Job) AttemptDir(attempt string) string { return j.shared(j.ID+".work", attempt) }

func (j Job) staged(change int) string { return j.own("new", strconv.Itoa(change)) }

// Share makes a folder in the table, unless it is there, for all who may write the table.
func (j Job) Share(ctx context.Context, name string) error {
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

// Claim notes that the job has begun, and who runs it.
func (j Job) Claim(ctx context.Context, owner claim.Owner) error {
	if err := j.Share(ctx, Folder); err != nil {
		return err
	}
	if taken, _ := claim.Exists(ctx, j.FS, j.own()); taken {
		return ErrTwice
	}
	data, err := json.Marshal(owner)
	if err != nil {
		return err
	}
	if err := j.FS.WriteFile(ctx, j.own(claim.OwnerFile), data); err != nil {
		return err
	}
	return j.FS.WriteFile(ctx, j.own(claim.Token), nil)
}

// ErrTwice is the error of a job that has two outputs for one table.
var ErrTwice = errors.New("two of the job's outputs write it: join their rows, and write them once")

// Take fences out earlier masters, and returns how far they came.
func (j Job) Take(ctx context.Context) (State, *Manifest, error) {
	if err := claim.Take(ctx, j.FS, j.shared(), j.ID, j.Master); err != nil {
		return Running, nil, err
	}
	state, m, err := readState(ctx, j.FS, j.own())
	if err != nil {
		return Running, nil, err
	}
	return state, m, claim.Hold(ctx, j.FS, j.own()) // a takeover would have hidden the manifest
}

// readState looks in the order of the renames, so it cannot miss a manifest that moves.
func readState(ctx context.Context, ns *fsys.Namespace, folder string) (State, *Manifest, error) {
	for _, state := range []State{Intending, Decided, Done} {
		m, err := readManifest(ctx, ns, fsys.Join(folder, string(state)))
		if !errors.Is(err, fs.ErrNotExist) {
			return state, m, err
		}
	}
	return Running, nil, nil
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
	if m.Version != version {
		return nil, fmt.Errorf("%s is in format %d and this gomr reads format %d: use a newer gomr", name, m.Version, version)
	}
	inside := func(name string) bool { return name == "" || fs.ValidPath(strings.ToValidUTF8(name, "?")) }
	for _, c := range m.Changes {
		names := append([]string{c.Partition}, c.Old...)
		for _, f := range c.Files {
			names = append(names, f.Name)
		}
		if i := slices.IndexFunc(names, func(name string) bool { return !inside(name) }); i >= 0 {
			return nil, fmt.Errorf("%s names %q, which is outside the table", name, names[i])
		}
	}
	return m, nil
}

// publish writes a manifest so that nobody sees a part of it.
func (j Job) publish(ctx context.Context, m *Manifest, name string) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	draft := j.own("draft")
	if err := j.FS.WriteFile(ctx, draft, data); err != nil {
		return err
	}
	if err := fileops.Sync(ctx, j.FS, draft); err != nil {
		return err
	}
	if err := claim.Hold(ctx, j.FS, j.own()); err != nil { // or that write has made the folder anew
		return err
	}
	if err := j.FS.RemoveAll(ctx, name); err != nil {
		return err
	}
	return j.FS.Rename(ctx, draft, name)
}

// Prepare gathers the files of a job that has not yet decided, and makes sure that
// no other changes its partitions. It follows Take.
func (j Job) Prepare(ctx context.Context, m *Manifest) error {
	m.Version = version
	err := fileops.Each(ctx, indexes(m.Changes), func(ctx context.Context, i int) error {
		return j.gather(ctx, j.staged(i), m.Changes[i])
	})
	if err != nil {
		return err
	}
	if err := j.FS.MkdirAll(ctx, j.own("old")); err != nil {
		return err
	}
	if err := j.probe(ctx, m); err != nil {
		return err
	}
	if err := j.publish(ctx, m, j.own(string(Intending))); err != nil {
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

func (j Job) gather(ctx context.Context, dir string, c Change) error {
	if err := j.FS.MkdirAll(ctx, dir); err != nil {
		return err
	}
	if err := fileops.CopyAccess(ctx, j.FS, fsys.Join(j.Root, c.Partition), dir); !isGone(err) {
		return err
	}
	for _, f := range c.Files {
		name := fsys.Join(dir, f.Name)
		if err := j.FS.Rename(ctx, fsys.Join(j.AttemptDir(f.Attempt), f.Name), name); !isGone(err) {
			return err
		}
		info, err := j.FS.Stat(ctx, name)
		if err != nil {
			return fmt.Errorf("a file that %s wrote is gone: %w", f.Attempt, err)
		}
		if info.Size != f.Size {
			return fmt.Errorf("%s has %d bytes, and %s wrote %d", name, info.Size, f.Attempt, f.Size)
		}
	}
	return fileops.Sync(ctx, j.FS, dir)
}

// isGone reports whether a step was made, or had nothing to work on.
func isGone(err error) bool { return err == nil || errors.Is(err, fs.ErrNotExist) }

// Commit decides, and makes the change. It follows Prepare, or a Take that found the job Decided.
func (j Job) Commit(ctx context.Context) error {
	state, m, err := j.Take(ctx)
	switch {
	case err != nil || state == Done:
		return err
	case state == Running:
		return errors.New("the commit was not prepared")
	case state == Intending:
		if err := j.advance(ctx, Intending, Decided); err != nil {
			return err
		}
	}
	if err := j.finish(ctx, m); err != nil {
		return fmt.Errorf("%w; the next job that writes the table will finish this commit", err)
	}
	return nil
}

func (j Job) advance(ctx context.Context, from, to State) error {
	if err := j.FS.Rename(ctx, j.own(string(from)), j.own(string(to))); err != nil {
		return err
	}
	return fileops.Sync(ctx, j.FS, j.own())
}

func (j Job) finish(ctx context.Context, m *Manifest) error {
	err := fileops.Each(ctx, indexes(m.Changes), func(ctx context.Context, i int) error {
		if c := m.Changes[i]; m.Append || c.Partition == "" {
			return j.moveFiles(ctx, j.staged(i), c)
		}
		return j.swap(ctx, j.staged(i), m.Changes[i].Partition)
	})
	if err != nil {
		return err
	}
	if err := claim.Hold(ctx, j.FS, j.own()); err != nil { // or every step only seemed to be made
		return err
	}
	if m.Table != "" {
		if err := j.Register(ctx, m); err != nil {
			return err
		}
	}
	if err := j.tellRivals(ctx, m); err != nil {
		return err
	}
	return j.advance(ctx, Decided, Done)
}

// swap replaces a partition by two renames, between which it is missing.
func (j Job) swap(ctx context.Context, staged, partition string) error {
	if waiting, err := claim.Exists(ctx, j.FS, staged); !waiting {
		return err
	}
	dir := fsys.Join(j.Root, partition)
	if err := j.move(ctx, dir, j.own("old", path.Base(staged))); err != nil {
		return err
	}
	if err := j.FS.MkdirAll(ctx, fsys.Dir(dir)); err != nil {
		return err
	}
	if err := j.FS.Rename(ctx, staged, dir); err != nil {
		return err
	}
	return fileops.Sync(ctx, j.FS, fsys.Dir(dir))
}

// moveFiles changes a folder that must stay where it is.
func (j Job) moveFiles(ctx context.Context, staged string, c Change) error {
	dir := fsys.Join(j.Root, c.Partition)
	if err := j.FS.MkdirAll(ctx, dir); err != nil {
		return err
	}
	for _, name := range c.Old {
		if err := j.move(ctx, fsys.Join(dir, name), j.own("old", name)); err != nil {
			return err
		}
	}
	for _, f := range c.Files {
		if err := j.move(ctx, fsys.Join(staged, f.Name), fsys.Join(dir, f.Name)); err != nil {
			return err
		}
	}
	return fileops.Sync(ctx, j.FS, dir)
}

// move is a rename that may have been made before.
func (j Job) move(ctx context.Context, from, to string) error {
	err := j.FS.Rename(ctx, from, to)
	if err == nil {
		return nil
	}
	if there, statErr := claim.Exists(ctx, j.FS, from); there || statErr != nil {
		return err
	}
	return nil
}

// Leave removes the job's work, and puts the data that it replaced in the trash. It
// does nothing to a commit that is decided and unfinished, or is no longer this master's.
func (j Job) Leave(ctx context.Context) error {
	state, _, err := j.Take(ctx)
	switch {
	case errors.Is(err, claim.ErrLost):
		return nil
	case err != nil || state == Decided:
		return err
	}
	old, err := fileops.List(ctx, j.FS, j.own("old"))
	if err != nil {
		return err
	}
	if len(old) > 0 {
		if err := fileops.Trash(ctx, j.FS, j.own("old")); err != nil {
			return fmt.Errorf("move the data that %s had before to the trash: %w", j.Root, err)
		}
	}
	if err := j.FS.RemoveAll(ctx, j.own(claim.Token)); err != nil {
		return err
	}
	entries, err := fileops.List(ctx, j.FS, j.shared())
	for _, e := range entries {
		if jobOf(e.Name()) == j.ID {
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
