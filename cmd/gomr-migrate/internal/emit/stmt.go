package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A statementWriter writes statements: declarations, branches, loops, jumps and try.
type statementWriter struct{ *body }

// trace returns the comment that ties the next lines to n.
func (t *Translator) trace(n *syntax.Node) string {
	t.traced = append(t.traced, n)
	return fmt.Sprint(gocode.StatementMark, len(t.traced)-1)
}

func (b statementWriter) block(n *syntax.Node) {
	for _, s := range syntax.Statements(n) {
		if !b.dead {
			b.statement(s)
		}
	}
	if n.Is("block", "constructor_body") {
		b.comments(n.Inside)
	}
}

// nested translates the body of an if or a loop.
func (b statementWriter) nested(n *syntax.Node) piece { return b.capture(func() { b.block(n) }) }

// statement translates one statement, or marks it.
func (b statementWriter) statement(n *syntax.Node) {
	if n.Spaced && len(b.lines) > 0 {
		b.line("")
	}
	above := len(b.lines)
	b.comments(n.Before)
	start := len(b.lines)
	b.line(b.trace(n))
	o := b.attempt(func() {
		b.at = n
		if b.broken[n] != "" {
			b.fail("%s", b.broken[n])
		}
		b.declarePatterns(n)
		b.translateStatement(n)
	})
	if o != nil {
		b.linef("todo(%s)", b.mark(o, n))
		b.declareMarked(n)
	}
	if len(b.lines) == start+1 { // it has left no code, as a job's setter does
		b.lines = b.lines[:above]
		return
	}
	b.commentBeside(n.Beside, start)
}

// declareMarked declares the variables of a statement that is marked, for the statements after it.
func (b statementWriter) declareMarked(n *syntax.Node) {
	declared := lists.Map(n.All("declarator"), func(d *syntax.Node) *types.Variable { return b.declarations[d] })
	if call := n.Kid(0); n.Is("expression_statement") && call.Calls("set") {
		declared = append(declared, b.scratchSetBy(call))
	}
	for _, v := range declared {
		if v == nil {
			continue
		}
		b.declare(v)
		if !v.Unused {
			b.linef("var %s %s", v.GoName, b.goType(v.Type))
		}
	}
}

func (b statementWriter) translateStatement(n *syntax.Node) {
	switch n.Kind {
	case ";", "assert_statement": // assertions are off unless the JVM is told otherwise
	case "block":
		p := b.nested(n)
		b.line(p.braces())
		b.dead = p.dead
	case "synchronized_statement":
		b.translateStatement(n.Get("body"))
	case "expression_statement":
		if n.Parent.Is("switch_rule") && b.frames[len(b.frames)-1].yield != nil {
			b.yield(n.Kid(0), true)
		} else {
			b.effect(n.Kid(0))
		}
	case "local_variable_declaration":
		for _, d := range n.All("declarator") {
			b.declaration(n, d)
		}
	case "if_statement":
		b.ifStatement(n)
	case "while_statement", "for_statement", "do_statement", "enhanced_for_statement":
		b.loop(n)
	case "switch_expression":
		b.switchStatement(&frame{node: n})
	case "yield_statement":
		b.yield(n.Kid(0), n.Parent.Parent.Is("switch_rule") && n.Parent.Kid(-1) == n)
	case "labeled_statement":
		b.labeled(n)
	case "break_statement", "continue_statement":
		b.jump(n.Is("continue_statement"), b.jumpTarget(n))
	case "return_statement":
		b.returnStatement(n)
	case "throw_statement":
		b.throw(n.Kid(0))
	case "try_statement", "try_with_resources_statement":
		b.try(n)
	case "class_declaration":
		b.localClass(n)
	case "explicit_constructor_invocation": // see superConstructor
	default:
		b.fail("this kind of statement (%s) is not supported", strings.ReplaceAll(n.Kind, "_", " "))
	}
}

// effect evaluates an expression whose value is not used.
func (b *body) effect(n *syntax.Node) {
	outer := b.unwanted
	b.unwanted = n
	b.discard(b.expr(n, nil))
	b.unwanted = outer
}

// guard translates the condition of an if or a loop. If that fails, only the
// condition is marked.
func (b statementWriter) guard(n *syntax.Node) (v value) {
	v.code = b.orMark(n, types.Named("boolean"), func() string {
		v = b.condition(n)
		return v.code
	})
	return v
}

func (b statementWriter) ifStatement(n *syntax.Node) {
	cond := b.guard(n.Get("condition"))
	if k, ok := cond.constant.(bool); ok {
		taken := n.Get("alternative")
		if k {
			taken = n.Get("consequence")
		}
		p := b.nested(taken)
		b.dead = p.dead
		if slices.ContainsFunc(syntax.Statements(taken), func(s *syntax.Node) bool {
			return s.Is("local_variable_declaration")
		}) {
			p.lines = []string{p.braces()}
		}
		b.lines = append(b.lines, p.lines...)
		return
	}
	then, otherwise := b.nested(n.Get("consequence")), b.nested(n.Get("alternative"))
	if alt := n.Get("alternative"); alt.Is("block") {
		otherwise.lines = append(gocode.GoComments(alt.Before), otherwise.lines...)
	}
	b.ifElse(cond.code, then, otherwise)
}

func (b statementWriter) ifElse(cond string, then, otherwise piece) {
	code := "if (" + cond + ") " + then.braces()
	chain := slices.DeleteFunc(slices.Clone(otherwise.lines), func(line string) bool {
		return strings.HasPrefix(line, gocode.StatementMark)
	})
	switch {
	case len(otherwise.code()) == 0:
	case len(chain) == 1 && strings.HasPrefix(chain[0], "if "):
		code += " else " + chain[0]
	case then.dead && len(chain) == 1 && strings.HasPrefix(chain[0], "return"):
		b.line(code)
		b.end(chain[0])
		return
	default:
		code += " else " + otherwise.braces()
	}
	b.line(code)
	b.dead = then.dead && otherwise.dead
}
