package sqldb

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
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
// By default each part is one transaction, as in Hadoop. A task that runs
// again after that transaction, or twice at once by speculation, inserts its
// rows again, and a job that fails leaves some rows behind. Set Once to rule
// these out.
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
	w := &writer[T]{env: env, table: out.Table, fields: s.fields, target: out.qualify(out.Name) + " (" + s.list + ")"}
	if out.Once {
		w.target, w.extra = s.rows+" ("+s.list+", gomr_attempt)", []any{env.AttemptID()}
	}
	w.width = len(w.fields) + len(w.extra)
	w.batch = max(min(cmp.Or(out.Batch, 500), maxParameters/w.width), 1)
	if w.db, err = out.open(env); err != nil {
		return nil, err
	}
	if w.tx, err = w.db.BeginTx(env.Context(), nil); err != nil {
		return nil, out.fail("write", errors.Join(err, w.db.Close()))
	}
	return w, nil
}

type writer[T any] struct {
	env          *task.Env
	table        Table
	db           *sql.DB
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
	w.args, w.err = w.args[:0], w.table.fail("write", err)
}

func (w *writer[T]) Close() error {
	if w.err == nil && w.env.Err() == nil && len(w.args) > 0 {
		w.flush()
	}
	if w.err != nil || w.env.Err() != nil {
		_ = w.tx.Rollback() // Closing the connection rolls back too.
		return errors.Join(w.err, w.db.Close())
	}
	return w.table.fail("write", errors.Join(w.tx.Commit(), w.db.Close()))
}

// A stage is where a job's rows wait. Every attempt marks its own, and the
// attempts that were chosen are listed in a second table.
type stage struct {
	columns
	rows, chosen string
}

func (out Output[T]) stage(env *task.Env) (s stage, err error) {
	if s.columns, err = columnsOf[T](out.Table); err != nil || !out.Once {
		return s, err
	}
	job := env.Conf().Get("mapreduce.job.id", "")
	if job == "" {
		return s, errors.New("sqldb.Output.Once works only in a job: mapreduce.job.id is not set")
	}
	sum := sha256.Sum256([]byte(job + "\x00" + out.Name + "\x00" + s.list))
	name := fmt.Sprintf("gomr_%x", sum[:10])
	s.rows, s.chosen = out.qualify(name+"_rows"), out.qualify(name+"_chosen")
	return s, nil
}

// exec runs statements in one transaction.
func (out Output[T]) exec(env *task.Env, verb string, statements ...string) error {
	return out.transact(env, verb, func(tx *sql.Tx) error {
		for _, statement := range statements {
			if _, err := tx.ExecContext(env.Context(), statement); err != nil {
				return err
			}
		}
		return nil
	})
}

func (out Output[T]) transact(env *task.Env, verb string, f func(*sql.Tx) error) error {
	return out.use(env, verb, func(db *sql.DB) error {
		tx, err := db.BeginTx(env.Context(), nil)
		if err != nil {
			return err
		}
		if err := f(tx); err != nil {
			_ = tx.Rollback() // Closing the connection rolls back too.
			return err
		}
		return tx.Commit()
	})
}

// SetupJob implements [format.Committer].
func (out Output[T]) SetupJob(env *task.Env) error {
	s, err := out.stage(env)
	if err != nil || !out.Once {
		return err
	}
	return out.exec(env, "stage rows for",
		"CREATE TABLE IF NOT EXISTS "+s.rows+" AS SELECT "+s.list+", CAST('' AS CHAR(80)) AS gomr_attempt FROM "+out.qualify(out.Name)+" WHERE 1 = 0",
		"CREATE TABLE IF NOT EXISTS "+s.chosen+" (task CHAR(80) PRIMARY KEY, attempt CHAR(80))")
}

// CommitTask implements [format.Committer].
func (out Output[T]) CommitTask(env *task.Env) error {
	s, err := out.stage(env)
	if err != nil || !out.Once {
		return err
	}
	attempt := env.AttemptID()
	task := attempt[:max(strings.LastIndexByte(attempt, '_'), 0)]
	return out.transact(env, "stage rows for", func(tx *sql.Tx) error {
		_, err := tx.ExecContext(env.Context(), "DELETE FROM "+s.chosen+" WHERE task = "+out.parameter(1), task)
		if err == nil {
			_, err = tx.ExecContext(env.Context(), "INSERT INTO "+s.chosen+" VALUES ("+out.parameter(1)+", "+out.parameter(2)+")", task, attempt)
		}
		return err
	})
}

// AbortTask implements [format.Committer]. The attempt's rows are never chosen,
// and go with the rest.
func (Output[T]) AbortTask(*task.Env) error { return nil }

// CommitJob implements [format.Committer].
func (out Output[T]) CommitJob(env *task.Env) error {
	s, err := out.stage(env)
	if err != nil || !out.Once {
		return err
	}
	// The choices go in the same transaction as the rows come, so a repeat
	// finds either all of them or none.
	if err := out.SetupJob(env); err != nil {
		return err
	}
	if err := out.exec(env, "commit",
		"UPDATE "+s.chosen+" SET attempt = attempt", // This waits for any earlier master's commit.
		"INSERT INTO "+out.qualify(out.Name)+" ("+s.list+") SELECT "+s.list+" FROM "+s.rows+" WHERE gomr_attempt IN (SELECT attempt FROM "+s.chosen+")",
		"DELETE FROM "+s.chosen); err != nil {
		return err
	}
	return out.AbortJob(env)
}

// AbortJob implements [format.Committer].
func (out Output[T]) AbortJob(env *task.Env) error {
	s, err := out.stage(env)
	if err != nil || !out.Once {
		return err
	}
	return out.exec(env, "drop the staged rows of", "DROP TABLE IF EXISTS "+s.chosen, "DROP TABLE IF EXISTS "+s.rows)
}
