package hdfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// FS returns the whole file system as an [fs.FS], whose calls use ctx. Its names
// start at the root, without the slash. The [fs.FileInfo] values that it
// returns have a *[FileInfo] as their Sys.
func (c *Client) FS(ctx context.Context) fs.FS { return ioFS{ctx, c} }

// Glob returns the absolute paths that match a pattern, sorted. The syntax is that
// of [path.Match], with {a,b} for alternatives and ** for any number of folders.
func (c *Client) Glob(ctx context.Context, pattern string) ([]string, error) {
	if pattern == "" {
		return nil, nil
	} else if err := checkName(pattern); err != nil {
		return nil, pathError("glob", pattern, err)
	}
	names, err := doublestar.Glob(c.FS(ctx), path.Join(".", c.abs(pattern)), doublestar.WithFailOnIOErrors())
	for i, name := range names {
		names[i] = path.Join("/", name)
	}
	slices.Sort(names)
	return slices.Compact(names), pathError("glob", pattern, err)
}

type ioFS struct {
	ctx    context.Context
	client *Client
}

// with calls f with the absolute form of a name, and reports errors under the name.
func with[T any](op, name string, f func(string) (T, error)) (v T, err error) {
	err = fs.ErrInvalid
	if fs.ValidPath(name) {
		v, err = f("/" + name)
	}
	return v, pathError(op, name, err)
}

func (f ioFS) Open(name string) (fs.File, error) {
	return with("open", name, func(abs string) (fs.File, error) {
		file, err := f.client.Open(f.ctx, abs)
		if errors.Is(err, syscall.EISDIR) {
			return &folder{fs: f, name: name}, nil
		} else if err != nil {
			return nil, err
		}
		return file, nil
	})
}

// root is called "." in an fs.FS.
type root struct{ *FileInfo }

func (root) Name() string { return "." }

func (f ioFS) Stat(name string) (fs.FileInfo, error) {
	return with("stat", name, func(abs string) (fs.FileInfo, error) {
		info, err := f.client.Stat(f.ctx, abs)
		if err != nil {
			return nil, err
		} else if name == "." {
			return root{info}, nil
		}
		return info, nil
	})
}

func (f ioFS) ReadFile(name string) ([]byte, error) {
	return with("open", name, func(abs string) ([]byte, error) { return f.client.ReadFile(f.ctx, abs) })
}

func (f ioFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return with("readdir", name, func(abs string) ([]fs.DirEntry, error) {
		infos, err := f.client.ReadDir(f.ctx, abs)
		entries := make([]fs.DirEntry, len(infos))
		for i, info := range infos {
			entries[i] = fs.FileInfoToDirEntry(info)
		}
		return entries, err
	})
}

type folder struct {
	fs     ioFS
	name   string
	listed bool
	rest   []fs.DirEntry
}

func (d *folder) Stat() (fs.FileInfo, error) { return d.fs.Stat(d.name) }
func (d *folder) Read([]byte) (int, error)   { return 0, pathError("read", d.name, syscall.EISDIR) }
func (d *folder) Close() error               { return nil }

func (d *folder) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if !d.listed {
		if d.rest, err = d.fs.ReadDir(d.name); err != nil {
			return nil, err
		}
		d.listed = true
	}
	if n > 0 && len(d.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.rest) {
		n = len(d.rest)
	}
	entries, d.rest = d.rest[:n:n], d.rest[n:]
	return entries, nil
}
