package fakehadoop

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/security"
)

// User is who the test is to the fakes.
const User = "ann"

// A Cluster is both fakes, and their clients' configuration.
type Cluster struct {
	HDFS *NameNode
	YARN *ResourceManager
	Conf *conf.Config
}

// NewCluster starts a cluster with that many NodeManagers, and makes the process
// [User], with no tokens. So its test cannot be parallel.
func NewCluster(t testing.TB, nodes int) *Cluster {
	t.Setenv("HADOOP_USER_NAME", User)
	for _, name := range []string{"HADOOP_CONF_DIR", "HADOOP_TOKEN_FILE_LOCATION", "HADOOP_PROXY_USER", "CONTAINER_ID"} {
		t.Setenv(name, "")
	}
	c := &Cluster{HDFS: NewNameNode(t), YARN: NewResourceManager(t, nodes), Conf: conf.New()}
	c.Conf.Set("fs.defaultFS", "hdfs://"+c.HDFS.Addr)
	c.Conf.Set("mapreduce.framework.name", "yarn")
	c.Conf.Set("yarn.resourcemanager.address", c.YARN.Addr)
	c.Conf.Set("yarn.resourcemanager.scheduler.address", c.YARN.Addr)
	return c
}

// ContainerID returns the name of a container of the application's first attempt.
func ContainerID(n int64) string { return fmt.Sprintf("container_1700000000000_0001_01_%06d", n) }

// BeMaster gives the process the folder and the environment of a master's
// container on the first node. Its credentials also hold the tokens.
func (c *Cluster) BeMaster(t testing.TB, attempt int, tokens ...security.Token) {
	dir := t.TempDir()
	t.Chdir(dir)
	id := c.YARN.nodeID(0)
	for name, value := range map[string]string{
		"CONTAINER_ID": fmt.Sprintf("container_1700000000000_0001_%02d_000001", attempt),
		"NM_HOST":      id.GetHost(),
		"NM_PORT":      fmt.Sprint(id.GetPort()),
		"LOCAL_DIRS":   dir,
		"LOG_DIRS":     dir,
		"USER":         User,
	} {
		t.Setenv(name, value)
	}
	GiveTokens(t, append(tokens, security.Token{Kind: auth.KindMaster, Service: "master"})...)
}

// GiveTokens gives the process a file of tokens, as YARN or Oozie would.
func GiveTokens(t testing.TB, tokens ...security.Token) {
	var credentials security.Credentials
	credentials.Add(tokens...)
	data, err := credentials.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(t.TempDir(), "container_tokens")
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_TOKEN_FILE_LOCATION", name)
}

// Await waits for something to come true, and fails the test after a minute.
func Await(t testing.TB, what string, ok func() bool) {
	t.Helper()
	for start := time.Now(); !ok(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("waited a minute until %s", what)
		}
	}
}
