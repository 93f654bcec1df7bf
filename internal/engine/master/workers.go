package master

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
)

// A Worker is what a Pool knows of a worker that it is starting.
type Worker struct {
	schedule.Worker
	Shuffle protocol.Store // what serves its map output, unless it does so itself
	Logs    string         // a URL
}

// Within parts a container's ID from the number of a worker that shares it.
const Within = "+"

// Container returns the container that a worker on YARN is in.
func Container(worker string) string {
	id, _, _ := strings.Cut(worker, Within)
	return id
}

// ExitedEarly is the cause for a worker that exits with status 0 unasked.
const ExitedEarly = "its worker exited with status 0: return from a task, never call os.Exit"

// An Exit is how a worker's process ended.
type Exit struct {
	Cause  string
	Stderr string
	Blame  bool // the fault may be its task's
	Memory bool // it outgrew its container
}

type worker struct {
	Worker
	orders   chan protocol.Order // nil until it calls in
	attempt  *run                // the latest
	admitted chan struct{}
	timer    *time.Timer // runs until it calls in
	stopped  bool
	starting bool
}

const (
	// maxStillborn is how many workers in a row may fail to start.
	maxStillborn = 6
	// exitWait is how long a worker's silence waits for the Pool to explain it.
	exitWait = 8 * time.Second
)

// Changed signals that Demand may have grown.
func (m *Master) Changed() <-chan struct{} { return m.changed }

// Demand returns how many more workers could be put to use now, for which kind
// of task, and how many of them would find their input on each host.
func (m *Master) Demand() (kind plan.Kind, n int, hosts map[string]int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sched == nil {
		return kind, 0, nil
	}
	kind, n, hosts = m.sched.Demand()
	return kind, max(n-m.starting, 0), maps.Clone(hosts)
}

// SetWaiting says why workers are not coming, or with "" that they are.
func (m *Master) SetWaiting(reason string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting = reason
}

// Starting announces a worker, before its process starts. It gets no work until
// admit has been called, with what a NodeManager says only after that start.
func (m *Master) Starting(about Worker) (admit func(shuffle protocol.Store)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.Pin {
		about.Store = about.ID
	}
	w := &worker{Worker: about, starting: true, admitted: make(chan struct{})}
	m.workers[w.ID] = w
	m.starting++
	wait := time.Minute
	if !w.Free { // its node may have large archives to fetch
		wait = 15 * time.Minute
	}
	w.timer = time.AfterFunc(wait, func() { m.giveUpOn(w, wait) })
	return func(shuffle protocol.Store) {
		w.Shuffle = shuffle
		close(w.admitted)
	}
}

// Exited reports that a worker is gone, or could not be started.
func (m *Master) Exited(id string, e Exit) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := m.workers[id]
	if w == nil {
		return
	}
	defer delete(m.workers, id)
	w.timer.Stop()
	failure := &report.Failure{Cause: e.Cause, Stderr: report.Tail(e.Stderr)}
	if m.LogsCommand != nil {
		failure.Logs = m.LogsCommand(id)
	}
	if w.starting {
		m.starting--
		if e.Blame {
			m.failedToStart(w.Node, failure)
		}
	}
	switch r := w.attempt; {
	case r == nil:
	case r.Failure != nil:
		r.Failure.Stderr = cmp.Or(r.Failure.Stderr, failure.Stderr)
	case r.End.IsZero():
		if e.Memory || strings.Contains(e.Stderr, "out of memory") {
			failure.Cause += fmt.Sprintf("\nThe task outgrew its %d MB: raise mapreduce.%s.memory.mb, or keep less in memory.",
				m.Plan.Settings.Phases[r.id.Kind].MemoryMB, r.id.Kind)
		}
		r.fail(failure)
	}
	m.step(schedule.Left{Worker: id, Blame: e.Blame})
}

// failedToStart keeps workers off a node where they cannot start, and ends the
// job if they can start nowhere.
func (m *Master) failedToStart(node string, failure *report.Failure) {
	m.unfit[node]++
	if m.unfit[node] == m.Plan.Settings.NodeFailures && m.banned+1 < m.Nodes {
		m.banned++
		m.Pool.Ban(node, false)
	}
	for _, w := range m.workers {
		if !w.starting && !w.stopped {
			return
		}
	}
	m.stillborn++
	if m.stillborn >= maxStillborn {
		failure.Summary = fmt.Sprintf("%d workers in a row could not start", m.stillborn)
		m.step(schedule.Abort{Err: failure})
	}
}

// giveUpOn ends a worker that has started, and still not called in.
func (m *Master) giveUpOn(w *worker, wait time.Duration) {
	m.mu.Lock()
	silent := m.workers[w.ID] == w && w.starting
	if silent {
		m.stillborn += maxStillborn / 2 // it is a long wait to repeat
		m.Pool.Stop(w.ID)
	}
	m.mu.Unlock()
	if silent {
		m.Exited(w.ID, Exit{
			Cause: fmt.Sprintf("a worker on %s had not called in after %v: is gomr.Init first in main, "+
				"and does every init function return?", w.Node, wait),
			Blame: true,
		})
	}
}

// NodeLost reports that a node no longer serves its map output.
func (m *Master) NodeLost(node string) { m.send(schedule.StoreLost{Store: node}) }

func (m *Master) stop(w *worker) {
	if !w.stopped {
		w.stopped = true
		w.orders <- protocol.Order{Stop: true}
		close(w.orders)
		m.Pool.Stop(w.ID)
	}
}

// serveWorker relays one worker's orders and reports until it goes.
func (m *Master) serveWorker(conn *protocol.Conn, hello protocol.Hello) {
	w := m.join(hello)
	if w == nil {
		return
	}
	defer m.connected.Done()
	go func() {
		err := conn.Send(&m.Plan.Job)
		for order := range w.orders {
			if err == nil {
				err = conn.Send(order)
			}
		}
	}()
	for {
		var r protocol.Report
		if err := conn.Receive(&r); err != nil {
			// A process that dies closes its connections. Silence is the node's fault.
			silent := errors.Is(err, syscall.ETIMEDOUT) || errors.Is(err, syscall.EHOSTUNREACH)
			time.AfterFunc(exitWait, func() {
				m.Exited(w.ID, Exit{Cause: fmt.Sprintf("lost the connection to its worker on %s: %v", w.Node, err), Blame: !silent})
			})
			return
		}
		m.receive(w, &r)
	}
}

func (m *Master) join(hello protocol.Hello) *worker {
	m.mu.Lock()
	w := m.workers[hello.Worker]
	m.mu.Unlock()
	if w == nil {
		return nil
	}
	select {
	case <-w.admitted:
	case <-m.ended:
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.workers[w.ID] != w || !w.starting {
		return nil
	}
	select {
	case <-m.ended:
		return nil
	default:
	}
	w.timer.Stop()
	m.connected.Add(1)
	m.starting--
	m.stillborn, w.starting = 0, false
	// At most a Run, a Commit and a Stop can be unanswered, so sends never block.
	w.orders = make(chan protocol.Order, 4)
	if m.Pin {
		w.Shuffle = protocol.Store{
			Node:   w.Node,
			Addr:   net.JoinHostPort(w.Host, strconv.Itoa(hello.ShufflePort)),
			Worker: true,
		}
	}
	m.step(schedule.Joined{Worker: w.Worker.Worker})
	return w
}

func (m *Master) receive(w *worker, r *protocol.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	run := w.attempt
	if run == nil || run.id != r.Attempt || !run.End.IsZero() {
		return
	}
	alive := r.Activity != run.activity || r.Progress != run.Progress
	run.update(r)
	switch r.Stage {
	case protocol.Working:
		if alive {
			m.step(schedule.Progressed{Attempt: r.Attempt, Share: r.Progress})
		}
	case protocol.Finished:
		run.result = r.Result
		m.step(schedule.Finished{Attempt: r.Attempt})
	case protocol.Committed:
		run.store = w.Shuffle
		m.step(schedule.Committed{Attempt: r.Attempt})
	case protocol.Failed:
		run.fail(r.Failure)
		if r.Missing != nil {
			m.book.lastMissing = r.Failure
			m.step(schedule.Missing{Attempt: r.Attempt, Maps: r.Missing})
		} else {
			m.step(schedule.Failed{Attempt: r.Attempt})
		}
	}
}
