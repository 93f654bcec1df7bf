package emit

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A Translator writes one program as Go.
//
// A walk over the code resolves its types, writes Go and records how values flow. It goes by the facts that the
// analyses drew from the walk before, such as that a variable may be null.
type Translator struct {
	walk
	last   walk // the one before
	main   *types.Method
	facts  *analyze.Facts
	strict bool // the facts are complete, so what they lack can be marked

	// These stay the same in every walk.
	declarations map[*syntax.Node]*types.Variable
	constants    map[*types.Variable]value
	sites        map[site]*types.Cell
	spelled      map[*syntax.Node]*types.Type
	globals      map[any]string
	taken        map[string]bool
	runners      map[string]*types.Method
	classPath    map[string]Resource
	embedded     map[string]bool         // the resources that the program may read
	broken       map[*syntax.Node]string // statements to mark, and why

	// These only grow.
	features
	created, thrown []*types.Class
	harmless        map[*syntax.Node]bool  // try statements that catch nothing
	varying         map[string]bool        // the roles for which a job has several classes
	refilled        map[*types.Method]bool // reducers that get their values through one object
	methodOnly      map[*types.Method]bool // steps that one of their uses needs as methods
	advancing       map[*types.Method]bool // reducers whose loops keep the key up to date
	folds           map[*types.Method]string
}

// features are what some part of the program does that bears on how other parts are written.
type features struct {
	cutsPairs                             bool // a string may hold half a surrogate pair
	optionalGroups                        bool // a group of a pattern may take no part in a match
	sharesErased                          bool // a Writable that is held as an Object changes in place
	namesExceptions                       bool // it goes by the class or the message of one that it catches
	removes                               bool // through an iterator
	cleansUp, needsZones, needsClassNames bool

	foreignObjects string // the libraries that make Objects whose classes the data decides
}

// A walk is all that one walk over the program writes and finds.
type walk struct {
	*analyze.Usage
	output           []declaration
	obstacles, notes []syntax.Obstacle
	unsettled        bool // it has revised a choice, so the next walk may differ
	constantOnly     bool // a constant expression is being folded

	names  []*types.Variable // of the locals, nil for a temporary
	read   map[*types.Variable]bool
	selves map[*types.Class]string
	traced []*syntax.Node

	mentioned, elementClasses                 []*types.Class
	reached, usesSelf, constructed, functions map[*types.Method]bool
	usesOuter                                 map[*types.Class]bool
	initializers                              map[*types.Class][]*initializer
	constructors                              map[*types.Method][2]piece
	written, members                          map[string]bool
	erased                                    map[string]map[*types.Class]bool // the classes held as any, by Go type
	sides                                     []*side
	sideFormats                               map[string]string
	enumConstants                             map[*syntax.Node]*types.Variable
}

// A declaration is a piece of a Go file.
type declaration struct {
	file     *types.File
	position int // in the Java source, whose order the Go keeps
	code     string
}

// endOfFile is the position of what follows all the program's own declarations.
const endOfFile = 1 << 30

// New returns a translator of all that a main method reaches.
func New(main *types.Method) *Translator {
	return &Translator{
		walk: newWalk(), main: main, declarations: map[*syntax.Node]*types.Variable{}, constants: map[*types.Variable]value{},
		sites: map[site]*types.Cell{}, spelled: map[*syntax.Node]*types.Type{}, globals: map[any]string{},
		taken: map[string]bool{}, embedded: map[string]bool{},
		runners: map[string]*types.Method{}, broken: map[*syntax.Node]string{}, harmless: map[*syntax.Node]bool{},
		varying: map[string]bool{}, methodOnly: map[*types.Method]bool{}, refilled: map[*types.Method]bool{},
		advancing: map[*types.Method]bool{}, folds: map[*types.Method]string{},
	}
}

func newWalk() walk {
	return walk{
		Usage: analyze.NewUsage(), read: map[*types.Variable]bool{}, selves: map[*types.Class]string{},
		reached:  map[*types.Method]bool{},
		usesSelf: map[*types.Method]bool{}, constructed: map[*types.Method]bool{}, functions: map[*types.Method]bool{},
		usesOuter: map[*types.Class]bool{}, initializers: map[*types.Class][]*initializer{},
		constructors: map[*types.Method][2]piece{},
		written:      map[string]bool{}, erased: map[string]map[*types.Class]bool{}, sideFormats: map[string]string{},
		enumConstants: map[*syntax.Node]*types.Variable{}, members: map[string]bool{},
	}
}

func (t *Translator) emit(f *types.File, position int, code string) {
	t.output = append(t.output, declaration{f, position, code})
}

// A Draft is the result of one walk.
type Draft struct {
	Files     func() map[string]string // Go source by name, with the marks that tie it to the Java
	Usage     *analyze.Usage
	Obstacles []syntax.Obstacle // what is marked
	Notes     []syntax.Obstacle // what the user should know of a whole translation
	Members   map[string]bool   // the lines of the library that it uses
	Revised   bool              // the walk learnt something that bears on the next
}

// Write walks over the program once. Strict says that the facts are complete.
func (t *Translator) Write(facts *analyze.Facts, strict bool) *Draft {
	before := t.progress()
	t.facts, t.strict = facts, strict
	files := t.translateAll()
	renamed := t.settleLocals()
	revised := t.unsettled || renamed || t.progress() != before || !maps.Equal(t.functions, t.last.functions) ||
		!maps.Equal(t.usesSelf, t.last.usesSelf) || !maps.Equal(t.usesOuter, t.last.usesOuter)
	return &Draft{files, t.Usage, t.obstacles, t.notes, t.members, revised}
}

// A progress sums up the choices that a walk can add to but not take back.
type progress struct {
	features
	choices int
}

func (t *Translator) progress() progress {
	n := len(t.varying) + len(t.advancing) + len(t.methodOnly) + len(t.constants) + len(t.mentioned) + len(t.sides)
	n += countTrue(slices.Collect(maps.Values(t.refilled))...)
	for _, fold := range t.folds {
		n += countTrue(fold != "")
	}
	for _, classes := range t.erased {
		n += len(classes)
	}
	for _, c := range t.mentioned {
		n += countTrue(c.Mixed, c.NeedsSelf, c.Exposed, c.Serialized, c.IsTask)
	}
	for _, m := range t.Methods {
		n += countTrue(m.Mutates, m.Chained, m.IsCalled)
	}
	for _, f := range t.Fields {
		n += len(f.Access.Reads) + len(f.Access.Writes) + countTrue(f.Access.Leaks)
	}
	return progress{t.features, n}
}

func countTrue(flags ...bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

// translateAll writes every method that main reaches, and then the classes and statics that those use.
func (t *Translator) translateAll() func() map[string]string {
	for _, f := range t.Fields {
		f.Access = types.Access{}
	}
	for _, c := range t.mentioned {
		c.Dispatched = nil
	}
	t.last, t.walk = t.walk, newWalk()
	home := t.main.Class.File
	t.reach(t.main, nil, nil)
	t.Unify(t.main.Params[0].Type.Args[0], types.Named("String"))
	for i := 0; i < len(t.Methods); i++ {
		t.translateMethod(t.Methods[i])
	}
	for _, m := range t.Methods {
		if m.IsConstructor() {
			t.emitConstructor(m)
		}
	}
	entry := t.methodName(t.main)
	if t.main.Variadic {
		entry = "func(args []string) { " + entry + "(args...) }"
	}
	t.emit(home, t.main.Node.Start-2, "func main() { hadoop.Main("+entry+") }")
	t.emitSides()
	t.emitStatics(home)
	for i := 0; i < len(t.mentioned); i++ {
		t.emitClass(t.mentioned[i])
	}
	for _, c := range slices.Compact(t.elementClasses) {
		t.emit(home, endOfFile, fmt.Sprintf("func init() { hadoop.Register[%s](%q) }", t.goType(c.Type()), c.Full))
	}
	return t.assemble(home)
}

// assemble settles the names of locals, and returns a function that makes a Go file for each Java file. Only the last
// walks need those.
func (t *Translator) assemble(home *types.File) func() map[string]string {
	slices.SortStableFunc(t.output, func(a, b declaration) int {
		return cmp.Or(strings.Compare(a.file.Name, b.file.Name), a.position-b.position)
	})
	for i, d := range t.output {
		t.output[i].code = t.settleNames(d.code)
	}
	w, needsZones := t.walk, t.needsZones
	return sync.OnceValue(func() map[string]string { return w.files(home, needsZones) })
}

func (w *walk) files(home *types.File, needsZones bool) map[string]string {
	files := map[string]string{}
	for rest := w.output; len(rest) > 0; {
		f, code := rest[0].file, ""
		for ; len(rest) > 0 && rest[0].file == f; rest = rest[1:] {
			code += rest[0].code + "\n\n"
		}
		header := ""
		if first := f.Root.Kid(0); first.Is("package_declaration", "import_declaration") && first.Before != nil {
			header = gocode.WithComments(first.Before, "\n")
		}
		// Go reads meaning into an underscore, as in x_test.go.
		stem := strings.ToLower(strings.ReplaceAll(gocode.Identifier(strings.TrimSuffix(path.Base(f.Name), ".java")), "_",
			""))
		name := gocode.Unique(stem, func(s string) bool { return files[s+".go"] != "" || s == "todo" || s == "" })
		var blank []string
		if f == home && needsZones { // a node may have no zone files
			blank = []string{"time/tzdata"}
		}
		files[name+".go"] = gocode.WithImports(header, code, blank...)
	}
	if len(w.obstacles) > 0 {
		files["todo.go"] = gocode.WithImports("", todoSource)
	}
	return files
}

// settleLocals notes which locals no Go code reads, for Go refuses those. It reports whether that has changed.
func (t *Translator) settleLocals() (changed bool) {
	for _, v := range t.names {
		if v != nil && (!v.Node.Is("identifier") || !v.Node.Parent.Is("catch_formal_parameter")) {
			changed = changed || v.Unused == t.read[v]
			v.Unused = !t.read[v]
		}
	}
	return changed
}
