package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// soleParse returns the call in a try's first statement that parses a number or a date, if nothing else in the try can
// throw what it catches, and nothing that comes before the call can be noticed.
func (b statementWriter) soleParse(n *syntax.Node, clauses []catchClause) *syntax.Node {
	body := n.Get("body")
	first := body.Kid(0)
	if len(clauses) != 1 || len(clauses[0].types) != 1 || n.Get("resources") != nil ||
		!first.Is("expression_statement", "local_variable_declaration") {
		return nil
	}
	parse := first.Find(func(m *syntax.Node) bool {
		return b.facts.Entries[m] != nil && strings.HasPrefix(b.facts.Entries[m].Template, "java.Must(")
	})
	if parse == nil || parse.Is("method_reference") {
		return nil
	}
	thrown := "NumberFormatException"
	if b.facts.Entries[parse].Class.Name == "DateFormat" {
		thrown = "ParseException"
	}
	caught := clauses[0].node
	switch {
	case !clauses[0].types[0].Is(thrown):
	case syntax.Uses(caught.Get("body"), caught.Get("catch_formal_parameter").Name()) != nil:
	case body.Find(func(m *syntax.Node) bool { return m != parse && b.mayParse(m) }) != nil:
	case first.Find(func(m *syntax.Node) bool { return b.precedes(m, parse) }) != nil:
	default:
		return parse
	}
	return nil
}

// mayParse reports whether n is not known to leave all numbers and dates unparsed.
func (b statementWriter) mayParse(n *syntax.Node) bool {
	e := b.facts.Entries[n]
	if e == nil {
		return n.Is("throw_statement", "method_invocation") || b.facts.CallsAt[n] != nil
	}
	simple := e.Class.Has("scalar") || e.Class.Has("box") || e.Class.Type().Is("String", "StringBuilder", "Math", "Array",
		"Context", "Counter", "Iterable", "Date", "DateFormat", "Calendar")
	return !simple || strings.Contains(e.Template, "java.Must(") || b.facts.CallsAt[n] != nil
}

// precedes reports whether it can be noticed that parse is evaluated ahead of n, or whatever n decides.
func (b statementWriter) precedes(n, parse *syntax.Node) bool {
	op := syntax.Operator(n)
	if n.Contains(parse) {
		return n.Is("ternary_expression", "lambda_expression", "switch_expression") || op == "&&" || op == "||"
	}
	e := b.facts.Entries[n]
	v := b.facts.Variables[n]
	null := v != nil && v.Type.Cell != nil && v.Type.Cell.Nullable // and may be unboxed, or have a field read
	throws := n.Is("array_access", "method_invocation", "cast_expression") || op == "/" || op == "%" || null
	return n.Start < parse.Start &&
		(syntax.Target(n) != nil || n.Is("variable_declarator") || e != nil && e.Changes ||
			throws && b.facts.MayCatch(n, b.Method, "ArrayIndexOutOfBoundsException", "StringIndexOutOfBoundsException",
				"NullPointerException", "ArithmeticException", "ClassCastException"))
}

// catchParse translates a try whose only risk is one call, as Go would handle its error.
func (b statementWriter) catchParse(n, parse *syntax.Node, clause catchClause) {
	v := b.expr(parse, nil)
	call, ok := gocode.Unwrap(v.code, "java.Must")
	if !ok {
		b.fail("this call cannot be separated from its try")
	}
	call = strings.Replace(call, "java.Numeral(", "java.OrZero(", 1) // null fails to parse as "" does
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
