package emit

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// global returns the package-level name of something, which stays the same in every
// pass. If want is taken, it tries it after prefix, and then with a number.
func (t *Translator) global(key any, want, prefix string) string {
	if t.globals[key] == "" {
		want = gocode.Identifier(want)
		name := want
		if (t.taken[name] || gocode.IsReserved(name)) && prefix != "" || name == "Output" {
			want = gocode.Identifier(prefix) + gocode.UpperFirst(want)
		}
		name = gocode.Unique(want, func(name string) bool { return t.taken[name] || gocode.IsReserved(name) })
		t.globals[key], t.taken[name] = name, true
	}
	return t.globals[key]
}

func (t *Translator) className(c *types.Class) string {
	name := c.Name
	if c.Generic != nil && len(c.Generic.Instances) > 1 {
		name += strings.ReplaceAll(gocode.Identifier(c.InstanceKey), "_", "")
	}
	return t.global(c, name, cmp.Or(c.Outer, new(types.Class)).Name)
}

func (t *Translator) interfaceName(c *types.Class) string {
	return t.global([2]any{c, "any"}, "Any"+t.className(c), "")
}

func (t *Translator) accessor(c *types.Class) string { return "as" + gocode.UpperFirst(t.className(c)) }

func (t *Translator) enumNames(c *types.Class) string {
	return t.global([2]any{c, "names"}, gocode.LowerFirst(c.Name)+"Names", "")
}

func (t *Translator) enumTable(c *types.Class) string {
	return t.global([2]any{c, "fields"}, gocode.LowerFirst(c.Name)+"Fields", "")
}

func (t *Translator) selfField(c *types.Class) string {
	if c.Parent() == nil {
		return "self"
	}
	return "self" + gocode.UpperFirst(t.className(c))
}

func (t *Translator) fieldName(f *types.Variable) string {
	if f.Static || f.Shared || f.Constant {
		return t.global(f, f.Name, gocode.LowerFirst(f.Class.Name))
	}
	if f.GoName == "" {
		want := []string{f.Name, f.Name + "Value"}
		if slices.ContainsFunc(f.Class.Methods, func(m *types.Method) bool { return m.Name == f.Name }) {
			want = want[1:]
		}
		f.GoName = f.Class.MemberName(want...)
	}
	return f.GoName
}

// overload returns what tells a method from others of its name.
func overload(m *types.Method) string {
	return strings.Join(lists.Map(m.Params, func(p *types.Variable) string {
		return gocode.UpperFirst(strings.NewReplacer("[]", "s").Replace(strings.SplitN(p.Type.String(), "<", 2)[0]))
	}), "")
}

func (t *Translator) initName(m *types.Method) string {
	if m.GoName == "" {
		m.GoName = m.Class.MemberName("init"+gocode.UpperFirst(m.Class.Name),
			"init"+gocode.UpperFirst(m.Class.Name)+overload(m))
	}
	return m.GoName
}

func (t *Translator) methodName(m *types.Method) string {
	c := m.Class
	switch {
	case m.IsConstructor() && len(m.Params) == 0 && slices.ContainsFunc(c.Methods, func(o *types.Method) bool {
		return o != m && o.IsConstructor()
	}):
		return t.global(m, "newEmpty"+gocode.UpperFirst(t.className(c)), "")
	case m.IsConstructor() && t.taken["new"+gocode.UpperFirst(t.className(c))]:
		return t.global(m, "new"+gocode.UpperFirst(t.className(c))+"From"+overload(m), "")
	case m.IsConstructor():
		return t.global(m, "new"+gocode.UpperFirst(t.className(c)), "")
	case t.isFunction(m):
		return t.global(m, gocode.LowerFirst(c.Name), gocode.LowerFirst(cmp.Or(c.Outer, &types.Class{Name: "the"}).Name))
	case m.Static:
		return t.global(m, m.Name, gocode.LowerFirst(c.Name))
	}
	root := m.Root()
	if e := root.Fulfils; e != nil {
		switch fixed := map[string]string{
			"toString": "String",
			"hashCode": "HashCode",
			"map":      "Map",
			"reduce":   "Reduce",
		}[e.Name]; {
		case e.GoName() != "" || fixed != "":
			return cmp.Or(e.GoName(), fixed)
		case e.Name == "compareTo" && (root.Params[0].Type.Class == root.Class || root.Params[0].Type.Is("Object")):
			return "Compare"
		case e.Name == "write":
			return "EncodeWritable"
		case e.Name == "readFields" && root.Class.Parent() == nil && len(t.family(root.Class)) == 1 &&
			root.Class.Base() == nil &&
			(root.Class.DefaultConstructor() == nil || root.Class.DefaultConstructor().Empty):
			return "DecodeWritable"
		case e.Name == "readFields":
			return "ReadFields"
		}
	}
	if root.GoName == "" {
		root.GoName = root.Name
		if token.IsKeyword(root.Name) {
			root.GoName = gocode.UpperFirst(root.Name)
		}
		if !root.Class.IsInterface() || slices.ContainsFunc(root.Class.Methods, func(o *types.Method) bool {
			return o != root && o.GoName == root.GoName
		}) {
			root.GoName = root.Class.MemberName(root.GoName, root.GoName+overload(root))
		}
	}
	return root.GoName
}

func (t *Translator) selfName(c *types.Class) string {
	if t.selves[c] == "" {
		initial := []rune(strings.TrimLeft(gocode.Identifier(c.Name), "_0123456789") + "x")[0]
		t.selves[c] = t.localName(strings.ToLower(string(initial)), nil)
	}
	return t.selves[c]
}

func (t *Translator) instanceField(f *types.Variable) string {
	if f.Class.IsEnum() {
		return t.enumTable(f.Class) + "[" + t.selfName(f.Class) + "]." + t.fieldName(f)
	}
	return t.selfName(f.Class) + "." + t.fieldName(f)
}
