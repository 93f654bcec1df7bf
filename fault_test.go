package gomr_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/task"
)

// runTrouble runs jobtest.Trouble in worker processes, and returns its files.
func runTrouble(t *testing.T, dir string, settings ...string) (map[string]string, *gomr.Result, error) {
	t.Helper()
	out, scratch := filepath.Join(t.TempDir(), "out"), t.TempDir()
	c := client(append([]string{"mapreduce.job.reduces=2", "gomr.local.dir=" + scratch}, settings...)...)
	result, err := jobtest.Trouble.Run(t.Context(), c, gomr.Paths{In: []string{dir + "/in"}, Out: out})
	if _, statErr := os.Stat(out); err != nil && statErr == nil {
		t.Errorf("a failed job left its output folder")
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("the job left %v", left)
	}
	files, _ := jobtest.ReadAll(t.Context(), fsys.New(nil), out)
	return files, result, err
}

func TestRetries(t *testing.T) {
	dir := input(t)
	want, calm, err := runTrouble(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, trouble := range []string{"error", "panic", "exit", "hang"} {
		t.Run(trouble, func(t *testing.T) {
			t.Parallel()
			settings := []string{"test.trouble=" + trouble, "test.when=_000001_0$"}
			if trouble == "hang" {
				settings = append(settings, "mapreduce.task.timeout=2000")
			}
			got, result, err := runTrouble(t, dir, settings...)
			if err != nil || !maps.Equal(got, want) {
				t.Fatalf("the output differs; error %v", err)
			}
			for _, name := range []string{
				"MAP_INPUT_RECORDS", "MAP_OUTPUT_BYTES", "REDUCE_INPUT_GROUPS", "REDUCE_OUTPUT_RECORDS",
			} {
				if got, want := result.Counters.Get(task.TaskGroup, name), calm.Counters.Get(task.TaskGroup, name); got != want {
					t.Errorf("%s is %d, want %d", name, got, want)
				}
			}
			if job := result.Counters[task.JobGroup]; job["NUM_FAILED_MAPS"] < 1 || job["NUM_FAILED_REDUCES"] < 1 {
				t.Errorf("no attempt failed: %v", job)
			}
		})
	}
}

// A fold table takes records a batch at a time, but each is a sign of life.
func TestEmittingSlowlyIsNotHanging(t *testing.T) {
	c, _ := inMemory(t, "mapreduce.task.timeout=1500", "mapreduce.map.maxattempts=1")
	var once sync.Once
	job := emitting(func(t *gomr.Task[string, int32]) {
		once.Do(func() {
			for range 40 {
				t.Emit("k", 1)
				time.Sleep(100 * time.Millisecond)
			}
		})
	}, func(r *gomr.Reducer[string, int32]) { r.Fold = func(a, b int32) int32 { return a + b } })
	if _, err := job.Run(t.Context(), c, true); err != nil {
		t.Error(err)
	}
}

func TestFailureNamesItsCause(t *testing.T) {
	dir := input(t)
	text, _ := os.ReadFile(dir + "/in/file 1")
	offset := len(strings.Join(strings.SplitAfter(string(text), "\n")[:99], ""))
	place := fmt.Sprintf(`input: +file:%s/in/file 1, record at byte %d\n`, regexp.QuoteMeta(dir), offset)
	for _, c := range []struct{ trouble, when, want string }{
		{
			"error",
			"m_000000",
			`map 2 of 3 gave up after 2 attempts\n +cause: +bad record <script>.*\x{fffd}\[31m\n +` + place +
				` +stderr: +last words`,
		},
		{"panic", "m_000000", `panic: assignment to entry in nil map\n +` + place + ` +at: +jobtest\.`},
		{"error", "r_000001", `reduce 2 of 2 gave up after 2 attempts\n.*bad record.*\n +input: +key "a\.`},
		{"exit", "m_000000", `its worker ended: exit status 3\n +input: +file:.*file 1:0\+`},
		{"error", "commit", `commit the job: bad record`},
	} {
		_, _, err := runTrouble(t, dir, "test.trouble="+c.trouble, "test.when="+c.when, "mapreduce.map.maxattempts=2",
			"mapreduce.reduce.maxattempts=2")
		if !errors.As(err, new(*gomr.JobError)) || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("%s in %s: got\n%v\nwant %s", c.trouble, c.when, err, c.want)
		}
	}
}

func TestFailuresWithinMaxPercent(t *testing.T) {
	dir := input(t)
	settings := []string{"test.trouble=error", "test.when=m_000000", "mapreduce.map.maxattempts=1"}
	if _, _, err := runTrouble(t, dir, append(settings, "mapreduce.map.failures.maxpercent=33")...); err == nil {
		t.Error("one map of three is more than 33%")
	}
	_, result, err := runTrouble(t, dir, append(settings, "mapreduce.map.failures.maxpercent=34")...)
	if err != nil || len(result.Skipped) != 1 || !strings.Contains(result.Skipped[0].Summary, "file 1:0+") {
		t.Fatalf("got %+v, %v; want file 1 left out", result, err)
	}
	if got := result.Counters.Get(task.TaskGroup, "REDUCE_INPUT_RECORDS"); got != 15_000 {
		t.Errorf("reducers read %d records, want those of the other files", got)
	}
}

// Each operation on the job's file system fails in turn, once.
func TestEveryFileFault(t *testing.T) {
	c, disk := inMemory(t, "mapreduce.job.reduces=2", "gomr.local.workers=1", "mapreduce.reduce.maxattempts=1")
	ns, paths := fsys.New(c.Conf), gomr.Paths{In: []string{"in/file 0"}, Out: "out"}
	var want map[string]string
	failures := 0
	for n := 0; ; n++ {
		left := n
		disk.Fault = func(string, string) error {
			left--
			if left == 0 {
				return errors.New("injected fault")
			}
			return nil
		}
		_, err := jobtest.Trouble.Run(t.Context(), c, paths)
		disk.Fault = nil
		got, _ := jobtest.ReadAll(t.Context(), ns, "out")
		maps.DeleteFunc(got, func(name, _ string) bool { return err == nil && strings.HasPrefix(name, "_temporary") })
		switch {
		case n == 0:
			want = got
		case err == nil && !maps.Equal(got, want):
			t.Errorf("fault %d: the job succeeded with other output", n)
		case err != nil && (len(got) > 0 || !strings.Contains(err.Error(), "injected fault")):
			t.Errorf("fault %d: %v; it left %d files", n, err, len(got))
		case err != nil:
			failures++
		}
		if err := ns.RemoveAll(t.Context(), "out"); err != nil {
			t.Fatal(err)
		}
		if left > 0 {
			break
		}
	}
	if failures < 15 || len(want) != 3 {
		t.Errorf("only %d faults failed the job, which writes %d files", failures, len(want))
	}
}

func TestOutputIsClaimedOnce(t *testing.T) {
	c, _ := inMemory(t, "test.trouble=wait", "test.when=m_000000", "test.gate=/gate")
	paths := gomr.Paths{In: []string{"in"}, Out: "out"}
	first, err := jobtest.Trouble.Start(t.Context(), c, paths)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := jobtest.Trouble.Start(t.Context(), c, paths); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second job on the same output gave %v", err)
	}
	// Somebody clears the folder and runs another job there. The first must not touch it.
	ns := fsys.New(c.Conf)
	other := &gomr.Client{Conf: c.Conf.Clone()}
	other.Conf.Unset("test.when")
	if err := ns.RemoveAll(t.Context(), "out"); err != nil {
		t.Fatal(err)
	}
	if _, err := jobtest.Trouble.Run(t.Context(), other, gomr.Paths{In: []string{"in/file 0"}, Out: "out"}); err != nil {
		t.Fatal(err)
	}
	want, _ := jobtest.ReadAll(t.Context(), ns, "out")
	if err := ns.WriteFile(t.Context(), "/gate/open", nil); err != nil {
		t.Fatal(err)
	}
	if _, err := first.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "removed or taken over") {
		t.Errorf("the first job gave %v", err)
	}
	if got, _ := jobtest.ReadAll(t.Context(), ns, "out"); !maps.Equal(got, want) {
		t.Error("the first job changed the second's output")
	}
}
