package tablecommit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
)

// renames is the medium of a file system that can rename.
type renames struct{ Job }

func (j renames) own(name ...string) string {
	return fsys.Join(j.shared(claim.Folder(j.ID, j.Master)), name...)
}

func (j renames) staged(change int) string { return j.own("new", strconv.Itoa(change)) }

func (j renames) claim(ctx context.Context, owner claim.Owner) error {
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

func (j renames) take(ctx context.Context) (State, *Manifest, error) {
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

func (j renames) publish(ctx context.Context, m *Manifest, name string) error {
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

func (j renames) intend(ctx context.Context, m *Manifest) error {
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
	return j.publish(ctx, m, j.own(string(Intending)))
}

func (j renames) gather(ctx context.Context, dir string, c Change) error {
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

func (j renames) advance(ctx context.Context, from, to State) error {
	if err := j.FS.Rename(ctx, j.own(string(from)), j.own(string(to))); err != nil {
		return err
	}
	return fileops.Sync(ctx, j.FS, j.own())
}

func (j renames) apply(ctx context.Context, m *Manifest) error {
	err := fileops.Each(ctx, indexes(m.Changes), func(ctx context.Context, i int) error {
		if c := m.Changes[i]; m.Append || c.Partition == "" {
			return j.moveFiles(ctx, j.staged(i), c)
		}
		return j.swap(ctx, j.staged(i), m.Changes[i].Partition)
	})
	if err != nil {
		return err
	}
	return claim.Hold(ctx, j.FS, j.own()) // or every step only seemed to be made
}

// swap replaces a partition by two renames, between which it is missing.
func (j renames) swap(ctx context.Context, staged, partition string) error {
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
func (j renames) moveFiles(ctx context.Context, staged string, c Change) error {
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
func (j renames) move(ctx context.Context, from, to string) error {
	err := j.FS.Rename(ctx, from, to)
	if err == nil {
		return nil
	}
	if there, statErr := claim.Exists(ctx, j.FS, from); there || statErr != nil {
		return err
	}
	return nil
}

func (j renames) leave(ctx context.Context) error {
	state, _, err := j.take(ctx)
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
	return j.removeAll(ctx, func(string) bool { return true })
}
