package sqldb

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// markSize is the length of an attempt's mark.
const markSize = 26

// A target is a table that a job writes, and the statements that stage its rows.
type target struct {
	Table
	columns
	id           string
	rows, chosen string // the staging tables, quoted
}

// newTarget names the staging tables after what makes the output unique: its job,
// its place in the job, and its table.
func newTarget(t Table, c columns, unique string) *target {
	sum := sha256.Sum256([]byte(unique + "\x00" + t.qualify(t.Name) + "\x00" + c.list))
	id := fmt.Sprintf("gomr_%x", sum[:10])
	return &target{Table: t, columns: c, id: id, rows: t.qualify(id + "_rows"), chosen: t.qualify(id + "_chosen")}
}

// An executor is a connection or a transaction.
type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

func execAll(ctx context.Context, e executor, statements ...string) error {
	for _, statement := range statements {
		if _, err := e.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// onPostgreSQL runs a statement that MySQL neither has nor needs.
func (t Table) onPostgreSQL(ctx context.Context, e executor, statement string) error {
	if t.Dialect != PostgreSQL {
		return nil
	}
	return execAll(ctx, e, statement)
}

// ensureStaging creates the staging tables unless they exist.
func (t *target) ensureStaging(ctx context.Context, db *sql.DB) error {
	exist := func() bool { return execAll(ctx, db, "SELECT 1"+t.fromChosen()+" AND 1 = 0") == nil }
	if exist() {
		return nil
	}
	mark, options := fmt.Sprintf("CHAR(%d)", markSize), ""
	if t.Dialect == MySQL { // the two tables' marks must agree, whatever the connection's defaults
		mark, options = mark+" CHARACTER SET ascii", " ENGINE = InnoDB"
	}
	create := []string{
		// The outer join lets every column be NULL, as one that the table fills in may be.
		"CREATE TABLE IF NOT EXISTS " + t.rows + options + " AS SELECT " + t.list + ", gomr_mark " +
			"FROM (SELECT CAST('' AS " + mark + ") AS gomr_mark) gomr LEFT JOIN " + t.qualify(t.Name) +
			" ON 1 = 0 WHERE 1 = 0",
		"CREATE TABLE IF NOT EXISTS " + t.chosen + " (mark " + mark + " PRIMARY KEY)" + options,
	}
	var err error
	for range 3 { // PostgreSQL fails the second of two tasks that create a table at once
		if err = execAll(ctx, db, create...); err == nil {
			break
		}
	}
	return err
}

func (t *target) dropStaging(ctx context.Context, db *sql.DB) error {
	// A master that dies in between still leaves the evidence of its commit.
	return execAll(ctx, db, "DROP TABLE IF EXISTS "+t.rows, "DROP TABLE IF EXISTS "+t.chosen)
}

// choose lists marks among the chosen.
func (t *target) choose(ctx context.Context, tx *sql.Tx, marks []string) error {
	for some := range slices.Chunk(marks, 1000) {
		values, args := make([]string, len(some)), make([]any, len(some))
		for i, mark := range some {
			values[i], args[i] = "("+t.parameter(i+1)+")", mark
		}
		if _, err := tx.ExecContext(ctx, "INSERT INTO "+t.chosen+" VALUES "+strings.Join(values, ", "), args...); err != nil {
			return err
		}
	}
	return nil
}

func (t *target) fromChosen() string {
	return " FROM " + t.rows + " WHERE gomr_mark IN (SELECT mark FROM " + t.chosen + ")"
}

func (t *target) insertChosen() string {
	return "INSERT INTO " + t.qualify(t.Name) + " (" + t.list + ") SELECT " + t.list + t.fromChosen()
}

// committed reports whether the job's rows are in the table.
func (t *target) committed(ctx context.Context, db *sql.DB) (bool, error) {
	var n int64
	err := db.QueryRowContext(ctx, "SELECT count(*) FROM "+t.chosen).Scan(&n)
	return n > 0, err
}

// rehearse runs the statements that change a table, on no rows, and undoes them.
func (t *target) rehearse(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	err = execAll(ctx, tx,
		"INSERT INTO "+t.rows+" SELECT * FROM "+t.rows+" WHERE 1 = 0",
		"INSERT INTO "+t.chosen+" SELECT * FROM "+t.chosen+" WHERE 1 = 0",
		t.insertChosen()+" AND 1 = 0")
	return errors.Join(err, tx.Rollback())
}

// check tries all that a job will do to the table, so that an account which lacks
// a right hears of it before any task runs.
func (t *target) check(ctx context.Context, db *sql.DB) error {
	if err := execAll(ctx, db, "SELECT "+t.list+" FROM "+t.qualify(t.Name)+" WHERE 1 = 0"); err != nil {
		return fmt.Errorf("it must exist with the row's columns, and the account needs the right to SELECT from it: %w", err)
	}
	if err := t.checkEngine(ctx, db); err != nil {
		return err
	}
	const why = "rows wait in tables named gomr_... beside it until the job commits, so the account needs the right to"
	// Dropping comes first, so that an account which may only create leaves nothing.
	if err := t.dropStaging(ctx, db); err != nil {
		return fmt.Errorf("%s DROP tables: %w", why, err)
	}
	err := t.ensureStaging(ctx, db)
	if err != nil {
		err = fmt.Errorf("%s CREATE tables: %w", why, err)
	} else if err = t.rehearse(ctx, db); err != nil {
		err = fmt.Errorf("%s SELECT from those, and to INSERT into them and into it: %w", why, err)
	}
	return errors.Join(err, t.dropStaging(ctx, db))
}

// checkEngine refuses a MySQL table that would keep the rows of a failed commit.
func (t *target) checkEngine(ctx context.Context, db *sql.DB) error {
	if t.Dialect != MySQL {
		return nil
	}
	var engine string
	err := db.QueryRowContext(ctx, "SELECT t.engine FROM information_schema.tables t "+
		"JOIN information_schema.engines e ON e.engine = t.engine WHERE e.transactions = 'NO' "+
		"AND t.table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND t.table_name = ?", t.Schema, t.Name).Scan(&engine)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil
	case err != nil:
		return err
	}
	return fmt.Errorf("its engine, %s, has no transactions, so a job that failed would leave rows: change it to InnoDB",
		engine)
}
