package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/settings"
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
	n, err := settings.RecordLength.Read(env.Conf())
	n = cmp.Or(f.Length, n)
	if err == nil && (n < 1 || n > chunked.MaxRecord) {
		err = fmt.Errorf("the fixed record length is %d: set %s to between 1 and %d",
			n, settings.RecordLength.Key, chunked.MaxRecord)
	}
	return n, err
}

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
		r.in, r.end = chunked.NewReader(src, 0, -1), math.MaxInt64
	} else {
		first := (s.Start + int64(n) - 1) / int64(n) * int64(n)
		r.in = chunked.NewReader(file, first, s.Length)
		if first < r.end {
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
	in      *chunked.Reader
	arena   chunked.Arena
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
