package sqldb

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// maxParameters is within the limit of each dialect's statements.
const maxParameters = 32_000

// Output inserts each value of type T as a row of a table that exists.
//
// An attempt's rows are one transaction, which ends in CommitTask. So an attempt
// that fails, or loses a race, leaves none. But a task whose worker is lost just
// after that runs again and repeats its rows, and a job that fails leaves the rows
// of the tasks that finished. Set Once to rule both out.
type Output[T any] struct {
	Table
	// Batch is the number of rows in one INSERT. The default is 500.
	Batch int
	// Once makes the table get every row exactly once, in one transaction when
	// the job succeeds, or else none. Until then the rows wait in a table
	// named gomr_..., so the user must be allowed to create tables.
	Once bool
}

// Check implements [format.Checker]. It finds out whether the table and its
// columns exist.
func (out Output[T]) Check(env *task.Env, _ string) error {
	c, err := columnsOf[T](out.Table)
	if err != nil {
		return err
	}
	return out.exec(env, "check", "SELECT "+c.list+" FROM "+out.qualify(out.Name)+" WHERE 1 = 0")
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, _ string) (format.Writer[writable.Null, T], error) {
	s, err := out.stage(env)
	if err != nil {
		return nil, err
	}
	open, err := out.session(env, s)
	if err != nil {
		return nil, err
	}
	w := &writer[T]{
		env:     env,
		table:   out.Table,
		tx:      open.tx,
		written: open.written,
		fields:  s.fields,
		target:  out.qualify(out.Name) + " (" + s.list + ")",
	}
	if out.Once {
		w.target, w.extra = s.rows+" ("+s.list+", gomr_mark)", []any{open.mark}
	}
	w.width = len(w.fields) + len(w.extra)
	w.batch = max(min(cmp.Or(out.Batch, 500), maxParameters/w.width), 1)
	return w, nil
}

type writer[T any] struct {
	env          *task.Env
	table        Table
	written      *task.Counter
	tx           *sql.Tx
	target       string
	fields       [][]int
	extra        []any // ends each row
	width, batch int
	slot         T
	args         []any
	full         *sql.Stmt // for a whole batch
	err          error
}

func (w *writer[T]) Write(_ writable.Null, row T) error {
	if w.err != nil {
		return w.err
	}
	w.slot = row
	for _, index := range w.fields {
		w.args = append(w.args, snapshot(reflect.ValueOf(&w.slot).Elem().FieldByIndex(index).Interface()))
	}
	if w.args = append(w.args, w.extra...); len(w.args) == w.batch*w.width {
		w.flush()
	}
	return w.err
}

// snapshot returns v in a form that its owner's later changes do not reach.
func snapshot(v any) any {
	if plain, err := driver.DefaultParameterConverter.ConvertValue(v); err == nil {
		v = plain
	}
	if b, ok := v.([]byte); ok {
		return slices.Clone(b)
	}
	if s := reflect.ValueOf(v); s.Kind() == reflect.Slice && !s.IsNil() { // Some drivers take arrays.
		return reflect.AppendSlice(reflect.MakeSlice(s.Type(), 0, s.Len()), s).Interface()
	}
	return v
}

func (w *writer[T]) statement() string {
	var b strings.Builder
	b.WriteString("INSERT INTO " + w.target + " VALUES (")
	for i := range w.args {
		if i > 0 && i%w.width == 0 {
			b.WriteString("), (")
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(w.table.parameter(i + 1))
	}
	return b.String() + ")"
}

func (w *writer[T]) flush() {
	ctx := w.env.Context()
	var err error
	if len(w.args) < w.batch*w.width {
		_, err = w.tx.ExecContext(ctx, w.statement(), w.args...)
	} else {
		if w.full == nil {
			w.full, err = w.tx.PrepareContext(ctx, w.statement())
		}
		if err == nil {
			_, err = w.full.ExecContext(ctx, w.args...)
		}
	}
	w.written.Add(int64(len(w.args) / w.width))
	w.args, w.err = w.args[:0], w.table.fail("write", err)
}

func (w *writer[T]) Close() error {
	if w.err == nil && len(w.args) > 0 {
		w.flush()
	}
	if w.full != nil {
		return errors.Join(w.err, w.full.Close())
	}
	return w.err
}
