package integration

import (
	"runtime"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func TestRunCommand(t *testing.T) {
	c := Plain(t)
	dir, counts := c.Scratch(t), map[string]int{}
	writeWords(t, c.HDFS(t), counts, dir+"/in")
	run := func(args ...string) Result {
		cmd := c.Command(t, Build(t, "./cmd/gomr"), append([]string{"run"}, args...)...)
		cmd.Dir = testenv.Root()
		return Run(t, cmd)
	}
	run("./cmd/gomr", "example", "wordcount", "-D", "gomr.cluster.arch="+runtime.GOARCH, dir+"/in", dir+"/out").OK(t)
	checkCounts(t, c, dir+"/out", counts)
	if r := run("cmd/gomr", "fs", "-nosuch"); r.Code != 255 {
		t.Errorf("the program's exit code became %d", r.Code)
	}
	if r := run("./hdfs"); r.Code != 1 || !strings.Contains(r.Stderr, "main package") {
		t.Errorf("a package that is no program: %+v", r)
	}
}
