package gocode

import (
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
)

func WithComments(comments []string, code string) string {
	return strings.Join(append(GoComments(comments), code), "\n")
}

func GoComments(comments []string) (lines []string) {
	for _, c := range comments {
		c = CommentSafe(c)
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
	return lists.Map(lines, func(line string) string { return strings.Replace(line, "// +build", "// + build", 1) })
}

// CommentSafe replaces what Go source may not hold.
func CommentSafe(s string) string {
	return strings.NewReplacer("\x00", "?", "\uFEFF", "", NameMark, "?").Replace(strings.ToValidUTF8(s, "?"))
}
