package fsshell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/crcfile"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// A localVolume is this machine's files. Like Hadoop, it hides the .name.crc file
// beside a file and checks the file by it. It removes one that would go stale.
type localVolume struct{ conf *conf.Config }

// native turns /C:/x into C:\x on Windows.
func native(name string) string {
	if filepath.VolumeName(name[1:]) != "" {
		name = name[1:]
	}
	return filepath.FromSlash(name)
}

func (localVolume) URI() string { return "file:///" }

func (localVolume) stat(_ context.Context, name string) (*info, error) {
	fi, err := os.Lstat(native(name))
	linked := err == nil && fi.Mode()&fs.ModeSymlink != 0
	if linked {
		fi, err = os.Stat(native(name))
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	i := &info{
		mode:      fi.Mode(),
		size:      fi.Size(),
		blockSize: 32 << 20,
		copies:    1,
		modified:  fi.ModTime(),
		accessed:  fi.ModTime(),
		linked:    linked,
		local:     fi,
	}
	addSystemInfo(i, native(name))
	return i, nil
}

func (v localVolume) list(ctx context.Context, dir string, yield func(string, *info) bool) error {
	entries, err := os.ReadDir(native(dir))
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") && strings.HasSuffix(e.Name(), ".crc") {
			continue
		}
		i, err := v.stat(ctx, path.Join(dir, e.Name()))
		switch {
		case !errors.Is(err, fs.ErrNotExist):
		case e.Type() == fs.ModeSymlink:
			i, err = &info{mode: fs.ModeSymlink, linked: true}, nil
		default: // it has just been removed
			continue
		}
		if err != nil || !yield(e.Name(), i) {
			return err
		}
	}
	return err
}

func (v localVolume) open(_ context.Context, name string) (io.ReadSeekCloser, error) {
	if settings.VerifyChecksums.Get(v.conf) {
		return crcfile.Open(native(name))
	}
	return os.Open(native(name))
}

func (localVolume) create(_ context.Context, name string, o hdfs.CreateOptions) (io.WriteCloser, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if o.Exclusive {
		flags |= os.O_EXCL
	}
	f, err := os.OpenFile(native(name), flags, cmp.Or(o.Perm, 0o666))
	if err != nil {
		return nil, err
	}
	crcfile.Remove(native(name))
	return f, nil
}

func (localVolume) appendTo(_ context.Context, name string) (io.WriteCloser, error) {
	crcfile.Remove(native(name))
	return os.OpenFile(native(name), os.O_WRONLY|os.O_APPEND, 0)
}

func (localVolume) MkdirAll(_ context.Context, name string, perm fs.FileMode) error {
	return os.MkdirAll(native(name), perm)
}

func (v localVolume) Rename(ctx context.Context, from, to string) error {
	if _, err := os.Lstat(native(to)); err == nil {
		return pathError{to, exists}
	}
	return v.Replace(ctx, from, to)
}

func (localVolume) Replace(_ context.Context, from, to string) error {
	return crcfile.Rename(native(from), native(to))
}

func (localVolume) Remove(_ context.Context, name string) error {
	err := os.Remove(native(name))
	if err == nil {
		crcfile.Remove(native(name))
	}
	return err
}

func (localVolume) RemoveAll(_ context.Context, name string) error {
	if name == "/" {
		return pathError{name, "Refusing to remove the root"}
	}
	crcfile.Remove(native(name))
	return os.RemoveAll(native(name))
}

func (v localVolume) Trash(ctx context.Context, name string) (string, error) {
	if interval, err := settings.TrashInterval.Read(v.conf); err != nil || interval <= 0 {
		return "", err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	root := path.Join("/", filepath.ToSlash(home), ".Trash")
	if strings.HasPrefix(name+"/", root+"/") {
		return "", nil
	}
	to := path.Join(root, "Current", strings.ReplaceAll(name, ":", ""))
	if _, err := os.Lstat(native(to)); err == nil {
		to += strconv.FormatInt(time.Now().UnixMilli(), 10)
	}
	if err := v.MkdirAll(ctx, path.Dir(to), 0o700); err != nil {
		return "", err
	}
	return to, v.Rename(ctx, name, to)
}

func (localVolume) Truncate(_ context.Context, name string, size int64) error {
	crcfile.Remove(native(name))
	return os.Truncate(native(name), size)
}

func (localVolume) Chmod(_ context.Context, name string, mode fs.FileMode) error {
	return os.Chmod(native(name), mode)
}

func (localVolume) Chtimes(_ context.Context, name string, accessed, modified time.Time) error {
	return os.Chtimes(native(name), accessed, modified)
}

func (v localVolume) Usage(ctx context.Context, name string) (hdfs.Usage, error) {
	u := hdfs.Usage{Quota: hdfs.Quota{Names: hdfs.NoQuota, Space: hdfs.NoQuota}}
	var add func(string, *info) error
	add = func(name string, i *info) (err error) {
		if !i.mode.IsDir() {
			u.Files, u.Size, u.Space = u.Files+1, u.Size+i.size, u.Space+i.size
			return nil
		}
		u.Folders++
		listErr := v.list(ctx, name, func(base string, i *info) bool {
			err = add(path.Join(name, base), i)
			return err == nil
		})
		return errors.Join(err, listErr, ctx.Err())
	}
	i, err := v.stat(ctx, name)
	if err == nil {
		err = add(name, i)
	}
	return u, err
}
