package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// Exceptions are panics, and the body of a try is a function that java.Try calls.
// A jump out of that function sets a variable and returns; the code after the call
// then makes the jump.
type closure struct {
	jump, result string // the variables, once they are needed
	exits        []exit
	catches      []*types.Type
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
func (b statementWriter) mayReturnError() bool { return b.errors && innermostClosure(b.frames) == nil }

// leave jumps out of a closure. If the jump is where control goes next anyway,
// returning is enough.
func (b statementWriter) leave(f *frame, e exit, anyway bool) {
	c := f.closure
	if !anyway {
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
func (b statementWriter) enclose(f *frame, inside func()) piece {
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
func (b statementWriter) resume(c *closure, certain bool) {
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

func (b statementWriter) try(n *syntax.Node) {
	finally := n.Get("finally_clause").Kid(-1)
	if finally == nil {
		b.catch(n)
		return
	}
	if finally.First("return_statement") != nil {
		b.fail("a return in finally discards exceptions, which is not supported; move it out")
	}
	cleanup := b.cleanup(func() { b.block(finally) })
	if b.endsFunction(n) {
		b.deferCleanup(cleanup)
		p := b.capture(func() { b.catch(n) })
		b.lines, b.dead = append(b.lines, p.lines...), p.dead
		return
	}
	b.finally(n, func() { b.catch(n) }, cleanup)
}

// cleanup translates statements that run however a try ends, for a function of their own.
func (b statementWriter) cleanup(inside func()) piece {
	frames, errors := b.frames, b.errors
	b.frames, b.errors = nil, false
	p := b.capture(inside)
	b.frames, b.errors = frames, errors
	return p
}

// endsFunction reports whether the Go function ends with the statement n, so that defer can clean up after it.
func (b statementWriter) endsFunction(n *syntax.Node) bool {
	method := n.Enclosing("method_declaration", "lambda_expression")
	return len(b.frames) == 0 && method.Is("method_declaration") && syntax.IsTail(n, method)
}

func (b statementWriter) deferCleanup(cleanup piece) {
	if code := cleanup.code(); len(cleanup.lines) == 1 && len(code) == 1 && gocode.IsStatementCall(code[0]) {
		b.line("defer " + code[0])
	} else if len(code) > 0 {
		b.linef("defer func() %s()", cleanup.braces())
	}
}

// finally translates a part of the try statement n, after which a cleanup runs.
func (b statementWriter) finally(n *syntax.Node, inside func(), cleanup piece) {
	f := &frame{node: n, closure: new(closure)}
	p := b.enclose(f, inside)
	b.linef("java.Finally(func() %s, func() %s)", p.braces(), cleanup.braces())
	b.resume(f.closure, p.dead)
}

// protected translates the resources and the body of a try.
func (b statementWriter) protected(n *syntax.Node, ownFunction bool) {
	resources := n.Get("resources").Children()
	if resources == nil || ownFunction || b.endsFunction(n) {
		for _, r := range resources {
			b.deferCleanup(b.open(n, r))
		}
		b.block(n.Get("body"))
		return
	}
	b.closing(n, resources)
}

// closing translates the body of the try statement n with some of its resources, where defer cannot close those.
func (b statementWriter) closing(n *syntax.Node, resources []*syntax.Node) {
	if len(resources) == 0 {
		b.block(n.Get("body"))
		return
	}
	cleanup := b.open(n, resources[0])
	b.finally(n, func() { b.closing(n, resources[1:]) }, cleanup)
}

// open declares a resource of the try statement n, and returns what closes it.
func (b statementWriter) open(n, resource *syntax.Node) piece {
	var v value
	if resource.Get("value") == nil {
		v = b.expr(resource.Kid(0), nil)
	} else {
		local := b.local(resource, resource.Name(), n, func() *types.Type {
			return b.DeclaredType(resource.Get("type"), resource)
		})
		x := b.as(resource.Get("value"), local.Type)
		b.declare(local)
		b.initialize(local, x)
		v = b.read(resource, local, local.GoName)
	}
	return b.cleanup(func() { b.discard(b.send(v, "close")) })
}

// A catchClause has those of its classes that Go can throw.
type catchClause struct {
	node  *syntax.Node
	types []*types.Type
}

func (b statementWriter) catchClauses(n *syntax.Node) (clauses []catchClause, all []*types.Type) {
	for _, c := range n.All("catch_clause") {
		var classes []*types.Type
		for _, name := range c.Get("catch_formal_parameter").Get("catch_type").Kids {
			switch t := b.Head(name); {
			case t.Class.Unknown && platformClass.MatchString(t.Class.Full):
				b.fail("gomr does not know when Java throws %s; catch its superclass", t.Class.Full)
			case t.Class.Unknown || t.Class.Has("never"): // only a call that is marked can throw it
			default:
				classes = append(classes, t)
			}
		}
		if classes != nil {
			clauses, all = append(clauses, catchClause{c, classes}), append(all, classes...)
		}
	}
	if all != nil {
		b.Catches[n] = all
	}
	return clauses, all
}

// platformClass matches the classes that may be the JDK's, which throws them from calls that do have a translation.
var platformClass = regexp.MustCompile(`^(java\.(lang|util|io|nio|text|net)\.|\w+$)`)

// catch translates a try statement without its finally.
func (b statementWriter) catch(n *syntax.Node) {
	clauses, classes := b.catchClauses(n)
	if parse := b.soleParse(n, clauses); parse != nil {
		b.catchParse(n, parse, clauses[0])
		return
	}
	if clauses == nil || b.harmless[n] {
		risks := b.risks
		p := b.capture(func() { b.protected(n, false) })
		b.harmless[n] = b.risks == risks
		b.dead = p.dead
		if n.Parent.Kid(-1) != n && strings.Contains(p.String(), ":=") {
			p.lines = []string{p.braces()}
		}
		b.lines = append(b.lines, p.lines...)
		b.unsettled = b.unsettled || clauses != nil && !b.harmless[n]
		return
	}
	f, risks := &frame{node: n, closure: &closure{catches: classes}}, b.risks
	p := b.enclose(f, func() { b.protected(n, true) })
	if b.risks == risks && !slices.ContainsFunc(classes, func(t *types.Type) bool { return !t.Extends("IOException") }) {
		b.harmless[n], b.unsettled = true, true
	}
	e := b.temporary("e_")
	handled := b.handle(clauses, e)
	after := b.capture(func() { b.resume(f.closure, p.dead) })
	code := "java.Try(func() " + p.braces() + ", " + b.exceptionClasses(classes) + ")"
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
func (b statementWriter) handle(clauses []catchClause, e string) piece {
	c := clauses[0]
	p := b.capture(func() {
		param := c.node.Get("catch_formal_parameter")
		v := b.local(param, param.Name(), c.node, func() *types.Type { return c.types[0].WithCell() })
		b.declare(v)
		v.GoName, v.Unused = e, false
		b.block(c.node.Get("body"))
	})
	if len(clauses) == 1 {
		return p
	}
	return b.capture(func() { b.ifElse(e+".InstanceOf("+b.exceptionClasses(c.types)+")", p, b.handle(clauses[1:], e)) })
}
