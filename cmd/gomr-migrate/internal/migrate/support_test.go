//go:build cgo

package migrate

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	gotypes "go/types"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/gocode"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/lists"
	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/internal/base/release"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

func testEnvironment() []string {
	return append(os.Environ(), "TZ=UTC", "LC_ALL=C.UTF-8", "HADOOP_CONF_DIR=", "GOWORK=off", "GOFLAGS=-mod=mod")
}

func runCommand(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, testEnvironment()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, out[max(0, len(out)-4000):])
	}
	if cost := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(); cost > time.Second {
		t.Logf("%s %s took %.0f s of CPU", args[0], args[1], cost.Seconds())
	}
}

func readTree(dir string) map[string]string {
	files := map[string]string{}
	java.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !strings.HasSuffix(name, ".crc") && !strings.HasPrefix(name, "in/") {
			files[name] = string(java.Must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return files
}

func writeTree[T string | []byte](dir string, files map[string]T) {
	for name, text := range files {
		java.Check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		java.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

// runJob runs a command beside a copy of a folder of inputs, and returns what it wrote.
func runJob(t *testing.T, in string, command ...string) map[string]string {
	t.Helper()
	work := t.TempDir()
	java.Check(os.CopyFS(filepath.Join(work, "in"), os.DirFS(in)))
	runCommand(t, work, command...)
	return readTree(work)
}

func compareTrees(t *testing.T, got, want map[string]string) {
	t.Helper()
	if a, b := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(a, b) {
		t.Fatalf("got %q, want %q", a, b)
	}
	for name := range want {
		a, b := strings.Split(got[name]+"\nEND", "\n"), strings.Split(want[name]+"\nEND", "\n")
		for i, shown := 0, 0; i < min(len(a), len(b)) && shown < 8; i++ {
			if a[i] != b[i] {
				t.Errorf("%s:%d\n got  %q\n want %q", name, i+1, a[i], b[i])
				shown++
			}
		}
	}
}

func hadoopCommand(t *testing.T, classes string, args ...string) []string {
	return append([]string{
		"java",
		"-XX:TieredStopAtLevel=1",
		"-XX:+UseSerialGC",
		"-cp",
		classes + string(os.PathListSeparator) + filepath.Join(testenv.Jars(t), "*"),
	}, args...)
}

// compileJava compiles the sources in a folder, and returns the folder of the classes.
func compileJava(t *testing.T, dir string) string {
	classes := t.TempDir()
	sources := slices.DeleteFunc(slices.Collect(maps.Keys(readTree(dir))), func(name string) bool {
		return filepath.Ext(name) != ".java"
	})
	runCommand(t, dir, append([]string{
		"javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xmn256m", // these halve the time
		"-nowarn", "-proc:none", "-d", classes, "-cp", filepath.Join(testenv.Jars(t), "*"),
	}, sources...)...)
	return classes
}

// A batch is some translations, by a name that can end an identifier. One package holds them all, so that Go compiles
// gomr's generic code once, and links once.
type batch map[string]map[string][]byte

// build vets and builds the batch, and returns the program. Its first argument names the translation to run.
func (b batch) build(t *testing.T) string {
	t.Helper()
	dir, entries := t.TempDir(), ""
	for name, files := range b {
		writeTree(dir, suffixed(files, name))
		entries += fmt.Sprintf("%q: main%[1]s,\n", name)
	}
	const main = `package main
import "os"
import %q
func main() {
	gomr.Init()
	run := map[string]func(){
%s}[os.Args[1]]
	os.Args = append(os.Args[:1], os.Args[2:]...)
	run()
}`
	mod := string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.mod"))))
	mod = strings.Replace(mod, release.Module, "job", 1)
	writeTree(dir, map[string]string{
		"main.go": fmt.Sprintf(main, release.Module, entries),
		"go.mod":  fmt.Sprintf("%srequire %s v0.0.0\nreplace %[2]s => %s\n", mod, release.Module, testenv.Root()),
		"go.sum":  string(java.Must(os.ReadFile(filepath.Join(testenv.Root(), "go.sum")))),
	})
	runCommand(t, dir, "go", "vet")
	runCommand(t, dir, "go", "build", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-o", "job") // to save time
	return filepath.Join(dir, "job")
}

// suffixed returns a program with a suffix on the names of its files, its jobs, and all that its package declares.
func suffixed(files map[string][]byte, suffix string) map[string]string {
	fset := token.NewFileSet()
	names := slices.Sorted(maps.Keys(files))
	parsed := lists.Map(names, func(name string) *ast.File {
		return java.Must(parser.ParseFile(fset, name, files[name], 0))
	})
	info := &gotypes.Info{Defs: map[*ast.Ident]gotypes.Object{}, Uses: map[*ast.Ident]gotypes.Object{}}
	pkg := gocode.Resolve(fset, parsed, info)
	for _, objects := range []map[*ast.Ident]gotypes.Object{info.Uses, info.Defs} {
		for id, obj := range objects {
			if field, ok := obj.(*gotypes.Var); ok && field.Embedded() && field.Pkg() == pkg {
				obj = pkg.Scope().Lookup(field.Name())
			}
			if obj != nil && obj.Parent() == pkg.Scope() && obj.Name() != "init" {
				id.Name = obj.Name() + suffix
			}
		}
	}
	renamed := map[string]string{}
	for i, file := range parsed {
		var text strings.Builder
		java.Check(format.Node(&text, fset, file))
		renamed[suffix+"-"+names[i]] = strings.ReplaceAll(text.String(), `gomr.Define("`, `gomr.Define("`+suffix)
	}
	return renamed
}

// translateSource translates a program that is one file.
func translateSource(name, source string) *Result {
	tree := &Tree{roots: []*syntax.Node{java.Must(syntax.Parse(name+".java", []byte(source)))}}
	return tree.Translate(tree.Mains()[0])
}

// packageName returns the name that a folder of testdata/jobs has in a batch.
func packageName(dir string) string { return "job" + strings.ReplaceAll(filepath.Base(dir), "-", "") }
