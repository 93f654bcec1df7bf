//go:build cgo

package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// An edit replaces some bytes of a file.
type edit struct {
	start, end int
	text       string
}

// expand returns a file's text with its records and enums in plainer Java. Every line keeps its number.
func expand(root *Node, text string) string {
	var edits []edit
	for n := range root.Walk() {
		if n.Is("record_declaration") {
			edits = append(edits, recordEdits(n)...)
		} else if n.Is("enum_declaration") {
			edits = append(edits, enumEdits(n)...)
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return b.start - a.start })
	for _, e := range edits {
		lines := strings.Repeat("\n", strings.Count(text[e.start:e.end], "\n"))
		text = text[:e.start] + strings.ReplaceAll(e.text, "\n", " ") + lines + text[e.end:]
	}
	return text
}

// A component is one of a record's fields.
type component struct{ typ, name string }

func (c component) isPrimitive() bool {
	return slices.Contains(strings.Fields("boolean byte short char int long float double"), c.typ)
}

func (c component) equality() string {
	switch {
	case c.typ == "float" || c.typ == "double":
		return fmt.Sprintf("Double.compare(this.%s, that.%[1]s) == 0", c.name)
	case c.isPrimitive():
		return fmt.Sprintf("this.%s == that.%[1]s", c.name)
	}
	return fmt.Sprintf("java.util.Objects.equals(this.%s, that.%[1]s)", c.name)
}

func recordEdits(n *Node) []edit {
	name, body := n.Name(), n.Get("body")
	var components []component
	var params []string
	var fields, assignments string
	for _, p := range n.Get("parameters").Kids {
		if !p.Is("formal_parameter") {
			return nil // variable arity stays a record, and is marked
		}
		c := component{p.Get("type").Text, p.Name()}
		components, params = append(components, c), append(params, c.typ+" "+c.name)
		fields += fmt.Sprintf("private final %s %s; ", c.typ, c.name)
		assignments += fmt.Sprintf("this.%s = %[1]s; ", c.name)
	}
	constructor := name + "(" + strings.Join(params, ", ") + ") "
	head := "static final class " + name + n.Get("type_parameters").Source() + " " + n.Get("interfaces").Source()
	members := recordMethods(n, components)
	var edits []edit
	if compact := body.Get("compact_constructor_declaration"); compact != nil {
		end := compact.End() - 1
		edits = []edit{{compact.Start, compact.Get("body").Start, constructor}, {end, end, assignments}}
	} else if !declaresCanonical(n, components) {
		members = constructor + "{ " + assignments + "} " + members
	}
	return append(edits, edit{n.Start, body.Start + 1, head + " { " + fields + members})
}

func declaresCanonical(record *Node, components []component) bool {
	return slices.ContainsFunc(record.Get("body").All("constructor_declaration"), func(m *Node) bool {
		return slices.EqualFunc(m.Get("parameters").Kids, components, func(p *Node, c component) bool {
			return p.Get("type").Source() == c.typ
		})
	})
}

// recordMethods returns the methods that a record has without declaring them.
func recordMethods(record *Node, components []component) (methods string) {
	add := func(name string, arity int, format string, args ...any) {
		declared := slices.ContainsFunc(record.Get("body").All("method_declaration"), func(m *Node) bool {
			return m.Name() == name && len(m.Get("parameters").Kids) == arity
		})
		if !declared {
			methods += fmt.Sprintf(format, args...)
		}
	}
	equal, hash := "true", "0"
	var shown []string
	for _, c := range components {
		add(c.name, 0, "public %s %s() { return %[2]s; } ", c.typ, c.name)
		equal += " && " + c.equality()
		hash = fmt.Sprintf("(%s) * 31 + java.util.Objects.hashCode(%s)", hash, c.name)
		shown = append(shown, fmt.Sprintf(`%s=" + %[1]s + "`, c.name))
	}
	const equals = "public boolean equals(Object other) { if (!(other instanceof %s)) return false; " +
		"%[1]s that = (%[1]s) other; return %s; } "
	add("equals", 1, equals, record.Name(), equal)
	add("hashCode", 0, "public int hashCode() { return %s; } ", strings.Replace(hash, "(0) * 31 + ", "", 1))
	add("toString", 0, `public String toString() { return "%s[%s]"; } `, record.Name(), strings.Join(shown, ", "))
	return methods
}
