package rowio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/internal/files/row"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

type item struct {
	N    *int32
	Name *string
}

// outcome returns the rows of some text as JSON, or the error.
func outcome[T any](t *testing.T, in format.Input[writable.Null, T], text string) string {
	got, err := ft.Read(ft.Env(t), in, ft.File(t, "f", text))
	if err != nil {
		return err.Error()
	}
	shown, _ := json.Marshal(ft.Values(got))
	return strings.NewReplacer(`"N":`, "", `"Name":`, "").Replace(string(shown))
}

func TestCSV(t *testing.T) {
	type in = format.CSVOf[item]
	for _, c := range []struct {
		in         in
		text, want string
	}{
		{in{}, "\ufeffname,n \r\n\r\n\"a\"\"\n\", 1 \r\n\"\",\r\n,2", `[{1,"a\"\n"},{null,""},{2,null}]`},
		{in{}, "n,name\n1,a\n\n\"2\n\",b\nx,c\n", `line 6, byte 19: column N: "x" is not a whole number`},
		{in{}, "n,name\n1,a,b\n", "line 2, byte 7: the row has 3 fields, and there are 2"},
		{in{}, "n, name\n1,  a\n  \n2, \n", `[{1," a"},{2,null}]`},
		{in{}, "n;name\n1;a\n", "check the Separator"},
		{in{}, "n,name\n1,caf\xe9\n", "not UTF-8"},
		{in{}, "n,name\n1,\"a\\\"\nb\"\n", "set the Dialect"},
		{in{}, "n,name\n1,\"a,\\\\b\"\n", "set the Dialect"},
		{in{}, "n,name\n1,\\N\n", "set the Dialect"},
		{in{}, "n,name\n1,\"C:\\\"\n2,\"x\"\n", `[{1,"C:\\"},{2,"x"}]`},
		{in{Dialect: format.RFC4180}, "n,name\n1,\\N\n", `[{1,"\\N"}]`},
		{in{Dialect: format.Spark}, "n,name\n1,\"2\\\", \\\\z\"\n", `[{1,"2\", \\z"}]`},
		{in{Dialect: format.Spark}, "n,name\n1,\"a\"\"b\"\n", "format.RFC4180"},
		{in{Dialect: format.Hive, Separator: 1, NoHeader: true}, "\\N\x01\"a\\\n1\x01\n", `[{null,"\"a\\"},{1,""}]`},
		{
			in{Dialect: format.HiveEscaped, Columns: []string{"name", "n"}},
			"a\\,b\\n,\\N\n\\\\N,1",
			`[{null,"a,b\n"},{1,"\\N"}]`,
		},
		{in{SkipRows: 1, Null: "NA"}, "Title\nn,name\nNA,\"NA\"\n", `[{null,"NA"}]`},
	} {
		if got := outcome(t, c.in, c.text); !strings.Contains(got, c.want) {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
	if got := outcome(t, format.CSVOf[struct{ N *int32 }]{}, "n\n1\n\n2\n"); got != "[{1},{null},{2}]" {
		t.Errorf("one column: %s", got)
	}
}

func TestCSVDialectsAtEveryCut(t *testing.T) {
	var rows []ft.Record[writable.Null, item]
	for _, name := range []*string{new("a\",\n\\"), nil, new(""), new(`\N`)} {
		rows = append(rows, ft.Record[writable.Null, item]{Value: item{Name: name}})
	}
	for _, dialect := range []format.Dialect{format.RFC4180, format.Spark, format.HiveEscaped} {
		path := t.TempDir() + "/f"
		ft.Write(t, ft.Env(t), format.CSVOutputOf[item]{Dialect: dialect}, path, rows)
		ft.EveryCut(t, ft.Env(t), format.CSVOf[item]{Dialect: dialect}, path+".csv", rows)
	}
}

func TestJSON(t *testing.T) {
	const first = `{"n":1,"name":"a"}` + "\n"
	for text, want := range map[string]string{
		` { "x":[{"y":null}], "NAME" : "\u00e9\ud83d\ude00\n" } ` + "\r\n\r\n": `{null,"é😀\n"}`,
		`{"n":2,"N":3,"name":null}`: "{3,null}",
		`{"n":2.0}`:                 "{2,null}",
		`{"n":2.5}`:                 "line 2, byte 19: column N: 2.5 is no whole number",
		`{"n":3000000000}`:          "does not fit a int32",
		`{"n":"2"}`:                 "tag option string",
		`{"name":7}`:                "does not fit a string",
		`{"n":2,"x":"cut{"n":3}`:    "need a comma",
		`{"n":2}{"n":3}`:            "the end of the line",
		`{"n":2,`:                   "on one line",
		`null`:                      "not a row",
	} {
		if got := outcome(t, jsonl.Input[item]{}, first+text); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
	type stamped struct {
		At time.Time `row:"at,timestamp(second)"`
	}
	for got, want := range map[string]string{
		outcome(t, jsonl.Input[struct{ At time.Time }]{}, `{"at":1709208000}`): "timestamp(millisecond)",
		outcome(t, jsonl.Input[stamped]{}, `{"at":1709208000}`):                "2024-02-29T12:00:00Z",
		outcome(t, jsonl.Input[struct{ N int32 }]{}, first+"{}"):               "column N is absent",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLineOfALaterSplit(t *testing.T) {
	text := strings.Repeat(`{"n":1,"name":"a"}`+"\n", 20000) + "oops\n"
	_, err := read[item](t, ft.File(t, "f.jsonl", text))
	ft.WantError(t, err, fmt.Sprintf("f.jsonl at line 20001, byte %d", len(text)-5))
}

// The scanner takes just what package json does, and Python's words for numbers.
func FuzzJSONSyntax(f *testing.F) {
	f.Add(`{"a":[1,-2.5e+3,true,null,{"b":"\u00e9\\"}],"c":{}}`)
	path := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		value := strings.Trim(line, " \t")
		if !strings.HasPrefix(line, "{") || strings.ContainsAny(line, "\r\nNI") || len(line) > row.MaxDepth {
			t.Skip()
		}
		if err := ft.Env(t).FS().WriteFile(t.Context(), path+"/f.jsonl", []byte(line)); err != nil {
			t.Skip(err)
		}
		if _, err := read[row.Line](t, path+"/f.jsonl"); (err == nil) != json.Valid([]byte(value)) {
			t.Errorf("%q: %v", line, err)
		}
	})
}
