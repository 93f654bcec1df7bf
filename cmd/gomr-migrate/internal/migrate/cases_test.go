//go:build cgo

package migrate

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/cmd/gomr-migrate/internal/types"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/java"
)

// Each class with a main method in testdata/cases is a case. Its translation must print
// what want.txt says that the JVM printed, and fail if that did; -record renews the file.
// A line that ends in "// marked: HINT" must be reported instead.

var onlyCases = flag.String("cases", "", "a regular expression for the cases, and the classes of the library, to test")

func chosen(name string) bool { return regexp.MustCompile(*onlyCases).MatchString(name) }

var markedLine = regexp.MustCompile(`// marked: (.*)`)

func TestCases(t *testing.T) {
	testenv.Need(t, "go")
	const dir = "testdata/cases"
	tree := java.Must(Load(dir))
	programs := batch{}
	var names []string
	for _, main := range mains(types.NewProgram(tree.roots)) {
		name := main.Class.Name
		if !chosen(name) {
			continue
		}
		r := tree.Translate(Main{main.Class.Full, main.Class.File.Name})
		checkMarks(t, main.Class, r.Obstacles)
		if r.Obstacles != nil || markedLine.MatchString(main.Class.Node.Text) {
			continue
		}
		checkStyle(t, name, r.Files)
		programs[name] = r.Files
		names = append(names, name)
	}
	want := sections(string(java.Must(os.ReadFile(filepath.Join(dir, "want.txt")))))
	if *recordJobs {
		maps.Copy(want, sections(transcript(t, names, hadoopCommand(t, compileJava(t, dir)))))
		text := ""
		for _, name := range slices.Sorted(maps.Keys(want)) {
			text += "== " + name + "\n" + want[name]
		}
		writeTree(dir, map[string]string{"want.txt": text})
	}
	maps.DeleteFunc(want, func(name, _ string) bool { return !chosen(name) })
	compareTrees(t, sections(transcript(t, names, []string{programs.build(t)})), want)
}

// checkMarks compares what was reported of a class with the comments in it.
func checkMarks(t *testing.T, c *types.Class, found []Finding) {
	t.Helper()
	expected := false
	for i, line := range strings.Split(c.Node.Text, "\n") {
		if m := markedLine.FindStringSubmatch(line); m != nil {
			expected = true
			if !slices.ContainsFunc(found, func(f Finding) bool {
				return f.Line == c.Node.Line+i && strings.Contains(f.Hint, m[1])
			}) {
				t.Errorf("%s:%d is not marked with %q: %v", c.File.Name, c.Node.Line+i, m[1], found)
			}
		}
	}
	if !expected && found != nil || slices.ContainsFunc(found, func(f Finding) bool { return f.Hint == unsettledHint }) {
		t.Errorf("%s is marked: %v", c.Name, found)
	}
}

// transcript runs a command with each name as its argument.
func transcript(t *testing.T, names, command []string) (text string) {
	for _, name := range names {
		cmd := exec.Command(command[0], append(command[1:], name)...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), testEnvironment(), &stderr
		out, err := cmd.Output()
		text += "== " + name + "\n" + string(out)
		if err != nil {
			text += err.Error() + "\n"
			t.Logf("%s: %s", name, stderr.Bytes()[max(0, stderr.Len()-700):])
		}
	}
	return text
}

func sections(transcript string) map[string]string {
	byName := map[string]string{}
	for _, section := range regexp.MustCompile(`(?m)^== `).Split(transcript, -1)[1:] {
		name, text, _ := strings.Cut(section, "\n")
		byName[name] = text
	}
	return byName
}
