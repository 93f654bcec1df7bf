package plan

import (
	"archive/zip"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func TestWarnings(t *testing.T) {
	t.Setenv("HADOOP_CONF_DIR", t.TempDir())
	if got := Warnings(conf.New()); len(got) != 1 || !strings.Contains(got[0], "has no core-site.xml") {
		t.Errorf("with an empty HADOOP_CONF_DIR: %q", got)
	}
	t.Setenv("HADOOP_CONF_DIR", "")
	for setting, want := range map[string]string{
		"mapreduce.job.reduce=2":                                          "did you mean mapreduce.job.reduces?",
		"mapreduce.job.reducers=2":                                        "did you mean mapreduce.job.reduces?",
		"mapreduce.job.queue.Name=etl":                                    "did you mean mapreduce.job.queuename?",
		"mapreduce.map.resource.memory-mb=4096":                           "sized by memory.mb",
		"yarn.app.mapreduce.am.resource.mb=4096":                          "",
		"mapred.join.expr=inner(a,b)":                                     "format.Join",
		"mapred.reduce.tasks=2":                                           "",
		"mapred.mapper.class=com.example.Map":                             "mapred.mapper.class is set",
		"mapred.output.value.groupfn.class=com.example.ByUser":            "Reducer.SameGroup", // an old name
		"mapreduce.map.skip.maxrecords=5":                                 "skip bad records",
		"mapreduce.map.skip.maxrecords= 0\n":                              "",
		"mapreduce.task.files.preserve.failedtasks=FALSE":                 "",
		"mapreduce.job.max.map=":                                          "",
		"io.compression.codecs=org.apache.hadoop.io.compress.GzipCodec, ": "",
		"io.compression.codecs=com.example.XZCodec":                       "com.example.XZCodec, which gomr lacks",
	} {
		c := conf.New()
		key, value, _ := strings.Cut(setting, "=")
		c.Set(key, value)
		if got := strings.Join(Warnings(c), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", setting, got, want)
		}
	}
}

func TestHadoopsDefaultsDrawNoWarning(t *testing.T) {
	found, _ := filepath.Glob(filepath.Join(testenv.Jars(t), "hadoop-mapreduce-client-core-*[0-9].jar"))
	if len(found) == 0 {
		t.Fatal("Hadoop's core jar was not fetched")
	}
	t.Setenv("HADOOP_CONF_DIR", "")
	jar, err := zip.OpenReader(found[0])
	if err != nil {
		t.Fatal(err)
	}
	defer jar.Close()
	c, name := conf.New(), filepath.Join(t.TempDir(), "defaults.xml")
	data, err := fs.ReadFile(jar, "mapred-default.xml")
	if err := cmp.Or(err, os.WriteFile(name, data, 0o666), c.AddFile(name)); err != nil ||
		c.Get("mapreduce.job.max.map", "") == "" {
		t.Fatal("the defaults were not read:", err)
	}
	if got := Warnings(c); got != nil {
		t.Errorf("got %q", got)
	}
}
