package gocode

import (
	_ "embed"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The output is type-checked before it is written, so that a fault in the translator
// becomes a marked statement and not a module that fails to build. That needs no Go
// installation: api.txt declares what translations may use.
//
//go:generate go test -run TestAPI -update
//go:embed api.txt
var apiText string

const packageLine = "-- "

// An importer type-checks the packages of api.txt as they are asked for.
type importer struct {
	sources  map[string]string
	packages map[string]*types.Package
}

var api = sync.OnceValue(func() *importer {
	im := &importer{map[string]string{}, map[string]*types.Package{"unsafe": types.Unsafe}}
	for _, part := range strings.Split("\n"+apiText, "\n"+packageLine)[1:] {
		path, source, _ := strings.Cut(part, "\n")
		im.sources[path] = source
	}
	return im
})

// checking guards the importer.
var checking sync.Mutex

func (im *importer) Import(path string) (*types.Package, error) {
	if im.packages[path] == nil {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, strings.TrimSpace(im.sources[path]+"\n"), parser.SkipObjectResolution)
		if im.sources[path] == "" {
			file, err = parser.ParseFile(fset, path, "package unknown", 0)
		}
		if err != nil {
			return nil, err
		}
		config := types.Config{Importer: im, IgnoreFuncBodies: true, Error: func(error) {}}
		im.packages[path], _ = config.Check(path, fset, []*ast.File{file}, nil)
	}
	return im.packages[path], nil
}

// A complaint is an error in Go source.
type complaint struct {
	Statement int // the number in the last statement mark before it, or -1
	Message   string
}

// Check returns what Go's compiler would say of a program, given as source by file name.
func Check(files map[string]string) (complaints []complaint) {
	checking.Lock()
	defer checking.Unlock()
	fset := token.NewFileSet()
	var parsed []*ast.File
	complain := func(at token.Position, message string) {
		c := complaint{-1, strings.Join(strings.Fields(message), " ")}
		source := files[at.Filename][:min(at.Offset, len(files[at.Filename]))]
		source = source[max(0, strings.LastIndex(source, "\n\nfunc "), strings.LastIndex(source, "\n\ntype ")):]
		if marks := markLine.FindAllStringSubmatch(source, -1); marks != nil {
			c.Statement, _ = strconv.Atoi(marks[len(marks)-1][1]) // the pattern allows only digits
		}
		complaints = append(complaints, c)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := parser.ParseFile(fset, name, files[name], parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			complain(list[0].Pos, list[0].Msg)
		}
		parsed = append(parsed, file)
	}
	if complaints == nil {
		config := types.Config{Importer: api(), Error: func(err error) {
			if e, ok := errors.AsType[types.Error](err); ok && !strings.HasPrefix(e.Msg, "\t") {
				complain(fset.Position(e.Pos), e.Msg)
			}
		}}
		_, _ = config.Check("main", fset, parsed, nil) // Error has seen them all
	}
	return complaints
}

// Resolve fills in what the names in a program stand for, and returns its package.
func Resolve(fset *token.FileSet, files []*ast.File, info *types.Info) *types.Package {
	checking.Lock()
	defer checking.Unlock()
	config := types.Config{Importer: api(), Error: func(error) {}}
	pkg, _ := config.Check("main", fset, files, info) // errors are for Check to report
	return pkg
}
