package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/carve"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// FixedLength is FixedLengthInputFormat: records of one size with nothing
// between them, keyed by offset. V is []byte, as in Hadoop, or string, which
// saves a copy. A compressed file is one split.
type FixedLength[V []byte | string] struct {
	// Length defaults to fixedlengthinputformat.record.length.
	Length int
}

func (f FixedLength[V]) length(env *task.Env) (int, error) {
	const key = "fixedlengthinputformat.record.length"
	n, err := env.Conf().Int(key, 0)
	if n = cmp.Or(f.Length, n); err == nil && (n < 1 || n > carve.MaxRecord) {
		err = fmt.Errorf("the fixed record length is %d: set %s to between 1 and %d", n, key, carve.MaxRecord)
	}
	return n, err
}

func compressed(path string) bool { return codec.ForPath(path) != nil }

// Splits implements [Input].
func (f FixedLength[V]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if _, err := f.length(env); err != nil {
		return nil, err
	}
	return split.Files{Whole: compressed}.Splits(env, paths)
}

// Open implements [Input].
func (f FixedLength[V]) Open(env *task.Env, s split.Split) (Reader[int64, V], error) {
	n, err := f.length(env)
	if err != nil {
		return nil, err
	}
	file, err := openSplit(env, s)
	if err != nil {
		return nil, err
	}
	r := &fixedReader[V]{inFile: file, length: n, end: s.Start + s.Length}
	if c := codec.ForPath(s.Path); c != nil {
		var src io.Reader
		src, err = file.decompress(c)
		r.in, r.end = carve.NewReader(src, 0, -1), math.MaxInt64
	} else {
		first := (s.Start + int64(n) - 1) / int64(n) * int64(n)
		if r.in = carve.NewReader(file, first, s.Length); first < r.end {
			_, err = file.Seek(first, io.SeekStart)
		}
	}
	if err != nil {
		return nil, file.abandon(err)
	}
	return r, nil
}

type fixedReader[V []byte | string] struct {
	*inFile
	in      *carve.Reader
	arena   carve.Arena
	length  int
	at, end int64
}

func (r *fixedReader[V]) Read() (_ int64, value V, err error) {
	if r.at = r.in.Offset(); r.at >= r.end {
		return 0, value, io.EOF
	}
	record, err := r.in.Peek(r.length)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("a partial record of %d bytes, not %d: %w", len(record), r.length, err)
	}
	if err != nil {
		return 0, value, r.fail(r.at, err)
	}
	r.in.Advance(r.length)
	if _, mutable := any(value).([]byte); mutable {
		return r.at, V(r.arena.Copy(record)), nil
	}
	return r.at, V(record), nil
}

func (r *fixedReader[V]) Location() (string, int64) { return r.split.Path, r.at }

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
		if s.Length > carve.MaxRecord {
			return nil, fmt.Errorf("%s has %d bytes, and a record may have %d", s.Path, s.Length, carve.MaxRecord)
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
	content, err := io.ReadAll(io.LimitReader(r.src, carve.MaxRecord+1))
	if r.src = nil; len(content) > carve.MaxRecord {
		err = fmt.Errorf("the content is over the limit of %d bytes", carve.MaxRecord)
	}
	return r.split.Path, content, r.fail(int64(len(content)), err)
}

func (r *wholeReader) Location() (string, int64) { return r.split.Path, 0 }
