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
	"github.com/gomr-project/gomr/task"
)

type tableCopy = jobtest.TableCopy

// startMetastore starts a real one beside the cluster, and makes it the test's.
func startMetastore(t *testing.T, c *Cluster, version string) (uri string) {
	testenv.Need(t, "cc", "mvn")
	if c.Dir == "" {
		t.Skip("needs a cluster that the tests started")
	}
	dir := t.TempDir()
	t.Cleanup(func() { _ = metastoreScript(version, "down", dir).Run() }) // it may never have started
	t.Setenv("HIVE_CONF_DIR", filepath.Join(dir, "conf"))
	return strings.TrimSpace(Run(t, metastoreScript(version, "up", c.Dir, dir)).OK(t))
}

func metastoreScript(version string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(testenv.Root(), "integration", "hadoop", "metastore"), args...)
	cmd.Env = append(os.Environ(), "HIVE="+version, "HMS_PORT="+cmp.Or(os.Getenv("GOMR_TEST_METASTORE_PORT"), "29083"))
	return cmd
}

var hiveVersions = []string{"3.1.3", "4.0.1"}

func TestTablesAgainstSpark(t *testing.T) {
	testenv.Long(t)
	for _, version := range hiveVersions {
		t.Run(version, func(t *testing.T) { checkAgainstSpark(t, Plain(t), version) })
	}
}

// checkAgainstSpark reads each format as Spark wrote it, into a new table, and writes each for Spark to read.
func checkAgainstSpark(t *testing.T, c *Cluster, version string) {
	uri, signs, db := startMetastore(t, c, version), t.TempDir(), fmt.Sprint("db", time.Now().Unix())
	jars := func(kind string) string {
		return strings.TrimSpace(Run(t, metastoreScript(version, "jars", kind)).OK(t))
	}
	args, formats := []string{uri, db, signs, jars("json")}, []string{"p", "o", "t", "a"}
	if version == "3.1.3" {
		formats = append(formats, "json")
	} else {
		args = append(args, jars("client"))
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		t.Run("spark", func(t *testing.T) {
			testenv.Python(t, testenv.Spark, filepath.Join("testdata", "tables", "spark.py"), args...)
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
	for _, name := range formats {
		must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: db + "." + name, To: db + ".from_" + name}))(t)
		must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: db + ".p", To: db + ".to_" + name}))(t)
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
// The second job lasts longer than a token that nobody renews.
func checkByName(t *testing.T, c *Cluster, version string) {
	const renewal = 90 * time.Second                                   // a master must start within it
	t.Setenv("TOKEN_RENEWAL", fmt.Sprintf("%.0fs", renewal.Seconds())) // Hive takes one unit
	startMetastore(t, c, version)
	ns, dir := c.namespace(t), c.Scratch(t)
	for id, partition := range []string{"day=d1/h=0", "day=d1/h=1", "day=a%2Fb/h=0"} {
		line := fmt.Sprintf(`{"id":%d,"price":1.5,"at":"2024-02-29T00:00:00Z","tags":["x"]}`, id)
		check(t, ns.WriteFile(t.Context(), fsys.Join(dir, partition, "part"), []byte(line)))
	}
	client, name := c.client(t), fmt.Sprint("default.t", time.Now().Unix())
	must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: dir, To: name}))(t)
	second := tableCopy{From: dir, To: name, Mode: table.Append, Pause: renewal}
	if version == "3.1.3" { // it forgets each renewal: HIVE-22033
		second.Pause = 0
	}
	must(jobtest.CopyTable.Run(t.Context(), client, second))(t)
	must(jobtest.CopyTable.Run(t.Context(), client, tableCopy{From: dir, To: name, Mode: table.Replace, Early: true}))(t)
	const rest = `"price":1.50,"at":"2024-02-29T00:00:00Z","tags":["x"],"sizes":null`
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

func TestTablesWithKerberos(t *testing.T) {
	testenv.Long(t)
	proxy := "hadoop.proxyuser." + must(user.Current())(t).Username
	c := Start(t, "KERBEROS=1", "PROTECTION=privacy", "SET="+proxy+".hosts=localhost "+proxy+".groups=*")
	for _, version := range hiveVersions {
		t.Run(version, func(t *testing.T) { checkByName(t, c, version) })
	}
}

func TestTableOfTenThousandPartitions(t *testing.T) {
	testenv.Long(t)
	c := Plain(t)
	ns, dir := c.namespace(t), c.Scratch(t)
	check(t, ns.WriteFile(t.Context(), dir+"/in", []byte("one line\n")))
	client := c.client(t, "mapreduce.map.memory.mb=1024", "gomr.master.worker=false", "test.partitions=10000")
	result := must(jobtest.Scatter.Run(t.Context(), client, gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/t"}))(t)
	peak := result.Counters.Get(task.TaskGroup, "MAP_PHYSICAL_MEMORY_BYTES_MAX") >> 20
	t.Logf("the task's peak was %d MB", peak)
	if peak == 0 || peak > 1024 {
		t.Error("that is outside its container")
	}
	if files := must(ns.Glob(t.Context(), dir+"/t/part=*/*"))(t); len(files) != 10_000 {
		t.Errorf("there are %d files", len(files))
	}
	if got := c.Gomr(t, "table", "cat", dir+"/t", "--where", "part=9999").OK(t); strings.Count(got, "9999,") != 300 {
		t.Errorf("the last partition has\n%.500s", got)
	}
}

// TestTableMasterKilledInCommit replaces 300 rows in each partition by 600, and kills
// the master between two of its renames.
func TestTableMasterKilledInCommit(t *testing.T) {
	testenv.Long(t)
	const partitions = 200
	for heir, attempts := range map[string]string{"next master": "2", "client": "1", "next run": "1"} {
		t.Run(heir, func(t *testing.T) {
			c := Plain(t)
			r := &trial{t: t, c: c, ns: c.namespace(t), dir: c.Scratch(t)}
			c.Own(t)
			root := r.dir + "/t"
			start := func(count int, input string) *gomr.Run {
				check(t, r.ns.WriteFile(t.Context(), r.dir+"/in", []byte(input)))
				client := c.client(t, fmt.Sprint("test.partitions=", count), "mapreduce.am.max-attempts="+attempts)
				return must(jobtest.Scatter.Start(t.Context(), client, gomr.Paths{In: []string{r.dir + "/in"}, Out: root}))(t)
			}
			must(start(partitions, "one\n").Wait(t.Context()))(t)
			r.Run = start(partitions, "one\ntwo\n")
			for moved := 0; moved == 0; {
				if r.Status().State == gomr.Failed || r.Status().State == gomr.Succeeded {
					t.Fatal("the commit was not seen")
				}
				found, _ := r.ns.Glob(t.Context(), root+"/_gomr/job_*_1/old/0") // the folders move meanwhile
				moved = len(found)
			}
			master := r.masterPID()
			Run(t, exec.Command("sh", "-c", fmt.Sprint("kill -STOP ", master))).OK(t)
			match(t, c.Gomr(t, "table", "cat", root).Stderr, "is not complete: .*"+r.ID())
			if heir == "next run" {
				r.Close()
				kill(t, master)
				y := c.YARN(t)
				eventually(t, "the job ended", func() bool { return must(y.Report(t.Context(), r.app()))(t).State.Done() })
				match(t, c.Gomr(t, "table", "cat", root).Stderr, "is not complete")
				r.Run = start(1, "one\ntwo\n")
			} else {
				kill(t, master)
			}
			must(r.Wait(t.Context()))(t)
			if rows := strings.Count(c.Gomr(t, "table", "cat", root).OK(t), "\n"); rows != 600*partitions {
				t.Errorf("the table has %d rows", rows)
			}
			if left := must(r.ns.List(t.Context(), root+"/_gomr"))(t); len(left) > 0 {
				t.Errorf("%s is left", left[0].Path)
			}
		})
	}
}

func TestTablesOfTheNightlyJob(t *testing.T) {
	testenv.Long(t)
	c, local := Plain(t), t.TempDir()
	python := func(args ...string) string {
		return testenv.Python(t, testenv.Arrow, filepath.Join(testenv.Root(), "bench", "nightly.py"), args...)
	}
	python("generate", local+"/data", "100")
	dir := c.Scratch(t)
	c.Gomr(t, "fs", "-put", local+"/data", dir+"/data").OK(t)
	for _, day := range []string{"2026-03-01", "2026-03-02", "2026-03-01"} {
		python("duckdb", local+"/data", local+"/want", day)
		c.Gomr(t, "example", "nightly", dir+"/data", dir+"/got", day).OK(t)
	}
	c.Gomr(t, "fs", "-get", dir+"/got", local+"/got").OK(t)
	if got, want := python("print", local+"/got"), python("print", local+"/want"); got != want || got == "" {
		t.Errorf("the tables differ from DuckDB's:\n%.300s\n%.300s", got, want)
	}
	if kept := c.Gomr(t, "fs", "-cat", dir+"/got/sessions/_bad/*/*").OK(t); strings.Count(kept, "trunc") != 6 {
		t.Errorf("three runs kept\n%s", kept)
	}
}
