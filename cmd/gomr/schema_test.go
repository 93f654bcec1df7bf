package main

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format/orc"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

func outputOf(args ...string) (string, error) {
	var out strings.Builder
	root := newRootCommand()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(args)
	err := root.Execute()
	return strings.Join(strings.Fields(out.String()), " "), err
}

// saleFiles returns one row as ORC, as JSON and as CSV.
func saleFiles(t *testing.T) []string {
	t.Setenv("HADOOP_CONF_DIR", "")
	type sale struct {
		ID    int64           `orc:"user_id"`
		Day   date.Date       `orc:"day"`
		Price decimal.Decimal `orc:"price,decimal(9,2)"`
		Zip   *string         `orc:"zip"`
	}
	path := t.TempDir() + "/sales"
	rows := []ft.Record[writable.Null, sale]{{Value: sale{7, 1, decimal.New(150, 2), new("01")}}, {}}
	ft.Write(t, ft.Env(t), orc.Output[sale]{}, path, rows)
	return []string{
		path + ".orc",
		ft.File(t, "sales",
			`{"user_id":7,"day":"1970-01-02","price":1.5,"zip":"01"}`+"\n"+`{"day":"1970-01-01","price":0,"user_id":0}`),
		ft.File(t, "sales.csv", "user_id,day,price,zip\n7,1970-01-02,1.500,01\n0,1970-01-01,0,\n"),
	}
}

func TestSchema(t *testing.T) {
	const text = "UserID int64 `K:\"user_id\"` Day date.Date `K:\"day\"` Price float64 `K:\"price\"` Zip *string " +
		"`K:\"zip\"`"
	wanted := []string{
		"UserID *int64 `orc:\"user_id\"` Day *date.Date `orc:\"day\"` Price *decimal.Decimal `orc:\"price,decimal(9,2)\"`",
		strings.ReplaceAll(text, "K", "json"), strings.ReplaceAll(text, "K", "csv"),
	}
	for i, path := range saleFiles(t) {
		if got, err := outputOf("schema", path); err != nil || !strings.HasPrefix(got, "type Row struct { "+wanted[i]) {
			t.Errorf("%s: got %s, %v", path, got, err)
		}
	}
}

func TestDiffAcrossFormats(t *testing.T) {
	files := saleFiles(t)
	for i, path := range files {
		if got, err := outputOf("diff", path, files[(i+1)%len(files)]); err != nil {
			t.Errorf("%s: %s, %v", path, got, err)
		}
	}
	other := ft.File(t, "other.csv", "user_id,day,price,zip\n7,1970-01-02,1.5,1\n0,1970-01-01,0,\n")
	if got, err := outputOf("diff", files[0], other); err == nil || !strings.Contains(got, "record 1") {
		t.Errorf("the text 1 passed for 01: %s", got)
	}
}
