package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// statementMark starts a comment that says which Java statement the next lines
// come from, for tracing Go's complaints back. It does not stay in the output.
const statementMark = "//ǂ"

// trace returns the comment that ties the next lines to n.
func (t *translator) trace(n *node) string {
	t.traced = append(t.traced, n)
	return fmt.Sprint(statementMark, len(t.traced)-1)
}

func (b *body) block(n *node) {
	for _, s := range statements(n) {
		if !b.dead {
			b.statement(s)
		}
	}
	if n.Is("block", "constructor_body") {
		b.comments(n.Inside)
	}
}

// nested translates the body of an if or a loop.
func (b *body) nested(n *node) piece { return b.capture(func() { b.block(n) }) }

// statement translates one statement, or marks it.
func (b *body) statement(n *node) {
	if n.Spaced && len(b.lines) > 0 {
		b.line("")
	}
	b.comments(n.Before)
	start := len(b.lines)
	b.line(b.trace(n))
	o := b.attempt(func() {
		if b.at = n; b.broken[n] != "" {
			b.fail("%s", b.broken[n])
		}
		b.translateStatement(n)
	})
	if o != nil {
		b.linef("todo(%s)", b.mark(o, n))
		for _, d := range n.All("declarator") {
			if v := b.declarations[d]; v != nil && n.Is("local_variable_declaration") {
				if b.declare(v); !v.unused {
					b.linef("var %s %s", v.goName, b.goType(v.typ))
				}
			}
		}
	}
	b.commentBeside(n.Beside, start)
}

// commentBeside keeps the comment that follows a statement, whose mark is line start. If
// the statement has become several lines, the comment goes above them.
func (b *body) commentBeside(comment string, start int) {
	if comment == "" {
		return
	}
	lines := goComments([]string{comment + "  "})
	if len(lines) == 0 {
		return
	}
	text := strings.TrimSpace(strings.TrimSuffix(lines[0], "*/"))
	if last := len(b.lines) - 1; last == start+1 && !strings.Contains(b.lines[last], "\n") {
		b.lines[last] += " " + text
	} else {
		b.lines = slices.Insert(b.lines, start, text)
	}
}

func (b *body) translateStatement(n *node) {
	switch n.Kind {
	case ";", "assert_statement": // assertions are off unless the JVM is told otherwise
	case "block":
		p := b.nested(n)
		b.line(p.braces())
		b.dead = p.dead
	case "synchronized_statement":
		b.translateStatement(n.Get("body"))
	case "expression_statement":
		b.effect(n.Kid(0))
	case "local_variable_declaration":
		for _, d := range n.All("declarator") {
			b.declaration(n, d)
		}
	case "if_statement":
		b.ifStatement(n)
	case "while_statement", "for_statement", "do_statement", "enhanced_for_statement":
		b.loop(n)
	case "switch_expression":
		b.switchStatement(n)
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
	case "explicit_constructor_invocation": // see superConstructor
	default:
		b.fail("this kind of statement (%s) is not supported", strings.ReplaceAll(n.Kind, "_", " "))
	}
}

// effect evaluates an expression whose value is not used.
func (b *body) effect(n *node) {
	outer := b.unwanted
	b.unwanted = n
	b.discard(b.expr(n, nil))
	b.unwanted = outer
}

// declaredLocal returns the variable of one declarator.
func (b *body) declaredLocal(statement, d *node) *variable {
	scope := statement.Parent
	if scope.Is("switch_block_statement_group") {
		scope = scope.Parent
	}
	return b.local(d, d.Name(), scope, func() *typ { return b.localType(statement.Get("type"), d) })
}

// localType is declared, for a local. One that says var is Object until its values say better.
func (s scope) localType(typeNode, declarator *node) *typ {
	if typeNode.Text == "var" {
		return named("Object").withCell()
	}
	return s.declared(typeNode, declarator)
}

func (b *body) declaration(statement, d *node) {
	v, init := b.declaredLocal(statement, d), d.Get("value")
	b.variables[d] = v
	if init.Is("null_literal") && statement.Field != "init" && assignedBeforeUse(v.typ.cell.scope, d) {
		init = nil
	}
	if init == nil || init.Is("ternary_expression") {
		if b.declare(v); !v.unused {
			b.linef("var %s %s", v.goName, b.goType(v.typ))
		}
		if init != nil {
			dst := b.read(d, v, v.goName)
			dst.node = d
			b.choose(init, v.typ, func(*typ) {}, func(x value) { b.store(dst, b.convert(x, v.typ).code) })
		}
		return
	}
	x := b.expr(init, v.typ)
	if statement.Get("type").Text == "var" && x.typ.isPrimitive() {
		v.typ.class = x.typ.boxed().unboxed().class
	}
	if v.typ.is("int", "idx") { // a position stays Go's int, which spares conversions
		position := !v.reassigned && x.typ.is("idx") || isCounter(statement, v, x)
		if v.typ.class = lib("int"); position {
			v.typ.class = lib("idx")
		}
	}
	x = b.convert(x, v.typ)
	if v.constant = nil; x.konst != nil && statement.Has("final") && (x.typ.isPrimitive() || x.typ.is("String")) {
		v.constant = &x
	}
	b.declare(v)
	if x.typ.is("String") && !x.pointer && onlyBecomesText(v.node) {
		x = concatenated(x)
	}
	b.initialize(v, x)
}

// isCounter reports whether v is a loop's counter that moves in small steps
// towards a length or a position.
func isCounter(statement *node, v *variable, start value) bool {
	loop := statement.Parent
	return loop.Is("for_statement") && statement.Field == "init" && !assigns(loop.Get("body"), v.name) &&
		(start.typ.is("idx") || strings.Contains(loop.Get("condition").Source(), ".length") || strings.Contains(loop.Get("condition").Source(), ".size()")) &&
		!slices.ContainsFunc(loop.All("update"), func(u *node) bool {
			small := (operator(u) == "+=" || operator(u) == "-=") && len(u.Get("right").Text) < 3 && u.Get("right").Is("decimal_integer_literal")
			return assigns(u, v.name) && !u.Is("update_expression") && !small
		})
}

// initialize declares v in Go, with the value x.
func (b *body) initialize(v *variable, x value) {
	t := b.goType(v.typ)
	failing, mayFail := unwrap(x.code, "java.Must")
	switch {
	case v.unused:
		if x.typ.isPrimitive() || x.acts || !x.node.Is("object_creation_expression", "array_creation_expression", "null_literal") {
			b.discard(x)
		}
	case v.constant != nil:
		b.linef("const %s = %s", v.goName, x.code)
	case mayFail && b.mayReturnError():
		b.linef("%s, err := %s\nif err != nil {\nreturn err\n}", v.goName, failing)
	case x.code == "nil" || x.code == t+"{}" && !strings.HasPrefix(t, "map") && !v.typ.is("Array") || x.code == "0" && t != "int" || x.code == "0.0":
		b.linef("var %s %s", v.goName, t)
	case t == "any" || v.typ.now().class.mixed || v.typ.now().class.isInterface() || v.typ.now().form().has("interface"):
		b.linef("var %s %s = %s", v.goName, t, x.code)
	default:
		b.linef("%s := %s", v.goName, b.typed(x))
	}
}

// guard translates the condition of an if or a loop. If that fails, only the
// condition is marked.
func (b *body) guard(n *node) (v value) {
	v.code = b.orMark(n, named("boolean"), func() string {
		v = b.condition(n)
		return v.code
	})
	return v
}

func (b *body) ifStatement(n *node) {
	cond := b.guard(n.Get("condition"))
	if k, ok := cond.konst.(bool); ok {
		taken := n.Get("alternative")
		if k {
			taken = n.Get("consequence")
		}
		p := b.nested(taken)
		if b.dead = p.dead; slices.ContainsFunc(statements(taken), func(s *node) bool { return s.Is("local_variable_declaration") }) {
			p.lines = []string{p.braces()}
		}
		b.lines = append(b.lines, p.lines...)
		return
	}
	then, otherwise := b.nested(n.Get("consequence")), b.nested(n.Get("alternative"))
	if alt := n.Get("alternative"); alt.Is("block") {
		otherwise.lines = append(goComments(alt.Before), otherwise.lines...)
	}
	b.ifElse(cond.code, then, otherwise)
}

func (b *body) ifElse(cond string, then, otherwise piece) {
	code := "if (" + cond + ") " + then.braces()
	chain := slices.DeleteFunc(slices.Clone(otherwise.lines), func(line string) bool { return strings.HasPrefix(line, statementMark) })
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
