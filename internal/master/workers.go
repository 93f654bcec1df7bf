package master

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"strconv"
	"time"

	"github.com/gomr-project/gomr/internal/link"
	"github.com/gomr-project/gomr/internal/plan"
	"github.com/gomr-project/gomr/internal/report"
	"github.com/gomr-project/gomr/internal/schedule"
)

// A Worker is what a Pool knows of a worker that it is starting.
type Worker struct {
	schedule.Worker
	ShuffleAddr string // its NodeManager's, unless workers serve
	Logs        string // a URL
}

// An Exit is how a worker's process ended.
type Exit struct {
	Cause  string
	Stderr string
	Blame  bool // the fault may be its task's
}

type worker struct {
	Worker
	orders   chan link.Order // nil until it calls in
	attempt  *run            // the latest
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
	kind, n, hosts = m.sched.Demand()
	return kind, max(n-m.starting, 0), maps.Clone(hosts)
}

// SetWaiting says why workers are not coming, or with "" that they are.
func (m *Master) SetWaiting(reason string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting = reason
}

// Starting announces a worker. It must come before the worker calls in.
func (m *Master) Starting(w Worker) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if w.Store = w.Node; m.Pin {
		w.Store = w.ID
	}
	m.workers[w.ID] = &worker{Worker: w, starting: true}
	m.starting++
}

// SetShuffleAddr corrects the address that Starting gave.
func (m *Master) SetShuffleAddr(worker, addr string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if w := m.workers[worker]; w != nil {
		w.ShuffleAddr = addr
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
	failure := &report.Failure{Cause: e.Cause, Stderr: report.Tail(e.Stderr)}
	if m.LogsCommand != nil {
		failure.Logs = m.LogsCommand(id)
	}
	if w.starting {
		m.starting--
		if e.Blame {
			m.stillborn++
		}
		if m.stillborn >= maxStillborn {
			failure.Summary = fmt.Sprintf("%d workers in a row could not start", m.stillborn)
			m.step(schedule.Abort{Err: failure})
		}
	}
	switch r := w.attempt; {
	case r == nil:
	case r.Failure != nil:
		r.Failure.Stderr = cmp.Or(r.Failure.Stderr, failure.Stderr)
	case r.End.IsZero():
		r.fail(failure)
	}
	m.step(schedule.Left{Worker: id, Blame: e.Blame})
}

// NodeLost reports that a node no longer serves its map output.
func (m *Master) NodeLost(node string) { m.send(schedule.StoreLost{Store: node}) }

func (m *Master) stop(w *worker) {
	if !w.stopped {
		w.stopped = true
		w.orders <- link.Order{Stop: true}
		close(w.orders)
		m.Pool.Stop(w.ID)
	}
}

// serveWorker relays one worker's orders and reports until it goes.
func (m *Master) serveWorker(conn *link.Conn, hello link.Hello) {
	w := m.join(hello)
	if w == nil {
		return
	}
	go func() {
		err := conn.Send(&m.Plan.Job)
		for order := range w.orders {
			if err == nil {
				err = conn.Send(order)
			}
		}
	}()
	for {
		var r link.Report
		if err := conn.Receive(&r); err != nil {
			time.AfterFunc(exitWait, func() {
				m.Exited(w.ID, Exit{Cause: fmt.Sprintf("lost the connection to its worker on %s: %v", w.Node, err), Blame: true})
			})
			return
		}
		m.receive(w, &r)
	}
}

func (m *Master) join(hello link.Hello) *worker {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := m.workers[hello.Worker]
	if w == nil || !w.starting {
		return nil
	}
	select {
	case <-m.ended:
		return nil
	default:
	}
	m.starting--
	m.stillborn, w.starting = 0, false
	// At most a Run, a Commit and a Stop can be unanswered, so sends never block.
	w.orders = make(chan link.Order, 4)
	if m.Pin {
		w.ShuffleAddr = net.JoinHostPort(w.Host, strconv.Itoa(hello.ShufflePort))
	}
	m.step(schedule.Joined{Worker: w.Worker.Worker})
	return w
}

func (m *Master) receive(w *worker, r *link.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	run := w.attempt
	if run == nil || run.id != r.Attempt || !run.End.IsZero() {
		return
	}
	alive := r.Activity != run.activity || r.Progress != run.Progress
	run.update(r)
	switch r.Stage {
	case link.Working:
		if alive {
			m.step(schedule.Progressed{Attempt: r.Attempt, Share: r.Progress})
		}
	case link.Finished:
		run.result = r.Result
		m.step(schedule.Finished{Attempt: r.Attempt})
	case link.Committed:
		run.store = link.Store{Node: w.Node, Addr: w.ShuffleAddr, Worker: m.Pin}
		m.step(schedule.Committed{Attempt: r.Attempt})
	case link.Failed:
		if run.fail(r.Failure); r.Missing != nil {
			m.book.lastMissing = r.Failure
			m.step(schedule.Missing{Attempt: r.Attempt, Maps: r.Missing})
		} else {
			m.step(schedule.Failed{Attempt: r.Attempt})
		}
	}
}
