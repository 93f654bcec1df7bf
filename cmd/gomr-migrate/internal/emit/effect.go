package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/analyze"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// Java evaluates operands from left to right, and Go leaves much of that order open.
// This file keeps track of what code does, and evaluates ahead what could be disturbed.

// spill evaluates v now, into a temporary.
func (b *body) spill(v value, name string) value {
	if v.constant != nil || v.typ.Is("null", "void") || v.code == "" {
		return v
	}
	temp := b.temporary(name)
	b.linef("%s := %s", temp, b.typed(v))
	v.code, v.untyped, v.acts, v.fields, v.place = temp, false, false, false, v.place && v.pointer
	return v
}

// stable returns v in a form that may be evaluated twice.
func (b *body) stable(v value) value {
	calls := strings.Contains(strings.ReplaceAll(v.code, "(*", ""), "(") && (!v.place || v.pointer)
	if v.acts || calls && !gocode.IsCheap(v.code) {
		return b.spill(v, "v")
	}
	return v
}

// evaluated is stable for a value that may be used no times at all, and so must throw now if it is going to.
func (b *body) evaluated(v value) value {
	if b.mayThrowOrAct(v) {
		return b.evaluate(v)
	}
	return b.stable(v)
}

// then evaluates one more operand after others. Java evaluates from left to right,
// so those that the new one could disturb or overtake are evaluated first.
func (b *body) then(earlier []value, next func() value) []value {
	var v value
	effects, touched, mutations := b.effects, len(b.touched), b.mutations
	locals := b.locals
	hoisted := b.capture(func() { v = next(); locals = b.locals })
	b.locals = locals
	ahead := make([]bool, len(earlier))
	for i, old := range slices.Backward(earlier) {
		if old.typ == nil || old.typ.Class.IsMutableValue() && !old.pointer && old.place {
			continue // Java passes the reference, so it sees the change too
		}
		overtaken := len(hoisted.lines) > 0 &&
			(old.acts || b.effects > effects && strings.Contains(old.code, "(") && !gocode.IsCheap(old.code))
		disturbed := slices.ContainsFunc(b.touched[touched:], func(place string) bool {
			return mentionsPlace(old.code, place) && (len(hoisted.lines) > 0 || !old.acts && old.code != place)
		})
		changeable := old.fields && (old.origin == nil || !old.origin.Final) || old.node.First("array_access") != nil
		overtaken = overtaken || b.throwsTooLate(old, v, hoisted)
		if slices.Contains(ahead, true) { // an operand that is evaluated ahead overtakes those before it
			overtaken = overtaken || old.acts || b.mayThrowOrAct(old) && b.mayCatch(uncheckedExceptions...)
		}
		ahead[i] = overtaken || disturbed || b.mutations > mutations && changeable
	}
	for i, old := range earlier {
		if ahead[i] {
			earlier[i] = b.spill(old, "v")
		}
	}
	b.lines = append(b.lines, hoisted.lines...)
	return append(earlier, v)
}

func mentionsPlace(code, place string) bool {
	_, after, found := strings.Cut(code, place)
	return found && (after == "" || after[0] < '0' || after[0] > '9' || mentionsPlace(after, place))
}

func (b *body) operands(nodes ...*syntax.Node) (values []value) {
	for _, n := range nodes {
		values = b.then(values, func() value { return b.expr(n, nil) })
	}
	return values
}

// discard evaluates v for its effects, which include an exception.
func (b *body) discard(v value) {
	code := strings.TrimPrefix(v.code, "*")
	switch {
	case code != v.code && !v.acts:
		b.line("_ = " + v.code)
	case v.code == "" || v.code == "struct{}{}" || v.constant != nil || !v.acts && gocode.IsCheap(v.code):
	case v.typ.Is("void"):
		b.line(code)
	case gocode.IsStatementCall(code) && !onlyResult.MatchString(code) &&
		(v.acts || strings.HasPrefix(code, "java.Must(")):
		b.line(code)
	default:
		b.linef("_ = %s", b.typed(v))
	}
}

// onlyResult matches the calls whose result go vet expects to be used.
var onlyResult = regexp.MustCompile(`^(fmt\.Sprint|slices\.|maps\.)|\.(String|Error)\(\)$`)

// changes records that the object in v is modified.
func (b *body) changes(v value) {
	b.effects++
	b.touched = append(slices.Clip(b.touched), strings.Trim(v.code, "(*)"))
	if v.origin != nil {
		b.writes(v.origin)
	} else if c := v.typ.Cell; c == nil || c.Scope == nil || c.Decl.Is("formal_parameter") {
		b.Method.Mutates = true
	}
}

// modifies tells the flow graph that the object in c changes at n.
func (b *body) modifies(c *types.Cell, n *syntax.Node) {
	b.Changes = append(b.Changes, analyze.Change{Cell: c, At: n, In: b.Method})
}

// writes records that the present method changes a field.
func (b *body) writes(f *types.Variable) {
	if f.Access.Writes[b.Method] == nil {
		f.Access.Writes[b.Method] = b.at
	}
	b.Method.Mutates = b.Method.Mutates || !b.Method.IsConstructor() || f.Static
}

// throwsTooLate reports whether a catch could notice that Go evaluates some of an operand before an earlier one throws.
func (b *body) throwsTooLate(earlier, later value, hoisted piece) bool {
	if earlier.constant != nil || len(b.facts.Catches) == 0 {
		return false
	}
	late := gocode.PanicsLate(earlier.code) || earlier.fields && b.mayBeNullInside(earlier.node)
	overtakes := len(hoisted.lines) > 0 && (late || gocode.Calls(earlier.code)) || late && gocode.Calls(later.code)
	return overtakes && b.mayCatch(uncheckedExceptions...)
}

// mayBeNullInside reports whether n reads a field of an object that may be null.
func (b *body) mayBeNullInside(n *syntax.Node) bool {
	object := b.Variables[n.Get("object")]
	return n.Is("field_access") && object != nil && object.Type.Cell != nil && object.Type.Cell.Nullable
}

var uncheckedExceptions = []string{
	"ArrayIndexOutOfBoundsException", "StringIndexOutOfBoundsException", "NullPointerException", "ArithmeticException",
	"ClassCastException", "NumberFormatException", "NoSuchElementException", "IllegalStateException",
}

// mayCatch reports whether the program may catch an exception of one of the classes, if it is thrown here.
func (b *body) mayCatch(classes ...string) bool { return b.facts.MayCatch(b.at, b.Method, classes...) }
