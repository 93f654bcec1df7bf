package migrate

import (
	"slices"
	"strings"
)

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
		b.declare(v)
		if !v.unused {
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
		v.typ.class = lib("int")
		if position {
			v.typ.class = lib("idx")
		}
	}
	x = b.convert(x, v.typ)
	v.constant = nil
	if x.konst != nil && statement.Has("final") && (x.typ.isPrimitive() || x.typ.is("String")) {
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
		(start.typ.is("idx") || strings.Contains(loop.Get("condition").Source(), ".length") ||
			strings.Contains(loop.Get("condition").Source(), ".size()")) &&
		!slices.ContainsFunc(loop.All("update"), func(u *node) bool {
			small := (operator(u) == "+=" || operator(u) == "-=") && len(u.Get("right").Text) < 3 &&
				u.Get("right").Is("decimal_integer_literal")
			return assigns(u, v.name) && !u.Is("update_expression") && !small
		})
}

// initialize declares v in Go, with the value x.
func (b *body) initialize(v *variable, x value) {
	t := b.goType(v.typ)
	failing, mayFail := unwrap(x.code, "java.Must")
	switch {
	case v.unused:
		if x.typ.isPrimitive() || x.acts ||
			!x.node.Is("object_creation_expression", "array_creation_expression", "null_literal") {
			b.discard(x)
		}
	case v.constant != nil:
		b.linef("const %s = %s", v.goName, x.code)
	case mayFail && b.mayReturnError():
		b.linef("%s, err := %s\nif err != nil {\nreturn err\n}", v.goName, failing)
	case x.code == "nil" || x.code == t+"{}" && !strings.HasPrefix(t, "map") && !v.typ.is("Array") ||
		x.code == "0" && t != "int" || x.code == "0.0":
		b.linef("var %s %s", v.goName, t)
	case t == "any" || v.typ.now().class.mixed || v.typ.now().class.isInterface() || v.typ.now().form().has("interface"):
		b.linef("var %s %s = %s", v.goName, t, x.code)
	default:
		b.linef("%s := %s", v.goName, b.typed(x))
	}
}
