package sorter

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestSpillsAreCompressedPastTheCache(t *testing.T) {
	stored := func(cached int64, value func() string) (total int64) {
		c := &Config{Disk: Dir(t.Context(), t.TempDir()), Memory: 1 << 20, Width: 10, Cached: cached}
		col := NewCollector(c, Options{Parts: 1})
		for i := range 4000 {
			col.Add(0, strconv.Itoa(i), value())
		}
		files, err := col.Finish()
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range files {
			total += f.Segments[0].Length
		}
		return total
	}
	const whole = 4_000_000
	dull := func() string { return strings.Repeat("x", 1000) }
	if n := stored(0, dull); n < whole {
		t.Errorf("with no limit, it stored %d bytes", n)
	}
	if n := stored(whole/2, dull); n < whole*4/10 || n > whole*6/10 {
		t.Errorf("with room for half, it stored %d bytes", n)
	}
	random := rand.NewChaCha8([32]byte{})
	noise := func() string {
		b := make([]byte, 1000)
		_, _ = random.Read(b)
		return string(b)
	}
	if squeezed, plain := stored(1, noise), stored(0, noise); squeezed != plain {
		t.Errorf("what cannot be compressed took %d bytes, not %d", squeezed, plain)
	}
}

type advised struct {
	ReadAtCloser
	will, wont []Segment
}

func (a *advised) willRead(offset, n int64) {
	a.will = append(a.will, Segment{Offset: offset, Length: n})
}
func (a *advised) wontRead(offset, n int64) {
	a.wont = append(a.wont, Segment{Offset: offset, Length: n})
}

func TestHintsStayAheadAndWithinTheSegment(t *testing.T) {
	const start, step = 7, readAhead
	f := new(advised)
	rest := Segment{Offset: start, Length: 3*step + 5}
	h := newHints(f, rest, true)
	for ; rest.Length > 0; rest.Offset, rest.Length = rest.Offset+blockSize, rest.Length-blockSize {
		h.at(rest)
	}
	will := []Segment{
		{Offset: start, Length: 2 * step}, {Offset: start + 2*step, Length: step}, {Offset: start + 3*step, Length: 5},
	}
	wont := []Segment{{Offset: start, Length: step}, {Offset: start + step, Length: step}}
	if !slices.Equal(f.will, will) || !slices.Equal(f.wont, wont) {
		t.Errorf("asked for %v, and dropped %v", f.will, f.wont)
	}
}
