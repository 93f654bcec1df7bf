package migrate

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/java"
)

// pseudoTypes are the parameter types of the library that are not Java's, with
// the class that an argument must have. See library/README.md.
var pseudoTypes = map[string]string{
	"str": "", "any": "", "cp": "int", "text": "String", "number": "String", "regex": "String", "dates": "String",
	"decimals": "String",
}

// literals returns the constants that a parameter stands for, or nil if it is a type.
func (s *spec) literals() []string {
	switch {
	case s.name == "utf8":
		return []string{"UTF-8", "UTF8"}
	case s.name == "latin1":
		return []string{"ISO-8859-1", "ISO8859-1", "ISO8859_1", "ISO_8859_1", "LATIN1"}
	case s.name == "en":
		return []string{"EN"}
	case s.name == "true" || s.name == "false" || strings.ContainsAny(s.name[:1], `"0123456789`):
		return []string{strings.ToUpper(strings.Trim(s.name, `"`))}
	}
	return nil
}

// match binds the type variables in s from an actual type.
func (b *body) match(s *spec, actual *typ, bound map[string]*typ, top bool) {
	if actual == nil || actual.is("null", "void") {
		return
	}
	if s.isVariable() && bound[s.name] == nil {
		bound[s.name] = actual
		if top {
			t := actual.now().boxed()
			bound[s.name] = &typ{t.class, t.args, b.cellAt(b.at, s.name)}
		}
	} else if t := bound[s.name]; s.variadic && t != nil && t.class.isOwn() && actual.class.isOwn() &&
		t.cell == b.sites[site{b.at, s.name}] {
		bound[s.name] = &typ{class: b.commonType(value{typ: t}, value{typ: actual}, nil).class, cell: t.cell}
	} else if len(s.args) > 0 {
		if seen := actual.now().as(lib(s.name)); seen != nil {
			for i, arg := range seen.args {
				b.match(s.args[i], arg, bound, false)
			}
		}
	}
}

// A use is one call of a library method, as its template or handler sees it.
type use struct {
	*entry
	receiver *value
	args     []value
	bound    map[string]*typ
	wanted   bool // its result is used
}

// useEntry translates a call of a library method or constructor, or reads a field.
func (b *body) useEntry(e *entry, receiver *value, args []value, want *typ) value {
	u := &use{e, receiver, slices.Clone(args), map[string]*typ{}, b.at != b.unwanted}
	if receiver != nil {
		maps.Copy(u.bound, receiver.typ.as(e.class).bindings())
	}
	if result := e.gives(); want != nil && len(result.args) > 0 {
		b.matchResult(result, want.now(), u.bound)
	}
	spread := e.spreads(u.bound, args)
	for i, arg := range args {
		if p := e.params[min(i, len(e.params)-1)]; p.variadic && !spread && arg.typ.is("Array") {
			b.match(p, arg.typ.args[0], u.bound, false)
		} else {
			b.match(p, arg.typ, u.bound, true)
		}
	}
	defer func(at *node) { b.entries[at] = e }(b.at) // last, since the calls that it implies have the same node
	if e.class.has("io") {
		b.risks++
	}
	if name, ok := strings.CutPrefix(e.code, "@"); ok && e.plain == "" {
		name, rest, _ := strings.Cut(name, " ")
		return handlers[name](b, u, rest)
	}
	return b.expand(u, e.code)
}

// matchResult binds type variables from the type that a result will be stored as.
func (b *body) matchResult(result *spec, want *typ, bound map[string]*typ) {
	probe := &typ{class: lib(result.name)}
	for _, arg := range result.args {
		probe.args = append(probe.args, &typ{class: &class{unknown: true, name: arg.name}})
	}
	if seen := probe.as(want.class); seen != nil {
		for i, arg := range seen.args {
			if j := slices.IndexFunc(probe.args, func(p *typ) bool { return p.class == arg.class }); j >= 0 {
				b.match(result.args[j], want.args[i], bound, false)
			}
		}
	}
}

// resultType returns the type of a use. Variables that nothing has bound are
// Object, until the values that arrive say better.
func (b *body) resultType(u *use) *typ {
	s := u.gives()
	for _, arg := range s.args {
		if arg.isVariable() && u.bound[arg.name] == nil {
			u.bound[arg.name] = &typ{class: lib("Object"), cell: b.cellAt(b.at, arg.name)}
		}
	}
	t := s.instantiate(u.bound)
	if t.form().plainType != "" && u.plain != "" && (u.static || u.name == "new") {
		t.cell = b.cellAt(b.at, "")
	}
	return t
}

// argument converts argument i for its parameter.
func (b *body) argument(u *use, i int) value {
	p, v := u.params[min(i, len(u.params)-1)], u.args[i]
	switch {
	case p.name == "any" || p.name == "null" || p.literals() != nil:
		return v
	case v.typ == nil:
		return b.deferred(v.node, p, u.bound)
	case p.name == "str":
		return b.text(v)
	case p.name == "cp":
		if v = b.unbox(v); v.konst == nil && !v.typ.is("int") {
			v.code = "rune(" + v.code + ")"
		}
		return v
	case p.name == "number" && v.pointer && b.mayBeNull(v):
		return value{code: "java.Numeral(" + v.code + ")", typ: named("String"), acts: v.acts}
	case pseudoTypes[p.name] != "":
		return b.checkedText(p.name, b.convert(v, named("String")))
	}
	to := p.instantiate(u.bound)
	if p.isVariable() && i == 0 && u.class.typ().extends("Map", "Set") { // as a key, null is not ""
		b.note(to.cell, used)
	}
	return b.transfer(v, to, p.copied)
}

// checkedText checks a pattern now if it is constant, so that an unsupported one
// does not wait for the job to run.
func (b *body) checkedText(kind string, v value) value {
	pattern, known := v.konst.(string)
	var err error
	switch {
	case kind == "text":
		return b.encoded(concatenated(v))
	case kind == "regex" && b.at.Calls("compile"):
		b.optionalGroups = b.optionalGroups || !known || optionalGroup.MatchString(pattern)
		fallthrough
	case kind == "regex":
		var p *java.Pattern
		if p, err = java.ParsePattern(pattern, 0); err == nil && !b.at.Calls("matches") {
			b.cutsPairs = b.cutsPairs || !known ||
				!utf8.ValidString(p.Matcher("\U0001F600 \U0001F600a\U0001F600").ReplaceAll(" "))
		}
	case kind == "dates":
		_, err = java.ParseDateFormat(pattern)
	case kind == "decimals":
		_, err = java.ParseDecimalFormat(pattern)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		b.fail("%v", err)
	}
	return v
}

var optionalGroup = regexp.MustCompile(`(^|[^\\])(\||\)[?*]|\)\{0|\(\?<?!)`)

// encoded returns a string as it must be when it becomes bytes.
func (b *body) encoded(v value) value {
	if v.konst != nil || !b.cutsPairs {
		return v
	}
	if _, whole := unwrap(v.code, "java.Decode"); !whole && !strings.HasPrefix(v.code, "strconv.") {
		v.code, v.place = "java.Encode("+v.code+")", false
	}
	return v
}
