package migrate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A body is a Go function that is being written.
//
// Go has no expression for much that Java has one for, such as i++ and a ? b : c.
// So translating an expression may add statements to lines, which must run before
// the code that it returns.
type body struct {
	*translator
	scope
	self    string       // the receiver, or "" in a static method
	result  *typ         // of the innermost function or lambda
	errors  bool         // that returns an error
	running *taskBuilder // if this is a task's own run method

	lines  []string
	dead   bool // the last line never completes
	locals []*variable
	frames []*frame
	known  map[*node]value // expressions that were evaluated ahead of time

	unwanted *node // the expression whose value is thrown away
	at       *node // what is being translated

	// These count what the code so far does, for callers to compare.
	effects    int
	touched    []string // places that were changed
	fieldReads int
	mutations  int // calls of the program's methods that change fields
	risks      int // operations that may throw IOException, or anything
}

func (t *translator) newBody(m *method) *body {
	return &body{translator: t, scope: m.scope(), result: named("void"), at: m.node, known: map[*node]value{}}
}

// A value is a Java expression in Go.
type value struct {
	code     string
	typ      *typ
	node     *node
	declared *typ // what the source says, where typ may be narrower

	konst   any  // of a constant: an int64, float64, bool or string
	untyped bool // code is an untyped Go number
	pointer bool // code points to the value
	absent  bool // the library may have returned null
	notNull bool
	place   bool      // code can be assigned to
	acts    bool      // code has an effect
	fields  bool      // code reads a field
	origin  *variable // the field that it is, or is a part of
}

// void returns the value of an expression whose statements have all been written.
func void() value { return value{typ: named("void")} }

// An obstacle is something that cannot be translated. It is thrown as a panic, and
// caught at the statement or declaration, which becomes a mark.
type obstacle struct {
	node *node
	hint string
}

func (b *body) fail(format string, args ...any) {
	panic(obstacle{node: b.at, hint: fmt.Sprintf(format, args...)})
}

// requireKnown fails for a class that neither the program nor the library has.
func (b *body) requireKnown(t *typ) {
	for _, s := range t.ancestors() {
		if s.class.unknown {
			b.fail("%s has no translation: its source is not in the tree, and gomr does not know it", s.class.full)
		}
		if slices.ContainsFunc([]string{"@Data", "@Value", "@ToString", "@EqualsAndHashCode", "@Getter", "@Setter"}, s.class.node.Has) {
			b.fail("Lombok writes some of the methods of %s; translate the source that delombok gives", s.class.name)
		}
	}
}

// attempt calls f. If that meets an obstacle, it undoes f's output and returns it.
func (b *body) attempt(f func()) (met *obstacle) {
	saved := *b
	defer func() {
		switch v := recover().(type) {
		case nil:
			return
		case obstacle:
			met = &v
		default: // bad Java can lead anywhere
			met = &obstacle{node: b.at, hint: fmt.Sprint("the translator failed here; does the Java compile? (", v, ")")}
		}
		*b = saved
		b.obstacles = append(b.obstacles, *met)
	}()
	b.lines = slices.Clip(b.lines)
	f()
	return nil
}

// mark writes the comment for an obstacle in n, and returns the place for todo.
func (b *body) mark(o *obstacle, n *node) string {
	b.line("// TODO(migrate): " + strings.ToValidUTF8(strings.Join(strings.Fields(o.hint), " "), "?"))
	source := strings.Split(commentSafe(n.Source()), "\n")
	indent := ""
	if last := source[len(source)-1]; len(source) > 1 {
		indent = last[:len(last)-len(strings.TrimLeft(last, " \t"))]
	}
	for _, line := range source {
		b.line("//\t" + strings.TrimPrefix(line, indent))
	}
	return strconv.Quote(fmt.Sprintf("%s:%d", o.node.File, o.node.Line))
}

// orMark returns f's code, or if it fails, a call that panics in place of n.
func (b *body) orMark(n *node, t *typ, f func() string) (code string) {
	if o := b.attempt(func() { code = f() }); o != nil {
		return fmt.Sprintf("todoValue[%s](%s)", b.goType(t), b.mark(o, n))
	}
	return code
}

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
	return slices.DeleteFunc(slices.Clone(p.lines), func(line string) bool { return line == "" || strings.HasPrefix(line, "//") })
}

// braces returns p as a block.
func (p piece) braces() string {
	if len(p.lines) == 0 {
		return "{}"
	}
	return "{\n" + p.String() + "\n}"
}

// A local's name is settled when its function is complete and all that it must not
// hide is known. Until then it is spelled nameǂN, N being its index in names.
const nameMark = "ǂ"

var (
	nameSuffix   = regexp.MustCompile(nameMark + `[0-9]+`)
	localPattern = regexp.MustCompile(`[\pL\pN_]+` + nameMark + `[0-9]+`)
)

// stripNames gives each local in code the name that it asked for.
func stripNames(code string) string { return nameSuffix.ReplaceAllString(code, "") }

// localName returns the provisional name of a local. V is nil for a temporary.
func (t *translator) localName(name string, v *variable) string {
	t.names = append(t.names, v)
	return fmt.Sprint(identifier(name), nameMark, len(t.names)-1)
}

func (b *body) temporary(name string) string { return b.localName(name, nil) }

// declare brings a local into scope.
func (b *body) declare(v *variable) {
	v.goName = b.localName(v.name, v)
	b.locals = append(slices.Clip(b.locals), v)
	b.note(v.typ.cell, 0)
}

// local returns the variable that n declares, which is the same in every pass.
func (b *body) local(n *node, name string, scope *node, typeOf func() *typ) *variable {
	v := b.declarations[n]
	if v == nil {
		v = &variable{name: name, node: n.Get("name"), typ: typeOf()}
		if v.node == nil || n.Is("variable_declarator") {
			v.node = n
		}
		v.liveIn(scope)
		b.declarations[n] = v
	}
	return v
}

// A site is one of the things that an expression needs a cell for.
type site struct {
	node *node
	role string
}

// cellAt returns the cell that an expression has in every pass.
func (b *body) cellAt(n *node, role string) *cell {
	if b.sites[site{n, role}] == nil {
		b.sites[site{n, role}] = &cell{passing: role == ""}
	}
	b.note(b.sites[site{n, role}], 0)
	return b.sites[site{n, role}]
}

// typeAt returns the type that n spells, with the same cells in every pass.
func (b *body) typeAt(n *node) *typ {
	if b.spelled[n] == nil {
		b.spelled[n] = b.resolve(n)
	}
	return b.spelled[n]
}

// spill evaluates v now, into a temporary.
func (b *body) spill(v value, name string) value {
	if v.konst != nil || v.typ.is("null", "void") || v.code == "" {
		return v
	}
	temp := b.temporary(name)
	b.linef("%s := %s", temp, b.typed(v))
	v.code, v.untyped, v.acts, v.fields, v.place = temp, false, false, false, v.place && v.pointer
	return v
}

// stable returns v in a form that may be evaluated twice.
func (b *body) stable(v value) value {
	if v.acts || strings.Contains(strings.ReplaceAll(v.code, "(*", ""), "(") && (!v.place || v.pointer) && !isCheap(v.code) {
		return b.spill(v, "v")
	}
	return v
}

// then evaluates one more operand after others. Java evaluates from left to right,
// so those that the new one could disturb or overtake are evaluated first.
func (b *body) then(earlier []value, next func() value) []value {
	var v value
	effects, touched, mutations := b.effects, len(b.touched), b.mutations
	locals := b.locals
	hoisted := b.capture(func() { v = next(); locals = b.locals })
	b.locals = locals
	for i, old := range earlier {
		if old.typ == nil || old.typ.class.isMutableValue() && !old.pointer && old.place {
			continue // Java passes the reference, so it sees the change too
		}
		overtaken := len(hoisted.lines) > 0 && (old.acts || b.effects > effects && strings.Contains(old.code, "(") && !isCheap(old.code))
		disturbed := slices.ContainsFunc(b.touched[touched:], func(place string) bool {
			return mentionsPlace(old.code, place) && (len(hoisted.lines) > 0 || !old.acts && old.code != place)
		})
		changeable := old.fields && (old.origin == nil || !old.origin.final) || old.node.First("array_access") != nil
		if overtaken || disturbed || b.mutations > mutations && changeable {
			earlier[i] = b.spill(old, "v")
		}
	}
	b.lines = append(b.lines, hoisted.lines...)
	return append(earlier, v)
}

func mentionsPlace(code, place string) bool {
	_, after, found := strings.Cut(code, place)
	return found && (after == "" || after[0] < '0' || after[0] > '9' || mentionsPlace(after, place))
}

func (b *body) operands(nodes ...*node) (values []value) {
	for _, n := range nodes {
		values = b.then(values, func() value { return b.expr(n, nil) })
	}
	return values
}

// discard evaluates v for its effects, which include an exception.
func (b *body) discard(v value) {
	code := strings.TrimPrefix(v.code, "*")
	switch {
	case v.code == "" || v.konst != nil || !v.acts && isCheap(v.code):
	case v.typ.is("void") || isStatementCall(code) && (v.acts || strings.HasPrefix(code, "java.Must(")):
		b.line(code)
	default:
		b.linef("_ = %s", b.typed(v))
	}
}

// changes records that the object in v is modified.
func (b *body) changes(v value) {
	b.effects++
	b.touched = append(slices.Clip(b.touched), strings.Trim(v.code, "(*)"))
	if v.origin != nil {
		b.writes(v.origin)
	} else if c := v.typ.cell; c == nil || c.scope == nil || c.decl.Is("formal_parameter") {
		b.method.mutates = true
	}
}

// modifies tells the flow graph that the object in c changes at n.
func (b *body) modifies(c *cell, n *node) {
	b.graph.changes = append(b.graph.changes, change{c, n, b.method})
}

// writes records that the present method changes a field.
func (b *body) writes(f *variable) {
	if f.access.writes[b.method] == nil {
		f.access.writes[b.method] = b.at
	}
	b.method.mutates = b.method.mutates || !b.method.isConstructor() || f.static
}

func (c *class) isMutableValue() bool { return c.isValue() && c.form().has("mutable") }

func (c *class) isMutable() bool {
	return c.isMutableValue() || !c.isValue() && !c.form().has("frozen") && !c.has("primitive")
}

// comments writes Java comments as Go's.
func (b *body) comments(comments []string) {
	b.lines = append(b.lines, goComments(comments)...)
}

func goComments(comments []string) (lines []string) {
	for _, c := range comments {
		c = commentSafe(c)
		if text, ok := strings.CutPrefix(c, "//"); ok {
			lines = append(lines, strings.TrimSpace("// "+strings.TrimPrefix(text, " ")))
			continue
		}
		var block []string
		for line := range strings.SplitSeq(strings.TrimSuffix(c[2:], "*/"), "\n") {
			block = append(block, strings.TrimSpace(strings.Trim(strings.TrimSpace(line), "*")))
		}
		for line := range strings.Lines(strings.TrimSpace(strings.Join(block, "\n"))) {
			lines = append(lines, strings.TrimSpace("// "+line))
		}
	}
	// A comment of the program's must not become an instruction to Go's tools.
	return apply(lines, func(line string) string { return strings.Replace(line, "// +build", "// + build", 1) })
}

// commentSafe replaces what Go source may not hold.
func commentSafe(s string) string {
	return strings.NewReplacer("\x00", "?", "\uFEFF", "", nameMark, "?").Replace(strings.ToValidUTF8(s, "?"))
}
