//go:build cgo

package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
)

// enumEdits makes the methods in the bodies of an enum's constants the enum's own, behind a switch:
//
//	enum Op { NEG { int of(int x) { return -x; } }; abstract int of(int x); }
//
// becomes
//
//	enum Op { NEG; int of(int x) { switch (this) { case NEG: return ofNEG(x); } throw ... }
//		int ofNEG(int x) { return -x; } }
//
// It returns nil for an enum that does more, whose bodies are then marked.
func enumEdits(enum *Node) (edits []edit) {
	body := enum.Get("body")
	constants, declarations := body.All("enum_constant"), body.Get("enum_body_declarations")
	overrides := map[string][]*Node{} // by signature
	var signatures, heads []string
	for i, c := range constants {
		next := body.End() - 1
		if i+1 < len(constants) {
			next = constants[i+1].Start
		} else if declarations != nil {
			next = declarations.Start
		}
		heads = append(heads, c.Name()+c.Get("arguments").Source())
		own := c.Get("body")
		if own == nil {
			edits = append(edits, edit{c.Start, next, ""})
			continue
		}
		edits = append(edits, edit{c.Start, own.Start + 1, ""}, edit{own.End() - 1, next, ""})
		for _, m := range own.Kids {
			if !m.Is("method_declaration") || m.First("super", "spread_parameter", "type_parameters") != nil {
				return nil
			}
			if overrides[signature(m)] == nil {
				signatures = append(signatures, signature(m))
			}
			overrides[signature(m)] = append(overrides[signature(m)], m)
			edits = append(edits, edit{m.Get("name").End(), m.Get("name").End(), c.Name()})
		}
	}
	head := strings.Join(heads, ", ") + "; "
	if signatures == nil || strings.Contains(head, "//") {
		return nil
	}
	declared := declarations.All("method_declaration")
	for _, s := range signatures {
		methods, otherwise := overrides[s], "throw new IllegalStateException();"
		switch i := slices.IndexFunc(declared, func(m *Node) bool { return signature(m) == s }); {
		case i >= 0 && declared[i].Get("body") != nil:
			start := declared[i].Get("body").Start + 1
			edits = append(edits, edit{start, start, dispatch(declared[i], methods)})
			continue
		case i >= 0:
			edits = append(edits, edit{declared[i].Start, declared[i].End(), ""})
		case s == "toString()":
			otherwise = "return name();"
		case len(methods) < len(constants):
			return nil
		}
		m := methods[0]
		head += fmt.Sprintf("public %s %s%s { %s %s } ",
			m.Get("type").Text, m.Name(), m.Get("parameters").Text, dispatch(m, methods), otherwise)
	}
	edits[0].text = head
	return edits
}

func signature(method *Node) string {
	types := lists.Map(method.Get("parameters").Kids, func(p *Node) string { return Compact(p.Get("type").Source()) })
	return method.Name() + "(" + strings.Join(types, ",") + ")"
}

// dispatch returns the switch by which a method passes its arguments to a constant's own version.
func dispatch(method *Node, overrides []*Node) string {
	args := strings.Join(lists.Map(method.Get("parameters").Kids, (*Node).Name), ", ")
	format := "case %[1]s: return %[2]s%[1]s(%[3]s); "
	if method.Get("type").Is("void_type") {
		format = "case %[1]s: %[2]s%[1]s(%[3]s); return; "
	}
	cases := lists.Map(overrides, func(m *Node) string {
		return fmt.Sprintf(format, m.Enclosing("enum_constant").Name(), m.Name(), args)
	})
	return "switch (this) { " + strings.Join(cases, "") + "}"
}
