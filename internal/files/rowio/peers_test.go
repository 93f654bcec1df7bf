package rowio_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/date"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/writable"
)

type Flat struct {
	ID    int64           `row:"id"`
	Small int8            `row:"small"`
	Flag  bool            `row:"flag"`
	Share *float64        `row:"share"`
	Name  string          `row:"name"`
	Kind  string          `row:"kind"`
	Price decimal.Decimal `row:"price,decimal(9,2)"`
	Wide  decimal.Decimal `row:"wide,decimal(38,16)"`
	Day   date.Date       `row:"day"`
	At    time.Time       `row:"at"`
}

type count struct {
	N int32 `row:"n"`
}

type full struct {
	Flat
	Blob  []byte            `row:"blob"`
	Grid  [][]*int32        `row:"grid"`
	Stock map[string]*count `row:"stock"`
}

// sample returns the rows of testdata/rows.py.
func sample(n int) (rows []full, flat []Flat) {
	days := []date.Date{-719162, date.New(1500, 6, 15), -1, date.New(2024, 2, 29), date.New(9999, 12, 31)}
	for i := range n {
		r := full{Blob: []byte{byte(i), 255}, Stock: map[string]*count{}}
		r.Flat = Flat{
			ID: int64(i*i - 1000), Small: int8(i%256 - 128), Flag: i%3 == 0, Name: fmt.Sprintf(`é"%d,\x`, i),
			Kind: []string{"tea", "", "jam"}[i%3], Price: decimal.New(int64(i*37-500), 2), Day: days[i%5],
			Wide: decimal.MustParse(fmt.Sprintf("%s9999999999999999999999.%016d", "-"[:i%2], i)),
		}
		r.At = r.Day.Time().Add(12*time.Hour + time.Duration(i%60*1e6+i*1000%1e6+i%7)*time.Microsecond)
		if i%97 == 0 {
			r.ID = math.MinInt64 + int64(i)
		}
		if i%4 != 0 {
			r.Share = new(float64(i) / 8)
		}
		r.Grid = [][]*int32{{new(int32(i)), nil}, {}, {new(int32(-i))}}[:i%4]
		for j := range i % 3 {
			r.Stock[fmt.Sprint("k", j)] = map[int]*count{0: {int32(i)}}[j]
		}
		rows, flat = append(rows, r), append(flat, r.Flat)
	}
	return rows, flat
}

func write[T any](t testing.TB, out format.Output[writable.Null, T], path string, rows ...T) {
	t.Helper()
	records := make([]ft.Record[writable.Null, T], len(rows))
	for i, r := range rows {
		records[i].Value = r
	}
	ft.Write(t, ft.Env(t), out, path, records)
}

// inputFor picks a format by a file's suffix.
func inputFor[T any](path string, conditions ...where.Condition) format.Input[writable.Null, T] {
	switch filepath.Ext(path) {
	case ".parquet":
		return parquet.Input[T]{Where: conditions}
	case ".orc":
		return orc.Input[T]{Where: conditions}
	case ".avro":
		return avro.Input[T]{Where: conditions}
	case ".jsonl":
		return jsonl.Input[T]{Where: conditions}
	}
	if strings.HasSuffix(path, "spark.csv") {
		return format.CSVOf[T]{Dialect: format.Spark, Where: conditions}
	}
	return format.CSVOf[T]{Where: conditions}
}

func read[T any](t testing.TB, path string, conditions ...where.Condition) ([]T, error) {
	env := ft.Env(t, "mapreduce.input.fileinputformat.split.maxsize=100003")
	records, err := ft.Read(env, inputFor[T](path, conditions...), path)
	return ft.Values(records), err
}

func wantRows[T any](t *testing.T, path string, want []T, conditions ...where.Condition) {
	t.Helper()
	got, err := read[T](t, path, conditions...)
	if err != nil || len(got) != len(want) {
		t.Errorf("%s %v: %d of %d rows, %v", filepath.Base(path), conditions, len(got), len(want), err)
		return
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			a, _ := json.Marshal(got[i])
			b, _ := json.Marshal(want[i])
			t.Errorf("%s, row %d:\n got %s\nwant %s", filepath.Base(path), i, a, b)
			return
		}
	}
}

// writeAll writes the sample in every format and codec, with several row groups or stripes in a file.
func writeAll(t *testing.T, n int) (dir string) {
	dir = t.TempDir()
	rows, flat := sample(n)
	for _, codec := range []string{"uncompressed", "snappy", "gzip", "zstd", "lz4_raw"} {
		write(t, parquet.Output[full]{Codec: codec, GroupSize: int64(40 * n)}, dir+"/"+codec, rows...)
	}
	for _, codec := range []string{"none", "zlib", "snappy", "lzo", "lz4", "zstd", "brotli"} {
		write(t, orc.Output[full]{Codec: codec, StripeSize: int64(40 * n)}, dir+"/"+codec, rows...)
	}
	write(t, parquet.Output[full]{}, dir+"/whole", rows...)
	write(t, orc.Output[full]{Version: "0.11"}, dir+"/old", rows...)
	write(t, avro.Output[full]{Codec: "deflate"}, dir+"/deflate", rows...)
	write(t, jsonl.Output[full]{}, dir+"/plain", rows...)
	write(t, format.CSVOutputOf[Flat]{}, dir+"/plain", flat...)
	write(t, format.CSVOutputOf[Flat]{Dialect: format.Spark}, dir+"/spark", flat...)
	return dir
}

func wantSample(t *testing.T, dir string, n int) {
	rows, flat := sample(n)
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if path := dir + "/" + f.Name(); filepath.Ext(path) == ".csv" || f.Name() == "duck.jsonl" {
			wantRows(t, path, flat)
		} else {
			wantRows(t, path, rows)
		}
	}
	if len(files) < 5 {
		t.Errorf("there are only %d files", len(files))
	}
}

func TestEveryFormatReadsItsOwn(t *testing.T) { wantSample(t, writeAll(t, 1500), 1500) }

func TestAgainstPeers(t *testing.T) {
	testenv.Need(t, "python3")
	const n = 12000
	ours, theirs := writeAll(t, n), t.TempDir()
	testenv.Python(t, testenv.Arrow, "testdata/arrow.py", ours, theirs)
	wantSample(t, theirs, n)
	t.Run("Spark", func(t *testing.T) {
		testenv.Long(t)
		testenv.Java(t)
		testenv.Python(t, testenv.Spark, "testdata/spark.py", ours, theirs)
		wantSample(t, theirs, n)
	})
}

// A column is a file of one value, which is there twice: at the top, and deep inside.
type column struct{ path, family, value string }

// readAs returns the value as a G.
func readAs[G any](t *testing.T, c column) (any, error) {
	type leaf struct{ V G }
	top, err := read[leaf](t, c.path)
	deep, deepErr := read[struct{ Deep []map[string]*leaf }](t, c.path)
	if (err == nil) != (deepErr == nil) || err == nil && !reflect.DeepEqual(top[0], *deep[0].Deep[0]["k"]) {
		t.Errorf("%v as %T: at the top %v, %v; deep %v, %v", c, *new(G), top, err, deep, deepErr)
	}
	if err != nil {
		return *new(G), err
	}
	return top[0].V, nil
}

// expected returns the text of a column's value in a Go type, or "" if it does not fit.
func expected(c column, zero any) string {
	number, _ := new(big.Rat).SetString(c.value)
	at, _ := time.Parse(time.RFC3339, c.value)
	only := func(fits bool, text string) string { return map[bool]string{true: text}[fits] }
	switch zero.(type) {
	case bool:
		return only(c.family == "bool", c.value)
	case string:
		return only(c.family == "text" || c.family == "decimal" || c.family == "date",
			strings.TrimSuffix(c.value, "T00:00:00Z"))
	case decimal.Decimal:
		return only(c.family == "decimal", c.value)
	case date.Date:
		return only(c.family == "date", at.Format(time.DateOnly))
	case time.Time:
		return only(c.family == "date" || c.family == "time", at.String())
	case time.Duration:
		return ""
	}
	v := reflect.New(reflect.TypeOf(zero)).Elem()
	switch {
	case v.CanFloat() && c.family == "number":
		f, exact := number.Float64()
		v.SetFloat(f)
		return only(exact && v.Float() == f, fmt.Sprint(v))
	case v.CanFloat():
		return ""
	case c.family == "decimal":
		number.Mul(number, big.NewRat(100, 1))
	case c.family == "date":
		number = big.NewRat(at.Unix(), 24*60*60)
	case c.family != "number":
		return ""
	}
	_, err := fmt.Sscan(number.RatString(), v.Addr().Interface())
	return only(err == nil && number.IsInt(), number.RatString())
}

func TestEveryPair(t *testing.T) {
	dir := t.TempDir()
	list := testenv.Python(t, testenv.Arrow, "testdata/columns.py", dir)
	for line := range strings.Lines(list) {
		words := strings.Fields(line)
		c := column{dir + "/" + words[0], words[1], words[2]}
		for _, try := range []func(*testing.T, column) (any, error){
			readAs[bool], readAs[string], readAs[decimal.Decimal], readAs[date.Date], readAs[time.Time],
			readAs[time.Duration], readAs[float32], readAs[float64], readAs[int8], readAs[int16], readAs[int32],
			readAs[int64], readAs[uint8], readAs[uint16], readAs[uint32], readAs[uint64],
		} {
			got, err := try(t, c)
			if kind := reflect.TypeOf(got); c.family == "time" && kind.PkgPath() == "" && strings.Contains(kind.Name(), "int") {
				continue // The raw count depends on the unit: see TestRawNumbersMustAgree.
			}
			if want := expected(c, got); (err != nil) != (want == "") || err == nil && fmt.Sprint(got) != want {
				t.Errorf("%s as %T: got %v, %v; want %q", line, got, got, err, want)
			}
		}
	}
}
