// Package volume gives the commands one view of local files, HDFS and buckets, with owners and modes.
package volume

import (
	"context"
	"io"
	"io/fs"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/files/mount"
	"github.com/gomr-project/gomr/internal/files/s3"
)

// A Volume is a file system with all that the commands need of it. The methods
// from URI on are those of hdfs.Client.
type Volume interface {
	Stat(ctx context.Context, path string) (*Info, error)
	// List calls yield for a folder's entries until it returns false.
	List(ctx context.Context, path string, yield func(string, *Info) bool) error
	Open(ctx context.Context, path string) (io.ReadSeekCloser, error)
	// Create makes a file, or replaces one unless o.Exclusive is set.
	Create(ctx context.Context, path string, o hdfs.CreateOptions) (io.WriteCloser, error)
	Append(ctx context.Context, path string) (io.WriteCloser, error)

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

// Info describes a file or folder.
type Info struct {
	Mode               fs.FileMode
	Size, BlockSize    int64
	Copies             int
	Owner, Group       string
	Modified, Accessed time.Time
	ACL                bool
	Erasure            string
	Linked             bool        // a local symbolic link leads to it
	Local              fs.FileInfo // nil elsewhere
}

// Dangling reports whether this is a symbolic link whose target is missing. Only a listing gives one.
func (i *Info) Dangling() bool { return i.Mode&fs.ModeSymlink != 0 }

// Open returns the Volume of a full URI that is not below a mount table. It returns nil for a
// scheme that it does not know.
func Open(ctx context.Context, c *conf.Config, ns *fsys.Namespace, uri string) (Volume, error) {
	if scheme, _, _ := fsys.Split(uri); scheme == "file" {
		return Local{c}, nil
	}
	client, _, err := mount.HDFS(ctx, ns, uri)
	if client != nil {
		return HDFS{client}, nil
	}
	if bucket, _, _ := s3.Of(ctx, ns, uri); bucket != nil {
		return Bucket{bucket, c, bucket}, nil
	}
	return nil, err
}

// Same reports whether two Volumes are one file system.
func Same(a, b Volume) bool {
	x, isBucket := a.(Bucket)
	if y, ok := b.(Bucket); ok && isBucket {
		return x.SameAs(y.Bucket)
	}
	return a == b
}

// HDFS is the Volume of one cluster.
type HDFS struct{ *hdfs.Client }

func infoOf(i *hdfs.FileInfo) *Info {
	return &Info{
		Mode: i.Mode(), Size: i.Size(), BlockSize: i.BlockSize(), Copies: i.Replication(), Owner: i.Owner(), Group: i.Group(),
		Modified: i.ModTime(), Accessed: i.AccessTime(), ACL: i.HasACL(), Erasure: i.ErasurePolicy(),
	}
}

func (v HDFS) Stat(ctx context.Context, path string) (*Info, error) {
	i, err := v.Client.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	return infoOf(i), nil
}

func (v HDFS) List(ctx context.Context, path string, yield func(string, *Info) bool) error {
	for i, err := range v.Client.List(ctx, path) {
		if err != nil || !yield(i.Name(), infoOf(i)) {
			return err
		}
	}
	return nil
}

func (v HDFS) Open(ctx context.Context, path string) (io.ReadSeekCloser, error) {
	return v.Client.Open(ctx, path)
}

func (v HDFS) Create(ctx context.Context, path string, o hdfs.CreateOptions) (io.WriteCloser, error) {
	return v.CreateFile(ctx, path, o)
}

func (v HDFS) Append(ctx context.Context, path string) (io.WriteCloser, error) {
	return v.Client.Append(ctx, path)
}
