package commit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
)

// A renamedFolder is an output folder on a file system that can rename. While the
// job runs, the folder holds only the job's claim (see package claim), and within that
//
//	<attempt>/<split or reducer>/...   what tasks write
//	_MANIFEST                          the files' final names, written before any moves
//
// To prepare, the owner moves the winners' files up. To seal, it renames the token
// to _SUCCESS, so that file cannot appear by any other path. A folder that is
// replaced differs in both steps: see replace.go.
type renamedFolder struct{ place }

const manifestName = "_MANIFEST"

// root returns the folder that is claimed.
func (f renamedFolder) root() string {
	if f.Replace {
		return sibling(f.URI)
	}
	return f.URI
}

func (f renamedFolder) temporary() string { return fsys.Join(f.root(), claim.Temporary) }

// own returns a name in this master's folder.
func (f renamedFolder) own(name ...string) string {
	return fsys.Join(fsys.Join(f.temporary(), claim.Folder(f.job, f.master)), name...)
}

// target returns the folder in which the winners' files are gathered.
func (f renamedFolder) target() string {
	if f.Replace {
		return f.own(swapNew)
	}
	return f.URI
}

func (f renamedFolder) attemptDir(a plan.Attempt) string { return f.own(a.String()) }

// claim creates the root. Of two jobs that claim one folder at once only one
// succeeds, since it is made aside and renamed into place.
func (f renamedFolder) claim(ctx context.Context, owner claim.Owner) error {
	aside := fsys.Join(fsys.Dir(f.URI), "."+f.job)
	err := f.fill(ctx, aside, owner)
	if err == nil {
		err = f.fs.Rename(ctx, aside, f.root())
	}
	if err == nil {
		return nil
	}
	_ = f.fs.RemoveAll(context.WithoutCancel(ctx), aside) // err is the news
	return f.claimError(err)
}

func (f renamedFolder) fill(ctx context.Context, root string, owner claim.Owner) error {
	// HDFS gives a file's missing parents the mode of the folder above, which for /tmp admits everyone.
	if err := f.fs.MkdirAll(ctx, root); err != nil {
		return err
	}
	if f.Replace { // the new data is as private as the old from its first byte
		if err := f.makeLike(ctx, root); err != nil {
			return err
		}
	}
	data, err := json.Marshal(owner)
	if err != nil {
		return err
	}
	own := fsys.Join(root, claim.Temporary, claim.Folder(f.job, f.master))
	if err := f.fs.WriteFile(ctx, fsys.Join(own, claim.Token), nil); err != nil {
		return err
	}
	return f.fs.WriteFile(ctx, fsys.Join(own, claim.OwnerFile), data)
}

// take takes the folder over from the client or an earlier master, and reports
// whether one of them has sealed it.
func (f renamedFolder) take(ctx context.Context) (sealed bool, err error) {
	err = claim.Take(ctx, f.fs, f.temporary(), f.job, f.master)
	switch {
	case err == nil && f.Replace:
		sealed, err = f.swapped(ctx)
	case errors.Is(err, claim.ErrLost) && !f.Replace:
		sealed, err = f.tokenSpent(ctx)
		if err == nil && !sealed {
			err = claim.ErrLost
		}
	}
	return sealed, f.fail(err)
}

// seals returns the name that a master with that folder renames its token to.
func (f renamedFolder) seals(own string) string {
	if f.mark {
		return fsys.Join(f.URI, claim.Success)
	}
	return fsys.Join(own, claim.Success)
}

// tokenSpent reports whether the token is gone because this job sealed the folder.
// A _SUCCESS alone could be another job's, but not beside this job's manifest.
func (f renamedFolder) tokenSpent(ctx context.Context) (bool, error) {
	folders, err := claim.Earlier(ctx, f.fs, f.temporary(), f.job, f.master)
	for _, own := range folders {
		prepared, err := claim.Exists(ctx, f.fs, fsys.Join(own, manifestName))
		if err != nil {
			return false, err
		}
		if prepared {
			if sealed, err := claim.Exists(ctx, f.fs, f.seals(own)); sealed || err != nil {
				return sealed, err
			}
		}
	}
	return false, err
}

// prepare gathers the winners' files in the target, and checks that each is what
// its task reported. It may be repeated after a fault.
func (f renamedFolder) prepare(ctx context.Context, all map[string]move) error {
	names := slices.Sorted(maps.Keys(all))
	if f.Replace {
		if err := f.makeLike(ctx, f.target()); err != nil {
			return f.fail(err)
		}
	}
	if err := f.writeManifest(ctx, names); err != nil {
		return f.fail(err)
	}
	// Writing may have made this master's folder anew, after a successor took it.
	if err := claim.Hold(ctx, f.fs, f.own()); err != nil {
		return f.fail(err)
	}
	dirs := parents(names)
	err := fileops.Each(ctx, dirs[1:], func(ctx context.Context, dir string) error {
		return f.fs.MkdirAll(ctx, fsys.Join(f.target(), dir))
	})
	if err != nil {
		return f.fail(err)
	}
	if err := fileops.Each(ctx, names, func(ctx context.Context, name string) error {
		return f.move(ctx, all[name])
	}); err != nil {
		return f.fail(err)
	}
	return f.fail(f.verify(ctx, dirs, all))
}

// parents returns "." and then every folder above the names.
func parents(names []string) []string {
	dirs := map[string]bool{}
	for _, name := range names {
		for dir := path.Dir(name); dir != "." && !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	return append([]string{"."}, slices.Sorted(maps.Keys(dirs))...)
}

// The manifest ends each name with a zero byte, which no name holds. A master that
// dies while writing it has moved nothing.
func (f renamedFolder) writeManifest(ctx context.Context, names []string) error {
	if written, err := claim.Exists(ctx, f.fs, f.own(manifestName)); written || err != nil {
		return err
	}
	var data []byte
	for _, name := range names {
		data = append(append(data, name...), 0)
	}
	aside := f.own(manifestName + "." + strconv.Itoa(f.master))
	if err := f.fs.WriteFile(ctx, aside, data); err != nil {
		return err
	}
	return f.fs.Rename(ctx, aside, f.own(manifestName))
}

func readManifest(ctx context.Context, ns *fsys.Namespace, own string) ([]string, error) {
	data, err := ns.ReadFile(ctx, fsys.Join(own, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 }), err
}

func (f renamedFolder) move(ctx context.Context, m move) error {
	from := fsys.Join(f.attemptDir(m.attempt), strconv.Itoa(m.Part), m.Name)
	err := f.fs.Rename(ctx, from, fsys.Join(f.target(), m.Name))
	if err == nil {
		return nil
	}
	if left, statErr := claim.Exists(ctx, f.fs, from); left || statErr != nil {
		return err
	}
	return nil // an earlier master moved it, or verify will miss it
}

// verify checks the gathered files against their tasks' messages, and sees that
// their names are on the disk.
func (f renamedFolder) verify(ctx context.Context, dirs []string, all map[string]move) error {
	byDir := map[string][]move{}
	for name, m := range all {
		byDir[path.Dir(name)] = append(byDir[path.Dir(name)], m)
	}
	return fileops.Each(ctx, dirs, func(ctx context.Context, dir string) error {
		entries, err := f.fs.List(ctx, fsys.Join(f.target(), dir))
		if err != nil {
			return err
		}
		sizes := map[string]int64{}
		for _, e := range entries {
			sizes[path.Join(dir, e.Name())] = e.Size
		}
		for _, m := range byDir[dir] {
			switch size, ok := sizes[m.Name]; {
			case !ok:
				if err := claim.Hold(ctx, f.fs, f.own()); err != nil {
					return err
				}
				return fmt.Errorf("%s, which task %s wrote, is gone: something removed it while the job ran", m.Name, m.attempt)
			case size != m.Size:
				return fmt.Errorf("%s has %d bytes, and task %s wrote %d: something changed it while the job ran",
					m.Name, size, m.attempt, m.Size)
			}
		}
		return fileops.Sync(ctx, f.fs, fsys.Join(f.target(), dir))
	})
}

// seal ends the commit of a prepared folder. Once it returns nil, the folder is
// complete for good.
func (f renamedFolder) seal(ctx context.Context) error {
	var err error
	if f.Replace {
		err = f.swap(ctx)
	} else {
		err = f.fs.Rename(ctx, f.own(claim.Token), f.seals(f.own()))
	}
	if err != nil {
		return f.fail(err)
	}
	// A crash before these leaves the folder unsealed, which is still true to its name.
	_ = fileops.Sync(ctx, f.fs, f.URI)
	_ = fileops.Sync(ctx, f.fs, fsys.Dir(f.URI))
	return nil
}

// cleanUp removes the claim of a sealed folder.
func (f renamedFolder) cleanUp(ctx context.Context) error {
	if f.Replace {
		return f.discardOld(ctx)
	}
	folders, err := claim.Earlier(ctx, f.fs, f.temporary(), f.job, f.master)
	if err != nil || len(folders) == 0 { // a later job may have the folder by now
		return err
	}
	return f.fs.RemoveAll(ctx, f.temporary())
}

// abort removes what the job wrote, and then the folder unless it holds something
// else. It leaves a sealed folder's files, and everything of another owner's.
func (f renamedFolder) abort(ctx context.Context) error {
	sealed, err := f.take(ctx)
	switch {
	case errors.Is(err, claim.ErrLost):
		return f.removeStrays(ctx)
	case err != nil:
		return err
	case sealed:
		return f.cleanUp(ctx)
	case f.Replace:
		return f.restoreOld(ctx)
	}
	moved, err := readManifest(ctx, f.fs, f.own())
	if err != nil {
		return err
	}
	err = fileops.Each(ctx, moved, func(ctx context.Context, name string) error {
		return f.fs.RemoveAll(ctx, fsys.Join(f.URI, name))
	})
	if err != nil {
		return err
	}
	if err := f.fs.RemoveAll(ctx, f.temporary()); err != nil {
		return err
	}
	return removeIfEmpty(ctx, f.fs, f.URI)
}

// removeStrays removes what this job's tasks wrote after it had lost the folder.
func (f renamedFolder) removeStrays(ctx context.Context) error {
	if strayed, err := claim.Exists(ctx, f.fs, f.own()); !strayed {
		return err
	}
	if err := f.fs.RemoveAll(ctx, f.own()); err != nil {
		return err
	}
	others, err := fileops.List(ctx, f.fs, f.temporary())
	if err != nil || len(others) > 0 {
		return err
	}
	if err := f.fs.RemoveAll(ctx, f.temporary()); err != nil {
		return err
	}
	return removeIfEmpty(ctx, f.fs, f.root())
}
