package integration

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/user"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/yarn"
)

// TestSmoke is what every cluster must pass, whatever its version, security and hosts.
func TestSmoke(t *testing.T) {
	if given(t) == nil && os.Getenv("GOMR_TEST_SHAPE") == "" {
		t.Skip("for other clusters than the usual ones")
	}
	smoke(t, Plain(t))
}

func smoke(t *testing.T, c *Cluster) {
	h, dir, data := c.HDFS(t, "dfs.blocksize=1m"), c.Scratch(t), randomBytes(1, 2*megabyte+5)
	check(t, h.WriteFile(t.Context(), dir+"/f", data, 0o644))
	if !bytes.Equal(must(h.ReadFile(t.Context(), dir+"/f"))(t), data) ||
		c.Java(t, "fs.FsShell", "-cat", dir+"/f").OK(t) != string(data) {
		t.Error("the file is not what was written")
	}
	testCountJob(t, c, dir, dir)
}

func set(properties ...string) string { return "SET=" + strings.Join(properties, " ") }

// Each of these tests starts a cluster of its own, and so tries several things on it.

func TestShapeFromTheManual(t *testing.T) {
	testenv.Long(t)
	if given(t) != nil {
		t.Skip("needs a cluster of its own")
	}
	testenv.Jars(t)
	testenv.Need(t, "krb5kdc", "kadmin.local", "kinit")
	stop() // it would hold the ports
	startBlock.run(t, &Cluster{Env: []string{"PORT=" + firstPort()}})
}

func TestShapeIntegrityAndShuffleTLS(t *testing.T) {
	testenv.Long(t)
	c := Start(t, "NODEMANAGERS=2", "KERBEROS=1", "PROTECTION=integrity", "TLS=1", set(
		"mapreduce.shuffle.ssl.enabled=true", "dfs.block.access.token.lifetime=1",
		"yarn.resourcemanager.am-rm-tokens.master-key-rolling-interval-secs=40",
		"yarn.am.liveness-monitor.expiry-interval-ms=10000",
		"hadoop.proxyuser."+currentUser(t)+".hosts=*", "hadoop.proxyuser."+currentUser(t)+".users=ann"))
	h, y, dir := c.HDFS(t), c.YARN(t), c.Scratch(t)
	check(t, h.WriteFile(t.Context(), dir+"/f", []byte("data"), 0o644))
	check(t, errors.Join(h.Chmod(t.Context(), dir, 0o777), h.Chmod(t.Context(), path.Dir(dir), 0o777))) // for ann
	f, opened := must(h.Open(t.Context(), dir+"/f"))(t), time.Now()
	defer f.Close()
	app := shellApplication(t, c, "until test -e "+c.Dir+"/rolled; do sleep 1; done", "exit 3")
	check(t, y.Submit(t.Context(), app))

	smoke(t, c)

	t.Run("proxy user", func(t *testing.T) {
		t.Setenv("HADOOP_PROXY_USER", "ann")
		check(t, c.HDFS(t).WriteFile(t.Context(), dir+"/anns", nil, 0o644))
		if owner := must(h.Stat(t.Context(), dir+"/anns"))(t).Owner(); owner != "ann" {
			t.Errorf("the owner is %s", owner)
		}
	})
	t.Run("expired block token", func(t *testing.T) {
		time.Sleep(time.Until(opened.Add(65 * time.Second)))
		if got := must(io.ReadAll(f))(t); string(got) != "data" {
			t.Errorf("read %q", got)
		}
	})
	t.Run("rolled master key", func(t *testing.T) {
		if log := must(os.ReadFile(c.Dir + "/logs/rm.log"))(t); !bytes.Contains(log,
			[]byte("AMRMTokenSecretManager: Activating next master key")) {
			t.Fatal("the key has not rolled")
		}
		c.Kill(t, "rm") // only a new connection shows which token the master holds
		c.Restart(t, "rm")
		check(t, os.WriteFile(c.Dir+"/rolled", nil, 0o644))
		if r := awaitEnd(t, y, app.ID); !strings.HasSuffix(r.Diagnostics, "[0 3]") {
			t.Errorf("report: %+v", r)
		}
	})
}

func currentUser(t *testing.T) string { return must(user.Current())(t).Username }

func TestShapeOldCiphersAndNoShuffleService(t *testing.T) {
	testenv.Long(t)
	smoke(t, Start(t, "NODEMANAGERS=2", "KERBEROS=1", set(
		"yarn.nodemanager.aux-services=", "dfs.encrypt.data.transfer=true", "dfs.encrypt.data.transfer.algorithm=rc4")))
}

func TestShapeWide(t *testing.T) {
	testenv.Long(t)
	const queue = "yarn.scheduler.capacity.root."
	c := Start(t, "DATANODES=5", "NODEMANAGERS=2", set(
		"yarn.acl.enable=true", "yarn.admin.acl="+currentUser(t), "yarn.cluster.max-application-priority=9",
		"yarn.node-labels.enabled=true",
		`yarn.node-labels.fs-store.root-dir=file://${hadoop.tmp.dir}/labels`,
		queue+"queues=default,etl", queue+"default.capacity=50", queue+"etl.capacity=50",
		queue+"acl_administer_queue="+currentUser(t),
		queue+"accessible-node-labels.big.capacity=100", queue+"etl.accessible-node-labels=big",
		queue+"etl.accessible-node-labels.big.capacity=100"))
	h, y := c.HDFS(t), c.YARN(t)

	t.Run("queue, priority, label and ACL", func(t *testing.T) {
		labelled := must(y.Nodes(t.Context()))(t)[1].ID
		java := c.toolbox(t)
		java.run(t, "yarn.client.cli.RMAdminCLI", "-addToClusterNodeLabels", "big").OK(t)
		java.run(t, "yarn.client.cli.RMAdminCLI", "-replaceLabelsOnNode", labelled.String()+"=big").OK(t)
		dir := c.Scratch(t)
		testCountJob(t, c, dir, dir, "-D", "mapreduce.job.queuename=etl", "-D", "mapreduce.job.priority=7", "-D",
			"mapreduce.job.tags="+path.Base(dir),
			"-D", "mapreduce.job.node-label-expression=big", "-D", "mapreduce.job.acl-view-job=ann")
		r := must(y.Applications(t.Context(), yarn.Filter{Tags: []string{path.Base(dir)}}))(t)[0]
		if !strings.HasSuffix(r.Queue, "etl") || r.Priority != 7 {
			t.Errorf("report: %+v", r)
		}
		for l, err := range y.Logs(t.Context(), r.ID, yarn.LogFilter{}) {
			check(t, err)
			if l.Node != labelled.String() {
				t.Errorf("%v ran on %s, not on %v", l.Container, l.Node, labelled)
			}
		}
		for name, allowed := range map[string]bool{"ann": true, "bob": false} {
			t.Setenv("HADOOP_USER_NAME", name)
			if seen := must(c.YARN(t).Report(t.Context(), r.ID))(t); (seen.TrackingURL != "N/A") != allowed {
				t.Errorf("%s sees %+v", name, seen)
			}
		}
	})

	t.Run("two DataNodes down", func(t *testing.T) {
		plain, coded, data := c.Scratch(t), striped(t, c, "RS-3-2-1024k"), randomBytes(2, 14*megabyte+3)
		testData(t, c, coded)
		var writers []*hdfs.Writer
		for i := range 8 {
			w := must(h.CreateFile(t.Context(), fmt.Sprint([]string{plain, coded}[i/7], "/open", i),
				hdfs.CreateOptions{BlockSize: 4 * megabyte}))(t)
			must(w.Write(data[:3*megabyte+1]))(t)
			if i < 7 {
				check(t, w.Flush()) // so that each lost node must be replaced
			}
			writers = append(writers, w)
		}
		check(t, h.WriteFile(t.Context(), coded+"/before", data, 0o644))
		c.Kill(t, "dn1")
		c.Kill(t, "dn4")
		names := []string{coded + "/before"}
		for _, w := range writers {
			must(w.Write(data[3*megabyte+1:]))(t)
			check(t, w.Close())
			names = append(names, w.Name())
		}
		for _, name := range names {
			readRandomly(t, h, rand.New(rand.NewPCG(5, 6)), name, data)
			if strings.HasPrefix(name, plain) {
				eventually(t, name+" had all its replicas", func() bool {
					return !slices.ContainsFunc(must(h.Blocks(t.Context(), name))(t), func(b hdfs.Block) bool {
						return len(b.Hosts) < 3
					})
				})
			}
		}
		if got := c.Java(t, "fs.FsShell", append([]string{"-cat"}, names...)...).OK(t); got != strings.Repeat(string(data),
			len(names)) {
			t.Error("Java did not read what was written")
		}
		c.Kill(t, "dn5")
		if _, err := h.ReadFile(t.Context(), coded+"/before"); err == nil || !strings.Contains(err.Error(), "parity") {
			t.Errorf("with three DataNodes down: %v", err)
		}
	})
}
