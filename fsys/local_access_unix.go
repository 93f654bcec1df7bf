//go:build unix

package fsys

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

func copyGroupAndACL(info fs.FileInfo, from, to string) error {
	mode := info.Mode()
	groupMatters := mode>>3&7 != mode&7
	if err := os.Chown(to, -1, int(info.Sys().(*syscall.Stat_t).Gid)); err != nil && groupMatters {
		return fmt.Errorf("keep its group: %w", err)
	}
	return copyACL(from, to)
}
