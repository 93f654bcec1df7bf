// Package fsys reaches files by URI, wherever they are.
//
// A [Namespace] takes names as Hadoop does: "hdfs://nn:8020/logs",
// "file:/tmp/x", "/logs" (on fs.defaultFS) or "logs" (in the working folder).
// Names are literal text, never percent-encoded.
//
// Local files are built in, and importing package gomr adds hdfs, viewfs, s3a
// and s3. To add another scheme, implement [FS] and call [Register].
package fsys

import (
	"context"
	"io"
	"path"
	"sync"
	"time"

	"github.com/gomr-project/gomr/conf"
)

// An FS is one file system. Its methods take absolute, clean, slash-separated
// paths and are safe for concurrent use. Their errors match [io/fs.ErrNotExist]
// and [io/fs.ErrExist] where those apply. An FS that is also an [io.Closer] is
// closed with its Namespace.
type FS interface {
	// Open opens a file for reading. The context covers the File's whole life.
	Open(ctx context.Context, path string) (File, error)
	// Create makes or replaces a file, and makes its missing parents. The
	// data is stored once Close returns nil.
	Create(ctx context.Context, path string) (io.WriteCloser, error)
	// Stat describes a file or folder.
	Stat(ctx context.Context, path string) (Info, error)
	// List describes a folder's entries in name order, or a file by itself,
	// with block locations where the file system has them.
	List(ctx context.Context, path string) ([]Info, error)
	// MkdirAll makes a folder and its missing parents.
	MkdirAll(ctx context.Context, path string) error
	// Rename moves a file or folder in one step. It fails if to exists, or
	// if its parent does not. An object store has no such step: it copies and
	// then removes, one object at a time.
	Rename(ctx context.Context, from, to string) error
	// RemoveAll removes a file or a whole folder. A missing one is no error.
	RemoveAll(ctx context.Context, path string) error
	// WorkDir returns the folder that relative names start from.
	WorkDir() string
}

// A File is open for reading. Only ReadAt may be called concurrently.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// Info describes a file or folder.
type Info struct {
	Path      string // a full URI from a Namespace; an absolute path from an FS
	Size      int64
	IsDir     bool
	ModTime   time.Time
	ID        uint64 // tells a file from one that takes its name, as an inode number does; 0 if unknown
	Dangling  bool   // from List and Glob only: a symbolic link whose target is missing
	BlockSize int64
	Blocks    []Block // from List and Glob only; nil where data has no location
}

// Name returns the last element of the path.
func (i Info) Name() string { return path.Base(i.Path) }

// A Block is a range of a file and the hosts that store it.
type Block struct {
	Offset, Length int64
	Hosts          []string
}

// A Driver opens the file system at a URI's authority, which may be empty.
type Driver func(ctx context.Context, c *conf.Config, authority string) (FS, error)

var drivers sync.Map // scheme to Driver

// driver returns a scheme's Driver. Those that a program may replace are
// registered under a name that no URI can have.
func driver(scheme string) (Driver, bool) {
	for _, name := range []string{scheme, "default " + scheme} {
		if d, ok := drivers.Load(name); ok {
			return d.(Driver), true
		}
	}
	return nil, false
}

// Register makes a lower-case URI scheme available to every Namespace. Call it
// from an init function, so that a job's workers have it too. It panics if the
// scheme is taken, except that a driver for s3a or s3 takes the place of gomr's.
func Register(scheme string, d Driver) {
	if _, taken := drivers.LoadOrStore(scheme, d); taken {
		panic("fsys: scheme " + scheme + " is registered twice")
	}
}
