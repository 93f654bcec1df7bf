package fsys

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// A behindFile has the kernel write to the disk while the program computes, so that
// the sync at the end finds little left to wait for.
type behindFile struct {
	*os.File
	unasked int // bytes written since the kernel was last asked
}

func writeBehind(f *os.File) io.WriteCloser { return &behindFile{File: f} }

func (f *behindFile) Write(p []byte) (int, error) {
	const step = 8 << 20
	n, err := f.File.Write(p)
	f.unasked += n
	if f.unasked >= step {
		f.unasked = 0
		_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // only a hint
	}
	return n, err
}
