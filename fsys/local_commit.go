package fsys

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// The methods in this file are for committing a job's output.

// Sync waits until a file, or the names in a folder, are on the disk.
func (local) Sync(_ context.Context, name string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" { // it syncs only files, and only for a writer
		if info, err := os.Stat(native(name)); err != nil || info.IsDir() {
			return err
		}
		mode = os.O_WRONLY
	}
	f, err := os.OpenFile(native(name), mode, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	err = f.Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) { // such a file system has no disk
		return nil
	}
	return err
}

// RealPath returns a path with its symbolic links followed.
func (local) RealPath(name string) (string, error) {
	real, err := filepath.EvalSymlinks(native(name))
	return parse(real).path, err
}

// CopyAccess gives the folder to the group, mode and ACL of the folder from,
// which it is to replace.
func (local) CopyAccess(_ context.Context, from, to string) error {
	info, err := os.Stat(native(from))
	if err != nil {
		return err
	}
	if err := copyGroupAndACL(info, native(from), native(to)); err != nil {
		return err
	}
	return os.Chmod(native(to), info.Mode())
}
