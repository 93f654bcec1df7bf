package integration

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/submit"
	"github.com/gomr-project/gomr/yarn"
)

// uber runs a Java job's tasks in its master, which saves CI half a minute.
const uber = "-Dmapreduce.job.ubertask.enable=true"

func TestJar(t *testing.T) { testJar(t, Plain(t)) }

func testJar(t *testing.T, c *Cluster) {
	h, dir, local := c.HDFS(t), c.input(t), t.TempDir()
	settings := filepath.Join(local, "my conf.xml")
	check(t,
		os.WriteFile(settings,
			[]byte(`<configuration><property><name>mapreduce.output.basename</name>`+
				`<value>words</value></property></configuration>`), 0o644))
	cmd := c.Command(t, Build(t, "./cmd/gomr"), "jar", ExamplesJar(t), "wordcount", uber, "-conf", settings,
		"-files", "testdata/fs.txt#shipped", "-libjars", ExamplesJar(t), "-D", "mapreduce.job.tags=java", dir+"/in",
		dir+"/java")
	cmd.Env = append(cmd.Env, "PATH=/nonexistent", "JAVA_HOME=")
	java := Run(t, cmd)
	java.OK(t)
	match(t, java.Stderr, `(?s)Running job: job_.*Map input records=60000`)

	apps := must(c.YARN(t).Applications(t.Context(), yarn.Filter{Tags: []string{"java"}}))(t)
	id := apps[len(apps)-1].ID.JobID()
	match(t, c.Gomr(t, "job", "status", id).OK(t), `Name: +word count\n(?s:.*)State: +succeeded`)
	match(t, c.Gomr(t, "job", "counters", id).OK(t), `Map input records=60000`)

	c.Gomr(t, "example", "wordcount", "-conf", settings, dir+"/in", dir+"/go").OK(t)
	c.Gomr(t, "diff", dir+"/java", dir+"/go").OK(t)
	data := must(h.ReadFile(t.Context(), dir+"/go/words-r-00000"))(t)
	data[len(data)/2] ^= 1
	check(t, h.WriteFile(t.Context(), dir+"/go/words-r-00000", data, 0o644))
	if r := c.Gomr(t, "diff", dir+"/java", dir+"/go"); r.Code != 1 {
		t.Errorf("one changed byte gave %+v", r)
	}
}

func TestJarExitCode(t *testing.T) {
	r := Plain(t).Gomr(t, "jar", ExamplesJar(t), "wordcount", "only-one")
	match(t, r.Stderr, "Usage: wordcount")
	if r.Code != 2 {
		t.Errorf("exit code %d, want the driver's 2", r.Code)
	}
}

func TestJarInterrupted(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	cmd := c.Command(t, Build(t, "./cmd/gomr"), "jar", ExamplesJar(t), "pi", "-Dmapreduce.job.tags=doomed", "2",
		"1000000000000")
	check(t, cmd.Start())
	eventually(t, "the job was submitted", func() bool {
		return len(must(c.YARN(t).Applications(t.Context(), yarn.Filter{
			Types:  []string{"MAPREDUCE"},
			Tags:   []string{"doomed"},
			States: []yarn.State{yarn.StateAccepted, yarn.StateRunning},
		}))(t)) > 0
	})
	check(t, cmd.Process.Signal(os.Interrupt))
	if cmd.Wait() == nil {
		t.Error("it exited with 0")
	}
	c.checkNothingLeft(t)
}

func TestJarAnyCommand(t *testing.T) {
	c := Plain(t)
	var stdout, stderr strings.Builder
	client := &submit.Client{
		Conf:   c.Conf(t, "mapreduce.job.cache.files="+c.input(t)+"/prefix.txt"),
		Binary: Build(t, testJobs),
		Stdout: &stdout,
		Stderr: &stderr,
	}
	const text = `$HOME "; {{x}} <LOG_DIR>`
	app := must(client.Start(t.Context(), submit.Command{
		Args: []string{"sh", "-c", `cat prefix.txt; echo "$0"; echo "$A" >&2; exit 7`, text},
		Env:  map[string]string{"A": text},
	}))(t)
	err := app.Wait(t.Context())
	if exit, ok := errors.AsType[*submit.ExitError](err); !ok || exit.Code != 7 ||
		stdout.String() != fmt.Sprintln("<"+text) || !strings.HasSuffix(stderr.String(), text+"\n") {
		t.Errorf("got %v, %q and %q", err, &stdout, &stderr)
	}
	c.checkNothingLeft(t)
}
