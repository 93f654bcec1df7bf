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

// emitClass declares a class's Go types.
func (t *Translator) emitClass(c *types.Class) {
	name, fields := t.className(c), piece{}
	add := func(code string) { t.emit(c.File, c.Node.Start, code) }
	if c.Parent() != nil {
		fields.lines = append(fields.lines, t.className(c.Parent()))
	} else if base := c.Base(); base != nil && base.Form().Has("embed") {
		fields.lines = append(fields.lines, strings.TrimPrefix(base.Form().GoType, "*"))
	}
	if c.NeedsSelf {
		fields.lines = append(fields.lines,
			t.selfField(c)+" "+t.interfaceName(c)+" // the whole object, for methods that a subclass overrides")
	}
	if t.usesOuter[c] {
		fields.lines = append(fields.lines, "outer "+t.goType(c.Outer.Type()))
	}
	for _, init := range t.sortedInitializers(c, false) {
		if f := init.field; f != nil {
			fields.lines = append(fields.lines, documented(f, t.fieldName(f)+" "+t.goType(f.Type)))
		}
	}
	switch {
	case c.IsEnum():
		add(gocode.WithComments(c.Node.Before, "type "+name+" int32"))
		t.emitEnum(c, fields)
	case !c.IsInterface():
		add(gocode.WithComments(c.Node.Before, "type "+name+" struct"+fields.braces()))
	}
	if c.Mixed || c.NeedsSelf || c.IsInterface() {
		t.emitInterface(c)
	}
	if c.Serialized && c.Created && !c.IsEnum() {
		t.emitWritable(c)
	}
}

func (t *Translator) emitInterface(c *types.Class) {
	var list []string
	for _, s := range c.Supers() {
		if own := s.Class; own.IsOwn() && (own.Mixed || own.IsInterface() && slices.Contains(t.mentioned, own)) {
			list = append(list, t.declaredType(own))
		}
	}
	for _, m := range c.Dispatched {
		head := t.methodName(m) + "("
		if !slices.ContainsFunc(list, func(other string) bool { return strings.HasPrefix(other, head) }) {
			list = append(list, head+strings.Join(t.parameterTypes(m.Params, m.Variadic), ", ")+") "+t.goResult(m))
		}
	}
	if c.IsInterface() {
		t.emit(c.File, c.Node.Start,
			gocode.WithComments(c.Node.Before, "type "+t.className(c)+" interface"+piece{lines: list}.braces()))
		return
	}
	if c.Exposed {
		list = append(list, t.accessor(c)+"() *"+t.className(c))
		t.emit(c.File, c.Node.Start,
			fmt.Sprintf("func (%s) %s() *%s { return %s }", t.receiverOf(c), t.accessor(c), t.className(c), t.selfName(c)))
	}
	const format = "// %s is any kind of %s.\ntype %[1]s interface%[3]s"
	t.emit(c.File, c.Node.Start, fmt.Sprintf(format, t.interfaceName(c), t.className(c), piece{lines: list}.braces()))
}

func (t *Translator) emitEnum(c *types.Class, fields piece) {
	add := func(format string, args ...any) { t.emit(c.File, c.Node.Start, fmt.Sprintf(format, args...)) }
	constants := lists.Map(c.Constants(), func(f *types.Variable) string {
		if f.Ordinal == 1 {
			return documented(f, t.fieldName(f)+" "+t.className(c)+" = iota")
		}
		return documented(f, t.fieldName(f))
	})
	add("const (\n%s\n)", strings.Join(constants, "\n"))
	add("var %s = []string{%s}", t.enumNames(c), strings.Join(lists.Map(c.Constants(), func(f *types.Variable) string {
		return gocode.Quote(f.Name)
	}), ", "))
	if len(fields.lines) > 0 {
		add("var %s [%d]struct%s", t.enumTable(c), len(constants), fields.braces())
	}
	add("func (%s) name() string { return %s[%s] }", t.receiverOf(c), t.enumNames(c), t.selfName(c))
	if c.Override("toString", 0) == nil {
		add("func (%s) String() string { return %s.name() }", t.receiverOf(c), t.selfName(c))
	}
}

// emitWritable adds what package writable needs beyond write and readFields.
func (t *Translator) emitWritable(c *types.Class) {
	add := func(format string, args ...any) { t.emit(c.File, c.Node.End()-1, fmt.Sprintf(format, args...)) }
	self, read, create := t.selfName(c), c.Override("readFields", 1), c.DefaultConstructor()
	decode := ""
	switch {
	case read == nil && c.Type().Extends("ArrayWritable"):
		decode = self + ".ArrayWritable.DecodeWritable(in)"
	case read != nil && t.methodName(read) == "ReadFields":
		decode = self + ".ReadFields(in)"
	}
	if decode != "" {
		var start piece
		if create != nil && !create.Empty {
			start.lines = []string{"*" + self + " = *" + t.methodName(create) + "()"}
		}
		start.lines = append(append(start.lines, t.selfLinks(c)...), decode)
		add("// DecodeWritable starts from a new object, as Hadoop does.\nfunc (%s) DecodeWritable(in *writable.Decoder) %s",
			t.receiverOf(c), start.braces())
	}
	if t.needsClassNames {
		add("// JavaClass returns the name that the type has in files.\nfunc (*%s) JavaClass() string { return %s }",
			t.className(c), gocode.Quote(c.Full))
		if t.erased["*"+t.className(c)] != nil && c.Generic == nil {
			add("func init() { writable.Register[*%s]() }", t.className(c))
		}
	}
}

// translateMethod writes a method, or for a constructor, readies its statements.
func (t *Translator) translateMethod(m *types.Method) {
	if m.IsAbstract() {
		return
	}
	b := t.newBody(m)
	if !m.Static {
		b.self = t.selfName(m.Class)
	}
	b.errors = m.Fallible()
	if !m.IsConstructor() {
		b.result = m.Result
	}
	if m.Name == "toString" && m.Fulfils != nil {
		t.Note(m.Result.Cell, analyze.Pinned)
	}
	for _, p := range m.Params {
		b.declare(p)
	}
	if m.IsConstructor() {
		start := b.capture(func() { b.superConstructor(m) })
		t.constructors[m] = [2]piece{start, b.stmts.nested(m.Node.Get("body"))}
		return
	}
	p := b.capture(func() {
		if t.isFunction(m) && len(m.Params) == 4 && !m.Params[3].Unused {
			b.linef("%s := %s", m.Params[3].GoName, m.Params[2].GoName)
		}
		b.stmts.block(m.Node.Get("body"))
		b.stmts.finish()
	})
	head, comments := "func "+t.methodName(m)+t.signature(m), m.Node.Before
	switch {
	case t.isFunction(m):
		t.folds[m] = foldOf(m, p)
		comments = slices.Concat(m.Class.Node.Before, comments)
		head = "func " + t.methodName(m) + "(" + t.parameters([]*types.Variable{m.Params[2], m.Params[0], m.Params[1]}, false,
			true) + ") error"
	case !m.Static:
		head = "func (" + t.receiverOf(m.Class) + ") " + t.methodName(m) + t.signature(m)
	}
	t.emit(m.Class.File, m.Node.Start, gocode.WithComments(comments, head+" "+p.braces()))
}

func (t *Translator) receiverOf(c *types.Class) string {
	if c.IsEnum() {
		return t.selfName(c) + " " + t.className(c)
	}
	return t.selfName(c) + " *" + t.className(c)
}

// parameters spells a list of parameters. If blanks is set, unused ones have no name.
func (t *Translator) parameters(params []*types.Variable, variadic, blanks bool) string {
	names := lists.Map(params, func(p *types.Variable) string {
		if p.GoName == "" || blanks && p.Unused {
			return "_"
		}
		return p.GoName
	})
	return gocode.ParameterList(names, t.parameterTypes(params, variadic))
}

func (t *Translator) parameterTypes(params []*types.Variable, variadic bool) []string {
	spelled := lists.Map(params, func(p *types.Variable) string { return t.goType(p.Type) })
	if variadic {
		spelled[len(spelled)-1] = "..." + strings.TrimPrefix(spelled[len(spelled)-1], "[]")
	}
	return spelled
}

func (t *Translator) goResult(m *types.Method) string {
	if m.Fallible() {
		return "error"
	}
	return t.goType(m.Result)
}

func (t *Translator) signature(m *types.Method) string {
	result := t.goResult(m)
	return "(" + t.parameters(m.Params, m.Variadic, false) + ") " + result
}
