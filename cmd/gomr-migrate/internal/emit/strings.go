package emit

import (
	"regexp"
	"strings"
	"unicode/utf8"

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

// callCut translates substring, which may part the halves of a surrogate pair.
func callCut(b *body, u *use, code string) value {
	for _, arg := range u.args {
		b.cutsPairs = b.cutsPairs || arg.constant != int64(0) && !b.KeepsPairs(arg.node, u.receiver.node)
	}
	v := b.templates.expand(u, code)
	if !v.acts {
		v.code = gocode.SlicedAfter(v.code)
	}
	return v
}

// cutter matches the templates, other than String's substring, that may make a string with half a surrogate pair.
var cutter = regexp.MustCompile(
	`FromChars\(|Substring(From)?\(\$(0\.|1)|` +
		`\.(Insert|Replace|DeleteCharAt|SetCharAt|SetLength|UTF)\((\$1|\))|CodePoint|commons\.(Sub|Strip|Split|Pad)`)

// callSearch translates a search for a string. Go's own serves unless the string may start or end with half a pair.
func callSearch(b *body, u *use, codes string) value {
	plain, exact, _ := strings.Cut(codes, " !! ")
	sought, known := u.args[0].constant.(string)
	if known && utf8.ValidString(sought) || !b.cutsPairs {
		return b.templates.expand(u, plain)
	}
	return b.templates.expand(u, exact)
}

// rejoined returns a string that was joined from parts, with any halves that have met made one pair again. Every string
// is kept in that form, so that Go's == is Java's equals.
func (b *body) rejoined(v value) value {
	if b.cutsPairs && v.constant == nil {
		v.code, v.place = "java.Rejoin("+v.code+")", false
	}
	return v
}

// callJoins translates a method that joins strings. Its first argument, if it has one, is put between them.
func callJoins(b *body, u *use, code string) value {
	v := b.templates.expand(u, code)
	if len(u.args) > 0 && u.Name != "concat" && isWhole(u.args[0]) {
		return v
	}
	return b.rejoined(v)
}

// isWhole reports whether v is sure to be some text that neither starts nor ends with half a pair.
func isWhole(v value) bool {
	if s, known := v.constant.(string); known {
		return s != "" && utf8.ValidString(s)
	}
	return v.typ != nil && v.typ.Unboxed().IsPrimitive() && (!v.typ.Unboxed().Is("char") || v.constant != nil)
}

// halvesMayMeet reports whether a sum of strings has two neighbours of which neither is whole.
func halvesMayMeet(code string) bool {
	open := false
	for _, part := range gocode.Addends(code, gocode.ParseExpr(code)) {
		whole := wholePart.MatchString(part)
		if open && !whole {
			return true
		}
		open = !whole
	}
	return false
}

var wholePart = regexp.MustCompile(`^\(*(["\x60]([^"\\]|\\[^x])|strconv\.|` +
	`java\.(Decode|FormatInt|FormatDouble|FormatFloat)\()`)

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

// callNullSafe translates a helper that gives a fixed result if its first argument is null. That result comes before
// the template.
func callNullSafe(b *body, u *use, rest string) value {
	ifNull, code, _ := strings.Cut(rest, " ")
	for i, arg := range u.args {
		b.Note(arg.typ.Cell, analyze.Tested)
		if i > 0 && (arg.typ.Is("null") || b.mayBeNull(arg)) {
			b.fail("%s.%s has no translation for an argument that may be null; test it first", u.Class.JavaName(), u.Name)
		}
	}
	if first := u.args[0]; !b.mayBeNull(first) || first.typ.Class.IsValue() && !first.pointer {
		u.args[0].notNull = true
		return b.templates.expand(u, code)
	}
	for i := range u.args {
		u.args[i] = b.stable(u.args[i])
	}
	u.args[0].absent, u.args[0].notNull = false, true
	var v value
	temp := b.temporary("result")
	given := b.capture(func() {
		v = b.templates.expand(u, code)
		if ifNull == "null" && v.typ.Class.IsValue() && !v.pointer {
			v.code, v.pointer = "new("+v.code+")", true
		}
		b.linef("%s = %s", temp, v.code)
	})
	switch {
	case ifNull != "null":
		b.linef("%s := %s", temp, ifNull)
	case v.pointer:
		b.linef("var %s *%s", temp, b.valueType(v.typ))
	default:
		b.linef("var %s %s", temp, b.valueType(v.typ))
	}
	b.linef("if %s != nil %s", u.args[0].code, given.braces())
	return value{code: temp, typ: v.typ, pointer: v.pointer, absent: ifNull == "null"}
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

// callReplace translates String.replace. Halves of a pair may meet where the replacement is empty, or is one of them.
func callReplace(b *body, u *use, _ string) value {
	old, known := u.args[0].constant.(string)
	if u.args[0].typ.Is("char") && u.args[0].constant != nil {
		old, known = constantText(u.args[0]), true
	}
	if known && old != "" && utf8.ValidString(old) && (!b.cutsPairs || isWhole(u.args[1])) {
		return b.templates.expand(u, "strings.ReplaceAll($0, $1, $2)")
	}
	b.cutsPairs = b.cutsPairs || old == "" && !u.args[0].typ.Is("char") // which matches between the halves
	return b.templates.expand(u, "java.Replace($0, $1, $2)")
}

// callCuts translates a method whose strings may hold half a surrogate pair.
func callCuts(b *body, u *use, code string) value {
	b.cutsPairs = true
	return b.templates.apply(u.with(func(e *types.Entry) { e.Template = code }))
}
