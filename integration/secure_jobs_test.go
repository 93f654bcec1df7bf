package integration

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/hdfs"
	"github.com/gomr-project/gomr/internal/testing/testenv"
	"github.com/gomr-project/gomr/yarn"
)

// spread has a job use containers, and a map task for each file.
var spread = []string{"-D", "gomr.master.worker=false", "-D", "gomr.map.task.bytes=1", "-D", "mapreduce.job.reduces=3"}

// writeWords makes four files in a folder, and adds their words to counts.
func writeWords(t *testing.T, h *hdfs.Client, counts map[string]int, dir string) {
	r := rand.New(rand.NewPCG(uint64(len(counts)), 0))
	for file := range 4 {
		var text strings.Builder
		for range 3000 {
			word := fmt.Sprint("w", r.IntN(500))
			counts[word]++
			text.WriteString(word + "\n")
		}
		check(t, h.WriteFile(t.Context(), fmt.Sprint(dir, "/", file), []byte(text.String()), 0o644))
	}
}

func checkCounts(t *testing.T, c *Cluster, out string, counts map[string]int, options ...string) {
	t.Helper()
	var want []string
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		want = append(want, fmt.Sprintf("%s\t%d\n", word, counts[word]))
	}
	text := c.Gomr(t,
		slices.Concat([]string{"fs"}, options, []string{"-cat", out + "/_SUCCESS", out + "/part-*"})...).OK(t)
	if got := slices.Sorted(strings.Lines(text)); !slices.Equal(got, want) {
		t.Errorf("%s has %d lines, which are not the %d counts: %.100q", out, len(got), len(want), text)
	}
}

// testCountJob counts words from one folder into another, with several maps and reducers.
func testCountJob(t *testing.T, c *Cluster, from, to string, options ...string) {
	t.Helper()
	counts := map[string]int{}
	writeWords(t, c.HDFS(t), counts, from+"/in")
	c.Gomr(t,
		slices.Concat([]string{"example", "wordcount"}, spread, options, []string{from + "/in", to + "/out"})...).OK(t)
	checkCounts(t, c, to+"/out", counts)
}

func TestSecureJobInZoneAndStripes(t *testing.T) {
	c := Secure(t)
	encrypted, coded := zone(t, c), striped(t, c, xorPolicy)
	testCountJob(t, c, encrypted, coded)
	testCountJob(t, c, coded, encrypted, "-D", "mapreduce.job.encrypted-intermediate-data=true")
}

func TestSecureJobAcrossNameservices(t *testing.T) {
	c := Secure(t)
	if !slices.Contains(c.Conf(t).Strings("dfs.nameservices"), "second") {
		t.Skip("needs hdfs://second")
	}
	dir, counts := c.Scratch(t), map[string]int{}
	second := must(hdfs.New(c.Conf(t), "second"))(t)
	defer second.Close()
	writeWords(t, c.HDFS(t), counts, dir+"/in")
	writeWords(t, second, counts, dir+"/in")
	job := append([]string{"example", "wordcount"}, spread...)

	c.Gomr(t, append(job, dir+"/in", second.URI()+dir+"/in", second.URI()+dir+"/out")...).OK(t)
	checkCounts(t, c, second.URI()+dir+"/out", counts)

	view := []string{
		"-D", "fs.defaultFS=viewfs://view",
		"-D", "fs.viewfs.mounttable.view.link./data/one=hdfs://gomr" + dir,
		"-D", "fs.viewfs.mounttable.view.link./data/two=hdfs://" + c.Conf(t).Get("dfs.namenode.rpc-address.second", "") + dir,
		"-D", "fs.viewfs.mounttable.view.linkFallback=hdfs://gomr/",
	}
	c.Gomr(t, slices.Concat(job, view, []string{"/data/*/in", "/data/one/out"})...).OK(t)
	checkCounts(t, c, dir+"/out", counts)
	args := append(view, "-ls", "-R", "-C", "/data/one", "/data/two")
	if got, want := c.Gomr(t, append([]string{"fs"}, args...)...).OK(t), c.Java(t, "fs.FsShell",
		args...).OK(t); got != want {
		t.Errorf("the mount table:\n%s\nwant\n%s", got, want)
	}
	if r := c.Gomr(t,
		slices.Concat([]string{"fs"}, view, []string{"-rm", "-r", "/data/two", "/data"})...); strings.Count(r.Stderr,
		"mount point") != 2 {
		t.Errorf("removing a mount point: %+v", r)
	}
}

// testJobThroughFailovers holds a job's maps while both the NameNode and the ResourceManager fail over.
func testJobThroughFailovers(t *testing.T, c *Cluster) {
	c.Own(t)
	y, dir, counts, gate := c.YARN(t), c.Scratch(t), map[string]int{}, t.TempDir()
	writeWords(t, c.HDFS(t), counts, dir+"/in")
	mapper := fmt.Sprintf(`sh -c "touch %s/started; until test -e %[1]s/open; do sleep 0.2; done; cat"`, gate)
	job := c.Command(t, Build(t, "./cmd/gomr"), slices.Concat([]string{"streaming"}, spread, []string{
		"-D", "mapreduce.job.tags=" + path.Base(dir), "-input", dir + "/in", "-output", dir + "/out",
		"-mapper", mapper, "-reducer", `awk "{n[$1]++} END {for (w in n) print w, n[w]}" OFS=\t`,
	})...)
	var output strings.Builder
	job.Stderr = &output
	check(t, job.Start())
	done := make(chan error, 1)
	go func() { done <- job.Wait() }()
	eventually(t, "a map started", func() bool {
		_, err := os.Stat(gate + "/started")
		return err == nil || len(done) > 0
	})

	c.Failover(t, "hdfs")
	c.Kill(t, c.Active(t, "yarn"))
	c.Failover(t, "yarn")
	check(t, os.WriteFile(gate+"/open", nil, 0o644))
	if err := <-done; err != nil {
		t.Fatalf("%v\n%s", err, output.String())
	}
	checkCounts(t, c, dir+"/out", counts)
	if r := must(y.Applications(t.Context(), yarn.Filter{Tags: []string{path.Base(dir)}}))(t); len(r) != 1 ||
		r[0].Attempt.ID != 1 {
		t.Errorf("the first master did not see it through: %+v", r)
	}
}

func TestSecureJobThroughFailovers(t *testing.T) { testJobThroughFailovers(t, Secure(t)) }

// NodeManagers gather an application's logs with the tokens that its containers have.
func TestSecureTokenForTheLogsFolder(t *testing.T) {
	testenv.Long(t)
	c := Secure(t)
	if !slices.Contains(c.Conf(t).Strings("dfs.nameservices"), "second") {
		t.Skip("needs hdfs://second")
	}
	s := c.newStream(t)
	mapper := filepath.Join(t.TempDir(), "mapper")
	script := fmt.Sprintf("cat >/dev/null; HADOOP_CONF_DIR=%s %s fs -ls -d hdfs://second/ 2>&1 || true",
		c.getenv("HADOOP_CONF_DIR"), Build(t, "./cmd/gomr"))
	check(t, os.WriteFile(mapper, []byte(script), 0o644))
	for out, folder := range map[string]string{"/here": "/tmp/logs", "/there": "hdfs://second/logs"} {
		c.Gomr(t, "streaming", "-Dyarn.nodemanager.remote-app-log-dir="+folder,
			"-input", s.dir+"/in/0", "-output", s.dir+out, "-mapper", "sh "+mapper).OK(t)
		listed := c.Gomr(t, "fs", "-cat", s.dir+out+"/part*").OK(t)
		if strings.HasPrefix(listed, "drwx") != (out == "/there") {
			t.Errorf("with logs in %s, a task got %s", folder, listed)
		}
	}
}
