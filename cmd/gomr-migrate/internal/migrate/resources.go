package migrate

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/emit"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
)

// classPath returns the files that a build would put beside a program's classes: those in a folder named resources,
// among the source, or in a folder that the user named. Of several with one name, the nearest to home counts.
func (t *Tree) classPath(home *types.File) map[string]emit.Resource {
	roots := map[string]bool{} // whether each is certain
	for _, dir := range t.folders {
		roots[dir] = false
	}
	for _, f := range home.Program.Files {
		dir := path.Dir(f.Name) + "/"
		if root, ok := strings.CutSuffix(dir, strings.TrimPrefix(strings.ReplaceAll(f.Package(), ".", "/")+"/", "/")); ok {
			roots[path.Clean(root)] = f.Package() != ""
		}
	}
	found := map[string]emit.Resource{}
	for _, file := range t.others {
		if strings.Contains("/"+file, "/src/test/") && !strings.Contains("/"+home.Name, "/src/test/") {
			continue
		}
		for dir := path.Dir(file); ; dir = path.Dir(dir) {
			certain, isRoot := roots[dir]
			if path.Base(dir) == "resources" && !certain {
				certain, isRoot = true, true
			}
			name := strings.TrimPrefix(file, dir+"/")
			old, taken := found[name]
			if isRoot && canEmbed(name) && (!taken || shared(file, home.Name) > shared(old.File, home.Name)) {
				found[name] = emit.Resource{File: file, Certain: certain}
			}
			if dir == path.Dir(dir) {
				break
			}
		}
	}
	return found
}

// shared returns the length of the prefix that two names have in common.
func shared(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// canEmbed reports whether go:embed takes a file of that name.
func canEmbed(name string) bool {
	return !strings.ContainsAny(name, "\"'*<>?`|\\:;") && path.Base(name) != "go.mod" &&
		!slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
			return slices.Contains([]string{".git", ".hg", ".svn", ".bzr"}, part)
		})
}

// addResources puts the resources that a translation embeds among its files.
func (r *Result) addResources(names []string, classPath map[string]emit.Resource) {
	for _, name := range names {
		data, err := os.ReadFile(filepath.FromSlash(classPath[name].File))
		if err != nil {
			r.Obstacles = append(r.Obstacles, Finding{classPath[name].File, 1, "cannot read this resource: " + err.Error()})
		}
		r.Files[emit.ResourceFolder+"/"+name] = data
	}
}
