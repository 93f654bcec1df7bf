// Package format turns files into records and records into files. It holds
// Hadoop's usual input and output formats, and the interfaces for writing more.
// Avro, Parquet and databases are in the packages below it.
//
// A format is a plain struct. A field left at its zero value follows the Hadoop
// setting that its comment names.
package format

import (
	"errors"
	"io"

	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// An Input cuts a job's input into splits and reads each one. It may also be a
// [Snapshotter].
type Input[K, V any] interface {
	// Splits runs once, in the client, on the paths given to the mapper.
	Splits(env *task.Env, paths []string) ([]split.Split, error)
	// Open runs in a worker.
	Open(env *task.Env, s split.Split) (Reader[K, V], error)
}

// A Snapshotter is an Input whose source can change while a job reads it, and
// can be made to look still.
type Snapshotter interface {
	// Snapshot runs in the master, before any task. Tasks see the changes that it
	// makes to the settings. The master calls release once they have ended.
	//
	// If release is nil, nothing is held. Otherwise a master that takes over from
	// another runs every task again, since the first one's snapshot died with it.
	Snapshot(env *task.Env) (release func(), err error)
}

// A Reader yields the records of one split. It may also be a [Locator].
type Reader[K, V any] interface {
	// Read returns the next record, or io.EOF after the last. What it
	// returns must never be overwritten.
	Read() (K, V, error)
	// Progress returns the share of the split that has been read, 0 to 1.
	// It is called between Reads, on the same goroutine.
	Progress() float64
	io.Closer
}

// A Locator is a Reader that can say where its latest record began, so that a
// mapper's failure names the place.
type Locator interface {
	Location() (path string, offset int64)
}

// An Output stores a task's records. It may also be a [Checker]. One whose
// effects reach beyond the job's output folder is a [Committer] or an [Enlister].
type Output[K, V any] interface {
	// Create starts one part of the output. The path, such as
	// .../part-r-00003, is in a folder private to the attempt, and the
	// format may add a suffix. In a job with no output folder it is a bare
	// name.
	Create(env *task.Env, path string) (Writer[K, V], error)
}

// A Writer stores records. Write must not keep what it is given.
type Writer[K, V any] interface {
	Write(K, V) error
	io.Closer
}

// A Checker is an Output that can refuse a job before it starts. Check runs in
// the client.
type Checker interface {
	Check(env *task.Env, dir string) error
}

// NeedFolder is for the Check of an Output that writes files. It refuses a job
// with no output folder, whose files would land in a worker's own.
func NeedFolder(dir string) error {
	if dir == "" {
		return errors.New("the job's output format writes files: name an output folder")
	}
	return nil
}
