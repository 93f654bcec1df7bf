package rowio_test

import (
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/files/dump"
	"github.com/gomr-project/gomr/internal/files/rowio"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/writable"
)

func outputs[T any]() map[string]format.Output[writable.Null, T] {
	return map[string]format.Output[writable.Null, T]{
		".parquet": parquet.Output[T]{GroupSize: 4000}, ".orc": orc.Output[T]{StripeSize: 4000}, ".avro": avro.Output[T]{},
		".jsonl": jsonl.Output[T]{}, ".csv": format.CSVOutputOf[T]{},
	}
}

func TestConditions(t *testing.T) {
	_, rows := sample(600)
	for suffix, out := range outputs[Flat]() {
		path := t.TempDir() + "/f"
		write(t, out, path, rows...)
		path += suffix
		for _, c := range []struct {
			where.Condition
			holds func(Flat) bool
		}{
			{where.Less("price", 0), func(r Flat) bool { return r.Price.Sign() < 0 }},
			{where.AtLeast("PRICE", "216.63"), func(r Flat) bool { return r.Price.Float64() > 216.62 }},
			{where.Equal("id", 9000), func(r Flat) bool { return r.ID == 9000 }},
			{where.NotEqual("share", 1), func(r Flat) bool { return r.Share != nil && *r.Share != 1 }},
			{where.More("share", 70.5), func(r Flat) bool { return r.Share != nil && *r.Share > 70.5 }},
			{where.Null("share"), func(r Flat) bool { return r.Share == nil }},
			{where.NotNull("share"), func(r Flat) bool { return r.Share != nil }},
			{where.In("name", rows[7].Name, "x"), func(r Flat) bool { return r.Name == rows[7].Name }},
			{where.AtMost("day", "1500-06-15"), func(r Flat) bool { return r.At.Year() <= 1500 }},
			{where.More("at", rows[599].At), func(r Flat) bool { return r.At.After(rows[599].At) }},
			{where.Less("wide", 0), func(r Flat) bool { return r.Wide.Sign() < 0 }},
		} {
			wantRows(t, path, slices.DeleteFunc(slices.Clone(rows), func(r Flat) bool { return !c.holds(r) }), c.Condition)
		}
		env := ft.Env(t)
		_, err := ft.Read(env, inputFor[Flat](path, where.Less("price", 0)), path)
		skipped := env.Counters().Get(meter.Group, rowio.RowsSkipped)
		if err != nil || (skipped > 400) != (suffix == ".parquet" || suffix == ".orc") {
			t.Errorf("%s: %d rows were skipped, %v", suffix, skipped, err)
		}
		_, err = read[Flat](t, path, where.Less("cost", 1))
		ft.WantError(t, err, "column cost", "no field")
	}
}

func TestAddedColumn(t *testing.T) {
	type before struct{ A int32 }
	type after struct {
		A int32
		B *string
	}
	for suffix, out := range outputs[before]() {
		dir := t.TempDir() + "/table" + suffix
		write(t, out, dir+"/1", before{1})
		_, err := read[after](t, dir)
		ft.WantError(t, err, "no column B", "optional")
		type lenient struct {
			A int32
			B *string `row:",optional"`
		}
		wantRows(t, dir, []lenient{{A: 1}})

		write(t, outputs[after]()[suffix], dir+"/2", after{2, new("x")})
		if err := os.WriteFile(dir+"/0", nil, 0o666); err != nil {
			t.Fatal(err)
		}
		wantRows(t, dir, []after{{A: 1}, {2, new("x")}})
		_, err = read[struct{ B string }](t, dir)
		ft.WantError(t, err, "column B")

		env := ft.Env(t)
		if _, err := ft.Read(env, inputFor[before](dir), dir); err != nil ||
			env.Counters().Get(meter.Group, rowio.EmptyFiles) != 1 {
			t.Errorf("%s: %v, %v", suffix, env.Counters(), err)
		}
	}
}

func TestRawNumbersMustAgree(t *testing.T) {
	type coarse struct {
		Price int64     `row:",decimal(2:9)"`
		At    time.Time `row:",timestamp(millisecond)"`
	}
	type fine struct {
		Price int64 `row:",decimal(18,4)"`
		At    time.Time
	}
	at := time.Unix(1, 2_003_000).UTC()
	for _, suffix := range []string{".parquet", ".avro"} {
		dir := t.TempDir() + "/table" + suffix
		write(t, outputs[coarse]()[suffix], dir+"/1", coarse{1999, at})
		wantRows(t, dir, []struct{ Price, At int64 }{{1999, 1002}})
		write(t, outputs[fine]()[suffix], dir+"/2", fine{199900, at})
		_, err := read[struct{ Price int64 }](t, dir)
		ft.WantError(t, err, "scale 4 here", "scale 2 in")
		_, err = read[struct{ At int64 }](t, dir)
		ft.WantError(t, err, "timestamp(microsecond) here", "timestamp(millisecond) in")
		wantRows(t, dir, []fine{{199900, at.Truncate(time.Millisecond)}, {199900, at}})
		wantRows(t, dir, slices.Repeat([]coarse{{1999, at.Truncate(time.Millisecond)}}, 2))
	}
}

// unwritable checks that each binary format refuses a type or a value.
func unwritable[T any](t *testing.T, value T, phrases ...string) {
	t.Helper()
	for _, suffix := range []string{".parquet", ".orc", ".avro"} {
		w, err := outputs[T]()[suffix].Create(ft.Env(t), t.TempDir()+"/f")
		if err == nil {
			_ = w.Write(writable.Null{}, value) // The failure sticks.
			err = w.Close()
		}
		ft.WantError(t, err, phrases...)
	}
}

func TestRefusedWrites(t *testing.T) {
	type opaque struct{ digits int }
	type price struct {
		P decimal.Decimal `row:"p,decimal(4,2)"`
	}
	unwritable(t, struct{ V opaque }{opaque{1}}, "no exported fields")
	unwritable(t, struct{ V, hidden int }{}, "hidden", "would be lost")
	unwritable(t, struct{ V any }{}, "concrete type")
	unwritable(t, struct{ V *big.Rat }{}, "decimal(18,2)")
	unwritable(t, struct{ V time.Duration }{}, "duration(nanosecond)")
	unwritable(t, struct{ V string }{"\xff"}, "not UTF-8")
	unwritable(t, struct {
		V int64 `row:"v,decimal(18:2)"`
	}{}, "write decimal(18,2)")
	unwritable(t, price{decimal.MustParse("100")}, "column p", "raise the precision")
	unwritable(t, price{decimal.MustParse("0.001")}, "column p", "Round(2)")
}

func TestRareTypes(t *testing.T) {
	type rare struct {
		U8   uint8
		U32  uint32
		U64  uint64
		F    float32
		Inf  float64
		Span time.Duration `row:",duration(microsecond)"`
		ID   [16]byte      `row:",uuid"`
		Rat  *big.Rat      `row:",decimal(30,3)"`
		Big  *big.Int
		Note string `row:",optional"`
		Raw  string `row:",bytes"`
	}
	want := rare{255, math.MaxUint32, math.MaxInt64, 0.1, math.Inf(-1), 48 * time.Hour, [16]byte{1, 15: 255},
		big.NewRat(-5, 2), big.NewInt(7), "", "\xff\n"}
	for suffix, out := range outputs[rare]() {
		path := t.TempDir() + "/f"
		write(t, out, path, want)
		wantRows(t, path+suffix, []rare{want})
	}
}

func TestTransactionalTableIsRefused(t *testing.T) {
	dir := t.TempDir()
	write(t, orc.Output[count]{}, dir+"/acid.orc/delta_0000001_0000001_0000/bucket_00000", count{1})
	write(t, orc.Output[count]{}, dir+"/base_20240229/part", count{1})
	_, err := read[count](t, dir+"/acid.orc")
	ft.WantError(t, err, "delta_0000001_0000001_0000", "transactional")
	wantRows(t, dir+"/base_20240229/part.orc", []count{{1}})
}

// survives reads a file in two ways, neither of which may panic or take much memory.
func survives(t *testing.T, path string, content []byte) {
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Skip(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := read[full](t, path, where.More("price", -100))
	if err != nil && !strings.Contains(err.Error(), filepath.Base(path)) {
		t.Errorf("the error names no file: %v", err)
	}
	rows := 0
	for _, err := range dump.Records(t.Context(), ft.Env(t).FS(), path) {
		rows++
		if err != nil || rows > 1000 {
			break
		}
	}
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 1<<30 {
		t.Errorf("%d bytes were allocated", n)
	}
}

var seedSuffixes = []string{".parquet", ".orc", ".orc", ".avro", ".jsonl"}

func seeds(t testing.TB) (files [][]byte) {
	rows, _ := sample(9)
	for i, out := range []format.Output[writable.Null, full]{
		parquet.Output[full]{Codec: "none"}, orc.Output[full]{Codec: "none"},
		orc.Output[full]{Codec: "none", Version: "0.11"},
		avro.Output[full]{}, jsonl.Output[full]{},
	} {
		path := t.TempDir() + "/f"
		write(t, out, path, rows...)
		files = append(files, []byte(ft.Content(t, path+seedSuffixes[i])))
	}
	return files
}

func TestDamage(t *testing.T) {
	step := 3
	if testing.Short() {
		step = 37
	}
	for i, content := range seeds(t) {
		path := t.TempDir() + "/damaged" + seedSuffixes[i]
		for at := 0; at < len(content); at += step {
			flip := byte(1 << (at % 8))
			content[at] ^= flip
			survives(t, path, content)
			content[at] ^= flip
		}
	}
}

func FuzzRead(f *testing.F) {
	for i, content := range seeds(f) {
		f.Add(content, uint8(i))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte, kind uint8) {
		survives(t, dir+"/fuzzed"+seedSuffixes[int(kind)%len(seedSuffixes)], content)
	})
}

// A shout is stored in capitals.
type shout string

func (s shout) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(s))), nil }

func (s *shout) UnmarshalText(text []byte) error {
	*s = shout(strings.ToLower(string(text)))
	return nil
}

func TestTypesWithTextMethods(t *testing.T) {
	type typed struct {
		IP    net.IP
		Level slog.Level
		Word  shout
	}
	type texts struct{ IP, Level, Word string }
	values := []typed{{net.ParseIP("9.0.0.1"), slog.LevelWarn, "a"}, {net.ParseIP("10.0.0.1"), slog.LevelInfo, "b"}}
	for suffix, out := range outputs[typed]() {
		spelled := []texts{{"9.0.0.1", "WARN", "A"}, {"10.0.0.1", "INFO", "B"}}
		own, other := t.TempDir()+"/f", t.TempDir()+"/f"
		write(t, out, own, values...)
		if suffix == ".parquet" || suffix == ".orc" {
			spelled[0].Word, spelled[1].Word = "a", "b"
		} else {
			wantRows(t, own+suffix, spelled)
		}
		write(t, outputs[texts]()[suffix], other, spelled...)
		for _, path := range []string{own + suffix, other + suffix} {
			if got, err := read[typed](t, path); err != nil || !reflect.DeepEqual(got, values) {
				t.Errorf("%s: got %v, %v", path, got, err)
			}
		}
		if suffix == ".jsonl" || suffix == ".csv" {
			continue
		}
		got, err := read[typed](t, other+suffix, where.Equal("ip", "9.0.0.1"))
		if err != nil || !reflect.DeepEqual(got, values[:1]) {
			t.Errorf("%s: the condition gave %v, %v", suffix, got, err)
		}
	}
}

type point struct{ X int32 }

func (p point) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "x=%d", p.X), nil }

func (p *point) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "x=%d", &p.X)
	return err
}

// The texts are those that the first release wrote.
func TestAvroSpellsStructsButNotKeys(t *testing.T) {
	type typed struct {
		Point point
		Words map[shout]shout
	}
	type texts struct {
		Point string
		Words map[string]string
	}
	path, value := t.TempDir()+"/f", typed{point{3}, map[shout]shout{"Key": "v"}}
	write(t, avro.Output[typed]{}, path, value)
	wantRows(t, path+".avro", []texts{{"x=3", map[string]string{"Key": "V"}}})
	wantRows(t, path+".avro", []typed{value})
}
