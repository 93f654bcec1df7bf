// Package conformance runs command lines whose results were recorded from Hadoop.
package conformance

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// The script check is the judge. It shares no code with gomr, so it decodes
// compressed files and SequenceFiles by itself.
func TestCases(t *testing.T) {
	testenv.Need(t, "python3", "sh", "awk")
	binary := filepath.Join(t.TempDir(), "gomr")
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/gomr").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	touchSources(t)
	cases, err := os.ReadDir("cases")
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	areas := make(map[string]int)
	for _, c := range cases {
		area, _, _ := strings.Cut(c.Name(), "-")
		areas[area]++
	}
	for area, n := range areas {
		t.Run(area, func(t *testing.T) {
			out, err := exec.Command("python3", "check", binary, area+"-").CombinedOutput()
			if err != nil || string(out) != fmt.Sprintf("%d passed, 0 failed\n", n) {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// touchSources looks at each file that the result depends on, so that the go
// command does not answer from its cache once one has changed.
func touchSources(t *testing.T) {
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == ".git":
			return filepath.SkipDir
		case strings.HasSuffix(path, ".go") || strings.Contains(path, "conformance"):
			_, err = os.Lstat(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
