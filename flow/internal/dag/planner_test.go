package dag

import (
	"slices"
	"strings"
	"testing"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// transcript runs a graph each of whose tasks writes size bytes to each partition of
// each edge. It returns the stages' names, and how many stages were never freed.
func transcript(t *testing.T, g Graph, size int64) (names []string, kept int) {
	t.Helper()
	maps := []plan.Task{{Splits: []plan.Split{{Split: split.Split{Length: 1 << 20}}}}}
	p := New(g, Options{Maps: [][]plan.Task{maps, maps}, Slots: 2, Broadcast: 1 << 20, Memory: 1 << 30})
	change, err := p.Start()
	for queue := change.Stages; len(queue) > 0 && err == nil; queue = append(queue[1:], change.Stages...) {
		st := queue[0]
		names = append(names, st.Name)
		var written []plan.Written
		for _, e := range st.Outputs {
			written = append(written, plan.Written{Files: 1, Sizes: slices.Repeat([]int64{size}, e.Parts)})
		}
		if written != nil {
			kept++
		}
		change, err = p.Finished(st.ID, slices.Repeat([][]plan.Written{written}, len(st.Tasks)), task.Counters{})
		kept -= len(change.Free)
	}
	if err != nil {
		t.Fatal(err)
	}
	return names, kept
}

func TestStages(t *testing.T) {
	either := [2]bool{true, true}
	join := Graph{
		{Kind: Read, Name: "left"},
		{Kind: Read, Name: "right", Source: 1},
		{Kind: Join, Name: "join", Inputs: []int{0, 1}, Holds: either, Splits: either},
		{Kind: Write, Name: "write", Inputs: []int{2}},
	}
	loop := func(l *Loop) Graph {
		return Graph{
			{Kind: Read, Name: "read"},
			{Kind: Round, Inputs: []int{0}, Loop: l},
			{Kind: Join, Name: "join", Inputs: []int{0, 1}, Loop: l, Holds: either, Splits: either},
			{Kind: Group, Name: "fold", Inputs: []int{2}, Loop: l},
			{Kind: Exit, Inputs: []int{3}, Loop: l},
			{Kind: Write, Name: "write", Inputs: []int{4}},
		}
	}
	tests := []struct {
		name  string
		graph Graph
		size  int64
		want  string
	}{
		{"a small side is broadcast", join, 10, "left; right, join, write"},
		{"a large one is not", join, 1 << 20, "left; right; join, write"},
		{
			"a round's result goes straight to the next round's join", loop(&Loop{Most: 2}), 10,
			"read; round 1: join; round 1: fold; round 2: join; round 2: fold; load, write",
		},
		{
			"a loop that ends early", loop(&Loop{Most: 9, Done: func(task.Counters) bool { return true }}), 10,
			"read; round 1: join; round 1: fold; load, write",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			names, kept := transcript(t, tt.graph, tt.size)
			if got := strings.Join(names, "; "); got != tt.want {
				t.Errorf("the stages are %q, want %q", got, tt.want)
			}
			if kept != 0 {
				t.Errorf("the output of %d stages was never freed", kept)
			}
		})
	}
}
