package commit

import (
	"context"
	"errors"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/fsys"
)

// What some file systems can do beyond fsys.FS.
type (
	syncer interface {
		Sync(ctx context.Context, path string) error
	}
	accessCopier interface {
		CopyAccess(ctx context.Context, from, to string) error
	}
	linker interface {
		RealPath(path string) (string, error)
	}
	trasher interface {
		// Trash returns "" if it keeps no trash.
		Trash(ctx context.Context, path string) (string, error)
	}
	mountTable interface {
		Target(path string) (uri string, ok bool)
	}
)

// ability returns the file system that holds uri if it is a T, and uri's path there.
func ability[T any](ctx context.Context, ns *fsys.Namespace, uri string) (_ T, path string, ok bool) {
	f, path, _ := ns.Resolve(ctx, uri) // the next use of uri reports the error
	if table, ok := f.(mountTable); ok {
		if target, ok := table.Target(path); ok {
			return ability[T](ctx, ns, target)
		}
	}
	t, ok := f.(T)
	return t, path, ok
}

// sync waits until a file or a folder's names are on the disk, where closing a
// file does not see to that.
func sync(ctx context.Context, ns *fsys.Namespace, uri string) error {
	if s, path, ok := ability[syncer](ctx, ns, uri); ok {
		return s.Sync(ctx, path)
	}
	return nil
}

// parallel is how many files are renamed, synced or removed at once.
const parallel = 16

// each calls f for all items, several at a time, until one fails.
func each[T any](ctx context.Context, items []T, f func(context.Context, T) error) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(parallel)
	for _, item := range items {
		g.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return f(ctx, item)
		})
	}
	return g.Wait()
}

// list is ns.List for a folder that need not exist.
func list(ctx context.Context, ns *fsys.Namespace, dir string) ([]fsys.Info, error) {
	entries, err := ns.List(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// List returns the sizes of the files below a folder, by their relative names. The
// folder need not exist.
func List(ctx context.Context, ns *fsys.Namespace, dir string) (map[string]int64, error) {
	sizes := map[string]int64{}
	var walk func(dir, prefix string) error
	walk = func(dir, prefix string) error {
		entries, err := list(ctx, ns, dir)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if !e.IsDir {
				sizes[prefix+e.Name()] = e.Size
			} else if err := walk(e.Path, prefix+e.Name()+"/"); err != nil {
				return err
			}
		}
		return nil
	}
	return sizes, walk(dir, "")
}

// removeIfEmpty removes a folder that holds no file at any depth.
func removeIfEmpty(ctx context.Context, ns *fsys.Namespace, dir string) error {
	files, err := List(ctx, ns, dir)
	if err != nil || len(files) > 0 {
		return err
	}
	return ns.RemoveAll(ctx, dir)
}
