package repocheck

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		names, _ := fs.Glob(os.DirFS(testenv.Root()), pattern)
		for _, name := range names {
			all[name] = read(t, name)
		}
	}
	return all
}

func blocks(text, language string) (code []string) {
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		code = append(code, m[1])
	}
	return code
}

func TestLinks(t *testing.T) {
	all := pages(t)
	for name, text := range all {
		text = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, "")
		for _, m := range regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := path.Join(path.Dir(name), m[1])
			if m[1] == "" {
				target = name
			}
			headings := strings.ReplaceAll(regexp.MustCompile("[^a-z0-9#\n -]").ReplaceAllString(strings.ToLower(all[target]),
				""), " ", "-")
			if _, err := os.Stat(filepath.Join(testenv.Root(), target)); err != nil ||
				m[2] != "" && !strings.Contains(headings, "#-"+m[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", name, m[0])
			}
		}
	}
}

func TestOwnSettingsAreDocumented(t *testing.T) {
	manual := fmt.Sprint(pages(t))
	err := fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		for _, m := range regexp.MustCompile(`"(gomr\.[a-z-]+\.[a-z.-]+)"`).FindAllStringSubmatch(read(t, name), -1) {
			// The engine and translated drivers set these themselves.
			if !strings.Contains(manual, "`"+m[1]) && !regexp.MustCompile(`^gomr\.(task|migrated)\.`).MatchString(m[1]) {
				t.Errorf("%s reads %s, which no page mentions", name, m[1])
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// The README's commands run as they stand, but for the one that runs this test.
func TestReadme(t *testing.T) {
	testenv.Need(t, "bash")
	readme, dir := read(t, "README.md"), t.TempDir()
	script := strings.NewReplacer("make test", "", " out", ` "$DIR"/out`, "myjob", `"$DIR/myjob"`).
		Replace(strings.Join(blocks(readme, "sh"), ""))
	cmd := exec.Command("bash", "-ec",
		script+`cd "$DIR/myjob"; go vet; go test; go run . main.go out; grep -x "package.1" out/part-r-00000`)
	cmd.Dir, cmd.Env = testenv.Root(), append(os.Environ(), "DIR="+dir, "GOBIN="+dir,
		"PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"), "HADOOP_CONF_DIR=")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), blocks(readme, "text")[0]) {
		t.Errorf("%v\n%s", err, out)
	}
}
