//go:build cgo

package migrate

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/syntax"
	"github.com/gomr-project/gomr/java"
)

func testEnvironment() []string {
	return append(os.Environ(), "TZ=UTC", "LC_ALL=C.UTF-8", "HADOOP_CONF_DIR=", "GOWORK=off", "GOFLAGS=-mod=mod")
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(1000) // translations leave much garbage and little else
	m.Run()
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
		classes + string(os.PathListSeparator) + classPath(t),
	}, args...)
}

// compileJava compiles the sources in a folder, and returns the folder of the classes.
func compileJava(t *testing.T, dir string, options ...string) string {
	classes := t.TempDir()
	sources := slices.DeleteFunc(slices.Collect(maps.Keys(readTree(dir))), func(name string) bool {
		return filepath.Ext(name) != ".java"
	})
	runCommand(t, dir, slices.Concat([]string{
		"javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xms512m", // these halve the time
		"-nowarn", "-proc:none", "-d", classes, "-cp", classPath(t),
	}, options, sources)...)
	if _, err := os.Stat(filepath.Join(dir, "resources")); err == nil {
		java.Check(os.CopyFS(classes, os.DirFS(filepath.Join(dir, "resources"))))
	}
	return classes
}

// translateSource translates a program that is one file.
func translateSource(name, source string) *Result {
	tree := &Tree{roots: []*syntax.Node{java.Must(syntax.Parse(name+".java", []byte(source)))}}
	return tree.Translate(tree.Mains()[0])
}

// packageName returns the name that a folder of testdata/jobs has in a batch.
func packageName(dir string) string { return "job" + strings.ReplaceAll(filepath.Base(dir), "-", "") }
