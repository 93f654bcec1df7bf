package format_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/format"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

type line = ft.Record[int64, string]

const bom = "\xef\xbb\xbf"

func randomText(r *rand.Rand, pieces []string, n int) string {
	var b strings.Builder
	for range n {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

// modelLines cuts text in the plainest way.
func modelLines(text, delimiter string) (lines []line) {
	end := regexp.MustCompile(`\r\n|\n|\r`)
	if delimiter != "" {
		end = regexp.MustCompile(regexp.QuoteMeta(delimiter))
	}
	at := 0
	for _, m := range end.FindAllStringIndex(text, -1) {
		lines, at = append(lines, line{Key: int64(at), Value: text[at:m[0]]}), m[1]
	}
	if at < len(text) && text != bom {
		lines = append(lines, line{Key: int64(at), Value: text[at:]})
	}
	if len(lines) > 0 {
		lines[0].Value = strings.TrimPrefix(lines[0].Value, bom)
	}
	return lines
}

func TestTextEveryCut(t *testing.T) {
	r, env := rand.New(rand.NewPCG(1, 1)), ft.Env(t)
	for i := range 400 {
		delimiter := []string{"", "", "+", "+-", "++", "+-+", "\n\n", "++-"}[i%8]
		text := randomText(r, []string{"a", "bc", "\n", "\r", "\r\n", "+", "+", "-", bom}, r.IntN(25))
		want, header := modelLines(text, delimiter), i/8%4
		ft.EveryCut(t, env, format.Text{Delimiter: delimiter, SkipHeader: header}, ft.File(t, "a.txt", text),
			want[min(header, len(want)):])
	}
}

// Long lines, and runs of a delimiter, cross the reader's chunks.
func TestTextLargeFiles(t *testing.T) {
	r, env := rand.New(rand.NewPCG(2, 2)), ft.Env(t)
	pieces := []string{
		"word", "\n", "\r", "\r\n", "++", strings.Repeat("+", 9001), strings.Repeat("x", 70_001), strings.Repeat("\r", 3000),
	}
	for _, delimiter := range []string{"", "++", "+x"} {
		text := randomText(r, pieces, 150)
		path, want := ft.File(t, "a.txt", text), modelLines(text, delimiter)
		for range 5 {
			cuts := make([]int64, r.IntN(40))
			for i := range cuts {
				cuts[i] = 1 + r.Int64N(int64(len(text)-1))
			}
			slices.Sort(cuts)
			got, err := ft.ReadSplits(env, format.Text{Delimiter: delimiter}, ft.Cut(path, int64(len(text)), cuts...)...)
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("delimiter %q, cuts %v: %d of %d lines, %v", delimiter, cuts, len(got), len(want), err)
			}
		}
	}
}

func compress(t testing.TB, c *codec.Codec, text string) string {
	t.Helper()
	packed, err := c.Compress(nil, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return string(packed)
}

// valuesOnly drops the keys, which in a bzip2 split are not true offsets.
func valuesOnly(in format.Input[int64, string]) format.Input[int64, string] {
	return format.Convert(in, func(_ int64, s string) (int64, string, error) { return 0, s, nil })
}

func TestBZip2EveryCut(t *testing.T) {
	r, env := rand.New(rand.NewPCG(3, 3)), ft.Env(t)
	for i := range testenv.Rounds(24) {
		delimiter := []string{"", "+-", "+-="}[i%3]
		var text, packed string
		for range 6 { // Each stream is a block.
			block := randomText(r, []string{"a", "\n", "\r", "+", "-", "+-", "="}, r.IntN(5))
			text, packed = text+block, packed+compress(t, codec.BZip2, block)
		}
		want := modelLines(text, delimiter)
		for i := range want {
			want[i].Key = 0
		}
		ft.EveryCut(t, env, valuesOnly(format.Text{Delimiter: delimiter}), ft.File(t, "a.bz2", packed), want)
	}
}

// Wherever the file is cut, some split must notice a damaged or missing block.
func TestBZip2DamageIsNeverSkipped(t *testing.T) {
	env := ft.Env(t)
	sound := compress(t, codec.BZip2, "one\n") + compress(t, codec.BZip2, "two\n") + compress(t, codec.BZip2, "three\n")
	for i := 0; i < len(sound); i += 3 {
		for _, content := range []string{sound[:i] + string([]byte{sound[i] ^ 0x10}) + sound[i+1:], sound[:i]} {
			path := ft.File(t, "a.bz2", content)
			if _, err := ft.Read(env, format.Text{}, path); err == nil {
				continue // Harmless damage, or a cut between streams.
			}
			for cut := int64(1); cut < int64(len(content)); cut += 5 {
				if got, err := ft.ReadSplits(env, format.Text{},
					ft.Cut(path, int64(len(content)), cut)...); err == nil && len(got) != 3 {
					t.Fatalf("fault at %d, cut at %d: got %v and no error", i, cut, got)
				}
			}
		}
	}
}

func TestTextFaults(t *testing.T) {
	env := ft.Env(t)
	gz := ft.File(t, "cut.gz", compress(t, codec.Gzip, strings.Repeat("line\n", 100)))
	ft.EveryTruncation(t, format.Text{}, gz, func(string, int) bool { return false })

	_, err := ft.Read(env, format.Text{}, ft.File(t, "table", "ORC"+strings.Repeat("\x00", 20)+"\x03ORC\x17"))
	ft.WantError(t, err, "table", "ORC format")
	if got, err := ft.Read(env, format.Text{}, ft.File(t, "plants", "ORCHID\nFERN\nand some more")); len(got) != 3 {
		t.Errorf("text that starts with ORC: %v, %v", got, err)
	}

	_, err = ft.ReadSplits(env, format.Text{}, split.Split{Path: ft.File(t, "shrunk", "a\n"), Length: 10})
	ft.WantError(t, err, "shrunk", "at least 10 bytes")
	_, err = ft.ReadSplits(env, format.Text{}, split.Split{Path: gz, Start: 5, Length: 5})
	ft.WantError(t, err, "cut.gz", "from the middle")
}

func TestLzop(t *testing.T) {
	testenv.Need(t, "lzop")
	path := ft.File(t, "a", "one\ntwo\n")
	if err := errors.Join(exec.Command("lzop", "--delete", path).Run(),
		os.WriteFile(path+".lzo.index", make([]byte, 8), 0o666)); err != nil {
		t.Fatal(err)
	}
	got, err := ft.Read(ft.Env(t, "mapreduce.input.fileinputformat.split.maxsize=5"), format.Text{}, filepath.Dir(path))
	if err != nil || !slices.Equal(ft.Values(got), []string{"one", "two"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMaxLineLength(t *testing.T) {
	path := ft.File(t, "a", "ab\n"+strings.Repeat("x", 600_000)+"\ncd\nabcde\nabcd")
	for api, want := range map[bool][]line{
		true:  {{Key: 0, Value: "ab"}, {Key: 3, Value: "cd"}, {Key: 600_007, Value: "abcd"}},
		false: {{Key: 0, Value: "ab"}, {Key: 600_004, Value: "cd"}, {Key: 600_013, Value: "abcd"}},
	} {
		env := ft.Env(t, "mapreduce.input.linerecordreader.line.maxlength=6", fmt.Sprint("mapred.mapper.new-api=", api))
		if got, err := ft.Read(env, format.Text{}, path); err != nil || !slices.Equal(got, want) {
			t.Errorf("new API %v: got %v, %v", api, got, err)
		}
	}
}

func TestNLine(t *testing.T) {
	r, env := rand.New(rand.NewPCG(4, 4)), ft.Env(t)
	for i := range 200 {
		text, in := randomText(r, []string{"a", "\n", "\r", "\r\n"}, r.IntN(12)), format.NLine{Lines: 1 + i%3}
		splits, err := in.Splits(env, []string{ft.File(t, "a", text)})
		want := slices.Collect(slices.Chunk(modelLines(text, ""), in.Lines))
		if err != nil || len(splits) != len(want) {
			t.Fatalf("%q: %v, %v", text, splits, err)
		}
		for n, s := range splits {
			if got, err := ft.ReadSplits(env, in, s); err != nil || !slices.Equal(got, want[n]) {
				t.Fatalf("%q, split %d: got %v, %v; want %v", text, n, got, err, want[n])
			}
		}
	}
}

func TestKeyValueText(t *testing.T) {
	ft.EveryCut(t, ft.Env(t), format.KeyValueText{Separator: "::"}, ft.File(t, "a", "a::b::c\nd\n::e"),
		[]ft.Record[string, string]{{Key: "a", Value: "b::c"}, {Key: "d"}, {Value: "e"}})
}

func TestFixedLength(t *testing.T) {
	env, in := ft.Env(t), format.FixedLength[[]byte]{Length: 3}
	want := []ft.Record[int64, []byte]{
		{Key: 0, Value: []byte("abc")},
		{Key: 3, Value: []byte("d\ne")},
		{Key: 6, Value: []byte("fgh")},
	}
	path := ft.File(t, "a", "abcd\nefgh")
	ft.EveryCut(t, env, in, path, want)
	ft.EveryTruncation(t, in, path, func(prefix string, n int) bool { return len(prefix) == 3*n })
	if got, err := ft.Read(env, in,
		ft.File(t, "a.bz2", compress(t, codec.BZip2, "abcd\nefgh"))); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("compressed: %v, %v", got, err)
	}
	_, err := ft.Read(env, format.FixedLength[string]{}, path)
	ft.WantError(t, err, "fixedlengthinputformat.record.length")
}

func TestWholeFile(t *testing.T) {
	got, err := ft.Read(ft.Env(t, "mapreduce.input.fileinputformat.split.maxsize=1"), format.WholeFile{},
		ft.File(t, "a", "x\ny"), ft.File(t, "empty", ""), ft.File(t, "c.gz", compress(t, codec.Gzip, "z")))
	if want := [][]byte{[]byte("x\ny"), {}, []byte("z")}; err != nil || !reflect.DeepEqual(ft.Values(got), want) ||
		!strings.HasSuffix(got[1].Key, "/empty") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTextOutput(t *testing.T) {
	path := t.TempDir() + "/part"
	ft.Write(t, ft.Env(t), format.TextOutput[any, any]{}, path, []ft.Record[any, any]{
		{Key: "a", Value: 1e7}, {Key: "empty", Value: ""}, {Key: "alone", Value: writable.Null{}}, {Value: []byte{1, 255}},
		{}, {Key: (*int)(nil), Value: new(5)},
	})
	if got, want := ft.Content(t, path), "a\t1.0E7\nempty\t\nalone\n01 ff\n5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	err := format.TextOutput[int, int]{}.Check(ft.Env(t, "mapred.output.compress=true",
		"mapred.output.compression.codec=com.hadoop.compression.lzo.LzopCodec"), "out")
	ft.WantError(t, err, "LzopCodec", "not written")
	for _, out := range []any{
		format.TextOutput[int, int]{}, format.CSVOutput{}, format.MapFileOutput[int, int]{},
		format.Lazy(format.SequenceFileOutput[int, int]{}),
	} {
		ft.WantError(t, out.(format.Checker).Check(ft.Env(t), ""), "name an output folder")
	}
}

func TestReadingLinesDoesNotAllocate(t *testing.T) {
	const n = 100_000
	path, env := ft.File(t, "a", strings.Repeat("a line of text\r\nanother\n", n/2)), ft.Env(t)
	if allocations := testing.AllocsPerRun(1, func() { drain(t, format.Text{}, env, path) }); allocations > n/500 {
		t.Errorf("%v allocations for %d lines", allocations, n)
	}
}

func FuzzText(f *testing.F) {
	f.Add("a\r\nb\rc\n", "", uint16(2))
	f.Add("a+++b++c", "++", uint16(2))
	f.Add(bom+"abababa", "aba", uint16(5))
	path := ft.File(f, "a", "")
	f.Fuzz(func(t *testing.T, text, delimiter string, cut uint16) {
		if text == "" || strings.HasPrefix(text, "ORC") || strings.ContainsFunc(delimiter, func(r rune) bool {
			return r > 127
		}) {
			return
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := ft.ReadSplits(ft.Env(t), format.Text{Delimiter: delimiter},
			ft.Cut(path, int64(len(text)), 1+int64(cut)%int64(len(text)))...)
		if want := modelLines(text, delimiter); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func drain[K, V any](t testing.TB, in format.Input[K, V], env *task.Env, path string) {
	splits, err := in.Splits(env, []string{path})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range splits {
		r, err := in.Open(env, s)
		for err == nil {
			_, _, err = r.Read()
		}
		if err != io.EOF {
			t.Fatal(err)
		}
		r.Close()
	}
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("1987-10-19,\"New York, NY\",some ordinary words,22.6,508,1738.74,x\n", 1<<20)
	path, env := ft.File(b, "a", text), ft.Env(b)
	for name, read := range map[string]func(){
		"Text": func() { drain(b, format.Text{}, env, path) },
		"CSV":  func() { drain(b, format.CSV{}, env, path) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				read()
			}
		})
	}
}
