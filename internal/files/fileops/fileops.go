// Package fileops has the operations on files that commits share.
package fileops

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
	trasher interface {
		// Trash returns "" if it keeps no trash.
		Trash(ctx context.Context, path string) (string, error)
	}
	mountTable interface {
		Target(path string) (uri string, ok bool)
	}
)

// Ability returns the file system that holds uri if it is a T, and uri's path there.
func Ability[T any](ctx context.Context, ns *fsys.Namespace, uri string) (_ T, path string, ok bool) {
	f, path, _ := ns.Resolve(ctx, uri) // the next use of uri reports the error
	if table, ok := f.(mountTable); ok {
		if target, ok := table.Target(path); ok {
			return Ability[T](ctx, ns, target)
		}
	}
	t, ok := f.(T)
	return t, path, ok
}

// Sync waits until a file or a folder's names are on the disk, where closing a
// file does not see to that.
func Sync(ctx context.Context, ns *fsys.Namespace, uri string) error {
	if s, path, ok := Ability[syncer](ctx, ns, uri); ok {
		return s.Sync(ctx, path)
	}
	return nil
}

// parallel is how many files are renamed, synced or removed at once.
const parallel = 16

// Each calls f for all items, several at a time, until one fails.
func Each[T any](ctx context.Context, items []T, f func(context.Context, T) error) error {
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

// List is ns.List for a folder that need not exist.
func List(ctx context.Context, ns *fsys.Namespace, dir string) ([]fsys.Info, error) {
	entries, err := ns.List(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// CopyAccess makes the folder to admit those whom from does, where the file system can.
func CopyAccess(ctx context.Context, ns *fsys.Namespace, from, to string) error {
	copier, fromPath, ok := Ability[accessCopier](ctx, ns, from)
	if !ok {
		return nil
	}
	_, toPath, _ := Ability[accessCopier](ctx, ns, to)
	return copier.CopyAccess(ctx, fromPath, toPath)
}

// Trash moves a folder to the trash, if there is such a folder and a trash.
func Trash(ctx context.Context, ns *fsys.Namespace, uri string) error {
	t, path, ok := Ability[trasher](ctx, ns, uri)
	if !ok {
		return nil
	}
	if _, err := t.Trash(ctx, path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
