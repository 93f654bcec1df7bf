package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

var (
	plainVerbs    = regexp.MustCompile(`%(%|n|s|0?[0-9]*d)`)
	cuttingVerbs  = regexp.MustCompile(`%[-0-9$<]*(\.\d+[sS]|[cC])`)
	adjacentVerbs = regexp.MustCompile(`%[-0-9$<.]*[sScC]%[-0-9$<.]*[sScC]`)
	otherVerbs    = regexp.MustCompile(`%[-#+ 0,(<0-9$.]*[aAhHtT]`)
)

// callFormat translates String.format and printf, to fmt.Sprintf where that gives the same.
func callFormat(b *body, u *use, mode string) value {
	args := u.args[max(0, len(u.Params)-2):]
	if u.Name == "formatted" {
		args = append([]value{*u.receiver}, u.args...)
	}
	pattern, known := args[0].constant.(string)
	if otherVerbs.MatchString(strings.ReplaceAll(pattern, "%%", "")) {
		b.fail("the conversions %%a, %%h and %%t have no translation")
	}
	verbs := slices.DeleteFunc(plainVerbs.FindAllString(pattern, -1), func(v string) bool {
		return v == "%%" || v == "%n"
	})
	plain := known && !strings.Contains(plainVerbs.ReplaceAllString(pattern, ""), "%") && len(verbs) == len(args)-1
	list := []value{b.convert(args[0], types.Named("String"))}
	for i, arg := range args[1:] {
		list = b.then(list, func() value {
			if !arg.notNull {
				b.Note(arg.typ.Cell, analyze.Printed)
			}
			t := arg.typ.Unboxed()
			switch {
			case arg.typ.Is("Array") && len(args) == 2:
				plain, arg.code = false, b.eraseAll(arg)+"..."
				return arg
			case plain && verbs[i] == "%s" || !t.IsPrimitive() && !t.Is("BigDecimal", "BigInteger", "Object", "Number"):
				plain = plain && verbs[i] == "%s"
				return b.text(arg)
			case t.Is("Object"):
				b.checkPrintable()
			case t.Is("octet"):
				arg = b.number(arg, types.Named("byte"))
			}
			plain = plain && !arg.pointer && t.Rank() > 0 && !t.IsFloat() && !t.Is("char")
			arg.code = b.typed(arg)
			return arg
		})
	}
	v := value{code: "java.Format(" + strings.Join(codes(list), ", ") + ")", typ: types.Named("String")}
	if plain {
		list[0].code = gocode.Quote(plainVerbs.ReplaceAllStringFunc(pattern, func(verb string) string {
			return strings.Replace(verb, "%n", "\n", 1)
		}))
		v.code = "fmt.Sprintf(" + strings.Join(codes(list), ", ") + ")"
	}
	if !known || cuttingVerbs.MatchString(pattern) {
		b.cutsPairs = true
	}
	if !known || adjacentVerbs.MatchString(pattern) {
		v = b.rejoined(v)
	}
	if mode == "print" {
		return b.send(*u.receiver, "print", v)
	}
	return v
}

// callConsole translates print and println, to package fmt where they go to System.out or System.err.
func callConsole(b *body, u *use, function string) value {
	var args []string
	if len(u.args) > 0 {
		args = []string{b.templates.encoded(b.text(u.args[0])).code}
	}
	text := strings.Join(args, "")
	if inner, ok := gocode.Unwrap(text, "fmt.Sprintf"); ok && function == "Print" {
		function, args = "Printf", []string{inner}
	} else if strings.Contains(text, "%") || strings.HasSuffix(text, `\n"`) || !gocode.IsName(u.receiver.code) ||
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

// callLog translates a logger's methods, whose message may have {} for each argument.
func callLog(b *body, u *use, level string) value {
	args := u.args[len(u.Params)-1:]
	message := b.text(args[0])
	pattern, _ := args[0].constant.(string)
	if parts := strings.Split(pattern, "{}"); len(parts) > 1 && len(parts) <= len(args) {
		message = stringConstant(parts[0])
		for i, part := range parts[1:] {
			message = b.ops.concatenate(b.ops.concatenate(message, args[i+1]), stringConstant(part))
		}
		args = args[len(parts)-1:]
	}
	for _, arg := range args[1:] {
		message = b.ops.concatenate(b.ops.concatenate(message, stringConstant(": ")), arg)
	}
	logger := "slog"
	if u.receiver != nil && u.receiver.code != "slog.Default()" {
		logger = u.receiver.code
	}
	b.linef("%s.%s(%s)", logger, level, message.code)
	return void()
}
