package sorter

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// freeSpace returns how many bytes a folder has room for, or 0 if its disk has failed.
func freeSpace(dir string) int64 {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return 0
	}
	return int64(fs.Bavail) * int64(fs.Bsize) //nolint:unconvert // its type differs among architectures
}

// MemoryPerCore returns this machine's.
func MemoryPerCore() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only for a bad pointer
	return int64(info.Totalram) * int64(info.Unit) / int64(runtime.NumCPU())
}

func (f *diskFile) willRead(offset, length int64) {
	_ = unix.Fadvise(int(f.f.Fd()), offset, length, unix.FADV_WILLNEED) // only a hint
}

func (f *diskFile) wontRead(offset, length int64) {
	_ = unix.Fadvise(int(f.f.Fd()), offset, length, unix.FADV_DONTNEED) // only a hint
}

// Discard frees the room that a File's segments take, if it can. Its other segments stay.
func Discard(file File) {
	f, err := os.OpenFile(file.Name, os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer f.Close()
	for _, s := range file.Segments {
		_ = unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, s.Offset, s.Length)
	}
}
