// Package paths compares slash-separated paths and URIs.
package paths

import "strings"

// Within reports whether name is dir, or lies beneath it. Both must be clean.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}
