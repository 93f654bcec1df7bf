package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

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
		if slices.ContainsFunc([]string{
			"@Data", "@Value", "@ToString", "@EqualsAndHashCode", "@Getter", "@Setter",
		}, s.class.node.Has) {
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
	last := source[len(source)-1]
	if len(source) > 1 {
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

// breakAt has the statement around n marked from now on, and reports whether that is news.
func (t *translator) breakAt(n *node, why string) bool {
	for n != nil && !slices.Contains(t.traced, n) {
		n = n.Parent
	}
	if n == nil || t.broken[n] != "" {
		return false
	}
	t.broken[n] = why
	return true
}

// keepMarks has what is marked stay so. A marked statement hides the values that it
// moves, which may be the very reason for its mark, and the passes would take turns.
func (t *translator) keepMarks() {
	for _, o := range t.obstacles {
		t.breakAt(o.node, o.hint)
	}
}

const todoSource = `// todo stands where Java could not be translated, so that the place cannot run
// unnoticed. Remove it once nothing calls it.
func todo(where string) {
	panic("not translated: " + where)
}

// todoValue is todo for an expression.
func todoValue[T any](where string) (none T) {
	todo(where)
	return none
}`
