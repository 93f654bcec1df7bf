package format

import (
	"fmt"
	"io"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// WholeFile makes each file one record: its full URI and its content, of at
// most 1 GiB. A file is decompressed if its suffix names a codec.
type WholeFile struct {
	// Raw leaves compressed files as they are.
	Raw bool
}

// Splits implements [Input].
func (WholeFile) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	splits, err := split.Files{Whole: func(string) bool { return true }}.Splits(env, paths)
	for _, s := range splits {
		if s.Length > chunked.MaxRecord {
			return nil, fmt.Errorf("%s has %d bytes, and a record may have %d", s.Path, s.Length, chunked.MaxRecord)
		}
	}
	return splits, err
}

// Open implements [Input].
func (w WholeFile) Open(env *task.Env, s split.Split) (Reader[string, []byte], error) {
	f, err := openSplit(env, s)
	if err != nil {
		return nil, err
	}
	r := &wholeReader{inFile: f, src: f}
	if c := codec.ForPath(s.Path); c != nil && !w.Raw {
		if r.src, err = f.decompress(c); err != nil {
			return nil, f.abandon(err)
		}
	}
	return r, nil
}

type wholeReader struct {
	*inFile
	src io.Reader // nil once read
}

func (r *wholeReader) Read() (string, []byte, error) {
	if r.src == nil {
		return "", nil, io.EOF
	}
	content, err := io.ReadAll(io.LimitReader(r.src, chunked.MaxRecord+1))
	r.src = nil
	if len(content) > chunked.MaxRecord {
		err = fmt.Errorf("the content is over the limit of %d bytes", chunked.MaxRecord)
	}
	return r.split.Path, content, r.fail(int64(len(content)), err)
}

func (r *wholeReader) Location() (string, int64) { return r.split.Path, 0 }
