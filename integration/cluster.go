// Package integration tests gomr against Apache Hadoop's own daemons, which
// hadoop/cluster starts on this machine when a test first asks. One cluster runs
// at a time, so tests of one shape should be neighbours.
//
// The environment changes what the tests run on:
//
//	GOMR_TEST_PORT     the first of 200 ports to use (21000)
//	GOMR_TEST_SHAPE    more settings for each cluster, such as "VERSION=3.3.6"
//	GOMR_TEST_CLUSTER  the folder of a cluster that hadoop/cluster has started
//	HADOOP_CONF_DIR    any other cluster; only a scratch folder there is touched
//	GOMR_TEST_SCRATCH  where that folder goes (/tmp)
//	GOMR_TEST_JARS     a folder of Hadoop's jars, in place of fetching them
//
// On a cluster that was given, a test that needs what it lacks is skipped.
package integration

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// A Cluster is a running Hadoop cluster.
type Cluster struct {
	// Dir holds its conf, logs and data. It is empty for a cluster that
	// HADOOP_CONF_DIR names.
	Dir string
	// Env is what a client needs in its environment: HADOOP_CONF_DIR, and the Kerberos variables.
	Env []string

	shape string
	down  func()
}

// The shapes that tests share.
var (
	plain  = []string{"DATANODES=3", "NODEMANAGERS=2"}
	secure = []string{
		"DATANODES=3", "NODEMANAGERS=2", "KERBEROS=1", "PROTECTION=privacy", "HA=1", "KMS=1", "TLS=1", "FEDERATION=1",
		"SET=dfs.encrypt.data.transfer.cipher.suites=AES/CTR/NoPadding",
	}
)

var state struct {
	sync.Mutex
	temp    string
	running *Cluster
	broken  map[string]error // by shape: it is not tried twice
}

// Main runs a package's tests and then stops the cluster. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if state.temp, err = os.MkdirTemp("", "gomr-test-"); err == nil {
		err = os.Chmod(state.temp, 0o755)
	}
	if err != nil {
		panic(err)
	}
	state.broken = map[string]error{}
	raced := watchRaces(state.temp)
	code := m.Run()
	stop()
	if raced() {
		code = 1
	}
	if code == 0 {
		os.RemoveAll(state.temp)
	} else {
		fmt.Println("The logs of the clusters that were started are under", state.temp)
	}
	os.Exit(code)
}

// Plain returns the shared cluster: three DataNodes, two NodeManagers, a history server and no security.
func Plain(t testing.TB) *Cluster {
	t.Helper()
	if c := given(t); c != nil {
		return c
	}
	return Start(t, plain...)
}

// Secure returns the shared cluster with Kerberos, privacy, HTTPS, high availability,
// a KMS and a second nameservice, hdfs://second.
func Secure(t testing.TB) *Cluster {
	t.Helper()
	if c := given(t); c != nil && c.Kerberized(t) {
		return c
	}
	return Start(t, secure...)
}

// Start returns a cluster of a shape, in hadoop/cluster's settings, such as
// "MEMORY_CHECKS=pmem,vmem". It lasts until a test asks for another shape.
func Start(t testing.TB, settings ...string) *Cluster {
	t.Helper()
	if given(t) != nil {
		t.Skipf("needs a cluster of its own: %s", strings.Join(settings, " "))
	}
	testenv.Jars(t)
	settings = slices.Concat(strings.Fields(os.Getenv("GOMR_TEST_SHAPE")), settings)
	if slices.Contains(settings, "KERBEROS=1") {
		testenv.Need(t, "krb5kdc", "kadmin.local", "kinit")
	}
	if race { // the detector's own memory would not pass them
		settings = append(settings, "MEMORY_CHECKS=")
	}
	shape := strings.Join(settings, " ")

	state.Lock()
	defer state.Unlock()
	if state.temp == "" {
		t.Fatal("TestMain must call integration.Main")
	}
	if state.broken[shape] == nil && (state.running == nil || state.running.shape != shape) {
		stop()
		state.running, state.broken[shape] = up(settings)
	}
	if err := state.broken[shape]; err != nil {
		t.Fatal(err)
	}
	state.running.shape = shape
	return state.running.use(t)
}

// started is the environment before any test has changed it.
var started = map[string]string{
	"HADOOP_CONF_DIR": os.Getenv("HADOOP_CONF_DIR"),
	"KRB5_CONFIG":     os.Getenv("KRB5_CONFIG"),
	"KRB5CCNAME":      os.Getenv("KRB5CCNAME"),
}

// given returns the cluster that the environment names, if any.
func given(t testing.TB) *Cluster {
	t.Helper()
	testenv.Need(t) // -short
	if dir := os.Getenv("GOMR_TEST_CLUSTER"); dir != "" {
		c, err := load(dir)
		if err != nil {
			t.Fatal(err)
		}
		return c.use(t)
	}
	if dir := started["HADOOP_CONF_DIR"]; dir != "" {
		return &Cluster{Env: []string{"HADOOP_CONF_DIR=" + dir}}
	}
	return nil
}

// use puts the cluster's Kerberos variables in this process's environment, for the clients that a test makes.
func (c *Cluster) use(t testing.TB) *Cluster {
	t.Helper()
	for _, name := range []string{"KRB5_CONFIG", "KRB5CCNAME"} {
		if err := os.Setenv(name, cmp.Or(c.getenv(name), started[name])); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func (c *Cluster) getenv(name string) string {
	for _, entry := range c.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func script(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(testenv.Root(), "integration", "hadoop", "cluster"), args...)
}

func firstPort() string { return cmp.Or(os.Getenv("GOMR_TEST_PORT"), "21000") }

func up(settings []string) (*Cluster, error) {
	dir, err := os.MkdirTemp(state.temp, "cluster-")
	if err == nil {
		err = os.Chmod(dir, 0o755)
	}
	if err != nil {
		return nil, err
	}
	cmd := script("up", dir)
	cmd.Env = slices.Concat(os.Environ(), settings, []string{"PORT=" + firstPort()})
	if out, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("start a cluster with %v: %w\n%s", settings, err, out)
	}
	// A test binary that panics or times out runs no clean-up. Its end closes this pipe.
	reaper := exec.Command("sh", "-c", `trap '' INT; cat; exec "$0" down "$1"`, cmd.Path, dir)
	pipe, err := reaper.StdinPipe()
	if err == nil {
		err = reaper.Start()
	}
	if err != nil {
		return nil, err
	}
	c, err := load(dir)
	if err == nil {
		c.down = func() {
			pipe.Close()
			_ = reaper.Wait() // the next cluster will say if a port is still taken
			os.RemoveAll(filepath.Join(dir, "data"))
		}
	}
	return c, err
}

func load(dir string) (*Cluster, error) {
	text, err := os.ReadFile(filepath.Join(dir, "env"))
	c := &Cluster{Dir: dir}
	for line := range strings.Lines(string(text)) {
		if assignments, ok := strings.CutPrefix(line, "export "); ok {
			c.Env = append(c.Env, strings.Fields(strings.ReplaceAll(assignments, "'", ""))...)
		}
	}
	return c, err
}

func stop() {
	if state.running != nil {
		state.running.down()
		state.running = nil
	}
}

// control runs a command of hadoop/cluster that disturbs the daemons.
func (c *Cluster) control(t testing.TB, command, arg string) {
	t.Helper()
	c.Own(t)
	if out, err := script(command, c.Dir, arg).CombinedOutput(); err != nil {
		t.Fatalf("cluster %s %s: %v\n%s", command, arg, err, out)
	}
}

// Own skips a test that would disturb or administer somebody else's cluster.
func (c *Cluster) Own(t testing.TB) {
	t.Helper()
	if c.Dir == "" {
		t.Skip("needs control of the cluster")
	}
}

// Kill kills a daemon, such as "dn1" or "nm2", until Restart or the test's end.
// A NodeManager's containers die with it.
func (c *Cluster) Kill(t testing.TB, daemon string) {
	t.Helper()
	c.control(t, "kill", daemon)
	t.Cleanup(func() {
		if out, err := script("start", c.Dir, daemon).CombinedOutput(); err != nil &&
			!strings.Contains(string(out), "is running") {
			t.Errorf("cluster start %s: %v\n%s", daemon, err, out)
		}
	})
}

// Restart starts a daemon that was killed, or adds a DataNode or NodeManager.
func (c *Cluster) Restart(t testing.TB, daemon string) {
	t.Helper()
	c.control(t, "start", daemon)
}

// Active returns the name of the active daemon of "hdfs" or "yarn", such as "nn1".
func (c *Cluster) Active(t testing.TB, service string) string {
	t.Helper()
	c.Own(t)
	name, err := os.ReadFile(filepath.Join(c.Dir, "active-"+service))
	if err != nil {
		return map[string]string{"hdfs": "nn", "yarn": "rm"}[service]
	}
	return strings.TrimSpace(string(name))
}

// Failover makes the standby of "hdfs" or "yarn" active.
func (c *Cluster) Failover(t testing.TB, service string) {
	t.Helper()
	c.control(t, "failover", service)
}
