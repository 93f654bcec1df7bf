package fsys

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/crcfile"
	"github.com/gomr-project/gomr/internal/base/settings"
)

func init() { Register("file", openLocal) }

// local is this machine's files. It checks a file against the .crc file that
// Hadoop left beside it, and writes none itself.
type local struct {
	dir       string
	blockSize int64
	verify    bool
}

func openLocal(_ context.Context, c *conf.Config, authority string) (FS, error) {
	if authority != "" && authority != "localhost" {
		return nil, fmt.Errorf("a local URI has no host: begin it with file:///%s", authority)
	}
	size, err := settings.LocalBlockSize.Read(c)
	if err != nil {
		return nil, err
	}
	verify, err := settings.VerifyChecksums.Read(c)
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return local{parse(dir).path, size, verify}, nil
}

// native turns /C:/x into C:\x on Windows.
func native(name string) string {
	if runtime.GOOS == "windows" && strings.Index(name, ":") == 2 {
		name = name[1:]
	}
	return filepath.FromSlash(name)
}

func (l local) WorkDir() string { return l.dir }

func (l local) Open(_ context.Context, name string) (File, error) {
	if l.verify {
		return crcfile.Open(native(name))
	}
	f, err := os.Open(native(name))
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (l local) Create(ctx context.Context, name string) (io.WriteCloser, error) {
	if err := l.MkdirAll(ctx, path.Dir(name)); err != nil {
		return nil, err
	}
	crcfile.Remove(native(name))
	f, err := os.Create(native(name))
	if err != nil {
		return nil, err
	}
	return writeBehind(f), nil
}

func (l local) Stat(_ context.Context, name string) (Info, error) {
	fi, err := os.Stat(native(name))
	if err != nil {
		return Info{}, err
	}
	return Info{
		Path: name, Size: fi.Size(), IsDir: fi.IsDir(), ModTime: fi.ModTime(), ID: inode(fi), BlockSize: l.blockSize,
	}, nil
}

func (l local) List(ctx context.Context, name string) ([]Info, error) {
	self, err := l.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	if !self.IsDir {
		return []Info{self}, nil
	}
	entries, err := os.ReadDir(native(name))
	if err != nil {
		return nil, err
	}
	infos := make([]Info, 0, len(entries))
	for _, e := range entries {
		info, err := l.Stat(ctx, path.Join(name, e.Name()))
		switch {
		case err == nil:
			infos = append(infos, info)
		case !os.IsNotExist(err):
			return nil, err
		case e.Type() == fs.ModeSymlink: // anything else has just been removed
			infos = append(infos, Info{Path: path.Join(name, e.Name()), Dangling: true})
		}
	}
	return infos, nil
}

func (local) MkdirAll(_ context.Context, name string) error {
	return os.MkdirAll(native(name), 0o777)
}

func (local) Rename(_ context.Context, from, to string) error {
	if _, err := os.Lstat(native(to)); err == nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: fs.ErrExist}
	}
	return crcfile.Rename(native(from), native(to))
}

func (local) RemoveAll(_ context.Context, name string) error {
	crcfile.Remove(native(name))
	return os.RemoveAll(native(name))
}
