package table

import (
	"errors"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// delimited reads Hive's text, whose columns only the metastore knows.
type delimited[T any] struct {
	hive.Layout
	maxBad float64
}

func (d delimited[T]) plan(env *task.Env) (*delimitedReader[T], error) {
	shape, filter, err := rowio.Describe[T](env, hive.Delimited.Format(), nil)
	if err != nil {
		return nil, err
	}
	root, err := hive.Row(d.Columns)
	if err != nil {
		return nil, err
	}
	plan, err := row.Bind(row.Field{Type: root}, shape)
	return &delimitedReader[T]{layout: d.Layout, root: root, plan: plan, filter: filter}, err
}

func (d delimited[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if _, err := d.plan(env); err != nil {
		return nil, err
	}
	splits, err := format.Text{}.Splits(env, paths)
	if d.maxBad > 0 {
		rowio.KeepUncut(splits)
	}
	return splits, err
}

func (d delimited[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	r, err := d.plan(env)
	if err != nil {
		return nil, err
	}
	r.path, r.atHeader = s.Path, d.Text.Header && s.Start == 0
	if r.lines, err = (format.Text{}).Open(env, s); err != nil {
		return nil, err
	}
	r.bad = rowio.NewBad(env, s, d.maxBad)
	return r, nil
}

type delimitedReader[T any] struct {
	layout hive.Layout
	root   *row.Type
	plan   *row.Plan
	filter *row.Filter

	lines    format.Reader[int64, string]
	bad      *rowio.Bad
	path     string
	line     int64
	offset   int64
	atHeader bool
	vector   row.Vector
	slot     [1]T
}

func (r *delimitedReader[T]) Read() (key writable.Null, zero T, _ error) {
	for {
		offset, line, err := r.lines.Read()
		if err != nil {
			return key, zero, err
		}
		r.line++
		if r.atHeader {
			r.atHeader = false
			continue
		}
		r.offset = offset
		cause := r.decode(line)
		if err := r.bad.Judge(cause, line, r.line, offset); err != nil {
			return key, zero, err
		}
		if cause == nil && row.Keeps(r.filter, &r.slot[0]) {
			return key, r.slot[0], nil
		}
	}
}

func (r *delimitedReader[T]) decode(line string) error {
	r.vector.Reset()
	clear(r.slot[:])
	if err := r.layout.Text.AddRow(&r.vector, r.root, r.plan.Select, line, r.layout.Stored); err != nil {
		return err
	}
	return row.Fill(r.plan, &r.vector, r.slot[:])
}

func (r *delimitedReader[T]) Progress() float64         { return r.lines.Progress() }
func (r *delimitedReader[T]) Location() (string, int64) { return r.path, r.offset }
func (r *delimitedReader[T]) Close() error              { return errors.Join(r.bad.Close(), r.lines.Close()) }
