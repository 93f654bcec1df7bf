package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/flow/internal/dag"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// code presents a Flow to the engine.
type code struct {
	*Flow
	held map[heldKey]any // what a worker's last stage had in memory
}

// A heldKey is an edge as one operator holds it.
type heldKey struct{ edge, node int }

// Check implements planner.Code.
func (*code) Check(plan.Settings) error { return nil }

// Complete implements planner.Code.
func (*code) Complete(*task.Env, *plan.Plan) error { return nil }

// Describe implements planner.Code. It leaves out places in the code, since the
// client and the workers may be different programs.
func (c *code) Describe() string {
	var b strings.Builder
	for i, n := range c.graph {
		fmt.Fprintf(&b, "%d%v%s ", n.Kind, n.Inputs, c.operators[i].types())
	}
	return b.String()
}

// Planner implements planner.Code.
func (c *code) Planner(p *plan.Plan) plan.Planner {
	// Tables get a third of a task's memory. One stage may hold those of several joins.
	const mostJoins = 8
	maps, reduces := p.Settings.Phases[plan.MapTask], p.Settings.Phases[plan.ReduceTask]
	memory := int64(min(maps.MemoryMB, reduces.MemoryMB)) << 20 / 3
	sharers := max(maps.Workers, reduces.Workers)
	joins := 0
	for _, n := range c.graph {
		if n.Kind == dag.Join {
			joins++
		}
	}
	return dag.New(c.graph, dag.Options{
		Maps:      p.Maps,
		Slots:     p.Slots,
		TaskBytes: settings.FlowTaskBytes.Get(p.Conf),
		Broadcast: settings.FlowBroadcastBytes.Or(memory / int64(sharers*min(max(joins, 2), mostJoins))).Get(p.Conf),
		Memory:    memory,
		OneRound:  settings.Explain.Get(p.Conf),
	})
}

// Holds implements attempt.Holder.
func (c *code) Holds(stage *plan.Stage, input int) bool {
	return slices.ContainsFunc(stage.Steps[1:], func(s plan.Step) bool {
		return slices.Contains(s.Inputs, input) && c.held[heldKey{stage.Inputs[input].Edge, s.Node}] != nil
	})
}

// Run implements planner.Code.
func (c *code) Run(a *attempt.Attempt) error {
	for key := range c.held {
		if !slices.ContainsFunc(a.Stage().Inputs, func(in plan.Input) bool { return in.Edge == key.edge }) {
			delete(c.held, key)
		}
	}
	r := &run{Attempt: a, code: c, inlets: map[int]any{}}
	return r.run()
}
