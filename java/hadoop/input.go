package hadoop

import (
	"errors"
	"io"
	"sync"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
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
	// Format reads the splits, unless NewReader or OldReader is set.
	Format    format.Input[K, V]
	NewReader func(split.Split, *task.Env) RecordReader[K, V]
	// OldReader opens a split in the old API's way. It returns functions that read a
	// record, if there is one, and that close the split.
	OldReader func(split.Split, *task.Env, Reporter) (next func() (K, V, bool), done func())
	// GetSplits, if set, lists and cuts the input itself.
	GetSplits func(*task.Env) []split.Split
	// Splittable says whether a file may be cut. By default any may, or with a
	// Format, any that is not compressed.
	Splittable func(*task.Env, string) bool
	// Filter, if set, says which files to take.
	Filter func(string) bool
	// Combining, if set, makes it a subclass of CombineFileInputFormat.
	Combining *Combining
}

// Splits implements [format.Input].
func (in Input[K, V]) Splits(env *task.Env, paths []string) (splits []split.Split, err error) {
	if in.GetSplits != nil {
		if e := java.Try(func() { splits = in.GetSplits(env) }, "Exception"); e != nil {
			return nil, e
		}
		return splits, nil
	}
	if in.Combining != nil {
		return in.combinedSplits(env, paths)
	}
	return split.Files{Filter: in.Filter, Whole: func(path string) bool {
		if in.Splittable != nil {
			return !in.Splittable(env, path)
		}
		return in.Format != nil && codec.ForPath(path) != nil
	}}.Splits(env, paths)
}

// Open implements [format.Input].
func (in Input[K, V]) Open(env *task.Env, s split.Split) (format.Reader[K, V], error) {
	if in.OldReader != nil {
		opening.Store(env.Conf(), env)
		defer opening.Delete(env.Conf())
		next, done := in.OldReader(s, env, splitReporter{env, s})
		return oldReader[K, V]{next, done}, nil
	}
	if in.NewReader == nil && in.Combining != nil {
		return format.Combined[K, V]{Input: in.Format}.Open(env, s)
	}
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

// opening holds the task of each configuration that an old-API reader is being made
// with, for that API passes on nothing else.
var opening sync.Map

type splitReporter struct {
	*task.Env
	split split.Split
}

func (r splitReporter) Split() split.Split { return r.split }

type oldReader[K, V any] struct {
	next func() (K, V, bool)
	done func()
}

func (r oldReader[K, V]) Read() (K, V, error) {
	key, value, ok := r.next()
	if !ok {
		return key, value, io.EOF
	}
	return key, value, nil
}

func (oldReader[K, V]) Progress() float64 { return 0 }

func (r oldReader[K, V]) Close() error {
	r.done()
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

// OpenLines is the old API's constructor, for use inside [Input.OldReader].
func OpenLines(c *conf.Config, s split.Split) *LineRecordReader {
	env, ok := opening.Load(c)
	if !ok {
		panic("hadoop: OpenLines needs the configuration that getRecordReader was given, " +
			"and must be called before that returns")
	}
	r := new(LineRecordReader)
	r.Initialize(s, env.(*task.Env))
	return r
}

// Next is the old API's next: it reads a line and its offset, and reports whether there was one.
func (r *LineRecordReader) Next(offset *int64, line *string) bool {
	if !r.NextKeyValue() {
		return false
	}
	*offset, *line = r.offset, r.line
	return true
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
