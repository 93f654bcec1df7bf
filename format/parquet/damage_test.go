package parquet_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	lib "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/format/parquet"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
)

// allocated returns the bytes that f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func framed(chunks, footer []byte) string {
	return string(slices.Concat([]byte("PAR1"), chunks, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))),
		[]byte("PAR1")))
}

var columnN = []format.SchemaElement{
	{Name: "row", NumChildren: thrift.New[int32](1)},
	{Name: "N", Type: thrift.New(format.Int32), RepetitionType: thrift.New(format.Optional)},
}

// onePage returns a file whose optional int32 column N has a page without a checksum.
func onePage(t *testing.T, codec format.CompressionCodec, h format.PageHeader, body string) string {
	if h.CompressedPageSize == 0 {
		h.CompressedPageSize = int32(len(body))
	}
	page, err := thrift.Marshal(new(thrift.CompactProtocol), &h)
	if err != nil {
		t.Fatal(err)
	}
	page = append(page, body...)
	column := format.ColumnMetaData{
		Type:                format.Int32,
		PathInSchema:        []string{"N"},
		Codec:               codec,
		NumValues:           1,
		DataPageOffset:      4,
		TotalCompressedSize: int64(len(page)),
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &format.FileMetaData{
		Schema:  columnN,
		NumRows: 1, RowGroups: []format.RowGroup{{NumRows: 1, Columns: []format.ColumnChunk{{MetaData: column}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return framed(page, footer)
}

func TestClaimsAreNotAllocated(t *testing.T) {
	const (
		one     = "\x02\x00\x00\x00\x02\x01" // the levels of one value that is not null
		billion = "\x80\xa8\xd6\xb9\x07"     // as the head of a run; twice that as a count
		plain   = format.Uncompressed
	)
	data := func(e format.Encoding, values, stored, size int32) format.PageHeader {
		return format.PageHeader{
			CompressedPageSize: stored, UncompressedPageSize: size,
			DataPageHeader: thrift.New(format.DataPageHeader{
				NumValues:               values,
				Encoding:                e,
				DefinitionLevelEncoding: format.RLE,
			}),
		}
	}
	type row struct{ N *int32 }
	sound := ft.File(t, "sound", onePage(t, plain, data(format.Plain, 1, 0, 10), one+"\x07\x00\x00\x00"))
	if got, err := ft.Read(ft.Env(t), parquet.Input[row]{}, sound); err != nil || *got[0].Value.N != 7 {
		t.Fatal(got, err)
	}
	dictionary := format.PageHeader{
		Type:                 format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: 1e9}),
	}
	for _, c := range []struct{ name, content, want string }{
		{"stored size", onePage(t, plain, data(format.Plain, 1, 1e9, 10), one), "column N at byte 4"},
		{"size past the limit", onePage(t, format.Snappy, data(format.Plain, 1, 0, 2e9), one), "limit is 1024 MiB"},
		{
			"size in Snappy",
			onePage(t, format.Snappy, data(format.Plain, 1, 0, 1e9), "\x80\x94\xeb\xdc\x03\x00a"),
			"Snappy data cannot hold",
		},
		{
			"size in LZ4",
			onePage(t, format.Lz4Raw, data(format.Plain, 1, 0, 1e9), "\x10a"),
			"claims 1000000000 bytes and holds 1",
		},
		{"damaged LZ4", onePage(t, format.Lz4Raw, data(format.Plain, 1, 0, 10), "\x1fa\xff\xff"), "lz4"},
		{"values", onePage(t, plain, data(format.Plain, 2e9, 0, 6), one), "2000000000 values"},
		{"values past the footer's", onePage(t, plain, data(format.Plain, 6e7, 0, 6), one), "than the footer counts"},
		{"dictionary", onePage(t, plain, dictionary, "abcd"), "dictionary of 1000000000"},
		{"no dictionary", onePage(t, plain, data(format.RLEDictionary, 1, 0, 9), one+"\x01\x02\x00"), "no dictionary"},
		{
			"levels",
			onePage(t, plain, data(format.Plain, 1, 0, 10), "\x06\x00\x00\x00"+billion+"\x01"),
			"ends early",
		},
		{
			"indexes",
			onePage(t, plain, data(format.RLEDictionary, 1, 0, 13), one+"\x01"+billion+"\x00"),
			"no dictionary",
		},
		{
			"deltas",
			onePage(t, plain, data(format.DeltaBinaryPacked, 1, 0, 15), one+"\x80\x01\x04"+billion+"\x00"),
			"claims 2000000000 differences",
		},
		{"LZO", onePage(t, format.LZO, data(format.Plain, 1, 0, 6), one), "LZO is not supported"},
		{"footer", "PAR1....\xff\xff\xff\x7fPAR1", "claims 2147483647 bytes"},
		{"list in the footer", framed(nil, []byte("\x29\xfc"+billion+"\x00")), "footer"},
		{"string in the footer", framed(nil, []byte("\x68"+billion+"\x00")), "footer"},
		{"nesting", framed(nil, bytes.Repeat([]byte{0x1c}, 1000)), "nests more than 255"},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := ft.File(t, "odd.parquet", c.content)
			if n := allocated(func() { refused[row](t, path, "odd.parquet", c.want) }); n > 16<<20 {
				t.Errorf("%d bytes were allocated", n)
			}
		})
	}
}

func TestEmptyRowGroupNeedsNoColumns(t *testing.T) {
	footer, err := thrift.Marshal(new(thrift.CompactProtocol),
		&format.FileMetaData{Schema: columnN, RowGroups: make([]format.RowGroup, 1)})
	if got, readErr := ft.Read(ft.Env(t), parquet.Input[struct{ N *int32 }]{},
		ft.File(t, "empty", framed(nil, footer))); err != nil || readErr != nil || got != nil {
		t.Errorf("got %v, %v, %v", got, err, readErr)
	}
}

type encoded struct {
	Plain  *int32  `parquet:"plain,plain"`
	Dict   string  `parquet:"dict,dict"`
	Delta  int64   `parquet:"delta,delta"`
	Prefix string  `parquet:"prefix,delta"`
	Split  float64 `parquet:"split,split"`
	Flags  []bool  `parquet:"flags,list"`
	Text   string  `parquet:"text"`
}

func encodedFile(t testing.TB, n, version int, codec compress.Codec) (string, []encoded) {
	rows := make([]encoded, n)
	for i := range rows {
		rows[i] = encoded{
			nil, fmt.Sprint(i % 3), int64(i * i), fmt.Sprint("key", i), float64(i), []bool{i%2 == 0, true},
			strings.Repeat("x", i%9),
		}
		if i > n/2 {
			rows[i].Plain = new(int32(i))
		}
	}
	var b bytes.Buffer
	if err := lib.Write(&b, rows, lib.DataPageVersion(version), lib.Compression(codec),
		lib.PageBufferSize(2000)); err != nil {
		t.Fatal(err)
	}
	return b.String(), rows
}

func TestEveryEncodingPassesTheChecks(t *testing.T) {
	for _, codec := range []compress.Codec{
		&lib.Uncompressed, &lib.Snappy, &lib.Gzip, &lib.Zstd, &lib.Lz4Raw, &lib.Brotli,
	} {
		for _, version := range []int{1, 2} {
			content, want := encodedFile(t, 2000, version, codec)
			if got, err := ft.Read(ft.Env(t), parquet.Input[encoded]{}, ft.File(t, "f", content)); err != nil ||
				!reflect.DeepEqual(ft.Values(got), want) {
				t.Errorf("%v, version %d: %d rows, %v", codec, version, len(got), err)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for version, codec := range []compress.Codec{&lib.Uncompressed, &lib.Lz4Raw} {
		content, _ := encodedFile(f, 5, version+1, codec)
		f.Add(content)
	}
	path := ft.File(f, "f", "")
	f.Fuzz(func(t *testing.T, content string) {
		err := os.WriteFile(path, []byte(content), 0o666)
		if err != nil {
			t.Skip(err)
		}
		if n := allocated(func() { _, err = ft.Read(ft.Env(t), parquet.Input[encoded]{}, path) }); n > 64<<20 {
			t.Errorf("%d bytes were allocated, and then: %v", n, err)
		}
	})
}
