package rebuild

import (
	"debug/buildinfo"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func run(program string, args ...string) (stdout, stderr string, err error) {
	cmd := exec.Command(program, args...)
	var complaints strings.Builder
	cmd.Dir, cmd.Stderr = "testdata/program", &complaints
	out, err := cmd.Output()
	return string(out), complaints.String(), err
}

func ownCache(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("builds programs for Linux, and runs them")
	}
	goCache, _, _ := run("go", "env", "GOCACHE")
	t.Setenv("GOCACHE", strings.TrimSpace(goCache))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func TestEveryWayOfBuilding(t *testing.T) {
	ownCache(t)
	for _, tc := range []struct {
		args []string
		word string
	}{
		{[]string{"."}, "plain"},
		{[]string{"main.go", "word.go"}, "plain"},
		{[]string{"-ldflags=-X main.linked=flagged", "."}, "flagged"},
	} {
		static, said, err := run("go", append([]string{"run"}, tc.args...)...)
		if err != nil || !strings.Contains(said, "Building a static") {
			t.Fatalf("%q: %v\n%s", tc.args, err, said)
		}
		info, err := buildinfo.ReadFile(static)
		if err != nil || !slices.Contains(strings.Fields(info.String()), "CGO_ENABLED=0") {
			t.Errorf("%q: built as %v, %v", tc.args, info, err)
		}
		if word, said, err := run(static, "word"); word != tc.word {
			t.Errorf("%q: the static program printed %q, %q, %v", tc.args, word, said, err)
		}
	}
}

func TestChangedSourceIsRefusedUnlessBuiltBefore(t *testing.T) {
	ownCache(t)
	program := filepath.Join(t.TempDir(), "program")
	if _, said, err := run("go", "build", "-o", program); err != nil {
		t.Fatal(err, said)
	}
	for _, step := range []struct {
		built time.Time
		want  string
	}{
		{time.Unix(1, 0), "has changed since"},
		{time.Now().Add(time.Hour), "Building a static"},
		{time.Unix(1, 0), "Using the static"},
	} {
		if err := os.Chtimes(program, step.built, step.built); err != nil {
			t.Fatal(err)
		}
		if _, said, _ := run(program); !strings.Contains(said, step.want) {
			t.Errorf("got %q, want %q", said, step.want)
		}
	}
}

func TestATestBinary(t *testing.T) {
	ownCache(t)
	static, err := ForLinux(t.Context(), runtime.GOARCH, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	if list, _, err := run(static, "-test.list=."); !strings.Contains(list, t.Name()) {
		t.Errorf("the static program has the tests %q, %v", list, err)
	}
}
