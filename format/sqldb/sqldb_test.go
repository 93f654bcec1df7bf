//go:build unix

package sqldb_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/sqldb"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

func TestMain(m *testing.M) {
	gomr.Init()
	os.Exit(m.Run())
}

// startMariaDB is like testenv.PostgreSQL.
func startMariaDB(t *testing.T) (dsn string) {
	testenv.Need(t, "mariadbd")
	dir := t.TempDir()
	var log strings.Builder
	server := exec.CommandContext(t.Context(), "mariadbd", "--no-defaults", "--datadir="+dir, "--socket="+dir+"/socket",
		"--user=root",
		"--skip-networking", "--skip-grant-tables", "--character-set-server=utf8mb4", "--innodb-log-file-size=8M",
		"--innodb-flush-log-at-trx-commit=0")
	server.Stderr = &log
	if err := errors.Join(os.Mkdir(dir+"/test", 0o777), server.Start()); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }() // The test's end kills it.
	t.Cleanup(func() { <-ended })
	for {
		if _, err := os.Stat(dir + "/socket"); err == nil {
			return "test@unix(" + dir + "/socket)/test?parseTime=true&loc=Local"
		}
		select {
		case <-ended:
			t.Fatalf("mariadbd: %v\n%s", server.ProcessState, &log)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func table(dsn, name string) sqldb.Table {
	if strings.Contains(dsn, "@unix(") {
		return sqldb.Table{
			Name:    name,
			Schema:  "test",
			Dialect: sqldb.MySQL,
			Open:    func(*task.Env) (*sql.DB, error) { return sql.Open("mysql", dsn) },
		}
	}
	return sqldb.Table{
		Name:   name,
		Schema: "public",
		Open:   func(*task.Env) (*sql.DB, error) { return sql.Open("pgx", dsn) },
	}
}

type row struct {
	ID    int64
	Note  string `db:"the \"note\"; --"`
	Score *float64
	Day   time.Time
	Blob  []byte
	Price string
	Skip  int `db:"-"`
}

const oddName = "odd \"table`; DROP TABLE x; --"

func rows(n int) []ft.Record[writable.Null, row] {
	records := make([]ft.Record[writable.Null, row], n)
	for i := range records {
		r := &records[i].Value
		*r = row{
			ID:    int64(i * i),
			Note:  fmt.Sprintf("'); é $%d ?", i%7),
			Day:   time.Unix(int64(i%100)*3600, 0),
			Blob:  []byte{byte(i), 0},
			Price: fmt.Sprintf("%d.10", i),
		}
		if i%4 != 0 {
			r.Score = new(float64(i) / 3)
		}
	}
	records[0].Value.ID, records[n-1].Value.ID = math.MinInt64, math.MaxInt64
	return records
}

// fillJob writes 1201 rows to the table of the odd name.
var fillJob = gomr.Define("fill", func(_ *conf.Config, dsn string) (*gomr.Job, error) {
	emit := func(t *gomr.Task[writable.Null, row], _ *gomr.Records[int64, string]) error {
		for _, r := range rows(1201) {
			t.Emit(r.Key, r.Value)
		}
		return nil
	}
	return gomr.NewMapJob(gomr.MapTask(format.Text{}, emit, "table.go"), sqldb.Output[row]{Table: table(dsn, oddName)},
		""), nil
})

func TestPostgreSQL(t *testing.T) {
	dsn := testenv.PostgreSQL(t)
	db := testDatabase(t, dsn, "id = $1 OR id = $2", "\"odd \"\"table`; DROP TABLE x; --\"",
		`(id bigint, "the ""note""; --" text, score float8, day timestamptz, blob bytea, price numeric)`)
	testPostgreSQL(t, database{db, dsn})
}

func TestMariaDB(t *testing.T) {
	dsn := startMariaDB(t)
	db := testDatabase(t, dsn, "id = ? OR id = ?", "`odd \"table``; DROP TABLE x; --`",
		"(id bigint, `the \"note\"; --` text, score double, day datetime, `blob` blob, price decimal(9, 2))")
	if _, err := db.Exec("CREATE TABLE sizes (size enum('small', 'medium', 'large')) SELECT 'small' AS size"); err != nil {
		t.Fatal(err)
	}
	_, err := sqldb.Input[struct{ Size string }]{Table: table(dsn, "sizes"), SplitBy: "size"}.Splits(ft.Env(t), nil)
	ft.WantError(t, err, "ENUM has no ranges")
	database{db, dsn}.exec(t, "CREATE TABLE loose (id bigint) ENGINE = MyISAM")
	ft.WantError(t, sqldb.Output[id]{Table: table(dsn, "loose")}.Check(ft.Env(t), ""), "MyISAM", "InnoDB")
}

// testDatabase takes a condition on two IDs, oddName quoted, and row's columns, all in the server's dialect.
func testDatabase(t *testing.T, dsn, twoIDs, odd, columns string) *sql.DB {
	env, want := ft.Env(t), rows(1201)
	db, err := table(dsn, "").Open(env)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	for _, definition := range []string{odd + columns, "vacant " + columns} {
		if _, err := db.Exec("CREATE TABLE " + definition); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := fillJob.Run(t.Context(), &gomr.Client{Conf: conf.New()}, dsn); err != nil {
		t.Fatal(err)
	}

	t.Run("splits", func(t *testing.T) {
		for _, column := range []string{"", "id", `the "note"; --`, "score", "day", "blob", "price"} {
			for _, parts := range []int{2, 9} {
				in := sqldb.Input[row]{Table: table(dsn, oddName), SplitBy: column, Parts: parts}
				splits, err := in.Splits(env, nil)
				got, readErr := ft.ReadSplits(env, in, splits...)
				slices.SortFunc(got, func(a, b ft.Record[writable.Null, row]) int { return cmp.Compare(a.Value.ID, b.Value.ID) })
				if err = errors.Join(err, readErr); err != nil || !reflect.DeepEqual(got, want) ||
					column != "" && len(splits) < min(parts, 6) {
					t.Errorf("by %q: %d of %d rows in %d of %d splits, %v", column, len(got), len(want), len(splits), parts, err)
				}
			}
		}
		some := sqldb.Input[row]{
			Table:   table(dsn, oddName),
			Where:   twoIDs + " -- two",
			Args:    []any{4, 9},
			SplitBy: "price",
			Parts:   5,
		}
		if got, err := ft.Read(env, some); err != nil || !reflect.DeepEqual(got, want[2:4]) {
			t.Errorf("with Where: %v, %v", got, err)
		}
		if got, err := ft.Read(env,
			sqldb.Input[row]{Table: table(dsn, "vacant"), SplitBy: "id"}); err != nil || len(got) != 0 {
			t.Errorf("an empty table: %v, %v", got, err)
		}
	})
	t.Run("faults", func(t *testing.T) {
		ft.WantError(t, sqldb.Output[row]{Table: table(dsn, "absent")}.Check(env, ""), "absent", "exist")
		_, err := sqldb.Input[struct{ Nonesuch int }]{Table: table(dsn, "vacant")}.Splits(env, nil)
		ft.WantError(t, err, "nonesuch")
		_, err = ft.Read(env, sqldb.Input[struct{ Score float64 }]{Table: table(dsn, oddName)})
		ft.WantError(t, err, "score", "NULL")
	})
	testCommit(t, database{db, dsn})
	return db
}
