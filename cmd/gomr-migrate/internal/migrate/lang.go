package migrate

import "strings"

// This file has the handlers for Math, System, File and checks of arguments.

// extreme translates Math.min and Math.max.
func (b *body) extreme(u *use, function string) value {
	x, y := b.unbox(u.args[0]), b.unbox(u.args[1])
	t := operandType("+", x, y)
	x, y = b.number(x, t), b.number(y, t)
	if x.untyped && y.untyped {
		x.code = b.typed(x)
	}
	return value{code: function + "(" + x.code + ", " + y.code + ")", typ: t}
}

// inexact translates a function whose result Java leaves to the platform, and tells the user.
func (b *body) inexact(u *use, code string) value {
	b.notes = append(b.notes, obstacle{
		node: b.at,
		hint: u.class.javaName() + "." + u.name + " may differ from Java's in the last bit",
	})
	return b.expand(u, code)
}

func (b *body) exit(u *use, _ string) value {
	if b.cleansUp {
		return b.expand(u, "hadoop.Exit($1)")
	}
	return b.expand(u, "os.Exit($1)")
}

// narrow calls the version of a method that takes the primitive type to.
func (b *body) narrow(u *use, to string) value {
	return b.send(*u.receiver, u.name, b.number(u.args[0], named(to)))
}

func (b *body) throwUnless(cond, class string, message []value) {
	text := `""`
	p := b.capture(func() {
		if len(message) > 0 {
			text = b.text(message[0]).code
		}
		b.linef("panic(java.NewException(%q, %s))", class, text)
	})
	b.linef("if (%s) %s", negate(cond), p.braces())
}

// require translates requireNonNull and its like.
func (b *body) require(u *use, _ string) value {
	v := b.stable(u.args[0])
	if test := b.nullTest(v, "!="); test.konst == nil {
		b.throwUnless(test.code, "NullPointerException", u.args[1:])
	}
	v.notNull = true
	return v
}

func (b *body) precondition(u *use, class string) value {
	b.throwUnless(b.unbox(u.args[0]).code, class, u.args[1:])
	return void()
}

// fileName translates new File(s), which drops spare slashes. That shows only where
// the File is kept, or asked for its name.
func (b *body) fileName(u *use, code string) value {
	s, known := u.args[0].konst.(string)
	if known && !strings.Contains(s, "//") && !strings.HasSuffix(s, "/") ||
		b.at.Parent.Parent.Is("object_creation_expression") {
		code = "$1"
	}
	return b.expand(u, code)
}
