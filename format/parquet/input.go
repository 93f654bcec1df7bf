// Package parquet reads and writes Parquet files.
//
// Rows are Go structs. A tag names a field's column, and may add options:
//
//	ID     int64           `parquet:"id"`
//	Price  *float64        `parquet:"price"`                     // may be null
//	Note   string          `parquet:"note,optional"`             // null and "" stand for each other
//	Items  []int32         `parquet:"items"`                     // a LIST
//	At     time.Time       `parquet:"at,timestamp(millisecond)"` // microseconds if no unit is named
//	Day    date.Date       `parquet:"day"`
//	Amount decimal.Decimal `parquet:"amount,decimal(18,2)"`      // only writing needs the option
//	Local  int             `parquet:"-"`
//
// A struct within it is a group, and a map is a MAP. The page docs/rows.md has all
// the options, and the Go types that each column fits.
package parquet

import (
	"errors"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/parquetfile"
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
// A row group belongs to the split that holds its middle.
type Input[T any] struct {
	// Where, if set, says which rows to read.
	Where where.All
}

func (in Input[T]) rows() rowio.Input[T] {
	return rowio.Input[T]{Format: row.Parquet, Where: in.Where, OpenFile: openFile}
}

func openFile(file fsys.File, size int64, s *row.Shape) (row.File, error) {
	if class := s.Target().Class; class < row.GoLine {
		return nil, errors.New("a Parquet row must be a struct")
	}
	return parquetfile.Open(file, size)
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if err := settings.Refuse(env.Conf(), settings.ParquetFilter); err != nil {
		return nil, err
	}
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
