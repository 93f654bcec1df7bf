package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// A fetch that fails has two ends, and either may be at fault. An attempt repeats
// its complaint about a store every Settings.Fetch.Retry, and the evidence decides:
//
//	the store says that the output is gone      its tasks run again
//	several nodes cannot reach a store          its tasks run again, and its node is banned
//	a node reaches none of several stores       that node is banned, and its attempts move
//	one node alone keeps failing on several     the same
//	... on one that a third has fetched from    the same
//	one node alone keeps failing on one store   its tasks run again elsewhere
//	many nodes' stores stay busy                the same, once; that never fails the job
//	few nodes' stores stay busy                 their tasks run again, and those nodes are banned
//
// A node is suspected only once, so that a wrong guess cannot repeat itself. A task that is
// to run elsewhere may find room only where it was. If it is lost there again, that node is banned.
const enoughReports = 3

// A grievance is the recent complaints about one store.
type grievance struct {
	nodes   map[string]bool
	reports int
	latest  time.Duration
}

// current returns those of the attempts that are still their tasks' winners.
func (s *Scheduler) current(ids []plan.Attempt) []*task {
	var tasks []*task
	for _, id := range ids {
		if t := s.tasks[id.Kind][id.Task]; t.settled && t.winner == id {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

func (s *Scheduler) complained(e Complained) {
	a, tasks := s.attempts[e.Attempt], s.current(e.Tasks)
	if a == nil || len(tasks) == 0 {
		return
	}
	if a.complaints == nil {
		a.complaints = map[string]int{}
	}
	store, node := tasks[0].store, a.worker.Node
	a.complaints[store]++
	persistent := a.complaints[store] >= enoughReports
	switch e.Trouble {
	case protocol.Gone:
		s.rerun(tasks)
		return
	case protocol.Busy:
		s.health.busy[tasks[0].node] = s.now
		if persistent {
			s.moveFromBusy(tasks)
		}
		return
	case protocol.Isolated:
		if s.suspect(node) {
			return
		}
	}
	g := s.grieve(store, node)
	switch {
	case len(g.nodes) > 1 && g.reports >= enoughReports:
		s.abandon(store, tasks)
		if s.mayBan() {
			s.ban(tasks[0].node)
		}
	case !persistent:
	case (s.complainsAlone(a) > 1 || othersFetched(a, tasks[0])) && s.suspect(node):
	default:
		s.abandon(store, tasks)
	}
}

func (s *Scheduler) fetched(a *attempt) {
	a.fetching = false
	st := a.task.stage
	if st.fetchedOn == nil {
		st.fetchedOn = map[string]time.Duration{}
	}
	st.fetchedOn[a.worker.Node] = s.now
}

// othersFetched reports whether a third node has got a task's output while an
// attempt was failing to. The task's own node reads its disk, which proves nothing.
func othersFetched(a *attempt, t *task) bool {
	for node, at := range a.task.stage.fetchedOn {
		if at > a.started && node != a.worker.Node && node != t.node {
			return true
		}
	}
	return false
}

// forgotten reports whether a complaint is too old to count, since a store may recover.
func (s *Scheduler) forgotten(at time.Duration) bool {
	return s.now-at > s.conf.Settings.Fetch.ReadTimeout+enoughReports*s.conf.Settings.Fetch.Retry
}

// grieve records a complaint.
func (s *Scheduler) grieve(store, node string) *grievance {
	g := s.health.grievance[store]
	if g == nil || s.forgotten(g.latest) {
		g = &grievance{nodes: map[string]bool{}}
		s.health.grievance[store] = g
	}
	g.nodes[node] = true
	g.reports++
	g.latest = s.now
	return g
}

// complainsAlone returns how many stores an attempt has complained of that no other node has.
func (s *Scheduler) complainsAlone(a *attempt) (n int) {
	for store := range a.complaints {
		if g := s.health.grievance[store]; g != nil && len(g.nodes) == 1 && g.nodes[a.worker.Node] {
			n++
		}
	}
	return n
}

// suspect moves the fetching attempts off a node that seems to be cut off, and
// reports whether it did.
func (s *Scheduler) suspect(node string) bool {
	if s.health.suspected[node] || !s.mayBan() {
		return false
	}
	s.health.suspected[node] = true
	s.ban(node)
	for _, w := range s.sortedWorkers() {
		if a := w.attempt; a != nil && a.fetching && w.Node == node {
			s.cancel(a)
		}
	}
	return true
}

// abandon reruns tasks whose store is out of reach.
func (s *Scheduler) abandon(store string, tasks []*task) {
	delete(s.health.grievance, store)
	for _, a := range s.attempts {
		delete(a.complaints, store)
	}
	s.rerun(tasks)
}

// rerun runs tasks again whose output could not be had, but not for ever.
func (s *Scheduler) rerun(tasks []*task) {
	for _, t := range tasks {
		t.losses++
		if t.losses > s.conf.Settings.Phases[t.stage.kind].Attempts {
			s.end(&TaskError{Attempt: t.winner, Tries: t.losses, Lost: true})
			return
		}
		if t.lostOn == t.node && s.mayBan() {
			s.ban(t.node)
		}
		t.lostOn = t.node
		s.avoid(t, t.node)
		s.lose(t)
	}
}

// moveFromBusy reruns tasks whose store stays busy. If a third of the nodes are busy
// too, the load is the cluster's, and a ban or a second move would only add to it.
func (s *Scheduler) moveFromBusy(tasks []*task) {
	node := tasks[0].node
	maps.DeleteFunc(s.health.busy, func(_ string, at time.Duration) bool { return s.forgotten(at) })
	if others := len(s.health.busy) - 1; 3*others < s.conf.Nodes && s.mayBan() {
		s.ban(node)
	}
	for _, t := range tasks {
		if s.health.banned[node] || !t.movedFromBusy && s.conf.Nodes > 1 {
			t.movedFromBusy = true
			s.avoid(t, t.node)
			s.lose(t)
		}
	}
}

func (s *Scheduler) damaged(e Damaged) {
	a := s.attempts[e.Attempt]
	if a == nil {
		return
	}
	s.close(a, Killed)
	s.rerun(s.current(e.Tasks))
	s.retry(a.task)
	s.offer(a.worker)
}

const (
	// yieldTime is how long a task waits for a new worker before it takes one from
	// an attempt that cannot go on without it.
	yieldTime = time.Second
	// maxEarlyWait is how long attempts that started early hold their workers while
	// none of the tasks that they wait for ends.
	maxEarlyWait = time.Minute
)

// unblock takes workers from attempts that wait for input, when others need them.
func (s *Scheduler) unblock() {
	var blocked []*attempt
	for _, w := range s.sortedWorkers() {
		if a := w.attempt; a != nil && a.fetching && !a.task.stage.ready() {
			a.started = s.now // waiting is not its own slowness
			blocked = append(blocked, a)
		}
	}
	starved := -len(s.starting)
	for _, st := range s.active {
		if st.ready() && st.queue.size > 0 && s.now-st.queue.since >= yieldTime {
			starved += st.queue.size - len(st.queue.avoiding)
		}
	}
	slices.SortStableFunc(blocked, func(a, b *attempt) int { return cmp.Compare(a.share, b.share) })
	var cancelled []*attempt
	for i, a := range blocked {
		if i < starved || a.worker.wanted || s.tooEarly(a.task.stage) {
			cancelled = append(cancelled, a)
		}
	}
	for _, a := range cancelled {
		a.task.stage.late = true
		if s.attempts[a.id] == a {
			s.cancel(a)
		}
	}
}

// tooEarly reports whether a stage's early start has turned out to be a waste.
func (s *Scheduler) tooEarly(st *stage) bool {
	return slices.ContainsFunc(st.parents, func(p *stage) bool {
		return !p.done && (s.contended() || s.now-p.lastWin > maxEarlyWait)
	})
}
