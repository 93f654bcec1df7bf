package table

import (
	"io"
	"path"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/fileops"
	"github.com/gomr-project/gomr/task"
)

// badFolder returns where in a table a job's bad records go. They are committed as a
// partition is, and no reader takes them for one.
func badFolder(env *task.Env) string { return path.Join(meter.BadFolder, env.Identity().Job) }

// CreateBad creates a file of bad records, for a job that has no output folder.
func (c *committer[T]) CreateBad(env *task.Env, name string) (io.WriteCloser, error) {
	job := newJob(env, c.Root)
	uri := fsys.Join(job.AttemptDir(env.AttemptID()), name)
	ctx, describe := job.Stage(env.Context(), env.AttemptID(), badFolder(env))
	file, err := env.FS().Create(ctx, uri)
	if err != nil {
		return nil, err
	}
	closed := func(size int64) error {
		c.add(badFolder(env), describe(name, size))
		return fileops.Sync(env.Context(), env.FS(), uri)
	}
	return &measuredFile{WriteCloser: file, closed: closed}, nil
}

// A measuredFile reports its size once it is whole.
type measuredFile struct {
	io.WriteCloser
	size   int64
	closed func(size int64) error
}

func (f *measuredFile) Write(data []byte) (int, error) {
	n, err := f.WriteCloser.Write(data)
	f.size += int64(n)
	return n, err
}

func (f *measuredFile) Close() error {
	if err := f.WriteCloser.Close(); err != nil {
		return err
	}
	return f.closed(f.size)
}
