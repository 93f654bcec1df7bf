package planner

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/plan"
)

// overlap reports whether two folders are the same, or one is inside the other.
func overlap(a, b plan.Folder) bool {
	x, y := withoutLinks(a.URI)+"/", withoutLinks(b.URI)+"/"
	return strings.HasPrefix(x, y) || strings.HasPrefix(y, x)
}

// withoutLinks follows the symbolic links in as much of a local path as exists.
func withoutLinks(uri string) string {
	scheme, _, name := fsys.Split(uri)
	if scheme != "file" {
		return uri
	}
	for dir := name; dir != path.Dir(dir); dir = path.Dir(dir) {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			return "file:" + path.Join(filepath.ToSlash(target), name[len(dir):])
		}
	}
	return "file:" + name
}
