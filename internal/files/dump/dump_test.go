package dump_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/files/dump"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

func records(t *testing.T, path string) (all []dump.Record, err error) {
	for r, err := range dump.Records(t.Context(), ft.Env(t).FS(), path) {
		if err != nil {
			return all, err
		}
		all = append(all, r)
	}
	return all, nil
}

func TestLines(t *testing.T) {
	packed, err := codec.Gzip.Compress(nil, []byte("SEQUEL\r\nlast"))
	if err != nil {
		t.Fatal(err)
	}
	want := []dump.Record{
		{Text: "SEQUEL\r", Value: "SEQUEL\r\n", Kind: "text"},
		{Text: "last", Value: "last", Kind: "text"},
	}
	for _, content := range []string{"SEQUEL\r\nlast", string(packed)} {
		if got, err := records(t, ft.File(t, "a", content)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	_, err = records(t, ft.File(t, "cut.gz", string(packed[:len(packed)-1])))
	ft.WantError(t, err, "cut.gz", "cut short")
}

func TestUnknownClass(t *testing.T) {
	env, path := ft.Env(t), t.TempDir()+"/part"
	ft.Write(t, env, format.SequenceFileOutput[int32, writable.Raw]{ValueClass: "com.example.Point"}, path,
		[]ft.Record[int32, writable.Raw]{{Key: 7, Value: "\x01\xff"}})
	if got, err := records(t, path); err != nil || len(got) != 1 || got[0].Text != "7\t01 ff" ||
		!strings.Contains(got[0].Kind, "com.example.Point") {
		t.Errorf("got %q, %v", got, err)
	}
	ft.WantError(t, dump.Text(t.Context(), new(strings.Builder), env.FS(), path), "part", "com.example.Point")
}
