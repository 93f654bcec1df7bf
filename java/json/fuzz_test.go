package json

import (
	"testing"

	"github.com/gomr-project/gomr/java"
)

// Bad text throws the library's exception and nothing else, and what is printed reads back the same.
// The translator's case Json compares the results with Jackson's and Gson's.
func FuzzParsers(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e3,"\u00e9\n",null]}`, `{a=>'b';c:[,1]} // d`, `"\ud83d`, "tru", "[/*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for class, reprint := range map[string]func(string) string{
			"com.fasterxml.jackson.core.JsonParseException": func(s string) string { return ReadTree(s).String() },
			"com.google.gson.JsonSyntaxException":           func(s string) string { return Parse(s).String() },
		} {
			var printed string
			if java.Try(func() { printed = reprint(java.Decode(text)) }, class) == nil && reprint(printed) != printed {
				t.Errorf("%q is printed as %q, and then as %q", text, printed, reprint(printed))
			}
		}
	})
}
