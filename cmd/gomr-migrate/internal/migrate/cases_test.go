//go:build cgo

package migrate

import (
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

var markedLine = regexp.MustCompile(`// marked: (.*)`)

func TestCases(t *testing.T) {
	testenv.Need(t, "go")
	const dir = "testdata/cases"
	tree := java.Must(Load(dir))
	programs := batch{}
	var names []string
	for _, main := range mains(types.NewProgram(tree.roots)) {
		name := main.Class.Name
		r := tree.Translate(Main{main.Class.Full, main.Class.File.Name})
		checkMarks(t, main.Class, r.Obstacles)
		if r.Obstacles != nil || markedLine.MatchString(main.Class.Node.Text) {
			continue
		}
		programs[name] = r.Files
		names = append(names, name)
	}
	if *recordJobs {
		classes := compileJava(t, dir)
		writeTree(dir, map[string]string{"want.txt": transcript(t, names, hadoopCommand(t, classes))})
	}
	got, want := transcript(t, names, []string{programs.build(t)}), string(java.Must(os.ReadFile(filepath.Join(dir,
		"want.txt"))))
	compareTrees(t, sections(got), sections(want))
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
		cmd.Dir, cmd.Env = t.TempDir(), testEnvironment()
		out, err := cmd.Output()
		text += "== " + name + "\n" + string(out)
		if err != nil {
			text += err.Error() + "\n"
		}
	}
	return text
}

func sections(transcript string) map[string]string {
	byName := map[string]string{}
	for _, section := range strings.Split("\n"+transcript, "\n== ")[1:] {
		name, text, _ := strings.Cut(section, "\n")
		byName[name] = text
	}
	return byName
}
