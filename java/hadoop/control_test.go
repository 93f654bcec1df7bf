package hadoop_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/java/hadoop"
)

// The translator's tests compare the rest of this package with Hadoop.

func TestJobControlSkipsWhatFollowsAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	java.Check(os.WriteFile("in", []byte("a b a\n"), 0o666))
	step := func(in, out string, after ...*hadoop.ControlledJob) *hadoop.ControlledJob {
		job := hadoop.NewJob(conf.New(), out)
		job.AddInput(filepath.ToSlash(java.Must(filepath.Abs(in))))
		job.SetOutput(filepath.ToSlash(java.Must(filepath.Abs(out))))
		return hadoop.NewControlledJob(job, countJob, after...)
	}
	first, refused := step("in", "first"), step("missing", "refused")
	second, skipped := step("first", "second", first), step("in", "skipped", first, refused)
	var control hadoop.JobControl
	control.Add(second, skipped, first, refused)
	go control.Run()
	defer control.Stop()
	for !control.AllFinished() {
		continue
	}
	if got := control.Failed(); !slices.Equal(got, []*hadoop.ControlledJob{skipped, refused}) ||
		java.Stat("skipped") != nil {
		t.Errorf("the failed jobs are %v", got)
	}
	if got := string(java.Must(os.ReadFile("second/part-r-00000"))); got != "1\t1\n2\t1\na\t1\nb\t1\n" {
		t.Errorf("the second job wrote %q", got)
	}
}
