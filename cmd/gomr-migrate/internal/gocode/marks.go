package gocode

import (
	"regexp"
)

// A local's name is settled when its function is complete and all that it must not
// hide is known. Until then it is spelled nameǂN, N being its index in names.
const NameMark = "ǂ"

// StatementMark starts a comment that says which Java statement the next lines
// come from, for tracing Go's complaints back. It does not stay in the output.
const StatementMark = "//ǂ"

var (
	markLine = regexp.MustCompile(`(?m)^\s*` + StatementMark + `([0-9]+)\n`)
	anyMark  = regexp.MustCompile(`[ \t]*` + StatementMark + `[0-9]+\n`)
)
