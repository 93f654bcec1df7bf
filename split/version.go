package split

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/task"
)

// A Version is what a file was when a job listed it. A job's splits are read at different times, so without it they
// could come from different files of one name.
type Version struct {
	ID      uint64 // as in fsys.Info
	Size    int64
	ModTime int64  // in nanoseconds since 1970
	Sample  uint32 // a checksum of a local file's two ends
}

// VersionOf returns the version of a file that has just been listed.
func VersionOf(file fsys.Info) Version {
	v := Version{ID: file.ID, Size: file.Size, Sample: sample(file.Path, file.Size)}
	if !file.ModTime.IsZero() {
		v.ModTime = file.ModTime.UnixNano()
	}
	return v
}

// sample returns a checksum of both ends of a local file's first size bytes, or 0. A local file can be rewritten in
// place, and this tells that from an append.
func sample(uri string, size int64) uint32 {
	scheme, _, path := fsys.Split(uri)
	if scheme != "file" || size == 0 {
		return 0
	}
	f, err := os.Open(path)
	if err != nil {
		return 0 // Reading it will say why.
	}
	defer f.Close()
	var sum uint32
	buf := make([]byte, min(size, 1024))
	for _, offset := range []int64{0, size - int64(len(buf))} {
		n, _ := f.ReadAt(buf, offset)
		sum = crc32.Update(sum, crc32.IEEETable, buf[:n])
	}
	return sum
}

// change says how a file differs from version v, or returns "" if it still holds the bytes that it held then. A file
// that has only grown does, like a log that is being written: the job reads the part that it listed.
func (v Version) change(now fsys.Info) string {
	touched := !now.ModTime.IsZero() && now.ModTime.UnixNano() != v.ModTime
	switch {
	case now.ID != v.ID:
		return "was replaced"
	case now.Size < v.Size:
		return fmt.Sprintf("shrank from %d bytes to %d", v.Size, now.Size)
	case v.Sample != 0: // a local file
		if touched && now.Size == v.Size || sample(now.Path, v.Size) != v.Sample {
			return "was rewritten"
		}
	case v.ID == 0 && (touched || now.Size != v.Size): // nothing shows that it was an append
		return "was changed"
	}
	return ""
}

// Open opens the file of a split, at its beginning. It fails if the file has been replaced or rewritten since it was
// listed, and so does Close if a local file was rewritten meanwhile. An input format should open its splits this way.
func Open(env *task.Env, s Split) (fsys.File, error) {
	f, err := env.FS().Open(s3.WithRange(env.Context(), s.Start, s.Start+s.Length), s.Path)
	if err != nil || s.Version == (Version{}) {
		return f, err
	}
	// The check follows the opening, so a file that passes it is the one that is open.
	if err := s.verify(env); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	if s.Version.Sample == 0 {
		return f, nil
	}
	return rewritableFile{f, env, s}, nil
}

func (s Split) verify(env *task.Env) error {
	now, err := env.FS().Stat(env.Context(), s.Path)
	if err != nil {
		return err
	}
	if change := s.Version.change(now); change != "" {
		return fmt.Errorf("input %s %s after the job began: run the job again when its input is at rest", s.Path, change)
	}
	return nil
}

// A rewritableFile is one whose bytes can change while it is open.
type rewritableFile struct {
	fsys.File
	env   *task.Env
	split Split
}

func (f rewritableFile) Close() error {
	err := f.split.verify(f.env)
	if errors.Is(err, fs.ErrNotExist) { // An open file outlives its name, unchanged.
		err = nil
	}
	return errors.Join(err, f.File.Close())
}
