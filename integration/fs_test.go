package integration

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/hdfs"
)

// A shellRun is one side of a comparison: a shell, with folders of its own whose names are equally long.
type shellRun struct {
	remote, local string
	run           func(args ...string) Result
}

var (
	recent   = regexp.MustCompile(`20[2-9]\d-\d\d-\d\d \d\d:\d\d(:\d\d)?`)
	logLines = regexp.MustCompile(`(?m)^(\S+ \S+ (WARN|INFO|ERROR) .*|Moved: .*|\s+at .*|org\.apache\..*|java\..*)\n`)
)

func (s shellRun) do(uri, line string) string {
	args := strings.Fields(line)
	for i, arg := range args {
		args[i] = strings.NewReplacer("$H", s.remote, "$L", s.local, "$U", uri, "␣", " ").Replace(arg)
	}
	r := s.run(args...)
	if r.Code == 255 { // the usage that follows names the program
		r.Stderr, _, _ = strings.Cut(r.Stderr, "\n")
	}
	text := fmt.Sprintf("exit %d\n%s\n-- stderr\n%s", r.Code, r.Stdout, logLines.ReplaceAllString(r.Stderr, ""))
	return recent.ReplaceAllString(strings.NewReplacer(s.remote, "$H", s.local, "$L").Replace(text), "NOW")
}

// localTree describes every file under dir.
func localTree(t *testing.T, dir string) (tree string) {
	check(t, filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && (!strings.HasSuffix(name, ".crc") || strings.Contains(name, "withcrc")) {
			tree += fmt.Sprintf("%s %q\n", strings.TrimPrefix(name, dir), must(os.ReadFile(name))(t))
		}
		return err
	}))
	return tree
}

// compareShells runs each line of a script through "gomr fs" and Hadoop's FsShell.
// $H is an HDFS folder, $L a local one, $U the file system's URI and ␣ a space.
// A line that starts with "~" may word its errors differently.
func compareShells(t *testing.T, c *Cluster, remote, script string) {
	h, java, temp := c.HDFS(t), c.toolbox(t), t.TempDir()
	gomr := shellRun{remote + "/gomr", temp + "/gomr", func(args ...string) Result {
		cmd := c.Command(t, Build(t, "./cmd/gomr"), append([]string{"fs"}, args...)...)
		cmd.Stdin = strings.NewReader("from stdin\n")
		return Run(t, cmd)
	}}
	hadoop := shellRun{
		remote + "/java",
		temp + "/java",
		func(args ...string) Result { return java.run(t, "fs.FsShell", args...) },
	}
	files := map[string]string{
		"a": "alpha\n", "empty": "", "big": strings.Repeat("0123456789abcde\n", 2000),
		"tree/x": "x\n", "tree/y z": "yy\n", "tree/sub/é": "deep\n", "tree/sub/none": "", "tree/.hidden": "h",
	}
	for _, s := range []shellRun{gomr, hadoop} {
		check(t, h.MkdirAll(t.Context(), s.remote, 0o777))
		for name, text := range files {
			name = filepath.Join(s.local, name)
			check(t, os.MkdirAll(filepath.Dir(name), 0o755))
			check(t, os.WriteFile(name, []byte(text), 0o640))
			when := time.Date(2011, 1, 1+len(text)%20, 3, 4, 5, 0, time.UTC)
			check(t, os.Chtimes(name, when, when))
		}
	}
	for line := range strings.Lines(script) {
		line, loose := strings.CutPrefix(strings.TrimSpace(line), "~")
		if line == "" || line[0] == '#' {
			continue
		}
		got, want := gomr.do(h.URI(), line), hadoop.do(h.URI(), line)
		if loose {
			got, _, _ = strings.Cut(got, "-- stderr")
			want, _, _ = strings.Cut(want, "-- stderr")
		}
		if got != want {
			t.Errorf("%s\n==== gomr: %.1500s\n==== Hadoop: %.1500s", line, got, want)
		}
	}
	if got, want := localTree(t, gomr.local), localTree(t, hadoop.local); got != want {
		t.Errorf("local files:\n==== gomr\n%.3000s\n==== Hadoop\n%.3000s", got, want)
	}
}

// currentShell skips a comparison with an FsShell other than 3.4's, whose words differ here and there.
func currentShell(t *testing.T) {
	if strings.Contains(os.Getenv("GOMR_TEST_SHAPE"), "VERSION=") {
		t.Skip("gomr fs follows Hadoop 3.4")
	}
}

func TestFsShell(t *testing.T) {
	c := Plain(t)
	c.Own(t)
	currentShell(t)
	compareShells(t, c, c.Scratch(t), string(must(os.ReadFile("testdata/fs.txt"))(t)))
}

func TestFsShellStriped(t *testing.T) {
	c := Plain(t)
	currentShell(t)
	dir := striped(t, c, xorPolicy)
	check(t, c.HDFS(t, "dfs.blocksize=1m").WriteFile(t.Context(), dir+"/large", randomBytes(5, 5*megabyte+9), 0o644))
	compareShells(t, c, dir, `
		-put $L/big $L/a $H
		-ls -e $H
		-du $H
		-count -e $H $H/a
		-checksum $H/big $H/../large
		-D dfs.checksum.combine.mode=COMPOSITE_CRC -checksum $H/big $H/../large
		-setrep 2 $H
		-appendToFile -n $L/a $H/a
		-cat $H/a`)
}

func TestFsTrash(t *testing.T) {
	c := Plain(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	options := []string{"fs", "-D", "fs.trash.interval=10", "-D", "dfs.user.home.dir.prefix=" + dir}
	trash := dir + "/" + h.User() + "/.Trash/Current" + dir
	for _, text := range []string{"first", "second"} {
		check(t, h.WriteFile(t.Context(), dir+"/f", []byte(text), 0o644))
		if r := c.Gomr(t, append(options, "-rm", dir+"/f")...); r.OK(t) != "" ||
			!strings.Contains(r.Stderr, "to trash at: "+h.URI()+trash+"/f") {
			t.Errorf("%+v", r)
		}
	}
	// the trash has a file where this needs a folder
	check(t, h.WriteFile(t.Context(), dir+"/f/g", []byte("third"), 0o644))
	c.Gomr(t, append(options, "-rm", dir+"/f/g")...).OK(t)
	if got := c.Gomr(t, "fs", "-cat", trash+"/f*").Stdout + c.Gomr(t, "fs", "-cat",
		trash+"/f*/g").OK(t); got != "firstsecondthird" {
		t.Errorf("the trash holds %q", got)
	}
	if r := c.Gomr(t, append(options, "-rm", "-r", dir)...); r.Code != 1 ||
		!strings.Contains(r.Stderr, "contains the trash") {
		t.Errorf("removing the trash's parent: %+v", r)
	}
	if got := c.Gomr(t, append(options, "-rm", trash+"/f")...).OK(t); got != "Deleted "+trash+"/f\n" {
		t.Errorf("removing from the trash: %q", got)
	}
}

func TestFsInterruptedPut(t *testing.T) {
	c := Plain(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	cmd := c.Command(t, Build(t, "./cmd/gomr"), "fs", "-put", "-", dir+"/f")
	in := must(cmd.StdinPipe())(t)
	check(t, cmd.Start())
	must(in.Write(randomBytes(1, megabyte)))(t) // and the input stays open
	names := func() (names []string) {
		for _, info := range must(h.ReadDir(t.Context(), dir))(t) {
			names = append(names, info.Name())
		}
		return names
	}
	if got := names(); len(got) != 1 || got[0][0] != '.' || !strings.HasSuffix(got[0], "._COPYING_") {
		t.Errorf("while copying: %s", got)
	}
	check(t, cmd.Process.Signal(os.Interrupt))
	err := cmd.Wait()
	if cmd.ProcessState.ExitCode() != 130 || len(names()) > 0 {
		t.Errorf("after an interrupt: %v, leaving %v", err, names())
	}
}

func TestFsQuotaAndCompletion(t *testing.T) {
	c := Plain(t)
	c.Own(t)
	h, dir := c.HDFS(t), c.Scratch(t)
	check(t, h.WriteFile(t.Context(), dir+"/data/f", []byte("x"), 0o644))
	check(t, h.WriteFile(t.Context(), dir+"/date", nil, 0o644))
	if got := c.Gomr(t, "__complete", "fs", "-ls", dir+"/da").OK(t); got != dir+"/data/\n"+dir+"/date\n:6\n" {
		t.Errorf("completions: %q", got)
	}

	check(t, h.SetQuota(t.Context(), dir+"/data", hdfs.Quota{Names: 10, Space: megabyte}))
	args := []string{"-count", "-q", "-h", "-v", dir + "/data"}
	if got, want := c.Gomr(t, append([]string{"fs"}, args...)...).OK(t), c.Java(t, "fs.FsShell",
		args...).OK(t); got != want {
		t.Errorf("quotas:\n%s\nwant\n%s", got, want)
	}
	r := c.Gomr(t, "fs", "-put", "fs_test.go", dir+"/data")
	if entries := must(h.ReadDir(t.Context(), dir+"/data"))(t); r.Code != 1 || !strings.Contains(r.Stderr, "quota") ||
		len(entries) != 1 {
		t.Errorf("over the quota: %+v, leaving %d files", r, len(entries))
	}
}
