//go:build cgo

package emit

import (
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// mainOf returns a main method that has the given statements.
func mainOf(t *testing.T, statements string) *types.Method {
	t.Helper()
	source := "import java.util.*; class M { public static void main(String[] args) { " + statements + " } }"
	root, err := syntax.Parse("M.java", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	c := types.NewProgram([]*syntax.Node{root}).Files[0].Classes[0]
	return c.FindMethod("main", func(*types.Method) bool { return true })
}

// These need no facts, so one walk writes them.
func TestFirstWalk(t *testing.T) {
	for java, want := range map[string]string{
		"int n = Integer.MAX_VALUE + 1;": "n := int32(-2147483648)",
		"long n = 1; n = n >>> 65;":      "n = int64(uint64(n) >> 1)",
		"int n = 1; n += 0.5;":           "n = java.Int(float64(n) + 0.5)",
		"double x = 2; x = x * x + 1;":   "x = float64(x*x) + 1.0",
		"int i = 1; i = i++ + i;":        "old := i",
		"Runnable r = Other.make();":     `todo("M.java:1")`,
	} {
		draft := New(mainOf(t, java)).Write(analyze.NoFacts(), false)
		if got := string(gocode.Tidy(draft.Files()["m.go"])); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", java, want, got)
		}
	}
}

func TestFactsChooseTheForm(t *testing.T) {
	main := mainOf(t, `String s = null; if (args.length > 0) s = args[0]; System.out.println(s.trim());`)
	translator := New(main)
	first := translator.Write(analyze.NoFacts(), false)
	facts, changed := analyze.Conclude(first.Usage, main, analyze.NoFacts(), false)
	second := translator.Write(facts, false)
	without, with := first.Files()["m.go"], second.Files()["m.go"]
	if !changed || strings.Contains(without, "*string") || !strings.Contains(with, "*string") {
		t.Errorf("without facts:\n%s\nwith them:\n%s", without, with)
	}
}
