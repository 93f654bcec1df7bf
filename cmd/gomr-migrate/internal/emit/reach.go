package emit

import (
	"slices"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// reach notes a call of m, and has m translated in this walk.
func (t *Translator) reach(m, from *types.Method, at *syntax.Node) {
	t.Calls = append(t.Calls, analyze.Call{At: at, Caller: from, Callee: m})
	if !slices.Contains(t.CallsAt[at], m) {
		t.CallsAt[at] = append(t.CallsAt[at], m)
	}
	if !t.reached[m] {
		t.reached[m], t.Methods = true, append(t.Methods, m.Resolve())
		t.initialize(m.Class)
		if m.Fulfils != nil {
			t.members[m.Fulfils.Line] = true
		}
		if !m.Static && !t.isFunction(m) {
			t.mention(m.Class)
		}
	}
}

func (t *Translator) isFunction(m *types.Method) bool { return t.last.functions[m] || t.functions[m] }

// mention has a class declared in Go.
func (t *Translator) mention(c *types.Class) {
	if !slices.Contains(t.mentioned, c) {
		t.mentioned = append(t.mentioned, c)
		if c.Parent() != nil {
			t.mention(c.Parent())
		}
		if c.IsEnum() {
			t.create(c)
		}
		for _, f := range c.Constants() {
			t.reachField(f)
		}
	}
}

func (t *Translator) create(c *types.Class) {
	t.mention(c)
	if !c.Created {
		c.Created, t.created, t.unsettled = true, append(t.created, c), true
	}
}

// serialize readies a class for Hadoop to make, write and read.
func (b *body) serialize(c *types.Class) {
	c.Serialized = true
	if c.IsInterface() || c.Node.Has("abstract") {
		return
	}
	b.create(c)
	if m := c.DefaultConstructor(); m != nil {
		b.reach(m, b.Method, nil)
	}
	for _, name := range []string{"write", "readFields"} {
		if m := c.Override(name, 1); m != nil {
			b.reach(m, b.Method, nil)
		}
	}
}
