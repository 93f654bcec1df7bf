package integration

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/submit"
	"github.com/gomr-project/gomr/yarn"
)

func (c *Cluster) log(t *testing.T, daemon string) string {
	return string(must(os.ReadFile(c.Dir + "/logs/" + daemon + ".log"))(t))
}

// The job's five maps fill the cluster, and its five reducers would take over their
// workers and never end. YARN would wait an hour before it killed one. So the other
// queue's command runs only if the job lets the container go that YARN asks for.
func TestShapePreemptionNoticeIsHeeded(t *testing.T) {
	testenv.Long(t)
	c := strict(t, preemption+"max_wait_before_kill=3600000")
	s, y, served := c.newStream(t), c.YARN(t), t.TempDir()+"/served"
	check(t, c.HDFS(t).WriteFile(t.Context(), s.dir+"/in/4", []byte("w0\n"), 0o644))
	s.counts["w0"]++
	s.scripts["reducer"] = "until test -e " + served + "; do sleep 0.2; done\n" + s.scripts["reducer"]
	s.start("mapper", "mapreduce.job.maps=1", "mapreduce.job.reduces=5", "mapreduce.job.reduce.slowstart.completedmaps=1",
		"mapreduce.map.maxattempts=1", "mapreduce.reduce.maxattempts=1",
		"mapreduce.map.speculative=false", "mapreduce.reduce.speculative=false")
	s.await(5)

	client := &submit.Client{
		Conf:   c.Conf(t, "mapreduce.job.queuename=narrow", "gomr.launcher.memory.mb=1024"),
		Binary: Build(t, testJobs),
	}
	other := must(client.Start(t.Context(), submit.Command{Args: []string{"touch", served}}))(t)
	var wanted []string
	eventually(t, "the master had YARN's notice", func() bool {
		text, _ := logText(t, y, s.app().ID, yarn.LogFilter{Names: []string{"stderr"}})
		wanted = regexp.MustCompile(`the cluster wants (container_\w+) back`).FindStringSubmatch(text)
		return wanted != nil
	})
	if containers := s.app().Containers; containers != 6 {
		t.Errorf("with its maps still running, the job has %d containers of 6", containers)
	}
	s.open()
	eventually(t, "the other queue's command had run", func() bool {
		_, err := os.Stat(served)
		return err == nil
	})
	check(t, other.Wait(t.Context()))
	printed := s.finish()
	match(t, printed, `Launched map tasks=5\n`)
	match(t, printed, `Launched reduce tasks=5\n`)
	first := regexp.MustCompile(`(container_\w+) Container Transitioned from RUNNING to (\w+)`).
		FindStringSubmatch(c.log(t, "rm"))
	if first[1] != wanted[1] || first[2] == "KILLED" {
		t.Errorf("YARN asked for %s, and the first to end was %s, %s", wanted[1], first[1], first[2])
	}
}

// hosts returns a cluster whose NodeManagers each have a host name, as real ones do.
// The ResourceManager places containers and keeps its blacklist by those names.
func hosts(t *testing.T) *Cluster {
	testenv.Long(t)
	return Start(t, "NODEMANAGERS=3", "HOSTS=1")
}

// One node has room for them all.
func TestShapeReducersAreSpreadOverHosts(t *testing.T) {
	s := hosts(t).newStream(t)
	s.start("reducer", "mapreduce.job.reduces=6", "mapreduce.job.reduce.slowstart.completedmaps=1",
		"mapreduce.map.memory.mb=2048") // so that reducers need containers of their own
	// The job asks for two on each. YARN may give some to whichever node reports first.
	if nodes := s.await(6); len(nodes) != 3 {
		t.Errorf("the reducers are on %v", nodes)
	}
	s.finish()
}

func TestShapeSickNodeThatJoinsLateIsBlacklisted(t *testing.T) {
	c := hosts(t)
	c.hook(t, `[ $node != 4 ] || { echo "User alice not found" >&2; exit 255; }`)
	s := c.newStream(t)
	s.start("mapper", "mapreduce.job.maps=12", "mapreduce.map.memory.mb=4096")
	s.await(5) // and the rest wait for room
	c.Restart(t, "nm4")
	eventually(t, "the ResourceManager had the node on the job's blacklist", func() bool {
		return strings.Contains(c.log(t, "rm"), "blacklistAdditions: [127.0.0.5]")
	})
	match(t, s.finish(), `Launched map tasks=12\n`)
	c.control(t, "kill", "nm4")
}
