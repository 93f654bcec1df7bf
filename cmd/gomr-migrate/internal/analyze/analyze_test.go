//go:build cgo

package analyze

import (
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

func parseBody(t *testing.T, statements string) *syntax.Node {
	t.Helper()
	root, err := syntax.Parse("M.java", []byte("class M { void m() { "+statements+" } }"))
	if err != nil || root.First("ERROR") != nil {
		t.Fatalf("%s does not parse: %v", statements, err)
	}
	return root.First("block")
}

// probed returns the argument of the call of probe.
func probed(body *syntax.Node) *syntax.Node {
	return body.Find(func(n *syntax.Node) bool { return n.Calls("probe") }).Args()[0]
}

func TestKnownNotNull(t *testing.T) {
	for code, want := range map[string]bool{
		"if (x != null) probe(x);":                        true,
		"if (x == null) return; probe(x);":                true,
		"if (x == null) x = new X(); probe(x);":           true,
		"y = x == null || probe(x);":                      true,
		"if (x != null) f(); else probe(x);":              false,
		"if (x != null || y) probe(x);":                   false,
		"if (x == null) return; x = f(); probe(x);":       false,
		"if (x != null) while (y) { probe(x); x = f(); }": false,
	} {
		if got := KnownNotNull(probed(parseBody(t, code))); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

func TestKnownPresent(t *testing.T) {
	for code, want := range map[string]bool{
		"if (m.containsKey(k)) probe(m.get(k));":                true,
		"for (String k : m.keySet()) out.probe(m.get(k));":      true,
		"if (m.containsKey(k)) { flush(); probe(m.get(k)); }":   false,
		"if (m.containsKey(j)) probe(m.get(k));":                false,
		"if (m.containsKey(k)) { m.clear(); probe(m.get(k)); }": false,
	} {
		if got := KnownPresent(probed(parseBody(t, code))); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

func TestAssignedBeforeUse(t *testing.T) {
	for code, want := range map[string]bool{
		"if (y) x = a; else x = b; f(x);":              true,
		"try { x = a; } catch (E e) { return; } f(x);": true,
		"if (y) x = a; f(x);":                          false,
		"try { x = a; } catch (E e) {} f(x);":          false,
		"while (y) x = a; f(x);":                       false,
	} {
		body := parseBody(t, "X x = null; "+code)
		if got := AssignedBeforeUse(body, body.First("variable_declarator")); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

func TestNullNeedsAPointerOnlyIfItCanBeSeen(t *testing.T) {
	for _, c := range []struct {
		name             string
		use              trait
		guarded, pointer bool
	}{
		{"unused", 0, false, false},
		{"tested", Tested, false, true},
		{"used", Used, false, true},
		{"used after a test", Used, true, false},
	} {
		g, from, to := newGraph(), new(types.Cell), new(types.Cell)
		g.Note(from, DefaultNull)
		g.Note(to, c.use)
		g.Link(Edge{From: from, To: to, NotNull: c.guarded})
		g.solve(false)
		if from.Pointer != c.pointer || to.Pointer != c.pointer {
			t.Errorf("%s: the pointers are %v and %v", c.name, from.Pointer, to.Pointer)
		}
		if g.solve(false) {
			t.Errorf("%s: the same graph gave other facts", c.name)
		}
	}
}

func TestSharingNeedsAPointerOnlyIfTheObjectChanges(t *testing.T) {
	for _, c := range []struct{ copied, changed, pointer bool }{
		{false, true, true}, {false, false, false}, {true, true, false},
	} {
		g, from, to := newGraph(), new(types.Cell), new(types.Cell)
		g.Link(Edge{From: from, To: to, Copied: c.copied})
		if c.changed {
			g.Changes = append(g.Changes, Change{Cell: from})
		}
		g.solve(false)
		if to.Pointer != c.pointer {
			t.Errorf("%+v: got %v", c, to.Pointer)
		}
	}
}
