package repocheck

import (
	"bytes"
	"encoding/json"
	"go/importer"
	"go/token"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

type pkg struct {
	ImportPath, Name, Export, Doc string
	Imports, CgoFiles, Deps       []string
	Standard                      bool
}

// short returns a package's path within the module, or "" if it is another's.
func short(importPath string) string {
	if rest, ok := strings.CutPrefix(importPath, release.Module); ok {
		return path.Clean("./" + rest)
	}
	return ""
}

func (p pkg) public() bool {
	return short(p.ImportPath) != "" && p.Name != "main" &&
		!regexp.MustCompile(`internal|^(integration|conformance|examples)`).MatchString(short(p.ImportPath))
}

// packages lists the module's packages and all that they import.
var packages = sync.OnceValue(func() map[string]pkg {
	cmd := exec.Command("go", "list", "-json", "-export", "-deps", "./...")
	cmd.Dir, cmd.Stderr = testenv.Root(), os.Stderr
	out, err := cmd.Output()
	all := map[string]pkg{}
	for dec := json.NewDecoder(strings.NewReader(string(out))); err == nil && dec.More(); {
		var p pkg
		err = dec.Decode(&p)
		all[p.ImportPath] = p
	}
	if err != nil {
		panic(err)
	}
	return all
})

var (
	fset    = token.NewFileSet()
	imports = importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(packages()[path].Export)
	})
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Package storetest keeps a test from the default endpoint, the user's keys and the metadata service.
func TestTestsThatNameABucketAreSealed(t *testing.T) {
	bucket := regexp.MustCompile(`s3a?:/{2}`)
	naming, sealed := map[string]string{}, map[string]bool{}
	err := fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(testenv.Root(), name))
		if bucket.Match(text) {
			naming[path.Dir(name)] = name
		}
		if bytes.Contains(text, []byte("internal/testing/storetest\"")) {
			sealed[path.Dir(name)] = true
		}
		return err
	})
	if err != nil || len(naming) == 0 {
		t.Fatalf("found %d such tests: %v", len(naming), err)
	}
	for dir, name := range naming {
		if !sealed[dir] {
			t.Errorf("%s names a bucket: import internal/testing/storetest", name)
		}
	}
}

func TestImportsFollowTheLayers(t *testing.T) {
	_, table, _ := strings.Cut(read(t, "docs/architecture.md"), "## Packages")
	table, _, _ = strings.Cut(table, "\n## ")
	layers := map[string]int{} // counted from the top
	for i, line := range strings.Split(table, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			for _, m := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(cells[2], -1) {
				if _, err := os.Stat(filepath.Join(testenv.Root(), m[1])); err != nil {
					t.Errorf("the table names %s: %v", m[1], err)
				}
				layers[m[1]] = i
			}
		}
	}
	layer := func(name string) int {
		for dir := name; ; {
			if n, ok := layers[dir]; ok {
				return n
			}
			if dir = path.Dir(dir); dir == "." {
				t.Fatalf("%s is on no layer", name)
			}
		}
	}
	for _, p := range packages() {
		for _, imported := range p.Imports {
			if from, to := short(p.ImportPath), short(imported); from != "" && to != "" && layer(to) < layer(from) {
				t.Errorf("%s imports %s, which is above it", from, to)
			}
		}
	}
}

func TestWhatTravelsIsLean(t *testing.T) {
	for _, p := range packages() {
		if !p.public() && short(p.ImportPath) != "cmd/gomr" {
			continue
		}
		for _, dep := range p.Deps {
			if d := packages()[dep]; !d.Standard && len(d.CgoFiles) > 0 {
				t.Errorf("%s uses cgo through %s", p.ImportPath, dep)
			}
			if short(p.ImportPath) == "." && regexp.MustCompile(`avro|parquet|cobra|database/sql$`).MatchString(dep) {
				t.Errorf("every job links %s", dep)
			}
		}
	}
}
