package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func (b statementWriter) switchStatement(n *syntax.Node) {
	subject := b.unbox(b.deref(b.expr(n.Get("condition"), nil)))
	b.requireKnown(subject.typ)
	f, groups := &frame{node: n}, n.Get("body").Kids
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
