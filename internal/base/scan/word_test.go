package scan

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// TestWords holds what works on words to loops over bytes, at every length and across page edges.
func TestWords(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	text := make([]byte, 30000)
	for i := range text {
		text[i] = "abcdefg1,\x00"[rng.IntN(10)]
		if rng.IntN(60) == 0 {
			text[i] = byte(rng.IntN(256))
		}
	}
	for rest := string(text); len(rest) > 200; rest = rest[1:] {
		s, c := rest[:1+rng.IntN(200)], ",\x00\xac"[rng.IntN(3)]
		var want [2]uint64
		for i := range min(len(s), 128) {
			if s[i] == c {
				want[i/64] |= 1 << (i % 64)
			}
		}
		for _, f := range []func(string, byte) (uint64, uint64){Marks, marksPortable} {
			if low, high := f(s, c); [2]uint64{low, high} != want {
				t.Fatalf("the marks of %q in %q are %b %b, want %b", c, s, low, high, want)
			}
		}
		ascii := strings.IndexFunc(s+"é", func(r rune) bool { return r > 127 })
		if IsASCII(s) != (ascii == len(s)) || ASCIIPrefix(s) != ascii {
			t.Fatalf("IsASCII(%q) = %v, and ASCIIPrefix = %d", s, IsASCII(s), ASCIIPrefix(s))
		}
		if got := IndexBelow(s, '1'); got != strings.IndexFunc(s+" ", func(r rune) bool { return r < '1' }) {
			t.Fatalf("IndexBelow(%q) = %d", s, got)
		}
	}
}
