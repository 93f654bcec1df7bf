// Package parquet reads and writes Parquet files.
//
// Rows are Go structs. A tag names a field's column, and may add options:
//
//	ID    int64     `parquet:"id"`
//	Price *float64  `parquet:"price"`                     // may be null
//	Note  string    `parquet:"note,optional"`             // null and "" stand for each other
//	Items []int32   `parquet:"items,list"`                // a standard LIST
//	At    time.Time `parquet:"at,timestamp(microsecond)"` // or millisecond
//	Day   int32     `parquet:"day,date"`                  // days since 1970
//	Cents int64     `parquet:"amount,decimal(2:18)"`      // scale:precision
//	Shop  string    `parquet:"shop,dict"`                 // written with a dictionary
//	Local int       `parquet:"-"`
//
// A struct within it is a group, and a map is a MAP.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/parquet-go/parquet-go"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/parquetfile"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

const batchSize = 256

// Input reads each row as a value of the struct type T, and reads only the
// columns that T names. A column that the file lacks is an error, and so is a
// null, unless the field is a pointer or is tagged optional. A null list or map
// reads as an empty one.
//
// A row group belongs to the split that holds its middle.
type Input[T any] struct{}

// rescue turns the library's panics, on an odd type or a damaged file, into errors.
func rescue(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("%v", p)
	}
}

func schemaOf[T any]() (s *parquet.Schema, err error) {
	if t := reflect.TypeFor[T](); t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a Parquet row must be a struct, not %v", t)
	}
	defer rescue(&err)
	if s = parquet.SchemaOf(new(T)); len(s.Columns()) == 0 {
		return nil, fmt.Errorf("%v has no exported fields to be Parquet columns", reflect.TypeFor[T]())
	}
	return s, nil
}

// Splits implements [format.Input].
func (Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if _, err := schemaOf[T](); err != nil {
		return nil, err
	}
	return split.Files{}.Splits(env, paths)
}

// Open implements [format.Input].
func (Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	info, err := env.FS().Stat(env.Context(), s.Path)
	if err != nil {
		return nil, err
	}
	file, err := env.FS().Open(env.Context(), s.Path)
	if err != nil {
		return nil, err
	}
	r := &reader[T]{file: file, path: s.Path}
	if err := r.plan(info.Size, s); err != nil {
		file.Close()
		return nil, fmt.Errorf("read %s: %w", s.Path, err)
	}
	return r, nil
}

type reader[T any] struct {
	file        fsys.File
	path        string
	schema      []meta.SchemaElement
	groups      []meta.RowGroup // those not yet begun
	convert     *conversion
	rows        parquet.Rows
	raw         [batchSize]parquet.Row
	at, left    int64 // the offset of rows, and how many it still owes
	batch       []T
	done, total int64
}

// plan finds the row groups of a split, and how to convert their rows.
func (r *reader[T]) plan(size int64, s split.Split) (err error) {
	defer rescue(&err)
	footer, err := parquetfile.ReadFooter(r.file, size)
	if err != nil {
		return err
	}
	empty, err := parquetfile.Open(r.file, footer.Schema)
	if err != nil {
		return fmt.Errorf("the Parquet footer that ends at byte %d is damaged: %w", size, err)
	}
	wanted, err := schemaOf[T]()
	if err != nil {
		return err
	}
	r.schema = footer.Schema
	for _, g := range footer.RowGroups {
		var length int64
		for _, c := range g.Columns {
			length += c.MetaData.TotalCompressedSize
		}
		middle := min(parquetfile.ChunkStart(&g.Columns[0].MetaData)+length/2, size-1)
		if s.Start <= middle && middle < s.Start+s.Length {
			r.groups, r.total = append(r.groups, g), r.total+g.NumRows
		}
	}
	r.convert, err = newConversion(reflect.TypeFor[T](), wanted, empty)
	return err
}

func (r *reader[T]) Read() (_ writable.Null, row T, err error) {
	for len(r.batch) == 0 {
		if r.left == 0 && len(r.groups) == 0 {
			return writable.Null{}, row, io.EOF
		}
		if err := r.readBatch(); err != nil {
			return writable.Null{}, row, fmt.Errorf("read %s: the Parquet row group at byte %d: %w", r.path, r.at, err)
		}
	}
	row, r.batch = r.batch[0], r.batch[1:]
	r.done++
	return writable.Null{}, row, nil
}

func (r *reader[T]) readBatch() (err error) {
	defer rescue(&err)
	if r.left == 0 {
		if err := r.closeRows(); err != nil {
			return err
		}
		g := r.groups[0]
		r.groups, r.at, r.left = r.groups[1:], parquetfile.ChunkStart(&g.Columns[0].MetaData), g.NumRows
		f, err := parquetfile.Open(r.file, r.schema, g)
		if err != nil {
			return err
		}
		r.rows = r.convert.open(f.RowGroups()[0])
	}
	n, err := r.rows.ReadRows(r.raw[:min(r.left, batchSize)])
	if err != nil && err != io.EOF {
		return err
	} else if n == 0 {
		return fmt.Errorf("%d rows are missing: %w", r.left, io.ErrUnexpectedEOF)
	}
	if err := r.convert.apply(r.raw[:n]); err != nil {
		return err
	}
	batch := make([]T, n) // The library would reuse the slices in old rows.
	for i := range batch {
		if err := r.convert.Schema().Reconstruct(&batch[i], r.raw[i]); err != nil {
			return err
		}
	}
	r.batch, r.left = batch, r.left-int64(n)
	return nil
}

func (r *reader[T]) closeRows() (err error) {
	defer rescue(&err)
	rows := r.rows
	r.rows = nil
	if rows == nil {
		return nil
	}
	return rows.Close()
}

func (r *reader[T]) Progress() float64         { return float64(r.done) / float64(max(r.total, 1)) }
func (r *reader[T]) Location() (string, int64) { return r.path, r.at }
func (r *reader[T]) Close() error              { return errors.Join(r.closeRows(), r.file.Close()) }
