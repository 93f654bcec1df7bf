package gocode

import (
	"flag"
	"fmt"
	constants "go/constant"
	goimporter "go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite api.txt")

// A declarer writes declarations without bodies, and those of the types in them.
type declarer struct {
	lines   map[*types.Package][]string
	imports map[*types.Package]map[string]bool
	done    map[types.Object]bool
}

func newDeclarer() *declarer {
	return &declarer{map[*types.Package][]string{}, map[*types.Package]map[string]bool{}, map[types.Object]bool{}}
}

var qualifiedName = regexp.MustCompile(`\b([a-z][a-z0-9]*)\.([A-Za-z]\w*)`)

func (d *declarer) declare(obj types.Object) {
	if obj == nil || d.done[obj] {
		return
	}
	d.done[obj] = true
	pkg, others := obj.Pkg(), map[string]*types.Package{}
	qualify := func(p *types.Package) string {
		others[p.Name()] = p
		return p.Name()
	}
	lines := []string{types.ObjectString(obj, qualify)}
	switch obj := obj.(type) {
	case *types.Const:
		typeName := types.TypeString(obj.Type(), qualify)
		if strings.HasPrefix(typeName, "untyped") {
			typeName = ""
		}
		lines[0] = fmt.Sprintf("const %s %s = %s", obj.Name(), typeName, obj.Val().ExactString())
		if obj.Val().Kind() == constants.Float { // an exact one is a fraction
			lines[0] = strings.Replace(lines[0], "/", ".0/", 1)
		}
	case *types.TypeName:
		if s, ok := obj.Type().Underlying().(*types.Struct); ok && !obj.IsAlias() {
			fields := slices.DeleteFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Exported() })
			lines[0] = lines[0][:strings.Index(lines[0], "struct{")] + types.TypeString(types.NewStruct(fields, nil), qualify)
		}
		if named, ok := obj.Type().(*types.Named); ok {
			for m := range named.Methods() {
				// Those of a Side make it an AnySide, whatever their names.
				if m.Exported() || pkg.Path() == modulePath && obj.Name() == "Side" {
					recv := types.TypeString(m.Signature().Recv().Type(), qualify)
					lines = append(lines,
						"func ("+recv+") "+m.Name()+strings.TrimPrefix(types.TypeString(m.Signature(), qualify), "func"))
				}
			}
		}
	}
	for _, line := range lines {
		d.lines[pkg] = append(d.lines[pkg], regexp.MustCompile(`\b`+pkg.Name()+`\.|#rv\d+ `).ReplaceAllString(line, ""))
		for _, m := range qualifiedName.FindAllStringSubmatch(line, -1) {
			if other := others[m[1]]; other != nil {
				d.declare(other.Scope().Lookup(m[2]))
				if other != pkg {
					lists.AddTo(d.imports, pkg, other.Path())
				}
			}
		}
	}
}

// realPackages imports, as compiled, the packages that translations may use.
func realPackages(t *testing.T) types.Importer {
	testenv.Need(t, "go")
	args := slices.AppendSeq([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, maps.Values(packages))
	out, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return goimporter.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		_, rest, _ := strings.Cut("\n"+string(out), "\n"+path+" ")
		return os.Open(strings.SplitN(rest, "\n", 2)[0])
	})
}

// TestAPI checks that the real packages have all that api.txt declares. With
// -update, it declares all that the translator's source mentions.
func TestAPI(t *testing.T) {
	real, d := realPackages(t), newDeclarer()
	sources, _ := filepath.Glob("../[eg]*/*.go") // emit and gocode
	tables, _ := filepath.Glob("../library/tables/*.txt")
	for _, name := range append(sources, tables...) {
		text, _ := os.ReadFile(name)
		if strings.HasSuffix(name, ".go") {
			text = []byte(strings.Join(regexp.MustCompile("\"(\\\\.|[^\"\n])*\"|`[^`]*`").FindAllString(string(text), -1), " "))
		}
		text = append(text,
			" gomr.Map gomr.MapTask gomr.Reduce gomr.ReduceTask slices.Contains slices.ContainsFunc slices.Index "+
				"slices.IndexFunc"+
				" fmt.Print fmt.Printf fmt.Println fmt.Fprint fmt.Fprintf slog.Debug slog.Info slog.Warn slog.Error"...)
		for _, m := range qualifiedName.FindAllStringSubmatch(string(text), -1) {
			if pkg, err := real.Import(packages[m[1]]); packages[m[1]] != "" && err == nil && token.IsExported(m[2]) &&
				!strings.HasSuffix(name, "_test.go") {
				d.declare(pkg.Scope().Lookup(m[2]))
				if pkg.Scope().Lookup(m[2]) == nil && strings.HasSuffix(name, ".txt") {
					t.Errorf("%s: there is no %s", name, m[0])
				}
			}
		}
	}
	var parts []string
	for pkg, lines := range d.lines {
		imports := lists.Map(slices.Sorted(maps.Keys(d.imports[pkg])), func(path string) string {
			return fmt.Sprintf("import %q", path)
		})
		slices.Sort(lines)
		parts = append(parts,
			strings.Join(slices.Concat([]string{packageLine + pkg.Path(), "package " + pkg.Name()}, imports, lines), "\n")+"\n")
	}
	slices.Sort(parts)
	text := strings.Join(parts, "")
	for _, name := range tables {
		table, _ := os.ReadFile(name)
		for _, m := range regexp.MustCompile(`(?:\$\d|\))\.([A-Z]\w*)`).FindAllStringSubmatch(string(table), -1) {
			if !strings.Contains(text, m[1]+"(") && !strings.Contains(text, m[1]+" ") {
				t.Errorf("%s: no type has a method or field %s", name, m[1])
			}
		}
	}
	if *update {
		if err := os.WriteFile("api.txt", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for line := range strings.Lines(apiText[strings.Index(apiText, packageLine+modulePath):strings.Index(apiText,
		packageLine+"hash")]) {
		if strings.HasPrefix(line, "func") && !strings.Contains(text, line) {
			t.Errorf("api.txt is out of date; run go generate ./cmd/gomr-migrate/internal/gocode. It has:\n%s", line)
		}
	}
}
