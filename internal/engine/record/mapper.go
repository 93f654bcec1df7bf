package record

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/planner"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// A Mapper is a job's inputs, and the functions that turn them into records.
type Mapper[K, V any] struct{ inputs []input[K, V] }

// An input is one format, function and list of paths, with the format's types hidden.
type input[K, V any] struct {
	planner.Input
	run func(*Task[K, V], Reading) error // reads one split
}

// A Reading is how a split is to be read.
type Reading struct {
	Tally *tally.Tally
	// Piece, if set, is the part of the Task's split to read.
	Piece *split.Split
	// Sample, if set, says whether to use the next record, and whether to read on.
	Sample func() (use, more bool)
}

// NewMapper returns a Mapper that calls f once for each split. If byRecord is set,
// f treats each record alone, so it cannot tell how the input was cut.
func NewMapper[A, B, K, V any](
	in format.Input[A, B], f func(*Task[K, V], *Records[A, B]) error, byRecord bool, paths []string,
) *Mapper[K, V] {
	run := func(t *Task[K, V], how Reading) error {
		records := &Records[A, B]{how: how, env: t.Env}
		piece := *cmp.Or(how.Piece, &t.split)
		err := failure.Guard(func() (err error) {
			if records.reader, err = in.Open(t.Env, piece); err != nil {
				return err
			}
			defer func() {
				closeErr := records.reader.Close()
				err = cmp.Or(err, closeErr)
			}()
			defer records.locate(piece)
			return f(t, records)
		})
		// The first failure is the cause: f may have tripped over its effects.
		if err = cmp.Or(t.Err(), err); err != nil {
			return &failure.InputError{Input: cmp.Or(records.place, piece.String()), Err: err}
		}
		return nil
	}
	return &Mapper[K, V]{[]input[K, V]{{planner.Input{Format: in, Paths: paths, ByRecord: byRecord}, run}}}
}

// Inputs describes the Mapper's inputs.
func (m *Mapper[K, V]) Inputs() []planner.Input {
	if m == nil {
		return nil
	}
	all := make([]planner.Input, len(m.inputs))
	for i, in := range m.inputs {
		all[i] = in.Input
	}
	return all
}

// Run reads t's split, which belongs to the input of that index.
func (m *Mapper[K, V]) Run(input int, t *Task[K, V], how Reading) error {
	return m.inputs[input].run(t, how)
}

// Append adds other's inputs to m's.
func (m *Mapper[K, V]) Append(other *Mapper[K, V]) { m.inputs = append(m.inputs, other.inputs...) }

// Wrap returns a Mapper that calls around for each split, to run m on it. If
// byRecord is set, around treats each record alone.
func Wrap[K, V, X, Y any](
	m *Mapper[K, V], byRecord bool, around func(t *Task[X, Y], run func(*Task[K, V]) error) error,
) *Mapper[X, Y] {
	outer := new(Mapper[X, Y])
	for _, in := range m.inputs {
		run := func(t *Task[X, Y], how Reading) error {
			return around(t, func(inner *Task[K, V]) error { return in.run(inner, how) })
		}
		described := planner.Input{Format: in.Format, Paths: slices.Clone(in.Paths), ByRecord: in.ByRecord && byRecord}
		outer.inputs = append(outer.inputs, input[X, Y]{described, run})
	}
	return outer
}

// Records is the records of a split. They end early if the attempt has failed.
type Records[K, V any] struct {
	how    Reading
	env    *task.Env
	reader format.Reader[K, V]
	count  int64
	ended  bool
	place  string
}

// Next returns the next record, or false after the last.
func (r *Records[K, V]) Next() (key K, value V, ok bool) {
	for use := false; !use; {
		more := true
		use = true
		if r.how.Sample != nil {
			use, more = r.how.Sample()
		}
		if !more || r.ended || r.env.Err() != nil {
			return *new(K), *new(V), false
		}
		if progress := &r.how.Tally.Progress; progress.Due() {
			progress.Set(r.reader.Progress())
		}
		var err error
		if key, value, err = r.reader.Read(); err != nil {
			r.end(err)
			return *new(K), *new(V), false
		}
		r.count++
	}
	r.how.Tally.MapIn.Add(1)
	return key, value, true
}

func (r *Records[K, V]) end(err error) {
	r.ended = true
	if err != io.EOF { // a wrapped EOF is some failure, not the end of the split
		r.env.Fail(err)
	}
}

// A RowReader is a reader whose keys are all zero, and whose values lie in a batch.
// Each call that returns a wide struct copies it, which costs more than decoding it.
type RowReader[V any] interface {
	// ReadRow is like Read, but the row is good only until the next call.
	ReadRow() (*V, error)
}

// Rows returns the reader if [Records.NextRow] can be used with it, and else nil.
func (r *Records[K, V]) Rows() RowReader[V] {
	if r.how.Sample != nil {
		return nil
	}
	rows, _ := r.reader.(RowReader[V])
	return rows
}

// NextRow is like Next, and returns nil after the last row.
func (r *Records[K, V]) NextRow(rows RowReader[V]) *V {
	if r.ended || r.env.Err() != nil {
		return nil
	}
	if progress := &r.how.Tally.Progress; progress.Due() {
		progress.Set(r.reader.Progress())
	}
	row, err := rows.ReadRow()
	if err != nil {
		r.end(err)
		return nil
	}
	r.count++
	r.how.Tally.MapIn.Add(1)
	return row
}

// locate notes where the current record is, while the reader is still open.
func (r *Records[K, V]) locate(s split.Split) {
	if r.count == 0 || r.ended {
		return
	}
	if l, ok := r.reader.(format.Locator); ok {
		path, offset := l.Location()
		r.place = fmt.Sprintf("%s, record at byte %d", path, offset)
	} else {
		r.place = fmt.Sprintf("%s, record %d", s, r.count)
	}
}
