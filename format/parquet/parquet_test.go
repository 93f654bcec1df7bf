package parquet_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/fsys"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/writable"
)

type tree struct {
	ID      int64     `parquet:"id"`
	Name    string    `parquet:"name"`
	Height  *float64  `parquet:"height"`
	Rings   []int32   `parquet:"rings,list"`
	Planted time.Time `parquet:"planted,timestamp(millisecond)"`
}

// trees returns the rows that testdata/Files.java writes and expects.
func trees(n int) []ft.Record[writable.Null, tree] {
	rows := make([]ft.Record[writable.Null, tree], n)
	for i := range rows {
		rings := []int32{int32(i), int32(i - 1), int32(i - 2)}[:1+i%3]
		rows[i].Value = tree{int64(i) << 33, fmt.Sprint("é", i%50), nil, rings, time.Unix(int64(i), 0).UTC()}
		if i%3 != 0 {
			rows[i].Value.Height = new(float64(i) / 4)
		}
	}
	return rows
}

func TestAgainstJava(t *testing.T) {
	ours, theirs, odd, want := t.TempDir(), t.TempDir(), t.TempDir(), trees(3000)
	env := ft.Env(t, "mapreduce.input.fileinputformat.split.maxsize=7001")
	for _, codec := range []string{"uncompressed", "snappy", "gzip", "zstd", "lz4_raw"} {
		ft.Write(t, env, parquet.Output[tree]{Codec: codec, GroupSize: 30_000}, ours+"/"+codec, want)
	}
	java := peer.Program{Source: "testdata/Files.java", Jars: []string{
		"org.apache.parquet:parquet-hadoop-bundle:1.15.2", "com.github.luben:zstd-jni:1.5.6-6",
		"io.airlift:aircompressor:2.0.2", "commons-pool:commons-pool:1.6",
	}}
	if got := java.Run(t, "", ours, theirs, odd); got != "read 5\n" {
		t.Errorf("Java: %q", got)
	}
	files, _ := os.ReadDir(theirs)
	for _, f := range files {
		if got, err := ft.Read(env, parquet.Input[tree]{}, theirs+"/"+f.Name()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d of %d rows, %v", f.Name(), len(got), len(want), err)
		}
	}
	type hive struct {
		ID      int64            `parquet:"id,optional"`
		Spark   []string         `parquet:"spark,list"`
		Hive    []int32          `parquet:"hive,list"`
		Tags    map[string]int32 `parquet:"tags"`
		Planted time.Time        `parquet:"planted,optional"`
		Day     time.Time        `parquet:"day,date,optional"`
	}
	got, err := ft.Read(env, parquet.Input[hive]{}, odd)
	const first = "{7 [a] [1 2] map[k:3] 1970-01-02 00:00:00.0000015 +0000 UTC 1970-01-03 00:00:00 +0000 UTC}"
	if err != nil || len(files) != 10 || len(got) != 2 || fmt.Sprint(got[0].Value) != first || got[1].Value.ID != 0 ||
		len(got[1].Value.Hive) != 0 {
		t.Errorf("Hive's file: %v, %v", got, err)
	}
	type nullable struct {
		ID      *int64     `parquet:"id"`
		Planted *time.Time `parquet:"planted"`
	}
	if got, err := ft.Read(env, parquet.Input[nullable]{}, odd); err != nil || *got[0].Value.ID != 7 ||
		got[0].Value.Planted.Day() != 2 || got[1].Value != (nullable{}) {
		t.Errorf("Hive's nulls: %v, %v", got, err)
	}
}

func TestEveryCut(t *testing.T) {
	type row struct {
		N int32  `parquet:"n"`
		B []byte `parquet:"b"`
	}
	var rows []ft.Record[writable.Null, row]
	for i := range 6 {
		rows = append(rows, ft.Record[writable.Null, row]{Value: row{int32(i), []byte{byte(i)}}})
	}
	path, env := t.TempDir()+"/rows", ft.Env(t)
	ft.Write(t, env, parquet.Output[row]{GroupSize: 1}, path, rows)
	path += ".parquet"
	ft.EveryCut(t, env, parquet.Input[row]{}, path, rows)
	ft.EveryTruncation(t, parquet.Input[row]{}, path, func(prefix string, _ int) bool { return prefix == "" })

	content := []byte(ft.Content(t, path))
	if first, _ := ft.ReadSplits(env, parquet.Input[row]{},
		ft.Cut(path, int64(len(content)), 200)[0]); len(first) == 0 || len(first) == len(rows) {
		t.Errorf("the first 200 bytes hold %d rows, so the file has one row group", len(first))
	}
	for i := range content {
		content[i] ^= 0x40
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := ft.Read(env, parquet.Input[row]{}, path); err == nil && len(got) != len(rows) {
			t.Errorf("damage to byte %d left %d rows, and no error", i, len(got))
		}
		content[i] ^= 0x40
	}
}

func refused[T any](t *testing.T, path string, phrases ...string) {
	t.Helper()
	_, err := ft.Read(ft.Env(t), parquet.Input[T]{}, path)
	ft.WantError(t, err, phrases...)
}

func TestMismatches(t *testing.T) {
	dir := t.TempDir()
	ft.Write(t, ft.Env(t), parquet.Output[tree]{}, dir+"/trees", trees(2))
	refused[struct {
		Name string `parquet:"label"`
	}](t, dir, "trees.parquet", "no column label, only id, name")
	refused[struct {
		ID int32 `parquet:"id"`
	}](t, dir, "column id", "does not fit")
	refused[struct {
		Rings int32 `parquet:"rings"`
	}](t, dir, "column rings", "list", "[]int32")
	refused[struct{ C chan int }](t, dir, "chan")
	refused[int](t, dir, "must be a struct")
	refused[tree](t, ft.File(t, "table", "ORC\x00"), "table", "ORC format")
}

func TestNullsAreNeverZeroUnasked(t *testing.T) {
	type place struct{ Town *string }
	type sparse struct {
		N     *int32
		Home  *place
		Blob  []byte   `parquet:",optional"`
		Marks []*int32 `parquet:",list"`
	}
	dir := t.TempDir()
	ft.Write(t, ft.Env(t), parquet.Output[sparse]{}, dir+"/full", []ft.Record[writable.Null, sparse]{
		{Value: sparse{new(int32(1)), &place{new("Ulm")}, nil, nil}},
	})
	type dense struct {
		N     int32
		Home  struct{ Town string }
		Blob  []byte
		Marks []int32 `parquet:",list"`
	}
	if got, err := ft.Read(ft.Env(t), parquet.Input[dense]{}, dir); err != nil || got[0].Value.Home.Town != "Ulm" {
		t.Errorf("with no nulls but in slices: %v, %v", got, err)
	}
	ft.Write(t, ft.Env(t), parquet.Output[sparse]{}, dir+"/holes",
		[]ft.Record[writable.Null, sparse]{{}, {Value: sparse{Home: &place{}, Marks: []*int32{nil}}}})
	refused[struct{ N int32 }](t, dir, "holes.parquet", "column N holds a null", "pointer")
	refused[struct{ Home place }](t, dir, "column Home holds a null")
	refused[struct{ Home *struct{ Town string } }](t, dir, "column Home.Town holds a null")
	refused[struct {
		Marks []int32 `parquet:",list"`
	}](t, dir, "column Marks holds a null")
	type lenient struct {
		N int32 `parquet:",optional"`
	}
	if got, err := ft.Read(ft.Env(t), parquet.Input[lenient]{}, dir); err != nil ||
		fmt.Sprint(ft.Values(got)) != "[{1} {0} {0}]" {
		t.Errorf("tagged optional: %v, %v", got, err)
	}
}

func TestDictionaryOfBooleans(t *testing.T) {
	type flag struct {
		OK bool `parquet:"ok,dict"`
	}
	path, env := t.TempDir()+"/f", ft.Env(t)
	ft.Write(t, env, parquet.Output[flag]{}, path,
		[]ft.Record[writable.Null, flag]{{Value: flag{true}}, {Value: flag{false}}})
	if got, err := ft.Read(env, parquet.Input[flag]{}, path+"*"); err != nil || len(got) != 2 || !got[0].Value.OK ||
		got[1].Value.OK {
		t.Errorf("got %v, %v", got, err)
	}
}

// metered is the local file system, counting the bytes that are read at offsets.
type metered struct{ fsys.FS }

type meteredFile struct{ fsys.File }

var bytesRead atomic.Int64

func (m metered) Open(ctx context.Context, path string) (fsys.File, error) {
	f, err := m.FS.Open(ctx, path)
	return meteredFile{f}, err
}

func (f meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	bytesRead.Add(int64(len(p)))
	return f.File.ReadAt(p, offset)
}

func init() {
	fsys.Register("metered", func(ctx context.Context, c *conf.Config, _ string) (fsys.FS, error) {
		local, _, err := fsys.New(c).Resolve(ctx, "file:/")
		return metered{local}, err
	})
}

func TestOnlyNamedColumnsAreRead(t *testing.T) {
	type wide struct {
		Before, After string
		N             int64
	}
	rows, r := make([]ft.Record[writable.Null, wide], 5000), rand.New(rand.NewPCG(1, 1))
	for i := range rows {
		text := strings.Repeat(fmt.Sprint(r.Uint64()), 20)
		rows[i].Value = wide{text, text, int64(i)}
	}
	dir, env := t.TempDir(), ft.Env(t)
	ft.Write(t, env, parquet.Output[wide]{Codec: "uncompressed"}, dir+"/wide", rows)
	size := len(ft.Content(t, dir+"/wide.parquet"))
	bytesRead.Store(0)
	got, err := ft.Read(env, parquet.Input[struct{ N int64 }]{}, "metered:"+dir)
	if n := bytesRead.Load(); err != nil || len(got) != len(rows) || got[4999].Value.N != 4999 || n == 0 ||
		n > int64(size/20) {
		t.Errorf("%d rows from %d of %d bytes, %v", len(got), n, size, err)
	}
}
