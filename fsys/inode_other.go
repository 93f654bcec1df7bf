//go:build !unix

package fsys

import "io/fs"

func inode(fs.FileInfo) uint64 { return 0 }
