// Package jsonl reads and writes JSON lines: a JSON object on each line.
//
// Rows are Go structs, with the tags of package json and a few more options:
//
//	ID     int64           `json:"id"`
//	Price  *float64        `json:"price"`                       // may be null or absent
//	Note   string          `json:"note,omitempty"`              // so may this, which stands for ""
//	At     time.Time       `json:"at"`                          // as in RFC 3339 or SQL
//	Seen   time.Time       `row:"seen,timestamp(millisecond)"`  // or a number of that unit
//	Amount decimal.Decimal `json:"amount"`
//
// Unlike in package json, a key that is null or absent is an error unless its field
// can be nil or its tag allows that. The page docs/rows.md has all the options.
package jsonl

import (
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// Input reads each line as a value of type T, and skips the keys that T lacks and
// lines that are blank. Files are split and decompressed as by [format.Text].
type Input[T any] struct {
	// Where, if set, says which rows to read.
	Where where.All
	// MaxBad is the share of the job's lines that may be bad, such as 0.001. They are
	// counted, and kept in the folder _bad of the output. By default one fails the job.
	MaxBad float64
}

// Splits implements [format.Input].
func (in Input[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	shape, _, err := rowio.Describe[T](env, row.JSONLines, in.Where)
	if err != nil {
		return nil, err
	}
	if _, err := compile(shape); err != nil {
		return nil, err
	}
	if err := rowio.CheckShare(in.MaxBad); err != nil {
		return nil, err
	}
	splits, err := format.Text{}.Splits(env, paths)
	if in.MaxBad > 0 {
		rowio.KeepUncut(splits)
	}
	if err != nil || shape.Target().Class != row.GoStruct {
		return splits, err
	}
	return splits, survey(env, shape.Target(), splits)
}

// Open implements [format.Input].
func (in Input[T]) Open(env *task.Env, s split.Split) (format.Reader[writable.Null, T], error) {
	shape, filter, err := rowio.Describe[T](env, row.JSONLines, in.Where)
	if err != nil {
		return nil, err
	}
	decode, err := compile(shape)
	if err != nil {
		return nil, err
	}
	lines, err := format.Text{}.Open(env, s)
	if err != nil {
		return nil, err
	}
	return &reader[T]{
		lines:  lines,
		path:   s.Path,
		decode: decode,
		filter: filter,
		bad:    rowio.NewBad(env, s, in.MaxBad),
	}, nil
}

type reader[T any] struct {
	lines        format.Reader[int64, string]
	path         string
	decode       decoder
	filter       *row.Filter
	bad          *rowio.Bad
	scanner      scanner
	line, offset int64
	slot         T
}

func (r *reader[T]) Read() (_ writable.Null, zero T, _ error) {
	for {
		offset, text, err := r.lines.Read()
		if err != nil {
			return writable.Null{}, zero, err
		}
		r.line, r.offset = r.line+1, offset
		if !r.scanner.reset(text) {
			continue
		}
		r.slot = zero
		cause := r.scanner.whole(r.decode, unsafe.Pointer(&r.slot))
		if err := r.bad.Judge(cause, text, r.line, offset); err != nil {
			return writable.Null{}, zero, err
		}
		if cause == nil && row.Keeps(r.filter, &r.slot) {
			return writable.Null{}, r.slot, nil
		}
	}
}

func (r *reader[T]) Progress() float64         { return r.lines.Progress() }
func (r *reader[T]) Location() (string, int64) { return r.path, r.offset }
func (r *reader[T]) Close() error              { return errors.Join(r.bad.Close(), r.lines.Close()) }

// Output writes each value as a line, in files that end in ".jsonl" and the codec's suffix.
type Output[T any] struct {
	// Codec is as in [format.TextOutput].
	Codec *codec.Codec
}

func (Output[T]) plan(env *task.Env) (*rowio.Output, error) {
	shape, root, err := rowio.Columns[T](env, row.JSONLines)
	if err != nil {
		return nil, err
	}
	if _, err := compile(shape); err != nil {
		return nil, fmt.Errorf("%v cannot be written as JSON: %w", shape.Type, err)
	}
	return rowio.NewOutput(root, shape, 128<<10, func(w io.Writer) rowio.Encoder {
		return &encoder{out: w, row: root.Type}
	})
}

// Check implements [format.Checker].
func (out Output[T]) Check(env *task.Env, dir string) error {
	if _, err := out.plan(env); err != nil {
		return err
	}
	return format.TextOutput[string, string]{Codec: out.Codec}.Check(env, dir)
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, path string) (format.Writer[writable.Null, T], error) {
	plan, err := out.plan(env)
	if err != nil {
		return nil, err
	}
	if out.Codec != nil {
		c := env.Conf().Clone()
		settings.Compress.Set(c, true)
		settings.OutputCodec.Set(c, out.Codec.Class())
		env = env.WithConf(c)
	}
	file, err := format.Create(env, path+".jsonl")
	if err != nil {
		return nil, err
	}
	return rowio.NewWriter[T](file, plan), nil
}

type encoder struct {
	out  io.Writer
	row  *row.Type
	text []byte
}

func (e *encoder) Write(v *row.Vector) error {
	e.text = e.text[:0]
	for range v.Len {
		e.text = append(row.Exchanged.AppendJSON(e.text, e.row, v), '\n')
	}
	_, err := e.out.Write(e.text)
	return err
}

func (e *encoder) Close() error { return nil }
