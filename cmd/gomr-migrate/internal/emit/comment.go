package emit

import (
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// comments writes Java comments as Go's.
func (b *body) comments(comments []string) {
	b.lines = append(b.lines, gocode.GoComments(comments)...)
}

// commentBeside keeps the comment that follows a statement, whose mark is line start. If
// the statement has become several lines, the comment goes above them.
func (b *body) commentBeside(comment string, start int) {
	if comment == "" {
		return
	}
	lines := gocode.GoComments([]string{comment + "  "})
	if len(lines) == 0 {
		return
	}
	text := strings.TrimSpace(strings.TrimSuffix(lines[0], "*/"))
	if last := len(b.lines) - 1; last == start+1 && !strings.Contains(b.lines[last], "\n") {
		b.lines[last] += " " + text
	} else {
		b.lines = slices.Insert(b.lines, start, text)
	}
}

// documented adds a field's comments to its Go declaration.
func documented(f *types.Variable, code string) string {
	n := f.Node
	if f.Ordinal == 0 && n.Parent.Get("declarator") == n {
		n = n.Parent
	}
	if n.Beside != "" && !strings.Contains(code, "\n") {
		code += " " + strings.Join(gocode.GoComments([]string{n.Beside}), " ")
	}
	return gocode.WithComments(n.Before, code)
}
