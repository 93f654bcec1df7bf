package analyze

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

// Java's views, such as subList and headMap, become copies. That is exact as long as
// neither the view nor its collection changes while the view is in use; this file
// makes sure of it.

var (
	CollectionChanges = []string{
		"add", "addAll", "addFirst", "addLast", "offer", "push",
		"put", "putAll", "putIfAbsent", "merge", "compute", "computeIfAbsent", "computeIfPresent",
		"clear", "remove", "removeAll", "removeIf", "removeFirst", "removeLast", "retainAll",
		"pop", "poll", "pollFirst", "pollLast", "pollFirstEntry", "pollLastEntry",
	}
	ViewMethods = []string{
		"keySet", "navigableKeySet", "values", "entrySet", "subList", "subMap", "headMap", "tailMap", "headSet", "tailSet",
		"descendingMap", "descendingSet", "descendingKeySet", "iterator", "descendingIterator",
	}
)

// OnlyRead reports whether all that happens to the view n is that it is read, and
// before its source can change.
func (u *Usage) OnlyRead(n, source *syntax.Node, depth int) bool {
	p := n.Parent
	all := func(scope *syntax.Node, name string) bool {
		return depth < maxCalls && !slices.ContainsFunc(syntax.Uses(scope, name), func(use *syntax.Node) bool {
			return syntax.IsRead(use) && !u.OnlyRead(use, source, depth+1)
		})
	}
	switch {
	case n.Field == "object" && p.Calls(ViewMethods...):
		return u.OnlyRead(p, source, depth)
	case n.Field == "object":
		return !p.Calls(CollectionChanges...) && (!p.Calls("next") || !setsEntries(p.Enclosing("method_declaration")))
	case p.Is("enhanced_for_statement"):
		return !setsEntries(p)
	case p.Is("argument_list") && u.Targets[p.Parent] != nil && u.Entries[p.Parent] == nil:
		m := u.Targets[p.Parent]
		return !m.Variadic && !u.changesSource(p.Parent, source) &&
			all(m.Node.Get("body"), m.Params[slices.Index(p.Kids, n)].Name)
	case p.Is("argument_list"):
		return !p.Parent.Calls("add", "put", "offer", "push")
	case p.Is("variable_declarator") && p.Parent.Is("local_variable_declaration"):
		scope := p.Parent.Parent
		end := p.End()
		for _, use := range syntax.Uses(scope, p.Name()) {
			for use.Parent != scope { // a loop may come back to it
				use = use.Parent
			}
			end = max(end, use.End())
		}
		return all(scope, p.Name()) && scope.Find(func(m *syntax.Node) bool {
			return m.Start > p.End() && m.Start < end && u.changesSource(m, source)
		}) == nil
	}
	return p.Is("binary_expression")
}

func setsEntries(n *syntax.Node) bool {
	return n.Find(func(m *syntax.Node) bool { return m.Calls("setValue") }) != nil
}

// changesSource reports whether the expression n may change the collection that source names.
func (u *Usage) changesSource(n, source *syntax.Node) bool {
	if n.Calls(CollectionChanges...) && n.Get("object").Source() == source.Source() {
		return true
	}
	m, f := u.Targets[n], u.Variables[source]
	return m != nil && (m.Mutates && slices.ContainsFunc(n.Args(), func(arg *syntax.Node) bool {
		return arg.Text == source.Source()
	}) ||
		f != nil && f.Class != nil && FirstIn(f.Before.Writes, Reachable(u.Calls, m)) != nil)
}
