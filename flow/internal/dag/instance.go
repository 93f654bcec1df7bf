package dag

import (
	"slices"

	"github.com/gomr-project/gomr/internal/engine/plan"
)

// An instance is one run of a Node: there is one for each round if it is in a loop.
type instance struct {
	*Node
	id    int // the Node's
	ins   []*link
	outs  []*link
	round *round

	loads bool // it is a source that reads back what was stored of the Node's records
	tag   int  // tells its stage's files from those of other stages that write one output
	note  string

	stage    *stage // once it is planned, if it is a source
	finished bool   // all of its records have been made
}

// A link takes an instance's records to an input of another. They stream along
// it within a task, unless it has an edge.
type link struct {
	from, to  *instance // to is nil if the edge is all that it is for
	port      int
	edge      *edge
	undecided bool // it is a join's input, and may yet get an edge
}

// An edge is a plan.Edge and what is known of it.
type edge struct {
	plan.Edge
	from    *instance
	sink    plan.Step // that writes it
	readers []*instance
	kept    bool // a loop may add more readers
}

// isSource reports whether a stage begins at the instance.
func (n *instance) isSource() bool {
	streams := func(l *link) bool { return l.edge == nil }
	return !slices.ContainsFunc(n.ins, streams)
}

// sources returns the sources whose stages make an instance's records, in the order
// of those records. It reports false if that depends on an undecided join.
func (n *instance) sources() (all []*instance, known bool) {
	seen := map[*instance]bool{}
	var visit func(*instance) bool
	visit = func(n *instance) bool {
		if seen[n] {
			return true
		}
		seen[n] = true
		if n.isSource() {
			all = append(all, n)
		}
		return !slices.ContainsFunc(n.ins, func(l *link) bool { return l.undecided || l.edge == nil && !visit(l.from) })
	}
	known = visit(n)
	return all, known
}

func (n *instance) isFinished() bool {
	if !n.finished {
		sources, known := n.sources()
		n.finished = known && !slices.ContainsFunc(sources, func(s *instance) bool { return s.stage == nil || !s.stage.done })
	}
	return n.finished
}

// needs reports whether n's records cannot be made before those of a source.
func (n *instance) needs(source *instance, seen map[*instance]bool) bool {
	if n == source {
		return true
	}
	if n.finished || seen[n] {
		return false
	}
	seen[n] = true
	return slices.ContainsFunc(n.ins, func(l *link) bool { return l.from.needs(source, seen) })
}

// writers returns what each task wrote of a finished edge, in the order of its
// records, and those tasks' stages.
func (e *edge) writers() (written []plan.Written, stages []int) {
	sources, _ := e.from.sources()
	for _, source := range sources {
		st := source.stage
		slot := slices.Index(st.edges, e)
		for _, task := range st.written {
			written = append(written, task[slot])
		}
		stages = append(stages, st.id)
	}
	return written, stages
}

// heldSize estimates the memory that a finished edge takes as a table.
func (e *edge) heldSize() (size int64) {
	const perKey = 64
	written, _ := e.writers()
	for _, w := range written {
		size += sum(w.Sizes) + perKey*w.Packs
	}
	return size
}

func sum(sizes []int64) (total int64) {
	for _, n := range sizes {
		total += n
	}
	return total
}

func (p *Planner) newEdge(from *instance, sink plan.Step, parts int) *edge {
	e := &edge{Edge: plan.Edge{ID: p.edges, Parts: parts, Measure: true}, from: from, sink: sink}
	p.edges++
	return e
}

// storeEdge returns an edge that keeps an instance's records as they come.
func (p *Planner) storeEdge(from *instance) *edge {
	return p.newEdge(from, plan.Step{Node: from.id, Action: plan.Store}, 1)
}

// portEdge returns an edge that is written for one input of a Node.
func (p *Planner) portEdge(from *instance, node, port int) *edge {
	n := &p.graph[node]
	if n.Kind == Lookup {
		return p.storeEdge(from)
	}
	parts := p.parts
	if n.Single {
		parts = 1
	}
	return p.newEdge(from, plan.Step{Node: node, Port: port, Action: plan.Shuffle}, parts)
}

// attach makes an edge be written, for readers that are yet to come.
func attach(e *edge) *edge {
	e.kept = true
	e.from.outs = append(e.from.outs, &link{from: e.from, edge: e})
	return e
}

// read makes an edge the next input of n.
func (n *instance) read(e *edge) {
	n.ins = append(n.ins, &link{from: e.from, to: n, port: len(n.ins), edge: e})
	e.readers = append(e.readers, n)
}

// load returns a source of the records in a stored edge.
func (p *Planner) load(e *edge, r *round) *instance {
	n := &instance{Node: e.from.Node, id: e.from.id, round: r, loads: true}
	n.read(e)
	p.add(n)
	return n
}

func (p *Planner) add(n *instance) {
	p.waiting = append(p.waiting, n)
	if n.round != nil {
		n.round.members = append(n.round.members, n)
	}
}

// sorted reports whether a Node's input is an edge whatever its size.
func (n *Node) sorted(port int) bool { return n.Kind == Group || n.Kind == Lookup && port == 1 }

// written reports whether a Node's input is an edge if it is made outside the Node's round.
func (n *Node) written(port int) bool { return n.sorted(port) || n.Kind == Join }

// instantiate makes an instance of a Node. Its inputs are given by port, but for those
// that its loop has an edge for.
func (p *Planner) instantiate(id int, inputs map[int]*instance, r *round) *instance {
	n := &instance{Node: &p.graph[id], id: id, round: r, tag: 2 * id}
	for port := range n.Inputs {
		from := inputs[port]
		if from == nil {
			n.read(r.loop.ports[inlet{id, port}])
			continue
		}
		l := &link{from: from, to: n, port: port, undecided: n.Kind == Join}
		from.outs = append(from.outs, l)
		n.ins = append(n.ins, l)
		if n.sorted(port) {
			p.materialize(l)
		}
	}
	if n.Kind == Join {
		p.beginJoin(n)
	}
	p.add(n)
	return n
}

// materialize gives a link an edge.
func (p *Planner) materialize(l *link) {
	if l.edge == nil {
		l.edge, l.undecided = p.portEdge(l.from, l.to.id, l.port), false
		l.edge.readers = append(l.edge.readers, l.to)
	}
}

// cut stores what goes along a link, so that it can go on in a later stage.
func (p *Planner) cut(l *link) {
	stored := p.storeEdge(l.from)
	l.from.outs[slices.Index(l.from.outs, l)] = &link{from: l.from, edge: stored}
	l.from = p.load(stored, l.to.round)
	l.from.tag = l.to.tag + 1
	l.from.outs = []*link{l}
}
