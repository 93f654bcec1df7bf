package scan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, s string) {
	t.Helper()
	want := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(" \t\n\r\f", r) })
	got := slices.Collect(Fields(s))
	if !slices.Equal(got, want) {
		t.Fatalf("Fields(%q) = %q, want %q", s, got, want)
	}
	if head := s[:min(len(s), 64)]; head != "" && blanks(head) != blanksPortable(head) {
		t.Fatalf("blanks(%q) = %b, portable gives %b", head, blanks(head), blanksPortable(head))
	}
}

func TestFields(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		text := make([]byte, 9000) // spans page edges
		wordLen := 1 + rng.IntN(100)
		for i := range text {
			text[i] = byte(rng.IntN(256))
			if rng.IntN(wordLen) == 0 {
				text[i] = " \t\n\r\f\v\x00"[rng.IntN(7)]
			}
		}
		for s := string(text); len(s) > 300; s = s[rng.IntN(200):] {
			check(t, s[:rng.IntN(300)])
		}
	}
}

func FuzzFields(f *testing.F) {
	f.Add(strings.Repeat("a", 64))
	f.Add(strings.Repeat("a", 63) + " b\u00a0c")
	f.Fuzz(check)
}

func BenchmarkFields(b *testing.B) {
	line := strings.Repeat("the quick brown foxes jumped ", 3)
	b.SetBytes(int64(len(line)))
	b.ReportAllocs()
	for b.Loop() {
		for range Fields(line) {
		}
	}
}
