package gocode

import "testing"

func TestSlicedAfter(t *testing.T) {
	for code, want := range map[string]string{
		`java.SubstringFrom(s, (java.IndexOf(s, "/") + 1))`:           `s[strings.Index(s, "/")+1:]`,
		`java.SubstringFrom((*p), java.LastIndexOf((*p), "\t") + 1)`:  `(*p)[strings.LastIndex((*p), "\t")+1:]`,
		`java.SubstringFrom(f(a, b), java.IndexOf(f(a, b), ",") + 1)`: `f(a, b)[strings.Index(f(a, b), ",")+1:]`,
	} {
		if got := SlicedAfter(code); got != want {
			t.Errorf("%s became %s, want %s", code, got, want)
		}
	}
	for _, code := range []string{
		`java.SubstringFrom(s, java.IndexOf(t, "/") + 1)`,
		`java.SubstringFrom(s, java.IndexOf(s, "é") + 1)`,
		`java.SubstringFrom(s, java.IndexOf(s, "") + 1)`,
		`java.SubstringFrom(s, java.IndexOf(s, c) + 1)`,
		`java.SubstringFrom(s, java.IndexOf(s, "/") + 2)`,
		`java.SubstringFrom(s, java.IndexOf(s, "/") - 1)`,
		`java.SubstringFrom(s, java.IndexFrom(s, "/", 2) + 1)`,
		`java.SubstringFrom(s, i + 1)`,
		`java.Substring(s, java.IndexOf(s, "/") + 1, 9)`,
		`not Go`,
	} {
		if got := SlicedAfter(code); got != code {
			t.Errorf("%s became %s", code, got)
		}
	}
}
