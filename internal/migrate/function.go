package migrate

import (
	"slices"
	"strings"
)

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

// function returns a Go function with the given signature, whose body returns what
// f makes of its parameters.
func (b *body) function(params []*typ, result *typ, f func([]value) value) string {
	names := []string{"v"}
	if len(params) > 1 {
		names = []string{"a", "b", "c"}
	}
	args := make([]value, len(params))
	for i, p := range params {
		args[i] = value{code: b.temporary(names[i] + "_"), typ: p.now(), pointer: p.isPointer()}
	}
	effects := b.effects
	p := b.capture(func() {
		if v := f(args); result.is("void") {
			b.discard(v)
		} else {
			b.line("return " + b.convert(v, result).code)
		}
	})
	b.effects = effects
	return b.functionLiteral(apply(args, func(v value) string { return v.code }), params, result, p)
}

// functionLiteral spells a function, by its name if it only calls another.
func (b *body) functionLiteral(names []string, params []*typ, result *typ, p piece) string {
	code := p.code()
	if len(code) == 1 {
		callee, ok := strings.CutSuffix(strings.TrimPrefix(code[0], "return "), "("+strings.Join(names, ", ")+")")
		if ok && isFunctionName(callee) && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(callee, name) }) {
			if genericHelpers[callee] {
				return callee + "[" + b.valueType(params[0].now()) + "]"
			}
			return callee
		}
		if len(names) == 2 && code[0] == "return "+names[0]+" == "+names[1] {
			return "java.Same[" + b.goType(params[0]) + "]"
		}
	}
	head := "func(" + parameterList(names, apply(params, b.goType)) + ") " + b.goType(result)
	if len(p.lines) == 1 && !strings.Contains(p.lines[0], "\n") && !strings.Contains(p.lines[0], "//") {
		return head + " { " + p.lines[0] + " }"
	}
	return head + " " + p.braces()
}

// genericHelpers are the functions of one type parameter that templates call.
var genericHelpers = map[string]bool{"cmp.Compare": true, "java.CompareFloat": true, "java.HashInt": true, "java.Equal": true}

// parameterList spells parameters, naming a type once for a run of them.
func parameterList(names, types []string) string {
	var list []string
	for i, name := range names {
		if i+1 == len(names) || types[i+1] != types[i] {
			name += " " + types[i]
		}
		list = append(list, name)
	}
	return strings.Join(list, ", ")
}

// equal is Objects.equals(x, y).
func (b *body) equal(x, y value) value {
	if x.pointer && y.pointer && x.typ.class.isKey() && x.typ.class == y.typ.class {
		return value{code: "java.Equal(" + x.code + ", " + y.code + ")", typ: named("boolean")}
	}
	options := slices.DeleteFunc(candidates(x.typ.now(), "equals"), func(c candidate) bool { // the library calls no overload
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
