package orc_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/internal/files/dump"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

func records[T any](values ...T) (all []ft.Record[writable.Null, T]) {
	for _, v := range values {
		all = append(all, ft.Record[writable.Null, T]{Value: v})
	}
	return all
}

func TestEveryCut(t *testing.T) {
	type row struct{ N int32 }
	path, rows := t.TempDir()+"/f", records(row{1}, row{2}, row{3})
	ft.Write(t, ft.Env(t), orc.Output[row]{StripeSize: 1}, path, rows)
	ft.EveryCut(t, ft.Env(t), orc.Input[row]{}, path+".orc", rows)
	ft.EveryTruncation(t, orc.Input[row]{}, path+".orc", func(prefix string, _ int) bool { return prefix == "" })
}

func TestPositionalNames(t *testing.T) {
	type hive struct {
		A int32 `orc:"_col0"`
		B int32 `orc:"_col1"`
	}
	type age struct{ Age int32 }
	dir, env := t.TempDir(), ft.Env(t)
	ft.Write(t, env, orc.Output[hive]{}, dir+"/f", records(hive{1, 2}))
	if got, err := ft.Read(env, orc.Input[struct{ ID, Age int32 }]{}, dir); err != nil || got[0].Value.Age != 2 {
		t.Errorf("by place: %v, %v", got, err)
	}
	if got, err := ft.Read(env, orc.Input[age]{Columns: []string{"id", "age"}}, dir); err != nil || got[0].Value.Age != 2 {
		t.Errorf("by the table's names: %v, %v", got, err)
	}
	_, err := ft.Read(env, orc.Input[age]{}, dir)
	ft.WantError(t, err, "Columns", "_col0")
}

func TestSchema(t *testing.T) {
	type row struct {
		Code string
		Any  any
		At   time.Time
	}
	out := orc.Output[row]{
		Schema: "struct<code:char(3),any:uniontype<int,string>,at:timestamp with local time zone,x:date>",
	}
	path, env, at := t.TempDir()+"/f", ft.Env(t), time.Unix(-2, 5e8)
	ft.Write(t, env, out, path, records(row{"é", 7, at}, row{"abc", "x", at}, row{At: at}))
	var text strings.Builder
	const rest = `,"at":"1969-12-31T23:59:58.5Z","x":null}` + "\n"
	const want = `{"code":"é  ","any":7` + rest + `{"code":"abc","any":"x"` + rest + `{"code":"   ","any":null` + rest
	if err := dump.Text(t.Context(), &text, env.FS(), path+".orc"); err != nil || text.String() != want {
		t.Errorf("got %s%v", &text, err)
	}
	out.Schema = "struct<code:text>"
	ft.WantError(t, out.Check(env, "out"), "a type must be one of")
}
