package sorter

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/engine/tally"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

type record struct{ key, value string }

const parts = 3

func byLength(key string) int { return len(key) % parts }

// randomRecords draws keys that stress prefixes: shared starts, zero bytes, and
// lengths around 7, 15 and the table's limit.
func randomRecords(rng *rand.Rand, n int) []record {
	stems := []string{"", "\x00", "ab", "abcdefg", "http://example.com/", strings.Repeat("k", 200)}
	if rng.IntN(8) == 0 {
		stems = append(stems, strings.Repeat("z", maxTableKey))
	}
	keys := make([]string, 1+rng.IntN(n+1))
	for i := range keys {
		key := []byte(stems[rng.IntN(len(stems))])
		for range rng.IntN(12) {
			key = append(key, "\x00a\xffb"[rng.IntN(4)])
		}
		keys[i] = string(key)
	}
	pad := strings.Repeat(".", []int{0, 0, 20, 130}[rng.IntN(4)])
	records := make([]record, n)
	for i := range records {
		records[i] = record{keys[rng.IntN(1+rng.IntN(len(keys)))], strconv.Itoa(i) + pad[:rng.IntN(len(pad)+1)] + ","}
	}
	return records
}

func readAll(c *Config, files []File) ([]record, error) {
	var all []record
	for part := range parts {
		m, err := Merge(c, files, part)
		if err != nil {
			return nil, err
		}
		if part%2 == 1 {
			m.RunAhead()
		}
		for key, values, ok := m.Next(); ok; key, values, ok = m.Next() {
			for values != "" {
				var value string
				value, values = CutValue(values)
				all = append(all, record{key, value})
			}
		}
		m.Close()
		if m.Err() != nil {
			return nil, m.Err()
		}
	}
	return all, nil
}

func collect(c *Config, o Options, records []record, splitEvery int) ([]record, error) {
	col := NewCollector(c, o)
	defer col.Release()
	for i, r := range records {
		col.Add(byLength(r.key), r.key, r.value)
		if i%splitEvery == splitEvery-1 {
			col.EndSplit()
		}
	}
	files, err := col.Finish()
	if err != nil {
		return nil, err
	}
	return readAll(c, files)
}

func sorted(records []record, compare func(a, b string) int) []record {
	return slices.SortedStableFunc(slices.Values(records), func(a, b record) int {
		return cmp.Or(byLength(a.key)-byLength(b.key), compare(a.key, b.key))
	})
}

// joined concatenates each key's values: an exact combiner that shows order.
func joined(records []record) []record {
	var out []record
	for i := 0; i < len(records); {
		var all strings.Builder
		key := records[i].key
		for ; i < len(records) && records[i].key == key; i++ {
			all.WriteString(records[i].value)
		}
		out = append(out, record{key, all.String()})
	}
	return out
}

func combiner(f func([]record) []record) func(Source, func(key, value string)) error {
	return func(in Source, emit func(key, value string)) error {
		var records []record
		for key, values, ok := in.Next(); ok; key, values, ok = in.Next() {
			for values != "" {
				var value string
				value, values = CutValue(values)
				records = append(records, record{key, value})
			}
		}
		for _, r := range f(records) {
			emit(r.key, r.value)
		}
		return nil
	}
}

func TestCollectorIsAStableSort(t *testing.T) {
	block, _ := aes.NewCipher(make([]byte, 32))
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	for seed := range testenv.Rounds(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		records := randomRecords(rng, []int{0, 30, 3000, 80_000}[seed%4])
		c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 64 << (10 + rng.IntN(8)), Width: 2 + rng.IntN(9)}
		o := Options{Parts: parts}
		compare := strings.Compare
		switch rng.IntN(6) {
		case 0:
			compare = func(a, b string) int { return strings.Compare(b, a) }
			c.Compare = compare
		case 1:
		default:
			o.Partition = byLength
		}
		if rng.IntN(4) == 0 && len(records) < 10_000 {
			c.Codec, c.Cipher = codec.Snappy, gcm
		}
		c.Cached = []int64{0, 1, 100_000}[seed%3]
		want := sorted(records, compare)
		if rng.IntN(2) == 0 {
			o.Combine, o.Cheap = combiner(joined), rng.IntN(3) > 0
		}
		got, err := collect(c, o, records, 1+rng.IntN(len(records)+1))
		if o.Combine != nil {
			got, want = joined(got), joined(want)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %d records, want %d in order; error %v", seed, len(got), len(want), err)
		}
	}
}

// A combiner that renames some records, and keeps others that fit in a cell with
// some that do not, loses none.
func TestUnrulyCombiner(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	records := make([]record, 150_000)
	for i := range records {
		records[i] = record{strconv.Itoa(rng.IntN(1 + rng.IntN(5000))), strconv.Itoa(i)}
	}
	rename := combiner(func(in []record) []record {
		for i, r := range in {
			if strings.HasSuffix(r.value, "7") {
				in[i].key = strings.Repeat("?", len(r.key))
			}
		}
		return in
	})
	c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 10}
	got, err := collect(c, Options{Parts: parts, Partition: byLength, Combine: rename, Cheap: true}, records, len(records))
	for i, r := range records {
		if strings.HasSuffix(r.value, "7") {
			records[i].key = strings.Repeat("?", len(r.key))
		}
	}
	slices.SortFunc(got, func(a, b record) int {
		return cmp.Or(len(a.value)-len(b.value), strings.Compare(a.value, b.value))
	})
	if err != nil || !slices.Equal(got, records) {
		t.Errorf("got %d of %d records, or other ones; error %v", len(got), len(records), err)
	}
}

func TestSmallSplitIsCombinedOnce(t *testing.T) {
	mark := combiner(func(in []record) []record {
		out := joined(in)
		for i := range out {
			out[i].value += "|"
		}
		return out
	})
	records := slices.Repeat([]record{{"k", "v"}}, 200)
	c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 2}
	got, err := collect(c, Options{Parts: parts, Partition: byLength, Combine: mark, Cheap: true}, records, 100)
	want := slices.Repeat([]record{{"k", strings.Repeat("v", 100) + "|"}}, 2)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func foldOptions[V any](fold func(V, V) V, out func(string, V)) FoldOptions[V] {
	return FoldOptions[V]{Fold: fold, Out: out, Added: new(tally.Counter), Guard: func(f func()) { f() }}
}

func TestFolder(t *testing.T) {
	for seed := range testenv.Rounds(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		type hash struct{ sum, scale uint64 } // associative, but shows order
		fold := func(a, b hash) hash { return hash{a.sum*b.scale + b.sum, a.scale * b.scale} }
		got, want := map[string]hash{}, map[string]hash{}
		into := func(m map[string]hash) func(string, hash) {
			return func(key string, v hash) {
				if old, ok := m[key]; ok {
					v = fold(old, v)
				}
				m[strings.Clone(key)] = v
			}
		}
		f := NewFolder(&Config{Arena: new(Arena), Memory: 1 << (18 + rng.IntN(6))}, foldOptions(fold, into(got)))
		for i, r := range randomRecords(rng, 60_000) {
			f.Add(r.key, hash{uint64(i), 31})
			into(want)(r.key, hash{uint64(i), 31})
		}
		f.Flush()
		f.Release()
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("seed %d: folded values differ", seed)
		}
	}
}

func TestEveryDamagedByteIsNoticed(t *testing.T) {
	c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 2}
	col := NewCollector(c, Options{Parts: parts})
	for i := range 20 {
		col.Add(i%parts, strconv.Itoa(i), "value")
	}
	files, err := col.Finish()
	if err != nil {
		t.Fatal(err)
	}
	good, _ := os.ReadFile(files[0].Name)
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 0x41
		for _, bad := range [][]byte{flipped, good[:i]} {
			if err := os.WriteFile(files[0].Name, bad, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := readAll(c, files); !errors.As(err, new(*ReadError)) {
				t.Fatalf("damage at byte %d of %d gave %v", i, len(bad), err)
			}
		}
	}
}

// faultyDisk fails its nth operation.
type faultyDisk struct {
	Disk
	n int
}

var errFault = errors.New("injected fault")

func (d *faultyDisk) op() error {
	d.n--
	if d.n == 0 {
		return errFault
	}
	return nil
}

type faultyFile struct {
	d *faultyDisk
	io.WriteCloser
	io.ReaderAt
}

func (d *faultyDisk) Create() (string, io.WriteCloser, error) {
	if err := d.op(); err != nil {
		return "", nil, err
	}
	name, w, err := d.Disk.Create()
	return name, faultyFile{d: d, WriteCloser: w}, err
}

func (d *faultyDisk) Open(name string) (ReadAtCloser, error) {
	if err := d.op(); err != nil {
		return nil, err
	}
	r, err := d.Disk.Open(name)
	return struct {
		io.ReaderAt
		io.Closer
	}{faultyFile{d: d, ReaderAt: r}, r}, err
}

func (d *faultyDisk) Remove(name string) error { return cmp.Or(d.op(), d.Disk.Remove(name)) }
func (f faultyFile) Close() error              { return cmp.Or(f.d.op(), f.WriteCloser.Close()) }

func (f faultyFile) Write(p []byte) (int, error) {
	if err := f.d.op(); err != nil {
		return 0, err
	}
	return f.WriteCloser.Write(p)
}

func (f faultyFile) ReadAt(p []byte, off int64) (int, error) {
	if err := f.d.op(); err != nil {
		return 0, err
	}
	return f.ReaderAt.ReadAt(p, off)
}

func TestEveryDiskFaultIsReported(t *testing.T) {
	records := randomRecords(rand.New(rand.NewPCG(3, 3)), 600)
	for _, o := range []Options{
		{Parts: parts},
		{Parts: parts, Partition: byLength, Combine: combiner(joined), Cheap: true},
	} {
		for n := 1; ; n++ {
			disk := &faultyDisk{Dir(t.Context(), t.TempDir()), n}
			got, err := collect(&Config{Disk: disk, Memory: 16 << 10, Width: 2}, o, records, 200)
			if disk.n > 0 {
				if n < 50 || !slices.Equal(joined(got), joined(sorted(records, strings.Compare))) {
					t.Fatalf("the run without a fault took %d operations and gave %d records, %v", n, len(got), err)
				}
				break
			}
			if !errors.Is(err, errFault) {
				t.Fatalf("fault in operation %d gave %v", n, err)
			}
		}
	}
}

func TestNarrowBudgetsForLargeRecords(t *testing.T) {
	c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 256 << 10, Width: 100}
	col := NewCollector(c, Options{Parts: parts})
	for i := range 7 {
		col.Add(0, strconv.Itoa(i), strings.Repeat("x", 300<<10))
	}
	files, err := col.Finish()
	if err != nil || len(files) != 2 {
		t.Fatalf("got %d files, %v; want 2, since each needs the whole budget", len(files), err)
	}
	if got, err := readAll(c, files); err != nil || len(got) != 7 {
		t.Errorf("got %d records, %v", len(got), err)
	}
}

func zipfWords(n int) []string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.01, 1, 1e6)
	words := make([]string, n)
	for i := range words {
		words[i] = strconv.FormatUint(zipf.Uint64()*2654435761%1e10, 36)
	}
	return words
}

func BenchmarkFolder(b *testing.B) {
	words := zipfWords(1 << 22)
	f := NewFolder(&Config{Memory: 150 << 20}, foldOptions(func(a, b int32) int32 {
		return a + b
	}, func(string, int32) {}))
	defer f.Release()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		f.Add(words[i%len(words)], 1)
	}
}

func BenchmarkCollector(b *testing.B) {
	words := zipfWords(1 << 22)
	for name, partition := range map[string]func(string) int{"sort": nil, "group": byLength} {
		b.Run(name, func(b *testing.B) {
			col := NewCollector(&Config{
				Disk:   Dir(b.Context(), b.TempDir()),
				Memory: 100 << 20,
				Width:  100,
			}, Options{Parts: parts, Partition: partition})
			defer col.Release()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				col.Add(0, words[i%len(words)], "\x00\x00\x00\x01")
			}
		})
	}
}
