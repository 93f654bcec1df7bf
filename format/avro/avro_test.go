package avro_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	lib "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/internal/files/dump"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/writable"
)

type tree struct {
	ID      int64           `avro:"id"`
	Name    string          `avro:"name"`
	Height  *float64        `avro:"height"`
	Rings   []int32         `avro:"rings"`
	Tags    map[string]bool `avro:"tags"`
	Seed    []byte          `avro:"seed"`
	Planted time.Time       `avro:"planted,timestamp-millis"`
}

// trees returns the records that testdata/Files.java writes and expects.
func trees(n int) []ft.Record[writable.Null, tree] {
	records := make([]ft.Record[writable.Null, tree], n)
	for i := range records {
		records[i].Value = tree{
			int64(i) << 33, fmt.Sprint("é", i), nil, []int32{int32(i), int32(-i)}, map[string]bool{"old": i%2 == 0},
			[]byte{byte(i)}, time.Unix(int64(i), 0).UTC(),
		}
		if i%3 != 0 {
			records[i].Value.Height = new(float64(i) / 4)
		}
	}
	return records
}

func TestAgainstJava(t *testing.T) {
	ours, theirs, want := t.TempDir(), t.TempDir(), trees(3000)
	env, codecs := ft.Env(t, "mapreduce.input.fileinputformat.split.maxsize=3001"), []string{"null", "deflate", "snappy",
		"zstandard", "bzip2"}
	for _, codec := range codecs {
		ft.Write(t, env, avro.Output[tree]{Codec: codec}, ours+"/"+codec, want)
	}
	if got := (peer.Program{
		Source: "testdata/Files.java",
		Jars:   []string{"com.github.luben:zstd-jni:1.5.6-6"},
	}).Run(t, "", ours, theirs); got != "read 5\n" {
		t.Errorf("Java: %q", got)
	}
	for _, codec := range codecs {
		if got, err := ft.Read(env, avro.Input[tree]{}, theirs+"/"+codec+".avro"); err != nil ||
			!reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d of %d records, %v", codec, len(got), len(want), err)
		}
	}
	var text strings.Builder
	if err := dump.Text(t.Context(), &text, env.FS(), theirs+"/snappy.avro"); err != nil {
		t.Fatal(err)
	}
	const second = `{"id":8589934592,"name":"é1","height":{"double":0.25},"rings":[1,-1],` +
		`"tags":{"old":false},"seed":"\u0001","planted":1000}`
	if got := strings.Split(text.String(), "\n")[1]; got != second {
		t.Errorf("as text: %s", got)
	}
}

// smallBlocks returns a file with three records to a block.
func smallBlocks(t testing.TB, n int, options ...ocf.WriterOpt) string {
	var b bytes.Buffer
	w, err := ocf.NewWriter(&b, lib.MustSchemaFor[tree](), append(options, ocf.WithBlockCount(3))...)
	for _, r := range trees(n) {
		if err == nil {
			err = w.Encode(r.Value)
		}
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestEveryCut(t *testing.T) {
	for _, n := range []int{0, 10} {
		content := smallBlocks(t, n, ocf.WithCodec(ocf.SnappyCodec()))
		path := ft.File(t, "trees.avro", content)
		ft.EveryCut(t, ft.Env(t), avro.Input[tree]{}, path, trees(n))
		ft.EveryTruncation(t, avro.Input[tree]{}, path, func(prefix string, _ int) bool {
			return prefix == "" || strings.HasSuffix(prefix, content[len(content)-16:])
		})
	}
}

func TestSchemas(t *testing.T) {
	env, path := ft.Env(t), ft.File(t, "trees.avro", smallBlocks(t, 2))
	type part struct {
		Name  string `avro:"name"`
		Later *int32 `avro:"later,optional"`
	}
	if got, err := ft.Read(env, avro.Input[part]{}, path); err != nil ||
		!reflect.DeepEqual(ft.Values(got), []part{{Name: "é0"}, {Name: "é1"}}) {
		t.Errorf("some fields: %v, %v", got, err)
	}
	evolved := `{"type": "record", "name": "tree", "fields": [
		{"name": "label", "aliases": ["name"], "type": "string"}, {"name": "age", "type": "int", "default": 7}]}`
	if got, err := ft.Read(env, avro.Input[map[string]any]{Schema: evolved}, path); err != nil ||
		fmt.Sprint(ft.Values(got)) != "[map[age:7 label:é0] map[age:7 label:é1]]" {
		t.Errorf("a reader's schema: %v, %v", got, err)
	}
	type untagged struct{ Name string }
	type mistyped struct {
		Name string `avro:"label"`
	}
	type narrow struct {
		ID int32 `avro:"id"`
	}
	if got, err := ft.Read(env, avro.Input[untagged]{}, path); err != nil || got[1].Value.Name != "é1" {
		t.Errorf("in another letter case: %v, %v", got, err)
	}
	_, err := ft.Read(env, avro.Input[mistyped]{}, path)
	ft.WantError(t, err, "no column label, only id, name")
	_, err = ft.Read(env, avro.Input[struct{ Name *string }]{Schema: evolved}, path)
	ft.WantError(t, err, "no column Name, only label, age")
	_, err = ft.Read(env, avro.Input[narrow]{}, path)
	ft.WantError(t, err, "trees.avro", "at byte", "int32")
	_, err = ft.Read(env, avro.Input[any]{}, ft.File(t, "table", "ORC\x00"))
	ft.WantError(t, err, "table", "ORC format")
	ft.WantError(t, avro.Output[tree]{Codec: "xz"}.Check(env, "out"), "xz")
}

// Splits that all succeed must hold the records of the whole file.
func FuzzRead(f *testing.F) {
	f.Add(smallBlocks(f, 7), uint16(500))
	f.Add(smallBlocks(f, 4, ocf.WithCodec(ocf.DeflateCodec(1))), uint16(9))
	path := ft.File(f, "a.avro", "")
	f.Fuzz(func(t *testing.T, data string, cut uint16) {
		if err := os.WriteFile(path, []byte(data), 0o666); err != nil || data == "" {
			t.Skip(err)
		}
		env, size := ft.Env(t), int64(len(data))
		whole, err := ft.Read(env, avro.Input[tree]{}, path)
		parts, partsErr := ft.ReadSplits(env, avro.Input[tree]{}, ft.Cut(path, size, 1+int64(cut)%size)...)
		if partsErr == nil && (err != nil || len(parts) < len(whole)) {
			t.Fatalf("%d records in parts; whole, %d and %v", len(parts), len(whole), err)
		}
	})
}

func TestNullsAreNeverZeroUnasked(t *testing.T) {
	type place struct{ Town *string }
	type sparse struct {
		N     *int32
		Home  *place
		Marks []*int32
	}
	type dense struct {
		N     int32
		Home  struct{ Town string }
		Marks []int32
	}
	dir, env, zero, town := t.TempDir(), ft.Env(t), new(int32), &place{new("")}
	for want, record := range map[string]sparse{
		"":      {zero, town, []*int32{zero}},
		"N":     {nil, town, nil},
		"Home":  {zero, nil, nil},
		"Town":  {zero, &place{}, nil},
		"Marks": {zero, town, []*int32{zero, nil}},
	} {
		ft.Write(t, env, avro.Output[sparse]{}, dir+"/f"+want, []ft.Record[writable.Null, sparse]{{Value: record}})
		_, err := ft.Read(env, avro.Input[dense]{}, dir+"/f"+want+".avro")
		if want != "" {
			ft.WantError(t, err, want+".avro", "at byte", want+" holds a null")
		} else if err != nil {
			t.Errorf("true zeros: %v", err)
		}
	}
	type lenient struct {
		N int32 `avro:"N,omitzero"`
	}
	if got, err := ft.Read(env, avro.Input[lenient]{}, dir); err != nil || len(got) != 5 {
		t.Errorf("tagged omitzero: %v, %v", got, err)
	}
}

func TestNullInRecordThatHoldsItself(t *testing.T) {
	type sparse struct {
		N    *int32
		Next *sparse
	}
	type dense struct {
		N    int32
		Next *dense
	}
	dir, env, zero := t.TempDir(), ft.Env(t), new(int32)
	ft.Write(t, env, avro.Output[sparse]{}, dir+"/zero",
		[]ft.Record[writable.Null, sparse]{{Value: sparse{zero, &sparse{N: zero}}}})
	ft.Write(t, env, avro.Output[sparse]{}, dir+"/null",
		[]ft.Record[writable.Null, sparse]{{Value: sparse{zero, &sparse{zero, &sparse{}}}}})
	if _, err := ft.Read(env, avro.Input[dense]{}, dir+"/zero.avro"); err != nil {
		t.Errorf("true zeros: %v", err)
	}
	_, err := ft.Read(env, avro.Input[dense]{}, dir+"/null.avro")
	ft.WantError(t, err, "column N holds a null")
}

func TestClaimsAreNotAllocated(t *testing.T) {
	const sync, billion = "0123456789abcdef", "\x80\xa8\xd6\xb9\x07"
	text := func(s string) string { return string(binary.AppendVarint(nil, int64(len(s)))) + s }
	header := func(schema, codec string) string {
		return "Obj\x01\x04" + text("avro.schema") + text(schema) + text("avro.codec") + text(codec) + "\x00" + sync
	}
	record := func(schema, codec, data string) string { return header(schema, codec) + "\x02" + text(data) + sync }
	for name, content := range map[string]string{
		"metadata":       "Obj\x01\x02" + billion,
		"block":          header(`"int"`, "null") + "\x02" + billion + "\x00" + sync,
		"records":        header(`"null"`, "null") + billion + "\x00" + sync,
		"Snappy":         record(`"int"`, "snappy", "\x80\x94\xeb\xdc\x03\x00a...."),
		"Zstandard":      record(`"int"`, "zstandard", "\x28\xb5\x2f\xfd\xa0\x00\xca\x9a\x3b\x09\x00\x00a"),
		"string":         record(`"string"`, "null", billion),
		"fixed":          record(`{"type": "fixed", "name": "f", "size": 1000000000}`, "null", "a"),
		"array":          record(`{"type": "array", "items": "long"}`, "null", billion),
		"array of nulls": record(`{"type": "array", "items": "null"}`, "null", billion+"\x00"),
		"map":            record(`{"type": "map", "values": "null"}`, "null", billion),
		"nesting":        record(`{"type": "record", "name": "r", "fields": [{"name": "r", "type": "r"}]}`, "null", "a"),
	} {
		path := ft.File(t, "odd.avro", content)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := ft.Read(ft.Env(t), avro.Input[any]{}, path)
		runtime.ReadMemStats(&after)
		if n := after.TotalAlloc - before.TotalAlloc; n > 16<<20 || !strings.Contains(fmt.Sprint(err), "odd.avro") {
			t.Errorf("%s: %d bytes were allocated, and then: %.200v", name, n, err)
		}
	}
}
