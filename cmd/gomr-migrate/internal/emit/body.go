package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A body is a Go function that is being written.
//
// Go has no expression for much that Java has one for, such as i++ and a ? b : c.
// So translating an expression may add statements to lines, which must run before
// the code that it returns.
type body struct {
	*Translator
	types.Scope

	// The parts that write each kind of construct. They share the state below.
	stmts     statementWriter
	ops       operatorWriter
	templates templateWriter
	jobs      jobWriter

	self    string       // the receiver, or "" in a static method
	result  *types.Type  // of the innermost function or lambda
	errors  bool         // that returns an error
	running *taskBuilder // if this is a task's own run method

	lines  []string
	dead   bool // the last line never completes
	locals []*types.Variable
	frames []*frame
	known  map[*syntax.Node]value // expressions that were evaluated ahead of time

	unwanted *syntax.Node // the expression whose value is thrown away
	at       *syntax.Node // what is being translated
	wrapping *types.Class // whose object is being made into a function

	// These count what the code so far does, for callers to compare.
	effects    int
	touched    []string // places that were changed
	fieldReads int
	mutations  int // calls of the program's methods that change fields
	risks      int // operations that may throw IOException, or anything
}

func (t *Translator) newBody(m *types.Method) *body {
	b := &body{Translator: t, Scope: m.Scope(), result: types.Named("void"), at: m.Node, known: map[*syntax.Node]value{}}
	b.stmts, b.ops, b.templates, b.jobs = statementWriter{b}, operatorWriter{b}, templateWriter{b}, jobWriter{b}
	return b
}

// A value is a Java expression in Go.
type value struct {
	code     string
	typ      *types.Type
	node     *syntax.Node
	declared *types.Type // what the source says, where typ may be narrower

	constant any       // of a constant: an int64, float64, bool or string
	untyped  bool      // code is an untyped Go number
	widened  *widening // the conversion that made it, as long as it has that code
	pointer  bool      // code points to the value
	absent   bool      // the library may have returned null
	notNull  bool
	limits   types.Limits    // of a collection that the library has just made
	place    bool            // code can be assigned to
	acts     bool            // code has an effect
	fields   bool            // code reads a field
	origin   *types.Variable // the field that it is, or is a part of
}

// void returns the value of an expression whose statements have all been written.
func void() value { return value{typ: types.Named("void")} }

func (b *body) line(code string) { b.lines = append(b.lines, code) }

func (b *body) linef(format string, args ...any) { b.line(fmt.Sprintf(format, args...)) }

// end writes a statement that never completes.
func (b *body) end(code string) {
	b.line(code)
	b.dead = true
}

// A piece is some statements, apart from the body that they will join.
type piece struct {
	lines []string
	dead  bool
}

// capture returns the statements that f writes, in a scope of their own.
func (b *body) capture(f func()) piece {
	lines, dead, locals := b.lines, b.dead, b.locals
	b.lines, b.dead = nil, false
	f()
	p := piece{b.lines, b.dead}
	b.lines, b.dead, b.locals = lines, dead, locals
	return p
}

func (p piece) String() string { return strings.Join(p.lines, "\n") }

// code returns p's lines without comments.
func (p piece) code() []string {
	return slices.DeleteFunc(slices.Clone(p.lines), func(line string) bool {
		return line == "" || strings.HasPrefix(line, "//")
	})
}

// braces returns p as a block.
func (p piece) braces() string {
	if len(p.lines) == 0 {
		return "{}"
	}
	return "{\n" + p.String() + "\n}"
}

// A site is one of the things that an expression needs a cell for.
type site struct {
	node *syntax.Node
	role string
}

// cellAt returns the cell that an expression has in every walk.
func (b *body) cellAt(n *syntax.Node, role string) *types.Cell {
	if b.sites[site{n, role}] == nil {
		b.sites[site{n, role}] = &types.Cell{Passing: role == ""}
	}
	b.Note(b.sites[site{n, role}], 0)
	return b.sites[site{n, role}]
}

// typeAt returns the type that n spells, with the same cells in every walk.
func (b *body) typeAt(n *syntax.Node) *types.Type {
	if b.spelled[n] == nil {
		b.spelled[n] = b.ResolveType(n)
	}
	return b.spelled[n]
}
