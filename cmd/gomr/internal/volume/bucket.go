package volume

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// Bucket is the Volume of a bucket. As in S3A, all in it seems to be the user's, and open to everyone.
type Bucket struct {
	*s3.Bucket
	conf   *conf.Config
	listed fsys.FS // the bucket, or a snapshot of a tree in it
}

func (b Bucket) URI() string { return b.Bucket.URI("") }

func (b Bucket) infoOf(i fsys.Info) *Info {
	user := path.Base(b.WorkDir())
	info := &Info{Mode: 0o666, Size: i.Size, BlockSize: i.BlockSize, Copies: 1, Owner: user, Group: user}
	info.Modified, info.Accessed = i.ModTime, time.Unix(0, 0)
	if i.IsDir {
		info.Mode, info.Copies, info.Modified = fs.ModeDir|0o777, 0, time.Now()
	}
	return info
}

func (b Bucket) Stat(ctx context.Context, name string) (*Info, error) {
	i, err := b.Bucket.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	return b.infoOf(i), nil
}

func (b Bucket) List(ctx context.Context, dir string, yield func(string, *Info) bool) error {
	entries, err := b.listed.List(ctx, dir)
	for _, e := range entries {
		if !yield(e.Name(), b.infoOf(e)) {
			break
		}
	}
	return err
}

// ForWalk returns a Volume for a walk of the tree below dir. In a bucket, it has listed that by one prefix.
func ForWalk(ctx context.Context, v Volume, dir string) (_ Volume, err error) {
	b, ok := v.(Bucket)
	if !ok || b.listed != fsys.FS(b.Bucket) {
		return v, nil
	}
	b.listed, err = b.Snapshot(ctx, dir, "")
	return b, err
}

func (b Bucket) Open(ctx context.Context, name string) (io.ReadSeekCloser, error) {
	return b.Bucket.Open(ctx, name)
}

func (b Bucket) Create(ctx context.Context, name string, o hdfs.CreateOptions) (io.WriteCloser, error) {
	return b.CreateWith(ctx, name, s3.Options{Exclusive: o.Exclusive})
}

func (b Bucket) MkdirAll(ctx context.Context, name string, _ fs.FileMode) error {
	return b.Bucket.MkdirAll(ctx, name)
}

func (b Bucket) Rename(ctx context.Context, from, to string) error {
	if err := b.Bucket.Rename(ctx, from, to); err != nil {
		return err
	}
	return b.keepParent(ctx, from)
}

// keepParent keeps a folder from vanishing with its last entry.
func (b Bucket) keepParent(ctx context.Context, name string) error {
	if _, err := b.Bucket.Stat(ctx, path.Dir(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return b.Keep(ctx, path.Dir(name))
}

func (b Bucket) Remove(ctx context.Context, name string) error {
	entries, err := b.Bucket.List(ctx, name)
	if err != nil {
		return err
	}
	if len(entries) > 0 && entries[0].Path != name {
		return &fs.PathError{Op: "remove", Path: b.Bucket.URI(name), Err: syscall.ENOTEMPTY}
	}
	return b.RemoveAll(ctx, name)
}

func (b Bucket) RemoveAll(ctx context.Context, name string) error {
	if name == "/" {
		return ErrRoot
	}
	if err := b.Bucket.RemoveAll(ctx, name); err != nil {
		return err
	}
	return b.keepParent(ctx, name)
}

// Trash copies to the trash that S3A keeps, in the user's folder of the same bucket.
func (b Bucket) Trash(ctx context.Context, name string) (string, error) {
	if interval, err := settings.TrashInterval.Read(b.conf); err != nil || interval <= 0 {
		return "", err
	}
	root := path.Join(b.WorkDir(), ".Trash")
	if strings.HasPrefix(name+"/", root+"/") {
		return "", nil
	}
	to := path.Join(root, "Current", name)
	err := b.Rename(ctx, name, to)
	if errors.Is(err, fs.ErrExist) {
		to += strconv.FormatInt(time.Now().UnixMilli(), 10)
		err = b.Rename(ctx, name, to)
	}
	return to, err
}

func (b Bucket) Access(context.Context, string, fs.FileMode) error { return nil }

func (b Bucket) Usage(ctx context.Context, name string) (hdfs.Usage, error) {
	self, err := b.Stat(ctx, name)
	if err != nil {
		return hdfs.Usage{}, err
	}
	var v Volume = b
	if self.Mode.IsDir() {
		if v, err = ForWalk(ctx, b, name); err != nil {
			return hdfs.Usage{}, err
		}
	}
	return addUp(ctx, v, name, self)
}

func (b Bucket) cannot(what, name string) error {
	return fmt.Errorf("%s: an object store cannot %s", b.Bucket.URI(name), what)
}

func (b Bucket) Append(_ context.Context, name string) (io.WriteCloser, error) {
	return nil, b.cannot("append to a file", name)
}

func (b Bucket) Replace(_ context.Context, from, _ string) error {
	return b.cannot("swap one file for another", from)
}

func (b Bucket) Truncate(_ context.Context, name string, _ int64) error {
	return b.cannot("truncate a file", name)
}

func (b Bucket) Chmod(_ context.Context, name string, _ fs.FileMode) error {
	return b.cannot("keep permissions", name)
}

func (b Bucket) Chown(_ context.Context, name, _, _ string) error {
	return b.cannot("keep owners", name)
}

func (b Bucket) Chtimes(_ context.Context, name string, _, _ time.Time) error {
	return b.cannot("set times", name)
}

func (b Bucket) Capacity(context.Context) (hdfs.Capacity, error) {
	return hdfs.Capacity{}, b.cannot("say how much room it has", "/")
}
