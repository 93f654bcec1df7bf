package migrate

import (
	"slices"
	"strconv"
	"strings"
)

// Exceptions are panics, and the body of a try is a function that java.Try calls.
// A jump out of that function sets a variable and returns; the code after the call
// then makes the jump.
type closure struct {
	jump, result string // the variables, once they are needed
	exits        []exit
	catches      []*typ
}

// An exit is a jump out of a closure: to a frame, or if that is nil, out of the method.
type exit struct {
	to   *frame
	next bool
}

func innermostClosure(frames []*frame) *frame {
	for _, f := range slices.Backward(frames) {
		if f.closure != nil {
			return f
		}
	}
	return nil
}

// mayReturnError reports whether an exception here ends the task, so that returning
// an error does as well as a panic.
func (b *body) mayReturnError() bool { return b.errors && innermostClosure(b.frames) == nil }

// leave jumps out of a closure. If the jump is where control goes next anyway,
// returning is enough.
func (b *body) leave(f *frame, e exit, anyway bool) {
	if c := f.closure; !anyway {
		if !slices.Contains(c.exits, e) {
			c.exits = append(c.exits, e)
		}
		if c.jump == "" {
			c.jump = b.temporary("jump")
		}
		b.linef("%s = %d", c.jump, slices.Index(c.exits, e)+1)
	}
	b.end("return")
}

// enclose translates statements as the body of a function, and declares what its exits need.
func (b *body) enclose(f *frame, inside func()) piece {
	p := b.within(f, inside)
	if n := len(p.lines); n > 0 && p.lines[n-1] == "return" {
		p.lines = p.lines[:n-1]
	}
	if f.closure.result != "" {
		b.linef("var %s %s", f.closure.result, b.goType(b.result))
	}
	if f.closure.jump != "" {
		b.linef("%s := 0", f.closure.jump)
	}
	return p
}

// resume makes the jumps that left a closure. If certain, one of them did.
func (b *body) resume(c *closure, certain bool) {
	for i, e := range c.exits {
		p := b.capture(func() {
			if e.to != nil {
				b.jump(e.next, e.to)
			} else {
				b.returns(c.result)
			}
		})
		if certain && i == len(c.exits)-1 && i > 0 {
			b.lines, b.dead = append(b.lines, p.lines...), true
		} else {
			b.linef("if %s == %d %s", c.jump, i+1, p.braces())
		}
	}
}

func (b *body) try(n *node) {
	finally := n.Get("finally_clause").Kid(-1)
	if finally == nil {
		b.catch(n)
		return
	}
	if finally.First("return_statement") != nil {
		b.fail("a return in finally discards exceptions, which is not supported; move it out")
	}
	b.deferring(n, func() {
		frames, errors := b.frames, b.errors
		b.frames, b.errors = nil, false
		if p := b.nested(finally); len(p.code()) > 0 {
			b.linef("defer func() %s()", p.braces())
		}
		b.frames, b.errors = frames, errors
		b.catch(n)
	})
}

// deferring translates statements that use defer, in a function of their own
// unless the present one ends with them.
func (b *body) deferring(n *node, inside func()) {
	method := n.Enclosing("method_declaration", "lambda_expression")
	if len(b.frames) == 0 && method.Is("method_declaration") && isTail(n, method) {
		p := b.capture(inside)
		b.lines, b.dead = append(b.lines, p.lines...), p.dead
		return
	}
	f := &frame{node: n, closure: new(closure)}
	p := b.enclose(f, inside)
	b.linef("func() %s()", p.braces())
	b.resume(f.closure, p.dead)
}

// protected translates the resources and the body of a try.
func (b *body) protected(n *node, ownFunction bool) {
	inside := func() {
		for _, r := range n.Get("resources").Children() {
			v := value{}
			if r.Get("value") == nil {
				v = b.expr(r.Kid(0), nil)
			} else {
				local := b.local(r, r.Name(), n, func() *typ { return b.declared(r.Get("type"), r) })
				x := b.as(r.Get("value"), local.typ)
				b.declare(local)
				b.initialize(local, x)
				v = b.read(r, local, local.goName)
			}
			closing := b.capture(func() { b.discard(b.send(v, "close")) })
			if code := closing.code(); len(code) == 1 && isStatementCall(code[0]) {
				b.line("defer " + code[0])
			} else if len(code) > 0 {
				b.linef("defer func() %s()", closing.braces())
			}
		}
		b.block(n.Get("body"))
	}
	if n.Get("resources") != nil && !ownFunction {
		b.deferring(n, inside)
	} else {
		inside()
	}
}

// A catchClause has those of its classes that Go can throw.
type catchClause struct {
	node  *node
	types []*typ
}

func (b *body) catchClauses(n *node) (clauses []catchClause, all []*typ) {
	for _, c := range n.All("catch_clause") {
		var types []*typ
		for _, name := range c.Get("catch_formal_parameter").Get("catch_type").Kids {
			// Nothing in Go throws a class that is unknown, or that the library says is never thrown.
			if t := b.head(name); !t.class.unknown && !t.class.has("never") {
				types = append(types, t)
				b.catchesNull = b.catchesNull || t.is("NullPointerException", "IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException")
				b.catchesRuntime = b.catchesRuntime || t.is("ArrayIndexOutOfBoundsException", "Exception", "RuntimeException", "Throwable")
			}
		}
		if types != nil {
			clauses, all = append(clauses, catchClause{c, types}), append(all, types...)
		}
	}
	return clauses, all
}

// catch translates a try statement without its finally.
func (b *body) catch(n *node) {
	clauses, types := b.catchClauses(n)
	if parse := b.soleParse(n, clauses); parse != nil {
		b.catchParse(n, parse, clauses[0])
		return
	}
	if clauses == nil || b.harmless[n] {
		risks := b.risks
		p := b.capture(func() { b.protected(n, false) })
		b.harmless[n] = b.risks == risks
		if b.dead = p.dead; n.Parent.Kid(-1) != n && strings.Contains(p.String(), ":=") {
			p.lines = []string{p.braces()}
		}
		b.lines = append(b.lines, p.lines...)
		b.unsettled = b.unsettled || clauses != nil && !b.harmless[n]
		return
	}
	f, risks := &frame{node: n, closure: &closure{catches: types}}, b.risks
	p := b.enclose(f, func() { b.protected(n, true) })
	if b.risks == risks && !slices.ContainsFunc(types, func(t *typ) bool { return !t.extends("IOException") }) {
		b.harmless[n], b.unsettled = true, true
	}
	e := b.temporary("e_")
	handled := b.handle(clauses, e)
	after := b.capture(func() { b.resume(f.closure, p.dead) })
	code := "java.Try(func() " + p.braces() + ", " + b.exceptionClasses(types) + ")"
	if len(handled.lines) > 0 {
		code = "if " + e + " := " + code + "; " + e + " != nil " + handled.braces()
	}
	b.line(code)
	b.lines = append(b.lines, after.lines...)
	b.dead = after.dead && handled.dead
	if after.dead && !handled.dead { // the last jump is certain only if nothing was caught
		b.lines = b.lines[:len(b.lines)-len(after.lines)]
		b.resume(f.closure, false)
	}
}

// handle translates catch clauses for the exception e.
func (b *body) handle(clauses []catchClause, e string) piece {
	c := clauses[0]
	p := b.capture(func() {
		param := c.node.Get("catch_formal_parameter")
		v := b.local(param, param.Name(), c.node, func() *typ { return c.types[0].withCell() })
		b.declare(v)
		v.goName, v.unused = e, false
		b.block(c.node.Get("body"))
	})
	if len(clauses) == 1 {
		return p
	}
	return b.capture(func() { b.ifElse(e+".InstanceOf("+b.exceptionClasses(c.types)+")", p, b.handle(clauses[1:], e)) })
}

// exceptionClasses lists classes for java.Try, with the program's subclasses of them.
func (b *body) exceptionClasses(types []*typ) string {
	var names []string
	for _, t := range types {
		names = append(names, t.class.exceptionName())
		for _, own := range b.thrown {
			if own != t.class && own.inherits(t.class) && !t.is("Exception", "Throwable") {
				names = append(names, own.exceptionName())
			}
		}
	}
	return strings.Join(apply(names, strconv.Quote), ", ")
}

func (c *class) exceptionName() string {
	if c.isOwn() {
		return c.full
	}
	return c.name
}

// soleParse returns the call in a try's first statement that parses a number or a
// date, if nothing else in the try can throw what it catches.
func (b *body) soleParse(n *node, clauses []catchClause) (parse *node) {
	first := n.Get("body").Kid(0)
	if len(clauses) != 1 || len(clauses[0].types) != 1 || !clauses[0].types[0].is("NumberFormatException", "ParseException") ||
		n.Get("resources") != nil || !first.Is("expression_statement", "local_variable_declaration") {
		return nil
	}
	for m := range n.Get("body").Walk() {
		e := b.entriesBefore[m]
		switch {
		case m.Is("throw_statement") || b.targetsBefore[m] != nil:
			return nil
		case e != nil && strings.HasPrefix(e.code, "java.Must(") && parse == nil && first.Contains(m):
			parse = m
		case e != nil && (strings.Contains(e.code, "java.Must(") || strings.Contains(e.code, "hadoop.Get")):
			return nil
		case first.Contains(m) && (m.Is("ternary_expression", "update_expression", "lambda_expression") || operator(m) == "&&" || operator(m) == "||"):
			return nil
		case first.Contains(m) && e != nil && e.changes && !m.Contains(parse) && !m.Contains(m.Find(func(k *node) bool { return k.Calls("parse") })) &&
			m != first.Kid(0) && !parse.Contains(m):
			return nil
		case m.Is("method_invocation") && e == nil && b.known[m].typ == nil:
			return nil
		}
	}
	if parse != nil && b.entriesBefore[parse].class.name == "DateFormat" != clauses[0].types[0].is("ParseException") {
		return nil
	}
	if param := clauses[0].node.Get("catch_formal_parameter"); uses(clauses[0].node.Get("body"), param.Name()) != nil {
		return nil
	}
	return parse
}

// catchParse translates a try whose only risk is one call, as Go would handle its error.
func (b *body) catchParse(n, parse *node, clause catchClause) {
	v := b.expr(parse, nil)
	call, ok := unwrap(v.code, "java.Must")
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

func (b *body) throw(n *node) {
	v := b.expr(n, nil)
	if !v.typ.class.isThrowable() {
		b.requireKnown(v.typ)
	}
	if b.risks++; b.mayReturnError() {
		b.end("return " + v.code)
	} else {
		b.end("panic(" + v.code + ")")
	}
}

// exception translates new E(...). A class of the program's must only pass its
// arguments on to its superclass.
func (b *body) exception(c *class, args []value) value {
	for own := c; own != nil && own.isOwn(); own = own.parent() {
		m := b.selectConstructor(own.typ(), args).method
		passed := apply(m.node.Get("body").Kid(0).Args(), (*node).Source)
		if len(m.node.Get("body").Children()) > 1 || !slices.Equal(passed, apply(m.params, func(p *variable) string { return p.name })) ||
			slices.ContainsFunc(own.methods, func(m *method) bool { return !m.isConstructor() }) {
			b.fail("the exception %s does more than hold a message, which is not supported", own.name)
		}
	}
	if c.isOwn() && !slices.Contains(b.thrown, c) {
		b.thrown, b.unsettled = append(b.thrown, c), true
	}
	name, v := strconv.Quote(c.exceptionName()), value{typ: c.typ(), notNull: true}
	switch {
	case len(args) == 0:
		v.code = "java.NewException(" + name + `, "")`
	case args[0].typ.class.isThrowable():
		v.code = "java.WrapException(" + name + ", " + args[0].code + ")"
	case len(args) == 2 && args[1].typ.class.isThrowable():
		v.code = "(&java.Exception{Class: " + name + ", Message: " + b.text(args[0]).code + ", Cause: " + args[1].code + "})"
	default:
		v.code = "java.NewException(" + name + ", " + b.text(args[0]).code + ")"
	}
	return v
}
