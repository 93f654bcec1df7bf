package repocheck

import (
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// An export is a name that a program can use: Config, or Config.Get.
type export struct {
	name   string // with its package's path
	object types.Object
}

// exports lists the names of a package, with the methods and fields of its types.
func exports(t *testing.T, p pkg) (all []export) {
	checked, err := imports.Import(p.ImportPath)
	if err != nil {
		t.Fatal(err)
	}
	add := func(owner string, object types.Object) {
		if object.Exported() {
			all = append(all, export{owner + "." + object.Name(), object})
		}
	}
	dir := strings.Replace(short(p.ImportPath), ".", p.Name, 1)
	for _, name := range checked.Scope().Names() {
		object := checked.Scope().Lookup(name)
		add(dir, object)
		if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
			continue
		}
		typ := object.Type()
		if fields, ok := typ.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				add(dir+"."+name, field)
			}
		}
		if !types.IsInterface(typ) {
			typ = types.NewPointer(typ)
		}
		for method := range types.NewMethodSet(typ).Methods() {
			add(dir+"."+name, method.Obj())
		}
	}
	return all
}

func TestNoInternalTypeIsPublic(t *testing.T) {
	internal := regexp.MustCompile(`[\w./-]*/internal/[\w./]+`)
	for _, p := range packages() {
		if !p.public() {
			continue
		}
		for _, e := range exports(t, p) {
			text := types.TypeString(types.Unalias(e.object.Type()), nil)
			if _, isMethod := e.object.(*types.Func); isMethod {
				text += " " + e.object.Pkg().Path()
			}
			if leak := internal.FindString(text); leak != "" {
				t.Errorf("%s shows %s", e.name, short(leak))
			}
		}
	}
}

// shown returns the words of the manual's code, of the examples, and of the Examples.
func shown(t *testing.T) map[string]bool {
	var code []string
	for name, text := range pages(t) {
		if name != "CHANGELOG.md" {
			code = append(code, regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").FindAllString(text, -1)...)
		}
	}
	err := fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, _ fs.DirEntry, err error) error {
		isExample := strings.HasPrefix(name, "examples/") || strings.HasPrefix(path.Base(name), "example")
		if err == nil && isExample && path.Ext(name) == ".go" {
			code = append(code, read(t, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	words := map[string]bool{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(strings.Join(code, " "), -1) {
		words[word] = true
	}
	return words
}

// These methods are those of the standard library's interfaces.
var standardMethods = []string{
	"Error", "String", "Format", "MarshalText", "UnmarshalText", "MarshalJSON", "UnmarshalJSON", "GobEncode", "GobDecode",
	"ModTime", "IsDir", "Sys",
}

// shownBy returns the word that shows an export. A field goes with its struct,
// and a constant with its type.
func (e export) shownBy() string {
	switch object := e.object.(type) {
	case *types.Var:
		if object.IsField() {
			return strings.Split(e.name, ".")[1]
		}
	case *types.Const:
		if typ, ok := object.Type().(*types.Named); ok {
			return typ.Obj().Name()
		}
	}
	return e.object.Name()
}

// What no user is shown is not exported. The test goes by words, so it
// misses a name that is shown for another type.
func TestExportsAreShown(t *testing.T) {
	words := shown(t)
	translated := strings.Fields(read(t, "cmd/gomr-migrate/internal/gocode/testdata/names.txt"))
	for _, p := range packages() {
		// Package java and those under it are for generated code, and have Java's names.
		if !p.public() || strings.HasPrefix(short(p.ImportPath), "java") {
			continue
		}
		for _, e := range exports(t, p) {
			name := e.shownBy()
			if !words[name] && !slices.Contains(standardMethods, name) && !slices.Contains(translated, path.Base(e.name)) {
				t.Errorf("%s is in no page and no example", e.name)
			}
		}
	}
}
