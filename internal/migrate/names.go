package migrate

import (
	"cmp"
	"go/ast"
	"go/parser"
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
		return c.members[name] || token.IsKeyword(name) || name == "self" || name == "outer" || name == "_" || c.isEnum() && name == "name" ||
			slices.Contains([]string{"String", "HashCode", "Compare", "JavaClass", "SortKey", "Run"}, name)
	}
	name := unique(identifier(want[max(0, slices.IndexFunc(want, func(name string) bool { return !taken(identifier(name)) }))]), taken)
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
	case m.isConstructor() && len(m.params) == 0 && slices.ContainsFunc(c.methods, func(o *method) bool { return o != m && o.isConstructor() }):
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
		switch fixed := map[string]string{"toString": "String", "hashCode": "HashCode", "map": "Map", "reduce": "Reduce"}[e.name]; {
		case e.goName() != "" || fixed != "":
			return cmp.Or(e.goName(), fixed)
		case e.name == "compareTo" && (root.params[0].typ.class == root.class || root.params[0].typ.is("Object")):
			return "Compare"
		case e.name == "write":
			return "EncodeWritable"
		case e.name == "readFields" && root.class.parent() == nil && len(t.family(root.class)) == 1 && root.class.base() == nil &&
			(root.class.defaultConstructor() == nil || root.class.defaultConstructor().empty):
			return "DecodeWritable"
		case e.name == "readFields":
			return "ReadFields"
		}
	}
	if root.goName == "" {
		if root.goName = root.name; token.IsKeyword(root.name) {
			root.goName = upperFirst(root.name)
		}
		if !root.class.isInterface() || slices.ContainsFunc(root.class.methods, func(o *method) bool { return o != root && o.goName == root.goName }) {
			root.goName = root.class.member(root.goName, root.goName+overload(root))
		}
	}
	return root.goName
}

// A local is the provisional name of a variable in one declaration.
type local struct {
	base       string
	id         int
	first, end token.Pos
}

// settleNames gives the locals of one declaration their final names, and notes
// which of them are read.
func (t *translator) settleNames(code string) string {
	const prefix = "package p\n"
	file, err := parser.ParseFile(token.NewFileSet(), "", prefix+code, parser.SkipObjectResolution)
	if err != nil {
		return stripNames(code) // the type check will say where
	}
	outside, locals := map[string]bool{}, map[string]*local{}
	var order []string
	notRead, notName := map[ast.Node]bool{}, map[ast.Node]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		classify(n, notRead, notName)
		id, ok := n.(*ast.Ident)
		if !ok || notName[id] {
			return true
		}
		base, number, marked := strings.Cut(id.Name, nameMark)
		if !marked {
			outside[id.Name] = true
			return true
		}
		if locals[id.Name] == nil {
			locals[id.Name], order = &local{base: base, first: id.Pos()}, append(order, id.Name)
			locals[id.Name].id, _ = strconv.Atoi(number)
		}
		l := locals[id.Name]
		if l.end = id.End(); !notRead[id] && t.names[l.id] != nil {
			t.read[t.names[l.id]] = true
		}
		return true
	})
	final := chooseNames(t.names, order, locals, outside)
	return localPattern.ReplaceAllStringFunc(code, func(name string) string { return cmp.Or(final[name], stripNames(name)) })
}

// classify notes the identifiers directly in n that are not reads, or not variables at all.
func classify(n ast.Node, notRead, notName map[ast.Node]bool) {
	switch n := n.(type) {
	case *ast.SelectorExpr:
		notName[n.Sel] = true
	case *ast.KeyValueExpr:
		notName[n.Key] = true
	case *ast.FuncDecl:
		notName[n.Name] = true
	case *ast.RangeStmt:
		notRead[n.Key], notRead[n.Value] = true, true
	case *ast.AssignStmt:
		for _, left := range n.Lhs {
			notRead[left] = n.Tok == token.ASSIGN || n.Tok == token.DEFINE
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			notRead[name] = true
		}
	case *ast.Field:
		for _, name := range n.Names {
			notRead[name] = true
		}
	}
}

// chooseNames lets Java's locals keep their names unless Go needs them, and then
// fits the temporaries in. Those whose names end in _ live in a scope of their own.
func chooseNames(variables []*variable, order []string, locals map[string]*local, outside map[string]bool) map[string]string {
	final, used := map[string]string{}, map[string]bool{}
	for _, l := range locals {
		used[l.base] = used[l.base] || variables[l.id] != nil
	}
	for _, name := range order {
		l := locals[name]
		if final[name] = l.base; variables[l.id] != nil && (outside[l.base] || token.IsKeyword(l.base) || l.base == "_") {
			want := cmp.Or(map[string]string{"conf": "cfg", "string": "str", "type": "kind", "len": "length", "split": "parts"}[l.base], l.base+"Value")
			final[name] = unique(want, func(s string) bool { return outside[s] || used[s] })
			outside[final[name]+nameMark] = true
		}
	}
	for i, name := range order {
		l := locals[name]
		if variables[l.id] != nil {
			continue
		}
		base, scoped := strings.CutSuffix(l.base, "_")
		final[name] = unique(base, func(s string) bool {
			clashes := func(other string) bool {
				o := locals[other]
				// One that is declared just before and never used may be a parameter of the same function.
				overlaps := o.end > l.first || o.end == o.first+token.Pos(len(other)) && l.first-o.end < 40
				return final[other] == s && (!scoped || !strings.HasSuffix(o.base, "_") || overlaps)
			}
			return outside[s] || used[s] || outside[s+nameMark] || token.IsKeyword(s) || slices.ContainsFunc(order[:i], clashes)
		})
	}
	return final
}
