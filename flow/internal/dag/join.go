package dag

import (
	"fmt"

	"github.com/gomr-project/gomr/internal/engine/report"
)

// beginJoin has the side of a join written that is likelier to fit in memory.
func (p *Planner) beginJoin(n *instance) {
	left, right := n.ins[0], n.ins[1]
	leftIsSmaller := p.estimates[n.Inputs[0]] <= p.estimates[n.Inputs[1]]
	switch {
	case p.Broadcast == 0, !n.Holds[0] && !n.Holds[1], left.edge != nil && right.edge != nil:
		p.sortBoth(n, "")
	case left.edge != nil || right.edge != nil: // it comes from outside the round
	case n.Holds[0] && (leftIsSmaller || !n.Holds[1]):
		p.materialize(left)
	default:
		p.materialize(right)
	}
}

// pending returns the input of a join that is undecided, and the other.
func (n *instance) pending() (open, written *link) {
	for i, l := range n.ins {
		if l.undecided {
			return l, n.ins[1-i]
		}
	}
	return nil, nil
}

// decideJoin streams one side of a join past the other, if that has been written
// and is small. It reports whether it decided.
func (p *Planner) decideJoin(n *instance) bool {
	open, written := n.pending()
	switch {
	case open == nil:
		return false
	case !n.Holds[written.port]:
		p.sortBoth(n, "")
		return true
	case !written.from.isFinished():
		return false
	}
	side, size := [...]string{"left", "right"}[written.port], written.edge.heldSize()
	if size > p.Broadcast {
		p.sortBoth(n, fmt.Sprintf(", since its %s side would take %s in memory", side, report.Bytes(size)))
		return true
	}
	open.undecided = false
	n.note = fmt.Sprintf("the %s at %s broadcasts its %s side, of %s in memory", n.Name, n.Where, side, report.Bytes(size))
	return true
}

func (p *Planner) sortBoth(n *instance, why string) {
	p.materialize(n.ins[0])
	p.materialize(n.ins[1])
	n.note = fmt.Sprintf("the %s at %s shuffles both sides%s", n.Name, n.Where, why)
}

// other returns the input that a join or a lookup holds in memory, while l streams.
func (l *link) other() *link {
	if l.to.Kind != Join && l.to.Kind != Lookup {
		return nil
	}
	return l.to.ins[1-l.port]
}

// unblock frees a source from waiting for the other input of a join or lookup.
func (p *Planner) unblock(l *link) {
	if l.to.Kind == Join {
		p.sortBoth(l.to, ", since one is made from the other")
	} else {
		p.cut(l)
	}
}
