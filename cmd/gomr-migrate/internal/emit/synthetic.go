package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// What a compiler or reflection does for a Java program is written out here as plain Java, and translated like the
// rest. So the analyses see it too.

// parseMember parses the declaration of a member, as if it stood at a line and a byte of a file.
func (b *body) parseMember(source, file string, line, start int) *syntax.Node {
	const head = "class C {"
	padding := strings.Repeat("\n", line-1) + strings.Repeat(" ", max(0, start-line+1-len(head)))
	root, err := syntax.Parse(file, []byte(head+padding+source+"}"))
	if err != nil || root.First("ERROR") != nil {
		b.fail("the translator failed here; it wrote %s", source)
	}
	n := root.Kid(0).Get("body").Kid(0)
	n.Spaced = false
	return n
}

// synthesize returns the method of c with a name. If there is none yet, source gives its declaration.
func (b *body) synthesize(c *types.Class, name string, source func() string) *types.Method {
	if i := slices.IndexFunc(c.Load().Methods, func(m *types.Method) bool { return m.Name == name }); i >= 0 {
		return c.Methods[i].Resolve()
	}
	return c.AddMethod(b.parseMember(source(), c.Node.File, c.Node.Line, c.Node.End()-1)).Resolve()
}

// javaType spells t so that it means the same in any file.
func javaType(t *types.Type) string {
	switch {
	case t.Is("Array"):
		return javaType(t.Args[0]) + "[]"
	case t.IsPrimitive():
		return t.String()
	}
	name := strings.ReplaceAll(t.Class.Full, "$", ".")
	if len(t.Args) == 0 {
		return name
	}
	return name + "<" + strings.Join(lists.Map(t.Args, javaType), ", ") + ">"
}

// namedClass translates new T(...) { ... } as a class of its own, which keeps the locals that it uses in fields.
func (b *body) namedClass(n *syntax.Node, base *types.Type) value {
	args := b.operands(n.Args()...)
	captured := b.capturedLocals(n.Get("class_body"))
	if b.spelled[n] == nil {
		taken := func(name string) bool { return b.Class.Nested[name] != nil }
		name := gocode.Unique("Anonymous"+base.Class.JavaName(), taken)
		source := b.anonymousSource(n, name, base, args, captured)
		b.spelled[n] = b.Class.AddClass(b.parseMember(source, n.File, n.Get("class_body").Line, n.Start)).Type()
	}
	for _, use := range captured {
		args = append(args, b.expr(use, nil))
	}
	return b.construct(b.selectConstructor(b.spelled[n], args).Method, args)
}

// isAnonymous reports whether c is a class that namedClass wrote.
func (t *Translator) isAnonymous(c *types.Class) bool {
	for _, spelled := range t.spelled {
		if spelled != nil && spelled.Class == c {
			return true
		}
	}
	return false
}

// localClass translates a statement that declares a class, which becomes one like any other.
func (b *body) localClass(n *syntax.Node) {
	namesakes := 0
	for other := range b.Method.Node.Walk() {
		namesakes += countTrue(syntax.IsClassDeclaration(other) && other.Name() == n.Name())
	}
	usesLocal := slices.ContainsFunc(b.locals, func(v *types.Variable) bool {
		return slices.ContainsFunc(syntax.Uses(n, v.Name), func(use *syntax.Node) bool { return !isDeclaredFor(use, n) })
	})
	if usesLocal || namesakes > 1 || len(syntax.TypeParameters(b.Method.Node)) > 0 {
		b.fail("the local class %s depends on its method, which is not supported; move it out", n.Name())
	}
	b.Method.DeclareLocal(n)
}

// isDeclaredFor reports whether a name that is used in a class stands for a variable of that class's own.
func isDeclaredFor(use, class *syntax.Node) bool {
	declares := func(n *syntax.Node) bool {
		return slices.ContainsFunc(slices.Concat(n.All("declarator"), n.Get("parameters").Children()),
			func(d *syntax.Node) bool { return d.Name() == syntax.NameOf(use) })
	}
	for n := use; n != class; n = n.Parent {
		earlier := n.Parent.Kids[:slices.Index(n.Parent.Kids, n)]
		if n.Parent.Is("class_body") {
			earlier = n.Parent.Kids
		}
		if declares(n) || n.Is("enhanced_for_statement") && n.Name() == use.Text ||
			slices.ContainsFunc(earlier, func(s *syntax.Node) bool { return s.Get("parameters") == nil && declares(s) }) {
			return true
		}
	}
	return false
}

// capturedLocals returns a use of each local that the body of a class names.
func (b *body) capturedLocals(class *syntax.Node) (uses []*syntax.Node) {
	for _, v := range b.locals {
		found := slices.DeleteFunc(syntax.Uses(class, v.Name), func(use *syntax.Node) bool {
			return !use.Is("identifier") || isDeclaredFor(use, class)
		})
		if len(found) == 0 {
			continue
		}
		outsideMethods := func(n *syntax.Node) bool { return !class.Contains(n.Enclosing("method_declaration")) }
		if slices.ContainsFunc(found, outsideMethods) {
			b.fail("an anonymous class may use the local %s only in its methods; give the class a name", v.Name)
		}
		uses = append(uses, found[0])
	}
	return uses
}

func (b *body) anonymousSource(
	n *syntax.Node, name string, base *types.Type, args []value, captured []*syntax.Node,
) string {
	var params, passed []string
	for i, arg := range args {
		passed = append(passed, fmt.Sprint("arg", i))
		params = append(params, javaType(arg.typ)+" "+passed[i])
	}
	fields, stores := "", ""
	for _, use := range captured {
		if base.Class.Field(use.Text) != nil {
			b.fail("%s is both a local and an inherited field; give the class a name", use.Text)
		}
		v := b.locals[slices.IndexFunc(b.locals, func(v *types.Variable) bool { return v.Name == use.Text })]
		spelled := javaType(v.Type)
		if declared := v.Node.Get("type"); declared != nil {
			spelled = declared.Text
		}
		params = append(params, syntax.Compact(spelled)+" "+use.Text)
		fields += "private final " + params[len(params)-1] + "; "
		stores += fmt.Sprintf("this.%s = %[1]s; ", use.Text)
	}
	modifier, relation := "", "extends"
	if b.self == "" {
		modifier = "static "
	}
	if base.Class.IsInterface() || base.Class.InLibrary() && base.Class.Entries["new"] == nil {
		relation = "implements"
	} else {
		stores = "super(" + strings.Join(passed, ", ") + "); " + stores
	}
	return fmt.Sprintf("%sclass %s %s %s { %s%[2]s(%[6]s) { %s} %s", modifier, name, relation,
		strings.Join(strings.Fields(n.Get("type").Text), " "), fields, strings.Join(params, ", "), stores,
		strings.TrimPrefix(n.Get("class_body").Text, "{"))
}

// asIterator returns one of the program's iterators as the library's.
func (b *body) asIterator(v value, to *types.Type) value {
	if b.removes {
		b.fail("the program's own %s cannot stand in for an Iterator where one is asked to remove", v.typ)
	}
	v = b.stable(v)
	call := func(name string, result *types.Type) string {
		return b.function(nil, result, func([]value) value { return b.send(v, name) })
	}
	element := to.As(types.Library("Iterator")).Args[0]
	v.code = "java.NewIterator(" + call("hasNext", types.Named("boolean")) + ", " + call("next", element) + ")"
	return v
}

// ownElements is elements for one of the program's own Iterables.
func (b statementWriter) ownElements(v value) (code string, indexed bool, element *types.Type) {
	it := b.send(v, "iterator")
	as := it.typ.As(types.Library("Iterator"))
	if as == nil {
		b.fail("a loop over %s is not supported", v.typ)
	}
	return gocode.Paren(b.convert(it, as.Bare()).code) + ".All()", false, as.Arg(0)
}
