package migrate

import (
	"regexp"
	"slices"
	"strings"
)

var (
	plainVerbs = regexp.MustCompile(`%(%|n|s|0?[0-9]*d)`)
	otherVerbs = regexp.MustCompile(`%[-#+ 0,(<0-9$.]*[aAhHtT]`)
)

// format translates String.format and printf, to fmt.Sprintf where that gives the same.
func (b *body) format(u *use, mode string) value {
	args := u.args[max(0, len(u.params)-2):]
	if u.name == "formatted" {
		args = append([]value{*u.receiver}, u.args...)
	}
	pattern, known := args[0].konst.(string)
	if otherVerbs.MatchString(strings.ReplaceAll(pattern, "%%", "")) {
		b.fail("the conversions %%a, %%h and %%t have no translation")
	}
	verbs := slices.DeleteFunc(plainVerbs.FindAllString(pattern, -1), func(v string) bool { return v == "%%" || v == "%n" })
	plain := known && !strings.Contains(plainVerbs.ReplaceAllString(pattern, ""), "%") && len(verbs) == len(args)-1
	list := []value{b.convert(args[0], named("String"))}
	for i, arg := range args[1:] {
		list = b.then(list, func() value {
			if !arg.notNull {
				b.note(arg.typ.cell, printed)
			}
			t := arg.typ.unboxed()
			switch {
			case arg.typ.is("Array") && len(args) == 2:
				plain, arg.code = false, b.eraseAll(arg)+"..."
				return arg
			case plain && verbs[i] == "%s" || !t.isPrimitive() && !t.is("BigDecimal", "BigInteger", "Object", "Number"):
				plain = plain && verbs[i] == "%s"
				return b.text(arg)
			case t.is("octet"):
				arg = b.number(arg, named("byte"))
			}
			plain = plain && !arg.pointer && t.rank() > 0 && !t.isFloat() && !t.is("char")
			arg.code = b.typed(arg)
			return arg
		})
	}
	v := value{code: "java.Format(" + strings.Join(codes(list), ", ") + ")", typ: named("String")}
	if plain {
		list[0].code = quote(plainVerbs.ReplaceAllStringFunc(pattern, func(verb string) string { return strings.Replace(verb, "%n", "\n", 1) }))
		v.code = "fmt.Sprintf(" + strings.Join(codes(list), ", ") + ")"
	}
	if mode == "print" {
		return b.send(*u.receiver, "print", v)
	}
	return v
}

// console translates print and println, to package fmt where they go to System.out or System.err.
func (b *body) console(u *use, function string) value {
	var args []string
	if len(u.args) > 0 {
		args = []string{b.encoded(b.text(u.args[0])).code}
	}
	text := strings.Join(args, "")
	if inner, ok := unwrap(text, "fmt.Sprintf"); ok && function == "Print" {
		function, args = "Printf", []string{inner}
	} else if strings.Contains(text, "%") || strings.HasSuffix(text, `\n"`) || !isName(u.receiver.code) || !strings.HasPrefix(u.receiver.code, "java.") {
		b.linef("%s.%s(%s)", u.receiver.code, function, text) // go vet would suspect a mistake
		return void()
	}
	if u.receiver.code == "java.Stderr" {
		function, args = "F"+strings.ToLower(function), append([]string{"os.Stderr"}, args...)
	}
	b.linef("fmt.%s(%s)", function, strings.Join(args, ", "))
	return void()
}

// log translates a logger's methods, whose message may have {} for each argument.
func (b *body) log(u *use, level string) value {
	args := u.args[len(u.params)-1:]
	message := b.text(args[0])
	pattern, _ := args[0].konst.(string)
	if parts := strings.Split(pattern, "{}"); len(parts) > 1 && len(parts) <= len(args) {
		message = stringConstant(parts[0])
		for i, part := range parts[1:] {
			message = b.concatenate(b.concatenate(message, args[i+1]), stringConstant(part))
		}
		args = args[len(parts)-1:]
	}
	for _, arg := range args[1:] {
		message = b.concatenate(b.concatenate(message, stringConstant(": ")), arg)
	}
	logger := "slog"
	if u.receiver != nil && u.receiver.code != "slog.Default()" {
		logger = u.receiver.code
	}
	b.linef("%s.%s(%s)", logger, level, message.code)
	return void()
}

func (b *body) bytes(u *use, _ string) value {
	return value{code: "[]byte(" + b.encoded(b.deref(*u.receiver)).code + ")", typ: named("Array", named("octet"))}
}

// cut notes an operation that may part the halves of a surrogate pair. One at
// positions that searches found does not.
func (b *body) cut(u *use, code string) value {
	safe := len(u.args) > 0
	for _, arg := range u.args {
		safe = safe && (arg.konst == int64(0) || strings.Contains(arg.code, "Index") || arg.typ.is("idx") && isName(strings.TrimSuffix(arg.code, " + 1")) &&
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
	if b.note(u.args[0].typ.cell, tested); !u.args[0].pointer {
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

func (b *body) square(u *use, _ string) value { return b.expand(u, "java.Pow($1, 2)") }

// inexact translates a function whose result Java leaves to the platform, and tells the user.
func (b *body) inexact(u *use, code string) value {
	b.notes = append(b.notes, obstacle{node: b.at, hint: u.class.javaName() + "." + u.name + " may differ from Java's in the last bit"})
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

// orEmpty translates a helper that treats null as the empty string.
func (b *body) orEmpty(u *use, code string) value {
	if b.note(u.args[0].typ.cell, tested); u.args[0].pointer {
		u.args[0] = value{code: "java.OrZero(" + u.args[0].code + ")", typ: named("String")}
	}
	return b.expand(u, code)
}

// requireNotNull translates a helper that accepts null, where none can arrive.
func (b *body) requireNotNull(u *use, code string) value {
	for _, arg := range u.args {
		if b.note(arg.typ.cell, tested); arg.pointer && b.mayBeNull(arg) {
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
