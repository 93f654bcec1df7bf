package sqldb

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/gomr-project/gomr/task"
)

// A session is the transaction that holds all that one attempt writes to one
// table. It stays open from the first writer until the attempt commits.
type session struct {
	tx      *sql.Tx
	mark    string // of its staged rows
	written *task.Counter
	commit  sync.Once
	err     error // of the commit
}

var sessions sync.Map // by sessionKey

// A sessionKey tells attempts apart by a counter, which all of one's Envs share.
type sessionKey struct {
	written        *task.Counter
	open           unsafe.Pointer // the closure, as its code alone may serve several databases
	table, columns string
	once           bool
}

func (out Output[T]) sessionKey(env *task.Env, s stage) sessionKey {
	open := *(*unsafe.Pointer)(unsafe.Pointer(&out.Open))
	return sessionKey{env.Counter("Rows written", out.Name), open, out.qualify(out.Name), s.list, out.Once}
}

func (out Output[T]) session(env *task.Env, s stage) (*session, error) {
	key := out.sessionKey(env, s)
	if open, ok := sessions.Load(key); ok {
		return open.(*session), nil
	}
	db, err := out.open(env)
	if err != nil {
		return nil, err
	}
	tx, err := db.BeginTx(env.Context(), nil)
	if err != nil {
		return nil, out.fail("write", errors.Join(err, db.Close()))
	}
	open, _ := sessions.LoadOrStore(key, &session{tx: tx, mark: rand.Text()[:26], written: key.written})
	context.AfterFunc(env.Context(), func() { // That also rolls back what was not committed.
		sessions.Delete(key)
		db.Close()
	})
	return open.(*session), nil
}

// A stage is where a job's rows wait. Every session marks its own, and the
// sessions that were chosen are listed in a second table.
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
	return out.use(env, verb, func(db *sql.DB) error {
		tx, err := db.BeginTx(env.Context(), nil)
		if err != nil {
			return err
		}
		for _, statement := range statements {
			if _, err := tx.ExecContext(env.Context(), statement); err != nil {
				_ = tx.Rollback() // Closing the connection rolls back too.
				return err
			}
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
		"CREATE TABLE IF NOT EXISTS "+s.rows+" AS SELECT "+s.list+", CAST('' AS CHAR(26)) AS gomr_mark FROM "+
			out.qualify(out.Name)+" WHERE 1 = 0",
		"CREATE TABLE IF NOT EXISTS "+s.chosen+" (task CHAR(80), attempt CHAR(80), mark CHAR(26), PRIMARY KEY (task, mark))")
}

// CommitTask implements [format.Committer].
func (out Output[T]) CommitTask(env *task.Env) error {
	s, err := out.stage(env)
	if err != nil {
		return err
	}
	found, ok := sessions.Load(out.sessionKey(env, s))
	if !ok { // The attempt wrote nothing, unless it has ended.
		return env.Context().Err()
	}
	open := found.(*session)
	open.commit.Do(func() {
		if out.Once {
			open.err = out.choose(env, open, s)
		}
		if open.err == nil {
			open.err = open.tx.Commit()
		}
	})
	return out.fail("write", open.err)
}

// choose lists a session's rows as its task's, in place of those of any attempt
// that committed and died before it could say so.
func (out Output[T]) choose(env *task.Env, open *session, s stage) error {
	ctx, id, attempt := env.Context(), env.Conf().Get("mapreduce.task.id", ""), env.Conf().Get("mapreduce.task.attempt.id",
		"")
	p1, p2, p3 := out.parameter(1), out.parameter(2), out.parameter(3)
	_, err := open.tx.ExecContext(ctx, "DELETE FROM "+s.chosen+" WHERE task = "+p1+" AND attempt <> "+p2, id, attempt)
	if err == nil {
		_, err = open.tx.ExecContext(ctx, "INSERT INTO "+s.chosen+" VALUES ("+p1+", "+p2+", "+p3+")", id, attempt, open.mark)
	}
	return err
}

// AbortTask implements [format.Committer].
func (out Output[T]) AbortTask(env *task.Env) error {
	s, err := out.stage(env)
	if open, ok := sessions.Load(out.sessionKey(env, s)); ok {
		_ = open.(*session).tx.Rollback() // It may have ended with the attempt.
	}
	return err
}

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
		"INSERT INTO "+out.qualify(out.Name)+" ("+s.list+") SELECT "+s.list+" FROM "+s.rows+
			" WHERE gomr_mark IN (SELECT mark FROM "+s.chosen+" WHERE attempt IN (SELECT MAX(attempt) FROM "+s.chosen+
			" GROUP BY task))",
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
