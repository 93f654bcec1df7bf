package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A frame is a statement that a jump may end or leave.
type frame struct {
	node    *syntax.Node
	loop    bool
	label   string // in Go, once a jump needs one
	broken  bool
	yield   func(*syntax.Node) // of a switch that is an expression: it takes the value
	closure *closure           // if not nil, the statements inside are in a function of their own
}

// within translates the inside of a frame.
func (b statementWriter) within(f *frame, inside func()) piece {
	outer := b.frames
	b.frames = append(slices.Clip(outer), f)
	p := b.capture(inside)
	b.frames = outer
	return p
}

func (b statementWriter) jumpTarget(n *syntax.Node) *frame {
	for _, f := range slices.Backward(b.frames) {
		switch label := n.Kid(0); {
		case f.closure != nil:
		case label != nil:
			if f.node.Parent.Is("labeled_statement") && f.node.Parent.Kid(0).Text == label.Text {
				return f
			}
		case f.loop || f.node.Is("switch_expression") && n.Is("break_statement"):
			return f
		}
	}
	b.fail("this jump has no target")
	return nil
}

// jump breaks out of a frame or continues it.
func (b statementWriter) jump(next bool, to *frame) {
	between := b.frames[slices.Index(b.frames, to)+1:]
	if f := innermostClosure(between); f != nil {
		b.leave(f, exit{to: to, next: next}, next && syntax.IsTail(f.node, to.node))
		return
	}
	word := "continue"
	if !next {
		word, to.broken = "break", true
	}
	if slices.ContainsFunc(between, func(f *frame) bool { return f.loop || !next }) {
		if to.label == "" {
			to.label = b.temporary("outer")
			if p := to.node.Parent; p.Is("labeled_statement") {
				to.label = b.temporary(p.Kid(0).Text)
			}
		}
		word += " " + to.label
	}
	b.end(word)
}

// framed writes the statement that a frame stands for.
func (b statementWriter) framed(f *frame, code string) {
	if f.label != "" {
		code = f.label + ":\n" + code
	}
	b.line(code)
}

func (b statementWriter) labeled(n *syntax.Node) {
	inner := n.Kid(-1)
	if inner.Is("while_statement", "for_statement", "do_statement", "enhanced_for_statement", "switch_expression") {
		b.translateStatement(inner)
		return
	}
	f := &frame{node: inner}
	p := b.within(f, func() { b.block(inner) })
	b.framed(f, "switch {\ndefault:\n"+p.String()+"\n}")
	b.dead = p.dead && !f.broken
}

func (b statementWriter) returnStatement(n *syntax.Node) {
	if f := b.enclosingForEach(n); f != nil {
		b.jump(true, f)
	} else if n.Kid(0) != nil {
		b.returnValue(n.Kid(0))
	} else {
		b.returns("")
	}
}

// enclosingForEach returns the loop that stands for the lambda around n, or nil.
func (b statementWriter) enclosingForEach(n *syntax.Node) *frame {
	lambda := n.Enclosing("lambda_expression", "method_declaration")
	if i := slices.IndexFunc(b.frames, func(f *frame) bool { return f.node == lambda }); i >= 0 {
		return b.frames[i]
	}
	return nil
}

func (b statementWriter) returnValue(n *syntax.Node) {
	send := func(v value) {
		v = b.convert(v, b.result)
		if b.Method.Name == "toString" && b.result == b.Method.Result {
			v = b.templates.encoded(v) // text output takes it as it is
		}
		b.returns(v.code)
	}
	if n.Is("ternary_expression") {
		b.ops.choose(n, b.result, func(*types.Type) {}, send)
	} else {
		send(b.expr(n, b.result))
	}
}

// returns leaves the Java method, with a value unless code is "".
func (b statementWriter) returns(code string) {
	f := innermostClosure(b.frames)
	switch {
	case f == nil && b.errors:
		b.end("return nil")
	case f == nil:
		b.end(strings.TrimSpace("return " + code))
	case code == "":
		b.leave(f, exit{},
			syntax.IsTail(f.node, f.node.Enclosing("method_declaration", "constructor_declaration", "lambda_expression")))
	default:
		if f.closure.result == "" {
			f.closure.result = b.temporary("result")
		}
		b.linef("%s = %s", f.closure.result, code)
		b.leave(f, exit{}, false)
	}
}

// finish ends a function whose last statement may complete.
func (b statementWriter) finish() {
	switch last := len(b.lines) - 1; {
	case b.dead && b.lines[last] == "return":
		b.lines = b.lines[:last]
	case b.dead:
	case b.errors:
		b.line("return nil")
	case !b.result.Is("void"):
		b.line(`panic("unreachable")`)
	}
}
