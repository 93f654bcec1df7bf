package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// callBoxAll translates Arrays.stream, which changes only the type: a stream holds boxes.
func callBoxAll(b *body, u *use, _ string) value {
	t := u.bound["T"].Actual()
	if t.Is("octet") {
		b.fail("a stream of bytes has no translation")
	}
	u.args[0].typ = types.Named("Stream", &types.Type{Class: t.Boxed().Class, Args: t.Args, Cell: t.Cell})
	return u.args[0]
}

// callListGet translates List.get. An index serves unless the class of its exception can be seen.
func callListGet(b *body, u *use, _ string) value {
	if b.catchesRuntime {
		return b.templates.expand(u, "java.At($0, $1)")
	}
	list := b.deref(*u.receiver)
	list.typ = types.Named("Array", u.bound["E"])
	v := b.ops.element([]value{list, u.args[0]})
	v.place = v.pointer
	return v
}

// callMapGet translates Map.get, without a pointer where the key is sure to be there.
func callMapGet(b *body, u *use, _ string) value {
	t, plain := u.bound["V"].Actual(), u.receiver.typ.IsPlain()
	present := b.at.Calls("get") && analyze.KnownPresent(b.at)
	nilable := t.IsPointer() || !t.Class.IsValue()
	u = u.with(func(e *types.Entry) {
		e.PlainTemplate, e.Template = "java.Get($0, $1)", "java.Ptr($0.Lookup($1))"
		if present || nilable {
			e.Result, e.PlainTemplate, e.Template = &library.Spec{Name: "V"}, "$0[$1]", "$0.GetOr($1, ${zero V})"
		}
	})
	v := b.templates.expand(u, u.Template)
	v.absent, v.notNull = !present, false
	v.place = v.place && !plain
	return v
}

// callPadded translates Arrays.copyOf, which makes nulls past the end of the original.
func callPadded(b *body, u *use, code string) value {
	length := syntax.Compact(u.args[0].node.Source()) + ".length"
	end, _, _ := strings.Cut(syntax.Compact(u.args[len(u.args)-1].node.Source()), "-")
	if t := u.bound["T"].Actual(); !t.IsPrimitive() && t.Class.IsValue() && end != length {
		b.Note(t.Cell, analyze.ElementNull)
		if !t.IsPointer() && t.Is("String") {
			return b.templates.expand(u, strings.TrimSuffix(code, ")")+`, "null")`)
		}
	}
	return b.templates.expand(u, strings.TrimSuffix(code, ")")+", ${zero T})")
}

// callArrayString translates Arrays.toString, which takes null.
func callArrayString(b *body, u *use, code string) value {
	if !b.mayBeNull(u.args[0]) {
		return b.templates.expand(u, code)
	}
	return b.templates.expand(u, "java.Or(java.Ptr("+code+`, $1 != nil), "null")`)
}

func callAsList(b *body, u *use, code string) value {
	if len(u.args) == 1 && u.args[0].typ.Is("Array") && u.args[0].typ.Arg(0).IsPrimitive() {
		b.fail("Arrays.asList makes a list of one element from an array of primitives; a loop is probably meant")
	}
	return b.templates.expand(u, code)
}

// callNoNulls translates a method of Map for which a null value counts as none.
func callNoNulls(b *body, u *use, code string) value {
	if c := u.bound["V"].Cell; c != nil && c.Nullable {
		b.fail("%s has no translation for a map that may hold null; use get and put", u.Name)
	}
	return b.templates.expand(u, code)
}

func callSort(b *body, u *use, _ string) value {
	if t := u.bound["T"].Actual(); !t.IsPointer() &&
		t.Is("int", "long", "short", "char", "Integer", "Long", "IntWritable", "LongWritable", "Text") {
		return b.templates.expand(u, "slices.Sort($1)")
	}
	return b.templates.expand(u, "java.Sort($1, ${cmp T})")
}

func callAddAll(b *body, u *use, _ string) value {
	list := b.templates.useEntry(types.Library("List").Entries["of"][0], nil, u.args[1:], u.args[0].typ)
	to, args := &u.args[0], []value{list}
	return b.invoke(b.selectMethod(to.typ, "addAll", types.Candidates(to.typ, "addAll"), args, nil), to, args, nil)
}

// callCompute translates Map.compute, whose function may be given null.
func callCompute(b *body, u *use, _ string) value {
	n, v := u.args[1].node, u.bound["V"].Actual()
	if !n.Is("lambda_expression") || !v.Class.IsValue() || v.IsPointer() || strings.Contains(n.Text, "return null") ||
		strings.Contains(n.Text, "? null") {
		b.fail("this use of compute has no translation; use get and put")
	}
	old := &types.Type{Class: v.Class, Args: v.Args, Cell: b.cellAt(n, "old")}
	b.Note(old.Cell, analyze.AbsentNull)
	u.args[1] = value{
		code: b.closure(n, syntax.LambdaParameters(n), []*types.Type{u.bound["K"], old}, v),
		typ:  types.Named("Object"),
	}
	return b.templates.expand(u.with(func(e *types.Entry) {
		e.Params = []*library.Spec{e.Params[0], {Name: "any"}}
	}), "$0.Compute($1, $2)")
}

// refer returns the address of an argument that the library fills in.
func (b *body) refer(v value) string {
	if v.typ.Cell != nil {
		b.modifies(v.typ.Cell, b.at)
	}
	b.changes(v)
	if v.typ.Class.IsOwn() {
		b.serialize(v.typ.Class)
		return v.code
	}
	if !v.typ.Class.IsValue() && !v.typ.Form().Has("embed") {
		b.fail("reading into a %s has no translation; declare its class", v.typ)
	}
	if v.pointer || !v.typ.Class.IsValue() {
		return v.code
	}
	if !v.place {
		b.Note(v.typ.Cell, analyze.Boxed)
	}
	return "&" + gocode.Paren(v.code)
}
