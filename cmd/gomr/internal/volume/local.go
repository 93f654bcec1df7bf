package volume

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

// ErrRoot is the error of removing a whole Volume.
var ErrRoot = errors.New("refusing to remove the root")

// Local is this machine's files. Like Hadoop, it hides the .name.crc file
// beside a file and checks the file by it. It removes one that would go stale.
type Local struct{ conf *conf.Config }

// Native turns /C:/x into C:\x on Windows.
func Native(name string) string {
	if filepath.VolumeName(name[1:]) != "" {
		name = name[1:]
	}
	return filepath.FromSlash(name)
}

func (Local) URI() string { return "file:///" }

func (Local) Stat(_ context.Context, name string) (*Info, error) {
	fi, err := os.Lstat(Native(name))
	linked := err == nil && fi.Mode()&fs.ModeSymlink != 0
	if linked {
		fi, err = os.Stat(Native(name))
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	i := &Info{
		Mode:      fi.Mode(),
		Size:      fi.Size(),
		BlockSize: 32 << 20,
		Copies:    1,
		Modified:  fi.ModTime(),
		Accessed:  fi.ModTime(),
		Linked:    linked,
		Local:     fi,
	}
	addSystemInfo(i, Native(name))
	return i, nil
}

func (v Local) List(ctx context.Context, dir string, yield func(string, *Info) bool) error {
	entries, err := os.ReadDir(Native(dir))
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") && strings.HasSuffix(e.Name(), ".crc") {
			continue
		}
		i, err := v.Stat(ctx, path.Join(dir, e.Name()))
		switch {
		case !errors.Is(err, fs.ErrNotExist):
		case e.Type() == fs.ModeSymlink:
			i, err = &Info{Mode: fs.ModeSymlink, Linked: true}, nil
		default: // it has just been removed
			continue
		}
		if err != nil || !yield(e.Name(), i) {
			return err
		}
	}
	return err
}

func (v Local) Open(_ context.Context, name string) (io.ReadSeekCloser, error) {
	if settings.VerifyChecksums.Get(v.conf) {
		return crcfile.Open(Native(name))
	}
	return os.Open(Native(name))
}

func (Local) Create(_ context.Context, name string, o hdfs.CreateOptions) (io.WriteCloser, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	if o.Exclusive {
		flags |= os.O_EXCL
	}
	f, err := os.OpenFile(Native(name), flags, cmp.Or(o.Perm, 0o666))
	if err != nil {
		return nil, err
	}
	crcfile.Remove(Native(name))
	return f, nil
}

func (Local) Append(_ context.Context, name string) (io.WriteCloser, error) {
	crcfile.Remove(Native(name))
	return os.OpenFile(Native(name), os.O_WRONLY|os.O_APPEND, 0)
}

func (Local) MkdirAll(_ context.Context, name string, perm fs.FileMode) error {
	return os.MkdirAll(Native(name), perm)
}

func (v Local) Rename(ctx context.Context, from, to string) error {
	if _, err := os.Lstat(Native(to)); err == nil {
		return &fs.PathError{Op: "rename to", Path: to, Err: fs.ErrExist}
	}
	return v.Replace(ctx, from, to)
}

func (Local) Replace(_ context.Context, from, to string) error {
	return crcfile.Rename(Native(from), Native(to))
}

func (Local) Remove(_ context.Context, name string) error {
	err := os.Remove(Native(name))
	if err == nil {
		crcfile.Remove(Native(name))
	}
	return err
}

func (Local) RemoveAll(_ context.Context, name string) error {
	if name == "/" {
		return ErrRoot
	}
	crcfile.Remove(Native(name))
	return os.RemoveAll(Native(name))
}

func (v Local) Trash(ctx context.Context, name string) (string, error) {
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
	if _, err := os.Lstat(Native(to)); err == nil {
		to += strconv.FormatInt(time.Now().UnixMilli(), 10)
	}
	if err := v.MkdirAll(ctx, path.Dir(to), 0o700); err != nil {
		return "", err
	}
	return to, v.Rename(ctx, name, to)
}

func (Local) Truncate(_ context.Context, name string, size int64) error {
	crcfile.Remove(Native(name))
	return os.Truncate(Native(name), size)
}

func (Local) Chmod(_ context.Context, name string, mode fs.FileMode) error {
	return os.Chmod(Native(name), mode)
}

func (Local) Chtimes(_ context.Context, name string, accessed, modified time.Time) error {
	return os.Chtimes(Native(name), accessed, modified)
}

func (v Local) Usage(ctx context.Context, name string) (hdfs.Usage, error) {
	i, err := v.Stat(ctx, name)
	if err != nil {
		return hdfs.Usage{}, err
	}
	return addUp(ctx, v, name, i)
}

// addUp walks a tree for its usage.
func addUp(ctx context.Context, v Volume, name string, i *Info) (hdfs.Usage, error) {
	u := hdfs.Usage{Quota: hdfs.Quota{Names: hdfs.NoQuota, Space: hdfs.NoQuota}}
	var add func(string, *Info) error
	add = func(name string, i *Info) (err error) {
		if !i.Mode.IsDir() {
			u.Files, u.Size, u.Space = u.Files+1, u.Size+i.Size, u.Space+i.Size
			return nil
		}
		u.Folders++
		listErr := v.List(ctx, name, func(base string, i *Info) bool {
			err = add(path.Join(name, base), i)
			return err == nil
		})
		return errors.Join(err, listErr, ctx.Err())
	}
	err := add(name, i)
	return u, err
}
