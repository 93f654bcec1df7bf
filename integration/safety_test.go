package integration

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/task"
)

func TestHDFSSafeModeIsWaitedFor(t *testing.T) {
	c := Plain(t)
	c.Own(t)
	dir, tools := c.Scratch(t), c.toolbox(t)
	safeMode := func(verb string) { tools.run(t, "hdfs.tools.DFSAdmin", "-safemode", verb).OK(t) }
	begun := must(c.HDFS(t).Create(t.Context(), dir+"/begun"))(t)
	safeMode("enter")
	defer safeMode("leave")

	impatient := c.HDFS(t, "gomr.hdfs.failover.timeout=100ms")
	if err := impatient.MkdirAll(t.Context(), dir+"/d", 0o777); !errors.Is(err, syscall.EROFS) {
		t.Fatalf("past the timeout: %v", err)
	}
	waiting, done := make(chan string, 1), make(chan error, 2)
	ctx, h := rpc.WithNotices(t.Context(), func(text string) { waiting <- text }), c.HDFS(t)
	go func() { done <- h.WriteFile(ctx, dir+"/new", []byte("x"), 0o666) }()
	go func() {
		_, err := begun.Write([]byte("x"))
		done <- errors.Join(err, begun.Close())
	}()
	select {
	case <-waiting:
	case err := <-done:
		t.Fatalf("it did not wait: %v", err)
	}
	time.Sleep(time.Second)
	safeMode("leave")
	check(t, errors.Join(<-done, <-done))
}

func TestHDFSInputThatChanges(t *testing.T) {
	c := Plain(t)
	ctx, h, name, config := t.Context(), c.HDFS(t), c.Scratch(t)+"/in", c.Conf(t)
	ns := fsys.New(config)
	defer ns.Close()
	env := task.New(ctx, config, ns)
	check(t, h.WriteFile(ctx, name, []byte("old\n"), 0o666))
	splits := must(format.Text{}.Splits(env, []string{name}))(t)

	w := must(h.Append(ctx, name))(t)
	must(w.Write([]byte("more\n")))(t)
	check(t, w.Close())
	must(ft.ReadSplits(env, format.Text{}, splits...))(t)

	check(t, h.WriteFile(ctx, name, []byte("new\n"), 0o666))
	_, err := ft.ReadSplits(env, format.Text{}, splits...)
	ft.WantError(t, err, name, "was replaced")
}

func TestFsReplacingKeepsAccess(t *testing.T) {
	c := Plain(t)
	ctx, h, dir := t.Context(), c.HDFS(t), c.Scratch(t)
	for name, mode := range map[string]fs.FileMode{"new": 0o644, "private": 0o640, "shared": 0o600} {
		check(t, h.WriteFile(ctx, dir+"/"+name, []byte(name), mode))
	}
	c.Gomr(t, "fs", "-setfacl", "-m", "user:ann:rw-", dir+"/shared").OK(t)
	c.Gomr(t, "fs", "-setfacl", "-m", "default:user:eve:rwx", dir).OK(t)
	for _, name := range []string{dir + "/private", dir + "/shared"} {
		before := c.Gomr(t, "fs", "-getfacl", name).OK(t)
		c.Gomr(t, "fs", "-cp", "-f", dir+"/new", name).OK(t)
		if after := c.Gomr(t, "fs", "-getfacl", name).OK(t); after != before {
			t.Errorf("%s\nbecame\n%s", before, after)
		}
	}
}

func TestFsChecksumOfAFileWithNone(t *testing.T) {
	c := Plain(t)
	name := c.Scratch(t) + "/a"
	check(t, c.HDFS(t, "dfs.checksum.type=NULL").WriteFile(t.Context(), name, []byte("data"), 0o666))
	for _, mode := range []string{"MD5MD5CRC", "COMPOSITE_CRC"} {
		got := c.Gomr(t, "fs", "-Ddfs.checksum.combine.mode="+mode, "-checksum", name).OK(t)
		if strings.TrimSpace(got) != name+"\tNONE" {
			t.Errorf("%s: %q", mode, got)
		}
	}
}
