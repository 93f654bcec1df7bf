package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func (b statementWriter) loop(n *syntax.Node) {
	f := &frame{node: n, loop: true}
	switch {
	case n.Is("enhanced_for_statement"):
		b.forEach(f)
	case n.Is("do_statement"):
		b.doLoop(f)
	case n.Is("while_statement") && b.rangeIdiom(f):
	default:
		var declares bool
		p := b.capture(func() { declares = b.forLoop(f) })
		b.dead = p.dead
		if declares { // they must end with the loop
			p.lines = []string{p.braces()}
		}
		b.lines = append(b.lines, p.lines...)
	}
}

// isSimple reports whether some Go statements can stand in a for clause.
func isSimple(p piece) bool {
	code := p.code()
	return len(p.lines) == 0 || len(code) == 1 && len(p.lines) == 1 && !strings.ContainsAny(code[0], "\n{")
}

// forLoop translates for and while. It reports whether it declared variables before the loop.
func (b statementWriter) forLoop(f *frame) (declares bool) {
	n, start := f.node, len(b.lines)
	for _, init := range n.All("init") {
		if init.Is("local_variable_declaration") {
			b.translateStatement(init)
		} else {
			b.effect(init)
		}
	}
	init := piece{lines: slices.Clone(b.lines[start:])}
	if name, t, ok := strings.Cut(strings.TrimPrefix(init.String(), "var "), " "); ok && len(init.lines) == 1 &&
		strings.HasPrefix(t, "int") {
		init.lines[0] = name + " := " + t + "(0)"
	}
	if isSimple(init) && !strings.HasPrefix(init.String(), "var ") {
		b.lines = b.lines[:start]
	} else {
		init, declares = piece{}, true
	}

	cond := boolConstant(true)
	test := b.capture(func() {
		if n.Get("condition") != nil {
			cond = b.guard(n.Get("condition"))
		}
	})
	if cond.constant == true {
		cond.code = ""
	} else if len(test.lines) > 0 {
		test.lines, cond.code, f.broken = append(test.lines, breakUnless(cond.code)), "", true
	}
	inside := b.within(f, func() { b.block(n.Get("body")) })
	post := b.capture(func() {
		for _, update := range n.All("update") {
			b.effect(update)
		}
	})
	switch {
	case isSimple(post):
	case n.First("continue_statement") == nil:
		if !inside.dead {
			inside.lines = append(inside.lines, post.lines...)
		}
		post = piece{}
	default: // each turn but the first begins with the updates
		b.lines, declares = append(b.lines, init.lines...), declares || len(init.lines) > 0
		if cond.code != "" {
			test.lines, cond.code, f.broken = []string{breakUnless(cond.code)}, "", true
		}
		again := b.temporary("again")
		test.lines = append([]string{"if " + again + " " + post.braces()}, test.lines...)
		init.lines, post.lines = []string{again + " := false"}, []string{again + " = true"}
	}
	inside.lines = append(test.lines, inside.lines...)
	head := cond.code
	if head != "" {
		head = "(" + head + ")"
	}
	if len(init.lines)+len(post.lines) > 0 {
		head = init.String() + "; " + head + "; " + post.String()
	}
	b.framed(f, "for "+head+" "+inside.braces())
	b.dead = cond.code == "" && !f.broken
	return declares
}

func breakUnless(cond string) string { return "if (" + gocode.Negate(cond) + ") {\nbreak\n}" }

func (b statementWriter) doLoop(f *frame) {
	n := f.node
	inside := b.within(f, func() { b.block(n.Get("body")) })
	var cond value
	test := b.capture(func() { cond = b.guard(n.Get("condition")) })
	if n.First("continue_statement") == nil {
		if cond.constant != true && !inside.dead {
			inside.lines, f.broken = append(append(inside.lines, test.lines...), breakUnless(cond.code)), true
		}
		b.framed(f, "for "+inside.braces())
		b.dead = !f.broken
		return
	}
	if len(test.lines) > 0 {
		again := b.temporary("again")
		test.lines = append(test.lines, breakUnless(cond.code))
		inside.lines = append([]string{"if " + again + " " + test.braces()}, inside.lines...)
		b.framed(f, "for "+again+" := false; ; "+again+" = true "+inside.braces())
		return
	}
	more := b.temporary("more")
	b.framed(f, "for "+more+" := true; "+more+"; "+more+" = "+cond.code+" "+inside.braces())
}

// elements returns what follows "range" to go through a collection, whether that
// yields an index first, and the type of the elements.
func (b statementWriter) elements(v value) (code string, indexed bool, element *types.Type) {
	if v.typ.Is("Array") {
		return b.existing(v).code, true, v.typ.Arg(0)
	}
	if v.typ.Class.IsOwn() && v.typ.Extends("Iterable") {
		return b.ownElements(v)
	}
	if v.typ.Class.IsOwn() || types.Candidates(v.typ, "range") == nil {
		b.requireKnown(v.typ)
		b.fail("a loop over %s is not supported", v.typ)
	}
	if loop := b.at; loop.Is("enhanced_for_statement") && v.typ.Form().GoType == "[]$E" && (v.place || v.pointer) &&
		b.facts.ChangesIn(loop.Get("body"), v.typ.Cell) {
		all := b.send(v, "rangeChecked")
		if function := b.iterateFunction(v); function != "java.Iterate" {
			b.requireOneKindOfList(v)
			all.code = function + strings.TrimPrefix(all.code, "java.Checked") + ".All()"
		}
		return all.code, false, all.typ.Arg(0)
	}
	all := b.send(v, "range")
	return all.code, all.typ.Is("Array"), all.typ.Arg(0)
}

func (b statementWriter) forEach(f *frame) {
	n := f.node
	v := b.local(n, n.Name(), n.Get("body"), func() *types.Type { return b.LocalType(n.Get("type"), n) })
	collection, indexed, element := value{typ: v.Type}, true, v.Type // in case the collection is marked
	source := b.orMark(n.Get("value"), types.Named("Array", v.Type), func() (code string) {
		collection = b.expr(n.Get("value"), nil)
		code, indexed, element = b.elements(collection)
		return code
	})
	b.rangeLoop(f, source, indexed, collection, func(name string) string {
		got := value{code: name, typ: element, pointer: element.IsPointer(), node: n.Get("name")}
		x := b.convert(got, v.Type)
		b.declare(v)
		switch asItIs := x.code == name && b.goType(element) == b.goType(v.Type); {
		case v.Unused:
			return "_"
		case asItIs:
			return v.GoName
		}
		b.initialize(v, x)
		return name
	}, func() { b.block(n.Get("body")) })
}

// rangeLoop writes a range loop. Bind is given a name for the element, and returns
// the name that it prefers.
func (b statementWriter) rangeLoop(
	f *frame, source string, indexed bool, collection value, bind func(string) string, inside func(),
) {
	var names string
	p := b.within(f, func() {
		names = bind(b.temporary("item"))
		if key := b.advancingKey(collection); key != "" {
			k := b.temporary("k")
			source, names = strings.TrimSuffix(source, "All()")+"Pairs()", k+", "+names
			b.linef("%s = %s", key, k)
		} else if indexed {
			names = "_, " + names
		}
		inside()
	})
	head := strings.TrimSuffix(names, ", _") + " := "
	if strings.Trim(names, "_, ") == "" {
		head = ""
	}
	b.framed(f, "for "+head+"range ("+source+") "+p.braces())
}

// rangeIdiom turns while (it.hasNext()) { ... it.next() ... } into a range loop,
// and likewise a loop that reads lines. It reports whether it did.
func (b statementWriter) rangeIdiom(f *frame) bool {
	cond, inside := f.node.Get("condition"), f.node.Get("body")
	if read := cond.Get("left"); syntax.Operator(cond) == "!=" && cond.Get("right").Is("null_literal") &&
		syntax.Operator(read) == "=" &&
		read.Get("right").Calls("readLine") && len(read.Get("right").Args()) == 0 && read.Get("left").Is("identifier") {
		return b.lineLoop(f, read)
	}
	it := cond.Get("object")
	if !cond.Calls("hasNext") || !it.Is("identifier") || len(syntax.Uses(inside, it.Text)) != 1 ||
		len(syntax.Statements(inside)) == 0 {
		return false
	}
	next, first := syntax.Uses(inside, it.Text)[0].Parent, syntax.Statements(inside)[0]
	around := next.Enclosing("ternary_expression", "lambda_expression", "expression_statement",
		"local_variable_declaration")
	if !next.Calls("next") || around != first || strings.Contains(first.Text, "&&") || strings.Contains(first.Text, "||") {
		return false
	}
	values := b.expr(it, nil)
	if !values.typ.Is("Values") {
		return false
	}
	source, indexed, element := b.elements(values)
	b.modifies(element.Cell, f.node)
	b.rangeLoop(f, source, indexed, values, func(string) string {
		name := b.temporary("value")
		b.known[next] = value{code: name, typ: element, pointer: element.IsPointer(), node: next}
		if next.Parent == first {
			return "_"
		}
		return name
	}, func() { b.block(inside) })
	return true
}

// lineLoop translates while ((line = in.readLine()) != null), if line serves nothing else.
func (b statementWriter) lineLoop(f *frame, read *syntax.Node) bool {
	name := read.Get("left").Text
	i := slices.IndexFunc(b.locals, func(v *types.Variable) bool { return v.Name == name })
	if i < 0 || len(syntax.Uses(b.locals[i].Type.Cell.Scope, name)) != len(syntax.Uses(f.node, name)) ||
		b.locals[i].Node.Is("formal_parameter") {
		return false
	}
	reader := b.expr(read.Get("right").Get("object"), nil)
	if !reader.typ.Extends("InputStream") {
		return false
	}
	b.risks++
	b.rangeLoop(f, gocode.Paren(reader.code)+".Lines()", false, reader, func(string) string {
		return b.bindElement(read.Get("left"), f.node, types.Named("String"))
	}, func() { b.block(f.node.Get("body")) })
	return true
}

func (b statementWriter) bindElement(p, scope *syntax.Node, t *types.Type) string {
	if v := b.bindParameter(p, scope, t); !v.Unused {
		return v.GoName
	}
	return "_"
}

// forEachCall turns collection.forEach(x -> ...) into a loop.
func (b statementWriter) forEachCall(collection value, lambda *syntax.Node) {
	f, params := &frame{node: lambda, loop: true}, syntax.LambdaParameters(lambda)
	inside := func() {
		if code := lambda.Get("body"); code.Is("block") {
			b.block(code)
		} else {
			b.effect(code)
		}
	}
	if m := collection.typ.As(types.Library("Map")); m != nil {
		b.Note(collection.typ.Cell, analyze.General)
		b.rangeLoop(f, gocode.Paren(collection.code)+".All()", false, collection, func(string) string {
			return b.bindElement(params[0], lambda, m.Arg(0)) + ", " + b.bindElement(params[1], lambda, m.Arg(1))
		}, inside)
		return
	}
	source, indexed, element := b.elements(collection)
	b.rangeLoop(f, source, indexed, collection, func(string) string {
		return b.bindElement(params[0], lambda, element)
	}, inside)
}

// advancingKey returns the reducer's key if a loop over v must keep it up to date.
func (b statementWriter) advancingKey(v value) string {
	if b.advancing[b.Method] && v.typ.Is("Values") && !b.Method.Params[0].Unused {
		return b.Method.Params[0].GoName
	}
	return ""
}
