// Package testenv finds the outside programs that some tests need. A test that
// lacks one is skipped with the reason, or fails if CI=true.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Root returns the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Skip skips a test that this machine cannot run, or fails it if CI=true.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("cannot skip under CI=true: "+format, args...)
	}
	// "go test" prints no skips, so .ci/test has them noted in a file.
	if f, err := os.OpenFile(os.Getenv("GOMR_TEST_SKIPS"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintf(f, "%s: %s\n", t.Name(), fmt.Sprintf(format, args...))
		f.Close()
	}
	t.Skipf(format, args...)
}

// Need requires programs on the PATH. It skips the test under -short.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short: needs %s", strings.Join(programs, ", "))
	}
	for _, p := range programs {
		if _, err := exec.LookPath(p); err != nil {
			Skip(t, "%s is not installed", p)
		}
	}
}

// Java requires a JDK.
func Java(t testing.TB) {
	t.Helper()
	Need(t, "java", "javac")
}

var jars = sync.OnceValues(func() (string, error) {
	cmd := exec.Command(filepath.Join(Root(), "integration", "hadoop", "cluster"), "jars")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("fetch Hadoop's jars: %w\n%s", err, stderr.String())
	}
	return strings.TrimSpace(string(out)), nil
})

// Jars returns the folder of Apache Hadoop's jars, fetching them if need be.
func Jars(t testing.TB) string {
	t.Helper()
	Need(t, "java", "javac", "mvn", "bash", "unzip")
	dir, err := jars()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Long marks a test that is too slow for CI. "make test-long" runs it.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("GOMR_TEST_LONG") == "" {
		t.Skip("long: run make test-long")
	}
}

// Rounds returns how many of a test's n random rounds to run: a third of them under -short.
func Rounds(n uint64) uint64 {
	if testing.Short() {
		return (n + 2) / 3
	}
	return n
}
