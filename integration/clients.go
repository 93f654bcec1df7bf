package integration

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/yarn"
)

// Conf returns the cluster's client configuration, with key=value settings on top.
func (c *Cluster) Conf(t testing.TB, settings ...string) *conf.Config {
	t.Helper()
	config, err := conf.Load(c.getenv("HADOOP_CONF_DIR"))
	if err == nil { // gomr would look for this file by the process's own environment
		err = config.AddFile(filepath.Join(c.getenv("HADOOP_CONF_DIR"), "ssl-client.xml"))
	}
	if config == nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	for _, s := range settings {
		key, value, _ := strings.Cut(s, "=")
		config.Set(key, value)
	}
	return config
}

// Kerberized reports whether the cluster requires Kerberos.
func (c *Cluster) Kerberized(t testing.TB) bool {
	t.Helper()
	return strings.EqualFold(c.Conf(t).Get("hadoop.security.authentication", ""), "kerberos")
}

// HDFS returns a client for the default file system, until the test's end.
func (c *Cluster) HDFS(t testing.TB, settings ...string) *hdfs.Client {
	t.Helper()
	client, err := hdfs.New(c.Conf(t, settings...), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// YARN returns a client for the ResourceManager, until the test's end.
func (c *Cluster) YARN(t testing.TB, settings ...string) *yarn.Client {
	t.Helper()
	client, err := yarn.NewClient(c.Conf(t, settings...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// Scratch makes an empty HDFS folder, which the test's end removes, and returns its absolute path.
func (c *Cluster) Scratch(t testing.TB) string {
	t.Helper()
	client := c.HDFS(t)
	dir := path.Join(cmp.Or(os.Getenv("GOMR_TEST_SCRATCH"), "/tmp"), "gomr-test-"+strings.ToLower(rand.Text()[:8]))
	if err := client.MkdirAll(t.Context(), dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := client.RemoveAll(context.Background(), dir); err != nil {
			t.Error(err)
		}
	})
	return dir
}

// A Result is what a command did.
type Result struct {
	Command        string
	Stdout, Stderr string
	Code           int
}

// OK fails the test unless the command succeeded, and returns its standard output.
func (r Result) OK(t testing.TB) string {
	t.Helper()
	if r.Code != 0 {
		t.Fatalf("%s: exit code %d\n%s%s", r.Command, r.Code, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

// Run runs a command to its end. Only a failure to start it fails the test.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return Result{cmd.String(), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Command returns a command with the cluster's environment, which the test's end kills.
func (c *Cluster) Command(t testing.TB, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = slices.Concat(os.Environ(), c.Env)
	return cmd
}

// Gomr runs the gomr command.
func (c *Cluster) Gomr(t testing.TB, args ...string) Result {
	t.Helper()
	return Run(t, c.Command(t, Build(t, "./cmd/gomr"), args...))
}

// JavaCommand returns a command that runs a Java class with Hadoop's jars and the
// cluster's configuration. JVM options may precede the class, and
// EXTRA_CLASSPATH in its environment adds classes.
func (c *Cluster) JavaCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	args = append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}, args...)
	if c.Dir != "" {
		return c.Command(t, script().Path, append([]string{"java", c.Dir}, args...)...)
	}
	classpath := []string{c.getenv("HADOOP_CONF_DIR"), filepath.Join(jars(t), "*")}
	if path := os.Getenv("KRB5_CONFIG"); path != "" {
		args = append([]string{"-Djava.security.krb5.conf=" + path}, args...)
	}
	run := `exec java -cp "$0:$EXTRA_CLASSPATH" "$@"`
	return c.Command(t, "sh", append([]string{"-c", run, strings.Join(classpath, ":")}, args...)...)
}

// Java runs a class whose name starts with org.apache.hadoop, given without that: "fs.FsShell".
func (c *Cluster) Java(t testing.TB, class string, args ...string) Result {
	t.Helper()
	return Run(t, c.JavaCommand(t, append([]string{"org.apache.hadoop." + class}, args...)...))
}

// ExamplesJar returns the path of Hadoop's example jobs, for "util.RunJar".
func ExamplesJar(t testing.TB) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(jars(t), "hadoop-mapreduce-examples-*.jar"))
	if len(found) == 0 {
		t.Fatal("Hadoop's examples jar was not fetched")
	}
	return found[0]
}

// jars returns the folder of Hadoop's jars for Java clients.
func jars(t testing.TB) string {
	t.Helper()
	if dir := os.Getenv("GOMR_TEST_JARS"); dir != "" {
		return dir
	}
	return testenv.Jars(t)
}

var builds sync.Map // of func() (string, error), by package

// Build builds a static binary of a package such as "./cmd/gomr", once, and returns its path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	build, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		binary := filepath.Join(state.temp, "bin", filepath.FromSlash(pkg), path.Base(pkg))
		cmd := exec.Command("go", "build", "-o", binary, pkg)
		cmd.Dir, cmd.Env = testenv.Root(), append(os.Environ(), "CGO_ENABLED=0")
		if race {
			cmd.Args, cmd.Env = slices.Insert(cmd.Args, 2, raceFlags...), os.Environ()
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("build %s: %w\n%s", pkg, err, out)
		}
		return binary, nil
	}))
	binary, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}
