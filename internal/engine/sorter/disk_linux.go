package sorter

import "golang.org/x/sys/unix"

// freeSpace returns how many bytes a folder has room for, or 0 if its disk has failed.
func freeSpace(dir string) int64 {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return 0
	}
	return int64(fs.Bavail) * int64(fs.Bsize) //nolint:unconvert // its type differs among architectures
}
