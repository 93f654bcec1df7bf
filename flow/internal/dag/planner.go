package dag

import (
	"errors"
	"slices"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/task"
)

// Options is what a Planner goes by, beside sizes.
type Options struct {
	Maps      [][]plan.Task // of the Reads
	Slots     int
	TaskBytes int64 // the input of one task, or 0 to choose by Slots
	Broadcast int64 // the most memory for a side of a join
	Memory    int64 // the most for a lookup's table
	OneRound  bool  // end each loop after one round
}

// A Planner is the plan.Planner of a Graph.
//
// What it chooses depends on sizes and never on timing. Each choice is made from an
// edge that is complete, or when no stage is running, and the same edges are
// complete by then whichever stage finished first.
type Planner struct {
	Options
	graph     Graph
	estimates []int64
	parts     int // of every sorted edge, so that any two can be joined

	waiting []*instance // those that may yet be a source, or are a join to decide
	loops   []*loop
	stages  []*stage
	unfreed []*stage
	running int
	edges   int
}

// New returns a Planner that has not started.
func New(g Graph, o Options) *Planner {
	var input int64
	read := func(source int) (size int64) {
		for _, t := range o.Maps[source] {
			size += t.Length()
		}
		input += size
		return size
	}
	p := &Planner{Options: o, graph: g, estimates: g.estimates(read)}
	p.parts = partitions(input, o.Slots)
	return p
}

// Start implements plan.Planner.
func (p *Planner) Start() (plan.Change, error) {
	made := map[int]*instance{}
	for id, n := range p.graph {
		switch {
		case n.Kind == Exit:
			made[id] = p.beginLoop(id, made)
		case n.Loop == nil:
			inputs := map[int]*instance{}
			for port, in := range n.Inputs {
				inputs[port] = made[in]
			}
			made[id] = p.instantiate(id, inputs, nil)
		}
	}
	return p.advance()
}

// Finished implements plan.Planner.
func (p *Planner) Finished(id int, written [][]plan.Written, counters task.Counters) (plan.Change, error) {
	st := p.stages[id]
	st.done, st.written = true, written
	p.running--
	if r := st.source.round; r != nil {
		r.counters.Merge(counters)
	}
	return p.advance()
}

// advance makes every choice that can be made, and returns the stages that can run.
func (p *Planner) advance() (change plan.Change, err error) {
	for {
		for p.decide() {
		}
		ready, blocked := p.ready()
		for _, source := range ready {
			st, err := p.plan(source)
			if err != nil {
				return change, err
			}
			change.Stages = append(change.Stages, st)
		}
		switch own := slices.IndexFunc(blocked, block.isOwnDoing); {
		case own >= 0:
			p.unblock(blocked[own].link)
		case p.running == 0 && len(blocked) > 0: // some sources wait for each other
			p.unblock(slices.MinFunc(blocked, block.compare).link)
		case p.running == 0 && len(p.waiting) > 0:
			return change, errors.New("the flow has stages left that cannot be planned")
		default:
			change.Free = p.free()
			return change, nil
		}
	}
}

// decide settles the joins and rounds that can be, and reports whether there were any.
func (p *Planner) decide() (some bool) {
	for _, n := range p.waiting {
		if n.Kind == Join && !n.loads {
			some = p.decideJoin(n) || some
		}
	}
	for _, l := range p.loops {
		some = p.endRound(l) || some
	}
	return some
}

// A block is a source whose records cannot go along a link yet.
type block struct {
	source *instance
	link   *link
}

// isOwnDoing reports whether the source waits for something that is made from it.
func (b block) isOwnDoing() bool { return b.link.other().from.needs(b.source, map[*instance]bool{}) }

// compare orders blocks in a way that does not depend on timing.
func (b block) compare(other block) int { return b.link.to.id - other.link.to.id }

// ready returns the sources that can run now, and what holds up those whose input is there.
func (p *Planner) ready() (ready []*instance, blocked []block) {
	p.waiting = slices.DeleteFunc(p.waiting, func(n *instance) bool {
		switch {
		case slices.ContainsFunc(n.ins, func(l *link) bool { return l.undecided }):
			return false
		case !n.isSource():
			return true
		case slices.ContainsFunc(n.ins, func(l *link) bool { return !l.from.isFinished() }):
			return false
		}
		links := n.blockedLinks(map[*instance]bool{})
		for _, l := range links {
			blocked = append(blocked, block{n, l})
		}
		if links == nil {
			ready = append(ready, n)
		}
		return links == nil
	})
	return ready, blocked
}

// blockedLinks returns the links downstream that records cannot go along yet.
func (n *instance) blockedLinks(seen map[*instance]bool) (blocked []*link) {
	if seen[n] {
		return nil
	}
	seen[n] = true
	for _, l := range n.outs {
		switch {
		case l.edge != nil:
		case l.undecided || l.other() != nil && !l.other().from.isFinished():
			blocked = append(blocked, l)
		default:
			blocked = append(blocked, l.to.blockedLinks(seen)...)
		}
	}
	return blocked
}

// free returns the finished stages whose edges have had their last readers.
func (p *Planner) free() (ids []int) {
	needed := func(e *edge) bool {
		return e.kept || slices.ContainsFunc(e.readers, func(n *instance) bool { return !n.isFinished() })
	}
	p.unfreed = slices.DeleteFunc(p.unfreed, func(st *stage) bool {
		if !st.done || slices.ContainsFunc(st.edges, needed) {
			return false
		}
		ids = append(ids, st.id)
		st.written = nil
		return true
	})
	return ids
}
