package format

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

func compressed(path string) bool { return codec.ForPath(path) != nil }

// An inFile is a file that a split is being read from.
type inFile struct {
	fsys.File
	split  split.Split
	offset int64
	codec  io.Closer
}

func openSplit(env *task.Env, s split.Split) (*inFile, error) {
	f, err := split.Open(env, s)
	if err != nil {
		return nil, err
	}
	return &inFile{File: f, split: s}, nil
}

func (f *inFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	f.offset += int64(n)
	if end := f.split.Start + f.split.Length; err == io.EOF && f.offset < end {
		err = fmt.Errorf("the file had at least %d bytes when the job began, and now has fewer", end)
	}
	return n, err
}

func (f *inFile) Seek(offset int64, whence int) (_ int64, err error) {
	if whence != io.SeekStart || offset != f.offset {
		f.offset, err = f.File.Seek(offset, whence)
	}
	return f.offset, err
}

// decompress returns the content of a file that is read whole.
func (f *inFile) decompress(c *codec.Codec) (io.Reader, error) {
	if f.split.Start != 0 {
		return nil, fmt.Errorf("a %s file cannot be read from the middle: the input format must leave it whole", c)
	}
	if f.codec != nil { // the file is being read anew
		f.codec.Close()
	}
	r := c.NewReader(f)
	f.codec = r
	return r, nil
}

func (f *inFile) Close() error {
	if f.codec != nil {
		f.codec.Close()
	}
	return f.File.Close()
}

// Progress counts what has been read ahead too.
func (f *inFile) Progress() float64 {
	if f.split.Length == 0 {
		return 1
	}
	return min(max(float64(f.offset-f.split.Start)/float64(f.split.Length), 0), 1)
}

// fail says where in the file err arose. It leaves io.EOF as it is.
func (f *inFile) fail(offset int64, err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return fmt.Errorf("read %s at byte %d: %w", f.split.Path, offset, err)
}

// abandon closes f for a reader that could not start.
func (f *inFile) abandon(err error) error {
	f.Close()
	return f.fail(f.split.Start, err)
}

// Open opens a file, and decompresses it if its suffix names a codec. It is
// for input formats that leave files whole.
func Open(env *task.Env, path string) (io.ReadCloser, error) {
	f, err := openSplit(env, split.Split{Path: path})
	if err != nil {
		return nil, err
	}
	c := codec.ForPath(path)
	if c == nil {
		return f, nil
	}
	r, err := f.decompress(c)
	return struct {
		io.Reader
		io.Closer
	}{r, f}, err
}

const compressKey = "mapreduce.output.fileoutputformat.compress"

// outputCodec returns chosen, or else the codec that the settings ask for, or nil.
func outputCodec(env *task.Env, chosen *codec.Codec) (c *codec.Codec, err error) {
	c = chosen
	if c == nil && settings.Compress.Get(env.Conf()) {
		if c, err = codec.ForClass(settings.OutputCodec.Get(env.Conf())); err != nil {
			return nil, fmt.Errorf("%s: %w", settings.OutputCodec.Key, err)
		}
	}
	if c != nil && !c.Writes() {
		_, err = c.NewWriter(io.Discard)
	}
	return c, err
}

// Create creates a file for an output format. If
// mapreduce.output.fileoutputformat.compress is set, the file is compressed and
// its name gets the codec's suffix. Writes are buffered.
func Create(env *task.Env, path string) (io.WriteCloser, error) {
	f, err := create(env, path, nil)
	if err != nil {
		return nil, err
	}
	return buffer(f), nil
}

const flushSize = 128 << 10

type bufferedFile struct {
	*bufio.Writer
	file io.Closer
}

func buffer(f io.WriteCloser) *bufferedFile {
	return &bufferedFile{bufio.NewWriterSize(f, flushSize), f}
}

func (f *bufferedFile) Close() error { return errors.Join(f.Flush(), f.file.Close()) }

func create(env *task.Env, path string, chosen *codec.Codec) (io.WriteCloser, error) {
	c, err := outputCodec(env, chosen)
	if err != nil {
		return nil, err
	}
	if c == nil {
		return env.FS().Create(env.Context(), path)
	}
	f, err := env.FS().Create(env.Context(), path+c.Suffix())
	if err != nil {
		return nil, err
	}
	buffered := buffer(f)
	z, err := c.NewWriter(buffered)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return compressedFile{z, buffered}, nil
}

type compressedFile struct {
	io.WriteCloser
	file io.Closer
}

func (f compressedFile) Close() error { return errors.Join(f.WriteCloser.Close(), f.file.Close()) }

// owning returns a writer whose Close closes its files too.
func owning[K, V any](w Writer[K, V], err error, files ...io.Closer) (Writer[K, V], error) {
	if err != nil {
		return nil, errors.Join(err, closeAll(files))
	}
	return &owner[K, V]{w, files}, nil
}

type owner[K, V any] struct {
	Writer[K, V]
	files []io.Closer
}

func (o *owner[K, V]) Close() error { return errors.Join(o.Writer.Close(), closeAll(o.files)) }

func closeAll[C io.Closer](closers []C) (err error) {
	for _, c := range closers {
		err = errors.Join(err, c.Close())
	}
	return err
}
