package migrate

import (
	"slices"
	"strings"
)

// expr translates an expression. Want is the type that its context expects, if
// that is known; it guides inference, and the caller still converts.
func (b *body) expr(n *node, want *typ) value {
	if v, ok := b.known[n]; ok {
		return v
	}
	outer, effects, reads := b.at, b.effects, b.fieldReads
	b.at = n
	v := b.translate(n, want)
	v.node, v.typ, b.at = n, v.typ.now(), outer
	v.acts = v.acts || b.effects > effects && !isCheap(v.code) && !v.place
	v.fields = v.fields || b.fieldReads > reads
	return v
}

func (b *body) translate(n *node, want *typ) value {
	switch n.Kind {
	case "identifier":
		return b.identifier(n)
	case "this":
		return b.this()
	case "field_access":
		return b.fieldAccess(n)
	case "array_access":
		return b.element(b.operands(n.Get("array"), n.Get("index")))
	case "method_invocation":
		return b.call(n, want)
	case "object_creation_expression":
		return b.creation(n, want)
	case "array_creation_expression":
		return b.newArray(n, want)
	case "array_initializer":
		return b.arrayLiteral(n, want)
	case "assignment_expression":
		return b.assignment(n)
	case "update_expression":
		return b.update(n)
	case "binary_expression":
		return b.binary(n)
	case "unary_expression":
		return b.unary(n)
	case "ternary_expression":
		return b.conditional(n, want)
	case "cast_expression":
		to := b.typeAt(n.Get("type"))
		return b.cast(b.expr(n.Get("value"), to), to)
	case "instanceof_expression":
		return b.instanceOf(n)
	case "class_literal":
		return b.classLiteral(n, b.head(n.Kid(0)).class)
	case "lambda_expression", "method_reference":
		if want == nil {
			b.fail("a function here needs a declared type")
		}
		return b.lambda(n, want.now(), want.now().bindings())
	}
	if strings.HasSuffix(n.Kind, "_literal") || n.Is("true", "false") {
		return b.literal(n)
	}
	b.fail("this kind of expression (%s) is not supported", strings.ReplaceAll(n.Kind, "_", " "))
	return value{}
}

// as translates n for a place of type to.
func (b *body) as(n *node, to *typ) value { return b.convert(b.expr(n, to), to) }

func (b *body) condition(n *node) value { return b.as(n, named("boolean")) }

func (b *body) classLiteral(n *node, c *class) value {
	b.classes[n] = c
	return constant(c.full, named("Class"))
}

// this returns the receiver as a value that may be handed on.
func (b *body) this() value {
	v := b.receiver(b.class)
	if b.class.isEnum() {
		return v
	}
	if passed := !b.at.Parent.Is("field_access", "method_invocation", "method_reference"); passed && len(b.family(b.class)) > 1 {
		b.class.mixed, b.class.needsSelf = true, true
		v.code += "." + b.selfField(b.class)
	}
	return v
}

// receiver returns the instance of c, which is the class being translated or one around it.
func (b *body) receiver(c *class) value {
	if b.self == "" {
		b.fail("there is no instance of %s here", c.name)
	}
	b.usesSelf[b.method] = true
	v := value{code: b.self, typ: c.typ(), notNull: true}
	for own := b.class; own != c; own = own.outer {
		v.code += ".outer"
		b.usesOuter[own] = true
		if own.outer == c {
			v = b.concrete(v)
		}
	}
	return v
}

func (b *body) identifier(n *node) value {
	if v, ok := b.variable(n); ok {
		return v
	}
	for c := b.class; c != nil; c = c.outer {
		b.requireKnown(c.typ())
	}
	b.fail("%s is not declared in the tree or in a class that gomr knows", n.Text)
	return value{}
}

// variable reads the local, field or statically imported constant that n names.
func (b *body) variable(n *node) (value, bool) {
	for _, v := range slices.Backward(b.locals) {
		if v.name == n.Text {
			return b.read(n, v, v.goName), true
		}
	}
	for c := b.class; c != nil; c = c.outer {
		if f := c.field(n.Text); f != nil {
			return b.field(n, f, func() value { return b.receiver(c) }), true
		}
		if e := libraryField(c.typ(), n.Text); e != nil && e.static {
			return b.useEntry(e, nil, nil, nil), true
		}
	}
	for _, c := range b.file.staticImports(n.Text) {
		if v, ok := b.staticField(n, c.typ(), n.Text); ok {
			return v, true
		}
	}
	return value{}, false
}

// isVariable is variable without any effect.
func (b *body) isVariable(name string) bool {
	found := slices.ContainsFunc(b.locals, func(v *variable) bool { return v.name == name })
	for c := b.class; c != nil; c = c.outer {
		found = found || c.field(name) != nil
	}
	return found || slices.ContainsFunc(b.file.staticImports(name), func(c *class) bool {
		return c.field(name) != nil || libraryField(c.typ(), name) != nil
	})
}

// staticImports returns the classes from which f may import a member called name.
func (f *file) staticImports(name string) (classes []*class) {
	for _, imp := range f.imports {
		path, named := strings.CutSuffix(imp.path, "."+name)
		if c := f.lookup(path); imp.static && c != nil && named != imp.all {
			classes = append(classes, c)
		}
	}
	return classes
}

func libraryField(t *typ, name string) *entry {
	for _, s := range t.ancestors() {
		if found := s.class.entries["."+name]; found != nil {
			return found[0]
		}
	}
	return nil
}

// read returns the value of a variable that Go calls code.
func (b *body) read(n *node, v *variable, code string) value {
	b.variables[n] = v
	b.note(v.typ.cell, 0)
	if v.constant != nil {
		k := *v.constant
		k.code = code
		return k
	}
	t := v.typ.now()
	return value{code: code, typ: t, pointer: t.isPointer(), place: true, notNull: t.cell != nil && t.cell.nullable && knownNotNull(n)}
}

// field reads a field. Owner gives its object, and is not called for a static.
func (b *body) field(n *node, f *variable, owner func() value) value {
	b.reachField(f)
	if f.access.reads[b.method] == nil && (n.Parent.Kid(0) != n || operator(n.Parent) != "=") {
		f.access.reads[b.method] = n
	}
	var code string
	switch {
	case f.scratch && b.scratchLocal(f) != nil:
		code = b.scratchLocal(f).goName
	case f.static || f.shared:
		code = b.fieldName(f)
	case f.class.isEnum():
		code = b.enumTable(f.class) + "[" + b.deref(owner()).code + "]." + b.fieldName(f)
	default:
		code = paren(b.concrete(b.deref(owner())).code) + "." + b.fieldName(f)
	}
	v := b.read(n, f, code)
	if f.index > 0 {
		v.konst, v.place, v.notNull = nil, false, true
		b.enumConstants[n] = f
	} else if v.konst == nil {
		v.origin = f
		b.fieldReads++
	}
	return v
}

func (b *body) scratchLocal(f *variable) *variable {
	if i := slices.IndexFunc(b.locals, func(v *variable) bool { return v.typ == f.typ }); i >= 0 {
		return b.locals[i]
	}
	return nil
}

func (b *body) staticField(n *node, owner *typ, name string) (value, bool) {
	if f := owner.class.field(name); f != nil {
		return b.field(n, f, nil), true
	}
	if e := libraryField(owner, name); e != nil {
		return b.useEntry(e, nil, nil, nil), true
	}
	if owner.class.has("counters") { // the names of Hadoop's own counters
		return constant(owner.class.full+"/"+name, named("HadoopCounter")), true
	}
	return value{}, false
}

// typeNamed returns the class that the expression n names, or nil if n is a value.
func (b *body) typeNamed(n *node) *typ {
	first := n
	for first.Is("field_access") {
		first = first.Get("object")
	}
	if n.Is("generic_type", "type_identifier", "scoped_type_identifier") {
		return b.head(n)
	}
	if !first.Is("identifier") || b.isVariable(first.Text) {
		return nil
	}
	if n == first {
		return b.head(n)
	}
	outer := b.typeNamed(n.Get("object"))
	if outer == nil || !outer.class.unknown && (outer.class.field(n.Kid(-1).Text) != nil || memberType(outer, n.Kid(-1).Text) == nil) {
		return nil
	}
	return b.head(n)
}

func (b *body) fieldAccess(n *node) value {
	object, name := n.Get("object"), n.Get("field").Text
	owner := b.typeNamed(object)
	var v value
	switch {
	case name == "this":
		return b.receiver(owner.class)
	case owner != nil:
		if v, ok := b.staticField(n, owner, name); ok {
			return v
		}
		b.requireKnown(owner)
		b.fail("%s.%s has no translation", owner.class.name, name)
	case object.Is("super", "this"):
		c := b.class
		if object.Is("super") && c.parent() != nil {
			c = c.parent()
		}
		if f := c.field(name); f != nil {
			return b.field(n, f, func() value { return b.receiver(b.class) })
		}
		v = b.receiver(b.class)
	default:
		v = b.expr(object, nil)
	}
	if f := v.typ.class.field(name); f != nil {
		field := b.field(n, f, func() value { return v })
		if field.acts = v.acts; v.origin != nil && v.origin.static && field.konst == nil {
			field.origin = v.origin
			if target(n.Parent) == n {
				b.writes(f)
			}
		}
		return field
	}
	if e := libraryField(v.typ, name); e != nil {
		return b.useEntry(e, &v, nil, nil)
	}
	b.requireKnown(v.typ)
	b.fail("%s.%s has no translation", v.typ, name)
	return value{}
}

// element returns array[index], given both.
func (b *body) element(operands []value) value {
	array, index := operands[0], b.unbox(operands[1])
	if !array.typ.is("Array") {
		b.requireKnown(array.typ)
		b.fail("%s is not an array", array.typ)
	}
	if index.typ.is("octet") {
		index = b.number(index, named("int"))
	}
	t := array.typ.arg(0)
	b.note(t.cell, 0)
	return value{
		code: paren(array.code) + "[" + index.code + "]", typ: t, pointer: t.isPointer(),
		place: true, acts: array.acts || index.acts, origin: array.origin,
	}
}

func (b *body) newArray(n *node, want *typ) value {
	sizes := n.All("dimensions_expr")
	if b.spelled[n] == nil {
		t := b.resolve(n.Get("type"))
		for range len(sizes) + strings.Count(apply(append(n.All("dimensions"), nil), (*node).Source)[len(sizes)], "[") {
			t = arrayOf(t)
		}
		b.spelled[n] = t
	}
	t := b.spelled[n]
	if n.Get("value") != nil {
		return b.arrayLiteral(n.Get("value"), t)
	}
	if want != nil && want.is("Array") && t.args[0].is("Object") {
		b.unifyArgs(t, want)
	}
	lengths := b.operands(apply(sizes, func(size *node) *node { return size.Kid(0) })...)
	element := t.arg(0)
	v := value{typ: t.bare(), notNull: true}
	switch len(sizes) {
	case 1:
		v.code = "make(" + b.valueType(t) + ", " + b.unbox(lengths[0]).code + ")"
	case 2:
		element = element.arg(0)
		v.code = "java.Grid[" + b.goType(element) + "](" + b.number(lengths[0], named("idx")).code + ", " + b.number(lengths[1], named("idx")).code + ")"
	default:
		b.fail("an array of more than two dimensions must be made with loops")
	}
	if !element.isPrimitive() {
		b.note(element.cell, elementNull)
	}
	return v
}

func (b *body) arrayLiteral(n *node, t *typ) value {
	if t == nil || !t.now().is("Array") {
		b.fail("this array needs a declared type")
	}
	t = t.now()
	var elements []value
	for _, kid := range n.Kids {
		elements = b.then(elements, func() value { return b.as(kid, t.args[0]) })
	}
	list := strings.Join(codes(elements), ", ")
	if len(list) > 80 {
		list = "\n" + strings.Join(codes(elements), ",\n") + ",\n"
	}
	return value{code: b.valueType(t) + "{" + list + "}", typ: t.bare(), notNull: true}
}

func codes(values []value) []string { return apply(values, func(v value) string { return v.code }) }

func (b *body) instanceOf(n *node) value {
	v, to := b.expr(n.Get("left"), nil), b.typeAt(n.Get("right"))
	b.requireKnown(to)
	if n.Get("name") != nil || n.Get("right") == nil {
		b.fail("a pattern in instanceof is not supported; test, then cast")
	}
	from := v.typ
	switch open := from.class.form().goType == "any" || from.class.isInterface() || from.class.mixed; {
	case distance(from, to) >= 0 || from.class.form() == to.class.form() && to.is("FileSplit"):
		return b.nullTest(v, "!=")
	case from.class.isThrowable():
		return value{code: paren(v.code) + ".InstanceOf(" + b.exceptionClasses([]*typ{to}) + ")", typ: named("boolean")}
	case !open && (from.class.isOwn() || distance(to, from) < 0):
		b.discard(v)
		return boolConstant(false)
	}
	b.assertable(from, to)
	return value{code: "java.InstanceOf[" + b.valueType(to) + "](" + v.code + ")", typ: named("boolean")}
}

// nullTest compares v with null.
func (b *body) nullTest(v value, op string) value {
	b.note(v.typ.cell, tested)
	if v.typ.is("null") {
		return boolConstant(op == "==")
	}
	if v.pointer || !v.typ.class.isValue() {
		return value{code: paren(v.code) + " " + op + " nil", typ: named("boolean"), acts: v.acts}
	}
	if c := v.typ.cell; c != nil && c.nullable && c.tested && !c.pointer {
		b.fail("this %s may be null, but shares its type with one that the library makes; use another variable", v.typ)
	}
	b.discard(v)
	return boolConstant(op == "!=")
}

// A branch is one side of a conditional expression.
type branch struct {
	piece
	value
}

// choose translates c ? x : y as an if statement whose branches end in sink. Before
// it writes anything it calls prepare with the expression's type.
func (b *body) choose(n *node, want *typ, prepare func(*typ), sink func(value)) {
	cond := b.condition(n.Get("condition"))
	var sides [2]branch
	for i, field := range []string{"consequence", "alternative"} {
		if cond.konst != (i == 1) {
			sides[i].piece = b.capture(func() { sides[i].value = b.expr(n.Get(field), want) })
		}
	}
	switch cond.konst {
	case true:
		sides[1] = sides[0]
	case false:
		sides[0] = sides[1]
	}
	t := b.commonType(sides[0].value, sides[1].value, want)
	prepare(t)
	finish := func(side branch) {
		b.lines = append(b.lines, side.lines...)
		if t.isPrimitive() {
			side.value = b.convert(side.value, t)
		}
		sink(side.value)
	}
	if cond.konst != nil {
		finish(sides[0])
		return
	}
	b.ifElse(cond.code, b.capture(func() { finish(sides[0]) }), b.capture(func() { finish(sides[1]) }))
}

// commonType returns the type of c ? x : y.
func (b *body) commonType(x, y value, want *typ) *typ {
	tx, ty := x.typ.unboxed(), y.typ.unboxed()
	switch {
	case x.typ.is("null"):
		return y.typ.boxed().bare()
	case y.typ.is("null"):
		return x.typ.boxed().bare()
	case x.typ.class == y.typ.class:
		return x.typ.bare()
	case tx.rank() > 0 && ty.is("int") && y.konst != nil && castConstant(y, tx).konst == y.konst:
		return tx
	case ty.rank() > 0 && tx.is("int") && x.konst != nil && castConstant(x, ty).konst == x.konst:
		return ty
	case tx.class == ty.class:
		return tx
	case tx.rank() > 0 && ty.rank() > 0:
		return promote(tx, ty)
	case want != nil && !want.is("Object") && !want.isPrimitive():
		return want.now().bare()
	}
	for _, s := range x.typ.ancestors() {
		if y.typ.as(s.class) != nil {
			return s.bare()
		}
	}
	return named("Object")
}

func (b *body) conditional(n *node, want *typ) value {
	var t *typ
	temp := b.temporary("choice")
	inText := operator(n.Parent) == "+"
	b.choose(n, want, func(common *typ) {
		if t = (&typ{common.class, common.args, b.cellAt(n, "")}); inText && common.form().goType == "any" {
			t = named("String")
		} else {
			inText = false
		}
		b.linef("var %s %s", temp, b.goType(t))
	}, func(v value) {
		if inText {
			v = b.text(v)
		}
		b.linef("%s = %s", temp, b.convert(v, t).code)
	})
	return value{code: temp, typ: t, pointer: t.isPointer()}
}

func (t *typ) form() *class { return t.class.form() }
