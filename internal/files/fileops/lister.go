package fileops

import (
	"context"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// A Lister is [fsys.Namespace.List].
type Lister func(ctx context.Context, dir string) ([]fsys.Info, error)

// TreeLister returns the Lister for a walk of the tree below a folder, which is a full URI.
// In a bucket it lists the whole tree now, by one prefix.
func TreeLister(ctx context.Context, ns *fsys.Namespace, root string) (Lister, error) {
	bucket, top, _ := s3.Of(ctx, ns, root) // the first listing reports the error
	if bucket == nil {
		return ns.List, nil
	}
	tree, err := bucket.Snapshot(ctx, top, "")
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, dir string) ([]fsys.Info, error) {
		entries, err := tree.List(ctx, fsys.Join(top, strings.TrimPrefix(dir, root)))
		for i, e := range entries {
			entries[i].Path = fsys.Join(root, strings.TrimPrefix(e.Path, top))
		}
		return entries, err
	}, nil
}
