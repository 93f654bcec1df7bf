package sqldb

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomr-project/gomr/task"
)

// A transaction moves the staged rows of all the job's tables in one database.
type transaction struct {
	db      *sql.DB
	tx      *sql.Tx // nil if an earlier master committed it
	targets []*target
}

// PrepareJob implements [format.Stager]. It does all but commit each database's
// transaction, so a row that breaks a constraint stops the job before any commits.
func (l *load) PrepareJob(env *task.Env, messages [][]byte) error {
	chosen := map[*target][]*batch{}
	for _, data := range messages {
		var batches map[string]*batch
		if err := json.Unmarshal(data, &batches); err != nil {
			return err
		}
		for id, b := range batches {
			t := l.target(id)
			if t == nil {
				return errors.New("a task wrote to a table that the master cannot find among the job's outputs: " +
					"keep each sqldb.Output in a field of the output that wraps it")
			}
			chosen[t] = append(chosen[t], b)
		}
	}
	for _, t := range l.targets {
		if len(chosen[t]) > 0 {
			if err := l.group(env, t); err != nil {
				return err
			}
		}
	}
	for _, x := range l.prepared {
		if err := x.prepare(env.Context(), chosen); err != nil {
			return err
		}
	}
	return nil
}

// group adds t to the first transaction that can write it. Only the right database
// has t's staged rows, since their table's name is unique to the job.
func (l *load) group(env *task.Env, t *target) error {
	for _, x := range l.prepared {
		if x.targets[0].Dialect == t.Dialect && t.rehearse(env.Context(), x.db) == nil {
			x.targets = append(x.targets, t)
			return nil
		}
	}
	db, err := t.open(env)
	if err == nil {
		l.prepared = append(l.prepared, &transaction{db: db, targets: []*target{t}})
	}
	return err
}

func (x *transaction) prepare(ctx context.Context, chosen map[*target][]*batch) (err error) {
	first := x.targets[0]
	if x.tx, err = x.db.BeginTx(ctx, nil); err != nil {
		return first.fail("commit", err)
	}
	// The key makes this wait for an earlier master's transaction, and fail if that commits.
	if err := first.choose(ctx, x.tx, []string{"job"}); err != nil {
		_ = x.tx.Rollback() // err, or the next, is the news
		x.tx = nil
		if done, _ := first.committed(ctx, x.db); done {
			return nil
		}
		return first.fail("commit", err)
	}
	for _, t := range x.targets {
		if err := x.check(ctx, t, chosen[t]); err != nil {
			return t.fail("commit", err)
		}
	}
	return x.copyRows(ctx)
}

// check chooses a table's batches, and counts their rows.
func (x *transaction) check(ctx context.Context, t *target, batches []*batch) error {
	var marks []string
	var want, got int64
	for _, b := range batches {
		marks = append(marks, b.Mark)
		want += b.Rows
	}
	if err := t.choose(ctx, x.tx, marks); err != nil {
		return err
	}
	if err := x.tx.QueryRowContext(ctx, "SELECT count(*)"+t.fromChosen()).Scan(&got); err != nil {
		return err
	}
	if got != want {
		return fmt.Errorf("the tasks wrote %d rows, and %s has %d of theirs: something changed it while the job ran",
			want, t.rows, got)
	}
	return nil
}

// copyRows fills the tables. One that fails is tried again after the others, since
// its rows may refer to theirs.
func (x *transaction) copyRows(ctx context.Context) error {
	first := x.targets[0]
	// Two of the job's own transactions may want one row, and then must not wait for ever.
	if err := first.onPostgreSQL(ctx, x.tx, "SET LOCAL lock_timeout = '10min'"); err != nil {
		return first.fail("commit", err)
	}
	for left := slices.Clone(x.targets); len(left) > 0; {
		var errs []error
		left = slices.DeleteFunc(left, func(t *target) bool {
			err := x.try(ctx, t.insertChosen())
			errs = append(errs, t.fail("commit", err))
			return err == nil
		})
		if len(left) == len(errs) || slices.ContainsFunc(errs, isRolledBack) {
			return errors.Join(errs...)
		}
	}
	return first.fail("commit", first.onPostgreSQL(ctx, x.tx, "SET CONSTRAINTS ALL IMMEDIATE"))
}

// errRolledBack marks a failure that took the whole transaction with it, as a
// deadlock does in MySQL.
var errRolledBack = errors.New("the transaction was rolled back")

func isRolledBack(err error) bool { return errors.Is(err, errRolledBack) }

// try runs a statement whose failure need not end the transaction.
func (x *transaction) try(ctx context.Context, statement string) error {
	if _, err := x.tx.ExecContext(ctx, "SAVEPOINT gomr"); err != nil {
		return errors.Join(err, errRolledBack)
	}
	_, err := x.tx.ExecContext(ctx, statement)
	if err == nil {
		return nil
	}
	if _, undoErr := x.tx.ExecContext(ctx, "ROLLBACK TO SAVEPOINT gomr"); undoErr != nil {
		return errors.Join(err, errRolledBack)
	}
	return err
}

// CommitJob implements [format.Committer].
func (l *load) CommitJob(env *task.Env) error {
	defer l.release()
	for _, x := range l.prepared {
		if x.tx == nil {
			continue
		}
		if err := x.tx.Commit(); err != nil && !x.committedAnyway(env.Context()) {
			return x.targets[0].fail("commit", err)
		}
	}
	return nil
}

// committedAnyway finds out whether only the answer to a commit was lost.
func (x *transaction) committedAnyway(ctx context.Context) bool {
	for range 30 {
		time.Sleep(time.Second) // the server may be finishing it, or restarting
		if done, err := x.targets[0].committed(ctx, x.db); err == nil || ctx.Err() != nil {
			return done
		}
	}
	return false
}

// release rolls back what has not been committed.
func (l *load) release() {
	for _, x := range l.prepared {
		if x.tx != nil {
			_ = x.tx.Rollback() // it may have ended
		}
		x.db.Close()
	}
	l.prepared = nil
}
