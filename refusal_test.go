package gomr_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/writable"
)

var defined int

func define[P any](build func(P) *gomr.Job) *gomr.Def[P] {
	defined++
	return gomr.Define(fmt.Sprint("test ", defined), func(_ *conf.Config, p P) (*gomr.Job, error) { return build(p), nil })
}

// emitting returns a job whose mapper calls f for each line, changed by change.
func emitting[K, V any](f func(*gomr.Task[K, V]), change func(*gomr.Reducer[K, V])) *gomr.Def[bool] {
	return define(func(bool) *gomr.Job {
		r := gomr.Reduce(gomr.Identity[K, V], nil)
		if change != nil {
			change(r)
		}
		job := gomr.NewJob(gomr.Map(format.Text{}, func(t *gomr.Task[K, V], _ int64, _ string) error {
			f(t)
			return nil
		}, "names"), r, "out")
		job.Sides = []gomr.AnySide{declared}
		return job
	})
}

var declared, undeclared = gomr.Named[string, string]("declared", nil), gomr.Named[string, string]("undeclared", nil)

type halfWritable struct{ N int }

func (halfWritable) EncodeWritable(*writable.Encoder) {}

func TestRefusals(t *testing.T) {
	type text = gomr.Task[string, string]
	type reducer = gomr.Reducer[string, string]
	one := func(t *text) { t.Emit("k", "v") }
	for want, job := range map[string]*gomr.Def[bool]{
		"hidden":         emitting(func(*gomr.Task[string, struct{ hidden int }]) {}, nil),
		"DecodeWritable": emitting(func(*gomr.Task[string, halfWritable]) {}, nil),
		"has no order":   emitting(func(*gomr.Task[writable.Map, string]) {}, nil),
		"only one of": emitting(one, func(r *reducer) {
			r.Fold, r.Combine = func(a, _ string) string { return a }, gomr.Identity
		}),
		"KeyClass is for the type": emitting(one, func(r *reducer) { r.KeyClass = writable.TextClass }),
		"illegal partition 2 for": emitting(one, func(r *reducer) {
			r.Partition = func(_, _ string, n int) int { return n }
		}),
		"combiner: panic: sorry": emitting(one, func(r *reducer) { r.Fold = func(_, _ string) string { panic("sorry") } }),
		"panic: cannot fold": emitting(func(t *gomr.Task[string, int32]) {
			defer func() { _ = recover() }() // as a Java mapper's catch block would
			for range 1000 {
				t.Emit("k", 1)
			}
		}, func(r *gomr.Reducer[string, int32]) {
			failed := false
			r.Fold = func(a, b int32) int32 {
				if !failed {
					failed = true
					panic("cannot fold")
				}
				return a + b
			}
		}),
		"panic: no order": emitting(one, func(r *reducer) {
			r.Compare = func(_, _ string) int { panic("no order") }
		}),
		"65535": emitting(func(t *gomr.Task[string, writable.UTF8]) {
			t.Emit("k", writable.UTF8(strings.Repeat("x", 70_000)))
		}, nil),
		"not among the Sides": emitting(func(t *text) { undeclared.Emit(t.Env, "k", "v") }, nil),
		"leads outside":       emitting(func(t *text) { declared.EmitTo(t.Env, "../x", "k", "v") }, nil),
		"the task already writes": emitting(func(t *text) {
			declared.EmitTo(t.Env, "a", "k", "v")
			declared.EmitTo(t.Env, "./a", "k", "v")
		}, nil),
		"_temporary is a name": emitting(func(t *text) { declared.EmitTo(t.Env, "a/../_temporary/x", "k", "v") }, nil),
		"or has closed": emitting(func(t *text) {
			declared.EmitTo(t.Env, "a", "k", "v")
			declared.Close(t.Env, "a")
		}, nil),
		"notes was ": emitting(func(t *text) {
			_, err := t.FS().Create(t.Context(), t.OutputDir()+"/notes")
			t.Fail(err)
		}, nil),
		"declared-m-00000 is gone": emitting(func(t *text) {
			declared.Emit(t.Env, "k", "v")
			t.Fail(t.FS().RemoveAll(context.Background(), t.OutputDir())) // as somebody else would
		}, nil),
		"nothing keeps a group": emitting(one, func(r *reducer) {
			r.SameGroup = func(a, b string) bool { return a[0] == b[0] }
		}),
		"NewJob or NewMapJob": define(func(bool) *gomr.Job { return new(gomr.Job) }),
		"partition file: ":    emitting(one, func(r *reducer) { r.TotalOrder = &gomr.Sampling{File: "names"} }),
		"a name that only the whole ": emitting(func(t *text) {
			t.Fail(t.FS().WriteFile(t.Context(), t.OutputDir()+"/_SUCCESS", nil))
		}, nil),
	} {
		c, disk := inMemory(t, "mapreduce.job.reduces=2", "mapreduce.map.maxattempts=1")
		before := len(disk.Files())
		if _, err := job.Run(t.Context(), c, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if len(disk.Files()) != before {
			t.Errorf("%q left files behind", want)
		}
	}
}

func TestSplitsOfOneTaskCannotShareAFile(t *testing.T) {
	c, _ := inMemory(t, "gomr.map.task.bytes=1g")
	job := define(func(bool) *gomr.Job {
		return gomr.NewMapJob(gomr.MapTask(format.Text{},
			func(t *gomr.Task[string, string], _ *gomr.Records[int64, string]) error {
				return t.FS().WriteFile(t.Context(), t.OutputDir()+"/stats-"+t.AttemptID(), nil)
			}, "in"), nil, "out")
	})
	if _, err := job.Run(t.Context(), c, true); err == nil ||
		!strings.Contains(err.Error(), "put the task's Partition in the name") {
		t.Errorf("got %v", err)
	}
}

func TestBadSettings(t *testing.T) {
	for _, setting := range []string{
		"mapreduce.job.reduces=-1", "mapreduce.job.reduces=99999999", "mapreduce.task.io.sort.mb=0",
		"mapreduce.task.io.sort.factor=1",
		"mapreduce.framework.name=tez", "gomr.local.workers=0", "gomr.map.task.bytes=lots", "gomr.detach=true",
		"gomr.local.web=nowhere",
		"mapreduce.reduce.shuffle.parallelcopies=none",
	} {
		c, _ := inMemory(t, setting)
		key, _, _ := strings.Cut(setting, "=")
		if _, err := jobtest.Trouble.Run(t.Context(), c,
			gomr.Paths{In: []string{"in"}, Out: "out"}); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s gave %v", setting, err)
		}
	}
}

func TestUnhonouredSettingIsWarnedOf(t *testing.T) {
	c, _ := inMemory(t, "mapreduce.job.partitioner.class=Mine")
	var log strings.Builder
	c.Log = &log
	result, err := jobtest.Trouble.Run(t.Context(), c, gomr.Paths{In: []string{"in"}, Out: "out"})
	if err != nil || !strings.Contains(log.String(), "Warning: mapreduce.job.partitioner.class") ||
		len(result.Warnings) != 1 {
		t.Errorf("got %+v, %v and\n%s", result, err, &log)
	}
}

func TestMoreInputBySettingIsRefused(t *testing.T) {
	const inputDir = "mapreduce.input.fileinputformat.inputdir="
	job := define(func(in string) *gomr.Job {
		return gomr.NewMapJob(gomr.Map(format.Text{}, func(*gomr.Task[string, string], int64, string) error { return nil },
			in), nil, "out")
	})
	for _, tc := range []struct{ setting, want string }{
		{inputDir + `a\,b`, ""},
		{inputDir + `a\,b,more`, "inputdir names more, which this job would not read"},
	} {
		c, _ := inMemory(t, tc.setting)
		if err := fsys.New(c.Conf).WriteFile(t.Context(), "a,b", []byte("word\n")); err != nil {
			t.Fatal(err)
		}
		_, err := job.Run(t.Context(), c, "a,b")
		if (err == nil) != (tc.want == "") || !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%q: got %v", tc, err)
		}
	}
}

func TestUsage(t *testing.T) {
	for args, want := range map[string]int{"--help": 0, "-D a=b -h": 0, "": 2, "-x in out": 2} {
		cmd := exec.Command(os.Args[0], strings.Fields(args)...)
		cmd.Env = append(os.Environ(), "GOMR_TEST_CLIENT=1", "HADOOP_CONF_DIR=")
		out, _ := cmd.CombinedOutput()
		text := string(out)
		if cmd.ProcessState.ExitCode() != want || !strings.Contains(text, "[options] <in>... <out>") ||
			!strings.Contains(text, "\n  -archives ") ||
			want == 0 && !strings.HasPrefix(text, "usage: ") {
			t.Errorf("%q: %v\n%s", args, cmd.ProcessState, out)
		}
	}
}

func TestSamplingWritesNoOutput(t *testing.T) {
	c, disk := inMemory(t, "mapreduce.job.reduces=2", "gomr.local.dir="+t.TempDir())
	before := len(disk.Files())
	job := emitting(func(t *gomr.Task[string, string]) {
		t.Fail(t.FS().WriteFile(t.Context(), t.OutputDir()+"/notes", nil))
		declared.Emit(t.Env, "k", "v")
		t.Emit("k", "v")
	}, func(r *gomr.Reducer[string, string]) { r.TotalOrder = &gomr.Sampling{} })
	if _, err := job.Run(t.Context(), c, true); err != nil {
		t.Fatal(err)
	}
	if files := disk.Files(); len(files) != before+5 { // two parts, notes, declared and _SUCCESS
		t.Errorf("the files are %v", files)
	}
}

func TestParsePaths(t *testing.T) {
	if p, err := gomr.ParsePaths([]string{"a", "-", "c"}); err != nil || fmt.Sprint(p) != "{[a -] c}" {
		t.Errorf("got %v, %v", p, err)
	}
	for _, args := range [][]string{nil, {"a"}, {"a", "b", "-Dpassword=secret"}} {
		if _, err := gomr.ParsePaths(args); !errors.As(err, new(gomr.UsageError)) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", args, err)
		}
	}
}

func TestParameters(t *testing.T) {
	c, disk := inMemory(t)
	type hidden struct{ Shown, hidden int }
	if _, err := define(func(hidden) *gomr.Job { return nil }).Run(t.Context(), c,
		hidden{1, 2}); err == nil || !strings.Contains(err.Error(), "field hidden") {
		t.Errorf("an unexported field gave %v", err)
	}
	type optional struct{ Min *int }
	if _, err := define(func(optional) *gomr.Job { return nil }).Run(t.Context(), c,
		optional{new(0)}); err == nil || !strings.Contains(err.Error(), "field Min") {
		t.Errorf("a pointer to zero gave %v", err)
	}
	job := define(func(x float64) *gomr.Job {
		return gomr.NewMapJob(gomr.MapTask(format.Text{},
			func(t *gomr.Task[string, float64], _ *gomr.Records[int64, string]) error {
				t.Emit("x", x)
				return nil
			}, "names"), nil, "out")
	})
	if _, err := job.Run(t.Context(), c, math.Inf(1)); err != nil || disk.Files()["/out/part-m-00000"] != "x\tInfinity\n" {
		t.Errorf("got %v, %q", err, disk.Files()["/out/part-m-00000"])
	}
	if _, err := job.Run(t.Context(), client(), 1); err == nil || !strings.Contains(err.Error(), "after gomr.Init") {
		t.Errorf("a job that workers cannot know gave %v", err)
	}
	if _, err := define(func(struct{}) *gomr.Job { return nil }).Run(t.Context(), c,
		struct{}{}); err == nil || !strings.Contains(err.Error(), "NewJob") {
		t.Errorf("empty parameters gave %v", err)
	}
}
