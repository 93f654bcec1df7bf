//go:build unix

package fsshell

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/conf"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, text string, mode fs.FileMode) {
	t.Helper()
	check(t, os.WriteFile(name, []byte(text), mode))
	check(t, os.Chmod(name, mode))
}

func wantFile(t *testing.T, name, text string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(name)
	check(t, err)
	info, err := os.Stat(name)
	check(t, err)
	if string(data) != text || info.Mode() != mode {
		t.Errorf("%s is %v with %q, want %v with %q", name, info.Mode(), data, mode, text)
	}
}

// runLine returns all that a command prints, and its exit code.
func runLine(t *testing.T, line string, s Streams) (string, int) {
	var out strings.Builder
	s.Out, s.Err = &out, &out
	code := Run(t.Context(), conf.New(), strings.Fields(line), s)
	return out.String(), code
}

func TestReplacingKeepsTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "new", "new", 0o644)
	for _, line := range []string{"-cp -f new old", "-put -f -d new old", "-get -f new old", "-getmerge new old"} {
		for _, mode := range []fs.FileMode{0o600, 0o440, 0o750} {
			check(t, os.RemoveAll("old"))
			write(t, "old", "old", mode)
			runSteps(t, []step{{line, ""}})
			wantFile(t, "old", "new", mode)
		}
	}
}

func TestFailedCopyCostsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "old", "old", 0o600)
	write(t, "old._COPYING_", "sibling", 0o600)
	for _, line := range []string{"-put -f - old", "-put -f -d - old", "-put -d - new"} {
		broken := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("broken")))
		if out, code := runLine(t, line, Streams{In: broken}); code != 1 {
			t.Errorf("%s: exit %d, %s", line, code, out)
		}
	}
	wantFile(t, "old", "old", 0o600)
	wantFile(t, "old._COPYING_", "sibling", 0o600)
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("left %v", entries)
	}
}

func TestTwoCopiesDoNotMix(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "target", "old", 0o600)
	r, w := io.Pipe()
	slow := make(chan int)
	go func() {
		_, code := runLine(t, "-put -f - target", Streams{In: r})
		slow <- code
	}()
	_, err := io.WriteString(w, "AAAA") // This returns once that copy has its file open.
	check(t, err)
	runSteps(t, []step{{"-put -f - target", ""}})
	wantFile(t, "target", "in", 0o600)
	w.Close()
	if code := <-slow; code != 0 {
		t.Errorf("exit %d", code)
	}
	wantFile(t, "target", "AAAA", 0o600)
}

func TestLinksInATree(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, errors.Join(os.Mkdir("keep", 0o700), os.Mkdir("tree", 0o700)))
	write(t, "keep/f", "secret", 0o600)
	write(t, "tree/own", "own", 0o600)
	check(t,
		errors.Join(os.Symlink("../keep", "tree/dir"), os.Symlink("../keep/f", "tree/file"), os.Symlink("no", "tree/gone")))
	runSteps(t, []step{
		{"-chmod -R 777 tree", ""},
		{"-put tree copy", "put: `tree/gone': Is a link whose target is missing\n"},
		{"-cat tree/g*", "cat: `tree/gone': No such file or directory\n"},
	})
	wantFile(t, "keep/f", "secret", 0o600)
	wantFile(t, "tree/own", "own", 0o777)
}

func TestTextOfDamagedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	data, err := codec.Gzip.Compress(nil, []byte("sound\n"))
	check(t, err)
	gz := string(data)
	for name, text := range map[string]string{
		"cut.gz": gz[:11], "zeros.gz": gz + "\x00\x00\x00", "newline.gz": gz + "\r\n", "hole.gz": gz + "\x00" + gz,
		"plain": "plain\n",
	} {
		write(t, name, text, 0o600)
	}
	runSteps(t, []step{{"-text zeros.gz newline.gz", "sound\nsound\n"}})
	out, code := runLine(t, "-text cut.gz hole.gz plain", Streams{})
	if code != 1 || strings.Count(out, "text: ") != 2 || !strings.HasSuffix(out, "\nplain\n") {
		t.Errorf("exit %d, %q", code, out)
	}
}

func TestLocalChecksumsAreChecked(t *testing.T) {
	t.Chdir(t.TempDir())
	runSteps(t, []step{{"-put - a", ""}, {"-get -crc a b", ""}})
	write(t, "b", "on", 0o600)
	if out, code := runLine(t, "-cat b", Streams{}); code != 1 || !strings.Contains(out, ".b.crc") {
		t.Errorf("exit %d, %q", code, out)
	}
	runSteps(t, []step{{"-cat -ignoreCrc b", "on"}, {"-text -ignoreCrc b", "on"}})
}

func TestNamesReachNoTerminalRaw(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "a\x1b]0;title\x07\u009b\n"
	check(t, os.MkdirAll("d/"+name, 0o700))
	for _, line := range []string{
		"-ls d", "-ls -C d", "-lsr d", "-du d", "-count d/*", "-find d", "-stat %n d/*", "-getfacl -R d", "-cat d/*",
	} {
		if out, _ := runLine(t, line, Streams{OutTerminal: true}); !strings.Contains(out, "a?]0;title???") {
			t.Errorf("%s: %q", line, out)
		}
	}
	runSteps(t, []step{{"-ls -C d", "d/" + name + "\n"}})
}
