package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The Python packages that judge gomr's rows.
var (
	Arrow = []string{"pyarrow==27.0.0", "duckdb==1.5.5", "fastavro==1.15.0"}
	Spark = []string{"pyspark==4.1.4"}
)

// Python runs a script with some packages, and returns what it printed. The packages
// go into a virtual environment in the user's cache, unless GOMR_TEST_PYTHON names an
// interpreter that has them.
func Python(t testing.TB, packages []string, script string, args ...string) string {
	t.Helper()
	Need(t, "python3")
	python := os.Getenv("GOMR_TEST_PYTHON")
	if python == "" {
		python = virtualEnvironment(t, packages)
	}
	return run(t, python, append([]string{script}, args...)...)
}

func virtualEnvironment(t testing.TB, packages []string) (python string) {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(cache, "gomr", "python", strings.Join(packages, ","))
	python = filepath.Join(dir, "bin", "python")
	if _, err := os.Stat(python); err == nil {
		return python
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		t.Fatal(err)
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(partial)
	run(t, "python3", "-m", "venv", partial)
	run(t, filepath.Join(partial, "bin", "python"), append([]string{"-m", "pip", "install", "-q"}, packages...)...)
	_ = os.Rename(partial, dir) // Another test may have been quicker.
	return python
}

func run(t testing.TB, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, stderr.String()[max(stderr.Len()-4000, 0):])
	}
	return string(out)
}
