package sqldb

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/roster"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// maxParameters is within the limit of each dialect's statements.
const maxParameters = 32_000

// Output inserts each value of type T as a row of a table that exists.
//
// The table gets every row exactly once, in one transaction when the job succeeds,
// and none if it fails. All of a job's tables in one database share that
// transaction. Until then the rows wait in tables named gomr_..., so the account
// must be allowed to create and drop tables.
type Output[T any] struct {
	Table
	// Batch is the number of rows in one INSERT. The default is 500.
	Batch int
}

// target describes the table. Two outputs may name one table in two databases,
// so their places in the job tell them apart.
func (out Output[T]) target(env *task.Env, job string) (*target, error) {
	c, err := columnsOf[T](out.Table)
	if err != nil {
		return nil, err
	}
	return newTarget(out.Table, c, fmt.Sprint(job, " ", roster.Output(env.Context()))), nil
}

// Check implements [format.Checker]. It finds out whether the table and its
// columns exist, and whether the account has the rights that the job needs.
func (out Output[T]) Check(env *task.Env, _ string) error {
	t, err := out.target(env, rand.Text())
	if err != nil {
		return err
	}
	return out.use(env, "check", func(db *sql.DB) error { return t.check(env.Context(), db) })
}

// Enlist implements [format.Enlister].
func (out Output[T]) Enlist(env *task.Env) error {
	t, err := out.target(env, env.Identity().Job)
	if err == nil {
		_, err = enlist(env, t)
	}
	return err
}

// Create implements [format.Output].
func (out Output[T]) Create(env *task.Env, _ string) (format.Writer[writable.Null, T], error) {
	t, err := out.target(env, env.Identity().Job)
	if err != nil {
		return nil, err
	}
	l, err := enlist(env, t)
	if err != nil {
		return nil, err
	}
	w := &writer[T]{env: env, target: t, load: l, written: env.Counter("Rows written", out.Name), width: len(t.fields) + 1}
	w.perInsert = max(min(cmp.Or(out.Batch, 500), maxParameters/w.width), 1)
	return w, nil
}

type writer[T any] struct {
	env       *task.Env
	target    *target
	load      *load
	written   *task.Counter
	width     int // a row's columns and its mark
	perInsert int

	batch *batch // from the first row on
	slot  T
	args  []any
	full  *sql.Stmt // inserts perInsert rows
	err   error
}

func (w *writer[T]) Write(_ writable.Null, row T) error {
	if w.batch == nil && w.err == nil {
		w.batch, w.err = w.load.batch(w.env, w.target)
	}
	if w.err != nil {
		return w.err
	}
	w.slot = row
	for _, index := range w.target.fields {
		w.args = append(w.args, detach(reflect.ValueOf(&w.slot).Elem().FieldByIndex(index).Interface()))
	}
	w.args = append(w.args, w.batch.Mark)
	if len(w.args) == w.perInsert*w.width {
		w.flush()
	}
	return w.err
}

// detach returns v in a form that its owner's later changes do not reach.
func detach(v any) any {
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
	b.WriteString("INSERT INTO " + w.target.rows + " (" + w.target.list + ", gomr_mark) VALUES (")
	for i := range w.args {
		if i > 0 && i%w.width == 0 {
			b.WriteString("), (")
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(w.target.parameter(i + 1))
	}
	return b.String() + ")"
}

func (w *writer[T]) flush() {
	w.batch.mu.Lock()
	defer w.batch.mu.Unlock()
	ctx := w.env.Context()
	var err error
	if len(w.args) < w.perInsert*w.width {
		_, err = w.batch.tx.ExecContext(ctx, w.statement(), w.args...)
	} else {
		if w.full == nil {
			w.full, err = w.batch.tx.PrepareContext(ctx, w.statement())
		}
		if err == nil {
			_, err = w.full.ExecContext(ctx, w.args...)
		}
	}
	rows := int64(len(w.args) / w.width)
	w.written.Add(rows)
	w.batch.Rows += rows
	w.args, w.err = w.args[:0], w.target.fail("write", err)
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
