//go:build !unix

package fsys

import "io/fs"

func copyGroupAndACL(fs.FileInfo, string, string) error { return nil }
