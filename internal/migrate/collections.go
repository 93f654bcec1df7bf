package migrate

import (
	"strconv"
	"strings"
)

func (b *body) boxAll(u *use, _ string) value {
	t := u.bound["T"].now()
	if t.is("octet") {
		b.fail("a stream of bytes has no translation")
	}
	u.args[0].typ = named("Stream", &typ{t.boxed().class, t.args, t.cell})
	return u.args[0]
}

func (b *body) listGet(u *use, _ string) value {
	if b.catchesRuntime {
		return b.expand(u, "java.At($0, $1)")
	}
	list := b.deref(*u.receiver)
	list.typ = named("Array", u.bound["E"])
	v := b.element([]value{list, u.args[0]})
	v.place = v.pointer
	return v
}

func (b *body) mapGet(u *use, _ string) value {
	t, plain := u.bound["V"].now(), u.receiver.typ.isPlain()
	present := b.at.Calls("get") && knownPresent(b.at)
	nilable := t.isPointer() || !t.class.isValue()
	u = u.with(func(e *entry) {
		e.plain, e.code = "java.Get($0, $1)", "$0.Get($1)"
		if present || nilable {
			e.result, e.plain, e.code = &spec{name: "V"}, "$0[$1]", "$0.GetOr($1, ${zero V})"
		}
	})
	v := b.expand(u, u.code)
	v.absent, v.notNull = !present, false
	v.place = v.place && !plain
	return v
}

var collectionChanges = []string{"add", "addAll", "put", "putAll", "clear", "remove", "removeIf", "pollFirst", "pollLast", "pollFirstEntry", "pollLastEntry"}

// view translates a method that gives a view in Java, as one that gives a copy.
func (b *body) view(u *use, code string) value {
	if p := b.at.Parent; p.Calls(collectionChanges...) && b.at.Field == "object" {
		b.fail("a change through the view %s has no translation", u.name)
	}
	if kept := b.at.Parent; kept.Is("variable_declarator", "assignment_expression") {
		name, source := nameOf(kept.Kid(0)), b.at.Get("object").Source()
		if name != source && b.method.node.Find(func(n *node) bool {
			on := n.Get("object").Source()
			return n.Start > b.at.Start && n.Calls(collectionChanges...) && (on == name || on == source)
		}) != nil {
			b.fail("the view %s and its collection are changed while both are in use, which has no translation; copy it", u.name)
		}
	}
	return b.expand(u, code)
}

func (b *body) iterator(u *use, _ string) value {
	scope := b.at.Enclosing("method_declaration")
	if scope.Find(func(n *node) bool { return n.Calls("remove") && len(n.Args()) == 0 }) != nil {
		return b.expand(u, "java.Iterate($&)")
	}
	return b.expand(u, "java.Iterate(new($0))")
}

func (b *body) sort(u *use, _ string) value {
	if t := u.bound["T"].now(); !t.isPointer() && t.is("int", "long", "short", "char", "Integer", "Long", "IntWritable", "LongWritable", "Text") {
		return b.expand(u, "slices.Sort($1)")
	}
	return b.expand(u, "java.Sort($1, ${cmp T})")
}

func (b *body) addAll(u *use, _ string) value {
	list := b.useEntry(lib("Arrays").entries["asList"][0], nil, u.args[1:], u.args[0].typ)
	return b.invoke(b.selectMethod(u.args[0].typ, "addAll", candidates(u.args[0].typ, "addAll"), []value{list}, nil), &u.args[0], []value{list}, nil)
}

// compute translates Map.compute, whose function may be given null.
func (b *body) compute(u *use, _ string) value {
	n, v := u.args[1].node, u.bound["V"].now()
	if !n.Is("lambda_expression") || !v.class.isValue() || v.isPointer() || strings.Contains(n.Text, "return null") || strings.Contains(n.Text, "? null") {
		b.fail("this use of compute has no translation; use get and put")
	}
	old := &typ{v.class, v.args, b.cellAt(n, "old")}
	b.note(old.cell, absentNull)
	u.args[1] = value{code: b.closure(n, lambdaParameters(n), []*typ{u.bound["K"], old}, v), typ: named("Object")}
	return b.expand(u.with(func(e *entry) { e.params = []*spec{e.params[0], {name: "any"}} }), "$0.Compute($1, $2)")
}

// refer returns the address of an argument that the library fills in.
func (b *body) refer(v value) string {
	if v.typ.cell != nil {
		b.graph.changes = append(b.graph.changes, change{v.typ.cell, b.at, b.method})
	}
	if b.changes(v); v.typ.class.isOwn() {
		b.serialize(v.typ.class)
		return v.code
	}
	if !v.typ.class.isValue() && !v.typ.form().has("embed") {
		b.fail("reading into a %s has no translation; declare its class", v.typ)
	}
	if v.pointer || !v.typ.class.isValue() {
		return v.code
	}
	if !v.place {
		b.note(v.typ.cell, boxed)
	}
	return "&" + paren(v.code)
}

func itoa(n int) string { return strconv.Itoa(n) }
