package commit

import (
	"context"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/fileops"
)

// List returns the sizes of the files below a folder, by their relative names. The
// folder need not exist.
func List(ctx context.Context, ns *fsys.Namespace, dir string) (map[string]int64, error) {
	sizes := map[string]int64{}
	var walk func(dir, prefix string) error
	walk = func(dir, prefix string) error {
		entries, err := fileops.List(ctx, ns, dir)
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
