package emit

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func callBytes(b *body, u *use, _ string) value {
	return value{
		code: "[]byte(" + b.templates.encoded(b.deref(*u.receiver)).code + ")",
		typ:  types.Named("Array", types.Named("octet")),
	}
}

// callCut notes an operation that may part the halves of a surrogate pair. One at
// positions that searches found does not.
func callCut(b *body, u *use, code string) value {
	safe := len(u.args) > 0
	for _, arg := range u.args {
		safe = safe &&
			(arg.constant == int64(0) || strings.Contains(arg.code, "Index") ||
				arg.typ.Is("idx") && gocode.IsName(strings.TrimSuffix(arg.code, " + 1")) &&
					strings.Contains(b.Variables[arg.node.First("identifier")].Source(), "ndexOf("))
	}
	b.cutsPairs = b.cutsPairs || !safe
	v := b.templates.expand(u, code)
	if !v.acts {
		v.code = gocode.SlicedAfter(v.code)
	}
	return v
}

func callEqualsIgnoreCase(b *body, u *use, _ string) value {
	b.Note(u.args[0].typ.Cell, analyze.Tested)
	if !u.args[0].pointer {
		return b.templates.expand(u, "java.EqualFold($0, $1)")
	}
	u.args[0] = b.stable(u.args[0])
	v := b.templates.expand(u, "java.EqualFold($0, $1)")
	v.code = u.args[0].code + " != nil && " + v.code
	return v
}

// callWithText calls the version of a method that takes a string in place of a char.
func callWithText(b *body, u *use, _ string) value {
	constantOnly := b.constantOnly
	b.constantOnly = true
	u.args[0] = b.text(u.args[0])
	b.constantOnly = constantOnly
	return b.send(*u.receiver, u.Name, u.args...)
}

// callOrEmpty translates a helper that treats null as the empty string.
func callOrEmpty(b *body, u *use, code string) value {
	b.Note(u.args[0].typ.Cell, analyze.Tested)
	if u.args[0].pointer {
		u.args[0] = value{code: "java.OrZero(" + u.args[0].code + ")", typ: types.Named("String")}
	}
	return b.templates.expand(u, code)
}

// callRequireNotNull translates a helper that accepts null, where none can arrive.
func callRequireNotNull(b *body, u *use, code string) value {
	for _, arg := range u.args {
		b.Note(arg.typ.Cell, analyze.Tested)
		if arg.pointer && b.mayBeNull(arg) {
			b.fail("%s.%s has no translation for a string that may be null; test for null first", u.Class.JavaName(), u.Name)
		}
	}
	return b.templates.expand(u, code)
}

// callGroup translates Matcher.group, which gives null only if some pattern has an optional group.
func callGroup(b *body, u *use, index string) value {
	if b.optionalGroups {
		return b.templates.expand(u, "java.Ptr($0.Lookup("+index+"))")
	}
	return b.templates.expand(u.with(func(e *types.Entry) {
		e.Result = &library.Spec{Name: "String"}
	}), "$0.Group("+index+")")
}
