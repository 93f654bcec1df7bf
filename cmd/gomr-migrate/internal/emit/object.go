package emit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/java"
)

// callObjectString translates the toString that a class inherits from Object.
func callObjectString(b *body, u *use, _ string) value {
	v, str := b.deref(*u.receiver), types.Named("String")
	c := v.typ.Class
	b.requireKnown(v.typ)
	switch {
	case c.IsOwn() && !c.Mixed && !c.IsInterface():
		hash := b.send(v, "hashCode")
		return value{code: fmt.Sprintf(`fmt.Sprintf("%s@%%x", uint32(%s))`, c.Full, hash.code), typ: str}
	case c.IsOwn():
		b.expose(c)
	case !v.typ.IsAny():
		if b.printing() {
			return value{code: "fmt.Sprint(" + v.code + ")", typ: str}
		}
		b.fail("%s.toString has no translation", v.typ)
	case v.typ.Extends("Writable"):
		return value{code: "hadoop.ToString(" + v.code + ")", typ: str}
	}
	b.checkPrintable()
	return value{code: "java.ValueOf(" + v.code + ")", typ: str}
}

// checkPrintable fails if an Object may hold something that Go would print in its own way, such as a slice.
func (b *body) checkPrintable() {
	for _, goType := range slices.Sorted(maps.Keys(b.last.erased)) {
		for c := range b.last.erased[goType] {
			printable := c.IsOwn() || c.Has("box") || c.Has("scalar") || goType == "string" || goType == "any" ||
				c.Form().Has("tree") ||
				c.Type().Extends("BigDecimal", "BigInteger", "StringBuilder", "MapWritable", "ArrayWritable", "Throwable")
			if !printable && !b.printing() {
				b.fail("this Object may be a %s, whose text is known only where its class is declared", goType)
			}
		}
	}
}

// printing reports whether the present expression goes to the console or a log.
func (b *body) printing() bool { return analyze.IsShown(b.at) }

// callObjectHash translates the hashCode that a class inherits from Object.
func callObjectHash(b *body, u *use, _ string) value {
	v := *u.receiver
	switch c := v.typ.Class; {
	case c.IsOwn() && !slices.ContainsFunc(b.family(c), func(k *types.Class) bool {
		return k.Override("hashCode", 0) != nil
	}):
		return value{code: "java.HashIdentity(" + v.code + ")", typ: types.Named("int")}
	case v.typ.IsAny() && v.typ.Extends("Writable"):
		return value{code: "hadoop.HashCode(" + v.code + ")", typ: types.Named("int")}
	case b.isStringOrBox(v.typ):
		return value{code: "java.HashObject(" + v.code + ")", typ: types.Named("int"), acts: v.acts}
	}
	b.requireKnown(v.typ)
	b.fail("hashCode of a %s has no translation", v.typ)
	return value{}
}

// isStringOrBox reports whether t is an Object, in a program that holds only strings and boxes so.
func (b *body) isStringOrBox(t *types.Type) bool {
	for _, classes := range b.last.erased {
		for c := range classes {
			if !c.Has("box") && !c.Type().Is("String", "Object", "Number") {
				return false
			}
		}
	}
	return t.Is("Object", "Number") && !b.sharesErased && b.foreignObjects == ""
}

func callEquals(b *body, u *use, _ string) value {
	x, y := b.deref(*u.receiver), u.args[0]
	y = b.box(y)
	result := value{typ: types.Named("boolean"), acts: x.acts || y.acts}
	b.requireKnown(x.typ)
	b.requireKnown(y.typ)
	switch open := x.typ.IsAny() || y.typ.IsAny(); {
	case open && (x.typ.Extends("Writable") || y.typ.Extends("Writable")):
		result.code = "hadoop.Equal(" + b.erase(x).code + ", " + b.erase(y).code + ")"
	case open && (x.typ.Class.IsKey() || y.typ.Class.IsKey()):
		result.code = "any(" + b.erase(x).code + ") == " + gocode.Paren(b.erase(y).code)
	case b.isStringOrBox(x.typ) && b.isStringOrBox(y.typ):
		result.code = "java.EqualObjects(" + x.code + ", " + y.code + ")"
	case !open && types.Distance(x.typ, y.typ) < 0 && types.Distance(y.typ, x.typ) < 0 && x.typ.Form() != y.typ.Form():
		b.discard(x)
		b.discard(y)
		return boolConstant(false) // as for a Text and a String
	case x.typ.Class.IsKey():
		return b.ops.equalValues(x, y)
	case x.typ.Is("Double", "Float", "DoubleWritable", "FloatWritable") && !y.pointer:
		result.code = gocode.Paren(x.code) + " == " + gocode.Paren(y.code)
		if x.typ.Is("Double", "Float") {
			result.code = "java.CompareFloat(" + b.typed(x) + ", " + y.code + ") == 0"
		}
	case x.typ.Is("Double", "Float", "DoubleWritable", "FloatWritable"):
		return b.ops.equalValues(x, y)
	case x.typ.Class.IsOwn() && !slices.ContainsFunc(b.family(x.typ.Class), func(k *types.Class) bool {
		return k.Override("equals", 1) != nil
	}):
		return b.ops.identical("==", x, y)
	default:
		b.fail("equals of a %s has no translation", x.typ)
	}
	return result
}

// callObjectsEqual translates Objects.equals.
func callObjectsEqual(b *body, u *use, _ string) value {
	x, y := u.args[0], u.args[1]
	x = b.box(x)
	if x.typ.Class.IsKey() && x.typ.Class == y.typ.Boxed().Class {
		return b.ops.equalValues(x, b.convert(y, y.typ.Boxed()))
	}
	b.Note(x.typ.Cell, analyze.Tested)
	if !b.mayBeNull(x) {
		return b.send(x, "equals", y)
	}
	x, y = b.evaluated(x), b.evaluated(y)
	return value{
		code: fmt.Sprintf("%s == nil && %s || %[1]s != nil && %[3]s",
			x.code, gocode.Paren(b.ops.nullTest(y, "==").code), gocode.Paren(b.send(x, "equals", y).code)),
		typ: types.Named("boolean"),
	}
}

// callHashAll translates Objects.hash, or if one is not empty, Objects.hashCode.
func callHashAll(b *body, u *use, one string) value {
	var hashes []value
	for _, arg := range u.args {
		b.Note(arg.typ.Cell, analyze.Tested)
		hashes = b.then(hashes, func() value { return b.hash(arg) })
	}
	if one != "" {
		return hashes[0]
	}
	return value{
		code: "java.HashSlice([]int32{" + strings.Join(codes(hashes), ", ") + "}, java.HashInt)",
		typ:  types.Named("int"),
	}
}

func callGetClass(b *body, u *use, _ string) value {
	c, call := u.receiver.typ.Class, b.at.Parent.Parent // the call that the class is an argument of
	if c.IsThrowable() {
		b.namesExceptions = b.namesExceptions || !b.printing()
		return value{code: gocode.Paren(u.receiver.code) + ".ClassName()", typ: types.Named("Class")}
	}
	forShow := b.printing() || call.Calls("setJarByClass")
	anyWillDo := forShow || call.Calls("getLogger", "getLog") || call.Is("object_creation_expression")
	if c.IsOwn() && !c.IsInterface() && (len(b.family(c)) == 1 || anyWillDo) || c.InLibrary() && c.IsValue() {
		return b.classLiteral(b.at, c)
	}
	namesObject := call.Parent.Is("object_creation_expression") && b.at.Parent.Calls("getName", "getSimpleName")
	if !forShow && !namesObject && call.Get("type").Source() != "JobConf" {
		b.fail("getClass on a %s, which has several classes, is not supported; use instanceof", u.receiver.typ)
	}
	return value{code: `fmt.Sprintf("%T", ` + u.receiver.code + ")", typ: types.Named("Class")}
}

// sameClass translates x.getClass() == y.getClass(). A nil node stands for this.
func (b *body) sameClass(op string, x, y *syntax.Node) value {
	var objects []value
	for _, n := range []*syntax.Node{x, y} {
		objects = b.then(objects, func() value {
			if n == nil || n.Is("this") {
				return b.this()
			}
			return b.expr(n, nil)
		})
	}
	return value{
		code: "reflect.TypeOf(" + b.deref(objects[0]).code + ") " + op + " reflect.TypeOf(" + b.deref(objects[1]).code + ")",
		typ:  types.Named("boolean"),
	}
}

func callClassNameOf(b *body, u *use, kind string) value {
	name, known := u.receiver.constant.(string)
	switch {
	case known && kind == "simple":
		return stringConstant(java.SimpleName(name))
	case known:
		return stringConstant(strings.ReplaceAll(name, "$", "."))
	case kind == "simple":
		return b.templates.expand(u, "java.SimpleName($0)")
	}
	return b.templates.expand(u, `strings.ReplaceAll($0, "$", ".")`)
}

// text is String.valueOf(v).
func (b *body) text(v value) value {
	if v.typ.Is("null") {
		return stringConstant("null")
	}
	if v.constant != nil && v.typ.IsPrimitive() && (!gocode.IsName(v.code) || v.typ.Is("boolean") || b.constantOnly) {
		return stringConstant(constantText(v))
	}
	if !v.notNull {
		b.Note(v.typ.Cell, analyze.Printed)
	}
	str := types.Named("String")
	switch {
	case v.typ.IsPrimitive():
		v = b.convert(v, v.typ.Boxed())
	case v.pointer && b.mayBeNull(v) && v.typ.Is("String"):
		return value{code: "java.Or(" + v.code + `, "null")`, typ: str, acts: v.acts, fields: v.fields}
	case v.pointer && b.mayBeNull(v):
		format := b.function([]*types.Type{v.typ.Bare()}, str, func(args []value) value { return b.text(args[0]) })
		return value{code: "java.OrNull(" + v.code + ", " + format + ")", typ: str, acts: v.acts, fields: v.fields}
	case v.typ.Is("String"):
		v.notNull = true // if it is null, it holds that word
		v = b.deref(v)
		v.typ, v.place = str, false
		return v
	case b.mayBeNull(v) && !v.typ.Class.IsValue() && !v.typ.IsAny():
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
	if x.pointer && y.pointer && x.typ.Class.IsKey() && x.typ.Class == y.typ.Class {
		return value{code: "java.Equal(" + x.code + ", " + y.code + ")", typ: types.Named("boolean")}
	}
	if b.mayBeNull(x) && (x.pointer || !x.typ.Class.IsValue()) {
		x, y = b.evaluated(x), b.evaluated(y)
		known := x
		known.absent, known.notNull = false, true
		code := fmt.Sprintf("%s == nil && %s || %[1]s != nil && %[3]s",
			x.code, gocode.Paren(b.ops.nullTest(y, "==").code), gocode.Paren(b.equal(known, y).code))
		return value{code: code, typ: types.Named("boolean")}
	}
	// the library calls no overload
	options := slices.DeleteFunc(types.Candidates(x.typ.Actual(), "equals"), func(c types.Candidate) bool {
		return c.Method != nil && c.Method.Resolve().Fulfils == nil
	})
	return b.sendTo(options, x, "equals", y)
}

// hash is Objects.hashCode(v).
func (b *body) hash(v value) value {
	v = b.box(v)
	if !b.mayBeNull(v) || v.typ.Class.IsValue() && !v.pointer {
		return b.send(v, "hashCode")
	}
	v, temp := b.stable(v), b.temporary("code")
	b.linef("var %s int32", temp)
	v.absent, v.notNull = false, true
	b.linef("if %s != nil %s", v.code, b.capture(func() { b.linef("%s = %s", temp, b.hash(v).code) }).braces())
	return value{code: temp, typ: types.Named("int")}
}

// operation returns the function that does op for values of type t.
func (b *body) operation(op string, t *types.Type) string {
	switch op {
	case "hash":
		return b.function([]*types.Type{t}, types.Named("int"), func(v []value) value { return b.hash(v[0]) })
	case "eq":
		return b.function([]*types.Type{t, t}, types.Named("boolean"), func(v []value) value { return b.equal(v[0], v[1]) })
	case "cmp":
		return b.function([]*types.Type{t, t}, types.Named("idx"), func(v []value) value {
			if t.IsPrimitive() {
				v[0] = b.convert(v[0], t.Boxed())
			}
			return b.send(v[0], "compareTo", v[1])
		})
	}
	return b.function([]*types.Type{t}, types.Named("String"), func(v []value) value { return b.text(v[0]) })
}

// textOrEmpty is like text, but gives "" for null.
func (b *body) textOrEmpty(v value) value {
	b.Note(v.typ.Cell, analyze.Tested)
	switch {
	case v.typ.Is("null"):
		return stringConstant("")
	case !b.mayBeNull(v):
		return b.text(v)
	}
	test := b.ops.nullTest(v, "!=")
	if test.constant != nil {
		return b.text(v)
	}
	temp := b.temporary("text")
	v.absent, v.notNull = false, true
	b.linef(`%s := ""`, temp)
	b.linef("if %s %s", test.code, b.capture(func() { b.linef("%s = %s", temp, b.text(v).code) }).braces())
	return value{code: temp, typ: types.Named("String")}
}
