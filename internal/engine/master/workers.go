package master

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/schedule"
)

// A Worker is what a Pool knows of a worker that it is starting.
type Worker struct {
	schedule.Worker
	Shuffle protocol.Store // what serves its map output, unless it does so itself
	Logs    string         // a URL
	Shares  bool           // its container has other workers
}

// An Exit is how a worker's process ended.
type Exit struct {
	Cause  string
	Stderr string
	Blame  bool // the fault may be its task's
	Memory bool // it outgrew its container
	silent bool // it never called in
}

type worker struct {
	Worker
	orders   *outbox // nil until it calls in
	stores   int     // how many of the job's it has been sent
	attempt  *run    // the latest
	admitted chan struct{}
	timer    *time.Timer // runs until it calls in
	stopped  bool
}

// exitWait is how long a worker's silence waits for the Pool to explain it.
const exitWait = 8 * time.Second

// Changed signals that Demand may have grown.
func (m *Master) Changed() <-chan struct{} { return m.changed }

// Demand returns how many more workers could be put to use now, by kind of task.
func (m *Master) Demand() [2]schedule.Demand {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sched == nil {
		return [2]schedule.Demand{}
	}
	return m.sched.Demand()
}

// MayShare reports whether a new container may have several workers.
func (m *Master) MayShare() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.crowded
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
	w := &worker{Worker: about, admitted: make(chan struct{})}
	m.workers[w.ID] = w
	m.step(schedule.Launched{Worker: w.Worker.Worker})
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
	if w.Shares && e.Memory { // the user may have meant all of that memory for one task
		m.crowded, e.Blame = true, false
	}
	failure := &report.Failure{Cause: e.Cause, Stderr: report.Tail(e.Stderr)}
	if m.LogsCommand != nil {
		failure.Logs = m.LogsCommand(id)
	}
	if w.orders == nil && e.Blame {
		m.attempts.startFailure = *failure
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
	m.step(schedule.Left{Worker: id, Blame: e.Blame, Silent: e.silent})
}

// childExited takes the word of a worker's parent, which is the first in their container.
func (m *Master) childExited(id string, e *protocol.Exit) {
	m.Exited(id, Exit{Cause: e.Cause, Stderr: e.Stderr, Memory: e.Memory, Blame: true})
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Pool.Stop(id)
}

// giveUpOn ends a worker that has started, and still not called in.
func (m *Master) giveUpOn(w *worker, wait time.Duration) {
	m.mu.Lock()
	silent := m.workers[w.ID] == w && w.orders == nil
	if silent {
		m.Pool.Stop(w.ID)
	}
	m.mu.Unlock()
	if silent {
		m.Exited(w.ID, Exit{
			Cause: fmt.Sprintf("a worker on %s had not called in after %v: is gomr.Init first in main, "+
				"and does every init function return?", w.Node, wait),
			Blame:  true,
			silent: true,
		})
	}
}

// NodeLost reports that a node no longer serves its map output.
func (m *Master) NodeLost(node string) { m.send(schedule.StoreLost{Store: node}) }

// Wanted reports that the cluster wants a worker's container back.
func (m *Master) Wanted(worker string) { m.send(schedule.Wanted{Worker: worker}) }

// order queues an order, with the stores that the worker has not heard of. It needs m.mu.
func (m *Master) order(w *worker, o protocol.Order) {
	o.Stores = m.tasks.stores[w.stores:]
	w.stores = len(m.tasks.stores)
	w.orders.put(o)
}

func (m *Master) stop(w *worker) {
	if !w.stopped {
		w.stopped = true
		m.order(w, protocol.Order{Stop: true})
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
		err := conn.Send(protocol.Welcome{Job: &m.Plan.Job, DataKey: m.dataKey})
		for order := range w.orders.all {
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
	if m.workers[w.ID] != w || w.orders != nil {
		return nil
	}
	select {
	case <-m.ended:
		return nil
	default:
	}
	w.timer.Stop()
	m.connected.Add(1)
	w.orders = newOutbox()
	if m.Pin {
		w.Shuffle = protocol.Store{
			Node:   w.Node,
			Addr:   net.JoinHostPort(w.Host, strconv.Itoa(hello.ShufflePort)),
			Worker: true,
		}
	}
	m.sendFree(w)
	m.step(schedule.Joined{Worker: w.ID})
	return w
}

func (m *Master) receive(w *worker, r *protocol.Report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.attempts.noteEnlisted(r.Enlisted)
	run := w.attempt
	if run == nil || run.id != r.Attempt || !run.End.IsZero() {
		return
	}
	alive := r.Activity != run.activity || r.Progress != run.Progress
	run.update(r)
	if r.Fetched && !run.fetched {
		run.fetched = true
		m.step(schedule.Fetched{Attempt: r.Attempt})
	}
	switch r.State {
	case protocol.Working:
		if alive {
			m.step(schedule.Progressed{Attempt: r.Attempt, Share: r.Progress})
		}
		for _, c := range r.Complaints {
			m.complained(run, c)
		}
	case protocol.Finished:
		m.step(schedule.Finished{Attempt: r.Attempt})
	case protocol.Committed:
		run.result, run.store = r.Result, w.Shuffle
		m.step(schedule.Committed{Attempt: r.Attempt})
	case protocol.Failed:
		run.fail(r.Failure)
		if r.Damaged == nil {
			m.step(schedule.Failed{Attempt: r.Attempt})
			return
		}
		m.attempts.fetchFailure = *r.Failure
		m.step(schedule.Damaged{Attempt: r.Attempt, Tasks: r.Damaged})
	}
}

func (m *Master) complained(r *run, c protocol.Complaint) {
	if m.Log != nil {
		m.Log.Printf("%s in %s: %s", r.Name, r.Worker, c.Cause)
	}
	m.attempts.fetchFailure = report.Failure{Attempt: r.Name, Cause: c.Cause}
	m.step(schedule.Complained{Attempt: r.id, Tasks: c.Tasks, Trouble: c.Trouble})
}
