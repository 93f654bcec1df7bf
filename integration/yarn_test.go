package integration

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/security"
	"github.com/gomr-project/gomr/yarn"
)

// shellApplication returns an application that runs commands, which must need no quoting but spaces, one after another.
func shellApplication(t *testing.T, c *Cluster, commands ...string) *yarn.Application {
	t.Helper()
	ctx, h, y, dir := t.Context(), c.HDFS(t), c.YARN(t), c.Scratch(t)
	var xml bytes.Buffer
	check(t, c.Conf(t).WriteXML(&xml))
	files := map[string]yarn.File{}
	for name, data := range map[string][]byte{
		"conf.xml": xml.Bytes(),
		"master":   must(os.ReadFile(Build(t, "./integration/testdata/master")))(t),
	} {
		check(t, h.WriteFile(ctx, dir+"/"+name, data, 0o644))
		info := must(h.Stat(ctx, dir+"/"+name))(t)
		files[name] = yarn.File{URI: h.URI() + info.Path(), Size: info.Size(), ModTime: info.ModTime()}
	}
	credentials := new(security.Credentials)
	credentials.Add(must(h.DelegationTokens(ctx, y.Renewer()))(t)...)
	credentials.Add(must(y.DelegationTokens(ctx, y.Renewer()))(t)...)
	credentials.Add(must(y.HistoryTokens(ctx, y.Renewer()))(t)...) // the ResourceManager renews each, which checks it

	id, _, err := y.NewApplication(ctx)
	check(t, err)
	t.Cleanup(func() { _ = y.Kill(context.Background(), id, "the test has ended") })
	return &yarn.Application{
		ID: id, Name: t.Name(), Tags: []string{"Tag-" + id.String()}, MaxAttempts: 1, Resource: yarn.Resource{MemoryMB: 1024},
		Launch: yarn.Launch{
			Command: "./master '" + strings.Join(commands, "' '") + "' ><LOG_DIR>/stdout 2><LOG_DIR>/stderr",
			Files:   files, Credentials: credentials,
		},
	}
}

// eventually waits for a condition.
func eventually(t testing.TB, what string, ok func() bool) {
	t.Helper()
	for start := time.Now(); !ok(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func awaitEnd(t *testing.T, y *yarn.Client, id yarn.ApplicationID) (r yarn.Report) {
	t.Helper()
	eventually(t, "the application ended", func() bool {
		r = must(y.Report(t.Context(), id))(t)
		return r.State.Done()
	})
	return r
}

func awaitContainers(t *testing.T, y *yarn.Client, id yarn.ApplicationID, n int) (containers []yarn.Container) {
	t.Helper()
	eventually(t, "the containers ran", func() bool {
		r := must(y.Report(t.Context(), id))(t)
		if r.State.Done() {
			t.Fatalf("%s: %s", r.State, r.Diagnostics)
		}
		if r.State == yarn.StateRunning {
			containers = must(y.Containers(t.Context(), r.Attempt))(t)
		}
		return len(containers) >= n
	})
	return containers
}

func testApplication(t *testing.T, c *Cluster) {
	y := c.YARN(t)
	app := shellApplication(t, c, "echo one", "echo two >&2; exit 7")
	check(t, y.Submit(t.Context(), app))
	check(t, y.Submit(t.Context(), app)) // as after a lost reply

	r := awaitEnd(t, y, app.ID)
	if r.Outcome != yarn.Succeeded || r.Diagnostics != "[0 7]" || r.User != y.User() || r.Name != t.Name() ||
		r.Host != "N/A" {
		t.Fatalf("report: %+v", r)
	}
	tagged := must(y.Applications(t.Context(), yarn.Filter{Tags: app.Tags, States: []yarn.State{yarn.StateFinished}}))(t)
	if len(tagged) != 1 || tagged[0].ID != app.ID {
		t.Errorf("by tag: %+v", tagged)
	}
	attempts := must(y.Attempts(t.Context(), app.ID))(t)
	if len(attempts) != 1 || attempts[0].ID != r.Attempt || attempts[0].Master.Attempt != r.Attempt {
		t.Errorf("attempts: %+v", attempts)
	}
}

func TestYARNApplication(t *testing.T) { testApplication(t, Plain(t)) }

func TestYARNKill(t *testing.T) {
	c := Plain(t)
	y, app := c.YARN(t), shellApplication(t, c, "sleep 300")
	check(t, y.Submit(t.Context(), app))
	containers := awaitContainers(t, y, app.ID, 2)
	nodes := must(y.Nodes(t.Context()))(t)
	if !slices.ContainsFunc(nodes, func(n yarn.Node) bool {
		return n.ID == containers[1].Node && n.HTTPAddr == containers[1].HTTPAddr && n.Usable()
	}) {
		t.Errorf("%+v is on none of %+v", containers[1], nodes)
	}
	check(t, y.Kill(t.Context(), app.ID, "enough"))
	if r := must(y.Report(t.Context(), app.ID))(t); r.State != yarn.StateKilled ||
		!strings.Contains(r.Diagnostics, "enough") {
		t.Errorf("report: %+v", r)
	}
}

func TestYARNRefusals(t *testing.T) {
	c := Plain(t)
	y, app := c.YARN(t), shellApplication(t, c)
	if root := must(y.Queue(t.Context(), "root"))(t); len(root.Children) == 0 || root.Children[0].State != "RUNNING" {
		t.Errorf("queues: %+v", root)
	}
	if _, err := y.Queue(t.Context(), "nosuch"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("unknown queue: %v", err)
	}
	if _, err := y.Report(t.Context(), app.ID); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("unknown application: %v", err)
	}
	app.Queue = "nosuch"
	if err := y.Submit(t.Context(), app); err == nil || !strings.Contains(err.Error(), "nosuch") {
		t.Errorf("submit to an unknown queue: %v", err)
	}
}

func logText(t *testing.T, y *yarn.Client, id yarn.ApplicationID, f yarn.LogFilter) (string, error) {
	t.Helper()
	var texts []string
	for l, err := range y.Logs(t.Context(), id, f) {
		if err != nil {
			return "", err
		}
		if text := must(io.ReadAll(l))(t); len(text) > 0 {
			texts = append(texts, string(text))
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, "|"), nil
}

func testLogs(t *testing.T, c *Cluster) {
	y := c.YARN(t)
	app := shellApplication(t, c, "seq 100000", "echo early; sleep 6; seq 50000; printf late")
	numbers := func(n int) (s string) {
		var b strings.Builder
		for i := range n {
			fmt.Fprintln(&b, i+1)
		}
		return b.String()
	}
	check(t, y.Submit(t.Context(), app))
	stdout := yarn.LogFilter{Names: []string{"stdout"}}
	eventually(t, "the second container's log could be read", func() bool {
		text, _ := logText(t, y, app.ID, stdout)
		return text == "early\n|registered\n"
	})
	second := awaitContainers(t, y, app.ID, 2)[1].ID
	first := yarn.ContainerID{Attempt: second.Attempt, ID: second.ID&^(1<<40-1) | 2}
	if got := must(logText(t, y, app.ID,
		yarn.LogFilter{Container: first, Names: stdout.Names, Tail: 7}))(t); got != "100000\n" {
		t.Errorf("the tail of a container that has ended: %q", got)
	}

	want := "early\n" + numbers(50000) + "late"
	for _, when := range []string{"while it runs", "afterwards"} {
		var followed strings.Builder
		check(t, y.FollowLog(t.Context(), &followed, second, "stdout"))
		if followed.String() != want {
			t.Errorf("followed %s: %d bytes, want %d", when, followed.Len(), len(want))
		}
		if got := must(logText(t, y, app.ID, stdout))(t); got != numbers(100000)+"|"+want+"|registered\n" {
			t.Errorf("aggregated: %d bytes", len(got))
		}
	}
	if got := must(logText(t, y, app.ID,
		yarn.LogFilter{Container: second, Names: stdout.Names, Tail: 6}))(t); got != "0\nlate" {
		t.Errorf("aggregated tail: %q", got)
	}
	if _, err := logText(t, y, app.ID, yarn.LogFilter{Names: []string{"nosuch"}}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing log: %v", err)
	}
}

func TestYARNLogs(t *testing.T) { testLogs(t, Plain(t)) }

// testJavaCounters reads a Java job's counters while it runs and afterwards.
func testJavaCounters(t *testing.T, c *Cluster) {
	y, dir := c.YARN(t), c.Scratch(t)
	check(t, c.HDFS(t).WriteFile(t.Context(), dir+"/in", []byte("a b\nb\nc\n"), 0o644))
	tag := path.Base(dir)
	job := c.JavaCommand(t, "org.apache.hadoop.util.RunJar", ExamplesJar(t), "wordcount", "-Dmapreduce.job.tags="+tag,
		dir+"/in", dir+"/out")
	check(t, job.Start())
	defer func() { check(t, job.Wait()) }()

	var id yarn.ApplicationID
	mapInput := func() int64 {
		for _, n := range must(y.Counters(t.Context(), id))(t) {
			if n.Group == "org.apache.hadoop.mapreduce.TaskCounter" && n.Name == "MAP_INPUT_RECORDS" {
				return n.Total
			}
		}
		return 0
	}
	eventually(t, "the job was submitted", func() bool {
		for _, r := range must(y.Applications(t.Context(), yarn.Filter{Tags: []string{tag}}))(t) {
			id = r.ID
		}
		return id.ID != 0
	})
	eventually(t, "the map was counted", func() bool { return mapInput() == 3 })
	if r := awaitEnd(t, y, id); r.Outcome != yarn.Succeeded || mapInput() != 3 {
		t.Errorf("%s, with %d records in the history", r.Outcome, mapInput())
	}
}

func TestYARNJavaCounters(t *testing.T) { testJavaCounters(t, Plain(t)) }
