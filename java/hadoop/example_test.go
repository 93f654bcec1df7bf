package hadoop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/java/hadoop"
)

func TestMain(m *testing.M) {
	gomr.Init()
	os.Exit(m.Run())
}

var countJob = gomr.Define("count", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	words := gomr.Map(format.Text{}, hadoop.TokenMapper[int64, int32], p.In...)
	return gomr.NewJob(words, gomr.Reduce(hadoop.SumReducer[string, int32], nil), p.Out), nil
})

func ExampleJob() {
	dir := filepath.ToSlash(java.Must(os.MkdirTemp("", "example")))
	c := conf.New()
	fs := hadoop.FileSystemOf(c)
	defer fs.Delete(dir, true)
	in := fs.Create(hadoop.Child(dir, "in"), false)
	in.Println("to be or not to be")
	in.Close()

	job := hadoop.NewJob(c, "count")
	job.AddInput(hadoop.Child(dir, "in"))
	job.SetOutput(hadoop.Child(dir, "out"))
	fmt.Println(job.Run(countJob))

	out := fs.Open(hadoop.Child(dir, "out/part-r-00000"))
	defer out.Close()
	for line := range out.Lines() {
		fmt.Println(line)
	}
	// Output:
	// true
	// be	2
	// not	1
	// or	1
	// to	2
}

func ExampleParseOptions() {
	options := hadoop.ParseOptions(conf.New(), []string{"-D", "top=3", "in", "out"})
	fmt.Println(hadoop.GetInt(options.Conf, "top", 10), hadoop.Get(options.Conf, "unset") == nil, options.Args)
	// Output: 3 true [in out]
}

func ExampleChild() {
	p := hadoop.Child("hdfs://nn:8020/logs//2024/", "part-r-00000")
	fmt.Println(p, hadoop.Name(p), *hadoop.Parent(p))
	// Output: hdfs://nn:8020/logs/2024/part-r-00000 part-r-00000 hdfs://nn:8020/logs/2024
}
