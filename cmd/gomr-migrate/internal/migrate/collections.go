package migrate

import "strings"

// boxAll translates Arrays.stream, which changes only the type: a stream holds boxes.
func (b *body) boxAll(u *use, _ string) value {
	t := u.bound["T"].now()
	if t.is("octet") {
		b.fail("a stream of bytes has no translation")
	}
	u.args[0].typ = named("Stream", &typ{t.boxed().class, t.args, t.cell})
	return u.args[0]
}

// listGet translates List.get. An index serves unless the class of its exception can be seen.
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

// mapGet translates Map.get, without a pointer where the key is sure to be there.
func (b *body) mapGet(u *use, _ string) value {
	t, plain := u.bound["V"].now(), u.receiver.typ.isPlain()
	present := b.at.Calls("get") && knownPresent(b.at)
	nilable := t.isPointer() || !t.class.isValue()
	u = u.with(func(e *entry) {
		e.plain, e.code = "java.Get($0, $1)", "java.Ptr($0.Lookup($1))"
		if present || nilable {
			e.result, e.plain, e.code = &spec{name: "V"}, "$0[$1]", "$0.GetOr($1, ${zero V})"
		}
	})
	v := b.expand(u, u.code)
	v.absent, v.notNull = !present, false
	v.place = v.place && !plain
	return v
}

// padded translates Arrays.copyOf, which makes nulls past the end of the original.
func (b *body) padded(u *use, code string) value {
	length := compact(u.args[0].node.Source()) + ".length"
	end, _, _ := strings.Cut(compact(u.args[len(u.args)-1].node.Source()), "-")
	if t := u.bound["T"].now(); !t.isPrimitive() && t.class.isValue() && end != length {
		b.note(t.cell, elementNull)
		if !t.isPointer() && t.is("String") {
			return b.expand(u, strings.TrimSuffix(code, ")")+`, "null")`)
		}
	}
	return b.expand(u, strings.TrimSuffix(code, ")")+", ${zero T})")
}

// arrayString translates Arrays.toString, which takes null.
func (b *body) arrayString(u *use, code string) value {
	if !b.mayBeNull(u.args[0]) {
		return b.expand(u, code)
	}
	return b.expand(u, "java.Or(java.Ptr("+code+`, $1 != nil), "null")`)
}

func (b *body) asList(u *use, code string) value {
	if len(u.args) == 1 && u.args[0].typ.is("Array") && u.args[0].typ.arg(0).isPrimitive() {
		b.fail("Arrays.asList makes a list of one element from an array of primitives; a loop is probably meant")
	}
	return b.expand(u, code)
}

// noNulls translates a method of Map for which a null value counts as none.
func (b *body) noNulls(u *use, code string) value {
	if c := u.bound["V"].cell; c != nil && c.nullable {
		b.fail("%s has no translation for a map that may hold null; use get and put", u.name)
	}
	return b.expand(u, code)
}

func (b *body) sort(u *use, _ string) value {
	if t := u.bound["T"].now(); !t.isPointer() &&
		t.is("int", "long", "short", "char", "Integer", "Long", "IntWritable", "LongWritable", "Text") {
		return b.expand(u, "slices.Sort($1)")
	}
	return b.expand(u, "java.Sort($1, ${cmp T})")
}

func (b *body) addAll(u *use, _ string) value {
	list := b.useEntry(lib("List").entries["of"][0], nil, u.args[1:], u.args[0].typ)
	to, args := &u.args[0], []value{list}
	return b.invoke(b.selectMethod(to.typ, "addAll", candidates(to.typ, "addAll"), args, nil), to, args, nil)
}

// compute translates Map.compute, whose function may be given null.
func (b *body) compute(u *use, _ string) value {
	n, v := u.args[1].node, u.bound["V"].now()
	if !n.Is("lambda_expression") || !v.class.isValue() || v.isPointer() || strings.Contains(n.Text, "return null") ||
		strings.Contains(n.Text, "? null") {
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
		b.modifies(v.typ.cell, b.at)
	}
	b.changes(v)
	if v.typ.class.isOwn() {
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
