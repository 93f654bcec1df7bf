package split_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	ft "github.com/gomr-project/gomr/internal/testing/formattest"
	"github.com/gomr-project/gomr/internal/testing/formattest/peer"
	"github.com/gomr-project/gomr/split"
)

func ExampleFiles_Cut() {
	splits, err := split.Files{}.Cut(conf.New(), []fsys.Info{{Path: "hdfs://nn/log", Size: 305, BlockSize: 100}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(splits)
	// Output: [hdfs://nn/log:0+100 hdfs://nn/log:100+100 hdfs://nn/log:200+105]
}

func ExamplePaths() {
	fmt.Printf("%q\n", split.Paths("a,logs/{jan,feb}/*"))
	// Output: ["a" "logs/{jan,feb}/*"]
}

func tree(t *testing.T, sizes map[string]int) string {
	dir := t.TempDir()
	for name, size := range sizes {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777),
			os.WriteFile(path, make([]byte, size), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAgainstHadoop(t *testing.T) {
	dir := tree(t, map[string]int{
		"empty":   0,
		"a":       110,
		"b":       111,
		"c.gz":    900,
		"d.bz2":   1000,
		"_hidden": 5,
		"sub/e":   330,
		"sub/.f":  1,
	})
	r := rand.New(rand.NewPCG(1, 1))
	var lines []string
	for i := range 60 {
		lines = append(lines,
			fmt.Sprintf("mapreduce.framework.name=yarn mapred.mapper.new-api=%v fs.local.block.size=%d mapreduce.job.maps=%d "+
				"mapreduce.input.fileinputformat.split.minsize=%d mapreduce.input.fileinputformat.split.maxsize=%d "+
				"mapreduce.input.fileinputformat.input.dir.%s=true",
				i%2 == 0, 100*(1+r.IntN(5)), r.IntN(30), r.IntN(2)*r.IntN(200), 20+r.IntN(400),
				[]string{"recursive", "nonrecursive.ignore.subdirs"}[i/2%2]))
	}
	answers := strings.Split(peer.Program{Source: "testdata/Splits.java"}.Run(t, strings.Join(lines, "\n"), dir), "\n")
	for i, line := range lines {
		splits, err := format.Text{}.Splits(ft.Env(t, strings.Fields(line)...), []string{dir})
		var names []string
		for _, s := range splits {
			names = append(names, s.String())
		}
		slices.Sort(names)
		if err != nil || fmt.Sprint(names) != answers[i] {
			t.Fatalf("%s:\ngot  %v, %v\nwant %s", line, names, err, answers[i])
		}
	}
}

func TestListFaults(t *testing.T) {
	dir, env := tree(t, map[string]int{"in/a": 1, "in/sub/b": 1, "_c": 1}), ft.Env(t)
	_, err := split.Files{}.List(env, []string{dir + "/absent", dir + "/in/a", dir + "/*.csv", dir + "/_c"})
	ft.WantError(t, err, "does not exist: file:"+dir+"/absent", "*.csv matches 0 files", "_c matches only hidden")
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not ErrNotExist", err)
	}
	_, err = split.Files{}.List(env, []string{dir + "/in"})
	ft.WantError(t, err, "in/sub", "input.dir.recursive=true")
	for _, scheme := range []string{"abfs", "gs"} {
		_, err = split.Files{}.List(env, []string{scheme + "://bucket/a"})
		ft.WantError(t, err, scheme)
	}
	_, err = split.Files{}.Cut(ft.Env(t, "mapred.max.split.size=1").Conf(), []fsys.Info{{Size: 1 << 50}})
	ft.WantError(t, err, "split.minsize")
	files, err := split.Files{
		Filter: func(path string) bool { return !strings.HasSuffix(path, "sub") },
	}.List(env, []string{dir + "/in"})
	if err != nil || len(files) != 1 {
		t.Errorf("with a filter: %v, %v", files, err)
	}
}

func TestHosts(t *testing.T) {
	file := fsys.Info{Size: 300, BlockSize: 100, Blocks: []fsys.Block{
		{Offset: 0, Length: 100, Hosts: []string{"a"}}, {Offset: 100, Length: 100, Hosts: []string{"b"}},
		{Offset: 200, Length: 100, Hosts: []string{"c"}},
	}}
	for settings, want := range map[string][]string{
		"":                          {"a", "b", "c"},
		"mapred.min.split.size=160": {"a", "b"},
		"mapred.min.split.size=160 mapred.mapper.new-api=false": {"a", "c"},
	} {
		splits, err := split.Files{}.Cut(ft.Env(t, strings.Fields(settings)...).Conf(), []fsys.Info{file})
		var got []string
		for _, s := range splits {
			got = append(got, s.Hosts...)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v; want %v", settings, got, err, want)
		}
	}
}
