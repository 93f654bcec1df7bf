package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/task"
)

// Explain describes the stages that a planned job would have if each wrote as much
// as it read.
func Explain(prog *Program, p *plan.Plan) (string, error) {
	var b strings.Builder
	var stages []*plan.Stage
	var sizes []int64 // of their inputs
	planner := prog.Planner(p)
	change, err := planner.Start()
	for next := 0; err == nil; next++ {
		for _, st := range change.Stages {
			size, from := inputOf(st, sizes)
			stages, sizes = append(stages, st), append(sizes, size)
			fmt.Fprintf(&b, "stage %d: %s\n  reads %s; tasks: %d\n", st.ID+1, st.Name, from, len(st.Tasks))
			for _, note := range st.Notes {
				fmt.Fprintf(&b, "  %s\n", note)
			}
		}
		if next == len(stages) {
			break
		}
		change, err = planner.Finished(next, spread(stages[next], sizes[next]), task.Counters{})
	}
	if len(stages) > 0 && stages[0].Steps != nil {
		b.WriteString("Tasks and broadcasts are chosen while a flow runs. These are for stages that write as much as\n" +
			"they read, and for loops of one round.\n")
	}
	return report.Printable(b.String()), err
}

// inputOf returns the size of a stage's input, and where that comes from.
func inputOf(st *plan.Stage, sizes []int64) (size int64, from string) {
	var places []string
	if st.Kind == plan.MapTask {
		for _, t := range st.Tasks {
			size += t.Length()
		}
		places = append(places, report.Bytes(size)+" of input")
	}
	for _, in := range st.Inputs {
		for _, id := range in.From {
			size += sizes[id]
			places = append(places, fmt.Sprint("stage ", id+1))
		}
	}
	return size, strings.Join(places, ", ")
}

// spread returns what a stage's tasks would write if they shared out size evenly.
func spread(st *plan.Stage, size int64) [][]plan.Written {
	var each []plan.Written
	for _, e := range st.Outputs {
		share := size / int64(max(len(st.Tasks), 1)*e.Parts)
		each = append(each, plan.Written{Files: 1, Sizes: slices.Repeat([]int64{share}, e.Parts)})
	}
	return slices.Repeat([][]plan.Written{each}, len(st.Tasks))
}
