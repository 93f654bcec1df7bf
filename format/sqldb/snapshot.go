package sqldb

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/task"
)

// The master tells its tasks of the snapshots that it holds in a setting, which is
// a list of TABLE/DATABASE/ID. The first two are hashes. DATABASE changes when the
// server restarts, and tells apart two databases with a table of one name.
type snapshot struct{ table, database, id string }

func snapshots(env *task.Env) (all []snapshot) {
	for _, entry := range settings.Snapshots.Get(env.Conf()) {
		if parts := strings.Split(entry, "/"); len(parts) == 3 && snapshotID.MatchString(parts[2]) {
			all = append(all, snapshot{parts[0], parts[1], parts[2]})
		}
	}
	return all
}

// snapshotID is checked because the statement that takes it has no parameters.
var snapshotID = regexp.MustCompile(`^[0-9A-Fa-f-]+$`)

func shortHash(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }

func identify(ctx context.Context, db *sql.DB) (string, error) {
	var name, started string
	err := db.QueryRowContext(ctx,
		"SELECT current_database(), CAST(extract(epoch FROM pg_postmaster_start_time()) AS text)").
		Scan(&name, &started)
	return shortHash(name + " " + started), err
}

var readOneState = &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}

// Snapshot implements [format.Snapshotter]. All of a job's tables in one
// PostgreSQL database share a snapshot. MySQL cannot share one between connections.
func (in Input[T]) Snapshot(env *task.Env) (release func(), err error) {
	if in.Dialect != PostgreSQL {
		return nil, nil
	}
	db, err := in.open(env)
	if err != nil {
		return nil, err
	}
	s := snapshot{table: shortHash(in.qualify(in.Name))}
	tx, err := s.export(env, db)
	if err != nil {
		db.Close()
		if lacksSnapshots(err) {
			return nil, nil
		}
		return nil, in.fail("take a snapshot of", err)
	}
	entries := append(settings.Snapshots.Get(env.Conf()), s.table+"/"+s.database+"/"+s.id)
	env.Conf().Set(settings.Snapshots.Key, strings.Join(entries, ","))
	return func() {
		if tx != nil {
			_ = tx.Rollback() // it has changed nothing
		}
		db.Close()
	}, nil
}

// export fills in s. It returns the transaction that holds the snapshot, unless
// another table's does.
func (s *snapshot) export(env *task.Env, db *sql.DB) (tx *sql.Tx, err error) {
	ctx := env.Context()
	if s.database, err = identify(ctx, db); err != nil {
		return nil, err
	}
	for _, held := range snapshots(env) {
		if held.database == s.database {
			s.id = held.id
			return nil, nil
		}
	}
	if tx, err = db.BeginTx(context.WithoutCancel(ctx), readOneState); err != nil {
		return nil, err
	}
	err = execAll(ctx, tx, "SET LOCAL idle_in_transaction_session_timeout = 0")
	if err == nil {
		err = tx.QueryRowContext(ctx, "SELECT pg_export_snapshot()").Scan(&s.id)
	}
	if err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

// lacksSnapshots reports whether err is from a database that only speaks
// PostgreSQL's dialect.
func lacksSnapshots(err error) bool {
	const undefinedFunction, undefinedObject, notSupported = "42883", "42704", "0A000"
	if coded, ok := errors.AsType[interface {
		error
		SQLState() string
	}](err); ok {
		state := coded.SQLState()
		return state == undefinedFunction || state == undefinedObject || state == notSupported
	}
	return strings.Contains(err.Error(), "no such function") // SQLite
}

// A querier is a connection or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// atSnapshot returns what to query so as to see the master's snapshot of the table,
// if it holds one. Call end after the query.
func (t Table) atSnapshot(env *task.Env, db *sql.DB) (q querier, end func(), err error) {
	ids := map[string]string{} // by database
	for _, s := range snapshots(env) {
		if s.table == shortHash(t.qualify(t.Name)) {
			ids[s.database] = s.id
		}
	}
	if len(ids) == 0 || t.Dialect != PostgreSQL {
		return db, func() {}, nil
	}
	const advice = "every task must reach the server that the job's master holds its snapshot on, and that must stay up"
	database, err := identify(env.Context(), db)
	if err != nil {
		return nil, nil, err
	}
	if ids[database] == "" {
		return nil, nil, errors.New("this is another server, or it has restarted: " + advice)
	}
	tx, err := db.BeginTx(env.Context(), readOneState)
	if err != nil {
		return nil, nil, err
	}
	end = func() { _ = tx.Rollback() } // it has changed nothing
	if err := execAll(env.Context(), tx, "SET TRANSACTION SNAPSHOT '"+ids[database]+"'"); err != nil {
		end()
		return nil, nil, fmt.Errorf("%w: %s", err, advice)
	}
	return tx, end, nil
}
