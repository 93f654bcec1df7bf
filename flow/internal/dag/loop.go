package dag

import (
	"slices"

	"github.com/gomr-project/gomr/task"
)

// A loop is a Loop that is running. What its rounds read from outside is written
// once, and each round's result is stored, since only its counters say whether the
// next round or the loop's Exit reads it.
type loop struct {
	*Loop
	nodes  []int
	result int

	ports  map[[2]int]*edge // for inputs that are sorted or held, by node and port
	stored map[int]*edge    // for those that stream, by the node outside
	state  *edge            // the last round's result
	exit   *instance
	round  *round
}

type round struct {
	loop     *loop
	number   int // from 1
	members  []*instance
	counters task.Counters
}

// beginLoop is called at a loop's Exit, and returns the instance of that.
func (p *Planner) beginLoop(exit int, outside map[int]*instance) *instance {
	node := &p.graph[exit]
	l := &loop{Loop: node.Loop, result: node.Inputs[0], ports: map[[2]int]*edge{}, stored: map[int]*edge{}}
	for id, n := range p.graph[:exit] {
		if n.Loop != l.Loop {
			continue
		}
		l.nodes = append(l.nodes, id)
		for port, in := range n.Inputs {
			switch from := outside[in]; {
			case from == nil:
			case n.Kind == Round:
				l.state = attach(p.storeEdge(from))
			case n.sorted(port) || n.Kind == Join:
				l.ports[[2]int{id, port}] = attach(p.portEdge(from, id, port))
			case l.stored[in] == nil:
				l.stored[in] = attach(p.storeEdge(from))
			}
		}
	}
	// Until the loop ends, its Exit waits as it would for an undecided join.
	l.exit = &instance{Node: node, id: exit, loads: true, tag: 2 * exit}
	l.exit.ins = []*link{{from: l.state.from, undecided: true}}
	p.add(l.exit)
	p.loops = append(p.loops, l)
	p.beginRound(l, 1)
	return l.exit
}

func (p *Planner) beginRound(l *loop, number int) {
	r := &round{loop: l, number: number, counters: task.Counters{}}
	made := map[int]*instance{}
	for _, id := range l.nodes {
		n := &p.graph[id]
		if n.Kind == Round {
			made[id] = p.load(l.state, r)
			l.state.kept = false
			continue
		}
		inputs := map[int]*instance{}
		for port, in := range n.Inputs {
			if l.ports[[2]int{id, port}] != nil {
				continue
			}
			if made[in] == nil {
				made[in] = p.load(l.stored[in], r)
			}
			inputs[port] = made[in]
		}
		made[id] = p.instantiate(id, inputs, r)
	}
	l.round, l.state = r, attach(p.storeEdge(made[l.result]))
	l.exit.ins[0].from = l.state.from
}

// endRound starts the next round of a loop, or its Exit, if the present round has
// finished. It reports whether it had.
func (p *Planner) endRound(l *loop) bool {
	r := l.round
	if r == nil || slices.ContainsFunc(r.members, func(n *instance) bool { return !n.isFinished() }) {
		return false
	}
	if r.number < l.Most && !p.OneRound && (l.Done == nil || !l.Done(r.counters)) {
		p.beginRound(l, r.number+1)
		return true
	}
	l.round, l.exit.ins = nil, nil
	l.exit.read(l.state)
	l.state.kept = false
	for _, e := range l.ports {
		e.kept = false
	}
	for _, e := range l.stored {
		e.kept = false
	}
	return true
}
