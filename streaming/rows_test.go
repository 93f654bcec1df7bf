package streaming

import (
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
)

func TestRowsAsJSON(t *testing.T) {
	c := conf.New()
	settings.CSVSeparator.Set(c, `\x01`)
	settings.CSVDialect.Set(c, "hive")
	p, err := newPlan(c, Options{InputFormat: "csv", Mapper: "cat"})
	if err != nil {
		t.Fatal(err)
	}
	in, err := p.input()
	if err != nil {
		t.Fatal(err)
	}
	got, err := ft.Read(ft.Env(t), in, ft.File(t, "f", "b\x01a\n\"x\x01\\N\n"))
	if err != nil || len(got) != 1 || got[0].Value != `{"b":"\"x","a":null}` || !p.mapIn.omitKey {
		t.Errorf("got %v, %v", got, err)
	}
}
