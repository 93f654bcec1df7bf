package fsshell

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/gomr-project/gomr/hdfs"
)

// A volume is a file system with all that the commands need of it. The exported
// methods are those of hdfs.Client.
type volume interface {
	stat(ctx context.Context, path string) (*info, error)
	// list calls yield for a folder's entries until it returns false.
	list(ctx context.Context, path string, yield func(string, *info) bool) error
	open(ctx context.Context, path string) (io.ReadSeekCloser, error)
	// create makes a file, or replaces one unless o.Exclusive is set.
	create(ctx context.Context, path string, o hdfs.CreateOptions) (io.WriteCloser, error)
	appendTo(ctx context.Context, path string) (io.WriteCloser, error)

	URI() string
	MkdirAll(ctx context.Context, path string, perm fs.FileMode) error
	Rename(ctx context.Context, from, to string) error
	Replace(ctx context.Context, from, to string) error
	Remove(ctx context.Context, path string) error
	RemoveAll(ctx context.Context, path string) error
	Trash(ctx context.Context, path string) (string, error)
	Truncate(ctx context.Context, path string, size int64) error
	Chmod(ctx context.Context, path string, mode fs.FileMode) error
	Chown(ctx context.Context, path, owner, group string) error
	Chtimes(ctx context.Context, path string, accessed, modified time.Time) error
	Access(ctx context.Context, path string, mode fs.FileMode) error
	Usage(ctx context.Context, path string) (hdfs.Usage, error)
	Capacity(ctx context.Context) (hdfs.Capacity, error)
}

type info struct {
	mode               fs.FileMode
	size, blockSize    int64
	copies             int
	owner, group       string
	modified, accessed time.Time
	acl                bool
	erasure            string
	linked             bool        // a local symbolic link leads to it
	local              fs.FileInfo // nil on HDFS
}

// dangling reports whether this is a symbolic link whose target is missing. Only a listing gives one.
func (i *info) dangling() bool { return i.mode&fs.ModeSymlink != 0 }

type hdfsVolume struct{ *hdfs.Client }

func infoOf(i *hdfs.FileInfo) *info {
	return &info{
		mode: i.Mode(), size: i.Size(), blockSize: i.BlockSize(), copies: i.Replication(), owner: i.Owner(), group: i.Group(),
		modified: i.ModTime(), accessed: i.AccessTime(), acl: i.HasACL(), erasure: i.ErasurePolicy(),
	}
}

func (v hdfsVolume) stat(ctx context.Context, path string) (*info, error) {
	i, err := v.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	return infoOf(i), nil
}

func (v hdfsVolume) list(ctx context.Context, path string, yield func(string, *info) bool) error {
	for i, err := range v.List(ctx, path) {
		if err != nil || !yield(i.Name(), infoOf(i)) {
			return err
		}
	}
	return nil
}

func (v hdfsVolume) open(ctx context.Context, path string) (io.ReadSeekCloser, error) {
	return v.Open(ctx, path)
}

func (v hdfsVolume) create(ctx context.Context, path string, o hdfs.CreateOptions) (io.WriteCloser, error) {
	return v.CreateFile(ctx, path, o)
}

func (v hdfsVolume) appendTo(ctx context.Context, path string) (io.WriteCloser, error) {
	return v.Append(ctx, path)
}

// onHDFS returns the client behind an item, for what only HDFS can do.
func (it *item) onHDFS(feature string) (*hdfs.Client, error) {
	if v, ok := it.volume.(hdfsVolume); ok {
		return v.Client, nil
	}
	return nil, it.has("Only HDFS has " + feature)
}
