package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// switchValue translates a switch that is an expression, as a statement whose cases assign a variable. The variable
// has the type that the cases had in common in the walk before.
func (b statementWriter) switchValue(n *syntax.Node, want *types.Type) value {
	if n == b.unwanted {
		b.switchStatement(&frame{node: n})
		return void()
	}
	known := cmp.Or(b.spelled[n], types.Named("Object"))
	t := &types.Type{Class: known.Class, Args: known.Args, Cell: b.cellAt(n, "")}
	temp := b.temporary("choice")
	b.linef("var %s %s", temp, b.goType(t))
	common := value{typ: types.Named("null")}
	b.switchStatement(&frame{node: n, yield: func(result *syntax.Node) {
		v := b.expr(result, want)
		if common.typ.Is("null") {
			common = v
		} else {
			common = value{typ: b.ops.commonType(common, v, want)}
		}
		if types.Distance(v.typ, t) >= 0 || t.IsPrimitive() && v.constant != nil {
			b.linef("%s = %s", temp, b.convert(v, t).code)
		} else if b.strict {
			b.fail("%s cannot become %s", v.typ, t)
		}
	}})
	b.unsettled = b.unsettled || common.typ.Class != known.Class
	b.spelled[n], b.dead = common.typ.Bare(), false
	return value{code: temp, typ: t, pointer: t.IsPointer()}
}

// yield gives a switch its value. Last says that the case ends here anyway.
func (b statementWriter) yield(result *syntax.Node, last bool) {
	for _, f := range slices.Backward(b.frames) {
		if f.yield != nil {
			f.yield(result)
			if !last {
				b.jump(false, f)
			}
			return
		}
	}
	b.fail("this yield has no switch")
}

func (b statementWriter) switchStatement(f *frame) {
	n := f.node
	subject := b.unbox(b.deref(b.expr(n.Get("condition"), nil)))
	b.requireKnown(subject.typ)
	groups := n.Get("body").Kids
	var cases, labels []string
	complete, hasDefault := true, false
	for i, group := range groups {
		isDefault := slices.Contains(labels, "")
		for _, label := range group.All("switch_label") {
			cases = append(cases, gocode.GoComments(append(group.Before, label.Before...))...)
			group.Before = nil
			if label.Has("default") {
				labels, isDefault, hasDefault = append(labels, ""), true, true
			}
			for _, k := range label.Kids {
				labels = append(labels, b.caseLabel(k, subject.typ))
			}
		}
		list := slices.DeleteFunc(slices.Clone(group.Kids), func(s *syntax.Node) bool { return s.Is("switch_label") })
		if len(list) == 0 && i < len(groups)-1 {
			continue
		}
		if len(list) == 1 && list[0].Is("block") {
			list = list[0].Kids
		}
		p, breaks := b.caseBody(f, list)
		if !p.dead && !breaks && !group.Is("switch_rule") && i < len(groups)-1 {
			p.lines, p.dead = append(p.lines, "fallthrough"), true
		}
		head := "case " + strings.Join(labels, ", ") + ":"
		if isDefault {
			head = "default:"
		}
		cases, labels, complete = append(append(cases, head), p.lines...), nil, complete && p.dead
	}
	b.framed(f, "switch ("+b.typed(subject)+") "+piece{lines: cases}.braces())
	b.dead = complete && hasDefault && !f.broken
}

// caseBody translates the statements of a case, less a final break.
func (b statementWriter) caseBody(f *frame, list []*syntax.Node) (p piece, breaks bool) {
	if n := len(list); n > 0 && list[n-1].Is("break_statement") && list[n-1].Kid(0) == nil {
		list, breaks = list[:n-1], true
	}
	return b.within(f, func() {
		for _, s := range list {
			if !b.dead {
				b.statement(s)
			}
		}
	}), breaks
}

func (b statementWriter) caseLabel(n *syntax.Node, t *types.Type) string {
	if t.Class.IsEnum() {
		v, _ := b.staticField(n, t, n.Text)
		return v.code
	}
	return b.as(n, t.Bare()).code
}
