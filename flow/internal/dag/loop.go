package dag

import (
	"slices"

	"github.com/gomr-project/gomr/task"
)

// A loop is a Loop that is running. What its rounds read from outside is written
// once. Each round's result is written in the forms that the next round reads, and
// is also stored if the loop may end there.
type loop struct {
	*Loop
	nodes  []int
	first  int // its Round
	result int

	ports  map[inlet]*edge // for inputs that are sorted or held, from outside or from the last round
	stored map[int]*edge   // for those that stream, by the node outside, or the Round
	exit   *instance
	round  *round
}

// An inlet is one input of a Node.
type inlet struct{ node, port int }

type round struct {
	loop     *loop
	number   int // from 1
	members  []*instance
	counters task.Counters
}

// beginLoop is called at a loop's Exit, and returns the instance of that.
func (p *Planner) beginLoop(exit int, outside map[int]*instance) *instance {
	node := &p.graph[exit]
	l := &loop{Loop: node.Loop, result: node.Inputs[0], ports: map[inlet]*edge{}, stored: map[int]*edge{}}
	for id, n := range p.graph[:exit] {
		switch {
		case n.Loop != l.Loop:
		case n.Kind == Round:
			l.first = id
		default:
			l.nodes = append(l.nodes, id)
		}
	}
	for id := range p.graph[:exit] {
		if from := outside[id]; from != nil {
			p.offer(l, id, from)
		}
	}
	p.offer(l, l.first, outside[p.graph[l.first].Inputs[0]])

	// Until the loop ends, its Exit waits as it would for an undecided join.
	l.exit = &instance{Node: node, id: exit, loads: true, tag: 2 * exit, ins: []*link{{undecided: true}}}
	p.add(l.exit)
	p.loops = append(p.loops, l)
	p.beginRound(l, 1)
	return l.exit
}

// offer has an instance's records written for each of a loop's Nodes that reads the Node id.
func (p *Planner) offer(l *loop, id int, from *instance) {
	for _, reader := range l.nodes {
		n := &p.graph[reader]
		for port, in := range n.Inputs {
			switch {
			case in != id:
			case n.written(port):
				l.ports[inlet{reader, port}] = attach(p.portEdge(from, reader, port))
			default:
				p.store(l, id, from)
			}
		}
	}
}

func (p *Planner) store(l *loop, id int, from *instance) {
	if l.stored[id] == nil {
		l.stored[id] = attach(p.storeEdge(from))
	}
}

func (p *Planner) beginRound(l *loop, number int) {
	r := &round{loop: l, number: number, counters: task.Counters{}}
	made := map[int]*instance{}
	for _, id := range l.nodes {
		inputs := map[int]*instance{}
		for port, in := range p.graph[id].Inputs {
			if l.ports[inlet{id, port}] != nil {
				continue
			}
			if made[in] == nil {
				made[in] = p.load(l.stored[in], r)
			}
			inputs[port] = made[in]
		}
		made[id] = p.instantiate(id, inputs, r)
	}
	p.release(l, func(id int) bool { return id == l.first })

	result, last := made[l.result], number == l.Most || p.OneRound
	if !last {
		p.offer(l, l.first, result)
	}
	if last || l.Done != nil {
		p.store(l, l.first, result)
	}
	l.round, l.exit.ins[0].from = r, result
}

// release says that the edges of some Nodes will have no more readers in a loop.
func (p *Planner) release(l *loop, chosen func(id int) bool) {
	for in, e := range l.ports {
		if chosen(p.graph[in.node].Inputs[in.port]) {
			e.kept = false
			delete(l.ports, in)
		}
	}
	for id, e := range l.stored {
		if chosen(id) {
			e.kept = false
			delete(l.stored, id)
		}
	}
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
	l.exit.read(l.stored[l.first])
	p.release(l, func(int) bool { return true })
	return true
}
