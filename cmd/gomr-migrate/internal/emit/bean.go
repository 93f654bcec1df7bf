package emit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// A property is a member of the JSON object for a class.
type property struct {
	implicit string // the name that its field or accessor gives it
	name     string // as a Java literal
	field    *types.Variable
	getter   *types.Method
	setter   *types.Method
	visible  bool // its field is public or annotated
	renamed  bool
	ignored  bool
}

// read returns the Java for the property of the object v, and its type, which is nil if it has none.
func (p *property) read() (string, *types.Type) {
	switch {
	case p.getter != nil:
		return "v." + p.getter.Name + "()", p.getter.Result
	case p.visible:
		return "v." + p.field.Name, p.field.Type
	}
	return "", nil
}

// lineage returns c and the classes that it extends. It fails unless the library would bind them by its plain rules.
func (b *body) lineage(c *types.Class, known ...string) (classes []*types.Class) {
	b.requireKnown(c.Type())
	if c.IsInner() || c.IsInterface() || c.IsEnum() || c.Generic != nil || hasSubclass(c) ||
		c.Type().Extends("Iterable", "Iterator", "Map") {
		b.fail("binding JSON to %s has no translation: it must be a plain static class that none extends", c.Name)
	}
	for own := c; own != nil; own = own.Parent() {
		if own.Base() != nil {
			b.fail("binding JSON to %s has no translation, for it extends %s", c.Name, own.Base())
		}
		for _, n := range append(own.Body(), own.Node) {
			for _, a := range n.Annotations {
				name := a.Name()[strings.LastIndexByte(a.Name(), '.')+1:]
				if (strings.HasPrefix(name, "Json") || name == "SerializedName") && !isPlain(a, name, known) {
					b.fail("%s on line %d has no translation", syntax.Compact(a.Text), a.Line)
				}
			}
		}
		classes = append(classes, own)
	}
	return classes
}

// isPlain reports whether an annotation is one of those known, in its simplest form.
func isPlain(a *syntax.Node, name string, known []string) bool {
	switch {
	case !slices.Contains(known, name) || len(a.Args()) > 1:
		return false
	case name == "JsonIgnoreProperties":
		return a.Element("ignoreUnknown").Is("true")
	}
	return len(a.Args()) == 0 || a.Element("value").Is("string_literal") && a.Element("value").Text != `""`
}

// gsonProperties returns the fields that Gson binds, those of the class itself first.
func (b *body) gsonProperties(c *types.Class) (list []*property) {
	for _, own := range b.lineage(c, "SerializedName") {
		for _, f := range own.Load().Fields {
			if f.Static || f.Node.Parent.Has("transient") {
				continue
			}
			name := cmp.Or(f.Node.Parent.Annotation("SerializedName").Element("value").Source(), `"`+f.Name+`"`)
			if slices.ContainsFunc(list, func(p *property) bool { return p.name == name || p.field.Name == f.Name }) {
				b.fail("%s has two fields named %s", c.Name, name)
			}
			list = append(list, &property{name: name, field: f, visible: true})
		}
	}
	return list
}

var accessorName = regexp.MustCompile(`^(get|is|set)([A-Z]*)(.*)`)

// jacksonProperties returns the properties that Jackson finds, in its order: those of fields, from the superclass down,
// then those that have only methods, and last those that an annotation names.
func (b *body) jacksonProperties(c *types.Class) []*property {
	var all propertyList
	classes := b.lineage(c, "JsonProperty", "JsonIgnore", "JsonIgnoreProperties")
	for _, own := range slices.Backward(classes) {
		for _, f := range own.Load().Fields {
			if n := f.Node.Parent; !f.Static && (!n.Has("transient") || n.Annotations != nil) {
				p := all.annotated(f.Name, n)
				p.field, p.visible = f, n.Has("public") || n.Annotation("JsonProperty") != nil
			}
		}
	}
	for _, own := range classes {
		for _, m := range own.Methods {
			b.addAccessor(&all, m)
		}
	}
	all = slices.DeleteFunc(all, func(p *property) bool { return !p.visible && p.getter == nil && p.setter == nil })
	slices.SortStableFunc(all, func(p, q *property) int { return countTrue(p.renamed) - countTrue(q.renamed) })
	for i, p := range all {
		if slices.ContainsFunc(all[:i], func(q *property) bool { return q.name == p.name }) {
			b.fail("%s has two properties named %s", c.Name, p.name)
		}
	}
	return all
}

func (b *body) addAccessor(all *propertyList, m *types.Method) {
	parts, named := accessorName.FindStringSubmatch(m.Name), m.Node.Annotation("JsonProperty") != nil
	if parts == nil || m.Static || parts[1] == m.Name {
		if named {
			b.fail("@JsonProperty on %s has no translation; put it on a field, a getter or a setter", m.Name)
		}
		return
	}
	m.Resolve()
	name := strings.ToLower(parts[2]) + parts[3]
	switch gets := parts[1] == "get" && !m.Result.Is("void") || parts[1] == "is" && m.Result.Boxed().Is("Boolean"); {
	case gets && len(m.Params) == 0 && (m.Node.Has("public") || named):
		p := all.annotated(name, m.Node)
		p.getter = cmp.Or(p.getter, m)
	case parts[1] == "set" && len(m.Params) == 1:
		p := all.annotated(name, m.Node)
		if p.setter != nil && p.setter.Root() != m.Root() {
			b.fail("%s has several setters named %s, which has no translation", m.Class.Name, m.Name)
		}
		p.setter = cmp.Or(p.setter, m)
	}
}

type propertyList []*property

// annotated returns the property of a name, which it adds if need be, with what a declaration says of it.
func (list *propertyList) annotated(name string, declaration *syntax.Node) *property {
	i := slices.IndexFunc(*list, func(p *property) bool { return p.implicit == name })
	if i < 0 {
		i, *list = len(*list), append(*list, &property{implicit: name, name: `"` + name + `"`})
	}
	p := (*list)[i]
	if given := declaration.Annotation("JsonProperty").Element("value"); given != nil {
		p.name, p.renamed = given.Text, true
	}
	p.ignored = p.ignored || declaration.Annotation("JsonIgnore") != nil
	return p
}
