package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func (b *body) fail(format string, args ...any) {
	panic(syntax.Obstacle{Node: b.at, Hint: fmt.Sprintf(format, args...)})
}

// requireKnown fails for a class that neither the program nor the library has.
func (b *body) requireKnown(t *types.Type) {
	for _, s := range t.Ancestors() {
		if s.Class.Unknown {
			b.fail("%s has no translation: its source is not in the tree, and gomr does not know it", s.Class.Full)
		}
		if slices.ContainsFunc([]string{
			"@Data", "@Value", "@ToString", "@EqualsAndHashCode", "@Getter", "@Setter",
		}, s.Class.Node.Has) {
			b.fail("Lombok writes some of the methods of %s; translate the source that delombok gives", s.Class.Name)
		}
	}
}

// attempt calls f. If that meets an obstacle, it undoes f's output and returns it.
func (b *body) attempt(f func()) (met *syntax.Obstacle) {
	saved := *b
	defer func() {
		switch v := recover().(type) {
		case nil:
			return
		case syntax.Obstacle:
			met = &v
		default: // bad Java can lead anywhere
			met = &syntax.Obstacle{Node: b.at, Hint: fmt.Sprint("the translator failed here; does the Java compile? (", v, ")")}
		}
		*b = saved
		b.obstacles = append(b.obstacles, *met)
	}()
	b.lines = slices.Clip(b.lines)
	f()
	return nil
}

// mark writes the comment for an obstacle in n, and returns the place for todo.
func (b *body) mark(o *syntax.Obstacle, n *syntax.Node) string {
	b.line("// TODO(migrate): " + strings.ToValidUTF8(strings.Join(strings.Fields(o.Hint), " "), "?"))
	source := strings.Split(gocode.CommentSafe(n.Source()), "\n")
	indent := ""
	last := source[len(source)-1]
	if len(source) > 1 {
		indent = last[:len(last)-len(strings.TrimLeft(last, " \t"))]
	}
	for _, line := range source {
		b.line("//\t" + strings.TrimPrefix(line, indent))
	}
	return strconv.Quote(fmt.Sprintf("%s:%d", o.Node.File, o.Node.Line))
}

// orMark returns f's code, or if it fails, a call that panics in place of n.
func (b *body) orMark(n *syntax.Node, t *types.Type, f func() string) (code string) {
	if o := b.attempt(func() { code = f() }); o != nil {
		return fmt.Sprintf("todoValue[%s](%s)", b.goType(t), b.mark(o, n))
	}
	return code
}

// breakAt has the statement around n marked from now on, and reports whether that is news.
func (t *Translator) breakAt(n *syntax.Node, why string) bool {
	for n != nil && !slices.Contains(t.traced, n) {
		n = n.Parent
	}
	if n == nil || t.broken[n] != "" {
		return false
	}
	t.broken[n] = why
	return true
}

// MarkAll has the statement around each obstacle marked from now on, and reports whether any is new.
func (t *Translator) MarkAll(obstacles []syntax.Obstacle) (added bool) {
	for _, o := range obstacles {
		if t.breakAt(o.Node, o.Hint) {
			added = true
		}
	}
	return added
}

// Verify type-checks a draft's files, and returns the Java statements whose Go does not compile.
func (t *Translator) Verify(files map[string]string) (found []syntax.Obstacle) {
	for _, c := range gocode.Check(files) {
		n := t.main.Node
		if c.Statement >= 0 {
			n = t.traced[c.Statement]
		}
		found = append(found, syntax.Obstacle{Node: n, Hint: "this has no translation that compiles (" + c.Message + ")"})
	}
	return found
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
