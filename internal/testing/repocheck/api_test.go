package repocheck

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite api.txt")

// The compiler names the results of some functions.
var compilerName = regexp.MustCompile(`#rv\d+ `)

// describe returns a line for each thing that a package promises. An interface
// is one line, since it can never gain a method.
func describe(t *testing.T, p *types.Package) (lines []string) {
	name := func(other *types.Package) string {
		if strings.Contains(other.Path(), ".") && short(other.Path()) == "" || strings.HasSuffix(other.Path(), "/pb") {
			t.Errorf("the API of %s shows a type of %s", p.Path(), other.Path())
		}
		if other == p {
			return ""
		}
		return other.Name()
	}
	add := func(format string, args ...any) {
		lines = append(lines, short(p.Path())+": "+compilerName.ReplaceAllString(fmt.Sprintf(format, args...), ""))
	}
	for _, id := range p.Scope().Names() {
		obj := p.Scope().Lookup(id)
		named, isType := types.Unalias(obj.Type()).(*types.Named)
		if _, ok := obj.(*types.TypeName); !obj.Exported() {
			continue
		} else if !ok || !isType {
			add("%s", types.ObjectString(obj, name))
			continue
		}
		if s, ok := named.Underlying().(*types.Struct); ok {
			head, _, _ := strings.Cut(types.ObjectString(obj, func(*types.Package) string { return "" }), " struct{")
			add("%s struct", head)
			for f := range s.Fields() {
				if f.Exported() {
					add("field %s.%s %s", id, f.Name(), types.TypeString(f.Type(), name))
				}
			}
		} else {
			add("%s", types.ObjectString(obj, name))
		}
		for m := range named.Methods() {
			if m.Exported() {
				add("%s", types.ObjectString(m, name))
			}
		}
	}
	return lines
}

func TestAPI(t *testing.T) {
	var lines []string
	for _, p := range packages() {
		if p.public() {
			if lines = append(lines, describe(t, load(t, p))...); p.Doc == "" {
				t.Errorf("%s has no overview", p.ImportPath)
			}
		}
	}
	slices.Sort(lines)
	if *update {
		if err := os.WriteFile(filepath.Join(testenv.Root(), "api.txt"), []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	promised := strings.Split(strings.TrimSpace(read(t, "api.txt")), "\n")
	for _, line := range promised {
		if _, ok := slices.BinarySearch(lines, line); !ok {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	for _, line := range lines {
		if _, ok := slices.BinarySearch(promised, line); !ok {
			t.Errorf(`new, and so a promise once released; "make golden" records it: %s`, line)
		}
	}
}
