//go:build cgo

package syntax

import (
	"slices"
	"testing"
)

// parseBody returns the body of a method that has the given statements.
func parseBody(t *testing.T, statements string) *Node {
	t.Helper()
	root, err := Parse("M.java", []byte("class M { void m() { "+statements+" } }"))
	if err != nil || root.First("ERROR") != nil {
		t.Fatalf("%s does not parse: %v", statements, err)
	}
	return root.First("block")
}

func TestCommentsAndLines(t *testing.T) {
	body := parseBody(t, "\r\n// above\r\nf((1)); // beside\r\n\r\ng();\r\n// last\r\n")
	f, g := body.Kid(0), body.Kid(1)
	if f.Line != 3 || !slices.Equal(f.Before, []string{"// above"}) || f.Beside != "// beside" {
		t.Errorf("got line %d with the comments %q and %q", f.Line, f.Before, f.Beside)
	}
	if !g.Spaced || !slices.Equal(body.Inside, []string{"// last"}) {
		t.Errorf("got spacing %v and the last comments %q", g.Spaced, body.Inside)
	}
	if arg := f.Kid(0).Args()[0]; arg.Text != "1" {
		t.Errorf("parentheses remain in %s", arg.Text)
	}
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		code           string
		uses           int
		assigns, jumps bool
	}{
		{"x = 1;", 1, true, false},
		{"this.x++; return;", 1, true, true},
		{"y.x = x; x();", 1, false, false},
		{"x[0] = x.length; System.exit(1);", 2, false, true},
		{"if (y) return;", 0, false, false},
	} {
		body := parseBody(t, c.code)
		if len(Uses(body, "x")) != c.uses || Assigns(body, "x") != c.assigns || Jumps(body) != c.jumps {
			t.Errorf("%s: %d uses, assigns %v, jumps %v", c.code, len(Uses(body, "x")), Assigns(body, "x"), Jumps(body))
		}
	}
}
