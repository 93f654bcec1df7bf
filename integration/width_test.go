package integration

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/engine/worker"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// threeCores asks for containers that have room for three workers.
var threeCores = []string{
	"mapreduce.map.cpu.vcores=3", "mapreduce.map.memory.mb=3072",
	"mapreduce.reduce.cpu.vcores=3", "mapreduce.reduce.memory.mb=3072",
}

func TestWorkersShareAContainer(t *testing.T) {
	for _, victim := range []string{"the first", "another"} {
		t.Run(victim, func(t *testing.T) {
			r := Plain(t).try(t, "wait", "m_00000._0$", threeCores...)
			folders := map[string]bool{}
			for i := range 3 {
				pid, _ := r.at(fmt.Sprintf("m_00000%d_0", i))
				folders[must(os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)))(t)] = true
			}
			if len(folders) != 3 {
				t.Errorf("the workers' folders are %v", folders)
			}
			rm := r.c.YARN(t)
			app := must(rm.Report(t.Context(), r.app()))(t)
			if n := len(must(rm.Containers(t.Context(), app.Attempt))(t)); n != 2 {
				t.Errorf("three maps and their master take %d containers", n)
			}
			for i := range 3 {
				pid, _ := r.at(fmt.Sprintf("m_00000%d_0", i))
				if isChild(t, pid) == (victim == "another") {
					kill(t, pid)
					break
				}
			}
			// A worker that is killed may have been short of memory, so nobody is blamed.
			result := r.finish()
			wantJobCounter(t, result, "NUM_FAILED_MAPS", 0, 0)
			launched := map[string]int64{"the first": 6, "another": 4}[victim]
			wantJobCounter(t, result, "TOTAL_LAUNCHED_MAPS", 4, launched)
		})
	}
}

func isChild(t *testing.T, pid int) bool {
	return strings.Contains(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)))(t)), worker.ChildFlag)
}

func TestTenThousandNamedOutputs(t *testing.T) {
	testenv.Long(t)
	const files = 10_000
	c := Plain(t)
	dir, ns := c.Scratch(t), c.namespace(t)
	var in strings.Builder
	for turn := range 2 {
		for file := range files {
			fmt.Fprintf(&in, "%d\t%d\n", file, turn)
		}
	}
	check(t, ns.WriteFile(t.Context(), dir+"/in", []byte(in.String())))
	must(jobtest.FanOut.Run(t.Context(), c.client(t), gomr.Paths{In: []string{dir + "/in"}, Out: dir + "/out"}))(t)
	written := must(jobtest.ReadAll(t.Context(), ns, dir+"/out/by"))(t)
	for file := range files {
		if got, want := written[fmt.Sprint(file, "-m-00000")], fmt.Sprintf("%d\t0\n%[1]d\t1\n", file); got != want {
			t.Fatalf("file %d holds %q", file, got)
		}
	}
}

func TestMapOutputIsFreedOnceRead(t *testing.T) {
	// One worker does all, so the map output lies on the node where the second reducer waits.
	r := Plain(t).try(t, "wait", "r_000001_0$",
		"mapreduce.job.running.map.limit=1", "mapreduce.job.running.reduce.limit=1")
	r.at("r_000001_0")
	files := r.mapOutputs(3)
	eventually(t, "the first reducer's input was freed", func() bool {
		return slices.ContainsFunc(files, func(name string) bool {
			return bytes.HasPrefix(must(os.ReadFile(name))(t), make([]byte, 12))
		})
	})
	// The next master runs only the second reducer, from the same files.
	kill(t, r.masterPID())
	result := r.finish()
	wantJobCounter(t, result, "TOTAL_LAUNCHED_MAPS", 0, 0)
	wantJobCounter(t, result, "TOTAL_LAUNCHED_REDUCES", 1, 1)
}
