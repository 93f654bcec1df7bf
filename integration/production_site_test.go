package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/internal/runner/appspec"
	"github.com/gomr-project/gomr/security"
)

// markFinalOnNodes gives the nodes, and not the client, a final setting until the test ends.
func (c *Cluster) markFinalOnNodes(t *testing.T, key, value string) {
	c.hook(t, "export HADOOP_CONF_DIR="+filepath.Dir(finalFile(t, key, value)))
}

// finalFile returns a site's file that has one setting, which is final.
func finalFile(t *testing.T, key, value string) string {
	name := t.TempDir() + "/mapred-site.xml"
	site := fmt.Sprintf("<configuration><property><name>%s</name><value>%s</value><final>true</final></property>"+
		"</configuration>", key, value)
	check(t, os.WriteFile(name, []byte(site), 0o644))
	return name
}

func TestProductionLimits(t *testing.T) {
	c := production(t)
	s := c.newStream(t)
	count := func(t *testing.T, options ...string) string {
		r := c.Gomr(t, slices.Concat([]string{"streaming", "-Dmapreduce.map.maxattempts=1"}, spread, options,
			[]string{"-input", s.dir + "/in", "-output", s.dir + "/out", "-mapper", "cat"})...)
		if r.Code == 0 {
			t.Fatal("the job passed the limit")
		}
		return r.Stderr
	}
	for key, value := range map[string]string{
		"mapreduce.job.max.map":                          "3",
		"mapreduce.task.local-fs.write-limit.bytes":      "1000",
		"mapreduce.job.local-fs.single-disk-limit.bytes": "1000",
	} {
		t.Run(key, func(t *testing.T) {
			c.markFinalOnNodes(t, key, value)
			match(t, count(t, "-D", key+"=1000000000"), key+" allows")
		})
	}
	const cache = "mapreduce.job.cache.limit.max-resources"
	files := c.HDFS(t).URI() + s.dir + "/in/"
	match(t, count(t, "-D", cache+"=1", "-files", files+"0,"+files+"1"), cache)
}

// Each container's first disk has room for no map's output.
func TestProductionSpillsGoWhereThereIsRoom(t *testing.T) {
	c, small := production(t), t.TempDir()
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=4k", "tmpfs", small).CombinedOutput(); err != nil {
		t.Skipf("needs the right to mount a small file system: %s", out)
	}
	t.Cleanup(func() { Run(t, exec.Command("umount", "--lazy", small)).OK(t) })
	c.hook(t, "export LOCAL_DIRS="+small+",$LOCAL_DIRS")
	dir := c.Scratch(t)
	testCountJob(t, c, dir, dir, "-Dmapreduce.map.maxattempts=1", "-Dmapreduce.reduce.maxattempts=1")
}

// As under Oozie, the client has no ticket, and a file of tokens, some for services that gomr does not know.
func TestProductionLaunchersTokensReachTasks(t *testing.T) {
	c := production(t)
	s, y, given := c.newStream(t), c.YARN(t), new(security.Credentials)
	given.Add(must(c.HDFS(t).DelegationTokens(t.Context(), y.Renewer()))(t)...)
	given.Add(must(y.DelegationTokens(t.Context(), y.Renewer()))(t)...)
	given.Add(security.Token{
		Kind:       "HBASE_AUTH_TOKEN",
		Service:    "hbase",
		Identifier: []byte("id"),
		Password:   []byte("password"),
	})
	given.SetSecret("alias", []byte(marker))
	file := filepath.Join(t.TempDir(), "tokens")
	check(t, os.WriteFile(file, must(given.MarshalBinary())(t), 0o600))

	mapper := filepath.Join(t.TempDir(), "mapper")
	script := `cat >/dev/null; grep -aoE "HBASE_AUTH_TOKEN|` + marker + `" "$HADOOP_TOKEN_FILE_LOCATION"`
	check(t, os.WriteFile(mapper, []byte(script), 0o644))
	cmd := c.Command(t, Build(t, "./cmd/gomr"), "streaming", "-Dgomr.master.worker=false",
		"-input", s.dir+"/in/0", "-output", s.dir+"/out", "-mapper", "sh "+mapper)
	cmd.Env = append(cmd.Env, "KRB5CCNAME="+file+".none", "HADOOP_TOKEN_FILE_LOCATION="+file)
	Run(t, cmd).OK(t)
	match(t, c.Gomr(t, "fs", "-cat", s.dir+"/out/part*").OK(t), `(?s)HBASE_AUTH_TOKEN.*`+marker)
}

func TestProductionUntrustedShuffleService(t *testing.T) {
	c := production(t)
	c.hook(t, "export GODEBUG=tlsmaxrsasize=512") // Go then refuses the service's key
	s := c.newStream(t)
	s.start("mapper")
	match(t, s.finish(), appspec.KeptContainers+", since the shuffle service at .* could not be used over TLS")
}
