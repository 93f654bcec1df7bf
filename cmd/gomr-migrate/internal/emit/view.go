package emit

import (
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
)

func callView(b *body, u *use, code string) value {
	source := b.at.Get("object")
	for source.Calls(analyze.ViewMethods...) {
		source = source.Get("object")
	}
	if !b.facts.IsEmpty() && !b.replaces(source) && !b.facts.OnlyRead(b.at, source, 0) {
		b.fail("the view %s has a translation only where neither it nor its collection changes while it is in use; copy it",
			u.Name)
	}
	return b.templates.expand(u, code)
}

// replaces reports whether the present view is all that is left of its collection.
func (b *body) replaces(source *syntax.Node) bool {
	v := b.Variables[source]
	if syntax.Operator(b.at.Parent) == "=" && b.at.Parent.Kid(0).Text == source.Source() ||
		source.Is("object_creation_expression") {
		return true
	}
	return v != nil && v.Class == nil && v.Node.Get("value").Is("object_creation_expression") &&
		analyze.IsLastUse(source, v.Type.Cell)
}

// callIterator translates a list's iterator, which needs the list's address if that may change while it is in use.
func callIterator(b *body, u *use, _ string) value {
	switch v := u.receiver; {
	case b.removes:
		return b.templates.expand(u, b.iterateFunction(*v)+"($&)")
	case v.place || v.pointer:
		return b.templates.expand(u, b.iterateFunction(*v)+"(${address})")
	}
	return b.templates.expand(u, "java.Iterate(new($0))")
}

// callLooped translates a view as a copy, which will do for a loop that goes through it.
func callLooped(b *body, u *use, code string) value {
	if !b.at.Parent.Is("enhanced_for_statement") || b.at.Parent.Find(func(n *syntax.Node) bool {
		return n.Calls("setValue")
	}) != nil {
		b.fail("%s.%s has a translation only for a loop that reads it", u.Class.JavaName(), u.Name)
	}
	return b.templates.expand(u, code)
}
