package gomr_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
)

// shouting returns a job that copies its input in upper case, and fails on the line "bad".
func shouting(overwrite bool) *gomr.Def[gomr.Paths] {
	return define(func(p gomr.Paths) *gomr.Job {
		job := gomr.NewMapJob(gomr.Map(format.Text{}, func(t *gomr.Task[string, string], _ int64, line string) error {
			if line == "bad" {
				return errors.New("a bad line")
			}
			t.Emit(strings.ToUpper(line), "")
			return nil
		}, p.In...), nil, p.Out)
		job.Overwrite = overwrite
		return job
	})
}

func write(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := fsys.New(client().Conf).WriteFile(t.Context(), name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if got, err := jobtest.ReadAll(t.Context(), fsys.New(client().Conf), dir); err != nil || !maps.Equal(got, want) {
		t.Errorf("%s holds %q, %v; want %q", dir, got, err, want)
	}
}

func TestOverwrite(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"bad": "bad\n", "data/out/old": "old\n"})
	if err := errors.Join(os.Chmod("data/out", 0o750), os.Symlink("data/out", "link")); err != nil {
		t.Fatal(err)
	}
	c := client("gomr.local.in-process=true")
	for in, want := range map[string]string{"missing": "does not exist", "bad": "a bad line"} {
		_, err := shouting(true).Run(t.Context(), c, gomr.Paths{In: []string{in}, Out: "data/out"})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		wantFiles(t, "data", map[string]string{"out/old": "old\n"})
	}
	c.Conf.Set("gomr.output.overwrite", "true")
	if _, err := shouting(false).Run(t.Context(), c, gomr.Paths{In: []string{"link"}, Out: "link"}); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, "data", map[string]string{"out/part-m-00000": "OLD\t\n", "out/_SUCCESS": ""})
	if info, err := os.Stat("link"); err != nil || info.Mode().Perm() != 0o750 {
		t.Errorf("the new folder is %v, %v", info, err)
	}
}

func TestVariableInAnOutputsNameIsText(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"${day}/in": "a\n"})
	t.Chdir("${day}")
	c := client("gomr.local.in-process=true", "day=1")
	if _, err := shouting(false).Run(t.Context(), c, gomr.Paths{In: []string{"in"}, Out: "${day}"}); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, "..", map[string]string{
		"${day}/in":                  "a\n",
		"${day}/${day}/part-m-00000": "A\t\n",
		"${day}/${day}/_SUCCESS":     "",
	})
}

func TestRunningJobsOutputIsNoInput(t *testing.T) {
	c, _ := inMemory(t, "test.trouble=wait", "test.when=m_000000", "test.gate=/gate")
	first, err := jobtest.Trouble.Start(t.Context(), c, gomr.Paths{In: []string{"in"}, Out: "day/out"})
	if err != nil {
		t.Fatal(err)
	}
	c.Conf.Set("mapreduce.input.fileinputformat.input.dir.recursive", "true")
	for _, p := range []gomr.Paths{
		{In: []string{"day/out"}, Out: "next"},
		{In: []string{"day"}, Out: "next"},
		{In: []string{"day/out/part-*"}, Out: "next"},
		{In: []string{"in"}, Out: "day/out"},
	} {
		if _, err := shouting(true).Run(t.Context(), c, p); !strings.Contains(fmt.Sprint(err), first.ID()) {
			t.Errorf("%v gave %v", p, err)
		}
	}
	if err := first.Kill(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestNamedOutputsShareNoWriter(t *testing.T) {
	c, disk := inMemory(t, "mapreduce.map.maxattempts=1")
	a, b := gomr.Named[string, string]("a", nil), gomr.Named("b", format.SequenceFileOutput[string, string]{})
	job := define(func(bool) *gomr.Job {
		job := gomr.NewMapJob(gomr.Map(format.Text{}, func(t *gomr.Task[string, string], _ int64, line string) error {
			a.EmitTo(t.Env, "x", line, "")
			b.EmitTo(t.Env, "x", line, "")
			return nil
		}, "names"), nil, "out")
		job.Sides = []gomr.AnySide{a, b}
		return job
	})
	if _, err := job.Run(t.Context(), c, true); !strings.Contains(fmt.Sprint(err), "output b: the name \"x\"") {
		t.Errorf("got %v and %q", err, disk.Files()["/out/x-m-00000"])
	}
}

func TestTotalOrderKeepsGroupsWhole(t *testing.T) {
	c, disk := inMemory(t, "mapreduce.job.reduces=7")
	job := define(func(bool) *gomr.Job {
		r := gomr.Reduce(func(t *gomr.Task[string, string], key string, _ *gomr.Values[string, string]) error {
			t.Emit(key[:1], "")
			return nil
		}, nil)
		r.TotalOrder = &gomr.Sampling{}
		r.SameGroup = func(a, b string) bool { return a[0] == b[0] }
		return gomr.NewJob(gomr.Map(format.KeyValueText{}, func(t *gomr.Task[string, string], key, value string) error {
			t.Emit(key, value)
			return nil
		}, "in"), r, "out")
	})
	_, err := job.Run(t.Context(), c, true)
	got := ""
	for i := range 7 {
		got += disk.Files()[fmt.Sprintf("/out/part-r-%05d", i)]
	}
	if err != nil || got != "a\t\nb\t\nc\t\nd\t\ne\t\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFirstFailureIsShownAtOnce(t *testing.T) {
	c, _ := inMemory(t, "mapreduce.job.reduces=0")
	shown := make(chan struct{})
	c.Log = logFunc(func(line string) {
		if strings.Contains(line, "map 1 of 1 failed, and is tried again") && strings.Contains(line, "a passing fault") {
			close(shown)
		}
	})
	job := define(func(bool) *gomr.Job {
		return gomr.NewMapJob(gomr.Map(format.Text{}, func(t *gomr.Task[string, string], _ int64, _ string) error {
			if strings.HasSuffix(t.AttemptID(), "_0") {
				return errors.New("a passing fault")
			}
			<-shown
			return nil
		}, "names"), nil, "out")
	})
	c.Conf.Set("mapreduce.task.timeout", "10000")
	if _, err := job.Run(t.Context(), c, true); err != nil {
		t.Error(err)
	}
}

type logFunc func(string)

func (f logFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}
