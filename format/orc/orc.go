// Package orc reads and writes ORC files.
//
// Rows are Go structs. A tag names a field's column, and may add options:
//
//	ID     int64           `orc:"id"`
//	Price  *float64        `orc:"price"`                // may be null
//	Note   string          `orc:"note,optional"`        // null and "" stand for each other
//	Items  []int32         `orc:"items"`                // an array
//	At     time.Time       `orc:"at"`
//	Day    date.Date       `orc:"day"`
//	Amount decimal.Decimal `orc:"amount,decimal(18,2)"` // only writing needs the option
//	Local  int             `orc:"-"`
//
// The page docs/rows.md has all the options, and the Go types that each column fits.
package orc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/orcfile"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each row as a value of the struct type T, and reads only the columns
// that T names. A value arrives exactly, or is an error. So is a null, unless its
// field can be nil or is tagged optional.
//
// A stripe belongs to the split that holds its middle.
type Input[T any] struct {
	// Where, if set, says which rows to read.
	Where where.All
	// Columns has the names of a table's columns, in order, for files in which Hive
	// called them _col0, _col1 and so on. The default is the names of T's fields, if
	// it has one for each column and none has such a name itself.
	Columns []string
}

func (in Input[T]) rows() rowio.Input[T] {
	return rowio.Input[T]{Format: row.ORC, Where: in.Where, OpenFile: in.openFile}
}

func (in Input[T]) openFile(file fsys.File, size int64, s *row.Shape) (row.File, error) {
	f, err := orcfile.Open(file, size)
	switch {
	case err != nil:
		return nil, err
	case f.IsTransactional():
		return nil, errors.New("the file is part of a transactional Hive table: have Hive copy it to one that is not")
	case !f.IsPositional():
		return f, nil
	case in.Columns != nil || s.Target().Class != row.GoStruct:
		f.Rename(in.Columns)
		return f, nil
	}
	var names []string
	for _, m := range s.Target().Fields {
		names = append(names, m.Name)
	}
	switch columns := len(f.Root().Type.Fields); {
	case slices.ContainsFunc(names, orcfile.Positional.MatchString):
	case len(names) < columns:
		return nil, fmt.Errorf("its %d columns are named only by their places, and %v has %d fields: "+
			"list the table's columns in the input's Columns, or use tags such as `orc:\"_col0\"`", columns, s.Type, len(names))
	default:
		f.Rename(names)
	}
	return f, nil
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	return in.rows().Splits(env, paths)
}

// Open implements [format.Input].
func (in Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	r, err := in.rows().Open(env, s)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Output writes each value of the struct type T as a row, in files that end in ".orc".
// It holds a stripe in memory.
type Output[T any] struct {
	// Schema is the rows' type in Hive's notation, such as
	// "struct<id:bigint,code:char(3)>". The default is derived from T. Only a Schema can
	// ask for char, varchar, uniontype and timestamp with local time zone.
	Schema string
	// Codec is none, zlib, snappy, lzo, lz4, zstd or brotli. The default is
	// orc.compress, or snappy.
	Codec string
	// StripeSize is the size in bytes at which a stripe ends. The default is
	// orc.stripe.size, or 64 MiB.
	StripeSize int64
	// Version is "0.12", or "0.11" for the oldest readers. The default is
	// orc.write.format, or "0.12".
	Version string
}

func (out Output[T]) layout(shape *row.Shape) (*orcfile.Layout, error) {
	if out.Schema != "" {
		return orcfile.ParseLayout(out.Schema)
	}
	root, err := row.Derive(shape)
	if err != nil {
		return nil, err
	}
	return orcfile.NewLayout(root.Type)
}

func (out Output[T]) options(env *task.Env) (o orcfile.Options, err error) {
	if o.Codec, err = orcfile.CodecNamed(cmp.Or(out.Codec, settings.ORCCodec.Get(env.Conf()))); err != nil {
		return o, err
	}
	version := cmp.Or(out.Version, settings.ORCVersion.Get(env.Conf()))
	if version != "0.11" && version != "0.12" {
		return o, fmt.Errorf("ORC's version %q cannot be written: use 0.12 or 0.11", version)
	}
	size, err := settings.ORCStripeSize.Read(env.Conf())
	o.StripeSize, o.Old = cmp.Or(out.StripeSize, size), version == "0.11"
	return o, err
}

func (out Output[T]) plan(env *task.Env) (*rowio.Output, error) {
	shape, err := rowio.ShapeOf[T](env, row.ORC)
	if err != nil {
		return nil, err
	}
	layout, err := out.layout(shape)
	if err != nil {
		return nil, err
	}
	options, err := out.options(env)
	if err != nil {
		return nil, err
	}
	return rowio.NewOutput(layout.Root(), shape, options.StripeSize, func(w io.Writer) rowio.Encoder {
		return orcfile.NewWriter(w, layout, options)
	})
}

// Check implements [format.Checker].
func (out Output[T]) Check(env *task.Env, dir string) error {
	if err := format.NeedFolder(dir); err != nil {
		return err
	}
	if err := settings.Refuse(env.Conf(), settings.ORCEncrypt); err != nil {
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
	file, err := env.FS().Create(env.Context(), path+".orc")
	if err != nil {
		return nil, err
	}
	return rowio.NewWriter[T](file, plan), nil
}
