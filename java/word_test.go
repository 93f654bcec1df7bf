package java

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestWords holds what works on words of bytes to the standard library, at every length.
func TestWords(t *testing.T) {
	q := &quiz{Rand: rand.New(rand.NewPCG(3, 4))}
	var joined, want []string
	for range 20000 {
		s := q.text(pick(q, 9, 40, 200), "a", "a", "b", "1", ",", "-", "\x00", " ", "\v", pick(q, "x", "x", "é", "\xac"))
		if sep := pick(q, ",", "\x00"); !slices.Equal(SplitN(s, sep, -1), strings.Split(s, sep)) {
			t.Fatalf("%q is split wrongly at %q", s, sep)
		}
		delimiters := pick(q, Blanks, ",", "a-", "\x00\x7f", ",é")
		isDelimiter := func(r rune) bool { return strings.ContainsRune(delimiters, r) }
		if got := slices.Collect(Tokens(s, delimiters)); !slices.Equal(got, strings.FieldsFunc(s, isDelimiter)) {
			t.Fatalf("Tokens(%q, %q) = %q", s, delimiters, got)
		}
		n := int64(q.Uint64()) >> q.IntN(64)
		joined, want = append(joined, Concat(s, FormatInt(n), s)), append(want, s+strconv.FormatInt(n, 10)+s)

		digits := q.text(20, "0", "1", "5", "9", "9", pick(q, "7", "7", "/", ":", "-", "\xb5", "\xff"))
		for bits, parse := range map[int]func(string) (int64, error){64: ParseLong, 32: func(s string) (int64, error) {
			n, err := ParseInt(s)
			return int64(n), err
		}} {
			got, err := parse(digits)
			if want, wantErr := strconv.ParseInt(digits, 10, bits); (err == nil) != (wantErr == nil) ||
				err == nil && got != want {
				t.Fatalf("%q in %d bits: got %d, %v", digits, bits, got, err)
			}
		}
	}
	runtime.GC()
	if !slices.Equal(joined, want) {
		t.Error("a result of Concat is wrong, or has changed")
	}
}

func TestSearchAmongPairsCopiesNothing(t *testing.T) {
	const pairs = 20000
	text := strings.Repeat("😀", pairs) + "x"
	for expr, want := range map[string]int{`(?=x)`: 1, ``: 2*pairs + 2, `y*`: 2*pairs + 2} {
		m, found := Compile(expr).Matcher(text), 0
		allocs := testing.AllocsPerRun(1, func() {
			for found = 0; m.Find(); found++ {
				if want > 1 && m.Start(0) != found {
					t.Fatalf("%q: match %d starts at %d", expr, found, m.Start(0))
				}
			}
			m.Rewind()
		})
		if found != want || allocs > 10 {
			t.Errorf("%q: %d matches and %v allocations, want %d and none", expr, found, allocs, want)
		}
	}
}
