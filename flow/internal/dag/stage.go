package dag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/report"
)

// A stage is what the Planner keeps of a plan.Stage.
type stage struct {
	id      int
	source  *instance
	edges   []*edge // that it writes
	done    bool
	written [][]plan.Written // by task and edge
}

// A builder gathers a stage's steps.
type builder struct {
	*Planner
	*plan.Stage
	stage  *stage
	steps  map[*instance]int
	held   []plan.Read // of the Inputs that every task reads whole
	names  []string
	writes bool
	err    error
}

// plan makes the stage that begins at a source.
func (p *Planner) plan(source *instance) (*plan.Stage, error) {
	st := &stage{id: len(p.stages), source: source}
	b := &builder{Planner: p, Stage: &plan.Stage{ID: st.id, Kind: plan.ReduceTask}, stage: st, steps: map[*instance]int{}}
	first := plan.Step{Node: source.id}
	if source.loads {
		first.Action = plan.Load
	}
	var inputs [][]plan.Written
	for _, l := range source.ins {
		first.Inputs = append(first.Inputs, len(b.Inputs))
		inputs = append(inputs, b.addInput(l.edge))
	}
	b.addStep(source, first)
	b.cutTasks(source, inputs)
	b.Name = strings.Join(slices.Compact(b.names), ", ")
	if r := source.round; r != nil {
		b.Name = fmt.Sprintf("round %d: %s", r.number, b.Name)
	}

	source.stage = st
	p.stages = append(p.stages, st)
	if len(st.edges) > 0 {
		p.unfreed = append(p.unfreed, st)
	}
	p.running++
	return b.Stage, b.err
}

func (b *builder) addInput(e *edge) []plan.Written {
	written, stages := e.writers()
	b.Inputs = append(b.Inputs, plan.Input{Edge: e.ID, From: stages})
	return written
}

// addStep adds an instance's step and all that follow it, and returns its index.
func (b *builder) addStep(n *instance, step plan.Step) int {
	index := len(b.Steps)
	b.steps[n] = index
	b.Steps = append(b.Steps, step)
	switch {
	case n.loads:
		b.names = append(b.names, "load")
	case n.Name != "":
		b.names = append(b.names, n.Name)
	}
	if n.note != "" {
		b.Notes = append(b.Notes, n.note)
	}
	for _, l := range n.outs {
		next := b.follow(l)
		b.Steps[index].Next = append(b.Steps[index].Next, next)
	}
	return index
}

// follow returns the index of the step that takes what goes along a link.
func (b *builder) follow(l *link) int {
	if e := l.edge; e != nil {
		sink := e.sink
		sink.Output = len(b.Outputs)
		b.Outputs = append(b.Outputs, e.Edge)
		b.stage.edges = append(b.stage.edges, e)
		b.Steps = append(b.Steps, sink)
		return len(b.Steps) - 1
	}
	if index, ok := b.steps[l.to]; ok { // two ways lead to one union
		return index
	}
	step := plan.Step{Node: l.to.id, Port: l.port}
	if other := l.other(); other != nil {
		step.Inputs = []int{len(b.Inputs)}
		b.hold(l.to, other.edge)
	}
	if l.to.Kind == Write {
		b.writes = true
		if l.to.hasUnion(map[*instance]bool{}) {
			step.Tag = b.stage.source.tag + 1
		}
	}
	return b.addStep(l.to, step)
}

// hold makes all of an edge an input of every task.
func (b *builder) hold(n *instance, e *edge) {
	if size := e.heldSize(); n.Kind == Lookup && size > b.Memory {
		b.err = fmt.Errorf("%s: the collection to look up in would take %s in memory, and a task has %s for that: "+
			"use a Join, or raise mapreduce.map.memory.mb and mapreduce.reduce.memory.mb",
			n.Where, report.Bytes(size), report.Bytes(b.Memory))
	}
	written := b.addInput(e)
	b.held = append(b.held, plan.Read{Parts: plan.Range{End: e.Parts}, Writers: plan.Range{End: len(written)}})
}

// hasUnion reports whether the records of several stages may stream to n.
func (n *instance) hasUnion(seen map[*instance]bool) bool {
	if seen[n] || n.loads {
		return false
	}
	seen[n] = true
	return n.Kind == Map && len(n.ins) > 1 ||
		slices.ContainsFunc(n.ins, func(l *link) bool { return l.edge == nil && l.from.hasUnion(seen) })
}

func (b *builder) cutTasks(source *instance, inputs [][]plan.Written) {
	switch {
	case source.loads:
		b.Tasks = cutByWriters(inputs[0], b.target(inputs))
	case source.Kind == Read:
		b.Kind, b.Tasks = plan.MapTask, slices.Clone(b.Maps[source.Source])
	default:
		var cut int
		b.Tasks, cut = cutByParts(inputs, source.ins[0].edge.Parts, source.Splits, b.target(inputs))
		if cut > 0 {
			b.Notes = append(b.Notes, fmt.Sprintf("its hottest keys are cut up among %d tasks", cut))
		}
	}
	if inputs != nil {
		b.Notes = append(b.Notes,
			fmt.Sprintf("its number of tasks is %d, for %s of input", len(b.Tasks), report.Bytes(total(inputs))))
	}
	for i := range b.Tasks {
		b.Tasks[i].Reads = append(b.Tasks[i].Reads, b.held...)
	}
}

// target returns how much one task should read.
func (b *builder) target(inputs [][]plan.Written) int64 {
	if b.TaskBytes > 0 {
		return b.TaskBytes
	}
	least := int64(minTaskBytes)
	if b.writes {
		least = minFileBytes
	}
	return min(max(total(inputs)/int64(tasksPerSlot*b.Slots), least), maxTaskBytes)
}
