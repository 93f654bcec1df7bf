package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// This file has the handlers for Math, System, File and checks of arguments.

// callExtreme translates Math.min and Math.max.
func callExtreme(b *body, u *use, function string) value {
	x, y := b.unbox(u.args[0]), b.unbox(u.args[1])
	t := operandType("+", x, y)
	x, y = b.number(x, t), b.number(y, t)
	if x.untyped && y.untyped {
		x.code = b.typed(x)
	}
	return value{code: function + "(" + x.code + ", " + y.code + ")", typ: t}
}

// callInexact translates a function whose result Java leaves to the platform, and tells the user.
func callInexact(b *body, u *use, code string) value {
	if strings.HasSuffix(b.at.Get("object").Source(), "StrictMath") {
		b.fail("StrictMath.%s promises its last bit, which may differ in Go; use Math", u.Name)
	}
	b.notes = append(b.notes, syntax.Obstacle{
		Node: b.at,
		Hint: u.Class.JavaName() + "." + u.Name + " may differ from Java's in the last bit",
	})
	return b.templates.expand(u, code)
}

func callExit(b *body, u *use, _ string) value {
	if b.cleansUp {
		return b.templates.expand(u, "hadoop.Exit($1)")
	}
	return b.templates.expand(u, "os.Exit($1)")
}

// callNarrow calls the version of a method that takes the primitive type to.
func callNarrow(b *body, u *use, to string) value {
	return b.send(*u.receiver, u.Name, b.number(u.args[0], types.Named(to)))
}

func (b *body) throwUnless(cond, class string, message []value) {
	text := `""`
	p := b.capture(func() {
		if len(message) > 0 {
			text = b.text(message[0]).code
		}
		b.linef("panic(java.NewException(%q, %s))", class, text)
	})
	b.linef("if (%s) %s", gocode.Negate(cond), p.braces())
}

// callRequire translates requireNonNull and its like.
func callRequire(b *body, u *use, _ string) value {
	args := b.checkArguments(u.args)
	v := b.stable(args[0])
	if test := b.ops.nullTest(v, "!="); test.constant == nil {
		b.throwUnless(test.code, "NullPointerException", args[1:])
	} else if len(args) > 1 && args[1].code != u.args[1].code { // the message is in a variable, which Go wants used
		b.line("_ = " + args[1].code)
	}
	v.notNull = true
	return v
}

func callPrecondition(b *body, u *use, class string) value {
	args := b.checkArguments(u.args)
	b.throwUnless(b.unbox(args[0]).code, class, args[1:])
	return void()
}

// checkArguments evaluates the parts of a check's message that may throw or act, as Java does even if the check passes.
func (b *body) checkArguments(args []value) []value {
	matters := func(v value) bool { return v.typ != nil && b.mayThrowOrAct(v) }
	if !slices.ContainsFunc(args[1:], matters) {
		return args
	}
	checked, message := b.evaluated(args[0]), args[1]
	if matters(message) {
		message = b.evaluate(message)
	}
	for _, part := range args[2:] {
		if matters(part) {
			b.discard(part)
		}
	}
	return []value{checked, message}
}

// callFileName translates new File(s), which drops spare slashes. That shows only where
// the File is kept, or asked for its name.
func callFileName(b *body, u *use, code string) value {
	s, known := u.args[0].constant.(string)
	if known && !strings.Contains(s, "//") && !strings.HasSuffix(s, "/") ||
		b.at.Parent.Parent.Is("object_creation_expression") {
		code = "$1"
	}
	return b.templates.expand(u, code)
}

// callOrDefault translates a getter whose last argument is its default. The second template is for a default that may
// be null, as the result then may.
func callOrDefault(b *body, u *use, codes string) value {
	plain, exact, _ := strings.Cut(codes, " !! ")
	last := len(u.args) - 1
	def := u.args[last]
	b.Note(def.typ.Cell, analyze.Tested)
	if !def.typ.Is("null") && (!def.pointer || !b.mayBeNull(def)) {
		return b.templates.expand(u, plain)
	}
	return b.templates.expand(u.with(func(e *types.Entry) {
		e.Params = append(slices.Clone(e.Params[:last]), &library.Spec{Name: "any"})
		e.Result = &library.Spec{Name: e.Result.Name, Nullable: true}
	}), exact)
}
