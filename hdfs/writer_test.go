package hdfs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/testing/fakehadoop"
)

func TestSlowReportsAreWaitedFor(t *testing.T) {
	c := fakehadoop.NewCluster(t, 0)
	h, err := hdfs.New(c.Conf, "")
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	for range 3 {
		c.HDFS.Reply("complete", new(pb.DoneReply))
	}
	for _, name := range []string{"/a", "/b"} {
		start := time.Now()
		if err := h.WriteFile(t.Context(), name, []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
		if took := time.Since(start); took < 300*time.Millisecond {
			t.Errorf("%s was closed after only %v", name, took)
		}
		if got, err := h.ReadFile(t.Context(), name); string(got) != name {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
	if n := c.HDFS.Calls("complete"); n != 5 {
		t.Errorf("%d calls, want 4 and 1", n)
	}
}

func TestRoutersShareClients(t *testing.T) {
	c := fakehadoop.NewCluster(t, 0)
	routers := []*fakehadoop.NameNode{c.HDFS, fakehadoop.NewNameNode(t)}
	c.Conf.Set("dfs.ha.namenodes.fed", "r0,r1")
	for i, r := range routers {
		c.Conf.Set(fmt.Sprint("dfs.namenode.rpc-address.fed.r", i), r.Addr)
	}
	for _, random := range []bool{false, true} {
		c.Conf.Set("dfs.client.failover.random.order.fed", fmt.Sprint(random))
		for range 40 {
			h, err := hdfs.New(c.Conf, "fed")
			if err != nil {
				t.Fatal(err)
			}
			if _, err := h.Stat(t.Context(), "/"); err != nil {
				t.Fatal(err)
			}
			h.Close()
		}
		if n := routers[1].Calls("getFileInfo"); n > 0 != random || n == 40 {
			t.Errorf("with random order %v, the second had %d of 40 clients", random, n)
		}
	}
}
