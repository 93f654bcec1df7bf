package mirror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/claim"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/internal/files/tablecommit"
	"github.com/gomr-project/gomr/internal/hadoop/viewfs"
)

// A side is the source or the target. Its methods take names below its root, which is "" itself.
type side struct {
	volume.Volume
	bucket *s3.Bucket // nil on the other volumes
	prefix string     // of its URIs
	root   string
}

func openSide(ctx context.Context, c *conf.Config, ns *fsys.Namespace, name string) (*side, error) {
	uri, err := ns.Abs(ctx, name)
	if err != nil {
		return nil, err
	}
	if f, inner, _ := ns.Resolve(ctx, uri); f != nil {
		if table, ok := f.(*viewfs.FS); ok {
			if uri, ok = table.Target(inner); !ok {
				return nil, fmt.Errorf("%s is above the mount points of its table: name a folder below one", name)
			}
		}
	}
	v, err := volume.Open(ctx, c, ns, uri)
	if v == nil {
		return nil, errors.Join(err, fmt.Errorf("%s is not on this machine, on HDFS or in a bucket", name))
	}
	_, _, root := fsys.Split(uri)
	s := &side{Volume: v, prefix: strings.TrimSuffix(uri, root), root: root}
	if b, ok := v.(volume.Bucket); ok {
		s.bucket = b.Bucket
	}
	return s, nil
}

func (s *side) path(name string) string { return path.Join(s.root, name) }
func (s *side) uri(name string) string  { return s.prefix + s.path(name) }

func (s *side) isLocal() bool {
	_, ok := s.Volume.(volume.Local)
	return ok
}

// realRoot returns the root with the local symbolic links followed, as far as it exists.
func (s *side) realRoot() string {
	for dir := s.root; s.isLocal() && dir != "/"; dir = path.Dir(dir) {
		if real, err := filepath.EvalSymlinks(volume.Native(dir)); err == nil {
			return path.Join("/", filepath.ToSlash(real), s.root[len(dir):])
		}
	}
	return s.root
}

// An entry is a file or folder, as it was listed.
type entry struct {
	IsDir    bool
	Size     int64
	Modified time.Time
	ETag     string
	Link     bool // a local symbolic link
	Special  bool // a pipe, a device, or a link to nothing

	// In a bucket these come from an object's metadata, and are known once it is Described.
	Attributes
	Described bool
	Stamped   bool // its Time is that of an earlier copy's source
	MD5       string

	local fs.FileInfo // of a file on this machine
}

func entryOf(i *volume.Info) *entry {
	return &entry{
		IsDir:      i.Mode.IsDir(),
		Size:       i.Size,
		Modified:   i.Modified,
		Link:       i.Linked,
		Special:    !i.Mode.IsDir() && !i.Mode.IsRegular(),
		Attributes: Attributes{i.Modified, i.Mode & modeBits, true, i.Owner, i.Group},
		Described:  true,
		local:      i.Local,
	}
}

func entryOfObject(o s3.Object) *entry {
	return &entry{Size: o.Size, Modified: o.ModTime, ETag: o.ETag}
}

// isAsListed reports whether two looks at a file found the same.
func (e *entry) isAsListed(other *entry) bool {
	return e.Size == other.Size && e.Modified.Equal(other.Modified) && e.ETag == other.ETag
}

// stat returns nil if there is nothing of that name.
func (s *side) stat(ctx context.Context, name string) (*entry, error) {
	if s.bucket != nil {
		o, err := s.bucket.Head(ctx, s.path(name))
		if err == nil {
			e := entryOfObject(o)
			e.Attributes, e.Described, e.MD5 = attributesOf(o), true, o.MD5
			e.Stamped = o.Metadata[timeName] != ""
			return e, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	info, err := s.Stat(ctx, s.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case s.bucket != nil:
		return &entry{IsDir: true, Described: true}, nil
	}
	return entryOf(info), nil
}

// describe completes a listed entry.
func (s *side) describe(ctx context.Context, name string, e *entry) error {
	if e.Described {
		return nil
	}
	now, err := s.stat(ctx, name)
	if err != nil {
		return err
	}
	if now == nil || !now.isAsListed(e) {
		return s.changed(name)
	}
	*e = *now
	return nil
}

func (s *side) changed(name string) error {
	return fmt.Errorf("%s changed while it was being copied", s.uri(name))
}

func (s *side) object(name string, e *entry) s3.Object {
	return s3.Object{Path: s.path(name), Size: e.Size, ETag: e.ETag}
}

// open reads a range of a file.
func (s *side) open(ctx context.Context, name string, e *entry, start, length int64) (io.ReadCloser, error) {
	var f io.ReadSeekCloser
	var err error
	if s.bucket != nil {
		f = s.bucket.OpenObject(s3.WithRange(ctx, start, start+length), s.object(name, e))
	} else if f, err = s.Open(ctx, s.path(name)); err != nil {
		return nil, err
	}
	if start > 0 {
		if _, err := f.Seek(start, io.SeekStart); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(f, length), f}, nil
}

// mkdir makes a folder, which is private until it gets a mode of its own. A bucket needs only the empty ones.
func (s *side) mkdir(ctx context.Context, name string, empty, private bool) error {
	switch {
	case s.bucket != nil && empty:
		return s.bucket.Keep(ctx, s.path(name))
	case s.bucket != nil:
		return nil
	case private:
		return errors.Join(s.MkdirAll(ctx, path.Dir(s.path(name)), 0o777), s.MkdirAll(ctx, s.path(name), 0o700))
	}
	return s.MkdirAll(ctx, s.path(name), 0o777)
}

func (s *side) remove(ctx context.Context, name string) error {
	return s.removeLeftover(ctx, s.path(name))
}

// removeLeftover removes a file by its path, if it is still there.
func (s *side) removeLeftover(ctx context.Context, path string) error {
	if s.bucket != nil {
		return s.bucket.Remove(ctx, path)
	}
	if err := s.Remove(ctx, path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// A tree is all at or below a side's root.
type tree struct {
	entries   map[string]*entry
	parents   map[string]bool  // the folders that hold something
	leftovers map[string]int64 // the sizes of the files that runs have not finished, by their paths
	claimed   []string         // the folders in which jobs have kept their work

	mu sync.Mutex
}

func (t *tree) isEmpty(dir string) bool { return !t.parents[dir] }

// loops reports whether a local folder is also one of those above it.
func (t *tree) loops(dir string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	self := t.entries[dir].local
	return self != nil && slices.ContainsFunc(ancestors(dir), func(above string) bool {
		return os.SameFile(self, t.entries[above].local)
	})
}

// add notes an entry, and reports whether it counts.
func (t *tree) add(s *side, name string, e *entry) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	base := path.Base(name)
	if base == claim.Temporary || base == tablecommit.Folder {
		t.claimed = append(t.claimed, ancestors(name)[0])
	}
	switch {
	case name != "" && isLeftover(base):
		t.leftovers[s.path(name)] = e.Size
		return false
	case base == tablecommit.Folder: // a claim means nothing in another place
		return false
	case name != "":
		t.parents[ancestors(name)[0]] = true
	}
	t.entries[name] = e
	return true
}

const listers = 16

// list lists a side. Only with follow does it look behind the links to local folders.
func (s *side) list(ctx context.Context, follow bool) (*tree, error) {
	t := &tree{entries: map[string]*entry{}, parents: map[string]bool{}, leftovers: map[string]int64{}}
	top, err := s.stat(ctx, "")
	if err != nil || top == nil {
		return t, err
	}
	top.Link = top.Link && !top.IsDir
	t.add(s, "", top)
	switch {
	case !top.IsDir:
		return t, nil
	case s.bucket != nil:
		return t, s.listBucket(ctx, t)
	}
	for dirs := []string{""}; len(dirs) > 0; {
		if dirs, err = s.listLevel(ctx, t, dirs, follow); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// listLevel lists some folders, and returns the folders in them.
func (s *side) listLevel(ctx context.Context, t *tree, dirs []string, follow bool) (inner []string, _ error) {
	var mu sync.Mutex
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(listers)
	for _, dir := range dirs {
		g.Go(func() error {
			if t.loops(dir) {
				return fmt.Errorf("%s makes a loop of links, since it leads to a folder above it: remove the link", s.uri(dir))
			}
			err := s.List(ctx, s.path(dir), func(base string, i *volume.Info) bool {
				name, e := path.Join(dir, base), entryOf(i)
				e.IsDir = e.IsDir && (follow || !e.Link)
				if t.add(s, name, e) && e.IsDir {
					mu.Lock()
					defer mu.Unlock()
					inner = append(inner, name)
				}
				return true
			})
			return errors.Join(err, ctx.Err())
		})
	}
	err := g.Wait()
	return inner, err
}

func (s *side) listBucket(ctx context.Context, t *tree) error {
	objects, err := s.bucket.Tree(ctx, s.root)
	if err != nil {
		return err
	}
	for _, o := range objects {
		if err := o.CheckPath(); err != nil {
			return fmt.Errorf("%s: %w", s.uri(""), err)
		}
		if err := s.addObject(t, o); err != nil {
			return err
		}
	}
	return nil
}

// addObject adds an object and the folders above it.
func (s *side) addObject(t *tree, o s3.Object) error {
	name := ""
	for elem := range strings.SplitSeq(strings.Trim(strings.TrimPrefix(o.Path, s.root), "/"), "/") {
		name = path.Join(name, elem)
		e := &entry{IsDir: true, Described: true}
		if s.path(name) == o.Path {
			e = entryOfObject(o)
		}
		known := t.entries[name]
		if known != nil && known.IsDir != e.IsDir {
			return fmt.Errorf("%s is both a file and a folder: remove one", s.uri(name))
		}
		if known == nil && !t.add(s, name, e) {
			break
		}
	}
	return nil
}
