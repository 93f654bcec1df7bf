package avro

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// The settings that hold a job's schemas.
const (
	InputSchema  = "gomr.migrated.avro.input"
	OutputSchema = "gomr.migrated.avro.output"
)

// schemaIn returns the schema in one of those settings, or else in Avro's own for it, of which gomr warns.
func schemaIn(env *task.Env, key string) (string, bool) {
	if text, ok := env.Conf().Raw(key); ok {
		return text, true
	}
	return env.Conf().Raw("avro.schema." + java.SimpleName(key) + ".key")
}

// Input is AvroKeyInputFormat. It refills one record, as Java does.
type Input struct{}

// Splits implements [format.Input].
func (Input) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	return split.Files{}.Splits(env, paths)
}

// Open implements [format.Input].
func (Input) Open(env *task.Env, s split.Split) (format.Reader[*Wrapper[*Record], writable.Null], error) {
	file, err := env.FS().Open(env.Context(), s.Path)
	if err != nil {
		return nil, err
	}
	blocks, err := avrofile.Open(file)
	if err == nil {
		err = blocks.Restrict(s.Start, s.Start+s.Length)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", s.Path, err), file.Close())
	}
	r := &reader{Closer: file, blocks: blocks, written: parse(blocks.SchemaText()), key: new(Wrapper[*Record])}
	r.wanted = r.written
	if text, ok := schemaIn(env, InputSchema); ok {
		r.wanted = Parse(text)
	}
	return r, nil
}

type reader struct {
	io.Closer
	blocks          *avrofile.Reader
	written, wanted *Schema
	key             *Wrapper[*Record]
}

func (r *reader) Read() (*Wrapper[*Record], writable.Null, error) {
	err := r.blocks.Datum(func(d avrofile.Datum) {
		r.key.Datum = java.Cast[*Record](decoder{d}.read(r.written, r.wanted, java.Widen[any](r.key.Datum)))
	})
	return r.key, writable.Null{}, err
}

func (r *reader) Progress() float64 { return r.blocks.Position().Progress }

// Output is AvroKeyOutputFormat: it writes the datum of each key, and no value.
type Output[K interface{ Any() any }, V any] struct{}

// Check implements [format.Checker].
func (Output[K, V]) Check(env *task.Env, dir string) error {
	if _, ok := schemaIn(env, OutputSchema); !ok {
		return errors.New("AvroKeyOutputFormat requires an output schema; call AvroJob.setOutputKeySchema")
	}
	return format.NeedFolder(dir)
}

// Create implements [format.Output].
func (Output[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	text, _ := schemaIn(env, OutputSchema)
	schema, err := avrofile.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the output's Avro schema: %w", err)
	}
	codec, err := avrofile.Codec(avrofile.CodecName(env.Conf()))
	if err != nil {
		return nil, err
	}
	file, err := env.FS().Create(env.Context(), path+".avro")
	if err != nil {
		return nil, err
	}
	return &writer[K, V]{file: file, blocks: avrofile.NewWriter(file, schema, codec), schema: parse(text)}, nil
}

type writer[K interface{ Any() any }, V any] struct {
	file   io.Closer
	blocks *avrofile.Writer
	schema *Schema
	record []byte
}

func (w *writer[K, V]) Write(key K, _ V) error {
	v := key.Any()
	if p := reflect.ValueOf(v); p.Kind() == reflect.Pointer && p.IsNil() {
		v = nil
	} else if p.Kind() == reflect.Pointer && p.Elem().Kind() != reflect.Struct { // a string or a number that may be null
		v = p.Elem().Interface()
	}
	if e := java.Try(func() { w.record = w.schema.appendValue(w.record[:0], v) }, "RuntimeException"); e != nil {
		return fmt.Errorf("%s does not fit the Avro schema %s: %w", show(v), w.schema.Name, e)
	}
	return w.blocks.Append(w.record)
}

func (w *writer[K, V]) Close() error { return errors.Join(w.blocks.Close(), w.file.Close()) }
