package rowio

import (
	"fmt"
	"io"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// A Reader yields the rows of a split. It is a format.Reader and a format.Locator.
type Reader[T any] struct {
	env     *task.Env
	file    fsys.File
	path    string
	plan    *row.Plan
	filter  *row.Filter
	scanner row.Scanner // nil for an empty file

	vector row.Vector
	// rows is used again for each batch, but nothing that a row points to is.
	rows []T
	kept []int32 // the rows that the filter keeps
	next int     // in kept
}

// Read returns the next row.
func (r *Reader[T]) Read() (writable.Null, T, error) {
	next, err := r.ReadRow()
	if err != nil {
		return writable.Null{}, *new(T), err
	}
	return writable.Null{}, *next, nil
}

// ReadRow returns the next row in its place, where it is good until the next call.
func (r *Reader[T]) ReadRow() (*T, error) {
	for r.next == len(r.kept) {
		if err := r.readBatch(); err != nil {
			return nil, err
		}
	}
	r.next++
	return &r.rows[r.kept[r.next-1]], nil
}

func (r *Reader[T]) readBatch() error {
	if r.scanner == nil {
		return io.EOF
	}
	r.vector.Reset()
	err := r.scanner.Next(&r.vector)
	if err == io.EOF {
		return err
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", r.path, err)
	}
	r.rows = r.rows[:0]
	clear(row.Extend(&r.rows, r.vector.Len))
	if err := row.Fill(r.plan, &r.vector, r.rows); err != nil {
		return fmt.Errorf("read %s: the rows at byte %d: %w", r.path, r.position().Offset, err)
	}
	r.kept, r.next = row.Keep(r.filter, r.rows, r.kept), 0
	if len(r.kept) > 0 {
		return nil
	}
	r.env.Progress() // The mapper may see no row for a long time.
	return r.env.Context().Err()
}

func (r *Reader[T]) position() row.Position {
	if r.scanner == nil {
		return row.Position{Progress: 1}
	}
	return r.scanner.Position()
}

// Progress returns the share of the split that has been read.
func (r *Reader[T]) Progress() float64 { return r.position().Progress }

// Location returns where the latest row's group began.
func (r *Reader[T]) Location() (string, int64) { return r.path, r.position().Offset }

// Close closes the file.
func (r *Reader[T]) Close() error {
	if skipped := r.position().Skipped; skipped > 0 {
		r.env.Counter(meter.Group, RowsSkipped).Add(skipped)
	}
	r.scanner = nil
	return r.file.Close()
}
