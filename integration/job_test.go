package integration

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

const testJobs = "./internal/testing/jobtest/testjobs"

// client is a service that names a separate job binary: this one may use cgo.
func (c *Cluster) client(t *testing.T, settings ...string) *gomr.Client {
	return &gomr.Client{Conf: c.Conf(t, settings...), Binary: Build(t, testJobs)}
}

func (c *Cluster) namespace(t *testing.T) *fsys.Namespace {
	ns := fsys.New(c.Conf(t))
	t.Cleanup(func() { ns.Close() })
	return ns
}

// input returns a scratch folder that holds jobtest's input.
func (c *Cluster) input(t *testing.T) string {
	dir := c.Scratch(t)
	check(t, jobtest.WriteInput(t.Context(), c.namespace(t), dir))
	return dir
}

func match(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("no %s in:\n%s", pattern, text)
	}
}

// checkNothingLeft checks that no job is running or staged.
func (c *Cluster) checkNothingLeft(t *testing.T) {
	t.Helper()
	if c.Dir == "" {
		return // others may be using the cluster
	}
	y := c.YARN(t)
	if apps := must(y.Applications(t.Context(),
		yarn.Filter{States: []yarn.State{yarn.StateAccepted, yarn.StateRunning}}))(t); len(apps) > 0 {
		t.Errorf("%s is still %s", apps[0].ID, apps[0].State)
	}
	ns := c.namespace(t)
	for _, app := range must(y.Applications(t.Context(), yarn.Filter{Tags: []string{staging.Tag}}))(t) {
		if _, err := ns.Stat(t.Context(), staging.Dir(c.Conf(t), app.User, app.ID)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s left its staging folder", app.ID)
		}
	}
}

func TestJobWordCountEqualsHadoops(t *testing.T) {
	c := Plain(t)
	h, ns, dir := c.HDFS(t), c.namespace(t), c.Scratch(t)
	rng := rand.New(rand.NewPCG(1, 1))
	for i, size := range []int{250_000, 0, 70_000} {
		var text []byte
		for len(text) < size {
			text = fmt.Appendf(text, "w%d%s",
				rng.IntN(1+rng.IntN(9000)), []string{" ", "é\t", "\n", "\r\n", "\xff "}[rng.IntN(5)])
		}
		w := must(h.CreateFile(t.Context(), fmt.Sprint(dir, "/in/", i), hdfs.CreateOptions{BlockSize: 100 * 1024}))(t)
		must(w.Write(text))(t)
		check(t, w.Close())
	}
	args := []string{"wordcount", "-D", "mapreduce.job.reduces=3", "-D", "gomr.master.worker=false", dir + "/in"}
	java := c.Java(t, "util.RunJar", slices.Concat([]string{ExamplesJar(t)}, args, []string{dir + "/java"})...)
	ours := c.Gomr(t, slices.Concat([]string{"example"}, args, []string{dir + "/go"})...)
	java.OK(t)
	ours.OK(t)
	got, want := must(jobtest.ReadAll(t.Context(), ns, dir+"/go"))(t), must(jobtest.ReadAll(t.Context(), ns,
		dir+"/java"))(t)
	if !maps.Equal(got, want) || len(want) != 4 {
		t.Errorf("the outputs differ: %v and Hadoop's %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
	for _, name := range []string{
		"Map input records", "Map output records", "Map output bytes", "Reduce input groups", "Reduce output records",
	} {
		line := regexp.MustCompile(`\t\t` + name + `=\d+\n`).FindString(java.Stderr + java.Stdout)
		if line == "" || !strings.Contains(ours.Stderr, line) {
			t.Errorf("Hadoop counted %q, and gomr:\n%s", line, ours.Stderr)
		}
	}

	classes := t.TempDir()
	Run(t,
		exec.Command("javac", "-proc:none", "--release", "8", "-d", classes, "-cp", filepath.Join(jars(t), "*"),
			"testdata/java/Splits.java")).OK(t)
	for _, setting := range []string{"maxsize=30000", "minsize=110000"} {
		setting = "mapreduce.input.fileinputformat.split." + setting
		cmd := c.JavaCommand(t, "Splits", "-D", setting, dir+"/i?/[02],"+dir+"/in")
		cmd.Env = append(cmd.Env, "EXTRA_CLASSPATH="+classes)
		var got strings.Builder
		for _, s := range must(format.Text{}.Splits(task.New(t.Context(), c.Conf(t, setting), ns),
			[]string{dir + "/i?/[02]", dir + "/in"}))(t) {
			fmt.Fprintln(&got, s, strings.Join(slices.Compact(slices.Sorted(slices.Values(s.Hosts))), ","))
		}
		if want := Run(t, cmd).OK(t); got.String() != want {
			t.Errorf("with %s the splits are\n%swant\n%s", setting, &got, want)
		}
	}
}

func TestJobTable(t *testing.T) {
	c := Plain(t)
	dir, localDir := c.input(t), t.TempDir()
	check(t, jobtest.WriteInput(t.Context(), fsys.New(nil), localDir))
	local := &gomr.Client{Conf: conf.New()}
	local.Conf.Set("mapreduce.job.reduces", "3")
	local.Conf.Set("gomr.local.in-process", "true")
	var g errgroup.Group
	g.SetLimit(2)
	for i, job := range jobtest.Cases {
		// Half of them run in containers of their own, some of those serving their own output.
		client := c.client(t, "mapreduce.job.reduces=3", "mapreduce.job.maps=1", fmt.Sprint("gomr.master.worker=", i%2 == 0),
			"gomr.shuffle="+[]string{"auto", "auto", "workers"}[i%3])
		g.Go(func() error {
			want, localErr := job.Run(t.Context(), local, localDir)
			if got, err := job.Run(t.Context(), client, dir); err != nil || localErr != nil || !maps.Equal(got, want) {
				t.Errorf("%s: the files differ between YARN and this machine; errors %v and %v", job.Name, err, localErr)
			}
			return nil
		})
	}
	check(t, g.Wait())
	c.checkNothingLeft(t)
}

func TestJobFollowsAFinalUmask(t *testing.T) {
	const umask = "fs.permissions.umask-mode"
	c := Plain(t)
	dir := c.input(t)
	r := c.Gomr(t, "example", "wordcount", "-conf", finalFile(t, umask, "027"), "-D", umask+"=000", dir+"/in", dir+"/out")
	r.OK(t)
	match(t, r.Stderr, umask+" is final on this cluster")
	match(t, c.Gomr(t, "fs", "-stat", "%a", dir+"/out", dir+"/out/*").OK(t), `^750\n(640\n)+$`)
}

func TestJobStreaming(t *testing.T) {
	c := Plain(t)
	dir, script := c.input(t), filepath.Join(t.TempDir(), "first letter.sh")
	check(t,
		fsys.New(nil).WriteFile(t.Context(), script, []byte("#!/bin/sh\necho reporter:counter:g,$A,1 >&2\ncut -c1\n")))
	r := c.Gomr(t, "streaming", "-D", "gomr.master.worker=false", "-D", "mapreduce.map.env=A=maps", "-files",
		script+"#first.sh",
		"-input", dir+"/names", "-output", dir+"/out", "-mapper", "first.sh", "-reducer", "cat")
	r.OK(t)
	match(t, r.Stderr, `\tg\n\t\tmaps=\d`)
	if got := string(must(c.HDFS(t).ReadFile(t.Context(), dir+"/out/part-00000"))(t)); got != "a\t\nb\t\nz\t\n" {
		t.Errorf("got %q", got)
	}
}

func TestJobEnvironmentIsEachTasks(t *testing.T) {
	c := Plain(t)
	dir := c.input(t)
	// One worker, the master's, runs the map and then the reducer.
	c.Gomr(t, "streaming", "-D", "gomr.master.worker=true", "-D", "mapred.child.env=BOTH=x", "-D",
		"mapreduce.map.env=MAPS=m,BOTH=$BOTH-m", "-D", "mapreduce.reduce.env.REDUCES=r",
		"-input", dir+"/prefix.txt", "-output", dir+"/out", "-mapper", `sh -c 'cat >/dev/null; echo $BOTH,$MAPS,$REDUCES'`,
		"-reducer", `sh -c 'cat; echo $BOTH,$MAPS,$REDUCES'`).OK(t)
	if got := string(must(c.HDFS(t).ReadFile(t.Context(), dir+"/out/part-00000"))(t)); got != "x-m,m,\t\nx,,r\t\n" {
		t.Errorf("got %q", got)
	}
}

func TestJobRefusals(t *testing.T) { testRefusals(t, Plain(t)) }

func testRefusals(t *testing.T, c *Cluster) {
	h, dir := c.HDFS(t), c.input(t)
	closed := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	closed.Close()
	for want, args := range map[string][]string{
		"input path does not exist: hdfs://.*/nothing":    {dir + "/nothing", dir + "/out"},
		"output directory hdfs://.*/names already exists": {dir + "/in", dir + "/names"},
		"ResourceManager.*" + closed.Addr().String(): {
			"-jt", closed.Addr().String(), "-Dyarn.resourcemanager.ha.enabled=false",
		},
		"NameNode.*" + closed.Addr().String():            {"-fs", "hdfs://" + closed.Addr().String()},
		"unknown queue: nowhere":                         {"-Dmapreduce.job.queuename=nowhere"},
		"mapreduce.reduce.memory.mb asks for 999999 MB":  {"-Dmapreduce.reduce.memory.mb=999999"},
		"cannot run on the cluster: it needs .* C lib":   {"-Dgomr.job.binary=/bin/sh"},
		"cannot run on the cluster: it is built for EM_": {"-Dgomr.cluster.arch=s390x", "-Dgomr.job.binary=/bin/sh"},
		"cannot run on the cluster: it is not a Linux":   {"-Dgomr.job.binary=" + script().Path},
		`(?s)its master failed.*port-range has "many".*logs: +gomr job logs`: {
			"-Dyarn.app.mapreduce.am.job.client.port-range=many",
			"-Dmapreduce.am.max-attempts=1",
		},
		`(?s)map 2 of 3 gave up.*panic: assignment.*file 1, record at byte \d+.*` +
			`jobtest\.trouble.*logs: +gomr job logs job_\S+ --container`: {
			"-Dtest.trouble=panic", "-Dtest.when=m_000000", "-Dmapreduce.map.maxattempts=2",
		},
	} {
		if strings.HasPrefix(args[0], "-") {
			args = append(args, dir+"/in", dir+"/out")
		}
		r := Run(t, c.Command(t, Build(t, testJobs), args...))
		match(t, r.Stderr, want)
		if lines := strings.Count(r.Stderr, "\n"); r.Code != 1 || lines > 25 {
			t.Errorf("%v: exit code %d and %d lines:\n%s", args, r.Code, lines, r.Stderr)
		}
		if _, err := h.Stat(t.Context(), dir+"/out"); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("%v left its output folder", args)
		}
		c.checkNothingLeft(t)
	}
}

func TestJobManySmallFiles(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	h, dir := c.HDFS(t, "dfs.replication=1"), c.Scratch(t)
	var g errgroup.Group
	g.SetLimit(16)
	for i := range 20_000 {
		g.Go(func() error {
			return h.WriteFile(t.Context(), fmt.Sprint(dir, "/in/", i), fmt.Appendf(nil, "k%d\t1\n", i%50), 0o644)
		})
	}
	check(t, g.Wait())
	const mostTasks = 4 * 16 // for each of the cluster's slots
	client, began := c.client(t, "mapreduce.map.speculative=false"), time.Now()
	run := must(jobtest.Trouble.Start(t.Context(), client, gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/out"}))(t)
	t.Log("listed, planned and submitted in", time.Since(began))
	result := must(run.Wait(t.Context()))(t)
	t.Log("done in", time.Since(began))
	if n, tasks := result.Counters.Get(task.TaskGroup, "MAP_INPUT_RECORDS"), result.Counters.Get(task.JobGroup,
		"TOTAL_LAUNCHED_MAPS"); n != 20_000 || tasks > mostTasks {
		t.Errorf("%d records in %d tasks", n, tasks)
	}
	match(t, strings.Join(result.Advice, "\n"), "20000 splits")
}
