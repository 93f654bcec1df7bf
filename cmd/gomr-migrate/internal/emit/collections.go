package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// callStreamOf translates Arrays.stream, which gives a stream of primitives for an array of them.
func callStreamOf(b *body, u *use, code string) value {
	t := u.bound["T"].Actual()
	class := map[string]string{"int": "IntStream", "long": "LongStream", "double": "DoubleStream"}[t.Class.Name]
	if t.IsPrimitive() && class == "" {
		b.fail("a stream of %s has no translation", t)
	}
	v := b.templates.expand(u, code)
	if class != "" {
		v.typ = types.Named(class)
	}
	return v
}

// callListGet translates List.get. An index serves unless the class of its exception can be seen.
func callListGet(b *body, u *use, _ string) value {
	if b.mayCatch("ArrayIndexOutOfBoundsException") {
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

// callOrNull translates a method that takes null for an array. Its second template is for where that may come.
func callOrNull(b *body, u *use, codes string) value {
	plain, exact, _ := strings.Cut(codes, " !! ")
	if slices.ContainsFunc(u.args, b.mayBeNull) {
		return b.templates.expand(u, exact)
	}
	return b.templates.expand(u, plain)
}

func callAsList(b *body, u *use, code string) value {
	if len(u.args) == 1 && u.args[0].typ.Is("Array") && u.args[0].typ.Arg(0).IsPrimitive() {
		b.fail("Arrays.asList makes a list of one element from an array of primitives; a loop is probably meant")
	}
	return b.templates.expand(u, code)
}

// callNoNulls translates a method for which a value that is null counts as none, or throws.
func callNoNulls(b *body, u *use, code string) value {
	v := b.templates.expand(u, code)
	if c := u.bound["V"].CellOrNil(); c != nil && c.Nullable {
		b.fail("%s has no translation for a value that may be null; test it first, or use get and put", u.Name)
	}
	return v
}

func callSort(b *body, u *use, _ string) value {
	b.Note(u.bound["T"].Cell, analyze.Used)
	if t := u.bound["T"]; t.IsPointer() && b.isLinked(u.args[0], t) {
		return b.templates.expand(u, "copy($1, java.Sorted($1, ${cmp T}))")
	}
	if t := u.bound["T"].Actual(); !t.IsPointer() &&
		t.Is("int", "long", "short", "char", "Integer", "Long", "IntWritable", "LongWritable", "Text") {
		return b.templates.expand(u, "slices.Sort($1)")
	}
	return b.templates.expand(u, "java.Sort($1, ${cmp T})")
}

// callSortList translates a sort by a comparator. If that throws, a LinkedList stays as it was.
func callSortList(b *body, u *use, codes string) value {
	plain, linked, _ := strings.Cut(codes, " !! ")
	list := u.args[0]
	if u.receiver != nil {
		list = *u.receiver
	}
	if b.isLinked(list, cmp.Or(u.bound["E"], u.bound["T"])) {
		return b.templates.expand(u, linked)
	}
	return b.templates.expand(u, plain)
}

// callRemoveIf translates a list's removeIf. If the test throws, a LinkedList has lost the elements that matched
// before, and any other list stays as it was.
func callRemoveIf(b *body, u *use, code string) value {
	switch {
	case b.isLinked(*u.receiver, u.bound["E"]):
		code = "java.IterateLinked($&).RemoveIf($1)"
	case b.mayCatch(uncheckedExceptions...):
		code = "$0 = java.Filter($0, java.Not($1)) ;;"
	}
	return b.templates.expand(u, code)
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

// callCopyOf translates List.of, which copies an array that it is given.
func callCopyOf(b *body, u *use, code string) value {
	if !u.Spreads(u.bound, describe(u.args)) {
		code = "slices.Clone(" + code + ")"
	}
	return callAsList(b, u, code)
}

// collect translates Stream.collect. The collector is understood as a whole: groupingBy(f, TreeMap::new, counting())
// is a call of the library's collect_groupingBy_TreeMap_counting(f).
func (b *body) collect(n *syntax.Node, want *types.Type) value {
	name, nodes := "collect", []*syntax.Node(nil)
	var flatten func(collector *syntax.Node)
	flatten = func(collector *syntax.Node) {
		name += "_" + collector.Name()
		for _, arg := range collector.Args() {
			switch {
			case arg.Is("method_reference") && arg.Has("new") && b.Head(arg.Kid(0)).Extends("Map", "Iterable"):
				name += "_" + b.Head(arg.Kid(0)).Class.Name
			case arg.Calls("toList", "toSet", "counting", "mapping") || strings.HasPrefix(arg.Text, "Collectors."):
				flatten(arg)
			default:
				nodes = append(nodes, arg)
			}
		}
	}
	flatten(n.Args()[0])
	stream := b.expr(n.Get("object"), nil)
	options := types.Candidates(stream.typ, name)
	args := b.arguments(&stream, nodes, options)
	return b.invoke(b.selectMethod(stream.typ, name, options, args, want), &stream, args, want)
}

// callBounded translates a use of a list's index. Go's own check serves, in the first template, unless the class of its
// exception can be seen.
func callBounded(b *body, u *use, codes string) value {
	plain, exact, _ := strings.Cut(codes, " !! ")
	if b.mayCatch("ArrayIndexOutOfBoundsException") {
		return b.templates.expand(u, exact)
	}
	return b.templates.expand(u, plain)
}

// callNullSafeEquals translates an equals method, which is false for null.
func callNullSafeEquals(b *body, u *use, code string) value {
	b.Note(u.args[0].typ.Cell, analyze.Tested)
	other := u.args[0]
	if !b.mayBeNull(other) || other.typ.Class.IsValue() && !other.pointer {
		return b.templates.expand(u, code)
	}
	u.args[0] = b.stable(other)
	u.args[0].absent, u.args[0].notNull = false, true
	v := b.templates.expand(u, code)
	v.code = u.args[0].code + " != nil && " + gocode.Paren(v.code)
	return v
}

// callToArray translates Collection.toArray, which puts null after the last element in an array that is too long. A new
// array is known to hold nulls already, or to be filled.
func callToArray(b *body, u *use, code string) value {
	if !u.args[0].node.Is("array_creation_expression") {
		b.Note(u.args[0].typ.Args[0].Cell, analyze.ElementNull)
	}
	return b.templates.expand(u, code)
}
