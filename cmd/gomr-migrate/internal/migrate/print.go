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
	verbs := slices.DeleteFunc(plainVerbs.FindAllString(pattern, -1), func(v string) bool {
		return v == "%%" || v == "%n"
	})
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
		list[0].code = quote(plainVerbs.ReplaceAllStringFunc(pattern, func(verb string) string {
			return strings.Replace(verb, "%n", "\n", 1)
		}))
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
	} else if strings.Contains(text, "%") || strings.HasSuffix(text, `\n"`) || !isName(u.receiver.code) ||
		!strings.HasPrefix(u.receiver.code, "java.") {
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
