package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// callByVersion translates a member of Commons Lang whose first template is for version 3, and whose second is for 2.
func callByVersion(b *body, u *use, codes string) value {
	code, old, _ := strings.Cut(codes, " !! ")
	isOld := strings.Contains(b.at.Get("object").Source(), ".lang.")
	for _, imp := range b.File.Imports {
		rest, ofOld := strings.CutPrefix(imp.Path, "org.apache.commons.lang")
		isOld = isOld || ofOld && (rest == "" || strings.HasPrefix(rest, "."+u.Class.Name))
	}
	if isOld && !strings.Contains(b.at.Get("object").Source(), ".lang3.") {
		code = old
	}
	return b.templates.apply(u.with(func(e *types.Entry) { e.Template = code }))
}

// callNonNull translates a helper that refuses a null string in a way of its own.
func callNonNull(b *body, u *use, code string) value {
	b.requireNonNull(u, slices.DeleteFunc(slices.Clone(u.args), func(v value) bool { return v.typ.Is("URL") }))
	return b.templates.expand(u, code)
}

// callIsEmpty translates Iterables.isEmpty, which leaves a reducer's values unread.
func callIsEmpty(b *body, u *use, code string) value {
	if !u.args[0].typ.Actual().Is("Values", "Refilled") {
		return b.templates.expand(u, code)
	}
	more := b.send(u.args[0], "hasNext")
	more.code = gocode.Negate(more.code)
	return more
}

// callOrEmptyElse is callOrEmpty for a helper whose last argument is its default.
func callOrEmptyElse(b *body, u *use, code string) value {
	b.requireNonNull(u, u.args[1:])
	return callOrEmpty(b, u, code)
}

func (b *body) requireNonNull(u *use, args []value) {
	for _, arg := range args {
		b.Note(arg.typ.Cell, analyze.Tested)
		if arg.typ.Is("null") || b.mayBeNull(arg) {
			b.fail("%s.%s has no translation for an argument that may be null; test it first", u.Class.JavaName(), u.Name)
		}
	}
}
