package sorter

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Keys that part ways at the edges of a prefix, of a code's chunk, of what a File
// leaves out, and of what codes can express, in one run or in many.
func TestKeysThatShareTheirStart(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 2))
		stem, n := strings.Repeat("\x00", rng.IntN(30)), 3000
		switch seed % 4 {
		case 0:
			stem, n = strings.Repeat("x", maxCoded-8), 200
		case 1:
			stem, n = strings.Repeat("x", maxCopied-8), 500
		}
		records := make([]record, n)
		for i := range records {
			key := []byte(stem)
			for range rng.IntN(20) {
				key = append(key, "\x00\x00\x00\x00\x01"[rng.IntN(5)])
			}
			records[i] = record{string(key), strconv.Itoa(i)}
		}
		c := &Config{
			Disk:   Dir(t.Context(), t.TempDir()),
			Memory: n * (len(stem) + 100) >> rng.IntN(5),
			Width:  2 + rng.IntN(20),
		}
		got, err := collect(c, Options{Parts: parts}, records, n)
		if err != nil || !slices.Equal(got, sorted(records, strings.Compare)) {
			t.Fatalf("seed %d: got %d of %d records, or another order; error %v", seed, len(got), n, err)
		}
	}
}

func TestAddIntIsAdd(t *testing.T) {
	for _, size := range []int{4, 8} {
		rng := rand.New(rand.NewPCG(uint64(size), 3))
		records := randomRecords(rng, 3000)
		records = slices.Repeat(records, 30)
		c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 2 << 20, Width: 10}
		col := NewCollector(c, Options{Parts: parts, Partition: byLength})
		defer col.Release()
		for i := range records {
			bits := rng.Uint64()
			records[i].value = string(binary.BigEndian.AppendUint64(nil, bits)[:size])
			col.AddInt(records[i].key, bits, size)
		}
		files, err := col.Finish()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readAll(c, files); err != nil || !slices.Equal(got, sorted(records, strings.Compare)) {
			t.Errorf("%d-byte values: got %d of %d records, or another order; error %v", size, len(got), len(records), err)
		}
	}
}

func FuzzCommonLen(f *testing.F) {
	for n := range 60 {
		f.Add(strings.Repeat("\x00", n), strings.Repeat("\x00", 50))
		f.Add(strings.Repeat("a", n)+"b123", strings.Repeat("a", 50))
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		want := 0
		for want < min(len(a), len(b)) && a[want] == b[want] {
			want++
		}
		if got := commonLen(a, b); got != want {
			t.Errorf("commonLen(%q, %q) = %d, want %d", a, b, got, want)
		}
	})
}

func TestFileLeavesSharedStartsOut(t *testing.T) {
	const n, stem = 1000, 200
	col := NewCollector(&Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 2}, Options{Parts: 1})
	for i := range n {
		col.Add(0, strings.Repeat("x", stem)+strconv.Itoa(i), "")
	}
	files, err := col.Finish()
	if err != nil || len(files) != 1 {
		t.Fatalf("got %d files, error %v", len(files), err)
	}
	if size := files[0].Segments[0].Length; size > n*stem/10 {
		t.Errorf("%d keys that share %d bytes take %d", n, stem, size)
	}
}
