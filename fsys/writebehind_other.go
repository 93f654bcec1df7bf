//go:build !linux

package fsys

import (
	"io"
	"os"
)

func writeBehind(f *os.File) io.WriteCloser { return f }
