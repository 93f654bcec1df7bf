package integration

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A toolbox runs Hadoop's tools in one JVM, which saves seconds on each.
type toolbox struct {
	in  io.Writer
	out *bufio.Reader
}

var compileTools sync.Once

func (c *Cluster) toolbox(t *testing.T) *toolbox {
	t.Helper()
	classes := filepath.Join(state.temp, "classes")
	compileTools.Do(func() {
		Run(t,
			exec.Command("javac", "-proc:none", "--release", "8", "-nowarn", "-d", classes, "-cp", filepath.Join(jars(t), "*"),
				"testdata/java/Tools.java")).OK(t)
	})
	cmd := c.JavaCommand(t, "-Dfile.encoding=UTF-8", "-Dsun.jnu.encoding=UTF-8", "Tools")
	cmd.Env = append(cmd.Env, "EXTRA_CLASSPATH="+classes, "LC_ALL=C.UTF-8")
	in, out := must(cmd.StdinPipe())(t), must(cmd.StdoutPipe())(t)
	check(t, cmd.Start())
	t.Cleanup(func() {
		in.Close()
		_ = cmd.Wait() // the test's end has killed it
	})
	return &toolbox{in, bufio.NewReader(out)}
}

// run runs a class, named as for Cluster.Java. Its standard input is "from stdin\n".
func (b *toolbox) run(t *testing.T, class string, args ...string) Result {
	t.Helper()
	command := strings.Join(append([]string{class}, args...), "\t")
	must(fmt.Fprintln(b.in, command))(t)
	fields := strings.Split(strings.TrimSuffix(must(b.out.ReadString('\n'))(t), "\n"), "\t")
	decode := func(s string) string { return string(must(base64.StdEncoding.DecodeString(s))(t)) }
	return Result{command, decode(fields[1]), decode(fields[2]), must(strconv.Atoi(fields[0]))(t)}
}
