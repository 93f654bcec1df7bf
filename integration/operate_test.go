package integration

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/runner/staging"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/task"
)

func TestOperateCommands(t *testing.T) { testCommands(t, Plain(t)) }

func testCommands(t *testing.T, c *Cluster) {
	r := c.try(t, "wait", "r_000000_0$", "mapreduce.job.name=nightly \x1b[31m<b>", "mapreduce.job.tags=mine",
		"mapreduce.task.profile=true")
	r.at("r_000000_0")
	gomr := func(args ...string) string { return c.Gomr(t, args...).OK(t) }
	match(t, gomr("job", "list", "--tag", "mine"), r.ID()+` +running +\d+% .* nightly \x{fffd}\[31m<b>\n`)
	match(t, gomr("job", "status", r.app().String()), `State: +running\n.*\nMaps: +3 of 3 done`)
	match(t, gomr("job", "counters", r.ID()), `\tMap-Reduce Framework\n\t\tMap input records=60000\n`)
	match(t, gomr("job", "logs", r.ID()), `m_000000_0 succeeded`)
	match(t, gomr("cluster"), `(?s)NODE.*RUNNING.*root\.default +RUNNING +100%`)
	if h := c.HDFS(t); must(h.Stat(t.Context(), staging.Dir(c.Conf(t), h.User(), r.app())))(t).Mode().Perm() != 0o700 {
		t.Error("the staging folder is not private")
	}
	var follow strings.Builder
	following := c.Command(t, Build(t, "./cmd/gomr"), "job", "logs", "--follow", r.ID())
	following.Stdout = &follow
	check(t, following.Start())

	r.finish()
	match(t, c.Gomr(t, "job", "wait", r.ID()).Stderr, "completed successfully")
	var status struct{ State, ID string }
	var counters task.Counters
	check(t, json.Unmarshal([]byte(gomr("job", "status", "--json", r.ID())), &status))
	check(t, json.Unmarshal([]byte(gomr("job", "counters", "--json", r.ID())), &counters))
	if status.State != "succeeded" || status.ID != r.ID() || counters.Get(task.TaskGroup, "MAP_INPUT_RECORDS") != 60_000 {
		t.Errorf("got %+v and %v", status, counters)
	}
	match(t, gomr("job", "kill", r.ID()), "had already succeeded")
	check(t, following.Wait())
	match(t, follow.String(), `(?s)m_000000_0 succeeded.*`+r.ID()+" succeeded")
	match(t, gomr("job", "logs", "--json", r.ID()), `"file":"stderr".*gomr: starting attempt_`) // aggregated by now
	match(t, gomr("job", "logs", r.ID(), "--file", "attempt"+strings.TrimPrefix(r.ID(), "job")+"_m_000000_0.cpu.pprof"),
		`==> attempt_.*cpu.pprof of container_`)

	// Hadoop's own tools find it in the history server.
	match(t, c.Java(t, "mapred.JobClient", "-status", r.ID()).OK(t),
		`(?s)Number of maps: 3.*Job state: SUCCEEDED.*Map input records=60000`)
	match(t, fmt.Sprint(must(c.YARN(t).Counters(t.Context(), r.app()))(t)), `MAP_INPUT_RECORDS 60000 60000 0`)

	args := []string{"-Dgomr.detach=true"}
	r = c.newTrial(t)
	for _, s := range r.settings("wait", "m_000000_0$") {
		args = append(args, "-D"+s)
	}
	id := strings.TrimSpace(Run(t, c.Command(t, Build(t, testJobs), append(args, r.dir+"/in", r.dir+"/out")...)).OK(t))
	r.at("m_000000_0")
	match(t, gomr("job", "kill", id), id+" killed")
	if waited := c.Gomr(t, "job", "wait", id); waited.Code != 1 {
		t.Errorf("waiting for a killed job gave %+v", waited)
	}
	r.checkNoOutput()

	match(t, gomr("doctor"), `^(ok .*\n){8}ok +static binary .*\nok +a tiny job`)
	closed := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	closed.Close()
	for want, settings := range map[string][]string{
		`^FAIL +configuration .*not yarn.*HADOOP_CONF_DIR`: {"mapreduce.framework.name=local"},
		// too malformed to be asked about
		`ok +configuration.*FAIL +name lookup .*/etc/hosts`:   {"yarn.resourcemanager.hostname=no..name"},
		`ok +Kerberos.*FAIL +HDFS read .*NameNode is running`: {"fs.defaultFS=hdfs://" + closed.Addr().String()},
		`ok +HDFS read.*FAIL +HDFS write .*writable folder`: {
			"yarn.app.mapreduce.am.staging-dir=" + r.dir + "/prefix.txt",
		},
		`ok +HDFS write.*FAIL +YARN .*ResourceManager and a NodeManager`: {
			"yarn.resourcemanager.ha.enabled=false",
			"yarn.resourcemanager.address=" + closed.Addr().String(),
		},
		`ok +YARN.*FAIL +queue .*nowhere.*gomr cluster`:    {"mapreduce.job.queuename=nowhere"},
		`ok +queue.*FAIL +a tiny job .*asks for 999999 MB`: {"mapreduce.map.memory.mb=999999"},
	} {
		args := []string{"doctor"}
		for _, s := range settings {
			args = append(args, "-D", s)
		}
		sick := c.Gomr(t, args...)
		match(t, sick.Stdout, "(?s)"+want)
		if sick.Code != 1 {
			t.Errorf("with %v doctor exited with %d", settings, sick.Code)
		}
	}
}

func TestOperateAdvice(t *testing.T) { testAdvice(t, Plain(t)) }

func testAdvice(t *testing.T, c *Cluster) {
	dir := c.Scratch(t)
	h := c.HDFS(t)
	check(t, h.WriteFile(t.Context(), dir+"/hot", []byte(strings.Repeat("hot\t1\n", 1e6)), 0o644))
	check(t, h.WriteFile(t.Context(), dir+"/cold", []byte("cold\t1\n"), 0o644))
	args := []string{
		"-Dmapreduce.job.reduces=2",
		"-Dmapreduce.task.io.sort.mb=1",
		"-Dmapreduce.task.io.sort.factor=2",
		"-Dmapreduce.map.memory.mb=4096",
		"-Dmapreduce.map.skip.maxrecords=1",
	}
	for range 500 { // The same files are read again, which is quicker than making so many.
		args = append(args, dir+"/cold", dir+"/empty")
	}
	check(t, h.WriteFile(t.Context(), dir+"/empty", nil, 0o644))
	r := Run(t, c.Command(t, Build(t, testJobs), append(args, dir+"/hot", dir+"/out")...))
	r.OK(t)
	for _, want := range []string{
		`Warning: mapreduce.map.skip.maxrecords is set, and has no effect`,
		`Advice: reducer \d read (99|100)% of the records; its hottest keys are "hot" \(1000000\)`,
		`Advice: a map spilled \d+ times.*mapreduce.task.io.sort.mb \(1 in effect`,
		`Advice: the input is 1001 splits of 5.9 KB`,
		`Advice: no map used more than [\d.]+ MB of its 4096 MB. Lower mapreduce.map.memory.mb`,
	} {
		match(t, r.Stderr, want)
	}
}

func TestOperateJavaJob(t *testing.T) { testJavaJob(t, Plain(t)) }

// testJavaJob controls a job that Hadoop's own client has submitted, and that would run for days.
func testJavaJob(t *testing.T, c *Cluster) {
	gomr := func(args ...string) string { return c.Gomr(t, args...).OK(t) }
	tag := path.Base(c.Scratch(t))
	client := c.JavaCommand(t, "org.apache.hadoop.util.RunJar", ExamplesJar(t), "pi", uber, "-Dmapreduce.job.tags="+tag,
		"1", "1000000000000")
	check(t, client.Start())
	defer func() { _ = client.Wait() }() // it fails with its job
	var jobs []struct{ ID, State string }
	eventually(t, "the job ran", func() bool {
		check(t, json.Unmarshal([]byte(gomr("job", "list", "--json", "--tag", tag)), &jobs))
		return len(jobs) == 1 && jobs[0].State == "running"
	})
	id := jobs[0].ID
	match(t, gomr("job", "status", id), `Name: +QuasiMonteCarlo\n(?s:.*)State: +running`)
	match(t, gomr("job", "logs", id, "--file", "syslog"), `Created MRAppMaster`)
	match(t, gomr("job", "kill", id), id+" killed")
	if waited := c.Gomr(t, "job", "wait", "--json", id); waited.Code != 1 || !strings.Contains(waited.Stdout, `"killed"`) {
		t.Errorf("waiting for it gave %+v", waited)
	}
}

// testWaiting fills a cluster of two nodes: one with a task, the other with masters.
func testWaiting(t *testing.T, c *Cluster) {
	node := must(c.YARN(t).Nodes(t.Context()))(t)[0].Capacity.MemoryMB
	whole := fmt.Sprint("mapreduce.map.memory.mb=", node)
	// If it asked for a second container, YARN would reserve the other node for that.
	c.try(t, "wait", "m_000000_0$", whole, "mapreduce.job.running.map.limit=1").at("m_000000_0")
	for _, next := range [][2]string{
		{whole, fmt.Sprintf(`queue \S*default is full: a task needs %d MB`, node)},
		{
			fmt.Sprint("yarn.app.mapreduce.am.resource.mb=", node),
			`queue \S*default is full, or no node has room for the master|masters in queue \S*default have taken their share`,
		},
	} {
		r, want := c.try(t, "", "", next[0]), next[1]
		eventually(t, "it said "+want, func() bool { return regexp.MustCompile(want).MatchString(r.Status().Waiting) })
		match(t, c.Gomr(t, "job", "status", r.ID()).OK(t), `Waiting: .*(`+want+`)`)
		waiting := c.Command(t, Build(t, "./cmd/gomr"), "job", "wait", r.ID())
		lines := bufio.NewScanner(must(waiting.StderrPipe())(t))
		check(t, waiting.Start())
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Waiting:") {
		}
		match(t, lines.Text(), want)
		check(t, waiting.Process.Kill())
		_ = waiting.Wait() // it was killed
	}
}

// browse returns a page as headless Chromium has built it. With GOMR_TEST_SHOTS
// naming a folder, it also leaves a screenshot there.
func browse(t *testing.T, url, shot string) string {
	args := []string{"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--no-first-run",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--user-data-dir=" + t.TempDir(),
		"--window-size=1100,900", "--hide-scrollbars", "--dump-dom", url}
	if dir := os.Getenv("GOMR_TEST_SHOTS"); dir != "" {
		args = append(args, "--screenshot="+filepath.Join(dir, shot+".png"))
	}
	dom := Run(t, exec.CommandContext(t.Context(), "chromium", args...)).OK(t)
	if strings.Contains(dom, "<script") || strings.Contains(dom, "hunter2") {
		t.Errorf("the %s page has a script or a secret:\n%s", shot, dom)
	}
	return dom
}

func TestOperatePage(t *testing.T) {
	testenv.Need(t, "chromium")
	c := Plain(t)
	const script, escaped = "<script>alert(1)</script>", "&lt;script&gt;alert.1.&lt;/script&gt;"
	r := c.try(t, "wait", "r_000000_0$", "mapreduce.job.name="+script, "db.password=hunter2", "pin=hunter2",
		"mapreduce.job.redacted-properties=pin", "db.url=user:${db.password}@db")
	r.at("r_000000_0")
	eventually(t, "the status arrived", func() bool {
		return r.URL() != "" && r.Status().Counters["group "+script] != nil
	})
	dom := browse(t, r.URL(), "running")
	for _, want := range []string{
		"<h1>" + escaped,
		"waiting " + escaped,
		"counter " + escaped,
		`3 of 3 done`,
		`id="timeline"`,
		`id="skew"`,
		`db.password</code></td><td><code>&lt;redacted`,
		`href="http://localhost:\d+/node/containerlogs/container_`,
	} {
		match(t, dom, want)
	}

	// The master takes no caller that lacks the job's secret.
	addr := strings.Trim(strings.TrimPrefix(must(c.YARN(t).Report(t.Context(), r.app()))(t).MasterURL, "http://"), "/")
	if conn, err := protocol.Dial(t.Context(), addr, protocol.NewSecret(), protocol.Hello{}); err == nil {
		conn.Close()
		t.Error("a caller with another secret was let in")
	}
	r.finish()

	r = c.try(t, "error", "m_000000", "mapreduce.map.maxattempts=2")
	if _, err := r.Wait(t.Context()); err == nil || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
	report := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(report, []byte(c.Gomr(t, "job", "report", r.ID()).OK(t)), 0o644))
	match(t, browse(t, "file://"+report, "failed"),
		`(?s)id="failure".*bad record `+escaped+`.*last words `+escaped+`.*id="failures"`)
}

func TestOperateViewACL(t *testing.T) {
	c := Plain(t)
	// The proxy names an unauthenticated caller dr.who.
	for acl, want := range map[string]int{"ann,dr.who": http.StatusOK, "ann": http.StatusForbidden} {
		r := c.try(t, "wait", "m_000000_0$", "gomr.master.worker=true", "mapreduce.cluster.acls.enabled=true",
			"mapreduce.job.acl-view-job="+acl)
		r.at("m_000000_0")
		resp, err := http.Get(r.URL())
		check(t, err)
		body := must(io.ReadAll(resp.Body))(t)
		resp.Body.Close()
		if resp.StatusCode != want {
			t.Errorf("with the ACL %q: %s\n%.300s", acl, resp.Status, body)
		}
		r.finish()
	}
}

func TestOperateRetryFollowsTheFirstRun(t *testing.T) {
	c, file := Plain(t), filepath.Join(t.TempDir(), "result.json")
	r := c.newTrial(t)
	key := "gomr.run.key=Sales, " + r.dir
	r.start("wait", "m_000000_0$", key)
	r.at("m_000000_0")
	client, paths := c.client(t, key, "gomr.result.file="+file), gomr.Paths{In: []string{r.dir + "/in"}, Out: r.dir + "/x"}
	_, err := jobtest.Trouble.Start(t.Context(), client, paths)
	match(t, fmt.Sprint(err), r.ID()+" has this gomr.run.key")
	match(t, string(must(os.ReadFile(file))(t)), `"kind":"refused"`)

	paths.Out = r.dir + "/out"
	retry := must(jobtest.Trouble.Start(t.Context(), client, paths))(t)
	r.open()
	must(retry.Wait(t.Context()))(t)
	match(t, string(must(os.ReadFile(file))(t)), `"state":"succeeded","id":"`+r.ID()+`".*"MAP_INPUT_RECORDS".*/out"\]`)
}
