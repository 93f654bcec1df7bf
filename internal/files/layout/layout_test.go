package layout_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/dump"
	"github.com/gomr-project/gomr/internal/files/layout"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
)

func TestTextOfGoStructs(t *testing.T) {
	type visit struct {
		User  uint16
		Day   date.Date
		At    time.Time
		Spent *decimal.Decimal
		Lost  *decimal.Decimal
		Pages map[string][2]int8
		Local int `writable:"-"`
	}
	path, env := t.TempDir()+"/f", ft.Env(t)
	v := visit{7, 1, time.Unix(1, 0), new(decimal.New(-150, 2)), nil, map[string][2]int8{"a": {1, 2}}, 9}
	ft.Write(t, env, format.SequenceFileOutput[string, visit]{}, path, []ft.Record[string, visit]{{Key: "k", Value: v}})
	var text strings.Builder
	const want = "k\t7\t1970-01-02\t1970-01-01T00:00:01Z\t-1.50\tnull\t{a=[1, 2]}\n"
	if err := dump.Text(t.Context(), &text, env.FS(), path); err != nil || text.String() != want {
		t.Errorf("got %q, %v", &text, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`["struct","string",["map","int8",["array",2,["pointer","bool"]]]]`, "\x01a\x00\x00\x00\x00")
	f.Add(`["array",1e9,["array",1e9,"int"]]`, "")
	f.Fuzz(func(t *testing.T, description, raw string) {
		if typ := layout.Parse(description); typ != nil {
			if text, err := layout.AppendText(nil, typ, raw); err != nil && len(text) > 0 {
				t.Errorf("%q came with %v", text, err)
			}
		}
	})
}
