package table

import (
	"io"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// lineOutput writes Hive's delimited text or its JSON, as the metastore describes it.
type lineOutput[T any] struct{ hive.Layout }

func (out lineOutput[T]) plan(env *task.Env) (*rowio.Output, error) {
	const batchSize = 128 << 10
	shape, err := rowio.ShapeOf[T](env, out.Kind.Format())
	if err != nil {
		return nil, err
	}
	root, err := hive.Row(out.Columns)
	if err != nil {
		return nil, err
	}
	return rowio.NewOutput(row.Field{Type: root}, shape, batchSize, func(w io.Writer) rowio.Encoder {
		return &lineEncoder{out: w, layout: out.Layout, root: root, text: out.AppendHeader(nil)}
	})
}

func (out lineOutput[T]) Check(env *task.Env, dir string) error {
	if _, err := out.plan(env); err != nil {
		return err
	}
	return format.TextOutput[string, string]{}.Check(env, dir)
}

func (out lineOutput[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	plan, err := out.plan(env)
	if err != nil {
		return nil, err
	}
	file, err := format.Create(env, path)
	if err != nil {
		return nil, err
	}
	return rowio.NewWriter[T](file, plan), nil
}

type lineEncoder struct {
	out    io.Writer
	layout hive.Layout
	root   *row.Type
	text   []byte // not yet written
}

func (e *lineEncoder) Write(v *row.Vector) (err error) {
	for range v.Len {
		if e.text, err = e.layout.AppendLine(e.text, e.root, v); err != nil {
			return err
		}
	}
	_, err = e.out.Write(e.text)
	e.text = e.text[:0]
	return err
}

func (e *lineEncoder) Close() error { return nil }
