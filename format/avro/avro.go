// Package avro reads and writes Avro container files.
//
// Records are Go structs. A tag names a field, and may add options:
//
//	ID    int64     `avro:"id"`
//	Price *float64  `avro:"price"`               // a union with null
//	Note  string    `avro:"note,omitzero"`       // in such a union, null and "" stand for each other
//	At    time.Time `avro:"at,timestamp-micros"` // or timestamp-millis, the default, or date
//	Local int       `avro:"-"`
//
// A struct within it is a record, a slice an array, and a map a map. With the
// type any or map[string]any, records follow the schema alone.
package avro

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each record as a value of type T. Fields that T lacks are
// skipped. A field that the file lacks is an error, unless it is a pointer. So
// is a null, unless its field can be nil or is tagged omitzero.
type Input[T any] struct {
	// Schema, if set, is the reader's schema as JSON. Each file is then
	// resolved against it by Avro's rules, with their defaults and aliases.
	Schema string
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if in.Schema != "" {
		if _, err := avro.Parse(in.Schema); err != nil {
			return nil, fmt.Errorf("the reader's Avro schema: %w", err)
		}
	}
	return split.Files{Filter: func(path string) bool { return !strings.HasSuffix(path, ".avsc") }}.Splits(env, paths)
}

// Open implements [format.Input].
func (in Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	file, err := env.FS().Open(env.Context(), s.Path)
	if err != nil {
		return nil, err
	}
	r := &reader[T]{file: file, split: s, options: []avro.Opt{avro.SkipUnknown()}}
	if r.records, err = avrofile.NewReader(file); err != nil {
		file.Close()
		return nil, fmt.Errorf("read %s: %w", s.Path, err)
	}
	if r.schema, err = in.resolve(r.records.Schema); err == nil {
		r.nulls = newNullCheck(reflect.TypeFor[T](), r.schema.Root().ExpandReferences(), field{name: "at the top"})
		err = r.records.Restrict(file, s.Start, s.Start+s.Length)
	}
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("read %s: %w", s.Path, err)
	}
	return r, nil
}

func (in Input[T]) resolve(written *avro.Schema) (*avro.Schema, error) {
	if in.Schema != "" {
		wanted, err := avro.Parse(in.Schema)
		if err != nil {
			return nil, err
		}
		return avro.Resolve(written, wanted)
	}
	return written, checkFields(reflect.TypeFor[T](), written.Root().ExpandReferences())
}

type reader[T any] struct {
	file    io.Closer
	split   split.Split
	records *avrofile.Reader
	schema  *avro.Schema
	options []avro.Opt
	nulls   *nullCheck
	slot    T
}

func (r *reader[T]) Read() (_ writable.Null, zero T, err error) {
	r.slot = zero
	record, err := r.records.Decode(r.schema, &r.slot, r.options...)
	if err == nil && r.nulls != nil && r.nulls.suspects(reflect.ValueOf(&r.slot).Elem()) {
		var untyped any
		if _, err = r.schema.Decode(record, &untyped); err == nil {
			err = r.nulls.confirm(untyped)
		}
		if err != nil {
			err = fmt.Errorf("the Avro block at byte %d: %w", r.records.Offset(), err)
		}
	}
	if err != nil && err != io.EOF {
		err = fmt.Errorf("read %s: %w", r.split.Path, err)
	}
	return writable.Null{}, r.slot, err
}

func (r *reader[T]) Progress() float64 {
	return min(max(float64(r.records.Offset()-r.split.Start)/float64(max(r.split.Length, 1)), 0), 1)
}

func (r *reader[T]) Location() (string, int64) { return r.split.Path, r.records.Offset() }

func (r *reader[T]) Close() error { return errors.Join(r.records.Close(), r.file.Close()) }

// Output writes each value as a record, in files that end in ".avro".
type Output[T any] struct {
	// Schema is the files' schema as JSON. The default is derived from T.
	Schema string
	// Codec is null, deflate, snappy, zstandard or bzip2. The default is null,
	// or with mapreduce.output.fileoutputformat.compress it is
	// avro.output.codec, else the like of .compress.codec, else deflate.
	Codec string
}

func (out Output[T]) codecName(env *task.Env) string {
	const key = "mapreduce.output.fileoutputformat.compress"
	c := env.Conf()
	if out.Codec != "" || !c.Bool(key, false) {
		return cmp.Or(out.Codec, "null")
	}
	name := "deflate"
	for _, like := range []string{"snappy", "zstandard", "bzip2"} {
		if strings.Contains(strings.ToLower(c.Get(key+".codec", "")), like) {
			name = like
		}
	}
	return c.Get("avro.output.codec", name)
}

func (out Output[T]) newWriter(env *task.Env, w io.Writer) (*ocf.Writer, error) {
	schema, err := avro.SchemaFor[T]()
	if out.Schema != "" {
		schema, err = avro.Parse(out.Schema)
	}
	if err != nil {
		return nil, fmt.Errorf("the output's Avro schema: %w", err)
	}
	codec, err := avrofile.Codec(strings.ToLower(strings.TrimSpace(out.codecName(env))))
	if err != nil {
		return nil, err
	}
	return ocf.NewWriter(w, schema, ocf.WithCodec(codec))
}

// Check implements [format.Checker].
func (out Output[T]) Check(env *task.Env, dir string) error {
	if err := format.NeedFolder(dir); err != nil {
		return err
	}
	w, err := out.newWriter(env, io.Discard)
	if err != nil {
		return err
	}
	return w.Close()
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	file, err := env.FS().Create(env.Context(), path+".avro")
	if err != nil {
		return nil, err
	}
	w := &writer[T]{file: file, buffer: bufio.NewWriterSize(file, 128<<10)}
	if w.records, err = out.newWriter(env, w.buffer); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

type writer[T any] struct {
	file    io.Closer
	buffer  *bufio.Writer
	records *ocf.Writer
	slot    T
}

func (w *writer[T]) Write(_ writable.Null, v T) error {
	w.slot = v
	return w.records.Encode(&w.slot)
}

func (w *writer[T]) Close() error {
	return errors.Join(w.records.Close(), w.buffer.Flush(), w.file.Close())
}
