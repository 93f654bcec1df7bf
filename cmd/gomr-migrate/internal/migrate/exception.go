package migrate

import (
	"slices"
	"strconv"
	"strings"
)

func (b *body) throw(n *node) {
	v := b.expr(n, nil)
	if !v.typ.class.isThrowable() {
		b.requireKnown(v.typ)
	}
	b.risks++
	if b.mayReturnError() {
		b.end("return " + v.code)
	} else {
		b.end("panic(" + v.code + ")")
	}
}

// exception translates new E(...). A class of the program's must only pass its
// arguments on to its superclass.
func (b *body) exception(c *class, args []value) value {
	for own := c; own != nil && own.isOwn(); own = own.parent() {
		m := b.selectConstructor(own.typ(), args).method
		passed := apply(m.node.Get("body").Kid(0).Args(), (*node).Source)
		if len(m.node.Get("body").Children()) > 1 || !slices.Equal(passed, apply(m.params, func(p *variable) string {
			return p.name
		})) ||
			slices.ContainsFunc(own.methods, func(m *method) bool { return !m.isConstructor() }) {
			b.fail("the exception %s does more than hold a message, which is not supported", own.name)
		}
	}
	if c.isOwn() && !slices.Contains(b.thrown, c) {
		b.thrown, b.unsettled = append(b.thrown, c), true
	}
	name, v := strconv.Quote(c.exceptionName()), value{typ: c.typ(), notNull: true}
	switch {
	case len(args) == 0:
		v.code = "java.NewException(" + name + `, "")`
	case args[0].typ.class.isThrowable():
		v.code = "java.WrapException(" + name + ", " + args[0].code + ")"
	case len(args) == 2 && args[1].typ.class.isThrowable():
		v.code = "(&java.Exception{Class: " + name + ", Message: " + b.text(args[0]).code + ", Cause: " + args[1].code + "})"
	default:
		v.code = "java.NewException(" + name + ", " + b.text(args[0]).code + ")"
	}
	return v
}

// exceptionClasses lists classes for java.Try, with the program's subclasses of them.
func (b *body) exceptionClasses(types []*typ) string {
	var names []string
	for _, t := range types {
		names = append(names, t.class.exceptionName())
		for _, own := range b.thrown {
			if own != t.class && own.inherits(t.class) && !t.is("Exception", "Throwable") {
				names = append(names, own.exceptionName())
			}
		}
	}
	return strings.Join(apply(names, strconv.Quote), ", ")
}

func (c *class) exceptionName() string {
	if c.isOwn() {
		return c.full
	}
	return c.name
}

// message translates a use of an exception's text. That of the JVM's own exceptions
// tells of its byte code and class loaders, and that of Hadoop's of its internals.
func (b *body) message(u *use, code string) value {
	t := u.receiver.typ
	exact := u.name != "getStackTrace" &&
		(t.class.isOwn() ||
			t.is("NumberFormatException", "IllegalArgumentException", "ParseException", "ArithmeticException"))
	if !exact && !b.printing() {
		b.fail("the message of a caught %s may differ from Java's, and here it is not only logged; catch a narrower class", t)
	}
	return b.expand(u, code)
}
