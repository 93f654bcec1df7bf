package migrate

import "slices"

// Java's views, such as subList and headMap, become copies. That is exact as long as
// neither the view nor its collection changes while the view is in use; this file
// makes sure of it.

var (
	collectionChanges = []string{
		"add", "addAll", "addFirst", "addLast", "offer", "push",
		"put", "putAll", "putIfAbsent", "merge", "compute", "computeIfAbsent", "computeIfPresent",
		"clear", "remove", "removeAll", "removeIf", "removeFirst", "removeLast", "retainAll",
		"pop", "poll", "pollFirst", "pollLast", "pollFirstEntry", "pollLastEntry",
	}
	viewMethods = []string{
		"keySet", "navigableKeySet", "values", "entrySet", "subList", "subMap", "headMap", "tailMap", "headSet", "tailSet",
		"descendingMap", "descendingSet", "descendingKeySet", "iterator", "descendingIterator",
	}
)

func (b *body) view(u *use, code string) value {
	source := b.at.Get("object")
	for source.Calls(viewMethods...) {
		source = source.Get("object")
	}
	if b.entriesBefore != nil && !b.replaces(source) && !b.onlyRead(b.at, source, 0) {
		b.fail("the view %s has a translation only where neither it nor its collection changes while it is in use; copy it",
			u.name)
	}
	return b.expand(u, code)
}

// replaces reports whether the present view is all that is left of its collection.
func (b *body) replaces(source *node) bool {
	v := b.variables[source]
	if operator(b.at.Parent) == "=" && b.at.Parent.Kid(0).Text == source.Source() ||
		source.Is("object_creation_expression") {
		return true
	}
	return v != nil && v.class == nil && v.node.Get("value").Is("object_creation_expression") &&
		isLastUse(source, v.typ.cell)
}

// onlyRead reports whether all that happens to the view n is that it is read, and
// before its source can change.
func (b *body) onlyRead(n, source *node, depth int) bool {
	p := n.Parent
	all := func(scope *node, name string) bool {
		return depth < maxCalls && !slices.ContainsFunc(uses(scope, name), func(use *node) bool {
			return isRead(use) && !b.onlyRead(use, source, depth+1)
		})
	}
	switch {
	case n.Field == "object" && p.Calls(viewMethods...):
		return b.onlyRead(p, source, depth)
	case n.Field == "object":
		return !p.Calls(collectionChanges...) && (!p.Calls("next") || !setsEntries(p.Enclosing("method_declaration")))
	case p.Is("enhanced_for_statement"):
		return !setsEntries(p)
	case p.Is("argument_list") && b.targetsBefore[p.Parent] != nil && b.entriesBefore[p.Parent] == nil:
		m := b.targetsBefore[p.Parent]
		return !m.variadic && !b.changesSource(p.Parent, source) &&
			all(m.node.Get("body"), m.params[slices.Index(p.Kids, n)].name)
	case p.Is("argument_list"):
		return !p.Parent.Calls("add", "put", "offer", "push")
	case p.Is("variable_declarator") && p.Parent.Is("local_variable_declaration"):
		scope := p.Parent.Parent
		end := p.End()
		for _, use := range uses(scope, p.Name()) {
			for use.Parent != scope { // a loop may come back to it
				use = use.Parent
			}
			end = max(end, use.End())
		}
		return all(scope, p.Name()) && scope.Find(func(m *node) bool {
			return m.Start > p.End() && m.Start < end && b.changesSource(m, source)
		}) == nil
	}
	return p.Is("binary_expression")
}

func setsEntries(n *node) bool {
	return n.Find(func(m *node) bool { return m.Calls("setValue") }) != nil
}

// changesSource reports whether the expression n may change the collection that source names.
func (b *body) changesSource(n, source *node) bool {
	if n.Calls(collectionChanges...) && n.Get("object").Source() == source.Source() {
		return true
	}
	m, f := b.targetsBefore[n], b.variables[source]
	return m != nil && (m.mutates && slices.ContainsFunc(n.Args(), func(arg *node) bool {
		return arg.Text == source.Source()
	}) ||
		f != nil && f.class != nil && firstIn(f.before.writes, b.reachable(b.callsBefore, m)) != nil)
}

// iterator translates a list's, which needs the list's address if it may remove.
func (b *body) iterator(u *use, _ string) value {
	if b.removes {
		return b.expand(u, "java.Iterate($&)")
	}
	return b.expand(u, "java.Iterate(new($0))")
}

// checkUnchanged fails if a statement changes the length of a list that a loop around it
// goes through, and the loop goes on. Java mostly throws then, and a range loop cannot.
func (b *body) checkUnchanged(list value) {
	for _, f := range b.frames {
		if !f.node.Is("enhanced_for_statement") || f.node.Get("value").Text != list.node.Source() ||
			!b.at.Calls(collectionChanges...) {
			continue
		}
		last := b.at.Enclosing("block").Kid(-1)
		if !f.node.Contains(last) || !jumps(last) || last.Is("continue_statement") {
			b.fail("%s is changed in a loop over it, which mostly throws in Java; use an Iterator or removeIf", list.node.Text)
		}
	}
}
