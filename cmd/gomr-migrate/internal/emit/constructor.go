package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// emitConstructor writes newC, and initC where another constructor calls this one.
func (t *Translator) emitConstructor(m *types.Method) {
	c, self, lines := m.Class, t.selfName(m.Class), t.constructorLines(m)
	prologue := t.selfLinks(c)
	params, comments := t.parameters(m.Params, m.Variadic, false), m.Node.Before
	if m.Chained || c.IsEnum() || strings.Contains(m.Node.Text, "return;") {
		code := fmt.Sprintf("func (%s) %s(%s) %s", t.receiverOf(c), t.initName(m), params, piece{lines: lines}.braces())
		t.emit(c.File, m.Node.Start, gocode.WithComments(comments, code))
		names := strings.Join(lists.Map(m.Params, func(p *types.Variable) string { return p.GoName }), ", ")
		if m.Variadic {
			names += "..."
		}
		lines, comments = []string{self + "." + t.initName(m) + "(" + names + ")"}, nil
	}
	if t.usesOuter[c] {
		prologue, params = append(prologue, self+".outer = outer"), strings.TrimSuffix("outer "+t.goType(c.Outer.Type())+", "+
			params, ", ")
	}
	lines = append(prologue, lines...)
	empty := len(piece{lines: lines}.code()) == 0 && params == ""
	t.unsettled, m.Empty = t.unsettled || empty != m.Empty, empty
	if empty || c.IsEnum() || !t.constructed[m] && (!c.Serialized || len(m.Params) > 0) {
		return
	}
	literal, rest := t.structLiteral(c, lines)
	p := piece{lines: []string{"return " + literal}}
	if len(rest) > 0 {
		p.lines = slices.Concat([]string{self + " := " + literal}, rest, []string{"return " + self})
	}
	t.emit(c.File, m.Node.Start,
		gocode.WithComments(comments, fmt.Sprintf("func %s(%s) *%s %s", t.methodName(m), params, t.className(c), p.braces())))
}

// constructorLines returns a constructor's statements in Java's order: the call of
// another constructor, the initializers unless that one has run them, and the body.
func (t *Translator) constructorLines(m *types.Method) []string {
	parts := t.constructors[m]
	lines := slices.Clone(parts[0].lines)
	if !m.Node.Get("body").Get("explicit_constructor_invocation").Get("constructor").Is("this") {
		for _, init := range t.sortedInitializers(m.Class, false) {
			lines = append(lines, init.lines...)
			if init.field != nil && !init.isZero() {
				lines = append(lines, t.instanceField(init.field)+" = "+init.code)
			}
		}
		t.Calls = append(t.Calls, analyze.Call{At: nil, Caller: m, Callee: m.Class.FieldInit})
	}
	if t.isAnonymous(m.Class) { // its constructor stores the locals that it uses, which Java does before all else
		return slices.Concat(parts[1].lines, lines)
	}
	return append(lines, parts[1].lines...)
}

// selfLinks returns the statements that tell each embedded class of a new c its whole object.
func (t *Translator) selfLinks(c *types.Class) (lines []string) {
	self := t.selfName(c)
	for own := c; own != nil; own = own.Parent() {
		if own.NeedsSelf {
			lines = append(lines, self+"."+t.selfField(own)+" = "+self)
		}
	}
	return lines
}

// structLiteral makes a literal of a constructor's leading assignments.
func (t *Translator) structLiteral(c *types.Class, lines []string) (literal string, rest []string) {
	self := t.selfName(c)
	var names, fields []string
	for ; len(lines) > 0; lines = lines[1:] {
		assignment, onSelf := strings.CutPrefix(lines[0], self+".")
		name, code, ok := strings.Cut(assignment, " = ")
		own := slices.ContainsFunc(c.Fields, func(f *types.Variable) bool { return f.GoName == name })
		if onSelf && ok && own && !slices.Contains(names, name) && !strings.Contains(code, self) &&
			!strings.Contains(code, "//") {
			names, fields = append(names, name), append(fields, name+": "+code)
		} else if !strings.HasPrefix(lines[0], gocode.StatementMark) {
			break
		}
	}
	if literal = "&" + t.className(c) + "{" + strings.Join(fields, ", ") + "}"; len(literal) > 90 {
		literal = "&" + t.className(c) + "{\n" + strings.Join(fields, ",\n") + ",\n}"
	}
	return literal, lines
}

// superConstructor translates the this(...) or super(...) that a constructor starts with.
func (b *body) superConstructor(m *types.Method) {
	c, n := m.Class, m.Node.Get("body").Get("explicit_constructor_invocation")
	owner := c.Type()
	if !n.Get("constructor").Is("this") {
		if c.Node.Get("superclass") == nil {
			return
		}
		owner = c.Supers()[0]
	}
	o := b.attempt(func() {
		if n != nil {
			b.at = n
		}
		b.requireKnown(owner)
		if owner.Class.InLibrary() && !owner.Form().Has("embed") {
			return
		}
		args := b.operands(n.Args()...)
		chosen := b.selectConstructor(owner, args)
		if chosen.Method != nil {
			chosen.Method.Chained, chosen.Method.IsCalled = true, chosen.Method.IsCalled || m.IsCalled
			b.reach(chosen.Method, m, b.at)
			b.Targets[b.at] = chosen.Method
			b.line(b.self + "." + b.initName(chosen.Method) + b.passArguments(chosen.Method, args))
		} else if v := b.templates.useEntry(chosen.Entry, nil, args, nil); v.code != "" {
			b.linef("%s.%s = %s", b.self, embeddedName(owner.Form()), "*"+gocode.Paren(v.code))
			if owner.Is("ArrayWritable") && b.ClassLiterals[n.Args()[0]] != nil {
				b.elementClasses = append(b.elementClasses, b.ClassLiterals[n.Args()[0]])
				b.writable(b.ClassLiterals[n.Args()[0]].Type(), false)
			}
		}
	})
	if o != nil {
		b.linef("todo(%s)", b.mark(o, n))
	}
}
