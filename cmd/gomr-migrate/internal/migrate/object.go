package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/java"
)

// objectString translates the toString that a class inherits from Object.
func (b *body) objectString(u *use, _ string) value {
	v, str := b.deref(*u.receiver), named("String")
	c := v.typ.class
	b.requireKnown(v.typ)
	switch {
	case c.isOwn() && !c.mixed && !c.isInterface():
		hash := b.send(v, "hashCode")
		return value{code: fmt.Sprintf(`fmt.Sprintf("%s@%%x", uint32(%s))`, c.full, hash.code), typ: str}
	case c.isOwn():
		b.expose(c)
	case !v.typ.isAny():
		if b.printing() {
			return value{code: "fmt.Sprint(" + v.code + ")", typ: str}
		}
		b.fail("%s.toString has no translation", v.typ)
	case v.typ.extends("Writable"):
		return value{code: "hadoop.ToString(" + v.code + ")", typ: str}
	}
	return value{code: "java.ValueOf(" + v.code + ")", typ: str}
}

// printing reports whether the present expression goes to the console or a log.
func (b *body) printing() bool { return isShown(b.at) }

// isShown reports whether an expression is only for people to read.
func isShown(n *node) bool {
	s := n
	if !s.Is("expression_statement", "throw_statement", "local_variable_declaration") {
		s = n.Enclosing("expression_statement", "throw_statement", "local_variable_declaration")
	}
	if d := s.Get("declarator"); d != nil {
		return !slices.ContainsFunc(uses(s.Parent, d.Name()), func(use *node) bool {
			return use.Start > s.End() && !isShown(use)
		})
	}
	return s.Is("throw_statement") || strings.HasPrefix(s.Kid(0).Source(), "System.") ||
		s.Kid(0).Calls("trace", "debug", "fine", "info", "warn", "warning", "error", "severe", "fatal", "log", "setStatus")
}

// objectHash translates the hashCode that a class inherits from Object.
func (b *body) objectHash(u *use, _ string) value {
	v := *u.receiver
	switch c := v.typ.class; {
	case c.isOwn() && !slices.ContainsFunc(b.family(c), func(k *class) bool { return k.override("hashCode", 0) != nil }):
		return value{code: "java.HashIdentity(" + v.code + ")", typ: named("int")}
	case v.typ.isAny() && v.typ.extends("Writable"):
		return value{code: "hadoop.HashCode(" + v.code + ")", typ: named("int")}
	}
	b.requireKnown(v.typ)
	b.fail("hashCode of a %s has no translation", v.typ)
	return value{}
}

func (b *body) equals(u *use, _ string) value {
	x, y := b.deref(*u.receiver), u.args[0]
	y = b.box(y)
	result := value{typ: named("boolean"), acts: x.acts || y.acts}
	b.requireKnown(x.typ)
	b.requireKnown(y.typ)
	switch open := x.typ.isAny() || y.typ.isAny(); {
	case open && (x.typ.extends("Writable") || y.typ.extends("Writable")):
		result.code = "hadoop.Equal(" + b.erase(x).code + ", " + b.erase(y).code + ")"
	case open && (x.typ.class.isKey() || y.typ.class.isKey()):
		result.code = "any(" + b.erase(x).code + ") == " + paren(b.erase(y).code)
	case !open && distance(x.typ, y.typ) < 0 && distance(y.typ, x.typ) < 0 && x.typ.form() != y.typ.form():
		b.discard(x)
		b.discard(y)
		return boolConstant(false) // as for a Text and a String
	case x.typ.class.isKey():
		return b.equalValues(x, y)
	case x.typ.is("Double", "Float", "DoubleWritable", "FloatWritable") && !y.pointer:
		result.code = paren(x.code) + " == " + paren(y.code)
		if x.typ.is("Double", "Float") {
			result.code = "java.CompareFloat(" + b.typed(x) + ", " + y.code + ") == 0"
		}
	case x.typ.is("Double", "Float", "DoubleWritable", "FloatWritable"):
		return b.equalValues(x, y)
	case x.typ.class.isOwn() && !slices.ContainsFunc(b.family(x.typ.class), func(k *class) bool {
		return k.override("equals", 1) != nil
	}):
		return b.identical("==", x, y)
	default:
		b.fail("equals of a %s has no translation", x.typ)
	}
	return result
}

// objectsEqual translates Objects.equals.
func (b *body) objectsEqual(u *use, _ string) value {
	x, y := u.args[0], u.args[1]
	x = b.box(x)
	if x.typ.class.isKey() && x.typ.class == y.typ.boxed().class {
		return b.equalValues(x, b.convert(y, y.typ.boxed()))
	}
	b.note(x.typ.cell, tested)
	if !b.mayBeNull(x) {
		return b.send(x, "equals", y)
	}
	x, y = b.stable(x), b.stable(y)
	return value{
		code: fmt.Sprintf("%s == nil && %s || %[1]s != nil && %[3]s",
			x.code, paren(b.nullTest(y, "==").code), paren(b.send(x, "equals", y).code)),
		typ: named("boolean"),
	}
}

// hashAll translates Objects.hash, or if one is not empty, Objects.hashCode.
func (b *body) hashAll(u *use, one string) value {
	var hashes []value
	for _, arg := range u.args {
		b.note(arg.typ.cell, tested)
		hashes = b.then(hashes, func() value { return b.hash(arg) })
	}
	if one != "" {
		return hashes[0]
	}
	return value{
		code: "java.HashSlice([]int32{" + strings.Join(codes(hashes), ", ") + "}, java.HashInt)",
		typ:  named("int"),
	}
}

func (b *body) getClass(u *use, _ string) value {
	c, call := u.receiver.typ.class, b.at.Parent.Parent // the call that the class is an argument of
	if c.isThrowable() {
		return value{code: paren(u.receiver.code) + ".ClassName()", typ: named("Class")}
	}
	forShow := b.printing() || call.Calls("setJarByClass")
	anyWillDo := forShow || call.Calls("getLogger", "getLog") || call.Is("object_creation_expression")
	if c.isOwn() && !c.isInterface() && (len(b.family(c)) == 1 || anyWillDo) || c.inLibrary() && c.isValue() {
		return b.classLiteral(b.at, c)
	}
	namesObject := call.Parent.Is("object_creation_expression") && b.at.Parent.Calls("getName", "getSimpleName")
	if !forShow && !namesObject && call.Get("type").Source() != "JobConf" {
		b.fail("getClass on a %s, which has several classes, is not supported; use instanceof", u.receiver.typ)
	}
	return value{code: `fmt.Sprintf("%T", ` + u.receiver.code + ")", typ: named("Class")}
}

// sameClass translates x.getClass() == y.getClass(). A nil node stands for this.
func (b *body) sameClass(op string, x, y *node) value {
	var types []value
	for _, n := range []*node{x, y} {
		types = b.then(types, func() value {
			if n == nil || n.Is("this") {
				return b.this()
			}
			return b.expr(n, nil)
		})
	}
	return value{
		code: "reflect.TypeOf(" + b.deref(types[0]).code + ") " + op + " reflect.TypeOf(" + b.deref(types[1]).code + ")",
		typ:  named("boolean"),
	}
}

func (b *body) classNameOf(u *use, kind string) value {
	name, known := u.receiver.konst.(string)
	switch {
	case known && kind == "simple":
		return stringConstant(java.SimpleName(name))
	case known:
		return stringConstant(strings.ReplaceAll(name, "$", "."))
	case kind == "simple":
		return b.expand(u, "java.SimpleName($0)")
	}
	return b.expand(u, `strings.ReplaceAll($0, "$", ".")`)
}

// text is String.valueOf(v).
func (b *body) text(v value) value {
	if v.typ.is("null") {
		return stringConstant("null")
	}
	if v.konst != nil && v.typ.isPrimitive() && (!isName(v.code) || v.typ.is("boolean") || b.constantOnly) {
		return stringConstant(constantText(v))
	}
	if !v.notNull {
		b.note(v.typ.cell, printed)
	}
	str := named("String")
	switch {
	case v.typ.isPrimitive():
		v = b.convert(v, v.typ.boxed())
	case v.pointer && b.mayBeNull(v) && v.typ.is("String"):
		return value{code: "java.Or(" + v.code + `, "null")`, typ: str, acts: v.acts, fields: v.fields}
	case v.pointer && b.mayBeNull(v):
		format := b.function([]*typ{v.typ.bare()}, str, func(args []value) value { return b.text(args[0]) })
		return value{code: "java.OrNull(" + v.code + ", " + format + ")", typ: str, acts: v.acts, fields: v.fields}
	case v.typ.is("String"):
		v.notNull = true // if it is null, it holds that word
		v = b.deref(v)
		v.typ, v.place = str, false
		return v
	case b.mayBeNull(v) && !v.typ.class.isValue() && !v.typ.isAny():
		v, temp := b.stable(v), b.temporary("text")
		b.linef(`%s := "null"`, temp)
		v.absent, v.notNull = false, true
		b.linef("if %s != nil %s", v.code, b.capture(func() { b.linef("%s = %s", temp, b.text(v).code) }).braces())
		return value{code: temp, typ: str}
	}
	return b.text(b.send(v, "toString"))
}

// equal is Objects.equals(x, y).
func (b *body) equal(x, y value) value {
	if x.pointer && y.pointer && x.typ.class.isKey() && x.typ.class == y.typ.class {
		return value{code: "java.Equal(" + x.code + ", " + y.code + ")", typ: named("boolean")}
	}
	// the library calls no overload
	options := slices.DeleteFunc(candidates(x.typ.now(), "equals"), func(c candidate) bool {
		return c.method != nil && c.method.resolve().fulfils == nil
	})
	return b.sendTo(options, x, "equals", y)
}

// hash is Objects.hashCode(v).
func (b *body) hash(v value) value {
	v = b.box(v)
	if !b.mayBeNull(v) || v.typ.class.isValue() && !v.pointer {
		return b.send(v, "hashCode")
	}
	v, temp := b.stable(v), b.temporary("hash")
	b.linef("var %s int32", temp)
	v.absent, v.notNull = false, true
	b.linef("if %s != nil %s", v.code, b.capture(func() { b.linef("%s = %s", temp, b.hash(v).code) }).braces())
	return value{code: temp, typ: named("int")}
}

// operation returns the function that does op for values of type t.
func (b *body) operation(op string, t *typ) string {
	switch op {
	case "hash":
		return b.function([]*typ{t}, named("int"), func(v []value) value { return b.hash(v[0]) })
	case "eq":
		return b.function([]*typ{t, t}, named("boolean"), func(v []value) value { return b.equal(v[0], v[1]) })
	case "cmp":
		return b.function([]*typ{t, t}, named("idx"), func(v []value) value {
			if t.isPrimitive() {
				v[0] = b.convert(v[0], t.boxed())
			}
			return b.send(v[0], "compareTo", v[1])
		})
	}
	return b.function([]*typ{t}, named("String"), func(v []value) value { return b.text(v[0]) })
}
