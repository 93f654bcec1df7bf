package schedule

import "time"

// A queue that has lent a job its capacity gets it back only as the job's
// containers end, and YARN does not say when others are waiting. So a job that has
// tasks waiting asks by giving a few containers back, now and then, as their tasks
// end. If new ones come at once it is alone, and goes on reusing its workers. If
// they do not, it is contended, and gives back every container after each task, as
// Hadoop does, until it has as many as before.
const (
	// probeInterval is the least time between two such probes, and how long the job
	// must have wanted more workers, and had the ones that it gives back.
	probeInterval = 3 * time.Second
	// probeSize is the most workers in a probe. They are on one node, so that
	// another job's master fits in their room.
	probeSize = 3
	// replaceTime is how long a job that is alone may wait for a new worker.
	replaceTime = 4 * time.Second
)

// share is the state of giving containers back.
type share struct {
	sated time.Duration   // when the job last had all the workers that it could use
	owed  []time.Duration // when workers were given back that have not been replaced

	probed time.Duration // when the latest probe began
	node   string        // where
	left   int           // how many more workers it may take
}

func (sh *share) replaced() { sh.owed = sh.owed[min(len(sh.owed), 1):] }

func (s *Scheduler) contended() bool {
	return len(s.share.owed) > 0 && s.now-s.share.owed[0] > replaceTime
}

// giveBack reports whether a worker whose task has ended should go, and counts it if so.
func (s *Scheduler) giveBack(w *worker) bool {
	if w.Free || !s.Wants() || !s.contended() && !s.probe(w) {
		return false
	}
	s.share.owed = append(s.share.owed, s.now)
	return true
}

// probe reports whether a worker is to be part of a probe.
func (s *Scheduler) probe(w *worker) bool {
	sh := &s.share
	if s.now-max(w.joined, sh.sated) < probeInterval {
		return false
	}
	if len(sh.owed) == 0 && s.now-sh.probed >= probeInterval {
		sh.probed, sh.node = s.now, w.Node
		sh.left = min(probeSize, (len(s.workers)+3)/4)
	}
	if sh.left == 0 || w.Node != sh.node {
		return false
	}
	sh.left--
	return true
}

// noteSated forgets the workers that are owed once the job has no use for them.
func (s *Scheduler) noteSated() {
	if !s.Wants() {
		s.share.sated, s.share.owed = s.now, nil
	}
}

// wanted lets a worker go after its task, since the cluster would soon kill it.
func (s *Scheduler) wanted(e Wanted) {
	if w := s.workers[e.Worker]; w != nil && !w.wanted {
		w.wanted = true
		s.newWork = true
	}
}
