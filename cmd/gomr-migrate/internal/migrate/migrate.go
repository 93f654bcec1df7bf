// Package migrate translates the Java source of a MapReduce program into Go. What it cannot translate exactly it
// marks with a call that panics, and reports.
//
// It runs the passes, each of which is a package with a result of its own:
//
//	syntax   source              -> a tree of nodes
//	library  tables              -> the classes of the JDK and Hadoop, and their Go
//	types    trees, library      -> classes, methods, fields and overloads
//	emit     types, facts        -> a draft: Go text, and the usage that it saw
//	analyze  usage               -> facts: what may be null or shared, and what each job is made of
//	gocode   Go text             -> the compiler's complaints, and tidy files
package migrate

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A Tree is the parsed Java files of a folder.
type Tree struct {
	roots   []*syntax.Node
	folders []string // as the user named them
	others  []string // the files that are not Java
}

// Load parses Java files, and all those in folders. Places are reported under the
// names given.
func Load(paths ...string) (*Tree, error) {
	t := new(Tree)
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			t.folders = append(t.folders, filepath.ToSlash(filepath.Clean(root)))
			root += string(filepath.Separator) // follow it if it is a link
		}
		err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || strings.HasPrefix(d.Name(), "._") {
				return err
			}
			if !strings.EqualFold(filepath.Ext(path), ".java") {
				t.others = append(t.others, filepath.ToSlash(filepath.Clean(path)))
				return nil
			}
			source, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			n, err := syntax.Parse(filepath.ToSlash(filepath.Clean(path)), source)
			t.roots = append(t.roots, n)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(t.roots) == 0 {
		return nil, fmt.Errorf("%s holds no .java file; a jar's classes cannot be translated, only their source",
			strings.Join(paths, ", "))
	}
	return t, nil
}

// A Main is a class with a main method.
type Main struct {
	Class string // its full name
	File  string
}

func mains(p *types.Program) (found []*types.Method) {
	var visit func(c *types.Class)
	visit = func(c *types.Class) {
		for _, n := range c.Body() {
			if params := n.Get("parameters"); n.Name() == "main" && n.Has("static") && len(params.Children()) == 1 &&
				strings.Contains(params.Text, "String") {
				found = append(found, &types.Method{Name: "main", Class: c, Node: n})
			} else if syntax.IsClassDeclaration(n) {
				visit(c.Nested[n.Name()])
			}
		}
	}
	for _, f := range p.Files {
		for _, c := range f.Classes {
			visit(c)
		}
	}
	return found
}

// Mains lists the classes that have a main method.
func (t *Tree) Mains() []Main {
	return lists.Map(mains(types.NewProgram(t.roots)), func(m *types.Method) Main {
		return Main{m.Class.Full, m.Class.File.Name}
	})
}

// A Finding is something to tell about a place in the Java source.
type Finding struct {
	File string
	Line int
	Hint string
}

func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Hint) }

// A Result is a translated program.
type Result struct {
	Files     map[string][]byte // Go source and resources, by name
	Obstacles []Finding         // what is marked; with none, the translation is whole
	Notes     []Finding         // where a whole translation may still differ
	Drivers   []string          // the classes whose jobs the program submits

	members map[string]bool // the lines of the library that it uses
}

// Translate translates all that a main method reaches.
func (t *Tree) Translate(main Main) (result *Result) {
	all := mains(types.NewProgram(t.roots))
	entry := all[slices.IndexFunc(all, func(m *types.Method) bool {
		return m.Class.Full == main.Class && m.Class.File.Name == main.File
	})]
	defer func() { // declarations that make no sense can trip the translator outside any statement
		if v := recover(); v != nil {
			if o, ok := v.(syntax.Obstacle); ok {
				v = o.Hint
			}
			hint := fmt.Sprint("the translator failed; does the Java compile? (", v, ")")
			result = placeholder(main, []Finding{{main.File, entry.Node.Line, hint}})
			if submits(entry.Class.File.Root) {
				result.Drivers = []string{main.Class}
			}
		}
	}()
	p := newPipeline(entry.Class.FindMethod("main", func(m *types.Method) bool { return m.Node == entry.Node }))
	classPath := t.classPath(entry.Class.File)
	p.translator.SetClassPath(classPath)
	d := p.run()
	for c := range d.Usage.Initialized {
		if n := c.File.Root.First("ERROR"); n != nil {
			d.Obstacles = append(d.Obstacles, syntax.Obstacle{Node: n, Hint: "this is not valid Java"})
		}
	}
	result = &Result{Files: map[string][]byte{}, Obstacles: findings(d.Obstacles), Notes: findings(d.Notes)}
	result.members = d.Members
	for name, source := range d.Files() {
		result.Files[name] = gocode.Tidy(source)
	}
	if p.compiles {
		result.Files = gocode.Simplify(result.Files, result.Obstacles == nil)
	} else {
		drafts := result.Files
		result = placeholder(main, result.Obstacles)
		for name, source := range drafts {
			result.Files[name+".txt"] = source
		}
	}
	result.Drivers = drivers(d, entry.Class)
	result.addResources(p.translator.Embedded(), classPath)
	return result
}

// placeholder returns a program that only says that it is not translated, for one whose Go would not build.
func placeholder(main Main, obstacles []Finding) *Result {
	const source = `package main

// TODO(migrate): no translation of this program builds. Any files that end in .go.txt are a draft to start from.
func main() { panic(%q) }
`
	text := fmt.Appendf(nil, source, "not translated: "+main.File)
	return &Result{Files: map[string][]byte{"main.go": text}, Obstacles: obstacles}
}

func findings(obstacles []syntax.Obstacle) (list []Finding) {
	for _, o := range obstacles {
		list = append(list, Finding{o.Node.File, o.Node.Line, o.Hint})
	}
	slices.SortFunc(list, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Hint, b.Hint))
	})
	return slices.Compact(list)
}
