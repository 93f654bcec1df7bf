// Package cache does on this machine what a NodeManager does for the distributed cache.
package cache

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

// Localize fills dir with executable copies of the files, and with the archives
// unpacked.
func Localize(ctx context.Context, ns *fsys.Namespace, files []plan.CacheFile, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir) // no name in an archive can lead out of it
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		if err := localize(ctx, ns, root, f.URI, f.Link, f.Archive); err != nil {
			return fmt.Errorf("cache file %s: %w", f.URI, err)
		}
	}
	return nil
}

func localize(ctx context.Context, ns *fsys.Namespace, root *os.Root, uri, name string, archive bool) error {
	info, err := ns.Stat(ctx, uri)
	if err != nil {
		return err
	}
	if info.IsDir {
		entries, err := ns.List(ctx, uri)
		err = errors.Join(err, root.MkdirAll(name, 0o700))
		for i := 0; i < len(entries) && err == nil; i++ {
			err = localize(ctx, ns, root, entries[i].Path, path.Join(name, entries[i].Name()), false)
		}
		return err
	}
	f, err := ns.Open(ctx, uri)
	if err != nil {
		return err
	}
	defer f.Close()
	switch lower := strings.ToLower(uri); {
	case !archive:
	case strings.HasSuffix(lower, ".zip"), strings.HasSuffix(lower, ".jar"):
		return unzip(root, name, f, info.Size)
	case strings.HasSuffix(lower, ".tar"):
		return untar(root, name, f)
	case strings.HasSuffix(lower, ".tar.gz"), strings.HasSuffix(lower, ".tgz"):
		z, err := gzip.NewReader(f)
		if err != nil {
			return err
		}
		return untar(root, name, z)
	}
	return writeFile(root, name, f) // as YARN does with an archive of another kind
}

func writeFile(root *os.Root, name string, r io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	w, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return errors.Join(err, w.Close())
}

func unzip(root *os.Root, dir string, r io.ReaderAt, size int64) error {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return err
	}
	return fs.WalkDir(z, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return errors.Join(err, root.MkdirAll(path.Join(dir, name), 0o700))
		}
		f, err := z.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		return writeFile(root, path.Join(dir, name), f)
	})
}

func untar(root *os.Root, dir string, r io.Reader) error {
	err := root.MkdirAll(dir, 0o700)
	for t := tar.NewReader(r); err == nil; {
		var h *tar.Header
		if h, err = t.Next(); err != nil {
			break
		}
		name := path.Join(dir, h.Name)
		switch h.Typeflag {
		case tar.TypeDir:
			err = root.MkdirAll(name, 0o700)
		case tar.TypeReg, tar.TypeGNUSparse:
			err = writeFile(root, name, t)
		case tar.TypeSymlink:
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o700), root.Symlink(h.Linkname, name))
		case tar.TypeLink:
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o700), root.Link(path.Join(dir, h.Linkname), name))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
