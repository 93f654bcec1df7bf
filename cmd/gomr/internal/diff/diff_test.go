package diff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/writable"
)

// compare writes two folders of part files, and compares them.
func compare(t *testing.T, a, b []string, o Options) (bool, string) {
	t.Chdir(t.TempDir())
	for dir, parts := range map[string][]string{"a": a, "b": b} {
		java.Check(os.Mkdir(dir, 0o777))
		java.Check(os.WriteFile(filepath.Join(dir, "_SUCCESS"), []byte(dir), 0o666))
		for i, part := range parts {
			java.Check(os.WriteFile(filepath.Join(dir, fmt.Sprint("part-", i)), []byte(part), 0o666))
		}
	}
	var out strings.Builder
	same, err := Compare(t.Context(), &out, fsys.New(conf.New()), "a", "b", o)
	if err != nil {
		t.Fatal(err)
	}
	return same, out.String()
}

func sequence(value float64) string {
	var b bytes.Buffer
	w := java.Must(sequencefile.NewWriter[string, float64](&b, sequencefile.Options{}))
	java.Check(w.Write("k", value))
	java.Check(w.Close())
	return b.String()
}

type sale struct {
	ID    int64   `avro:"id" parquet:"id"`
	Share float64 `avro:"share" parquet:"share"`
}

// table returns the bytes of a file of rows.
func table(t *testing.T, out format.Output[writable.Null, sale], rows ...sale) string {
	dir := t.TempDir()
	var records []formattest.Record[writable.Null, sale]
	for _, r := range rows {
		records = append(records, formattest.Record[writable.Null, sale]{Value: r})
	}
	formattest.Write(t, formattest.Env(t), out, filepath.ToSlash(dir)+"/part", records)
	return string(java.Must(os.ReadFile(java.Must(filepath.Glob(filepath.Join(dir, "part*")))[0])))
}

func TestTables(t *testing.T) {
	const big = 1 << 60
	for name, out := range map[string]format.Output[writable.Null, sale]{
		"Avro":    avro.Output[sale]{Codec: "deflate"},
		"Parquet": parquet.Output[sale]{},
	} {
		base := []string{table(t, out, sale{1, 3}, sale{big, 0.1})}
		for _, c := range []struct {
			rows []sale
			o    Options
			want string // in the report; empty if they are the same
		}{
			{[]sale{{1, 3}, {big, 0.1}}, Options{}, ""},
			{[]sale{{1, 3}, {big, 0.2}}, Options{}, "record 2"},
			{[]sale{{1, 3}}, Options{}, "ends before record 2"},
			{[]sale{{big, 0.1}, {1, 3}}, Options{}, "record 1"},
			{[]sale{{big, 0.1}, {1, 3}}, Options{Unordered: true}, ""},
			{[]sale{{1, 3.0000000001}, {big, 0.1}}, Options{}, "3.0000000001"},
			{[]sale{{1, 3.0000000001}, {big, 0.1}}, Options{Tolerance: 1e-6}, ""},
			{[]sale{{big, 0.1}, {1, 2.9999999999}}, Options{Unordered: true, Tolerance: 1e-6}, ""},
			{[]sale{{1, 3}, {big + 1, 0.1}}, Options{Tolerance: 1e-6}, "record 2"},
			{[]sale{{1, 3}, {big + 1, 0.1}}, Options{Unordered: true, Tolerance: 1e-6}, "1152921504606846976"},
		} {
			if same, out := compare(t, base, []string{table(t, out, c.rows...)}, c.o); same != (c.want == "") ||
				!strings.Contains(out, c.want) {
				t.Errorf("%s, %v with %+v: got %v and %q, want %q", name, c.rows, c.o, same, out, c.want)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	unordered, loose, both := Options{Unordered: true}, Options{Tolerance: 1e-6}, Options{Unordered: true, Tolerance: 1e-6}
	for _, c := range []struct {
		a, b string // files, between bars
		o    Options
		want string // in the report; empty if they are the same
	}{
		{"x\ny\n|", "x\ny\n|", Options{}, ""},
		{"x\ny\n", "x\nz\n", Options{}, "record 2\n< \"y\"\n> \"z\""},
		{"x\n", "x\r\n", Options{}, `"x\r"`},
		{"x\n", "x\ny\n", Options{}, "ends before record 2"},
		{"x\n", "x\n|", Options{}, "only in b"},
		{"x\ny\n", "y\n|x\n|", unordered, ""},
		{"x\nx\ny\n", "y\nx\ny\n", unordered, `< "x\n"`},
		{"", "x\n", unordered, `> "x\n"`},
		{"a\t0.30000000000000004 1.0E10\n", "a\t0.3 10000000001.0\n", loose, ""},
		{"a\t0.31\n", "a\t0.3\n", loose, "record 1"},
		{"1000000000\n", "1000000001\n", loose, "record 1"},
		{"10.0.0.1 v1.00000001\n", "10.0.0.1 v1.0\n", loose, "record 1"},
		{"a 9.9999999\nb 1.0\na 2.0\n", "a 2.0\n|b 1.0\na 10.0\n", both, ""},
		{"a 9.9\n", "a 10.0\n", both, "9.9"},
		{sequence(1), sequence(1), Options{}, ""}, // their sync marks differ
		{sequence(1), sequence(1 + 1e-9), Options{}, "1.000000001"},
		{sequence(1), sequence(1 + 1e-9), both, ""},
		{sequence(1), "k\t1.0\n", Options{}, "different kinds"},
	} {
		a, b := []string{c.a}, []string{c.b}
		if !strings.HasPrefix(c.a, "SEQ") {
			a, b = strings.Split(c.a, "|"), strings.Split(c.b, "|")
		}
		if same, out := compare(t, a, b, c.o); same != (c.want == "") || !strings.Contains(out, c.want) {
			t.Errorf("%q and %q with %+v: got %v and %q, want %q", c.a, c.b, c.o, same, out, c.want)
		}
	}
}

func TestLargerThanMemory(t *testing.T) {
	var a, b strings.Builder
	for i, j := range rand.New(rand.NewPCG(1, 1)).Perm(200_000) {
		fmt.Fprintf(&a, "record %d\n", i)
		fmt.Fprintf(&b, "record %d\n", j)
	}
	o := Options{Unordered: true, Memory: 1 << 20, Limit: 9}
	if same, out := compare(t, []string{a.String()}, []string{b.String()}, o); !same {
		t.Error(out)
	}
	changed := strings.Replace(b.String(), " 123456\n", " 12345x\n", 1)
	if _, out := compare(t, []string{a.String()}, []string{changed}, o); out != "< \"record 123456\\n\"\n"+
		"> \"record 12345x\\n\"\n" {
		t.Errorf("got %q", out)
	}
}
