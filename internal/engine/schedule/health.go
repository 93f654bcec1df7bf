package schedule

import (
	"maps"
	"slices"
	"time"
)

const (
	// stallTime is how long work may wait with nothing running before bans are lifted.
	// While few nodes are banned it is longer, since the others are probably only full,
	// and a sick node is the one that always has room.
	stallTime     = 30 * time.Second
	longStallTime = 5 * time.Minute
	// maxFailedStarts is how many workers in a row may fail to start, if that
	// happens on several nodes. On one alone it may happen four times as often.
	maxFailedStarts = 6
	severalNodes    = 3
)

// health is what is known against nodes.
type health struct {
	banned    map[string]bool
	strikes   map[string]int
	suspected map[string]bool // of being cut off; a node is so only once
	grievance map[string]*grievance
	busy      map[string]time.Duration // when each node's store was last said to be
	stalled   time.Duration            // since the latest ban, or end of an attempt

	everStarted  bool
	failedStarts int             // since a worker last joined
	startWeight  int             // the same, with more for those that were long waited for
	failedOn     map[string]bool // the nodes of those
}

func newHealth() health {
	return health{
		banned:    map[string]bool{},
		strikes:   map[string]int{},
		suspected: map[string]bool{},
		grievance: map[string]*grievance{},
		busy:      map[string]time.Duration{},
		failedOn:  map[string]bool{},
	}
}

func (h *health) started() {
	h.everStarted = true
	h.failedStarts, h.startWeight = 0, 0
	clear(h.failedOn)
}

// strike counts a failure against a node, and bans it after several.
func (s *Scheduler) strike(node string) {
	s.health.strikes[node]++
	if s.health.strikes[node] >= s.conf.Settings.NodeFailures && s.mayBan() {
		s.ban(node)
	}
}

// mayBan reports false once a third of the nodes are banned: then the fault is not theirs.
func (s *Scheduler) mayBan() bool { return 3*len(s.health.banned) < s.conf.Nodes }

// ban keeps work off a node, unless it is the last.
func (s *Scheduler) ban(node string) {
	if !s.health.banned[node] && len(s.health.banned)+1 < s.conf.Nodes {
		s.health.banned[node] = true
		s.health.stalled = s.now
		s.newWork = true
		s.do(Ban{Node: node})
	}
}

// liftBans gives banned nodes another chance when no other has room.
func (s *Scheduler) liftBans() {
	wait := stallTime
	if s.mayBan() {
		wait = longStallTime
	}
	if len(s.attempts) > 0 || s.now-s.health.stalled <= wait {
		return
	}
	for _, node := range slices.Sorted(maps.Keys(s.health.banned)) {
		delete(s.health.strikes, node)
		s.do(Ban{Node: node, Lift: true})
	}
	clear(s.health.banned)
}

// failedToStart keeps workers off a node where they cannot start, and ends the
// job if they can start nowhere. A broken node is always empty, so it may get many
// workers before a sound one's first has joined.
func (s *Scheduler) failedToStart(node string, silent bool) {
	h := &s.health
	known := h.banned[node]
	h.strikes[node]++
	if h.strikes[node] >= s.conf.Settings.NodeFailures {
		s.ban(node)
	}
	if len(s.workers) > 0 {
		return
	}
	h.failedOn[node] = true
	h.failedStarts++
	switch {
	case known: // a large node may have been given dozens at once
	case silent:
		h.startWeight += 1 + maxFailedStarts/2
	default:
		h.startWeight++
	}
	for _, w := range s.starting {
		if !h.failedOn[w.Node] {
			return
		}
	}
	widespread := h.startWeight >= maxFailedStarts && len(h.failedOn) >= min(s.conf.Nodes, severalNodes)
	if widespread || !h.everStarted && h.startWeight >= 4*maxFailedStarts {
		s.end(&StartError{h.failedStarts})
	}
}
