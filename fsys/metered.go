package fsys

import (
	"io"

	"github.com/gomr-project/gomr/internal/base/meter"
)

type meteredFile struct {
	File
	traffic *meter.Traffic
}

func (f meteredFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	f.traffic.Read.Add(int64(n))
	return n, err
}

func (f meteredFile) ReadAt(p []byte, off int64) (int, error) {
	n, err := f.File.ReadAt(p, off)
	f.traffic.Read.Add(int64(n))
	return n, err
}

type meteredWriter struct {
	io.WriteCloser
	traffic *meter.Traffic
}

func (w meteredWriter) Write(p []byte) (int, error) {
	n, err := w.WriteCloser.Write(p)
	w.traffic.Written.Add(int64(n))
	return n, err
}
