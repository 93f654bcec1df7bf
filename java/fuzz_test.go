package java

import "testing"

// FuzzPatterns checks that a bad pattern of any kind is an exception or an
// error, and never one of Go's own panics.
func FuzzPatterns(f *testing.F) {
	for _, seed := range []string{
		`(?<n>a|b)*\k<n>[^\p{L}&&[x]]{2,}`, `\Q(`, `\0777\x{110000}`, "%1$-,08.3f%", "#,##0.0#;(#'", "yyyy'T'HH XXX", "1.e-9",
	} {
		f.Add(seed, "ab 12")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if len(pattern) > 40 || len(text) > 10 {
			t.Skip("backtracking may take very long")
		}
		defer func() {
			if v := recover(); v != nil {
				if _, ok := v.(error); ok && thrown(v) != v {
					t.Fatal(v)
				}
			}
		}()
		if p, err := ParsePattern(pattern, 0); err == nil {
			p.Split(text, 0)
		}
		if d, err := ParseDecimalFormat(pattern); err == nil {
			d.Format(-12345.678)
		}
		if d, err := ParseDateFormat(pattern); err == nil {
			_, _ = d.Parse(text)
		}
		_, _ = ParseBigDecimal(pattern)
		Format(pattern, 1.5, int32(2), text)
	})
}
