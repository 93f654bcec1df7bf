package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A translator turns one program into Go.
//
// One walk of the code resolves its types, writes Go and records how values flow.
// What the walk should have known, such as that a variable may be null, it learns
// only by the end. So it is repeated, each pass going by the facts of the last,
// until nothing changes.
type translator struct {
	sheet
	main *method
	pass int // from 1. Facts take a few passes to travel, so some verdicts wait for a later one

	declarations map[*node]*variable
	sites        map[site]*cell
	spelled      map[*node]*typ
	globals      map[any]string
	taken        map[string]bool
	runners      map[string]*method
	broken       map[*node]string // statements to mark, and why

	// Facts that only grow:
	created, thrown                       []*class
	cutsPairs, optionalGroups             bool
	catchesRuntime, catchesNull           bool
	removes                               bool // through an iterator
	cleansUp, needsZones, needsClassNames bool
	harmless                              map[*node]bool // try statements that catch nothing
	varying                               map[string]bool
	inputs                                map[*node]input
	outputNames                           map[*node]string
	refilled                              map[*method]bool // reducers that get their values through one object
	methodOnly                            map[*method]bool // steps that one of their uses needs as methods
	folds                                 map[*method]string

	// Facts from the last pass:
	plan                                    plan
	targetsBefore                           map[*node]*method
	entriesBefore                           map[*node]*entry
	erasedBefore                            map[string]map[*class]bool
	usedSelf, functionsBefore, calledBefore map[*method]bool
	usedOuter                               map[*class]bool
	advancing                               map[*method]bool
	callsBefore                             []call
	sidesBefore                             []*side
	resettable                              map[*variable]bool
	resetBefore                             bool
}

// A sheet is all that one pass writes and finds.
type sheet struct {
	*graph
	output           []declaration
	obstacles, notes []obstacle
	unsettled        bool // the next pass may differ
	constantOnly     bool // a constant expression is being folded

	names  []*variable // of the locals, nil for a temporary
	read   map[*variable]bool
	selves map[*class]string
	traced []*node

	methods, units                            []*method
	fields                                    []*variable
	mentioned, elementClasses                 []*class
	reached, usesSelf, constructed, functions map[*method]bool
	initialized, usesOuter                    map[*class]bool
	initializers                              map[*class][]*initializer
	constructors                              map[*method][2]piece
	written                                   map[string]bool
	erased                                    map[string]map[*class]bool // the classes held as any, by Go type
	sides                                     []*side
	sideFormats                               map[string]string

	// What each piece of syntax was found to mean:
	variables, enumConstants map[*node]*variable
	classes                  map[*node]*class
	targets                  map[*node]*method
	callsAt                  map[*node][]*method
	entries                  map[*node]*entry
}

// A declaration is a piece of a Go file.
type declaration struct {
	file     *file
	position int // in the Java source, whose order the Go keeps
	code     string
}

// endOfFile is the position of what follows all the program's own declarations.
const endOfFile = 1 << 30

func newTranslator(main *method) *translator {
	return &translator{
		main: main, declarations: map[*node]*variable{}, sites: map[site]*cell{}, spelled: map[*node]*typ{},
		globals: map[any]string{}, taken: map[string]bool{}, runners: map[string]*method{}, broken: map[*node]string{},
		harmless: map[*node]bool{}, varying: map[string]bool{}, inputs: map[*node]input{}, outputNames: map[*node]string{},
		methodOnly: map[*method]bool{}, refilled: map[*method]bool{}, folds: map[*method]string{},
		advancing: map[*method]bool{},
	}
}

func newSheet() sheet {
	return sheet{
		graph: newGraph(), read: map[*variable]bool{}, selves: map[*class]string{},
		reached: map[*method]bool{}, usesSelf: map[*method]bool{}, constructed: map[*method]bool{},
		functions:   map[*method]bool{},
		initialized: map[*class]bool{}, usesOuter: map[*class]bool{}, initializers: map[*class][]*initializer{},
		constructors: map[*method][2]piece{}, written: map[string]bool{}, erased: map[string]map[*class]bool{},
		sideFormats: map[string]string{},
		variables:   map[*node]*variable{}, enumConstants: map[*node]*variable{}, classes: map[*node]*class{},
		targets: map[*node]*method{}, callsAt: map[*node][]*method{}, entries: map[*node]*entry{},
	}
}

func (t *translator) emit(f *file, position int, code string) {
	t.output = append(t.output, declaration{f, position, code})
}

const (
	maxPasses = 40 // in one round
	maxRounds = 8  // each ends by marking what fails the checks
)

// run returns the Go files by name.
func (t *translator) run() map[string]string {
	var files map[string]string
	for round := 1; ; round++ {
		settled := false
		for pass := 0; pass < maxPasses && !settled; pass++ {
			before := files
			files = t.translate()
			cautious := pass > maxPasses/2
			if cautious {
				t.keepMarks()
			}
			changed := t.learn(cautious)
			settled = !changed && t.pass > 4 && maps.Equal(files, before)
		}
		if !settled {
			t.obstacles = append(t.obstacles, obstacle{node: t.main.node, hint: unsettledHint})
			return files
		}
		if t.checkStatics(t.main) && round < maxRounds {
			continue
		}
		if !t.typeCheck(files, round < maxRounds) {
			return files
		}
	}
}

const unsettledHint = "the translator could not settle this program's types, so trust none of its output; " +
	"declare exact classes in place of Object, Writable and raw collections, rewrite what else is marked, " +
	"and translate again"

// translate makes one pass.
func (t *translator) translate() map[string]string {
	for _, f := range t.fields {
		f.access = access{}
	}
	for _, c := range t.mentioned {
		c.dispatched = nil
	}
	t.sheet = newSheet()
	t.pass++
	home := t.main.class.file
	t.reach(t.main, nil, nil)
	t.unify(t.main.params[0].typ.args[0], named("String"))
	for i := 0; i < len(t.methods); i++ {
		t.translateMethod(t.methods[i])
	}
	for _, m := range t.methods {
		if m.isConstructor() {
			t.emitConstructor(m)
		}
	}
	entry := t.methodName(t.main)
	if t.main.variadic {
		entry = "func(args []string) { " + entry + "(args...) }"
	}
	t.emit(home, t.main.node.Start-2, "func main() { hadoop.Main("+entry+") }")
	t.emitSides()
	t.emitStatics(home)
	for i := 0; i < len(t.mentioned); i++ {
		t.emitClass(t.mentioned[i])
	}
	for _, c := range slices.Compact(t.elementClasses) {
		t.emit(home, endOfFile, fmt.Sprintf("func init() { hadoop.Register[%s](%q) }", t.goType(c.typ()), c.full))
	}
	return t.assemble(home)
}

// assemble makes a Go file for each Java file.
func (t *translator) assemble(home *file) map[string]string {
	slices.SortStableFunc(t.output, func(a, b declaration) int {
		return cmp.Or(strings.Compare(a.file.name, b.file.name), a.position-b.position)
	})
	files := map[string]string{}
	for rest := t.output; len(rest) > 0; {
		f, code := rest[0].file, ""
		for ; len(rest) > 0 && rest[0].file == f; rest = rest[1:] {
			code += t.settleNames(rest[0].code) + "\n\n"
		}
		header := ""
		if first := f.root.Kid(0); first.Is("package_declaration", "import_declaration") && first.Before != nil {
			header = withComments(first.Before, "\n")
		}
		// Go reads meaning into an underscore, as in x_test.go.
		stem := strings.ToLower(strings.ReplaceAll(identifier(strings.TrimSuffix(path.Base(f.name), ".java")), "_", ""))
		name := unique(stem, func(s string) bool { return files[s+".go"] != "" || s == "todo" || s == "" })
		var blank []string
		if f == home && t.needsZones { // a node may have no zone files
			blank = []string{"time/tzdata"}
		}
		files[name+".go"] = withImports(header, code, blank...)
	}
	if len(t.obstacles) > 0 {
		files["todo.go"] = withImports("", todoSource)
	}
	return files
}

// learn works out the facts for the next pass, and reports whether any changed.
func (t *translator) learn(cautious bool) bool {
	changed := t.solve(cautious)
	t.settleFields()
	for _, v := range t.names {
		if v != nil && (!v.node.Is("identifier") || !v.node.Parent.Is("catch_formal_parameter")) {
			changed, v.unused = changed || v.unused == t.read[v], !t.read[v]
		}
	}
	t.calledBefore = map[*method]bool{}
	for _, c := range t.calls {
		t.calledBefore[c.callee] = t.calledBefore[c.callee] ||
			c.at.Is("method_invocation") && t.targets[c.at] == c.callee && c.at.Name() == c.callee.name
	}
	changed = changed || !maps.Equal(t.functions, t.functionsBefore)
	t.plan, t.targetsBefore, t.entriesBefore, t.erasedBefore = t.interpret(t.main), t.targets, t.entries, t.erased
	t.usedSelf, t.usedOuter, t.functionsBefore, t.callsBefore, t.sidesBefore = t.usesSelf, t.usesOuter, t.functions, t.calls, t.sides
	return changed || t.unsettled
}
