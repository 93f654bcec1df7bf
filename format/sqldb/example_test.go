package sqldb_test

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format/sqldb"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type Order struct {
	ID   int64
	Shop string `db:"shop_name"`
}

// connect keeps the address and its password out of the job's settings.
func connect(env *task.Env) (*sql.DB, error) {
	dsn, err := env.FS().ReadFile(env.Context(), ".orders-dsn")
	if err != nil {
		return nil, err
	}
	return sql.Open("pgx", strings.TrimSpace(string(dsn)))
}

var archive = gomr.Define("archive", func(_ *conf.Config, shop string) (*gomr.Job, error) {
	in := sqldb.Input[Order]{
		Table: sqldb.Table{Open: connect, Name: "orders"},
		Where: "shop_name = $1", Args: []any{shop}, SplitBy: "id", Parts: 8,
	}
	out := sqldb.Output[Order]{Table: sqldb.Table{Open: connect, Name: "old_orders"}}
	pass := func(t *gomr.Task[writable.Null, Order], key writable.Null, o Order) error {
		t.Emit(key, o)
		return nil
	}
	return gomr.NewMapJob(gomr.Map(in, pass), out, ""), nil
})

// This job copies a shop's orders to another table, each exactly once.
func Example() {
	gomr.MainFunc(func(ctx context.Context, client *gomr.Client, _ []string) error {
		_, err := archive.Run(ctx, client, "north")
		return err
	})
}

// A job checks its output before any task runs, and a row's type even before it connects.
func ExampleOutput_Check() {
	type Total struct {
		Shop  string
		cents int64 //nolint:unused // that is the mistake
	}
	out := sqldb.Output[Total]{Table: sqldb.Table{Open: connect, Name: "totals"}}
	fmt.Println(out.Check(task.New(context.Background(), conf.New(), fsys.New(nil)), ""))
	// Output: field cents of sqldb_test.Total is unexported: export it, or tag it `db:"-"`
}
