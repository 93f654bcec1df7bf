package sorter

import (
	"context"
	"io"
	"os"

	"github.com/gomr-project/gomr/internal/base/meter"
)

// A Disk holds Files.
type Disk interface {
	Create() (name string, w io.WriteCloser, err error)
	Open(name string) (ReadAtCloser, error)
	Remove(name string) error
}

// A ReadAtCloser is an open File.
type ReadAtCloser interface {
	io.ReaderAt
	io.Closer
}

// Dir returns a Disk that creates private files in a local folder. Its reads
// and writes count as the task's progress, and fail once ctx ends.
func Dir(ctx context.Context, path string) Disk { return &dir{ctx, meter.From(ctx), path} }

type dir struct {
	ctx   context.Context
	meter *meter.Meter
	path  string
}

func (d *dir) Create() (string, io.WriteCloser, error) {
	f, err := os.CreateTemp(d.path, "spill")
	if err != nil {
		return "", nil, err
	}
	return f.Name(), dirFile{d, f}, nil
}

func (d *dir) Open(name string) (ReadAtCloser, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return dirFile{d, f}, nil
}

func (d *dir) Remove(name string) error { return os.Remove(name) }

type dirFile struct {
	*dir
	f *os.File
}

func (f dirFile) Write(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	f.meter.Tick()
	return f.f.Write(p)
}

func (f dirFile) ReadAt(p []byte, off int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	f.meter.Tick()
	return f.f.ReadAt(p, off)
}

func (f dirFile) Close() error { return f.f.Close() }
