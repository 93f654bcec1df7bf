package migrate

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// global returns the package-level name of something, which stays the same in every
// pass. If want is taken, it tries it after prefix, and then with a number.
func (t *translator) global(key any, want, prefix string) string {
	if t.globals[key] == "" {
		want = identifier(want)
		name := want
		if (t.taken[name] || isReserved(name)) && prefix != "" || name == "Output" {
			want = identifier(prefix) + upperFirst(want)
		}
		name = unique(want, func(name string) bool { return t.taken[name] || isReserved(name) })
		t.globals[key], t.taken[name] = name, true
	}
	return t.globals[key]
}

func unique(want string, taken func(string) bool) string {
	name := want
	for i := 2; taken(name); i++ {
		name = want + strconv.Itoa(i)
	}
	return name
}

func (t *translator) className(c *class) string {
	name := c.name
	if c.generic != nil && len(c.generic.instances) > 1 {
		name += strings.ReplaceAll(identifier(c.instanceKey), "_", "")
	}
	return t.global(c, name, cmp.Or(c.outer, new(class)).name)
}

func (t *translator) interfaceName(c *class) string {
	return t.global([2]any{c, "any"}, "Any"+t.className(c), "")
}
func (t *translator) accessor(c *class) string { return "as" + upperFirst(t.className(c)) }
func (t *translator) enumNames(c *class) string {
	return t.global([2]any{c, "names"}, lowerFirst(c.name)+"Names", "")
}
func (t *translator) enumTable(c *class) string {
	return t.global([2]any{c, "fields"}, lowerFirst(c.name)+"Fields", "")
}

func (t *translator) selfField(c *class) string {
	if c.parent() == nil {
		return "self"
	}
	return "self" + upperFirst(t.className(c))
}

// member returns an unused name for a field or method. The classes of one hierarchy
// share their names.
func (c *class) member(want ...string) string {
	for c.parent() != nil {
		c = c.parent()
	}
	taken := func(name string) bool {
		return c.members[name] || token.IsKeyword(name) || name == "self" || name == "outer" || name == "_" ||
			c.isEnum() && name == "name" ||
			slices.Contains([]string{"String", "HashCode", "Compare", "JavaClass", "SortKey", "Run"}, name)
	}
	name := unique(identifier(want[max(0, slices.IndexFunc(want, func(name string) bool {
		return !taken(identifier(name))
	}))]), taken)
	c.members[name] = true
	return name
}

func (t *translator) fieldName(f *variable) string {
	if f.static || f.shared || f.constant != nil {
		return t.global(f, f.name, lowerFirst(f.class.name))
	}
	if f.goName == "" {
		want := []string{f.name, f.name + "Value"}
		if slices.ContainsFunc(f.class.methods, func(m *method) bool { return m.name == f.name }) {
			want = want[1:]
		}
		f.goName = f.class.member(want...)
	}
	return f.goName
}

// overload returns what tells a method from others of its name.
func overload(m *method) string {
	return strings.Join(apply(m.params, func(p *variable) string {
		return upperFirst(strings.NewReplacer("[]", "s").Replace(strings.SplitN(p.typ.String(), "<", 2)[0]))
	}), "")
}

func (t *translator) initName(m *method) string {
	if m.goName == "" {
		m.goName = m.class.member("init"+upperFirst(m.class.name), "init"+upperFirst(m.class.name)+overload(m))
	}
	return m.goName
}

func (t *translator) methodName(m *method) string {
	c := m.class
	switch {
	case m.isConstructor() && len(m.params) == 0 && slices.ContainsFunc(c.methods, func(o *method) bool {
		return o != m && o.isConstructor()
	}):
		return t.global(m, "newEmpty"+upperFirst(t.className(c)), "")
	case m.isConstructor() && t.taken["new"+upperFirst(t.className(c))]:
		return t.global(m, "new"+upperFirst(t.className(c))+"From"+overload(m), "")
	case m.isConstructor():
		return t.global(m, "new"+upperFirst(t.className(c)), "")
	case t.isFunction(m):
		return t.global(m, lowerFirst(c.name), lowerFirst(cmp.Or(c.outer, &class{name: "the"}).name))
	case m.static:
		return t.global(m, m.name, lowerFirst(c.name))
	}
	root := m.root()
	if e := root.fulfils; e != nil {
		switch fixed := map[string]string{
			"toString": "String",
			"hashCode": "HashCode",
			"map":      "Map",
			"reduce":   "Reduce",
		}[e.name]; {
		case e.goName() != "" || fixed != "":
			return cmp.Or(e.goName(), fixed)
		case e.name == "compareTo" && (root.params[0].typ.class == root.class || root.params[0].typ.is("Object")):
			return "Compare"
		case e.name == "write":
			return "EncodeWritable"
		case e.name == "readFields" && root.class.parent() == nil && len(t.family(root.class)) == 1 &&
			root.class.base() == nil &&
			(root.class.defaultConstructor() == nil || root.class.defaultConstructor().empty):
			return "DecodeWritable"
		case e.name == "readFields":
			return "ReadFields"
		}
	}
	if root.goName == "" {
		root.goName = root.name
		if token.IsKeyword(root.name) {
			root.goName = upperFirst(root.name)
		}
		if !root.class.isInterface() || slices.ContainsFunc(root.class.methods, func(o *method) bool {
			return o != root && o.goName == root.goName
		}) {
			root.goName = root.class.member(root.goName, root.goName+overload(root))
		}
	}
	return root.goName
}

func (t *translator) selfName(c *class) string {
	if t.selves[c] == "" {
		t.selves[c] = t.localName(strings.ToLower(string([]rune(identifier(c.name))[:1])), nil)
	}
	return t.selves[c]
}

func (t *translator) instanceField(f *variable) string {
	if f.class.isEnum() {
		return t.enumTable(f.class) + "[" + t.selfName(f.class) + "]." + t.fieldName(f)
	}
	return t.selfName(f.class) + "." + t.fieldName(f)
}
