package nightly_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/examples/nightly"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/gomrtest"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func input(t *testing.T) gomrtest.Files {
	type user struct {
		ID       int64    `row:"user_id"`
		Country  string   `row:"country"`
		Discount int32    `row:"discount,decimal(5,4)"`
		Tags     []string `row:"tags"`
	}
	name := filepath.Join(t.TempDir(), "users")
	w, err := parquet.Output[user]{}.Create(task.New(t.Context(), conf.New(), fsys.New(nil)), name)
	check(t, err)
	check(t, w.Write(writable.Null{}, user{1, "DE", 1000, nil}))
	check(t, w.Write(writable.Null{}, user{2, "DE", 0, []string{"staff"}}))
	check(t, w.Close())
	users, err := os.ReadFile(name + ".parquet")
	check(t, err)
	const sale = `{"event_id":"a","user_id":1,"ts":"2026-03-01T01:00:00Z","product":"p","amount":10,"currency":"EUR"}` +
		"\n"
	return gomrtest.Files{
		"data/users/part": string(users),
		"data/fx.csv":     "currency,usd\nEUR,1.5\n",
		"data/events/dt=2026-03-01/hour=01/part": strings.Repeat(sale, 1000) + `{"event_id":"trunc` + "\n" +
			`{"event_id":"b","user_id":1,"ts":"2026-03-01T01:30:01Z"}` + "\n" +
			`{"event_id":"c","user_id":2,"ts":"2026-03-01T01:00:00Z"}` + "\n",
		"data/events/dt=2026-03-02/hour=01/part": sale,
	}
}

func TestRunningADayAgainReplacesOnlyThatDay(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range input(t) {
		check(t, fsys.New(nil).WriteFile(t.Context(), name, []byte(text)))
	}
	c := conf.New()
	c.Set("gomr.local.in-process", "true")
	c.Set("gomr.result.file", "result.json")
	var result struct {
		State   string
		Outputs []string
		Failure struct{ Kind string }
	}
	run := func(day string) (files []string) {
		params := nightly.Params{Data: "data", Warehouse: "wh", Day: day}
		_, failed := nightly.Flow.Run(t.Context(), &gomr.Client{Conf: c}, params)
		data, err := os.ReadFile("result.json")
		check(t, err)
		check(t, json.Unmarshal(data, &result))
		if (failed == nil) != (result.State == "succeeded") {
			t.Errorf("after %v the result is %s", failed, data)
		}
		files, err = filepath.Glob("wh/daily/*/*")
		check(t, err)
		return files
	}
	run("2026-03-01")
	before, after := run("2026-03-02"), run("2026-03-01")
	if len(after) != 2 || after[0] == before[0] || after[1] != before[1] || len(result.Outputs) != 3 {
		t.Errorf("the files %q became %q, and the result is %+v", before, after, result)
	}
	checkFirstDay(t)
	if late := run("2026-03-03"); len(late) != 2 || result.Failure.Kind != "missing" {
		t.Errorf("a day with no events leaves %q, and the result is %+v", late, result)
	}
}

// checkFirstDay expects the sale to count once, staff not at all, and each run to have kept the broken line.
func checkFirstDay(t *testing.T) {
	type daily struct {
		Sessions int64
		Revenue  decimal.Decimal
	}
	env, in := task.New(t.Context(), conf.New(), fsys.New(nil)), parquet.Input[daily]{}
	splits, err := in.Splits(env, []string{"wh/daily/dt=2026-03-01"})
	check(t, err)
	rows, err := in.Open(env, splits[0])
	check(t, err)
	defer rows.Close()
	if _, got, err := rows.Read(); err != nil || got.Sessions != 2 || got.Revenue.String() != "13.50" {
		t.Errorf("got %v, %v", got, err)
	}
	kept, err := filepath.Glob("wh/sessions/_bad/*/*")
	if err != nil || len(kept) != 2 {
		t.Fatalf("the files of bad records are %q, %v", kept, err)
	}
	if text, _ := os.ReadFile(kept[0]); !strings.Contains(string(text), `trunc"}`) {
		t.Errorf("the bad records are %s", text)
	}
}
