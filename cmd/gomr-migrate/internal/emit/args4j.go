package emit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// callOptionBean translates new CmdLineParser(bean). Each of the bean's classes gets a method that declares the options
// in its annotations.
func callOptionBean(b *body, u *use, _ string) value {
	bean := b.stable(u.args[0])
	if !bean.typ.Class.IsOwn() || len(b.family(bean.typ.Class)) > 1 {
		b.fail("the options of a %s have no translation; give the parser an object of one known class", bean.typ)
	}
	parser := b.spill(value{code: "new(args4j.Parser)", typ: types.Named("CmdLineParser"), notNull: true}, "parser")
	for c := bean.typ.Class; c != nil; c = c.Parent() {
		if !strings.Contains(c.Node.Text, "@") {
			continue
		}
		name := "declare" + gocode.UpperFirst(c.Name)
		m := b.synthesize(c, name, func() string {
			return "private void " + name + "(org.kohsuke.args4j.CmdLineParser optionParser) {" + b.optionsOf(c) + "}"
		})
		call := b.invoke(types.Candidate{Method: m}, &bean, []value{parser}, nil)
		if len(m.Node.Get("body").Kids) > 0 {
			b.line(call.code)
		}
	}
	return parser
}

// optionsOf returns the Java that declares the options of c.
func (b *body) optionsOf(c *types.Class) (source string) {
	for _, m := range c.Load().Methods {
		if a := cmp.Or(m.Node.Annotation("Option"), m.Node.Annotation("Argument")); a != nil {
			source += b.option(a, m.Resolve().Params[0].Type, "this."+m.Name+"(%s);", "")
		}
	}
	for _, f := range c.Fields {
		a := cmp.Or(f.Node.Parent.Annotation("Option"), f.Node.Parent.Annotation("Argument"))
		switch field := "this." + f.Name; {
		case a == nil:
		case f.Type.Is("List"):
			const store = "if (%s == null) %[1]s = new java.util.ArrayList<>(); %[1]s.add(%%s);"
			source += b.option(a, f.Type.Args[0], fmt.Sprintf(store, field), ".multiValued()")
		default:
			source += b.option(a, f.Type, field+" = %s;", "")
		}
	}
	return source
}

// option returns the Java that declares one option. Store is the format of what takes its value.
func (b *body) option(a *syntax.Node, t *types.Type, store, steps string) string {
	for _, key := range []string{"handler", "depends", "forbids", "multiValued"} {
		if a.Element(key) != nil && (key != "multiValued" || steps == "") {
			b.fail("the %s of the option on line %d has no translation", key, a.Line)
		}
	}
	element := func(key, def string) string { return cmp.Or(a.Element(key).Source(), def) }
	start := ".argument(" + element("index", "0") + ")"
	if strings.HasSuffix(a.Name(), "Option") {
		aliases := strings.Trim(element("aliases", ""), "{} \t\n,")
		start = ".option(" + strings.TrimSuffix(element("name", "")+", "+aliases, ", ") + ")"
	}
	for _, key := range []string{"required", "help"} {
		if a.Element(key) != nil {
			steps += "." + key + "(" + element(key, "") + ")"
		}
	}
	steps += ".describe(" + element("metaVar", `""`) + ", " + element("usage", `""`) + ")"
	taker, given := "takes"+t.Boxed().Class.Name+"(", "optionValue"
	switch {
	case t.Class.IsEnum():
		names := lists.Map(t.Class.Constants(), func(f *types.Variable) string { return `"` + f.Name + `"` })
		taker, given = "takesChoice(new String[] {"+strings.Join(names, ", ")+"}, ", javaType(t)+".valueOf(optionValue)"
	case t.Is("File"):
		taker, given = "takesString(", "new java.io.File(optionValue)"
	case !t.Boxed().Is("String", "Integer", "Long", "Float", "Double") &&
		(!t.Boxed().Is("Boolean") || strings.HasPrefix(start, ".argument")):
		b.fail("the option on line %d is a %s, which has no translation; take a String", a.Line, t)
	}
	source := "optionParser" + start + steps + "." + taker + "optionValue -> { " + fmt.Sprintf(store, given) + " });"
	return strings.ReplaceAll(source, "\n", " ")
}
