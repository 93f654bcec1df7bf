// Package worker carries out a master's orders, one attempt at a time.
package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/failure"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
	"github.com/gomr-project/gomr/internal/engine/sorter"
	"github.com/gomr-project/gomr/internal/hadoop/trust"
)

// Config says where a worker is.
type Config struct {
	ID, Master string
	Secret     protocol.Secret
	Node       string
	Dirs       []string
	CacheDir   string
	Scratch    string // removed if the worker finds its parent dead
	LogDir     string // where profiles go
	Stderr     string // the file that standard error goes to, if it does
	Serve      bool   // serve this node's map output
	Ports      string // within these, if any
	Heartbeat  time.Duration
	OwnProcess bool // the process is the worker's to tune and measure
	Sharers    int  // how many workers its container has, if several
}

// grace is how long a stopped attempt gets to clean up after itself.
const grace = 2 * time.Second

var (
	errStopped = errors.New("the master stopped this attempt")
	errHung    = errors.New("the attempt does not stop")
)

// Run works until the master says stop, when it returns nil, or goes away. It
// may leave a hung attempt behind, so a process should exit after it.
func Run(ctx context.Context, c Config, build attempt.Builder) error {
	if err := run(ctx, c, build); !errors.Is(err, errHung) {
		return err
	}
	return nil
}

// run is Run, but returns errHung if it was told to stop and its attempt would not.
func run(ctx context.Context, c Config, build attempt.Builder) error {
	hello := protocol.Hello{Worker: c.ID}
	if c.Serve {
		port, server, err := shuffle.Serve(c.Dirs, c.Secret, c.Ports)
		if err != nil {
			return err
		}
		defer server.Close()
		hello.ShufflePort = port
	}
	conn, err := protocol.Dial(ctx, c.Master, c.Secret, hello)
	if err != nil {
		return fmt.Errorf("reach the master at %s: %w", c.Master, err)
	}
	defer conn.Close()
	var welcome protocol.Welcome
	if err := conn.Receive(&welcome); errors.Is(err, io.EOF) {
		return nil // the job ended while this worker started
	} else if err != nil {
		return fmt.Errorf("read the job from the master: %w", err)
	}
	w := newWorker(c, conn, welcome, build)
	defer w.host.FS.Close()
	return w.obey(ctx)
}

// A connection is the connection to the master.
type connection interface {
	Send(v any) error
	Receive(ptr any) error
}

type worker struct {
	Config
	conn    connection
	host    *attempt.Host
	code    func() (attempt.Code, error)
	process *process // nil if it is not the worker's own
	current *running // nil before the first attempt

	mu     sync.Mutex
	stores []protocol.Store
}

// running is an attempt in its goroutine.
type running struct {
	*attempt.Attempt
	granted chan struct{}
	cancel  context.CancelCauseFunc
	done    chan struct{} // it has sent its last report
}

func newWorker(c Config, conn connection, welcome protocol.Welcome, build attempt.Builder) *worker {
	w := &worker{Config: c, conn: conn}
	w.host = &attempt.Host{
		Job:      welcome.Job,
		FS:       fsys.New(welcome.Job.Conf),
		Secret:   c.Secret,
		DataKey:  welcome.DataKey,
		Node:     c.Node,
		Dirs:     c.Dirs,
		CacheDir: c.CacheDir,
		Arena:    new(sorter.Arena),
		Store:    w.store,
	}
	if settings.ShuffleTLS.Get(welcome.Job.Conf) {
		w.host.DialTLS = trust.Dialer(welcome.Job.Conf)
	}
	w.code = sync.OnceValues(func() (code attempt.Code, err error) {
		err = failure.Guard(func() error {
			code, err = build(welcome.Job)
			return err
		})
		return code, err
	})
	if c.OwnProcess {
		w.process = newProcess(c.LogDir, max(c.Sharers, 1))
	}
	return w
}

func (w *worker) store(i int) protocol.Store {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stores[i]
}

func (w *worker) obey(ctx context.Context) (err error) {
	var freeing sync.WaitGroup
	defer freeing.Wait()
	// A discard is given up once the job has no use for this worker, as it may be about to end.
	working, stop := context.WithCancel(ctx)
	defer stop()
	defer func() {
		if stopped := w.stopCurrent(); !stopped && err == nil {
			err = errHung
		}
	}()
	for {
		var order protocol.Order
		if err := w.conn.Receive(&order); err != nil {
			return fmt.Errorf("lost the master: %w", err)
		}
		w.mu.Lock()
		w.stores = append(w.stores, order.Stores...)
		w.mu.Unlock()
		switch {
		case order.Stop:
			return nil
		case order.Run != nil:
			w.start(ctx, order.Run)
		case order.Update != nil:
			w.current.Update(order.Update)
		case order.Commit:
			close(w.current.granted)
		case order.Cancel:
			w.current.cancel(errStopped)
		case order.Free != nil:
			freeing.Go(func() { shuffle.Free(w.Dirs, w.host.Job.ID, order.Free) })
		case order.Discard != nil:
			freeing.Go(func() { shuffle.Discard(working, w.Dirs, order.Discard) })
		}
	}
}

func (w *worker) stopCurrent() (stopped bool) {
	if w.current == nil {
		return true
	}
	w.current.cancel(errStopped)
	select {
	case <-w.current.done:
		return true
	case <-time.After(grace):
		return false
	}
}

func (w *worker) start(ctx context.Context, as *protocol.Assignment) {
	last := w.current
	ctx, cancel := context.WithCancelCause(ctx)
	r := &running{attempt.New(ctx, w.host, as), make(chan struct{}), cancel, make(chan struct{})}
	w.current = r
	go func() {
		defer close(r.done)
		defer cancel(nil)
		if last != nil {
			<-last.done
		}
		w.run(r)
	}()
}

// run runs an attempt and reports on it. It ignores a broken connection, which
// obey notices.
func (w *worker) run(r *running) {
	stderr := markLog(w.Stderr, r.Env().AttemptID())
	stopBeating := w.beat(r.Attempt)
	var result protocol.Result
	err := errors.New("the task's code called runtime.Goexit")
	defer func() {
		stopBeating()
		last := r.Report(protocol.Committed)
		last.Result = result
		if err != nil {
			last = r.failed(err, stderr())
		}
		_ = w.conn.Send(last)
	}()
	result, err = w.work(r)
}

// failed cleans up after an attempt, and returns its last report.
func (r *running) failed(err error, stderr string) protocol.Report {
	last := r.Report(protocol.Failed)
	last.Failure = failure.Explain(err)
	last.Failure.Stderr = report.Tail(stderr)
	if damage, ok := errors.AsType[*attempt.DamageError](err); ok {
		last.Damaged = []plan.Attempt{damage.Task}
	}
	if err := r.Abort(); err != nil && r.Env().Context().Err() == nil {
		last.Failure.Cause += "\nand cleaning up failed: " + err.Error()
	}
	return last
}

func (w *worker) work(r *running) (result protocol.Result, err error) {
	code, err := w.code()
	if err != nil {
		return result, err
	}
	if w.process != nil {
		err = w.process.run(r.Attempt, code)
	} else {
		err = r.Run(code)
	}
	if err != nil {
		return result, err
	}
	_ = w.conn.Send(r.Report(protocol.Finished))
	select {
	case <-r.granted:
	case <-r.Env().Context().Done():
		return result, errStopped
	}
	result, err = r.Commit()
	if w.process != nil {
		result.PeakMemory = w.process.peak
	}
	return result, err
}

func (w *worker) beat(a *attempt.Attempt) (stop func()) {
	quit := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for ticks := time.Tick(w.Heartbeat); ; {
			select {
			case <-ticks:
				_ = w.conn.Send(a.Heartbeat())
			case <-quit:
				return
			}
		}
	})
	return func() {
		close(quit)
		wg.Wait()
	}
}
