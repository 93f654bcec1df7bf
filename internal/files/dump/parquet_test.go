package dump_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/internal/files/dump"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/writable"
)

func TestParquetFromJava(t *testing.T) {
	path := t.TempDir() + "/rows"
	peer.Program{Source: "testdata/Rows.java", Jars: []string{
		"org.apache.parquet:parquet-hadoop-bundle:1.15.2", "commons-pool:commons-pool:1.6",
	}}.Run(t, "", path)
	const pair = `{"leaves":{"yes":true,"unsigned":4294967295,"small":0.1,"nan":"NaN",` +
		`"text":"é\"\n","bytes":"\u0000\udcff",` +
		`"cents":123.45,"debt":-0.005,"day":"1969-12-31","clock":"00:01:01.001","at":"9999-12-31T00:00:00.000001Z",` +
		`"local":"1970-01-01T00:00:01","hive":"1970-01-02T00:00:00.0000015Z"},` +
		`"grid":[[1,null],null,[]],"old":[2,3],"bare":[{"a":4,"b":null},{"a":5,"b":6}],` +
		`"tags":{"k":7,"l":null},"ids":[{"key":8,"value":9}]}
{"leaves":null,"grid":null,"old":null,"bare":[],"tags":null,"ids":null}
`
	var got strings.Builder
	if err := dump.Text(t.Context(), &got, ft.Env(t).FS(), path); err != nil || got.String() != strings.Repeat(pair, 150) {
		t.Errorf("%d lines, %v:\n%.1000s", strings.Count(got.String(), "\n"), err, &got)
	}
}

func TestDamagedParquet(t *testing.T) {
	type row struct {
		Name  *string `parquet:"name"`
		Sizes []int32 `parquet:"sizes,list"`
	}
	path := t.TempDir() + "/part"
	ft.Write(t, ft.Env(t), parquet.Output[row]{}, path,
		[]ft.Record[writable.Null, row]{{Value: row{new("elm"), []int32{1, 2}}}, {}})
	path += ".parquet"
	got, err := records(t, path)
	if err != nil || len(got) != 2 || got[0].Text != `{"name":"elm","sizes":[1,2]}` ||
		got[1].Kind != "Parquet of name, sizes" {
		t.Fatalf("got %q, %v", got, err)
	}
	whole := ft.Content(t, path)
	_, err = records(t, ft.File(t, "cut", whole[:len(whole)-1]))
	ft.WantError(t, err, "cut", "footer")
	for i := len("PAR1."); i < len(whole); i++ {
		damaged := []byte(whole)
		damaged[i] ^= 0x15
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := records(t, path); err == nil && len(got) != 2 {
			t.Errorf("with byte %d damaged: %d rows and no error", i, len(got))
		}
	}
	if got, err := records(t, ft.File(t, "text", "PAR1\t3\n")); err != nil || len(got) != 1 {
		t.Errorf("text that starts as Parquet does: %q, %v", got, err)
	}
}
