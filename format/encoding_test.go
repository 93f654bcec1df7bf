package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
)

func inUTF16(text string, bigEndian bool) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestUTF16IsDecoded(t *testing.T) {
	want := []string{"caf\u00e9", "\u0a0a\u0d0a", "", "\U0001f600"} // the second has the bytes of line ends
	for _, bigEndian := range []bool{false, true} {
		data := inUTF16("header\r\n"+strings.Join(want, "\r\n"), bigEndian)
		files := map[string]string{"a": data, "a.gz": compress(t, codec.Gzip, data), "a.bz2": compress(t, codec.BZip2, data)}
		for name, content := range files {
			for _, size := range []int{1, 7, 1000} {
				env := ft.Env(t, fmt.Sprint("fs.local.block.size=", size), "gomr.input.header.lines=1")
				for _, in := range []format.Input[int64, string]{format.Text{}, format.NLine{}} {
					got, err := ft.Read(env, in, ft.File(t, name, content))
					if err != nil || !slices.Equal(ft.Values(got), want) {
						t.Errorf("%T of %s in splits of %d: %q, %v", in, name, size, ft.Values(got), err)
					}
				}
			}
		}
	}
	got, err := ft.Read(ft.Env(t, "gomr.input.raw=true"), format.Text{}, ft.File(t, "a", "\xff\xfea\x00"))
	if err != nil || !slices.Equal(ft.Values(got), []string{"\xff\xfea\x00"}) {
		t.Errorf("raw: %q, %v", ft.Values(got), err)
	}
}

func TestBinaryFilesAreNotLines(t *testing.T) {
	text := strings.Repeat("some words\n", 100)
	for kind, content := range map[string]string{
		"gzip":         compress(t, codec.Gzip, text),
		"bzip2":        compress(t, codec.BZip2, text),
		"Zstandard":    compress(t, codec.Zstd, text),
		"zlib":         compress(t, codec.Deflate, text),
		"xz":           "\xfd7zXZ\x00\x00\x04",
		"Parquet":      "PAR1\x15\x04\x15\x10",
		"Avro":         "Obj\x01\x04\x14avro.codec\x08null\x16avro.schema\x0a\"int\"",
		"SequenceFile": "SEQ\x06\x19org.apache.hadoop.io.Text\x19org.apache.hadoop.io.Text",
		"UTF-32":       "\xff\xfe\x00\x00a\x00\x00\x00",
	} {
		path := ft.File(t, "data.txt", content)
		_, err := ft.Read(ft.Env(t), format.Text{}, path)
		ft.WantError(t, err, "data.txt", kind+" format")
		_, err = ft.Read(ft.Env(t), format.Text{}, ft.File(t, "data.gz", compress(t, codec.Gzip, content)))
		ft.WantError(t, err, "data.gz", kind+" format")
		if _, err := ft.Read(ft.Env(t, "gomr.input.raw=true"), format.Text{}, path); err != nil {
			t.Errorf("%s, raw: %v", kind, err)
		}
	}
}

func TestTextMayStartLikeAnything(t *testing.T) {
	for _, line := range []string{
		"ORCID,name", "ORC", "SEQ,id", "SEQ\x01hive", "Obj\x01hive", "RCF\x01hive", "PAR1,PAR1", "PARENT", "BZh9 is a word",
		"LZ4Block size", "x^2 + y^2", "x\x01y", "PK",
	} {
		for _, n := range []int{1, 2000} {
			got, err := ft.Read(ft.Env(t), format.Text{}, ft.File(t, "a", strings.Repeat(line+"\n", n)))
			if err != nil || len(got) != n || got[0].Value != line {
				t.Errorf("%d of %q: %d lines, %v", n, line, len(got), err)
			}
		}
	}
}

func TestZerosAreNotCompressedData(t *testing.T) {
	for _, c := range []*codec.Codec{codec.Snappy, codec.LZ4} {
		zeros, data := strings.Repeat("\x00", 4), compress(t, c, "a\n")
		for content, sound := range map[string]bool{
			zeros: true, zeros + zeros + data + zeros + zeros: true,
			zeros + zeros: false, strings.Repeat(zeros, 1<<16): false, data + strings.Repeat(zeros, 1024): false,
		} {
			_, err := ft.Read(ft.Env(t), format.Text{}, ft.File(t, "a"+c.Suffix(), content))
			if (err == nil) != sound {
				t.Errorf("%s, %d bytes: %v", c, len(content), err)
			}
		}
	}
}

func TestJoinPairsPartsByNumber(t *testing.T) {
	folder := func(files ...string) string {
		dir := t.TempDir()
		for _, file := range files {
			name, key, _ := strings.Cut(file, "=")
			if err := os.WriteFile(filepath.Join(dir, name), []byte(key+"\tv\n"), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		return dir
	}
	left := folder("part-r-00000=a", "part-r-00001=b")
	for _, tc := range []struct {
		right string
		outer bool
		want  string
	}{
		{folder("part-r-00001=b", "part-r-00002=c"), false, "b"},
		{folder("part-00001=b", "part-00002=c"), true, "abc"},
		{folder("000001_0=b"), false, "b"},
		{folder(), true, "ab"},
		{folder("x=a", "y=b"), false, "ab"},
		{folder("part-00000=a", "part-00001=c", "part-00002=b"), false, "same number of reducers"},
		{folder("part-00000=b", "part-00002=a"), false, "same number of reducers"}, // of 3, where the left had 2
		{folder("a-r-00001=b", "b-r-00001=b"), false, "same part number"},
	} {
		join := format.Join[string, string]{Input: format.KeyValueText{}, Outer: tc.outer}
		records, err := ft.Read(ft.Env(t), join, left, tc.right)
		var keys string
		for _, r := range records {
			keys += r.Key
		}
		if err != nil {
			keys = err.Error()
		}
		if keys != tc.want && (len(tc.want) < 4 || !strings.Contains(keys, tc.want)) {
			t.Errorf("got the keys %q, want %q", keys, tc.want)
		}
	}
}
