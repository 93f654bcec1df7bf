//go:build unix

package sqldb_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/sqldb"
	"github.com/gomr-project/gomr/internal/base/hook"
	"github.com/gomr-project/gomr/internal/engine/commit"
	"github.com/gomr-project/gomr/internal/engine/plan"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type (
	null   = writable.Null
	id     struct{ ID int64 }
	output = format.Output[null, id]
)

type database struct {
	*sql.DB
	dsn string
}

func (db database) exec(t *testing.T, statements ...string) {
	t.Helper()
	for _, s := range statements {
		if _, err := db.Exec(s); err != nil {
			t.Fatalf("%s: %v", s, err)
		}
	}
}

// want checks a table's rows, which must be distinct, and that nothing is left staged.
func (db database) want(t *testing.T, table string, want int) {
	t.Helper()
	var rows, distinct, staged int
	err := errors.Join(
		db.QueryRow("SELECT count(*), count(DISTINCT id) FROM "+table).Scan(&rows, &distinct),
		db.QueryRow("SELECT count(*) FROM information_schema.tables WHERE table_name LIKE 'gomr%'").Scan(&staged))
	if err != nil || rows != want || distinct != want || staged > 0 {
		t.Errorf("%s has %d rows, %d of them distinct, beside %d staging tables; want %d; %v",
			table, rows, distinct, staged, want, err)
	}
}

// The ways in which an output gets wrapped.
type (
	embedding struct{ format.Output[null, id] }
	holding   struct{ inner []output }
	making    struct{ dsn, table string }
)

func (h holding) Create(env *task.Env, path string) (format.Writer[null, id], error) {
	return h.inner[0].Create(env, path)
}

func (m making) Create(env *task.Env, path string) (format.Writer[null, id], error) {
	return sqldb.Output[id]{Table: table(m.dsn, m.table)}.Create(env, path)
}

type load struct {
	DSN, Dir   string
	Main, Side string // tables, for the reducers and the mappers
	SideDSN    string
	Wrap       string
	Trouble    string
}

func (l load) output(dsn, name string) output {
	out := sqldb.Output[id]{Table: table(dsn, name), Batch: 7}
	switch l.Wrap {
	case "embedded":
		return embedding{out}
	case "held and lazy":
		return holding{[]output{format.Lazy(out)}}
	case "made":
		return making{dsn, name}
	case "made and lazy":
		return format.Lazy(making{dsn, name})
	}
	return out
}

// loseMapOutput does, once, what the loss of a node does.
func loseMapOutput(dir string) error {
	if os.Mkdir(dir+"/lost", 0o700) != nil {
		return nil
	}
	return filepath.WalkDir(dir+"/scratch", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Name() == "file.out" {
			return os.Remove(name)
		}
		return nil
	})
}

// loadJob writes each number of its input to two tables.
var loadJob = gomr.Define("load", func(c *conf.Config, l load) (*gomr.Job, error) {
	c.Set("mapreduce.job.reduces", "2")
	c.Set("gomr.local.workers", "1")
	c.Set("gomr.local.dir", l.Dir+"/scratch")
	side := gomr.Named("side", l.output(l.SideDSN, l.Side))
	mapper := gomr.Map(format.Text{}, func(t *gomr.Task[int64, null], _ int64, line string) error {
		n, err := strconv.ParseInt(line, 10, 64)
		side.EmitTo(t.Env, "part", null{}, id{n})
		t.Emit(n, null{})
		return err
	}, l.Dir+"/in")
	reducer := gomr.ReduceTask(func(t *gomr.Task[null, id], groups *gomr.Groups[int64, null]) error {
		for n := range groups.All() {
			t.Emit(null{}, id{n})
		}
		switch {
		case l.Trouble == "lost output":
			return loseMapOutput(l.Dir)
		case l.Trouble == "retries" && strings.HasSuffix(t.AttemptID(), "_0"), l.Trouble == "failure" && t.Partition() == 1:
			return errors.New("a planned failure")
		}
		return nil
	}, l.output(l.DSN, l.Main))
	job := gomr.NewJob(mapper, reducer, "")
	job.Sides = []gomr.AnySide{side}
	return job, nil
})

const numbers = 120

// run runs loadJob on the numbers up to 120, in 40 files.
func (l load) run(t *testing.T) (*gomr.Result, error) {
	l.Dir = t.TempDir()
	err := errors.Join(os.Mkdir(l.Dir+"/in", 0o777), os.Mkdir(l.Dir+"/scratch", 0o777))
	for n := 0; n < numbers; n += 3 {
		err = errors.Join(err,
			os.WriteFile(fmt.Sprint(l.Dir, "/in/", n), fmt.Appendf(nil, "%d\n%d\n%d\n", n, n+1, n+2), 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
	return loadJob.Run(t.Context(), &gomr.Client{Conf: conf.New()}, l)
}

// fresh makes the tables a and b anew, and returns the load into them.
func (db database) fresh(t *testing.T, b string) load {
	db.exec(t, "DROP TABLE IF EXISTS b", "DROP TABLE IF EXISTS a", "CREATE TABLE a (id bigint)", "CREATE TABLE b "+b)
	return load{DSN: db.dsn, SideDSN: db.dsn, Main: "a", Side: "b"}
}

func testCommit(t *testing.T, db database) {
	for _, c := range []struct{ wrap, trouble, failure string }{
		{"", "retries", ""},
		{"", "lost output", ""},
		{"", "failure", "a planned failure"},
		{"embedded", "", ""},
		{"held and lazy", "", ""},
		{"made", "retries", ""},
		{"made", "failure", "a planned failure"},
	} {
		t.Run(c.wrap+" "+c.trouble, func(t *testing.T) {
			l := db.fresh(t, "(id bigint)")
			l.Wrap, l.Trouble = c.wrap, c.trouble
			result, err := l.run(t)
			want := numbers
			if c.failure != "" {
				want = 0
				ft.WantError(t, err, c.failure)
			} else if err != nil || result.Counters.Get("Rows written", "b") != numbers {
				t.Fatal(result, err)
			}
			db.want(t, "a", want)
			db.want(t, "b", want)
		})
	}
	t.Run("tables commit together", func(t *testing.T) {
		_, err := db.fresh(t, "(id bigint CHECK (id <> 77))").run(t)
		ft.WantError(t, err, "commit", "b")
		db.want(t, "a", 0)
		db.want(t, "b", 0)
	})
	t.Run("a table refers to a later one", func(t *testing.T) {
		l := db.fresh(t, "(id bigint PRIMARY KEY)")
		db.exec(t, "ALTER TABLE a ADD FOREIGN KEY (id) REFERENCES b (id)")
		defer db.exec(t, "DROP TABLE a")
		if _, err := l.run(t); err != nil {
			t.Fatal(err)
		}
		db.want(t, "a", numbers)
	})
	t.Run("a master dies", func(t *testing.T) { testSuccessor(t, db) })
	t.Run("an output that the master cannot find", func(t *testing.T) {
		l := db.fresh(t, "(id bigint)")
		l.Wrap = "made and lazy"
		_, err := l.run(t)
		ft.WantError(t, err, "cannot find", "field")
		var rows int
		if err := db.QueryRow("SELECT count(*) FROM a").Scan(&rows); err != nil || rows > 0 {
			t.Errorf("%d rows, %v", rows, err)
		}
	})
}

// testSuccessor stops a master at each step that it journals, and has another finish.
func testSuccessor(t *testing.T, db database) {
	for steps := range 4 {
		db.fresh(t, "(id bigint)")
		ctx, env := t.Context(), ft.Env(t)
		job := &plan.Job{ID: fmt.Sprint("job_1_", steps), Conf: env.Conf()}
		out := sqldb.Output[id]{Table: table(db.dsn, "a")}
		outputs := []commit.Output{commit.NewOutput("", commit.NoFolder, out)}
		var winner commit.Winner
		for range 2 { // the first attempt dies before the master hears that it has committed
			attempt, ctx := commit.NewTask(ctx, nil)
			own := attempt.Use(hook.With(env.WithContext(ctx), task.Identity{Job: job.ID}), 0, outputs[0])
			ft.Write(t, own, out, "", []ft.Record[null, id]{{Value: id{1}}, {Value: id{2}}})
			var err error
			if winner.Message, err = attempt.Commit(own); err != nil {
				t.Fatal(err)
			}
		}
		var saved commit.Progress
		left := steps
		_ = commit.NewJob(env, job, outputs, 1).Commit(ctx, []commit.Winner{winner}, func(p commit.Progress) error {
			left--
			if left < 0 {
				return errors.New("the master is dead")
			}
			saved = p
			return nil
		})
		second := commit.NewJob(env, job, outputs, 2)
		second.Resume(saved)
		if err := second.Commit(ctx, []commit.Winner{winner}, func(commit.Progress) error { return nil }); err != nil {
			t.Errorf("after %d steps: %v", steps, err)
		}
		db.want(t, "a", 2)
	}
}

// moveJob reads a table in parts. Its first mapper moves every row to the first
// part's range, where separate queries would miss them.
var moveJob = gomr.Define("move", func(c *conf.Config, dsn string) (*gomr.Job, error) {
	c.Set("gomr.local.workers", "1")
	from := table(dsn, "a")
	in := struct{ format.Input[null, id] }{sqldb.Input[id]{Table: from, SplitBy: "id", Parts: 4}}
	return gomr.NewMapJob(gomr.MapTask(in, func(t *gomr.Task[null, id], rows *gomr.Records[null, id]) error {
		for key, row := range rows.All() {
			t.Emit(key, row)
		}
		db, err := from.Open(t.Env)
		if err != nil {
			return err
		}
		defer db.Close()
		_, err = db.Exec("UPDATE a SET id = -id WHERE id > 0")
		return err
	}), sqldb.Output[id]{Table: table(dsn, "b")}, ""), nil
})

func testPostgreSQL(t *testing.T, db database) {
	db.exec(t, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
	t.Run("one snapshot", func(t *testing.T) {
		db.fresh(t, "(id bigint CHECK (id > 0))")
		db.exec(t, "INSERT INTO a SELECT generate_series(1, 100)")
		if _, err := moveJob.Run(t.Context(), &gomr.Client{Conf: conf.New()}, db.dsn); err != nil {
			t.Fatal(err)
		}
		db.want(t, "b", 100)
	})
	t.Run("two databases, and a deferred constraint in the second", func(t *testing.T) {
		l := db.fresh(t, "(id bigint)")
		db.exec(t, "CREATE DATABASE other")
		l.SideDSN, l.Side = strings.Replace(db.dsn, "dbname=postgres", "dbname=other", 1), "a"
		conn, _ := sql.Open("pgx", l.SideDSN)
		defer conn.Close()
		other := database{conn, l.SideDSN}
		other.exec(t, "CREATE TABLE a (id bigint UNIQUE DEFERRABLE INITIALLY DEFERRED)", "INSERT INTO a VALUES (5)")
		_, err := l.run(t)
		ft.WantError(t, err, "duplicate key")
		db.want(t, "a", 0)
		other.exec(t, "DELETE FROM a")
		if _, err := l.run(t); err != nil {
			t.Fatal(err)
		}
		db.want(t, "a", numbers)
		other.want(t, "a", numbers)
	})
	t.Run("rights", func(t *testing.T) {
		l := db.fresh(t, "(id bigint)")
		l.DSN, l.Wrap = strings.Replace(db.dsn, "user=test", "user=guest", 1), "embedded"
		db.exec(t, "CREATE USER guest", "GRANT USAGE ON SCHEMA public TO guest")
		for _, step := range [][2]string{
			{"right to SELECT", "GRANT SELECT ON a TO guest"},
			{"right to CREATE", "GRANT CREATE ON SCHEMA public TO guest"},
			{"to INSERT", "GRANT INSERT ON a TO guest"},
		} {
			_, err := l.run(t)
			ft.WantError(t, err, step[0])
			if errors.As(err, new(*gomr.JobError)) {
				t.Errorf("the job started: %v", err)
			}
			db.exec(t, step[1])
		}
		if _, err := l.run(t); err != nil {
			t.Fatal(err)
		}
		db.want(t, "a", numbers)
	})
}
