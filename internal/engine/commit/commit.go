// Package commit makes a job's output appear whole or not at all.
//
// While a job runs, its output folder holds only
//
//	_temporary/<job>_<master>/_TOKEN
//	_temporary/<job>_<master>/<attempt>/<split or reducer>/...
//
// Whoever has the token in its own folder owns the output. A new master takes
// it by renaming its predecessor's folder, after which every rename of the old
// one fails. To commit, the owner moves the chosen attempts' files up and then
// renames the token to _SUCCESS, so that file cannot appear by any other path.
package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

const (
	temporary = "_temporary"
	token     = "_TOKEN"
	success   = "_SUCCESS"
	renamers  = 16
)

// ErrNotOwner is matched by the errors of an Output that is no longer ours.
var ErrNotOwner = errors.New("it was removed or taken over while the job ran")

// An Output is one master's view of a job's output folder.
type Output struct {
	FS     *fsys.Namespace
	Dir    string // a full URI
	Job    string
	Master int // 0 is the client
}

// Files lists, for each chosen attempt, the files that it wrote, from its folder.
type Files map[plan.Attempt][]string

// final returns a file's name in the output.
func final(name string) string { return name[strings.Index(name, "/")+1:] }

func (o Output) own() string { return fsys.Join(o.Dir, temporary, o.Job+"_"+strconv.Itoa(o.Master)) }

// AttemptDir returns the folder that an attempt writes to.
func (o Output) AttemptDir(a plan.Attempt) string { return fsys.Join(o.own(), a.String()) }

func (o Output) notOwner() error { return fmt.Errorf("output folder %s: %w", o.Dir, ErrNotOwner) }

// Check returns an error if the output folder exists.
func Check(ctx context.Context, ns *fsys.Namespace, dir string) error {
	switch _, err := ns.Stat(ctx, dir); {
	case err == nil:
		return existsError(dir)
	case !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("output folder: %w", err)
	}
	return nil
}

type existsError string

func (e existsError) Is(target error) bool { return target == fs.ErrExist }

func (e existsError) Error() string {
	return "output directory " + string(e) + " already exists: remove it, or name another"
}

// Claim creates the output folder. Of two jobs that claim one folder at once,
// only one succeeds, since it is made aside and renamed into place.
func (o Output) Claim(ctx context.Context) error {
	aside := o
	aside.Dir = fsys.Join(fsys.Dir(o.Dir), "."+o.Job)
	err := o.FS.WriteFile(ctx, fsys.Join(aside.own(), token), nil)
	if err == nil {
		err = o.FS.Rename(ctx, aside.Dir, o.Dir)
	}
	if err == nil {
		return nil
	}
	_ = o.FS.RemoveAll(context.WithoutCancel(ctx), aside.Dir) // err is the news
	if errors.Is(err, fs.ErrExist) {
		return existsError(o.Dir)
	}
	return fmt.Errorf("create output folder %s: %w", o.Dir, err)
}

// Take takes the output over from the job's client or an earlier master.
func (o Output) Take(ctx context.Context) error {
	folders, err := o.FS.List(ctx, fsys.Join(o.Dir, temporary))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, f := range folders {
		suffix, ours := strings.CutPrefix(f.Name(), o.Job+"_")
		if master, err := strconv.Atoi(suffix); !ours || err != nil || master > o.Master {
			continue
		}
		// A worker that outlives its master can remake that one's folder, but not the token.
		switch ok, err := o.exists(ctx, fsys.Join(f.Path, token)); {
		case err != nil || ok && f.Path == o.own():
			return err
		case ok:
			// If the folder has gone since, the output is another's.
			if err := o.FS.Rename(ctx, f.Path, o.own()); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return o.notOwner()
}

func (o Output) exists(ctx context.Context, name string) (bool, error) {
	_, err := o.FS.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Move moves files into the output folder. It may be repeated after a fault.
func (o Output) Move(ctx context.Context, files Files) error {
	if ok, err := o.exists(ctx, fsys.Join(o.own(), token)); err != nil {
		return err
	} else if !ok {
		return o.notOwner()
	}
	sources, folders := map[string]string{}, map[string]bool{}
	for a, names := range files {
		for _, name := range names {
			from, name := fsys.Join(o.AttemptDir(a), name), final(name)
			if sources[name] != "" {
				return fmt.Errorf("two splits or reducers, one of them in %s, wrote %s: put the task's Partition in the name",
					a, name)
			}
			if name == success {
				return fmt.Errorf("task %s wrote %s, a name that only the whole job may use", a, name)
			}
			sources[name], folders[path.Dir(name)] = from, true
		}
	}
	delete(folders, ".")
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if err := o.FS.MkdirAll(ctx, fsys.Join(o.Dir, folder)); err != nil {
			return err
		}
	}
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(renamers)
	for name, from := range sources {
		g.Go(func() error { return o.move(ctx, from, fsys.Join(o.Dir, name)) })
	}
	return g.Wait()
}

func (o Output) move(ctx context.Context, from, to string) error {
	err := o.FS.Rename(ctx, from, to)
	if err == nil {
		return nil
	}
	// An earlier master may have moved it.
	if left, statErr := o.exists(ctx, from); left || statErr != nil {
		return err
	}
	if moved, _ := o.exists(ctx, to); !moved {
		return err
	}
	return nil
}

// Seal ends a commit. Once it returns nil, the output is complete for good.
func (o Output) Seal(ctx context.Context, mark bool) error {
	to := fsys.Join(o.own(), success)
	if mark {
		to = fsys.Join(o.Dir, success)
	}
	err := o.FS.Rename(ctx, fsys.Join(o.own(), token), to)
	if errors.Is(err, fs.ErrNotExist) {
		return o.notOwner()
	}
	return err
}

// Tidy removes what is left of a sealed output's attempts.
func (o Output) Tidy(ctx context.Context) error {
	return o.FS.RemoveAll(ctx, fsys.Join(o.Dir, temporary))
}

// Sealed reports whether an earlier master, which had begun to commit these
// files and whose token is gone, got to the end.
func (o Output) Sealed(ctx context.Context, files Files, mark bool) (bool, error) {
	if mark {
		return o.exists(ctx, fsys.Join(o.Dir, success))
	}
	for _, names := range files {
		for _, name := range names {
			if ok, err := o.exists(ctx, fsys.Join(o.Dir, final(name))); !ok {
				return false, err
			}
		}
	}
	return o.exists(ctx, o.Dir)
}

// Abort removes what the job wrote, including those of files that were moved,
// and then the output folder unless it holds something else. It touches
// nothing if the output was sealed or belongs to another.
func (o Output) Abort(ctx context.Context, files Files) error {
	if err := o.Take(ctx); err != nil {
		if errors.Is(err, ErrNotOwner) {
			return o.FS.RemoveAll(ctx, o.own())
		}
		return err
	}
	for _, names := range files {
		for _, name := range names {
			if err := o.FS.RemoveAll(ctx, fsys.Join(o.Dir, final(name))); err != nil {
				return err
			}
		}
	}
	if err := o.Tidy(ctx); err != nil {
		return err
	}
	if left, err := List(ctx, o.FS, o.Dir); err != nil || len(left) > 0 {
		return err
	}
	return o.FS.RemoveAll(ctx, o.Dir)
}

// List returns the names of the files below a folder, which need not exist.
func List(ctx context.Context, ns *fsys.Namespace, dir string) ([]string, error) {
	entries, err := ns.List(ctx, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if !e.IsDir {
			names = append(names, e.Name())
			continue
		}
		below, err := List(ctx, ns, e.Path)
		if err != nil {
			return nil, err
		}
		for _, name := range below {
			names = append(names, e.Name()+"/"+name)
		}
	}
	return names, nil
}
