package hadoop

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A RecordReader is Hadoop's class of that name.
type RecordReader[K, V any] interface {
	Initialize(split.Split, *task.Env)
	NextKeyValue() bool
	CurrentKey() K
	CurrentValue() V
	Progress() float32
	Close()
}

// An Input is a subclass of FileInputFormat, as a [format.Input]. Its records may
// be objects that the reader refills.
type Input[K, V any] struct {
	// Format reads the splits, unless NewReader is set.
	Format    format.Input[K, V]
	NewReader func(split.Split, *task.Env) RecordReader[K, V]
	// Splittable says whether a file may be cut. By default any may, or with a
	// Format, any that is not compressed.
	Splittable func(*task.Env, string) bool
	// Filter, if set, says which files to take.
	Filter func(string) bool
}

// Splits implements [format.Input].
func (in Input[K, V]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	return split.Files{Filter: in.Filter, Whole: func(path string) bool {
		if in.Splittable != nil {
			return !in.Splittable(env, path)
		}
		return in.Format != nil && codec.ForPath(path) != nil
	}}.Splits(env, paths)
}

// Open implements [format.Input].
func (in Input[K, V]) Open(env *task.Env, s split.Split) (format.Reader[K, V], error) {
	if in.NewReader == nil {
		return in.Format.Open(env, s)
	}
	r := in.NewReader(s, env)
	r.Initialize(s, env)
	return reader[K, V]{r}, nil
}

type reader[K, V any] struct{ r RecordReader[K, V] }

func (r reader[K, V]) Read() (key K, value V, err error) {
	if !r.r.NextKeyValue() {
		return key, value, io.EOF
	}
	return r.r.CurrentKey(), r.r.CurrentValue(), nil
}

func (r reader[K, V]) Progress() float64 {
	if p := float64(r.r.Progress()); p > 0 {
		return min(p, 1)
	}
	return 0
}

func (r reader[K, V]) Close() error {
	r.r.Close()
	return nil
}

// A LineRecordReader is Hadoop's class of that name.
type LineRecordReader struct {
	Delimiter string

	lines  format.Reader[int64, string]
	offset int64
	line   string
}

// Initialize opens a split.
func (r *LineRecordReader) Initialize(s split.Split, env *task.Env) {
	r.lines = java.Must(format.Text{Delimiter: r.Delimiter}.Open(env, s))
}

// NextKeyValue reads a line, and reports whether there was one.
func (r *LineRecordReader) NextKeyValue() bool {
	var err error
	if r.offset, r.line, err = r.lines.Read(); !errors.Is(err, io.EOF) {
		java.Check(err)
	}
	return err == nil
}

// CurrentKey returns the line's offset.
func (r *LineRecordReader) CurrentKey() int64 { return r.offset }

// CurrentValue returns the line.
func (r *LineRecordReader) CurrentValue() string { return r.line }

// Progress returns the share of the split that has been read.
func (r *LineRecordReader) Progress() float32 { return float32(r.lines.Progress()) }

// Close closes the file.
func (r *LineRecordReader) Close() {
	if r.lines != nil {
		java.Check(r.lines.Close())
	}
}

// A RecordWriter is Hadoop's class of that name.
type RecordWriter[K, V any] interface {
	Write(K, V)
	Close(*task.Env)
}

// An Output is a subclass of FileOutputFormat, as a [format.Output]: its
// getRecordWriter method.
type Output[K, V any] func(*task.Env) RecordWriter[K, V]

const workFileKey = "gomr.migrated.work.file"

// Create implements [format.Output].
func (out Output[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	env.Conf().Set(workFileKey, path)
	return writer[K, V]{out(env), env}, nil
}

// WorkFile is getDefaultWorkFile, for use inside an [Output].
func WorkFile(env *task.Env, suffix string) string { return env.Conf().Get(workFileKey, "") + suffix }

type writer[K, V any] struct {
	w   RecordWriter[K, V]
	env *task.Env
}

func (w writer[K, V]) Write(key K, value V) error {
	w.w.Write(key, value)
	return nil
}

func (w writer[K, V]) Close() error {
	w.w.Close(w.env)
	return nil
}

// A KeyedOutput is a subclass of MultipleTextOutputFormat, as a [format.Output].
// Given a record and a name such as part-00000, it returns the name of the
// record's file, and the record to write there.
type KeyedOutput[K, V, X, Y any] func(key K, value V, name string) (string, X, Y)

// Create implements [format.Output].
func (out KeyedOutput[K, V, X, Y]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	return &keyedWriter[K, V, X, Y]{out, env, path, map[string]format.Writer[X, Y]{}}, nil
}

type keyedWriter[K, V, X, Y any] struct {
	route KeyedOutput[K, V, X, Y]
	env   *task.Env
	path  string
	files map[string]format.Writer[X, Y]
}

func (w *keyedWriter[K, V, X, Y]) Write(key K, value V) error {
	name, k, v := w.route(key, value, Name(w.path))
	if w.files[name] == nil {
		file, err := format.TextOutput[X, Y]{}.Create(w.env, Child(fsys.Dir(w.path), name))
		if err != nil {
			return err
		}
		w.files[name] = file
	}
	return w.files[name].Write(k, v)
}

func (w *keyedWriter[K, V, X, Y]) Close() (err error) {
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		err = errors.Join(err, w.files[name].Close())
	}
	return err
}
