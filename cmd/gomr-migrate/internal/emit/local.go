package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// declare brings a local into scope.
func (b *body) declare(v *types.Variable) {
	v.GoName = b.localName(v.Name, v)
	b.locals = append(slices.Clip(b.locals), v)
	b.Note(v.Type.Cell, 0)
}

// local returns the variable that n declares, which is the same in every walk.
func (b *body) local(n *syntax.Node, name string, scope *syntax.Node, typeOf func() *types.Type) *types.Variable {
	v := b.declarations[n]
	if v == nil {
		v = &types.Variable{Name: name, Node: n.Get("name"), Type: typeOf()}
		if v.Node == nil || n.Is("variable_declarator") {
			v.Node = n
		}
		v.LiveIn(scope)
		b.declarations[n] = v
	}
	return v
}

// declaredLocal returns the variable of one declarator.
func (b statementWriter) declaredLocal(statement, d *syntax.Node) *types.Variable {
	scope := statement.Parent
	if scope.Is("switch_block_statement_group") {
		scope = scope.Parent
	}
	return b.local(d, d.Name(), scope, func() *types.Type { return b.LocalType(statement.Get("type"), d) })
}

func (b statementWriter) declaration(statement, d *syntax.Node) {
	v, init := b.declaredLocal(statement, d), d.Get("value")
	b.Variables[d] = v
	if init.Is("null_literal") && statement.Field != "init" && analyze.AssignedBeforeUse(v.Type.Cell.Scope, d) {
		init = nil
	}
	if init == nil || init.Is("ternary_expression") {
		b.declare(v)
		if !v.Unused {
			b.linef("var %s %s", v.GoName, b.goType(v.Type))
		}
		if init != nil {
			dst := b.read(d, v, v.GoName)
			dst.node = d
			b.ops.choose(init, v.Type, func(*types.Type) {}, func(x value) { b.ops.store(dst, b.convert(x, v.Type).code) })
		}
		return
	}
	x := b.expr(init, v.Type)
	if statement.Get("type").Text == "var" && x.typ.IsPrimitive() {
		v.Type.Class = x.typ.Boxed().Unboxed().Class
	}
	if v.Type.Is("int", "idx") { // a position stays Go's int, which spares conversions
		position := !v.Reassigned && x.typ.Is("idx") || isCounter(statement, v, x)
		v.Type.Class = types.Library("int")
		if position {
			v.Type.Class = types.Library("idx")
		}
	}
	x = b.convert(x, v.Type)
	v.Constant = false
	if x.constant != nil && statement.Has("final") && (x.typ.IsPrimitive() || x.typ.Is("String")) {
		v.Constant = true
		b.constants[v] = x
	}
	b.declare(v)
	if x.typ.Is("String") && !x.pointer && analyze.OnlyBecomesText(v.Node) {
		x = concatenated(x)
	}
	b.initialize(v, x)
}

// isCounter reports whether v is a loop's counter that moves in small steps
// towards a length or a position.
func isCounter(statement *syntax.Node, v *types.Variable, start value) bool {
	loop := statement.Parent
	return loop.Is("for_statement") && statement.Field == "init" && !syntax.Assigns(loop.Get("body"), v.Name) &&
		(start.typ.Is("idx") || strings.Contains(loop.Get("condition").Source(), ".length") ||
			strings.Contains(loop.Get("condition").Source(), ".size()")) &&
		!slices.ContainsFunc(loop.All("update"), func(u *syntax.Node) bool {
			small := (syntax.Operator(u) == "+=" || syntax.Operator(u) == "-=") && len(u.Get("right").Text) < 3 &&
				u.Get("right").Is("decimal_integer_literal")
			return syntax.Assigns(u, v.Name) && !u.Is("update_expression") && !small
		})
}

// initialize declares v in Go, with the value x.
func (b *body) initialize(v *types.Variable, x value) {
	t := b.goType(v.Type)
	failing, mayFail := gocode.Unwrap(x.code, "java.Must")
	switch {
	case v.Unused:
		if x.typ.IsPrimitive() || x.acts ||
			!x.node.Is("object_creation_expression", "array_creation_expression", "null_literal") {
			b.discard(x)
		}
	case v.Constant:
		b.linef("const %s = %s", v.GoName, x.code)
	case mayFail && b.stmts.mayReturnError():
		b.linef("%s, err := %s\nif err != nil {\nreturn err\n}", v.GoName, failing)
	case x.code == "nil" || x.code == t+"{}" && !strings.HasPrefix(t, "map") && !v.Type.Is("Array") ||
		x.code == "0" && t != "int" || x.code == "0.0":
		b.linef("var %s %s", v.GoName, t)
	case t == "any" || v.Type.Actual().Class.Mixed || v.Type.Actual().Class.IsInterface() ||
		v.Type.Actual().Form().Has("interface"):
		b.linef("var %s %s = %s", v.GoName, t, x.code)
	default:
		b.linef("%s := %s", v.GoName, b.typed(x))
	}
}

// declarePatterns declares the variables of the instanceof patterns in a statement's own expressions. Java's rules of
// flow let none be read before its test has set it.
func (b statementWriter) declarePatterns(statement *syntax.Node) {
	for _, n := range statement.Kids {
		isStatement := strings.HasSuffix(n.Kind, "_statement") || n.Is("block", "switch_block", "lambda_expression")
		if isStatement || n.Is("class_body") {
			continue
		}
		b.declarePatterns(n)
		if n.Is("instanceof_expression") && n.Get("name") != nil {
			b.declarePattern(n)
		}
	}
}

func (b statementWriter) declarePattern(n *syntax.Node) {
	for c := b.Class; c != nil; c = c.Outer {
		if c.Field(n.Name()) != nil {
			b.fail("the pattern %s hides a field; rename it", n.Name())
		}
	}
	scope := n.Enclosing("block", "constructor_body")
	v := b.local(n, n.Name(), scope, func() *types.Type { return b.ResolveType(n.Get("right")) })
	v.GoName = b.temporary(v.Name) // several patterns in one block may have one name
	b.locals = append(slices.Clip(b.locals), v)
	b.linef("var %s %s", v.GoName, b.goType(v.Type))
	if len(syntax.Uses(scope, v.Name)) == 0 {
		b.line("_ = " + v.GoName)
	}
}
