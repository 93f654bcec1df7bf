package migrate

import "strings"

func (b *body) bytes(u *use, _ string) value {
	return value{code: "[]byte(" + b.encoded(b.deref(*u.receiver)).code + ")", typ: named("Array", named("octet"))}
}

// cut notes an operation that may part the halves of a surrogate pair. One at
// positions that searches found does not.
func (b *body) cut(u *use, code string) value {
	safe := len(u.args) > 0
	for _, arg := range u.args {
		safe = safe &&
			(arg.konst == int64(0) || strings.Contains(arg.code, "Index") ||
				arg.typ.is("idx") && isName(strings.TrimSuffix(arg.code, " + 1")) &&
					strings.Contains(b.variables[arg.node.First("identifier")].declaration(), "ndexOf("))
	}
	b.cutsPairs = b.cutsPairs || !safe
	v := b.expand(u, code)
	if !v.acts {
		v.code = slicedAfter(v.code)
	}
	return v
}

func (v *variable) declaration() string {
	if v == nil {
		return ""
	}
	return v.node.Text
}

func (b *body) equalsIgnoreCase(u *use, _ string) value {
	b.note(u.args[0].typ.cell, tested)
	if !u.args[0].pointer {
		return b.expand(u, "java.EqualFold($0, $1)")
	}
	u.args[0] = b.stable(u.args[0])
	v := b.expand(u, "java.EqualFold($0, $1)")
	v.code = u.args[0].code + " != nil && " + v.code
	return v
}

// withText calls the version of a method that takes a string in place of a char.
func (b *body) withText(u *use, _ string) value {
	constantOnly := b.constantOnly
	b.constantOnly = true
	u.args[0] = b.text(u.args[0])
	b.constantOnly = constantOnly
	return b.send(*u.receiver, u.name, u.args...)
}

// orEmpty translates a helper that treats null as the empty string.
func (b *body) orEmpty(u *use, code string) value {
	b.note(u.args[0].typ.cell, tested)
	if u.args[0].pointer {
		u.args[0] = value{code: "java.OrZero(" + u.args[0].code + ")", typ: named("String")}
	}
	return b.expand(u, code)
}

// requireNotNull translates a helper that accepts null, where none can arrive.
func (b *body) requireNotNull(u *use, code string) value {
	for _, arg := range u.args {
		b.note(arg.typ.cell, tested)
		if arg.pointer && b.mayBeNull(arg) {
			b.fail("%s.%s has no translation for a string that may be null; test for null first", u.class.javaName(), u.name)
		}
	}
	return b.expand(u, code)
}

// group translates Matcher.group, which gives null only if some pattern has an optional group.
func (b *body) group(u *use, index string) value {
	if b.optionalGroups {
		return b.expand(u, "java.Ptr($0.Lookup("+index+"))")
	}
	return b.expand(u.with(func(e *entry) { e.result = &spec{name: "String"} }), "$0.Group("+index+")")
}
