package integration

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/table"
)

type tableCopy = jobtest.TableCopy

// startMetastore starts a real one beside the cluster, and makes it the test's.
func startMetastore(t *testing.T, c *Cluster, version string) (uri string) {
	testenv.Need(t, "cc", "mvn")
	if c.Dir == "" {
		t.Skip("needs a cluster that the tests started")
	}
	dir, script := t.TempDir(), filepath.Join(testenv.Root(), "integration", "hadoop", "metastore")
	up := exec.Command(script, "up", c.Dir, dir)
	up.Env = append(os.Environ(), "HIVE="+version, "HMS_PORT="+cmp.Or(os.Getenv("GOMR_TEST_METASTORE_PORT"), "29083"))
	t.Cleanup(func() { _ = exec.Command(script, "down", dir).Run() }) // it may never have started
	t.Setenv("HIVE_CONF_DIR", filepath.Join(dir, "conf"))
	return strings.TrimSpace(Run(t, up).OK(t))
}

func TestTablesAgainstSpark(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	uri, signs, db := startMetastore(t, c, "3.1.3"), t.TempDir(), fmt.Sprint("db", time.Now().Unix())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		t.Run("spark", func(t *testing.T) {
			testenv.Python(t, testenv.Spark, filepath.Join("testdata", "tables", "spark.py"), uri, db, signs)
		})
	}()
	defer func() {
		_ = os.WriteFile(filepath.Join(signs, "written"), nil, 0o666) // or Spark waits until the test times out
		<-ended
	}()
	for _, err := os.Stat(signs + "/ready"); err != nil; _, err = os.Stat(signs + "/ready") {
		select {
		case <-ended:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
	client := c.client(t)
	for _, from := range []string{"p", "t", "a"} {
		must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: db + "." + from, To: db + ".from_" + from}))(t)
	}
	inPlace := tableCopy{From: db + ".o", To: db + ".o", Mode: table.Replace, Early: true}
	must(jobtest.CopyTable.Run(t.Context(), client, inPlace))(t)
	for want, p := range map[string]tableCopy{
		"it is a view":    {From: db + ".v", To: db + ".x"},
		"OpenCSVSerde":    {From: db + ".j", To: db + ".x"},
		"it is bucketed":  {From: db + ".p", To: db + ".b"},
		"has rows":        {From: db + ".p", To: db + ".from_p"},
		"has no database": {From: db + ".p", To: "none.x"},
	} {
		if _, err := jobtest.CopyTable.Run(t.Context(), client, p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// checkByName has the master create a table, add to it and replace a part of it.
func checkByName(t *testing.T, c *Cluster, version string) {
	startMetastore(t, c, version)
	ns, dir := c.namespace(t), c.Scratch(t)
	for id, partition := range []string{"day=d1/h=0", "day=d1/h=1", "day=a%2Fb/h=0"} {
		line := fmt.Sprintf(`{"id":%d,"price":1.5,"at":"2024-02-29T00:00:00Z","tags":["x"]}`, id)
		check(t, ns.WriteFile(t.Context(), fsys.Join(dir, partition, "part"), []byte(line)))
	}
	client, name := c.client(t), fmt.Sprint("default.t", time.Now().Unix())
	must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: dir, To: name}))(t)
	must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: dir, To: name, Mode: table.Append}))(t)
	must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: dir, To: name, Mode: table.Replace, Early: true}))(t)
	const rest = `"price":1.50,"at":"2024-02-29T00:00:00Z","tags":["x"]`
	other, early := `{"id":2,`+rest+`,"day":"a/b","h":0}`+"\n", `{"id":0,`+rest+`,"day":"d1","h":0}`+"\n"
	if got := c.Gomr(t, "table", "cat", name).OK(t); got != other+other+early {
		t.Errorf("the table has\n%s", got)
	}
	if got := c.Gomr(t, "table", "cat", name, "--where", "day=d1").OK(t); got != early {
		t.Errorf("the day has\n%s", got)
	}
	if got := c.Gomr(t, "table", "list").OK(t); got != name+"\n" {
		t.Errorf("the tables are %q", got)
	}
}

func TestTablesInHive4(t *testing.T) {
	testenv.Long(t)
	checkByName(t, Plain(t), "4.0.1")
}

func TestTablesWithKerberos(t *testing.T) {
	testenv.Long(t)
	proxy := "hadoop.proxyuser." + must(user.Current())(t).Username
	c := Start(t, "KERBEROS=1", "PROTECTION=privacy", "SET="+proxy+".hosts=localhost "+proxy+".groups=*")
	for _, version := range []string{"3.1.3", "4.0.1"} {
		t.Run(version, func(t *testing.T) { checkByName(t, c, version) })
	}
}

func TestTenThousandPartitions(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	ns, dir := c.namespace(t), c.Scratch(t)
	check(t, ns.WriteFile(t.Context(), dir+"/in", []byte("one line\n")))
	client := c.client(t, "mapreduce.map.memory.mb=1024")
	must(jobtest.Scatter.Run(t.Context(), client, gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/t"}))(t)
	if files := must(ns.Glob(t.Context(), dir+"/t/part=*/*"))(t); len(files) != 10_000 {
		t.Errorf("there are %d files", len(files))
	}
	if got := c.Gomr(t, "table", "cat", dir+"/t", "--where", "part=9999").OK(t); strings.Count(got, "9999,") != 300 {
		t.Errorf("the last partition has\n%.500s", got)
	}
}
