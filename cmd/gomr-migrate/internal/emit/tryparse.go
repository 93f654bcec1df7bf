package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// soleParse returns the call in a try's first statement that parses a number or a
// date, if nothing else in the try can throw what it catches.
func (b statementWriter) soleParse(n *syntax.Node, clauses []catchClause) (parse *syntax.Node) {
	first := n.Get("body").Kid(0)
	if len(clauses) != 1 || len(clauses[0].types) != 1 ||
		!clauses[0].types[0].Is("NumberFormatException", "ParseException") ||
		n.Get("resources") != nil || !first.Is("expression_statement", "local_variable_declaration") {
		return nil
	}
	for m := range n.Get("body").Walk() {
		e := b.facts.Entries[m]
		switch {
		case m.Is("throw_statement") || b.facts.Targets[m] != nil:
			return nil
		case e != nil && strings.HasPrefix(e.Template, "java.Must(") && parse == nil && first.Contains(m):
			parse = m
		case e != nil && (strings.Contains(e.Template, "java.Must(") || strings.Contains(e.Template, "hadoop.Get")):
			return nil
		case first.Contains(m) &&
			(m.Is("ternary_expression", "update_expression", "lambda_expression") || syntax.Operator(m) == "&&" ||
				syntax.Operator(m) == "||"):
			return nil
		case first.Contains(m) && e != nil && e.Changes && !m.Contains(parse) &&
			!m.Contains(m.Find(func(k *syntax.Node) bool {
				return k.Calls("parse")
			})) &&
			m != first.Kid(0) && !parse.Contains(m):
			return nil
		case m.Is("method_invocation") && e == nil && b.known[m].typ == nil:
			return nil
		}
	}
	if parse != nil && b.facts.Entries[parse].Class.Name == "DateFormat" != clauses[0].types[0].Is("ParseException") {
		return nil
	}
	if param := clauses[0].node.Get("catch_formal_parameter"); syntax.Uses(clauses[0].node.Get("body"),
		param.Name()) != nil {
		return nil
	}
	return parse
}

// catchParse translates a try whose only risk is one call, as Go would handle its error.
func (b statementWriter) catchParse(n, parse *syntax.Node, clause catchClause) {
	v := b.expr(parse, nil)
	call, ok := gocode.Unwrap(v.code, "java.Must")
	if !ok {
		b.fail("this call cannot be separated from its try")
	}
	v.code, v.acts = b.temporary("parsed"), false
	b.known[parse] = v
	handled, rest := b.nested(clause.node.Get("body")), b.nested(n.Get("body"))
	name := v.code
	if !strings.Contains(rest.String(), name) {
		name = "_"
	}
	head := "if " + name + ", err := " + call + "; "
	if len(handled.lines) == 0 {
		b.line(head + "err == nil " + rest.braces())
		return
	}
	b.line(head + "err != nil " + handled.braces() + " else " + rest.braces())
	b.dead = handled.dead && rest.dead
}
