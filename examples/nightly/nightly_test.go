package nightly_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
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

func TestDay(t *testing.T) {
	result := gomrtest.Run(t, nightly.Flow, nightly.Params{Data: "data", Warehouse: "wh", Day: "2026-03-01"}, input(t))
	const want = `{"dt":"2026-03-01","country":"DE","sessions":2,"revenue":13.50}`
	if got := result.Lines("wh/reports/2026-03-01"); len(got) == 0 || got[len(got)-1] != want {
		t.Errorf("got %q", got)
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
	if len(after) != 2 || after[0] == before[0] || after[1] != before[1] || len(result.Outputs) != 4 {
		t.Errorf("the files %q became %q, and the result is %+v", before, after, result)
	}
	if late := run("2026-03-03"); len(late) != 2 || result.Failure.Kind != "missing" {
		t.Errorf("a day with no events leaves %q, and the result is %+v", late, result)
	}
}
