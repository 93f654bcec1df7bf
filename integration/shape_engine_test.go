package integration

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/web"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/submit"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/yarn"
)

const preemption = "yarn.resourcemanager.monitor.capacity.preemption."

// strict returns a cluster of 6 GB that checks memory and ACLs, pre-empts at once, and gives
// masters YARN's default share. Queue narrow has room for two small containers, and a rule
// puts jobs named "placed" there.
func strict(t *testing.T, overrides ...string) *Cluster {
	const queues = "yarn.scheduler.capacity.root."
	properties := []string{
		"yarn.scheduler.capacity.maximum-am-resource-percent=0.1", queues + "queues=default,narrow",
		"yarn.acl.enable=true", "yarn.admin.acl=" + currentUser(t), queues + "acl_administer_queue=" + currentUser(t),
		queues + "default.capacity=66", queues + "default.user-limit-factor=2", queues + "narrow.capacity=34",
		queues + "narrow.maximum-capacity=34",
		"yarn.scheduler.queue-placement-rules.app-name=placed:narrow",
		"yarn.resourcemanager.scheduler.monitor.enable=true", preemption + "monitoring_interval=500",
		preemption + "max_wait_before_kill=500",
		preemption + "total_preemption_per_round=1", preemption + "natural_termination_factor=1",
		preemption + "max_ignored_over_capacity=0",
	}
	return Start(t, "NODEMANAGERS=2", "NODE_MB=3072", "MEMORY_CHECKS=pmem,vmem", set(append(properties, overrides...)...))
}

func TestStrictPlacementRuleNamesTheQueue(t *testing.T) {
	c := strict(t)
	r := c.try(t, "", "", "mapreduce.job.name=placed", "gomr.master.worker=true")
	must(r.Wait(t.Context()))(t)
	eventually(t, "the job's history named the queue", func() bool {
		listing := c.Gomr(t, "fs", "-ls", "-R", "-C", "/tmp/hadoop-yarn/staging/history").Stdout
		return regexp.MustCompile(r.ID() + `-.*narrow-\d+\.jhist`).MatchString(listing)
	})
}

func TestStrictDefaultsPassMemoryChecks(t *testing.T) {
	needMemoryChecks(t)
	c := strict(t)
	shared := c.try(t, "wait", "m_000000_0$", "gomr.master.worker=true")
	shared.at("m_000000_0")
	apart := c.try(t, "wait", "m_000000_0$", "mapreduce.job.queuename=narrow")
	apart.at("m_000000_0")
	time.Sleep(15 * time.Second) // the checks run every three
	shared.open()
	must(shared.Wait(t.Context()))(t)
	for _, r := range []*trial{apart, shared} {
		wantJobCounter(t, r.finish(), "TOTAL_LAUNCHED_MAPS", 3, 3)
	}
}

func TestStrictTaskOutgrowsContainer(t *testing.T) {
	needMemoryChecks(t)
	_, err := strict(t).try(t, "hog", "m_000000", "mapreduce.map.maxattempts=1").Wait(t.Context())
	match(t, fmt.Sprint(err), `(?s)beyond .*memory limit.*outgrew its 1024 MB: raise mapreduce.map.memory.mb`)
}

func TestStrictOneContainerAndLostOutput(t *testing.T) {
	r := strict(t).try(t, "wait", "r_000000_0$", "mapreduce.job.queuename=narrow")
	r.at("r_000000_0")
	// The second reducer has to give its only container back to a map.
	check(t, os.Remove(r.mapOutputs(3)[0]))
	wantJobCounter(t, r.finish(), "TOTAL_LAUNCHED_MAPS", 4, 4)
}

func TestStrictWaitingSaysWhy(t *testing.T) {
	c := strict(t)
	big := c.try(t, "", "", "mapreduce.job.queuename=narrow", "mapreduce.map.memory.mb=2048")
	eventually(t, "the first said why", func() bool {
		return strings.Contains(big.Status().Waiting, "narrow is full")
	})
	next := c.try(t, "", "", "mapreduce.job.queuename=narrow")
	eventually(t, "the second said why", func() bool {
		return strings.Contains(next.Status().Waiting, "maximum-am-resource-percent")
	})
	check(t, next.Kill(t.Context()))
	check(t, big.Kill(t.Context()))
	next.checkNoOutput()
}

func TestStrictRefusedKill(t *testing.T) {
	c := strict(t)
	r := c.try(t, "wait", "m_000000_0$", "mapreduce.job.acl-view-job=*")
	r.at("m_000000_0")
	cmd := c.Command(t, Build(t, "./cmd/gomr"), "job", "kill", r.ID())
	cmd.Env = append(cmd.Env, "HADOOP_USER_NAME=bob")
	refused := Run(t, cmd)
	match(t, refused.Stderr, `(?s)may still be running.*bob cannot perform operation MODIFY_APP`)
	if refused.Code != 1 || refused.Stdout != "" {
		t.Errorf("got %+v", refused)
	}
	r.finish()
}

func TestStrictPreemption(t *testing.T) {
	testenv.Long(t)
	c := strict(t)
	r := c.try(t, "wait", "m_.*_0$", "mapreduce.input.fileinputformat.split.maxsize=150000", "gomr.map.task.bytes=1")
	eventually(t, "the job filled the cluster", func() bool { return r.Status().Maps.Running == 5 })
	client := &submit.Client{
		Conf:   c.Conf(t, "mapreduce.job.queuename=narrow", "gomr.launcher.memory.mb=1024"),
		Binary: Build(t, testJobs),
	}
	check(t, must(client.Start(t.Context(), submit.Command{Args: []string{"true"}}))(t).Wait(t.Context()))
	result := r.finish("mapreduce.input.fileinputformat.split.maxsize=150000", "gomr.map.task.bytes=1")
	wantJobCounter(t, result, "NUM_KILLED_MAPS", 1, 5)
	wantJobCounter(t, result, "NUM_FAILED_MAPS", 0, 0)
	eventually(t, "the master's log showed YARN's notice", func() bool {
		text, _ := logText(t, c.YARN(t), r.app(), yarn.LogFilter{Names: []string{"stderr"}})
		return strings.Contains(text, "the cluster wants container_")
	})
}

func TestStrictLauncherBlocksItsJob(t *testing.T) {
	c := strict(t)
	dir := c.input(t)
	args := []string{
		ExamplesJar(t), "wordcount", uber, "-Dyarn.app.mapreduce.am.resource.mb=3072", dir + "/in", dir + "/out",
	}
	match(t, c.Gomr(t, append([]string{"jar"}, args...)...).Stderr,
		`(?s)blocks its own job.*maximum-am-resource-percent.*--launcher-queue`)
	c.checkNothingLeft(t)
	c.Gomr(t, append([]string{"jar", "--launcher-queue", "narrow"}, args...)...).OK(t)
}

func TestStrictLargeLoads(t *testing.T) {
	needMemoryChecks(t)
	testenv.Long(t)
	c := strict(t)
	for name, l := range map[string]struct {
		jobtest.Load
		reducers int
	}{
		"5 GB":          {jobtest.Load{Records: 50e6, Keys: 50e6, ValueSize: 92}, 2},
		"one key":       {jobtest.Load{Records: 200e6, Keys: 1}, 1},
		"distinct keys": {jobtest.Load{Records: 50e6, Keys: 50e6, Fold: true}, 2},
		"50 MB records": {jobtest.Load{Records: 40, Keys: 10, ValueSize: 50 << 20}, 1},
		"2000 reducers": {jobtest.Load{Records: 10e6, Keys: 10e6}, 2000},
	} {
		t.Run(name, func(t *testing.T) {
			l.Out = c.Scratch(t) + "/out"
			client := c.client(t, fmt.Sprint("mapreduce.job.reduces=", l.reducers), "gomr.master.worker=false",
				"mapreduce.map.maxattempts=1", "mapreduce.reduce.maxattempts=1")
			result := must(jobtest.Large.Run(t.Context(), client, l.Load))(t)
			if got := result.Counters["large"]; got["keys"] != l.Keys || got["values"] != l.Records {
				t.Errorf("got %v", got)
			}
			peak := func(kind string) int64 {
				return result.Counters.Get(task.TaskGroup, kind+"_PHYSICAL_MEMORY_BYTES_MAX") >> 20
			}
			t.Logf("%v; a map's peak was %d MB and a reducer's %d MB", result.Elapsed, peak("MAP"), peak("REDUCE"))
		})
	}
}

// The proxy, which speaks HTTPS and SPNEGO, names the job's owner to the master. It
// cannot run on the secure cluster, whose two ResourceManagers share a host.
func TestShapePageThroughSecureProxy(t *testing.T) {
	testenv.Long(t)
	c := Start(t, "KERBEROS=1", "TLS=1")
	r := c.try(t, "wait", "m_000000_0$", "gomr.master.worker=true", "mapreduce.cluster.acls.enabled=true")
	r.at("m_000000_0")
	eventually(t, "the job had a page", func() bool { return r.URL() != "" })
	body := must(web.New(c.Conf(t), must(auth.Current(c.Conf(t)))(t)).Open(t.Context(),
		web.Request{URL: r.URL(), Accept: "text/html"}))(t)
	defer body.Close()
	match(t, string(must(io.ReadAll(body))(t)), `<h1>trouble</h1><span class="state running">`)
	r.finish()
}

func needMemoryChecks(t *testing.T) {
	t.Helper()
	if race {
		t.Skip("memory is not checked under the race detector")
	}
}
