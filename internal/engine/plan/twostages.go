package plan

import "github.com/gomr-project/gomr/task"

// TwoStages is the Planner of a plain job. It knows both stages from the start, so
// reducers can fetch while the last maps run.
type TwoStages struct{ Plan *Plan }

// Start implements Planner.
func (t TwoStages) Start() (Change, error) {
	maps := &Stage{Name: "map", Kind: MapTask, Tasks: t.Plan.Maps[0]}
	n := t.Plan.Settings.Reduces
	if n == 0 {
		return Change{Stages: []*Stage{maps}}, nil
	}
	maps.Outputs = []Edge{{Parts: n}}
	reduces := &Stage{ID: 1, Name: "reduce", Kind: ReduceTask, Inputs: []Input{{From: []int{maps.ID}}}}
	for i := range n {
		read := Read{Parts: Range{i, i + 1}, Writers: Range{0, len(maps.Tasks)}}
		reduces.Tasks = append(reduces.Tasks, Task{Reads: []Read{read}})
	}
	return Change{Stages: []*Stage{maps, reduces}}, nil
}

// Finished implements Planner.
func (TwoStages) Finished(int, [][]Written, task.Counters) (Change, error) { return Change{}, nil }
