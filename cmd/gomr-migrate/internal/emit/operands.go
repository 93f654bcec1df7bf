package emit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
)

// Java evaluates a call's receiver and arguments in order, and only then finds that one of them is null or out of
// range. A template may check one first, or use them in another order. Where a catch could notice, they are evaluated
// ahead.

// An operand is the receiver or an argument of a call.
type operand struct {
	*value
	refusesNull bool // the callee throws for null
}

// mayThrowOrAct reports whether it can be noticed when v is evaluated.
func (b *body) mayThrowOrAct(v value) bool {
	if v.typ == nil || v.constant != nil || v.typ.Is("null", "void") {
		return false
	}
	return v.acts || gocode.Calls(v.code) || gocode.PanicsLate(v.code) || v.fields && b.mayBeNullInside(v.node)
}

// evaluate evaluates v now. A place that holds a mutable value is only checked, for a copy would not do.
func (b *body) evaluate(v value) value {
	if !v.place || v.pointer || !v.typ.Class.IsMutableValue() {
		return b.spill(v, "v")
	}
	if !v.acts {
		b.line("_ = " + v.code)
	}
	return v
}

// inOrder translates a call, having evaluated its operands if that is needed to keep Java's order. Templates are those
// that the call may use, with $0 for the first operand.
func (b *body) inOrder(operands []operand, templates []string, call func() value) value {
	if len(b.facts.Catches) == 0 || !b.mayCatch(uncheckedExceptions...) {
		return call()
	}
	var risky []int
	needed, checked := false, false
	for i, o := range operands {
		if o.value == nil || o.typ == nil {
			continue
		}
		if b.mayThrowOrAct(*o.value) {
			risky, needed = append(risky, i), needed || checked
		}
		checkedEarly := o.pointer || o.typ.Is("Array") || o.typ.Class.IsOwn()
		checked = checked || o.refusesNull && checkedEarly && b.mayBeNull(*o.value)
	}
	if risky == nil || !needed && !slices.ContainsFunc(templates, func(t string) bool { return !keepsOrder(t, risky) }) {
		return call()
	}
	var temporaries []string
	for _, i := range risky {
		v, code := operands[i].value, operands[i].code
		*v = b.evaluate(*v)
		if v.code != code {
			temporaries = append(temporaries, v.code)
		}
	}
	start := len(b.lines)
	v := call()
	code := strings.Join(b.lines[start:], "\n") + v.code
	for _, name := range temporaries {
		if !mentionsPlace(code, name) {
			b.lines = slices.Insert(b.lines, start, "_ = "+name)
		}
	}
	return v
}

// interruption matches what ends a template's plain list of operands: the end of a call, or code that may be skipped.
var interruption = regexp.MustCompile(`\)|&&|\|\||func\(|\$\{(match|predicate)`)

// keepsOrder reports whether a template evaluates each of some operands once, in order, and before it does anything.
func keepsOrder(template string, operands []int) bool {
	if !strings.Contains(template, "$") { // a handler sees to it
		return true
	}
	template = strings.ReplaceAll(template, "$#", "$")
	if left, _, assigns := strings.Cut(template, " = "); assigns && len(operands) > 1 &&
		strings.Contains(left, "$"+strconv.Itoa(operands[0])) { // Go checks the left side last
		return false
	}
	end, last := len(template), -1
	if at := interruption.FindStringIndex(template); at != nil {
		end = at[0]
	}
	for _, i := range operands {
		name := "$" + strconv.Itoa(i)
		at := strings.Index(template, name)
		if at < 0 {
			at = max(strings.Index(template, "$*"), strings.Index(template, "${list}"))
		}
		if at < max(last, 0) || at > end || strings.Count(template, name) > 1 {
			return false
		}
		last = at
	}
	return true
}

var alternatives = regexp.MustCompile(` (;;|!!) ?`)

// operands returns a use's receiver, whose value is nil if it has none, and its arguments.
func (u *use) operands() []operand {
	list := []operand{{value: u.receiver, refusesNull: true}}
	for i := range u.args {
		p := u.Params[min(i, len(u.Params)-1)]
		takesNull := p.IsVariable() || p.Nullable || slices.Contains([]string{"str", "any", "orEmpty", "Object"}, p.Name)
		list = append(list, operand{&u.args[i], !takesNull})
	}
	return list
}

// templates returns all the templates that a use may have.
func (u *use) templates() []string {
	return append(alternatives.Split(u.Template, -1), alternatives.Split(u.PlainTemplate, -1)...)
}
