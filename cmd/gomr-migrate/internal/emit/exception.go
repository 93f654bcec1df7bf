package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func (b *body) throw(n *syntax.Node) {
	v := b.expr(n, nil)
	if !v.typ.Class.IsThrowable() {
		b.requireKnown(v.typ)
	}
	b.risks++
	if b.stmts.mayReturnError() {
		b.end("return " + v.code)
	} else {
		b.end("panic(" + v.code + ")")
	}
}

// exception translates new E(...). A class of the program's must only pass its
// arguments on to its superclass.
func (b *body) exception(c *types.Class, args []value) value {
	for own := c; own != nil && own.IsOwn(); own = own.Parent() {
		m := b.selectConstructor(own.Type(), args).Method
		passed := lists.Map(m.Node.Get("body").Kid(0).Args(), (*syntax.Node).Source)
		if len(m.Node.Get("body").Children()) > 1 ||
			!slices.Equal(passed, lists.Map(m.Params, func(p *types.Variable) string {
				return p.Name
			})) ||
			slices.ContainsFunc(own.Methods, func(m *types.Method) bool { return !m.IsConstructor() }) {
			b.fail("the exception %s does more than hold a message, which is not supported", own.Name)
		}
	}
	if c.IsOwn() && !slices.Contains(b.thrown, c) {
		b.thrown, b.unsettled = append(b.thrown, c), true
	}
	name, v := strconv.Quote(c.ExceptionName()), value{typ: c.Type(), notNull: true}
	switch {
	case len(args) == 0:
		v.code = "java.NewException(" + name + `, "")`
	case args[0].typ.Class.IsThrowable():
		v.code = "java.WrapException(" + name + ", " + args[0].code + ")"
	case len(args) == 2 && args[1].typ.Class.IsThrowable():
		v.code = "(&java.Exception{Class: " + name + ", Message: " + b.text(args[0]).code + ", Cause: " + args[1].code + "})"
	default:
		v.code = "java.NewException(" + name + ", " + b.text(args[0]).code + ")"
	}
	return v
}

// exceptionClasses lists classes for java.Try, with the program's subclasses of them.
func (b *body) exceptionClasses(classes []*types.Type) string {
	var names []string
	for _, t := range classes {
		names = append(names, t.Class.ExceptionName())
		for _, own := range b.thrown {
			if own != t.Class && own.Inherits(t.Class) && !t.Is("Exception", "Throwable") {
				names = append(names, own.ExceptionName())
			}
		}
	}
	return strings.Join(lists.Map(names, strconv.Quote), ", ")
}

// callMessage translates a use of an exception's text. That of the JVM's own exceptions
// tells of its byte code and class loaders, and that of Hadoop's of its internals.
func callMessage(b *body, u *use, code string) value {
	t := u.receiver.typ
	exact := t.Class.IsOwn() || t.Is("ParseException")
	if t.Is("NumberFormatException", "IllegalArgumentException", "ArithmeticException", "IllegalStateException") {
		try := b.at.Enclosing("catch_clause").Enclosing("try_statement", "try_with_resources_statement")
		exact = try != nil && b.facts.UsesOnly(try.Get("body"), hasJavasMessages)
	}
	if (!exact || u.Name == "getStackTrace") && !b.printing() {
		b.fail("the message of a caught %s may differ from Java's, and here it is not only logged; catch a narrower class", t)
	}
	b.namesExceptions = b.namesExceptions || !b.printing()
	return b.templates.expand(u, code)
}

// hasJavasMessages reports whether those of e's exceptions that tell of a bad argument or state have Java's words.
func hasJavasMessages(e *types.Entry) bool {
	c := e.Class
	return c.Has("scalar") || c.Has("box") && c.Name != "Byte" && c.Name != "Short" ||
		c.Name == "String" && e.Name != "format" && e.Name != "formatted" && !strings.HasPrefix(e.Name, "replace") ||
		c.Type().Is("Object", "Array", "Math", "Enum", "StringBuilder", "StringTokenizer", "Context", "Counter", "Iterable",
			"Map", "Set", "Preconditions") || c.Name == "List" && e.Name == "get"
}
