// Package peer runs the Java side of a compatibility test, on Apache's jars.
package peer

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A Program is a Java source file with a main method.
type Program struct {
	Source string
	Jars   []string // Maven's group:artifact:version, beside Hadoop's
	Native bool     // it needs libhadoop, which has the Zstandard codec
}

// Run runs the program and returns what it printed.
func (p Program) Run(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	testenv.Java(t)
	path := []string{filepath.Join(testenv.Jars(t), "*")}
	for _, artifact := range p.Jars {
		path = append(path, jar(t, artifact))
	}
	options := []string{
		"-XX:TieredStopAtLevel=1",
		"-XX:+UseSerialGC",
		"-Dfile.encoding=UTF-8",
		"-cp",
		strings.Join(path, string(os.PathListSeparator)),
	}
	if p.Native {
		options = append(options, "-Djava.library.path="+libhadoop(t))
	}
	cmd := exec.CommandContext(t.Context(), "java", append(append(options, p.Source), args...)...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", p.Source, err, &stderr)
	}
	return string(out)
}

// jar returns the path of an artifact, fetching it if need be.
func jar(t testing.TB, artifact string) string {
	t.Helper()
	dir := filepath.Join(testenv.Jars(t), "..", "..")
	parts := strings.Split(artifact, ":")
	path := filepath.Join(dir, parts[1]+"-"+parts[2]+".jar")
	if _, err := os.Stat(path); err != nil {
		testenv.Need(t, "mvn")
		if out, err := exec.Command("mvn", "-q", "-B", "dependency:copy", "-Dartifact="+artifact,
			"-DoutputDirectory="+dir).CombinedOutput(); err != nil {
			t.Fatalf("fetch %s: %v\n%s", artifact, err, out)
		}
	}
	return path
}

// libhadoop returns a folder with Hadoop's native library. Apache's jars lack
// it, and Trino's build of Hadoop has it.
func libhadoop(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		testenv.Skip(t, "libhadoop needs Linux")
	}
	archive, err := zip.OpenReader(jar(t, "io.trino.hadoop:hadoop-apache:3.3.5-3"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	dir := t.TempDir()
	library, err := fs.ReadFile(archive,
		"nativelib/Linux-"+strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1)+"/libhadoop.so")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "libhadoop.so"), library, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
