package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
)

// A job that replaces the folder out leaves it alone, and claims the hidden folder
// .out.gomr beside it instead. It gathers its files in its own folder there, and
// seals by two renames:
//
//	              out       swap/old   swap/new
//	prepared      old data  -          new data
//	first rename  -         old data   new data
//	second        new data  old data   -
//
// So a reader finds the old data, or the new, or for an instant no folder, and
// never a mixture. Whoever takes the claim can tell the step from what exists, and
// go either way. No worker ever makes the folder swap, so both renames fail for a
// master that has lost its claim.
const (
	swapOld = "swap/old"
	swapNew = "swap/new"
)

// sibling returns the folder in which the replacement of dir is made.
func sibling(dir string) string { return fsys.Join(fsys.Dir(dir), "."+path.Base(dir)+".gomr") }

// makeLike makes a folder that admits those whom the old output does.
func (f renamedFolder) makeLike(ctx context.Context, dir string) error {
	if err := f.fs.MkdirAll(ctx, dir); err != nil {
		return err
	}
	if err := fileops.CopyAccess(ctx, f.fs, f.URI, dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil // an earlier master has made the first rename
}

func (f renamedFolder) swap(ctx context.Context) error {
	if f.mark {
		if err := f.fs.WriteFile(ctx, f.own(swapNew, claim.Success), nil); err != nil {
			return err
		}
		if err := fileops.Sync(ctx, f.fs, f.own(swapNew)); err != nil {
			return err
		}
	}
	if err := claim.Hold(ctx, f.fs, f.own()); err != nil { // or that write has made swap anew
		return err
	}
	if err := f.fs.Rename(ctx, f.URI, f.own(swapOld)); err != nil {
		// It is gone if an earlier master has moved it, or somebody removed it.
		if there, statErr := claim.Exists(ctx, f.fs, f.URI); there || statErr != nil {
			return err
		}
	}
	return f.fs.Rename(ctx, f.own(swapNew), f.URI)
}

// swapped reports whether the second rename has been made. The manifest is written
// after swap/new is made, so only that rename leaves the one without the other.
func (f renamedFolder) swapped(ctx context.Context) (bool, error) {
	if prepared, err := claim.Exists(ctx, f.fs, f.own(manifestName)); !prepared {
		return false, err
	}
	waiting, err := claim.Exists(ctx, f.fs, f.own(swapNew))
	if waiting || err != nil {
		return false, err
	}
	return true, claim.Hold(ctx, f.fs, f.own()) // a takeover since the first look hides swap/new too
}

// discardOld puts the old data in the trash, if there is one, and removes the sibling.
func (f renamedFolder) discardOld(ctx context.Context) error {
	if err := claim.Take(ctx, f.fs, f.temporary(), f.job, f.master); err != nil {
		return err
	}
	if err := fileops.Trash(ctx, f.fs, f.own(swapOld)); err != nil {
		return fmt.Errorf("move the data that %s had before to the trash: %w", f.URI, err)
	}
	return f.fs.RemoveAll(ctx, f.root())
}

// restoreOld undoes the first rename, if it was made, and removes the sibling.
func (f renamedFolder) restoreOld(ctx context.Context) error {
	moved, err := claim.Exists(ctx, f.fs, f.own(swapOld))
	if err != nil {
		return err
	}
	if moved {
		if err := f.fs.Rename(ctx, f.own(swapOld), f.URI); err != nil {
			return fmt.Errorf("put back the old data of %s, which is in %s: %w", f.URI, f.own(swapOld), err)
		}
	}
	// Without this, a removal that stops half way could look like a swap.
	if err := f.fs.RemoveAll(ctx, f.own(manifestName)); err != nil {
		return err
	}
	return f.fs.RemoveAll(ctx, f.root())
}
