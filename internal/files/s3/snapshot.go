package s3

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/gomr-project/gomr/fsys"
)

// Snapshot lists by one prefix all that lies at or below those entries of dir whose
// names begin with head. It returns an FS whose Stat and List answer from that.
func (b *Bucket) Snapshot(ctx context.Context, dir, head string) (fsys.FS, error) {
	if s := b.keptSnapshot(ctx, dir); s != nil {
		return s, nil
	}
	s := &snapshot{FS: b, bucket: b, infos: map[string]fsys.Info{}, entries: map[string][]fsys.Info{}}
	for o, err := range b.keysFrom(ctx, prefixOf(dir)+head, true, pageSize) {
		if err != nil {
			return nil, err
		}
		if err := o.CheckPath(); err != nil {
			return nil, b.fail("list", dir, err)
		}
		s.add(b.info(o), dir)
	}
	for _, entries := range s.entries {
		sortByName(entries)
	}
	if kept, ok := ctx.Value(snapshotsKey{}).(*sync.Map); ok && head == "" && len(s.infos) > 0 {
		kept.Store(b.URI(dir), s)
	}
	return s, nil
}

type snapshotsKey struct{}

// WithSnapshots returns a context that keeps each snapshot of a whole folder. From then on,
// Stat and List answer from it for all that is at or below that folder.
func WithSnapshots(ctx context.Context) context.Context {
	return context.WithValue(ctx, snapshotsKey{}, new(sync.Map))
}

// KeepsSnapshots reports whether ctx comes from WithSnapshots.
func KeepsSnapshots(ctx context.Context) bool { return ctx.Value(snapshotsKey{}) != nil }

func (b *Bucket) keptSnapshot(ctx context.Context, name string) *snapshot {
	kept, ok := ctx.Value(snapshotsKey{}).(*sync.Map)
	for ; ok; name = path.Dir(name) {
		if s, found := kept.Load(b.URI(name)); found {
			return s.(*snapshot)
		}
		ok = name != "/"
	}
	return nil
}

type snapshot struct {
	fsys.FS
	bucket  *Bucket
	infos   map[string]fsys.Info   // by path
	entries map[string][]fsys.Info // by folder
}

// add adds a file or folder, and the folders between it and the top.
func (s *snapshot) add(info fsys.Info, top string) {
	for {
		if known, ok := s.infos[info.Path]; ok && known.IsDir {
			return
		}
		s.infos[info.Path] = info
		if info.Path == top {
			return
		}
		dir := path.Dir(info.Path)
		s.entries[dir] = append(s.entries[dir], info)
		info = fsys.Info{Path: dir, IsDir: true}
	}
}

func (s *snapshot) Stat(_ context.Context, name string) (fsys.Info, error) {
	info, ok := s.infos[name]
	if !ok {
		return info, s.bucket.fail("stat", name, fs.ErrNotExist)
	}
	return info, nil
}

func (s *snapshot) List(ctx context.Context, name string) ([]fsys.Info, error) {
	self, err := s.Stat(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case self.IsDir:
		return slices.Clone(s.entries[name]), nil
	}
	return []fsys.Info{self}, nil
}
