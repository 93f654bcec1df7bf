package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// expr translates an expression. Want is the type that its context expects, if
// that is known; it guides inference, and the caller still converts.
func (b *body) expr(n *syntax.Node, want *types.Type) value {
	if v, ok := b.known[n]; ok {
		return v
	}
	outer, effects, reads := b.at, b.effects, b.fieldReads
	b.at = n
	v := b.translate(n, want)
	v.node, v.typ, b.at = n, v.typ.Actual(), outer
	v.acts = v.acts || b.effects > effects && !gocode.IsCheap(v.code) && !v.place
	v.fields = v.fields || b.fieldReads > reads
	return v
}

func (b *body) translate(n *syntax.Node, want *types.Type) value {
	switch n.Kind {
	case "identifier":
		return b.identifier(n)
	case "this":
		return b.this()
	case "field_access":
		return b.fieldAccess(n)
	case "array_access":
		return b.ops.element(b.operands(n.Get("array"), n.Get("index")))
	case "method_invocation":
		return b.call(n, want)
	case "object_creation_expression":
		return b.creation(n, want)
	case "array_creation_expression":
		return b.ops.newArray(n, want)
	case "array_initializer":
		return b.ops.arrayLiteral(n, want)
	case "assignment_expression":
		return b.ops.assignment(n)
	case "update_expression":
		return b.ops.update(n)
	case "binary_expression":
		return b.ops.binary(n)
	case "unary_expression":
		return b.ops.unary(n)
	case "ternary_expression":
		return b.ops.conditional(n, want)
	case "switch_expression":
		return b.stmts.switchValue(n, want)
	case "cast_expression":
		to := b.typeAt(n.Get("type"))
		v := b.ops.cast(b.expr(n.Get("value"), to), to)
		v.declared = to.Bare()
		return v
	case "instanceof_expression":
		return b.ops.instanceOf(n)
	case "class_literal":
		return b.classLiteral(n, b.Head(n.Kid(0)).Class)
	case "lambda_expression", "method_reference":
		if want == nil {
			b.fail("a function here needs a declared type")
		}
		return b.lambda(n, want.Actual(), want.Actual().Bindings())
	}
	if strings.HasSuffix(n.Kind, "_literal") || n.Is("true", "false") {
		return b.ops.literal(n)
	}
	b.fail("this kind of expression (%s) is not supported", strings.ReplaceAll(n.Kind, "_", " "))
	return value{}
}

// as translates n for a place of type to.
func (b *body) as(n *syntax.Node, to *types.Type) value { return b.convert(b.expr(n, to), to) }

func (b *body) condition(n *syntax.Node) value { return b.as(n, types.Named("boolean")) }

func (b *body) classLiteral(n *syntax.Node, c *types.Class) value {
	b.ClassLiterals[n] = c
	return constant(c.BinaryName(), types.Named("Class"))
}

// this returns the receiver as a value that may be handed on.
func (b *body) this() value {
	v := b.receiver(b.Class)
	if b.Class.IsEnum() {
		return v
	}
	if passed := !b.at.Parent.Is("field_access", "method_invocation", "method_reference"); passed &&
		len(b.family(b.Class)) > 1 {
		b.Class.Mixed, b.Class.NeedsSelf = true, true
		v.code += "." + b.selfField(b.Class)
	}
	return v
}

// receiver returns the instance of c, which is the class being translated or one around it.
func (b *body) receiver(c *types.Class) value {
	if b.self == "" {
		b.fail("there is no instance of %s here", c.Name)
	}
	b.usesSelf[b.Method] = true
	v := value{code: b.self, typ: c.Type(), notNull: true}
	for own := b.Class; own != c; own = own.Outer {
		if own.Outer == nil {
			b.fail("there is no instance of %s here", c.Name)
		}
		v.code += ".outer"
		b.usesOuter[own] = true
		if own.Outer == c {
			v = b.concrete(v)
		}
	}
	return v
}

func (b *body) identifier(n *syntax.Node) value {
	if v, ok := b.variable(n); ok {
		return v
	}
	for c := b.Class; c != nil; c = c.Outer {
		b.requireKnown(c.Type())
	}
	b.fail("%s is not declared in the tree or in a class that gomr knows", n.Text)
	return value{}
}

// variable reads the local, field or statically imported constant that n names.
func (b *body) variable(n *syntax.Node) (value, bool) {
	for _, v := range slices.Backward(b.locals) {
		if v.Name == n.Text {
			return b.read(n, v, v.GoName), true
		}
	}
	for c := b.Class; c != nil; c = c.Outer {
		if f := c.Field(n.Text); f != nil && (f.Class == c || !f.Node.Parent.Has("private")) {
			return b.field(n, f, func() value { return b.receiver(c) }), true
		}
		if e := types.LibraryField(c.Type(), n.Text); e != nil && e.Static {
			return b.templates.useEntry(e, nil, nil, nil), true
		}
	}
	for _, c := range b.File.StaticImports(n.Text) {
		if v, ok := b.staticField(n, c.Type(), n.Text); ok {
			return v, true
		}
	}
	return value{}, false
}

// isVariable is variable without any effect.
func (b *body) isVariable(name string) bool {
	found := slices.ContainsFunc(b.locals, func(v *types.Variable) bool { return v.Name == name })
	for c := b.Class; c != nil; c = c.Outer {
		found = found || c.Field(name) != nil
	}
	return found || slices.ContainsFunc(b.File.StaticImports(name), func(c *types.Class) bool {
		return c.Field(name) != nil || types.LibraryField(c.Type(), name) != nil
	})
}

// read returns the value of a variable that Go calls code.
func (b *body) read(n *syntax.Node, v *types.Variable, code string) value {
	b.Variables[n] = v
	b.Note(v.Type.Cell, 0)
	if v.Constant {
		k := b.constants[v]
		k.code = code
		return k
	}
	t := v.Type.Actual()
	x := value{
		code:    code,
		typ:     t,
		pointer: t.IsPointer(),
		place:   true,
		notNull: t.Cell != nil && t.Cell.Nullable && analyze.KnownNotNull(n),
	}
	if v.Node.Parent.Get("type").Source() != "var" {
		x.declared = cmp.Or(v.Type.StaticAt(n), v.Type.Bare())
	}
	return x
}

// field reads a field. Owner gives its object, and is not called for a static.
func (b *body) field(n *syntax.Node, f *types.Variable, owner func() value) value {
	b.reachField(f)
	if f.Access.Reads[b.Method] == nil && (n.Parent.Kid(0) != n || syntax.Operator(n.Parent) != "=") {
		f.Access.Reads[b.Method] = n
	}
	var code string
	switch {
	case f.Scratch && b.scratchLocal(f) != nil:
		code = b.scratchLocal(f).GoName
	case f.Static || f.Shared || f.Constant:
		code = b.fieldName(f)
	case f.Class.IsEnum():
		code = b.enumTable(f.Class) + "[" + b.deref(owner()).code + "]." + b.fieldName(f)
	default:
		code = gocode.Paren(b.concrete(b.deref(owner())).code) + "." + b.fieldName(f)
	}
	v := b.read(n, f, code)
	if f.Ordinal > 0 {
		v.constant, v.place, v.notNull = nil, false, true
		b.enumConstants[n] = f
	} else if v.constant == nil {
		v.origin = f
		b.fieldReads++
	}
	return v
}

func (b *body) scratchLocal(f *types.Variable) *types.Variable {
	if i := slices.IndexFunc(b.locals, func(v *types.Variable) bool { return v.Type == f.Type }); i >= 0 {
		return b.locals[i]
	}
	return nil
}

func (b *body) staticField(n *syntax.Node, owner *types.Type, name string) (value, bool) {
	if f := owner.Class.Field(name); f != nil {
		return b.field(n, f, nil), true
	}
	if e := types.LibraryField(owner, name); e != nil {
		return b.templates.useEntry(e, nil, nil, nil), true
	}
	if owner.Class.Has("counters") { // the names of Hadoop's own counters
		return constant(owner.Class.Full+"/"+name, types.Named("HadoopCounter")), true
	}
	return value{}, false
}

// typeNamed returns the class that the expression n names, or nil if n is a value.
func (b *body) typeNamed(n *syntax.Node) *types.Type {
	first := n
	for first.Is("field_access") {
		first = first.Get("object")
	}
	if n.Is("generic_type", "type_identifier", "scoped_type_identifier") {
		return b.Head(n)
	}
	if !first.Is("identifier") || b.isVariable(first.Text) {
		return nil
	}
	if n == first {
		return b.Head(n)
	}
	outer := b.typeNamed(n.Get("object"))
	if outer == nil ||
		!outer.Class.Unknown && (outer.Class.Field(n.Kid(-1).Text) != nil || types.MemberType(outer, n.Kid(-1).Text) == nil) {
		return nil
	}
	return b.Head(n)
}

func (b *body) fieldAccess(n *syntax.Node) value {
	object, name := n.Get("object"), n.Get("field").Text
	owner := b.typeNamed(object)
	var v value
	switch {
	case name == "this":
		return b.receiver(owner.Class)
	case owner != nil:
		if v, ok := b.staticField(n, owner, name); ok {
			return v
		}
		b.requireKnown(owner)
		b.fail("%s.%s has no translation", owner.Class.Name, name)
	case object.Is("super", "this"):
		c := b.Class
		if object.Is("super") && c.Parent() != nil {
			c = c.Parent()
		}
		if f := c.Field(name); f != nil {
			return b.field(n, f, func() value { return b.receiver(b.Class) })
		}
		v = b.receiver(b.Class)
	default:
		v = b.expr(object, nil)
	}
	if f := v.typ.Class.Field(name); f != nil {
		field := b.field(n, f, func() value { return v })
		field.acts = v.acts
		if v.origin != nil && v.origin.Static && field.constant == nil {
			field.origin = v.origin
			if syntax.Target(n.Parent) == n {
				b.writes(f)
			}
		}
		return field
	}
	if e := types.LibraryField(v.typ, name); e != nil {
		return b.templates.useEntry(e, &v, nil, nil)
	}
	b.requireKnown(v.typ)
	b.fail("%s.%s has no translation", v.typ, name)
	return value{}
}
