package format_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// numbered returns the records that testdata/Files.java writes and expects.
func numbered(n int) []line {
	records := make([]line, n)
	for i := range records {
		records[i] = line{Key: int64(2 * i), Value: strings.Repeat(fmt.Sprint("é", i%97), i%23)}
	}
	return records
}

func TestSequenceFileEveryCut(t *testing.T) {
	for name, h := range map[string]sequencefile.Header{
		"plain":  {},
		"record": {Codec: codec.Snappy},
		"block":  {Codec: codec.Gzip, Blocks: true},
	} {
		var file strings.Builder
		w, err := sequencefile.NewWriter[int64, string](&file,
			sequencefile.Options{Header: h, SyncInterval: 70, BlockSize: 60})
		if err != nil {
			t.Fatal(err)
		}
		records, ends := numbered(int(testenv.Rounds(12))), []int{int(w.Offset())}
		for _, r := range records {
			if err := w.Write(r.Key, r.Value); err != nil {
				t.Fatal(err)
			}
			ends = append(ends, int(w.Offset()))
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		path, in := ft.File(t, name+".seq", file.String()), format.SequenceFile[int64, string]{}
		ft.EveryCut(t, ft.Env(t), in, path, records)
		ft.EveryTruncation(t, in, path, func(prefix string, _ int) bool {
			const sync = 20
			return slices.Contains(ends, len(prefix)) ||
				!h.Blocks && slices.Contains(ends, len(prefix)-sync) && prefix[len(prefix)-sync] == 0xff
		})
	}
}

func TestSequenceFileFaults(t *testing.T) {
	env, path := ft.Env(t), t.TempDir()+"/part"
	ft.Write(t, env, format.SequenceFileOutput[int64, string]{}, path, numbered(3))
	_, err := ft.Read(env, format.SequenceFile[string, string]{}, path)
	ft.WantError(t, err, "part", "keys", "LongWritable", "Text")
	_, err = ft.Read(env, format.SequenceFile[any, any]{}, ft.File(t, "table", "ORC\x00\x00"))
	ft.WantError(t, err, "table", "not a SequenceFile", "ORC format")
	ft.WantError(t, format.SequenceFileOutput[any, string]{}.Check(env, "out"), "keys", "no class")
	ft.WantError(t, format.MapFileOutput[writable.Map, string]{}.Check(env, "out"), "MapWritable", "order")
}

func TestAgainstHadoop(t *testing.T) {
	const n = 6000
	ours, theirs, env, records := t.TempDir(), t.TempDir(), ft.Env(t), numbered(n)
	lines := make([]ft.Record[writable.Null, string], n)
	for i, r := range records {
		lines[i].Value = r.Value
	}
	metadata := map[string]string{"b": "é", "a": ""}
	ft.Write(t, env, format.SequenceFileOutput[int64, string]{Metadata: metadata}, ours+"/none.seq", records)
	ft.Write(t, env, format.MapFileOutput[int64, string]{}, ours+"/none.map", records)
	for _, c := range []*codec.Codec{codec.Deflate, codec.Gzip, codec.BZip2, codec.Snappy, codec.LZ4, codec.Zstd} {
		name, small := filepath.Join(ours, c.String()), ft.Env(t, "io.seqfile.compress.blocksize=20000")
		ft.Write(t, env, format.TextOutput[writable.Null, string]{Codec: c}, name+".txt", lines)
		ft.Write(t, env, format.TextOutput[writable.Null, string]{Codec: c}, name+".empty", nil)
		ft.Write(t, env, format.SequenceFileOutput[int64, string]{Codec: c, Metadata: metadata}, name+".record.seq",
			records[:50])
		ft.Write(t, env, format.SequenceFileOutput[int64, string]{Codec: c, Metadata: metadata, Blocks: true},
			name+".block.seq", records)
		ft.Write(t, small, format.MapFileOutput[int64, string]{Codec: c, Blocks: true}, name+".map", records)
	}
	if got := (peer.Program{Source: "testdata/Files.java", Native: true}).Run(t, "", ours, theirs); got != "read 32\n" {
		t.Errorf("Java: %q", got)
	}
	files, _ := os.ReadDir(theirs)
	if len(files) != 33 {
		t.Fatalf("Java wrote %d files", len(files))
	}
	env = ft.Env(t, "mapreduce.input.fileinputformat.split.maxsize=5000")
	for _, f := range files {
		path, want := filepath.Join(theirs, f.Name()), records
		var in format.Input[int64, string] = format.SequenceFile[int64, string]{}
		switch kind := strings.Split(f.Name(), ".")[1]; kind {
		case "empty":
			in, want = format.Text{}, nil
		case "txt":
			in = format.Text{}
		case "repeats": // Hadoop randomizes such a block.
			in, want = format.Text{}, slices.Repeat([]line{{Value: "the same old line"}}, 30_000)
			if ft.Content(t, path)[14]&0x80 == 0 {
				t.Error("the block is not randomized")
			}
		case "record":
			want = want[:50]
		case "map":
			checkLookUps(t, env, path, records)
		}
		if got, err := ft.Read(env, in, path); err != nil || !slices.Equal(ft.Values(got), ft.Values(want)) {
			t.Errorf("%s: %d of %d records, %v", f.Name(), len(got), len(want), err)
		}
	}
	// But for the random marks, the files are the same.
	for _, name := range []string{"none.seq", "none.map/data"} {
		if a, b := withoutMarks(t, ours+"/"+name), withoutMarks(t, theirs+"/"+name); a != b {
			t.Errorf("%s differs from Java's", name)
		}
	}
	index := format.SequenceFile[int64, int64]{}
	a, _ := ft.Read(env, index, ours+"/none.map/index")
	if b, err := ft.Read(env, index, theirs+"/none.map/index"); err != nil || len(a) == 0 || !slices.Equal(a, b) {
		t.Errorf("the index differs from Java's: %v", err)
	}
}

func withoutMarks(t *testing.T, path string) string {
	content := ft.Content(t, path)
	_, after, _ := strings.Cut(content, "\xff\xff\xff\xff")
	return strings.ReplaceAll(content, after[:16], "")
}

func checkLookUps(t *testing.T, env *task.Env, path string, records []line) {
	t.Helper()
	m, err := format.OpenMapFile[int64, string](env, path)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	r, key := rand.New(rand.NewPCG(7, 7)), int64(-1)
	for range 200 {
		i, found := slices.BinarySearchFunc(records, key, func(r line, key int64) int { return int(r.Key - key) })
		if got, ok, err := m.Get(key); err != nil || ok != found || ok && got != records[i].Value {
			t.Fatalf("%s: key %d gave %q, %v, %v", path, key, got, ok, err)
		}
		key += r.Int64N(5)
		if r.IntN(3) == 0 {
			key = r.Int64N(records[len(records)-1].Key + 300)
		}
	}
}

func TestMapFile(t *testing.T) {
	var records []line
	for i := range 3000 { // Runs of one key span index entries.
		records = append(records, line{Key: int64(i / 300 * 2), Value: fmt.Sprint(i)})
	}
	for _, blocks := range []bool{false, true} {
		env, dir := ft.Env(t, "io.seqfile.compress.blocksize=500"), t.TempDir()
		ft.Write(t, env, format.MapFileOutput[int64, string]{Blocks: blocks}, dir+"/part", records)
		checkLookUps(t, env, dir+"/part", records)
		for _, path := range []string{dir, dir + "/part", dir + "/*"} {
			if got, err := ft.Read(env, format.SequenceFile[int64, string]{}, path); err != nil || !slices.Equal(got, records) {
				t.Errorf("scan of %s: %d records, %v", path, len(got), err)
			}
		}
	}
	w, err := format.MapFileOutput[[]byte, string]{}.Create(ft.Env(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	key := []byte{2}
	if err := w.Write(key, ""); err != nil {
		t.Fatal(err)
	}
	key[0] = 1
	ft.WantError(t, w.Write(key, ""), "out of order: 01 after 02")
}

func TestJoin(t *testing.T) {
	env := ft.Env(t)
	left, right, empty := ft.File(t, "l", "a\t1\nb\t2\nb\t3\nd\t4\n"), ft.File(t, "r",
		"b\tx\nb\ty\nc\tz\n"), ft.File(t, "e", "")
	join := func(outer bool, paths ...string) string {
		got, err := ft.Read(env, format.Join[string, string]{Input: format.KeyValueText{}, Outer: outer}, paths...)
		return fmt.Sprint(got, err)
	}
	for got, want := range map[string]string{
		join(false, left, right):        "[{b [2,x]} {b [2,y]} {b [3,x]} {b [3,y]}] <nil>",
		join(true, empty, right, empty): "[{b [,x,]} {b [,y,]} {c [,z,]}] <nil>",
		join(true, left, right):         "[{a [1,]} {b [2,x]} {b [2,y]} {b [3,x]} {b [3,y]} {c [,z]} {d [4,]}] <nil>",
		join(false, left, empty):        "[] <nil>",
		fmt.Sprint(ft.Read(env, format.Override[any, any]{Input: format.Untyped(format.KeyValueText{})}, left,
			right)): "[{a 1} {b x} {b y} {c z} {d 4}] <nil>",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := join(false, left, ft.File(t, "mixed", "b\t1\na\t2\n")); !strings.Contains(got,
		`mixed, which is not sorted: at byte 4, "a" follows "b"`) {
		t.Errorf("unsorted input: %s", got)
	}
	if got := join(false, left, t.TempDir()); !strings.Contains(got, "same number of reducers") {
		t.Errorf("unequal inputs: %s", got)
	}
}

// placed is an input whose splits are given.
type placed struct {
	format.Text
	splits []split.Split
}

func (p placed) Splits(*task.Env, []string) ([]split.Split, error) { return p.splits, nil }

func TestCombined(t *testing.T) {
	env, dir := ft.Env(t), t.TempDir()
	var want []string
	for i := range 40 {
		text := strings.Repeat(fmt.Sprintln(i), i)
		want = append(want, strings.Fields(text)...)
		if err := os.WriteFile(fmt.Sprintf("%s/%02d", dir, i), []byte(strings.TrimSpace(text)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for size, most := range map[int64]int{0: 1, 50: 45, 1000: 3} {
		in := format.Combined[int64, string]{Input: format.Text{}, MaxSize: size}
		splits, _ := in.Splits(env, []string{dir})
		if got, err := ft.ReadSplits(env, in, splits...); err != nil || len(splits) > most ||
			!slices.Equal(ft.Values(got), want) {
			t.Errorf("size %d: %d of %d lines in %d splits, %v", size, len(got), len(want), len(splits), err)
		}
	}
	var pieces []split.Split
	for _, host := range "abababc" {
		pieces = append(pieces, split.Split{Length: 10, Hosts: []string{string(host)}})
	}
	splits, _ := format.Combined[int64, string]{Input: placed{splits: pieces}, MaxSize: 30}.Splits(env, nil)
	var hosts [][]string
	for _, s := range splits {
		hosts = append(hosts, s.Hosts)
	}
	if !reflect.DeepEqual(hosts, [][]string{{"a"}, {"b"}, {"c"}}) {
		t.Errorf("the splits are on %v", hosts)
	}
}
