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
		v := b.cast(b.expr(n.Get("value"), to), to)
		v.declared = to.bare()
		return v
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
	if passed := !b.at.Parent.Is("field_access", "method_invocation", "method_reference"); passed &&
		len(b.family(b.class)) > 1 {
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
	x := value{
		code:    code,
		typ:     t,
		pointer: t.isPointer(),
		place:   true,
		notNull: t.cell != nil && t.cell.nullable && knownNotNull(n),
	}
	if v.node.Parent.Get("type").Source() != "var" {
		x.declared = v.typ.bare()
	}
	return x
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
	case f.static || f.shared || f.constant != nil:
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
	if outer == nil ||
		!outer.class.unknown && (outer.class.field(n.Kid(-1).Text) != nil || memberType(outer, n.Kid(-1).Text) == nil) {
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
		field.acts = v.acts
		if v.origin != nil && v.origin.static && field.konst == nil {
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
