//go:build cgo

package migrate

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

// A batch is some translations, by name. One package holds them all, so that Go compiles gomr's generic code once, and
// links once. What several of them declare alike is compiled once too.
type batch map[string]map[string][]byte

// build vets and builds the batch, and returns the program. Its first argument names the translation to run.
func (b batch) build(t *testing.T, vetOptions ...string) string {
	t.Helper()
	dir, entries, written := t.TempDir(), "", map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		sources := maps.Clone(b[name])
		for file, data := range b[name] {
			if strings.HasPrefix(file, "resources/") {
				writeTree(dir, map[string][]byte{file: data})
				delete(sources, file)
			}
		}
		p := parseProgram(sources)
		entries += fmt.Sprintf("%q: main%s,\n", name, p.suffix(p.units["main"]))
		writeTree(dir, map[string]string{name + "-.go": p.unwritten(written)})
	}
	const main = `package main
import "os"
import %q
func main() {
	gomr.Init()
	run := map[string]func(){
%s}[os.Args[1]]
	os.Args = append(os.Args[:1], os.Args[2:]...)
	run()
}`
	mod := string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.mod"))))
	mod = strings.Replace(mod, release.Module, "job", 1)
	writeTree(dir, map[string]string{
		"main.go": fmt.Sprintf(main, release.Module, entries),
		"go.mod":  fmt.Sprintf("%srequire %s v0.0.0\nreplace %[2]s => %s\n", mod, release.Module, testenv.Root()),
		"go.sum":  string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.sum")))),
	})
	t.Run("vet", func(t *testing.T) { runCommand(t, dir, append([]string{"go", "vet"}, vetOptions...)...) })
	// The settings save time.
	runCommand(t, dir, "env", "GOGC=400", "go", "build", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-o", "job")
	return filepath.Join(dir, "job")
}

// A unit is one declaration of a program, or a type with its methods. Its names end in a hash of its text and that of
// all the units that it reaches, so two programs share a unit only if it means the same in both.
type unit struct {
	decls  []ast.Decl
	text   string
	uses   []*unit
	suffix string
}

// A goProgram is a translation, cut into units.
type goProgram struct {
	fset  *token.FileSet
	files map[string][]byte
	info  *gotypes.Info
	pkg   *gotypes.Package
	units map[string]*unit // by each name that they declare
	order []*unit
	blank []string // the packages that it imports for their effects
}

func parseProgram(files map[string][]byte) *goProgram {
	p := &goProgram{fset: token.NewFileSet(), files: files, units: map[string]*unit{}}
	p.info = &gotypes.Info{Defs: map[*ast.Ident]gotypes.Object{}, Uses: map[*ast.Ident]gotypes.Object{}}
	var parsed []*ast.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parsed = append(parsed, java.Must(parser.ParseFile(p.fset, name, files[name], parser.SkipObjectResolution)))
	}
	p.pkg = gocode.Resolve(p.fset, parsed, p.info)
	for _, file := range parsed {
		for _, d := range file.Decls {
			p.add(d)
		}
	}
	for _, u := range p.order {
		for _, d := range u.decls {
			u.text += p.source(d.Pos(), d.End()) + "\n"
			p.globalsIn(d, func(id *ast.Ident) { u.uses = append(u.uses, p.units[id.Name]) })
		}
	}
	// An init function may change any variable, so a program that has one shares nothing.
	for _, u := range p.order {
		if p.units["init"] != nil {
			u.uses = p.order
		}
	}
	return p
}

// add puts a declaration in its unit.
func (p *goProgram) add(d ast.Decl) {
	var names []string
	switch d := d.(type) {
	case *ast.FuncDecl:
		names = []string{d.Name.Name}
		if d.Recv != nil {
			names[0] = strings.TrimPrefix(gotypes.ExprString(d.Recv.List[0].Type), "*")
		}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				if spec.Name != nil {
					p.blank = append(p.blank, strings.Trim(spec.Path.Value, `"`))
				}
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	if names == nil {
		return
	}
	u := p.units[names[0]]
	if u == nil {
		u = new(unit)
		p.order = append(p.order, u)
	}
	u.decls = append(u.decls, d)
	for _, name := range names {
		p.units[name] = u
	}
}

func (p *goProgram) source(from, to token.Pos) string {
	file := p.fset.File(from)
	return string(p.files[file.Name()][file.Offset(from):file.Offset(to)])
}

// globalsIn visits the names in a declaration that stand for what the package declares, in order.
func (p *goProgram) globalsIn(d ast.Decl, visit func(*ast.Ident)) {
	for n := range ast.Preorder(d) {
		id, ok := n.(*ast.Ident)
		if !ok || id.Name == "init" {
			continue
		}
		obj := p.info.ObjectOf(id)
		if field, ok := obj.(*gotypes.Var); ok && field.Embedded() && field.Pkg() == p.pkg {
			obj = p.pkg.Scope().Lookup(field.Name())
		}
		if obj != nil && obj.Parent() == p.pkg.Scope() {
			visit(id)
		}
	}
}

func (p *goProgram) suffix(u *unit) string {
	if u.suffix == "" {
		hash, reached := sha256.New(), []*unit{u}
		for i := 0; i < len(reached); i++ {
			hash.Write([]byte(reached[i].text))
			for _, used := range reached[i].uses {
				if !slices.Contains(reached, used) {
					reached = append(reached, used)
				}
			}
		}
		u.suffix = fmt.Sprintf("X%x", hash.Sum(nil)[:8])
	}
	return u.suffix
}

// unwritten returns a file of the units that no other program has written, and notes those as written.
func (p *goProgram) unwritten(written map[string]bool) string {
	var file strings.Builder
	for _, u := range p.order {
		if written[p.suffix(u)] {
			continue
		}
		written[u.suffix] = true
		for _, d := range u.decls {
			text, done := "", d.Pos()
			p.globalsIn(d, func(id *ast.Ident) {
				text += p.source(done, id.End()) + p.suffix(p.units[id.Name])
				done = id.End()
			})
			text += p.source(done, d.End()) + "\n"
			if strings.HasSuffix(text, " embed.FS\n") {
				text = "//go:embed all:resources\n" + text
			}
			file.WriteString(strings.ReplaceAll(text, `gomr.Define("`, `gomr.Define("`+u.suffix))
		}
	}
	return gocode.WithImports("", file.String(), p.blank...)
}
