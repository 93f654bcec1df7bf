package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/errkind"
	"github.com/gomr-project/gomr/internal/base/paths"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// A Life is what is known of the job that holds a claim.
type Life int

// Only the claim of a Dead job is taken over.
const (
	Unknown Life = iota
	Alive
	Dead
)

// An Inspector decides whether a job may write to a folder.
type Inspector struct {
	FS    *fsys.Namespace
	Judge func(context.Context, claim.Owner) Life
}

// IsDead reports whether a claim may be taken over.
func (in Inspector) IsDead(ctx context.Context, o claim.Owner) bool { return in.Judge(ctx, o) == Dead }

func exists(dir, format string, args ...any) error {
	return errkind.Errorf(fs.ErrExist, "output directory %s already exists%s", dir, fmt.Sprintf(format, args...))
}

// Inspect returns the plan for an output folder, or says why the job cannot have
// it. It first clears away what a dead job left there.
func (in Inspector) Inspect(ctx context.Context, dir string, overwrite bool) (plan.Folder, error) {
	uri, err := in.FS.Abs(ctx, dir)
	if err != nil {
		return plan.Folder{}, err
	}
	if overwrite {
		uri = in.followLinks(ctx, uri) // A job replaces the data behind a link, and not the link.
	}
	f := plan.Folder{URI: uri}
	if bucket, path, _ := s3.Of(ctx, in.FS, uri); bucket != nil {
		uri = bucket.URI(path) // and not its name in a mount table
		f = plan.Folder{URI: uri, Store: true}
	}
	if err := in.clearAll(ctx, f); err != nil {
		return f, err
	}
	info, err := in.FS.Stat(ctx, uri)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, fmt.Errorf("output folder: %w", err)
	case !info.IsDir:
		return f, exists(uri, ", and is a file: name another")
	case !overwrite:
		return f, in.describe(ctx, uri)
	}
	f.Replace = true
	return f, in.mayReplace(ctx, uri)
}

// A linker is a file system that has symbolic links.
type linker interface {
	RealPath(path string) (string, error)
}

// followLinks resolves the symbolic links in as much of a path as exists.
func (in Inspector) followLinks(ctx context.Context, uri string) string {
	l, name, ok := fileops.Ability[linker](ctx, in.FS, uri)
	if !ok {
		return uri
	}
	for dir := name; dir != path.Dir(dir); dir = path.Dir(dir) {
		if target, err := l.RealPath(dir); err == nil {
			return "file:" + path.Join(target, name[len(dir):])
		}
	}
	return uri
}

// Overlap reports whether two folders are the same, or one is inside the other.
func (in Inspector) Overlap(ctx context.Context, a, b plan.Folder) bool {
	x, y := in.followLinks(ctx, a.URI), in.followLinks(ctx, b.URI)
	return paths.Within(x, y) || paths.Within(y, x)
}

// mayReplace refuses a folder that nobody means to be a job's output, and that a
// variable left empty can make it.
func (in Inspector) mayReplace(ctx context.Context, uri string) error {
	f, path, err := in.FS.Resolve(ctx, uri)
	if err != nil {
		return err
	}
	if strings.HasPrefix(f.WorkDir()+"/", strings.TrimSuffix(path, "/")+"/") {
		return fmt.Errorf("output folder %s is or holds the working folder, which a job never replaces: name another", uri)
	}
	return nil
}

// clearAll clears away the claims of dead jobs on a folder, and fails if another job has one.
func (in Inspector) clearAll(ctx context.Context, f plan.Folder) error {
	if f.Store {
		return in.clearStore(ctx, f)
	}
	if err := in.clear(ctx, plan.Folder{URI: f.URI, Replace: true}); err != nil {
		return err
	}
	if info, err := in.FS.Stat(ctx, f.URI); err != nil || !info.IsDir {
		return nil // Inspect looks again
	}
	return in.clear(ctx, f)
}

// clear aborts the job that has claimed a folder, if that job is dead.
func (in Inspector) clear(ctx context.Context, planned plan.Folder) error {
	f := renamedFolder{place{Folder: planned, fs: in.FS, job: fmt.Sprint("takeover", rand.Int64())}}
	c, err := claim.Find(ctx, in.FS, f.root())
	if err != nil {
		return f.fail(err)
	}
	if c == nil {
		return f.fail(f.removeUnclaimed(ctx))
	}
	if err := in.refuseLiving(ctx, f.URI, f.root(), c.Owner); err != nil {
		return err
	}
	// Of several jobs that find it dead, one gets the rename.
	if err := in.FS.Rename(ctx, c.Folder, f.own()); err != nil {
		return f.fail(fmt.Errorf("take it over from %s: %w", c.Owner, err))
	}
	if err := f.abort(ctx); err != nil {
		return f.fail(fmt.Errorf("clear away what %s left: %w", c.Owner, err))
	}
	if left, _ := claim.Exists(ctx, in.FS, f.root()); left {
		return exists(f.URI, ", and was abandoned by %s, but holds other files too: remove it, or name another", c.Owner)
	}
	return nil
}

// refuseLiving fails unless the owner of a folder is known to be dead.
func (in Inspector) refuseLiving(ctx context.Context, uri, claimed string, owner claim.Owner) error {
	switch in.Judge(ctx, owner) {
	case Alive:
		return exists(uri, ", and is being written by %s: wait for that job, or kill it", owner)
	case Unknown:
		return exists(uri, ", and is being written by %s or was abandoned by it: if that job is dead, remove %s",
			owner, claimed)
	}
	return nil
}

// removeUnclaimed removes a sibling that has no token, as a worker that outlives
// its job can leave one.
func (f renamedFolder) removeUnclaimed(ctx context.Context) error {
	if !f.Replace {
		return nil
	}
	if left, err := claim.Exists(ctx, f.fs, f.root()); !left {
		return err
	}
	if c, err := claim.Find(ctx, f.fs, f.root()); c != nil || err != nil { // a job that has just begun
		return err
	}
	return f.fs.RemoveAll(ctx, f.root())
}

// describe returns the error for a folder that exists, and that no job has claimed.
func (in Inspector) describe(ctx context.Context, uri string) error {
	entries, err := in.FS.List(ctx, uri)
	if err != nil {
		return exists(uri, ", and cannot be listed: %v", err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fsys.Info) bool { return e.Name() == name })
	}
	state := "has no _SUCCESS"
	switch {
	case len(entries) == 0:
		state = "is empty"
	case has(claim.Success):
		state = "is complete"
	case has(claim.Temporary):
		state = "is being written by a job that is not gomr's, or was abandoned"
	}
	return exists(uri, ", and %s: name another, or set gomr.output.overwrite=true to replace it", state)
}
