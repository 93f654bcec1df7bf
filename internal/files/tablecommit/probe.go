package tablecommit

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/fileops"
)

// probe makes sure that the job may write each folder that its commit changes. One that
// is another user's would otherwise stop the commit after the decision, and with it
// every later writer of the table.
func (j renames) probe(ctx context.Context, m *Manifest) error {
	var dirs []string
	for _, c := range m.Changes {
		dir := path.Clean(c.Partition)
		if !m.Append {
			dir = path.Dir(dir)
		}
		dirs = append(dirs, dir)
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	return fileops.Each(ctx, indexes(dirs), func(ctx context.Context, i int) error {
		return j.probeNearest(ctx, dirs[i], fmt.Sprintf("_probe.%s.%d", j.ID, i))
	})
}

// probeNearest makes and removes a hidden folder in dir or, if that is still to be made,
// in the nearest folder above it. The claim has shown that the table's own can be written.
func (j renames) probeNearest(ctx context.Context, dir, name string) error {
	if dir == "." {
		return nil
	}
	found, err := claim.Exists(ctx, j.FS, fsys.Join(j.Root, dir))
	if err != nil {
		return err
	}
	if !found {
		return j.probeNearest(ctx, path.Dir(dir), name)
	}
	if err := j.FS.MkdirAll(ctx, fsys.Join(j.Root, dir, name)); err != nil {
		return fmt.Errorf("the commit could not change %s: %w", fsys.Join(j.Root, dir), err)
	}
	return j.FS.RemoveAll(ctx, fsys.Join(j.Root, dir, name))
}
