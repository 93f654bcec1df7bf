// Package parquet reads and writes Parquet files.
//
// Rows are Go structs whose fields are named by `parquet:"name"` tags, as
// package github.com/parquet-go/parquet-go describes. A pointer is an optional
// column, and a slice needs the tag's "list" option to be a standard LIST.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/parquet-go/parquet-go"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/carve"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

const batchSize = 256

// Input reads each row as a value of the struct type T, and reads only the
// columns that T names. A column that the file lacks is an error, unless its
// field is a pointer. A null reads as zero, or as 1970, into a field that is not one.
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
	if err := r.readFooter(info.Size, s); err != nil {
		file.Close()
		return nil, fmt.Errorf("read %s: %w", s.Path, err)
	}
	return r, nil
}

type group struct {
	parquet.RowGroup
	offset int64
}

type reader[T any] struct {
	file        fsys.File
	path        string
	groups      []group // those not yet begun
	convert     *conversion
	rows        parquet.Rows
	raw         [batchSize]parquet.Row
	at, left    int64 // the offset of rows, and how many it still owes
	batch       []T
	done, total int64
}

func (r *reader[T]) readFooter(size int64, s split.Split) (err error) {
	defer rescue(&err)
	head := make([]byte, min(size, 16))
	if _, err := io.ReadFull(io.NewSectionReader(r.file, 0, size), head); err != nil {
		return err
	}
	if string(head[:min(len(head), 4)]) == "PARE" {
		return errors.New("encrypted Parquet files are not supported")
	} else if carve.Kind(string(head)) != "Parquet" {
		return errors.New("not a Parquet file: " + carve.Describe(string(head)))
	}
	f, err := parquet.OpenFile(r.file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(256<<10))
	if err != nil {
		return fmt.Errorf("the Parquet footer that ends at byte %d is damaged or cut off: %w", size, err)
	}
	wanted, err := schemaOf[T]()
	if err != nil {
		return err
	}
	if r.convert, err = newConversion(reflect.TypeFor[T](), wanted, f.Schema()); err != nil {
		return err
	}
	var rows int64
	for i, g := range f.RowGroups() {
		var start, length int64
		for n, column := range f.Metadata().RowGroups[i].Columns {
			m := column.MetaData
			if n == 0 {
				start = m.DataPageOffset
			}
			if 0 < m.DictionaryPageOffset && m.DictionaryPageOffset < start {
				start = m.DictionaryPageOffset
			}
			length += m.TotalCompressedSize
		}
		if start < 0 || length < 0 || start > size-length || g.NumRows() < 0 {
			return fmt.Errorf("the Parquet footer puts row group %d outside the file", i)
		}
		if rows += g.NumRows(); s.Start <= start+length/2 && start+length/2 < s.Start+s.Length {
			r.groups, r.total = append(r.groups, group{g, start}), r.total+g.NumRows()
		}
	}
	if rows != f.NumRows() {
		return fmt.Errorf("the Parquet footer counts %d rows, and its row groups %d", f.NumRows(), rows)
	}
	return nil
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
		r.groups, r.at, r.left = r.groups[1:], g.offset, g.NumRows()
		if r.left == 0 {
			return nil
		}
		r.rows = r.convert.open(g.RowGroup)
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
	if r.rows = nil; rows == nil {
		return nil
	}
	return rows.Close()
}

func (r *reader[T]) Progress() float64         { return float64(r.done) / float64(max(r.total, 1)) }
func (r *reader[T]) Location() (string, int64) { return r.path, r.at }
func (r *reader[T]) Close() error              { return errors.Join(r.closeRows(), r.file.Close()) }
