// Package avro reads and writes Avro container files.
//
// Records are Go structs whose fields are named by `avro:"name"` tags, as
// package github.com/twmb/avro describes. A pointer is a union with null. With
// the type any or map[string]any, records follow the schema alone.
package avro

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/avrofile"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each record as a value of type T. Fields that T lacks are
// skipped. A field that the file lacks is an error, unless it is a pointer.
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

// checkFields reports a field of t that decoding would quietly leave zero.
func checkFields(t reflect.Type, written *avro.SchemaNode) error {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if written = element(written); written.Type != "record" || t.Kind() != reflect.Struct {
		return nil
	}
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("avro"), ",")
		var err error
		switch {
		case f.Anonymous && name == "" || slices.Contains(strings.Split(options, ","), "inline"):
			err = checkFields(f.Type, written)
		case f.IsExported() && name != "-":
			err = checkField(cmp.Or(name, f.Name), f.Type, written)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkField(name string, t reflect.Type, record *avro.SchemaNode) error {
	var names []string
	for _, f := range record.Fields {
		if names = append(names, f.Name); f.Name == name {
			return checkFields(t, &f.Type)
		}
	}
	if i := slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, name) }); i >= 0 {
		return fmt.Errorf("the Avro record %s has no field %s: tag the Go field `avro:%q`", record.Name, name, names[i])
	}
	if t.Kind() != reflect.Pointer {
		return fmt.Errorf("the Avro record %s has no field %s, only %s: correct the tag, use a pointer, or give a Schema with a default",
			record.Name, name, strings.Join(names, ", "))
	}
	return nil
}

// element looks through arrays, maps and unions with null.
func element(n *avro.SchemaNode) *avro.SchemaNode {
	switch {
	case n.Type == "array":
		return element(n.Items)
	case n.Type == "map":
		return element(n.Values)
	case len(n.Branches) == 2 && n.Branches[0].Type == "null":
		return element(&n.Branches[1])
	case len(n.Branches) == 2 && n.Branches[1].Type == "null":
		return element(&n.Branches[0])
	}
	return n
}

type reader[T any] struct {
	file    io.Closer
	split   split.Split
	records *avrofile.Reader
	schema  *avro.Schema
	options []avro.Opt
	slot    T
}

func (r *reader[T]) Read() (_ writable.Null, zero T, err error) {
	r.slot = zero
	if _, err = r.records.Decode(r.schema, &r.slot, r.options...); err != nil && err != io.EOF {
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
