package master

import (
	"time"

	"github.com/gomr-project/gomr/internal/engine/journal"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// Map output is freed in two ways. A flow's stages may share their input, so a stage's
// output goes whole, when its last reader is done. In a plain job each partition has one
// reader, and goes when that has committed. Either way the readers must be in the journal
// first, or a successor would have to make their input again, and its input, back to the
// job's start. Any worker on a node can free what lies there, and what lies on a node with
// no worker waits for one. Every method here needs m.mu.

// discardDelay spares a job that is about to end the work of freeing its output in pieces.
const discardDelay = 5 * time.Second

// spentOutput is the map output that nothing will read again.
type spentOutput struct {
	unsaved  map[*journal.Record][]*journal.Record // whose output waits for the key to be journalled
	attempts map[string][]plan.Attempt             // whose output waits for a worker, by node

	reducers  []*journal.Record // that no master will run again, until discardDelay has passed
	parts     []int             // the partitions of those before them
	discarded map[string]int    // how many of parts each node has been told of
}

func newSpentOutput() spentOutput {
	return spentOutput{
		unsaved:   map[*journal.Record][]*journal.Record{},
		attempts:  map[string][]plan.Attempt{},
		discarded: map[string]int{},
	}
}

// free has a stage's output removed from the disks, once all that is settled is in the journal.
func (m *Master) free(st *stage) {
	writers := m.tasks.recordsOf(st)
	if len(m.tasks.unsaved) == 0 {
		m.freeNow(writers)
		return
	}
	last := m.tasks.unsaved[len(m.tasks.unsaved)-1]
	m.spent.unsaved[last] = append(m.spent.unsaved[last], writers...)
}

func (m *Master) freeNow(writers []*journal.Record) {
	for _, r := range writers {
		if r.Skipped == nil {
			m.spent.attempts[r.Node] = append(m.spent.attempts[r.Node], r.Attempt)
		}
	}
	for _, w := range m.workers {
		m.sendFree(w)
	}
}

// noteSaved hears of a task's record once every later master is sure to have it.
func (m *Master) noteSaved(r *journal.Record) {
	if writers, ok := m.spent.unsaved[r]; ok {
		delete(m.spent.unsaved, r)
		m.freeNow(writers)
	}
	if st, _ := m.tasks.task(r.Attempt); st.Steps == nil && st.Kind == plan.ReduceTask {
		m.spent.reducers = append(m.spent.reducers, r)
	}
}

// discard has the input of finished reducers removed from the disks.
func (m *Master) discard() {
	s := &m.spent
	before := len(s.parts)
	for len(s.reducers) > 0 && time.Since(s.reducers[0].End) >= discardDelay {
		s.parts = append(s.parts, s.reducers[0].Attempt.Task)
		s.reducers = s.reducers[1:]
	}
	if len(s.parts) == before {
		return
	}
	for _, w := range m.workers {
		m.sendFree(w)
	}
}

// sendFree tells a worker what is yet to be freed on its node.
func (m *Master) sendFree(w *worker) {
	if w.orders == nil || w.stopped {
		return
	}
	s := &m.spent
	if attempts := s.attempts[w.Node]; attempts != nil {
		m.order(w, protocol.Order{Free: attempts})
		delete(s.attempts, w.Node)
	}
	if parts := s.parts[s.discarded[w.Node]:]; len(parts) > 0 {
		m.order(w, protocol.Order{Discard: parts})
		s.discarded[w.Node] = len(s.parts)
	}
}
