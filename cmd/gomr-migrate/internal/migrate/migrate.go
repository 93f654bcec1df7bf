// Package migrate translates the Java source of a MapReduce program into Go.
//
// It parses the source, resolves names and types against the tree and a table of the
// JDK and Hadoop (library/), and writes Go for all that a main method reaches. What
// it cannot translate exactly it marks with a call that panics, and reports.
//
//	class.go, method.go, resolve.go, types.go  Java's declarations, names and types
//	body.go, effect.go, obstacle.go            a function being written, and its marks
//	expr.go, call.go, stmt.go, try.go          expressions and statements
//	template.go, handlers.go, idiom.go         calls of the library
//	assigned.go, guard.go, view.go             proofs that a null or a copy cannot be noticed
//	flow.go, alias.go                          which values need a pointer
//	driver.go, job.go, build.go, task.go       from a driver's setters to gomr's jobs
//	reach.go, declare.go, statics.go           classes and their state, in Go
//	faster.go, fold.go                         rewritings for speed
//	translator.go, check.go, tidy.go           the passes, and the check of their result
package migrate

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// A Tree is the parsed Java files of a folder.
type Tree struct{ roots []*node }

// Load parses Java files, and all those in folders. Places are reported under the
// names given.
func Load(paths ...string) (*Tree, error) {
	t := new(Tree)
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // follow it if it is a link
		}
		err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || !strings.EqualFold(filepath.Ext(path), ".java") || strings.HasPrefix(d.Name(), "._") {
				return err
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

func mains(p *program) (found []*method) {
	var visit func(c *class)
	visit = func(c *class) {
		for _, n := range c.body() {
			if params := n.Get("parameters"); n.Name() == "main" && n.Has("static") && len(params.Children()) == 1 &&
				strings.Contains(params.Text, "String") {
				found = append(found, &method{name: "main", class: c, node: n})
			} else if isClassDeclaration(n) {
				visit(c.nested[n.Name()])
			}
		}
	}
	for _, f := range p.files {
		for _, c := range f.classes {
			visit(c)
		}
	}
	return found
}

// Mains lists the classes that have a main method.
func (t *Tree) Mains() []Main {
	return apply(mains(newProgram(t.roots)), func(m *method) Main { return Main{m.class.full, m.class.file.name} })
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
	Files     map[string][]byte // Go source, by name
	Obstacles []Finding         // what is marked; with none, the translation is whole
	Notes     []Finding         // where the last bit of a double may differ
	Submits   bool              // whether the program submits a job
}

// Translate translates all that a main method reaches.
func (t *Tree) Translate(main Main) (result *Result) {
	result = &Result{Files: map[string][]byte{}}
	defer func() { // declarations that make no sense can trip the translator outside any statement
		if v := recover(); v != nil {
			if o, ok := v.(obstacle); ok {
				v = o.hint
			}
			result.Obstacles = []Finding{{main.File, 1, fmt.Sprint("the translator failed; does the Java compile? (", v, ")")}}
		}
	}()
	all := mains(newProgram(t.roots))
	entry := all[slices.IndexFunc(all, func(m *method) bool {
		return m.class.full == main.Class && m.class.file.name == main.File
	})]
	tr := newTranslator(entry.class.findMethod("main", func(m *method) bool { return m.node == entry.node }))
	files := tr.run()
	for c := range tr.initialized {
		if n := c.file.root.First("ERROR"); n != nil {
			tr.obstacles = append(tr.obstacles, obstacle{node: n, hint: "this is not valid Java"})
		}
	}
	for name, source := range files {
		result.Files[name] = tidy(source)
	}
	result.Obstacles, result.Notes = findings(tr.obstacles), findings(tr.notes)
	for m := range tr.reached {
		result.Submits = result.Submits || m.node.Find(func(n *node) bool {
			return n.Calls("waitForCompletion", "runJob", "submit", "submitJob", "setJob", "addJob", "addJobCollection")
		}) != nil
	}
	return result
}

func findings(obstacles []obstacle) (list []Finding) {
	for _, o := range obstacles {
		list = append(list, Finding{o.node.File, o.node.Line, o.hint})
	}
	slices.SortFunc(list, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Hint, b.Hint))
	})
	return slices.Compact(list)
}
