package integration

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/testing/jobtest"
	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// tryFlow starts jobtest.TroubledFlow, and waits until it is at the gate.
func tryFlow(t *testing.T, gate string, settings ...string) (r *trial, pid int) {
	r = Plain(t).newTrial(t)
	client := r.c.client(t, append(r.settings("wait", gate), settings...)...)
	r.Run = must(jobtest.TroubledFlow.Start(t.Context(), client,
		gomr.Paths{In: []string{r.dir + "/in"}, Out: r.dir + "/out"}))(t)
	t.Cleanup(func() { check(t, r.Kill(context.Background())) })
	pid, _ = r.at(gate)
	return r, pid
}

// finishFlow opens the gate, and compares both outputs with plain Go's.
func (r *trial) finishFlow() *gomr.Result {
	r.open()
	result := must(r.Wait(r.t.Context()))(r.t)
	sums, counts := map[string]int{}, map[string]int{}
	for _, line := range r.lines("in") {
		key, value, _ := strings.Cut(line, "\t")
		sums[key] += must(strconv.Atoi(value))(r.t)
	}
	for _, sum := range sums {
		counts[strconv.Itoa(sum)]++
	}
	for dir, records := range map[string]map[string]int{"out/sums": sums, "out/counts": counts} {
		var want []string
		for key, n := range records {
			want = append(want, fmt.Sprint(key, "\t", n))
		}
		slices.Sort(want)
		if got := r.lines(dir); !slices.Equal(got, want) {
			r.t.Errorf("%s has %d lines, which are not the %d wanted", dir, len(got), len(want))
		}
		must(r.ns.Stat(r.t.Context(), r.dir+"/"+dir+"/_SUCCESS"))(r.t)
	}
	r.c.checkNothingLeft(r.t)
	return result
}

func (r *trial) lines(dir string) (sorted []string) {
	for _, text := range must(jobtest.ReadAll(r.t.Context(), r.ns, r.dir+"/"+dir))(r.t) {
		for line := range strings.Lines(text) {
			sorted = append(sorted, strings.TrimSuffix(line, "\n"))
		}
	}
	slices.Sort(sorted)
	return sorted
}

// removeStageOutputs empties the nodes' disks of what a flow's stages have written.
func (r *trial) removeStageOutputs(nodes string) {
	pattern := fmt.Sprintf("%s/data/%s/nm-local-dir/usercache/*/appcache/%s/output/*", r.c.Dir, nodes, r.app())
	for _, dir := range must(filepath.Glob(pattern))(r.t) {
		check(r.t, os.RemoveAll(dir))
	}
}

func TestFlowRebuildsLostStages(t *testing.T) {
	r, pid := tryFlow(t, "middle")
	r.removeStageOutputs("nm*")
	kill(t, pid)
	wantJobCounter(t, r.finishFlow(), "TOTAL_LAUNCHED_MAPS", 4, 100)
}

func TestFlowNodeManagerKilled(t *testing.T) {
	testenv.Long(t)
	r, _ := tryFlow(t, "middle")
	_, node := r.at("middle")
	r.c.Kill(t, node)
	r.removeStageOutputs(node)
	r.finishFlow()
}

func TestFlowMasterKilled(t *testing.T) {
	for _, gate := range []string{"middle", "commit"} {
		t.Run(gate, func(t *testing.T) {
			r, _ := tryFlow(t, gate)
			r.awaitJournal(3) // the maps, whose readers may be done and not yet in it
			r.killMaster(func(gomr.Status) bool { return true })
			wantJobCounter(t, r.finishFlow(), "TOTAL_LAUNCHED_MAPS", 0, 0)
		})
	}
}

func TestFlowReplacesItsOutputsThoughItsMasterIsKilled(t *testing.T) {
	r := Plain(t).newTrial(t)
	old := r.dir + "/out/counts/old"
	check(t, r.ns.WriteFile(t.Context(), old, []byte("old\t1\n")))
	client := r.c.client(t, append(r.settings("wait", "middle"), "gomr.output.overwrite=true")...)
	r.Run = must(jobtest.TroubledFlow.Start(t.Context(), client,
		gomr.Paths{In: []string{r.dir + "/in"}, Out: r.dir + "/out"}))(t)
	r.at("middle")
	r.killMaster(func(gomr.Status) bool { return true })
	must(r.ns.Stat(t.Context(), old))(t)
	r.finishFlow()
}
