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
	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/plan"
	"github.com/gomr-project/gomr/internal/engine/protocol"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/engine/shuffle"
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
	Heartbeat  time.Duration
	OwnProcess bool // the process is the worker's to tune and measure
}

// grace is how long a stopped attempt gets to clean up after itself.
const grace = 2 * time.Second

var errStopped = errors.New("the master stopped this attempt")

// Run works until the master says stop, when it returns nil, or goes away. It
// may leave a hung attempt behind, so a process should exit after it.
func Run(ctx context.Context, c Config, build attempt.Builder) error {
	hello := protocol.Hello{Worker: c.ID}
	if c.Serve {
		port, server, err := shuffle.Serve(c.Dirs, c.Secret)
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
	job := new(plan.Job)
	if err := conn.Receive(job); errors.Is(err, io.EOF) {
		return nil // the job ended while this worker started
	} else if err != nil {
		return fmt.Errorf("read the job from the master: %w", err)
	}
	fs := fsys.New(job.Conf)
	defer fs.Close()
	w := &worker{
		Config: c, conn: conn, grants: make(chan struct{}, 1),
		host: &attempt.Host{Job: job, FS: fs, Secret: c.Secret, Node: c.Node, Dirs: c.Dirs, CacheDir: c.CacheDir},
		code: sync.OnceValues(func() (code attempt.Code, err error) {
			err = attempt.Guard(func() error { code, err = build(job); return err })
			return code, err
		}),
	}
	return w.obey(ctx)
}

type worker struct {
	Config
	conn   *protocol.Conn
	host   *attempt.Host
	code   func() (attempt.Code, error)
	grants chan struct{}
}

func (w *worker) obey(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	idle := make(chan struct{})
	close(idle)
	defer func() {
		cancel(errStopped)
		select {
		case <-idle:
		case <-time.After(grace):
		}
	}()
	for {
		var order protocol.Order
		if err := w.conn.Receive(&order); err != nil {
			return fmt.Errorf("lost the master: %w", err)
		}
		switch {
		case order.Stop:
			return nil
		case order.Commit:
			w.grants <- struct{}{}
		case order.Run != nil:
			<-idle // the last attempt has sent its last report
			done := make(chan struct{})
			idle = done
			go func() {
				defer close(done)
				w.run(ctx, order.Run)
			}()
		}
	}
}

// run runs an attempt and reports on it. It ignores a broken connection, which
// obey notices.
func (w *worker) run(ctx context.Context, as *protocol.Assignment) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a := attempt.New(ctx, w.host, as)
	stderr := markLog(w.Stderr, as.Attempt.ID(w.host.Job.ID))
	stopBeating := w.beat(a)

	err := errors.New("the task's code called runtime.Goexit")
	defer func() {
		stopBeating()
		r := a.Report(protocol.Committed)
		if err != nil {
			r.Stage, r.Failure = protocol.Failed, attempt.Explain(err)
			r.Failure.Stderr = report.Tail(stderr())
			if missing, ok := errors.AsType[*shuffle.MissingError](err); ok {
				r.Missing = missing.Maps
			}
			if err := a.Abort(); err != nil && ctx.Err() == nil {
				r.Failure.Cause += "\nand cleaning up failed: " + err.Error()
			}
		}
		_ = w.conn.Send(r)
	}()
	err = w.work(a)
}

func (w *worker) work(a *attempt.Attempt) error {
	code, err := w.code()
	if err != nil {
		return err
	}
	run := a.Run
	if w.OwnProcess {
		run = func(code attempt.Code) (protocol.Result, error) { return w.measure(a, code) }
	}
	result, err := run(code)
	if err != nil {
		return err
	}
	r := a.Report(protocol.Finished)
	r.Result = result
	_ = w.conn.Send(r)
	select {
	case <-w.grants:
		return a.Commit()
	case <-a.Env.Context().Done():
		return errStopped
	}
}

func (w *worker) beat(a *attempt.Attempt) (stop func()) {
	quit := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for ticks := time.Tick(w.Heartbeat); ; {
			select {
			case <-ticks:
				_ = w.conn.Send(a.Report(protocol.Working))
			case <-quit:
				return
			}
		}
	})
	return func() { close(quit); wg.Wait() }
}
