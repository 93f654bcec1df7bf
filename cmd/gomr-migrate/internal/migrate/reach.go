package migrate

import "slices"

// reach notes a call of m, and has m translated in this pass.
func (t *translator) reach(m, from *method, at *node) {
	t.calls = append(t.calls, call{at, from, m})
	if !slices.Contains(t.callsAt[at], m) {
		t.callsAt[at] = append(t.callsAt[at], m)
	}
	if !t.reached[m] {
		t.reached[m], t.methods = true, append(t.methods, m.resolve())
		t.initialize(m.class)
		if !m.static && !t.isFunction(m) {
			t.mention(m.class)
		}
	}
}

func (t *translator) isFunction(m *method) bool { return t.functionsBefore[m] || t.functions[m] }

// mention has a class declared in Go.
func (t *translator) mention(c *class) {
	if !slices.Contains(t.mentioned, c) {
		t.mentioned = append(t.mentioned, c)
		if c.parent() != nil {
			t.mention(c.parent())
		}
		if c.isEnum() {
			t.create(c)
		}
		for _, f := range c.constants() {
			t.reachField(f)
		}
	}
}

func (t *translator) create(c *class) {
	t.mention(c)
	if !c.created {
		c.created, t.created, t.unsettled = true, append(t.created, c), true
	}
}

// serialize readies a class for Hadoop to make, write and read.
func (b *body) serialize(c *class) {
	c.serialized = true
	if c.isInterface() || c.node.Has("abstract") {
		return
	}
	b.create(c)
	if m := c.defaultConstructor(); m != nil {
		b.reach(m, b.method, nil)
	}
	for _, name := range []string{"write", "readFields"} {
		if m := c.override(name, 1); m != nil {
			b.reach(m, b.method, nil)
		}
	}
}

// reachable returns the methods that the roots call, directly or not.
func (t *translator) reachable(calls []call, roots ...*method) map[*method]bool {
	callees := map[*method][]*method{}
	for _, c := range calls {
		callees[c.caller] = append(callees[c.caller], c.callee)
	}
	found := map[*method]bool{}
	for len(roots) > 0 {
		m := roots[0]
		roots = roots[1:]
		if !found[m] {
			found[m], roots = true, append(roots, callees[m]...)
		}
	}
	return found
}

// firstIn returns the earliest of the places that lie in one of the methods, or nil.
func firstIn(places map[*method]*node, methods map[*method]bool) (first *node) {
	for m, n := range places {
		if methods[m] && m != m.class.static &&
			(first == nil || n.File < first.File || n.File == first.File && n.Start < first.Start) {
			first = n
		}
	}
	return first
}
