// Package avro reads and writes Avro container files.
//
// Records are Go structs. A tag names a field, and may add options:
//
//	ID     int64           `avro:"id"`
//	Price  *float64        `avro:"price"`                // a union with null
//	Note   string          `avro:"note,omitzero"`        // in such a union, null and "" stand for each other
//	At     time.Time       `avro:"at,timestamp-millis"`  // microseconds if no unit is named
//	Day    date.Date       `avro:"day"`
//	Amount decimal.Decimal `avro:"amount,decimal(18,2)"` // only writing needs the option
//	Local  int             `avro:"-"`
//
// A struct within it is a record, a slice an array, and a map a map. With the type
// any or map[string]any, records follow the schema alone. The page docs/rows.md has
// all the options, and the Go types that each field fits.
package avro

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/avrofile"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each record as a value of type T, and skips the fields that T lacks. A
// value arrives exactly, or is an error. So is a null, unless its field can be nil or
// is tagged omitzero or optional.
type Input[T any] struct {
	// Schema, if set, is the reader's schema as JSON. Each file is then
	// resolved against it by Avro's rules, with their defaults and aliases.
	Schema string
	// Where, if set, says which records to read.
	Where where.All
}

func (in Input[T]) rows() (rowio.Input[T], error) {
	var wanted *avrofile.Schema
	if in.Schema != "" {
		var err error
		if wanted, err = avrofile.Parse(in.Schema); err != nil {
			return rowio.Input[T]{}, fmt.Errorf("the reader's Avro schema: %w", err)
		}
	}
	open := func(file fsys.File, _ int64, _ *row.Shape) (row.File, error) {
		r, err := avrofile.Open(file)
		if err == nil && wanted != nil {
			err = r.Resolve(wanted)
		}
		return r, err
	}
	isData := func(path string) bool { return !strings.HasSuffix(path, ".avsc") }
	return rowio.Input[T]{Format: row.Avro, OpenFile: open, Where: in.Where, Takes: isData}, nil
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	rows, err := in.rows()
	if err != nil {
		return nil, err
	}
	return rows.Splits(env, paths)
}

// Open implements [format.Input].
func (in Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	rows, err := in.rows()
	if err != nil {
		return nil, err
	}
	r, err := rows.Open(env, s)
	if err != nil {
		return nil, err
	}
	return r, nil
}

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
	return cmp.Or(out.Codec, avrofile.CodecName(env.Conf()))
}

func (out Output[T]) schema(shape *row.Shape) (*avrofile.Schema, error) {
	if out.Schema != "" {
		return avrofile.Parse(out.Schema)
	}
	root, err := row.Derive(shape)
	if err != nil {
		return nil, err
	}
	return avrofile.SchemaOf(root.Type)
}

func (out Output[T]) plan(env *task.Env) (*rowio.Output, error) {
	shape, err := rowio.ShapeOf[T](env, row.Avro)
	if err != nil {
		return nil, err
	}
	schema, err := out.schema(shape)
	if err != nil {
		return nil, fmt.Errorf("the output's Avro schema: %w", err)
	}
	codec, err := avrofile.Codec(strings.ToLower(strings.TrimSpace(out.codecName(env))))
	if err != nil {
		return nil, err
	}
	return rowio.NewOutput(schema.Root(), shape, 64<<10, func(w io.Writer) rowio.Encoder {
		return avrofile.NewWriter(w, schema, codec)
	})
}

// Check implements [format.Checker].
func (out Output[T]) Check(env *task.Env, dir string) error {
	if err := format.NeedFolder(dir); err != nil {
		return err
	}
	_, err := out.plan(env)
	return err
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	plan, err := out.plan(env)
	if err != nil {
		return nil, err
	}
	file, err := env.FS().Create(env.Context(), path+".avro")
	if err != nil {
		return nil, err
	}
	return rowio.NewWriter[T](file, plan), nil
}
