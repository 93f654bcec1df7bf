package emit

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/library"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/java/chrono"
)

// A templateWriter writes calls of the library, by filling in their templates.
type templateWriter struct{ *body }

// match binds the type variables in s from an actual type.
func (b templateWriter) match(s *library.Spec, actual *types.Type, bound map[string]*types.Type, top bool) {
	if actual == nil || actual.Is("null", "void") {
		return
	}
	if s.IsVariable() && bound[s.Name] == nil {
		bound[s.Name] = actual
		if top {
			t := actual.Actual().Boxed()
			bound[s.Name] = &types.Type{Class: t.Class, Args: t.Args, Cell: b.cellAt(b.at, s.Name)}
		}
	} else if t := bound[s.Name]; top && t != nil && t.Cell != nil && t.Cell == b.sites[site{b.at, s.Name}] {
		bound[s.Name] = join(t, actual.Actual().Boxed())
	} else if len(s.Args) > 0 {
		if seen := actual.Actual().As(types.Library(s.Name)); seen != nil {
			for i, arg := range seen.Args {
				b.match(s.Args[i], arg, bound, false)
			}
		}
	}
}

// join returns the type that a variable has once it stands for a further argument: the nearest supertype of both.
func join(t, other *types.Type) *types.Type {
	for _, s := range t.Ancestors() {
		if other.As(s.Class) != nil {
			return &types.Type{Class: s.Class, Args: s.Args, Cell: t.Cell}
		}
	}
	return t
}

// A use is one call of a library method, as its template or handler sees it.
type use struct {
	*types.Entry
	receiver *value
	args     []value
	bound    map[string]*types.Type
	wanted   bool // its result is used
}

// useEntry translates a call of a library method or constructor, or reads a field.
func (b templateWriter) useEntry(e *types.Entry, receiver *value, args []value, want *types.Type) value {
	if receiver != nil {
		receiver = new(*receiver)
	}
	u := &use{e, receiver, slices.Clone(args), map[string]*types.Type{}, b.at != b.unwanted}
	if receiver != nil {
		maps.Copy(u.bound, receiver.typ.As(e.Class).Bindings())
	}
	if result := e.Gives(); want != nil && len(result.Args) > 0 {
		b.matchResult(result, want.Actual(), u.bound)
	}
	spread := e.Spreads(u.bound, describe(args))
	for i, arg := range args {
		if p := e.Params[min(i, len(e.Params)-1)]; p.Variadic && !spread && arg.typ.Is("Array") {
			b.match(p, arg.typ.Args[0], u.bound, false)
		} else {
			b.match(p, arg.typ, u.bound, true)
		}
	}
	defer func(at *syntax.Node) { b.Entries[at] = e }(b.at) // last, since the calls that it implies have the same node
	b.members[e.Line] = true
	if e.Class.Has("io") {
		b.risks++
	}
	for _, t := range slices.Sorted(maps.Keys(u.bound)) { // the library may compare any element that it is given
		b.Note(u.bound[t].CellOrNil(), analyze.Tested)
	}
	v := b.inOrder(u.operands(), u.templates(), func() value {
		b.checkLimits(u)
		return b.apply(u)
	})
	v.limits |= limitsOf(e)
	return v
}

// apply calls an entry's handler, or fills in its template.
func (b templateWriter) apply(u *use) value {
	if name, ok := strings.CutPrefix(u.Template, "@"); ok && u.PlainTemplate == "" {
		name, rest, _ := strings.Cut(name, " ")
		return handlers[name](b.body, u, rest)
	}
	return b.expand(u, u.Template)
}

// matchResult binds type variables from the type that a result will be stored as.
func (b templateWriter) matchResult(result *library.Spec, want *types.Type, bound map[string]*types.Type) {
	probe := &types.Type{Class: types.Library(result.Name)}
	for _, arg := range result.Args {
		probe.Args = append(probe.Args, &types.Type{Class: &types.Class{Unknown: true, Name: arg.Name}})
	}
	if seen := probe.As(want.Class); seen != nil {
		for i, arg := range seen.Args {
			if j := slices.IndexFunc(probe.Args, func(p *types.Type) bool { return p.Class == arg.Class }); j >= 0 {
				b.match(result.Args[j], want.Args[i], bound, false)
			}
		}
	}
}

// resultType returns the type of a use. Variables that nothing has bound are
// Object, until the values that arrive say better.
func (b templateWriter) resultType(u *use) *types.Type {
	s := u.Gives()
	for _, arg := range s.Args {
		if arg.IsVariable() && u.bound[arg.Name] == nil {
			u.bound[arg.Name] = &types.Type{Class: types.Library("Object"), Cell: b.cellAt(b.at, arg.Name)}
		}
	}
	if s.Name == "Self" {
		return u.receiver.typ.Bare()
	}
	t := types.Instantiate(s, u.bound)
	if t.Form().PlainType != "" && u.PlainTemplate != "" && (u.Static || u.Name == "new") {
		t.Cell = b.cellAt(b.at, "")
	}
	return t
}

// argument converts argument i for its parameter.
func (b templateWriter) argument(u *use, i int) value {
	p, v := u.Params[min(i, len(u.Params)-1)], u.args[i]
	switch {
	case p.Name == "any" || p.Name == "null" || p.Literals() != nil:
		return v
	case v.typ == nil:
		return b.deferred(v.node, p, u.bound)
	case p.Name == "orEmpty":
		return b.textOrEmpty(b.stable(v))
	case p.Name == "str":
		return b.text(v)
	case p.Name == "String" && p.Variadic && u.Name == "join":
		return b.text(v)
	case p.Name == "capacity":
		return b.capacity(u, b.convert(v, types.Named("idx")))
	case p.Name == "chars":
		return b.text(b.deref(v))
	case p.Name == "cp":
		if v = b.unbox(v); v.constant == nil && !v.typ.Is("int") {
			v.code = "rune(" + v.code + ")"
		}
		return v
	case p.Name == "number" && v.pointer && b.mayBeNull(v):
		return value{code: "java.Numeral(" + v.code + ")", typ: types.Named("String"), acts: v.acts}
	case library.PseudoTypes[p.Name] != "":
		return b.checkedText(p.Name, b.convert(v, types.Named("String")))
	}
	to := types.Instantiate(p, u.bound)
	if p.IsVariable() && i == 0 && u.Class.Type().Extends("Map", "Set") { // as a key, null is not ""
		b.Note(to.Cell, analyze.Used)
	}
	if types.FunctionalMethod(to) != nil && b.mayBeNull(v) && (to.Is("Comparator") || b.mayCatch("NullPointerException")) {
		b.fail("this %s may be null, to which Java gives a meaning; test it first", to.Class.Name)
	}
	if v.typ.Is("Array") && !p.IsVariable() && !p.Nullable {
		v = b.existing(v)
	}
	if v.typ.Is("String") && u.Class.Name == "Context" {
		if v.pointer && !p.IsVariable() {
			v = b.deref(v)
		}
		v = b.encoded(v)
	}
	return b.transfer(v, to, p.Copied)
}

// capacity returns the room for a new collection in a form that throws if Java refuses it.
func (b templateWriter) capacity(u *use, v value) value {
	check, least := "java.Capacity(%s)", int64(0)
	switch u.Class.Name {
	case "PriorityQueue":
		check, least = "java.Capacity(%s - 1)", 1
	case "StringBuilder":
		check = "java.ArrayLength(%s)"
	}
	k, known := v.constant.(int64)
	if known && k >= least || least == 0 && lengths.MatchString(v.code) {
		return v
	}
	v.code, v.acts, v.constant = fmt.Sprintf(check, v.code), true, nil
	return v
}

// lengths matches a sum or a product of lengths and constants, which is not negative.
var lengths = regexp.MustCompile(`^(\(*((len|java\.Length)\([^()]*\)|[^ ()]+\.Len\(\)|\d+)\)*( [+*/] |$))+$`)

// checkedText checks a pattern now if it is constant, so that an unsupported one
// does not wait for the job to run.
func (b templateWriter) checkedText(kind string, v value) value {
	pattern, known := v.constant.(string)
	var err error
	switch {
	case kind == "text":
		if inner, ok := gocode.Unwrap(v.code, "java.Rejoin"); ok { // Encode does that too
			v.code = inner
		}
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
	case kind == "group" && (!known || strings.HasPrefix(pattern, "org.apache.hadoop.mapred.")):
		v.code = "hadoop.GroupName(" + v.code + ")"
	case kind == "dates" && strings.Contains(quoted.ReplaceAllString(pattern, ""), "z"):
		b.fail("Java has its own names for time zones, which gomr lacks; use an offset, with Z or X")
	case kind == "dates":
		_, err = java.ParseDateFormat(pattern)
	case kind == "region":
		b.needsZones = true
		if !known || pattern != "UTC" && !strings.Contains(pattern, "/") {
			b.fail("a ZoneId must be UTC or a region such as Europe/Paris, named by a constant")
		}
	case kind == "temporal" && !known:
		b.fail("the pattern of a DateTimeFormatter must be a constant")
	case kind == "temporal":
		_, err = chrono.ParsePattern(pattern)
	case kind == "decimals":
		_, err = java.ParseDecimalFormat(pattern)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		b.fail("%v", err)
	}
	return v
}

var quoted = regexp.MustCompile(`'[^']*'`)

var optionalGroup = regexp.MustCompile(`(^|[^\\])(\||\)[?*]|\)\{0|\(\?<?!)`)

// encoded returns a string as it must be when it becomes bytes.
func (b templateWriter) encoded(v value) value {
	if s, known := v.constant.(string); known && !utf8.ValidString(s) {
		return stringConstant(java.Encode(s))
	}
	if v.constant != nil || !b.cutsPairs {
		return v
	}
	if inner, ok := gocode.Unwrap(v.code, "java.Rejoin"); ok {
		v.code = inner
	}
	mayHoldHalf := func(part string) bool {
		return !strings.HasPrefix(part, "java.Decode(") && !strings.HasPrefix(part, "strconv.") &&
			!strings.HasPrefix(part, "java.FormatInt(")
	}
	if slices.ContainsFunc(gocode.Addends(v.code, gocode.ParseExpr(v.code)), mayHoldHalf) {
		v.code, v.place = "java.Encode("+v.code+")", false
	}
	return v
}
