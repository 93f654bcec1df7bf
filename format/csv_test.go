package format_test

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

func rowsOnly(in format.CSV) format.Input[writable.Null, []string] {
	return format.Convert(in, func(_ int64, row []string) (writable.Null, []string, error) {
		return writable.Null{}, row, nil
	})
}

func randomRows(r *rand.Rand, n int, pieces ...string) []ft.Record[writable.Null, []string] {
	rows := make([]ft.Record[writable.Null, []string], n)
	for i := range rows {
		for range 1 + r.IntN(3) {
			rows[i].Value = append(rows[i].Value, randomText(r, pieces, r.IntN(4)))
		}
	}
	return rows
}

func TestCSVEveryCut(t *testing.T) {
	r, env := rand.New(rand.NewPCG(5, 5)), ft.Env(t)
	for i := range 100 {
		separator, path := []rune{',', ';', '\t', '¦', ' '}[i%5], t.TempDir()+"/part"
		rows := randomRows(r, r.IntN(7), "a", ",", "¦", "\"", "\n", "\r\n", " ", "\t")
		ft.Write(t, env, format.CSVOutput{Separator: separator, Header: []string{"two\nlines", "b"}}, path, rows)
		ft.EveryCut(t, env, rowsOnly(format.CSV{Separator: separator, SkipHeader: 1}), path, rows)
	}
}

// Far into a file, a split must guess whether it starts inside quotes.
func TestCSVGuessesQuoting(t *testing.T) {
	r, env := rand.New(rand.NewPCG(6, 6)), ft.Env(t)
	for name, pieces := range map[string][]string{
		"ordinary":          {"word", ",", "\"", "\n"},
		"no quotes":         {"word"},
		"ambiguous":         {",", "\n"},
		"only line ends":    {"\n"},
		"rows inside field": {"x", "x", "x", "x", "x", "x", "x", strings.Repeat("a,b\n", 6000)},
	} {
		path, n := t.TempDir()+"/part", 15_000
		if name == "rows inside field" {
			n = 40
		}
		rows := randomRows(r, n, pieces...)
		ft.Write(t, env, format.CSVOutput{}, path, rows)
		size := int64(len(ft.Content(t, path)))
		var cuts []int64
		for at := int64(20_000); at < size; at += 1 + r.Int64N(size/20) {
			cuts = append(cuts, at)
		}
		got, err := ft.ReadSplits(env, rowsOnly(format.CSV{MaxRow: 300_000}), ft.Cut(path, size, cuts...)...)
		if err != nil || len(cuts) < 10 || !reflect.DeepEqual(got, rows) {
			t.Errorf("%s: %d of %d rows in %d splits, %v", name, len(got), len(rows), len(cuts), err)
		}
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	want := []ft.Record[writable.Null, []string]{{Value: []string{"a", "b,c"}}, {Value: []string{`5" disk`, ""}}}
	for _, text := range []string{
		"h\na,\"b,c\"\n5\" disk,\n",
		bom + "\"h\"\r\na,\"b,c\"\r\n5\" disk,\r\n",
		"\n\nh\r\r\"a\", \"b,c\" \r\n\r\n\"5\"\" disk\",\"\"",
	} {
		in := rowsOnly(format.CSV{SkipHeader: 1})
		ft.EveryCut(t, ft.Env(t), in, ft.File(t, "a.csv", text), want)
		if got, err := ft.Read(ft.Env(t), in,
			ft.File(t, "a.csv.gz", compress(t, codec.Gzip, text))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("compressed %q: %v, %v", text, got, err)
		}
	}
	ft.EveryCut(t, ft.Env(t), format.CSV{}, ft.File(t, "a.csv", bom+"a\nb"),
		[]ft.Record[int64, []string]{{Key: 0, Value: []string{"a"}}, {Key: 5, Value: []string{"b"}}})
}

func TestCSVFaults(t *testing.T) {
	filler := strings.Repeat("plain,\"quoted\"\n", 3000)
	for text, phrase := range map[string]string{
		"a\n\"b\nc":                         "byte 2: a quoted CSV field is not closed",
		"a,\"b\"c\n":                        "closing quote of CSV field 2",
		"\"" + strings.Repeat("x\n", 1<<17): "longer than 100000 bytes",
		filler + "\"stray\n" + filler:       "closing quote",
	} {
		path, size := ft.File(t, "bad.csv", text), int64(len(text))
		for _, cut := range []int64{size, size / 3, size/2 + 1, size * 2 / 3} {
			_, err := ft.ReadSplits(ft.Env(t), format.CSV{MaxRow: 100_000}, ft.Cut(path, size, cut)...)
			ft.WantError(t, err, "bad.csv", phrase)
		}
	}
}

// What encoding/csv accepts must read alike, and a cut must change nothing.
func FuzzCSV(f *testing.F) {
	f.Add("a,\"b\n\"\"c\"\"\",\n\nd", uint16(4))
	f.Add(" \"a\" ,b\"c\r\"", uint16(1))
	path := ft.File(f, "a", "")
	f.Fuzz(func(t *testing.T, text string, cut uint16) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil || text == "" {
			t.Skip(err)
		}
		env, size := ft.Env(t), int64(len(text))
		whole, err := ft.Read(env, format.CSV{}, path)
		parts, partsErr := ft.ReadSplits(env, format.CSV{}, ft.Cut(path, size, 1+int64(cut)%size)...)
		if (err == nil) != (partsErr == nil) || err == nil && !reflect.DeepEqual(whole, parts) {
			t.Fatalf("whole: %v, %v; in parts: %v, %v", whole, err, parts, partsErr)
		}
		model := csv.NewReader(strings.NewReader(text))
		model.FieldsPerRecord = -1
		want, modelErr := model.ReadAll()
		if modelErr == nil && text[0] < 0xef && !strings.Contains(text, "\r") && !strings.HasPrefix(text, "ORC") &&
			!reflect.DeepEqual(ft.Values(whole), want) {
			t.Fatalf("got %v, %v; want %q", whole, err, want)
		}
	})
}
