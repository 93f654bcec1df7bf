// Package memfs is a file system in memory, for tests. Importing it registers the
// URI scheme mem.
package memfs

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
)

var (
	disks sync.Map // by authority
	count atomic.Int64
)

func init() {
	fsys.Register("mem", func(_ context.Context, c *conf.Config, authority string) (fsys.FS, error) {
		d, ok := disks.Load(authority)
		if !ok {
			return nil, fs.ErrNotExist
		}
		size, err := c.Int64("fs.local.block.size", 32<<20)
		return view{d.(*Disk), size}, err
	})
}

// A Disk is a tree of files. It is safe for concurrent use.
type Disk struct {
	// Fault, if set, is asked before each operation, and may fail it.
	Fault func(op, path string) error

	name  string
	mu    sync.Mutex
	nodes map[string]*strings.Builder // nil for a folder
}

// New returns an empty Disk.
func New() *Disk {
	d := &Disk{name: fmt.Sprint("disk", count.Add(1)), nodes: map[string]*strings.Builder{"/": nil}}
	disks.Store(d.name, d)
	return d
}

// URI returns the Disk's root.
func (d *Disk) URI() string { return "mem://" + d.name }

// Discard makes the Disk unreachable.
func (d *Disk) Discard() { disks.Delete(d.name) }

// Files returns every file's contents by its path.
func (d *Disk) Files() map[string]string {
	d.mu.Lock()
	defer d.mu.Unlock()
	files := map[string]string{}
	for name, data := range d.nodes {
		if data != nil {
			files[name] = data.String()
		}
	}
	return files
}

type view struct {
	*Disk
	blockSize int64
}

func (d *Disk) do(op, name string, f func() error) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.Fault != nil {
		err = d.Fault(op, name)
	}
	if err == nil {
		err = f()
	}
	if err != nil {
		return &fs.PathError{Op: op, Path: name, Err: err}
	}
	return nil
}

func (view) WorkDir() string { return "/" }

type file struct{ *strings.Reader }

func (file) Close() error { return nil }

func (v view) Open(_ context.Context, name string) (f fsys.File, err error) {
	err = v.do("open", name, func() error {
		if v.nodes[name] == nil {
			return fs.ErrNotExist
		}
		f = file{strings.NewReader(v.nodes[name].String())}
		return nil
	})
	return f, err
}

type writer struct {
	disk *Disk
	name string
	data *strings.Builder
}

func (w writer) Write(p []byte) (n int, err error) {
	err = w.disk.do("write", w.name, func() error { n, err = w.data.Write(p); return err })
	return n, err
}

func (w writer) Close() error { return w.disk.do("close", w.name, func() error { return nil }) }

func (v view) Create(_ context.Context, name string) (io.WriteCloser, error) {
	w := writer{v.Disk, name, new(strings.Builder)}
	return w, v.do("create", name, func() error {
		if data, ok := v.nodes[name]; ok && data == nil {
			return fs.ErrExist
		}
		err := v.mkdirAll(path.Dir(name))
		if err == nil {
			v.nodes[name] = w.data
		}
		return err
	})
}

func (v view) MkdirAll(_ context.Context, name string) error {
	return v.do("mkdir", name, func() error { return v.mkdirAll(name) })
}

func (v view) mkdirAll(name string) error {
	for ; name != "/"; name = path.Dir(name) {
		if v.nodes[name] != nil {
			return fs.ErrExist
		}
		v.nodes[name] = nil
	}
	return nil
}

func (v view) info(name string) (fsys.Info, error) {
	switch data, ok := v.nodes[name]; {
	case !ok:
		return fsys.Info{}, fs.ErrNotExist
	case data == nil:
		return fsys.Info{Path: name, IsDir: true}, nil
	default:
		return fsys.Info{Path: name, Size: int64(data.Len()), BlockSize: v.blockSize}, nil
	}
}

func (v view) Stat(_ context.Context, name string) (info fsys.Info, err error) {
	err = v.do("stat", name, func() error { info, err = v.info(name); return err })
	return info, err
}

func (v view) List(_ context.Context, name string) (infos []fsys.Info, err error) {
	err = v.do("list", name, func() error {
		for _, other := range v.below(name) {
			if info, _ := v.info(other); other == name && !info.IsDir || other != name && path.Dir(other) == name {
				infos = append(infos, info)
			}
		}
		_, err := v.info(name)
		return err
	})
	return infos, err
}

// below returns name and all that it holds, sorted.
func (v view) below(name string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.nodes)), func(other string) bool {
		return other != name && !strings.HasPrefix(other, strings.TrimSuffix(name, "/")+"/")
	})
}

func (v view) Rename(_ context.Context, from, to string) error {
	return v.do("rename", from, func() error {
		names := v.below(from)
		if _, ok := v.nodes[path.Dir(to)]; !ok || len(names) == 0 {
			return fs.ErrNotExist
		}
		if _, ok := v.nodes[to]; ok {
			return fs.ErrExist
		}
		for _, name := range names {
			v.nodes[to+name[len(from):]] = v.nodes[name]
			delete(v.nodes, name)
		}
		return nil
	})
}

func (v view) RemoveAll(_ context.Context, name string) error {
	return v.do("remove", name, func() error {
		for _, other := range v.below(name) {
			delete(v.nodes, other)
		}
		return nil
	})
}
