package sqldb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/task"
)

// A load is the [format.Stager] of all the tables that a job writes. Each table has
// two more beside it while the job runs:
//
//	gomr_<hash>_rows     its columns and a mark, which is unique to an attempt
//	gomr_<hash>_chosen   the marks of the attempts that count
//
// An attempt inserts into the first, and its message is its mark and its number of
// rows. The master fills the second and copies the chosen rows to the table, in
// one transaction for each database. So the second is empty until the job's rows
// are in the table, and tells a later master that they are.
type load struct {
	mu       sync.Mutex
	targets  []*target
	batches  map[string]*batch // an attempt's, by the target's ID
	prepared []*transaction    // the master's
}

// A batch is one attempt's rows for one table.
type batch struct {
	Mark string
	Rows int64

	db *sql.DB
	mu sync.Mutex // an attempt's writers may be in several goroutines
	tx *sql.Tx
}

// enlist returns the load of an attempt or a master, with t among its targets.
func enlist(env *task.Env, t *target) (*load, error) {
	l, err := format.Enlist(env, "database tables", &load{batches: map[string]*batch{}})
	if err != nil {
		return nil, t.fail("write", err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.target(t.id) == nil {
		l.targets = append(l.targets, t)
	}
	return l, nil
}

func (l *load) target(id string) *target {
	for _, t := range l.targets {
		if t.id == id {
			return t
		}
	}
	return nil
}

// batch returns the attempt's batch for a table, and begins it if need be.
func (l *load) batch(env *task.Env, t *target) (*batch, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b := l.batches[t.id]; b != nil {
		return b, nil
	}
	db, err := t.open(env)
	if err != nil {
		return nil, err
	}
	b := &batch{Mark: rand.Text()[:markSize], db: db}
	err = t.ensureStaging(env.Context(), db) // the master may not have known of the table
	if err == nil {
		// The transaction ends with the attempt, whatever the context of this split.
		b.tx, err = db.BeginTx(context.WithoutCancel(env.Context()), nil)
	}
	if err != nil {
		return nil, t.fail("write", errors.Join(err, db.Close()))
	}
	l.batches[t.id] = b
	return b, nil
}

// SetupJob implements [format.Committer].
func (l *load) SetupJob(env *task.Env) error {
	for _, t := range l.targets {
		err := t.use(env, "stage rows for", func(db *sql.DB) error { return t.ensureStaging(env.Context(), db) })
		if err != nil {
			return err
		}
	}
	return nil
}

// CommitTask implements [format.Committer].
func (l *load) CommitTask(*task.Env) error {
	for id, b := range l.batches {
		if err := b.tx.Commit(); err != nil {
			return l.target(id).fail("write", err)
		}
		b.db.Close()
	}
	return nil
}

// TaskMessage implements [format.Stager].
func (l *load) TaskMessage(*task.Env) ([]byte, error) { return json.Marshal(l.batches) }

// AbortTask implements [format.Committer].
func (l *load) AbortTask(*task.Env) error {
	for _, b := range l.batches {
		_ = b.tx.Rollback() // rows that were committed are never chosen
		b.db.Close()
	}
	return nil
}

// CleanUpJob implements [format.Stager].
func (l *load) CleanUpJob(env *task.Env) error {
	var errs []error
	for _, t := range l.targets {
		errs = append(errs, t.use(env, "drop the staged rows of", func(db *sql.DB) error {
			return t.dropStaging(env.Context(), db)
		}))
	}
	return errors.Join(errs...)
}

// AbortJob implements [format.Committer]. Its error names any table that has the
// job's rows all the same, since a rerun would add them again.
func (l *load) AbortJob(env *task.Env) error {
	l.release()
	var errs []error
	for _, t := range l.targets {
		errs = append(errs, t.use(env, "drop the staged rows of", func(db *sql.DB) error {
			done, _ := t.committed(env.Context(), db) // it fails if nothing was staged
			if done {
				errs = append(errs, errors.New("table "+t.qualify(t.Name)+" was committed, and keeps the job's rows"))
			}
			return t.dropStaging(env.Context(), db)
		}))
	}
	return errors.Join(errs...)
}
