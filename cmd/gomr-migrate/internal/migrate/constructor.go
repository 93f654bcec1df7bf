package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// emitConstructor writes newC, and initC where another constructor calls this one.
func (t *translator) emitConstructor(m *method) {
	c, self, lines := m.class, t.selfName(m.class), t.constructorLines(m)
	prologue := t.selfLinks(c)
	params, comments := t.parameters(m.params, m.variadic, false), m.node.Before
	if m.chained || c.isEnum() || strings.Contains(m.node.Text, "return;") {
		code := fmt.Sprintf("func (%s) %s(%s) %s", t.receiverOf(c), t.initName(m), params, piece{lines: lines}.braces())
		t.emit(c.file, m.node.Start, withComments(comments, code))
		names := strings.Join(apply(m.params, func(p *variable) string { return p.goName }), ", ")
		if m.variadic {
			names += "..."
		}
		lines, comments = []string{self + "." + t.initName(m) + "(" + names + ")"}, nil
	}
	if t.usesOuter[c] {
		prologue, params = append(prologue, self+".outer = outer"), strings.TrimSuffix("outer "+t.goType(c.outer.typ())+", "+
			params, ", ")
	}
	lines = append(prologue, lines...)
	empty := len(piece{lines: lines}.code()) == 0 && params == ""
	t.unsettled, m.empty = t.unsettled || empty != m.empty, empty
	if empty || c.isEnum() || !t.constructed[m] && (!c.serialized || len(m.params) > 0) {
		return
	}
	literal, rest := t.structLiteral(c, lines)
	p := piece{lines: []string{"return " + literal}}
	if len(rest) > 0 {
		p.lines = slices.Concat([]string{self + " := " + literal}, rest, []string{"return " + self})
	}
	t.emit(c.file, m.node.Start,
		withComments(comments, fmt.Sprintf("func %s(%s) *%s %s", t.methodName(m), params, t.className(c), p.braces())))
}

// constructorLines returns a constructor's statements in Java's order: the call of
// another constructor, the initializers unless that one has run them, and the body.
func (t *translator) constructorLines(m *method) []string {
	parts := t.constructors[m]
	lines := slices.Clone(parts[0].lines)
	if !m.node.Get("body").Get("explicit_constructor_invocation").Get("constructor").Is("this") {
		for _, init := range t.sortedInitializers(m.class, false) {
			lines = append(lines, init.lines...)
			if init.field != nil && !init.isZero() {
				lines = append(lines, t.instanceField(init.field)+" = "+init.code)
			}
		}
		t.calls = append(t.calls, call{nil, m, m.class.fieldInit})
	}
	return append(lines, parts[1].lines...)
}

// selfLinks returns the statements that tell each embedded class of a new c its whole object.
func (t *translator) selfLinks(c *class) (lines []string) {
	self := t.selfName(c)
	for own := c; own != nil; own = own.parent() {
		if own.needsSelf {
			lines = append(lines, self+"."+t.selfField(own)+" = "+self)
		}
	}
	return lines
}

// structLiteral makes a literal of a constructor's leading assignments.
func (t *translator) structLiteral(c *class, lines []string) (literal string, rest []string) {
	self := t.selfName(c)
	var names, fields []string
	for ; len(lines) > 0; lines = lines[1:] {
		assignment, onSelf := strings.CutPrefix(lines[0], self+".")
		name, code, ok := strings.Cut(assignment, " = ")
		own := slices.ContainsFunc(c.fields, func(f *variable) bool { return f.goName == name })
		if onSelf && ok && own && !slices.Contains(names, name) && !strings.Contains(code, self) &&
			!strings.Contains(code, "//") {
			names, fields = append(names, name), append(fields, name+": "+code)
		} else if !strings.HasPrefix(lines[0], statementMark) {
			break
		}
	}
	if literal = "&" + t.className(c) + "{" + strings.Join(fields, ", ") + "}"; len(literal) > 90 {
		literal = "&" + t.className(c) + "{\n" + strings.Join(fields, ",\n") + ",\n}"
	}
	return literal, lines
}

// superConstructor translates the this(...) or super(...) that a constructor starts with.
func (b *body) superConstructor(m *method) {
	c, n := m.class, m.node.Get("body").Get("explicit_constructor_invocation")
	owner := c.typ()
	if !n.Get("constructor").Is("this") {
		if c.node.Get("superclass") == nil {
			return
		}
		owner = c.supers()[0]
	}
	o := b.attempt(func() {
		if n != nil {
			b.at = n
		}
		b.requireKnown(owner)
		if owner.class.inLibrary() && !owner.form().has("embed") {
			return
		}
		args := b.operands(n.Args()...)
		chosen := b.selectConstructor(owner, args)
		if chosen.method != nil {
			chosen.method.chained, chosen.method.isCalled = true, chosen.method.isCalled || m.isCalled
			b.reach(chosen.method, m, b.at)
			b.targets[b.at] = chosen.method
			b.line(b.self + "." + b.initName(chosen.method) + b.passArguments(chosen.method, args))
		} else if v := b.useEntry(chosen.entry, nil, args, nil); v.code != "" {
			b.linef("%s.%s = %s", b.self, embeddedName(owner.form()), "*"+paren(v.code))
			if owner.is("ArrayWritable") && b.classes[n.Args()[0]] != nil {
				b.elementClasses = append(b.elementClasses, b.classes[n.Args()[0]])
				b.writable(b.classes[n.Args()[0]].typ(), false)
			}
		}
	})
	if o != nil {
		b.linef("todo(%s)", b.mark(o, n))
	}
}
