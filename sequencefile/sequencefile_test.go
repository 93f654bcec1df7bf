package sequencefile_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"runtime"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/sequencefile"
	"github.com/gomr-project/gomr/writable"
)

// Splits, truncation and agreement with Hadoop are tested in package format.

func Example() {
	var file bytes.Buffer
	w, err := sequencefile.NewWriter[string, int32](&file, sequencefile.Options{
		Header: sequencefile.Header{Codec: codec.Snappy, Blocks: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Write("ash", 3); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := sequencefile.NewReader[any, any](&file) // The header gives the types.
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Header().ValueClass)
	fmt.Println(r.Read())
	// Output:
	// org.apache.hadoop.io.IntWritable
	// ash 3 <nil>
}

func file(t testing.TB, h sequencefile.Header, n int) string {
	t.Helper()
	var b strings.Builder
	w, err := sequencefile.NewWriter[string, []byte](&b, sequencefile.Options{Header: h, SyncInterval: 50, BlockSize: 40})
	for i := 0; i < n && err == nil; i++ {
		err = w.Write(fmt.Sprint("key", i), make([]byte, i))
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return b.String()
}

func count(data string, start, end int) (n int, err error) {
	r, err := sequencefile.NewSplitReader[writable.Raw, writable.Raw](strings.NewReader(data), int64(start), int64(end))
	for err == nil {
		if _, _, err = r.Read(); err == nil {
			n++
		}
	}
	if err == io.EOF {
		err = nil
	}
	return n, err
}

func TestFalseLengthsCostNoMemory(t *testing.T) {
	plain, blocks := file(t, sequencefile.Header{}, 0), file(t, sequencefile.Header{Blocks: true}, 0)
	sync := "\xff\xff\xff\xff" + blocks[len(blocks)-16:]
	for data, phrase := range map[string]string{
		plain + "\x3f\xff\xff\xff\x00\x00\x00\x00": "unexpected EOF",
		plain + "\x7f\xff\xff\xff\x00\x00\x00\x00": "limit",
		plain + "\x00\x00\x00\x01\x00\x00\x00\x02": "has a key of 2",
		plain + sync: "sync mark is damaged",
		blocks + sync + "\x01\x8c\x3f\xff\xff\xff": "unexpected EOF",
		blocks + "\x00\x00\x00\x01":                "no sync mark",
		"SEQ\x06\x8c\x7f\xff\xff\xff":              "length",
		"SEQ\x07":                                  "version 7",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := count(data, 0, len(data))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), phrase) ||
			used > 1<<20 {
			t.Errorf("got %v after allocating %d bytes, want an error with %q", err, used, phrase)
		}
	}
}

func TestUnknownClasses(t *testing.T) {
	type point struct{ X, Y int8 }
	var b bytes.Buffer
	w, err := sequencefile.NewWriter[writable.Raw, writable.Null](&b,
		sequencefile.Options{Header: sequencefile.Header{KeyClass: "com.example.Point"}})
	if err != nil || w.Write("\x01\x02", writable.Null{}) != nil || w.Close() != nil {
		t.Fatal(err)
	}
	if _, err := sequencefile.NewReader[any, any](bytes.NewReader(b.Bytes())); err == nil ||
		!strings.Contains(err.Error(), "com.example.Point") {
		t.Errorf("read as any: %v", err)
	}
	r, err := sequencefile.NewReader[point, any](&b)
	if err != nil {
		t.Fatal(err)
	}
	if p, _, err := r.Read(); p != (point{1, 2}) {
		t.Errorf("read as a struct: %v, %v", p, err)
	}
}

// Hadoop's jars cannot write LZO. The value is one run of literal bytes.
func TestLZO(t *testing.T) {
	var e writable.Encoder
	e.Raw("SEQ\x06")
	e.Text(writable.NullClass)
	e.Text(writable.TextClass)
	e.Raw("\x01\x00")
	e.Text("com.hadoop.compression.lzo.LzoCodec")
	e.Raw(strings.Repeat("\x00", 20) + "\x00\x00\x00\x10\x00\x00\x00\x00" +
		"\x00\x00\x00\x04\x00\x00\x00\x08\x15\x03ash\x11\x00\x00")
	r, err := sequencefile.NewReader[writable.Null, string](bytes.NewReader(e.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	if _, v, err := r.Read(); v != "ash" {
		t.Errorf("got %q, %v", v, err)
	}
}

// Splits that all succeed must hold the records of the whole file.
func FuzzRead(f *testing.F) {
	for _, h := range []sequencefile.Header{
		{Metadata: map[string]string{"a": "b"}},
		{Codec: codec.LZ4},
		{Codec: codec.Snappy, Blocks: true},
	} {
		f.Add(file(f, h, 8), uint16(150))
	}
	f.Fuzz(func(t *testing.T, data string, at uint16) {
		cut := 1 + int(at)%max(len(data), 1)
		whole, err := count(data, 0, len(data))
		a, errA := count(data, 0, cut)
		b, errB := count(data, cut, len(data))
		// A mark inside a record can only add to them.
		if errA == nil && errB == nil && (err != nil || a+b < whole) {
			t.Fatalf("%d and %d records; whole, %d and %v", a, b, whole, err)
		}
	})
}
