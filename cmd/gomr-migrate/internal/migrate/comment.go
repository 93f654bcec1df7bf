package migrate

import (
	"slices"
	"strings"
)

// comments writes Java comments as Go's.
func (b *body) comments(comments []string) {
	b.lines = append(b.lines, goComments(comments)...)
}

// commentBeside keeps the comment that follows a statement, whose mark is line start. If
// the statement has become several lines, the comment goes above them.
func (b *body) commentBeside(comment string, start int) {
	if comment == "" {
		return
	}
	lines := goComments([]string{comment + "  "})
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

func withComments(comments []string, code string) string {
	return strings.Join(append(goComments(comments), code), "\n")
}

// documented adds a field's comments to its Go declaration.
func documented(f *variable, code string) string {
	n := f.node
	if f.index == 0 && n.Parent.Get("declarator") == n {
		n = n.Parent
	}
	if n.Beside != "" && !strings.Contains(code, "\n") {
		code += " " + strings.Join(goComments([]string{n.Beside}), " ")
	}
	return withComments(n.Before, code)
}

func goComments(comments []string) (lines []string) {
	for _, c := range comments {
		c = commentSafe(c)
		if text, ok := strings.CutPrefix(c, "//"); ok {
			lines = append(lines, strings.TrimSpace("// "+strings.TrimPrefix(text, " ")))
			continue
		}
		var block []string
		for line := range strings.SplitSeq(strings.TrimSuffix(c[2:], "*/"), "\n") {
			block = append(block, strings.TrimSpace(strings.Trim(strings.TrimSpace(line), "*")))
		}
		for line := range strings.Lines(strings.TrimSpace(strings.Join(block, "\n"))) {
			lines = append(lines, strings.TrimSpace("// "+line))
		}
	}
	// A comment of the program's must not become an instruction to Go's tools.
	return apply(lines, func(line string) string { return strings.Replace(line, "// +build", "// + build", 1) })
}

// commentSafe replaces what Go source may not hold.
func commentSafe(s string) string {
	return strings.NewReplacer("\x00", "?", "\uFEFF", "", nameMark, "?").Replace(strings.ToValidUTF8(s, "?"))
}
