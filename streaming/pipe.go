package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

const (
	batchSize = 128 << 10

	// How long a pipe may stay silent after the program has ended. Something that
	// the program left running may hold it open for ever.
	linger = 3 * time.Second
)

// pipe runs a program, feeds it the records that next returns, and emits what it
// prints. Its three streams are served at once, so that none can block another.
func pipe[K, V, T any](
	env *task.Env, c *command, next func() (K, V, bool), write writeFunc[K, V], read readFunc[T], emit func(T, T),
) error {
	ctx, kill := context.WithCancel(env.Context())
	defer kill()
	p, err := start(task.With(ctx, env, env.Conf()), c)
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", c.args[0], err)
	}
	var (
		serving          sync.WaitGroup
		emitted          int64
		readErr, exitErr error
	)
	serving.Go(func() {
		if emitted, readErr = collect(env, p.stdout, read, emit); readErr != nil {
			kill()
		}
	})
	serving.Go(func() { c.report(env, p.stderr) })
	serving.Go(func() { exitErr = p.wait() })
	finish := sync.OnceFunc(func() {
		p.stdin.Close()
		serving.Wait()
		p.stdout.Close()
		p.stderr.Close()
	})
	defer func() { // Also if the input format panics.
		kill()
		finish()
	}()

	unread, writeErr := feed(p.stdin, next, write)
	if writeErr != nil || env.Err() != nil {
		kill()
	}
	finish()
	// A cut record is best explained by the program's own exit status, but not by our kill.
	exit, _ := errors.AsType[*exec.ExitError](exitErr)
	gaveUp := exit != nil && exit.Exited() && errors.Is(readErr, io.ErrUnexpectedEOF)
	switch err := cmp.Or(env.Err(), writeErr, env.Context().Err()); {
	case err != nil:
		return err
	case readErr != nil && !gaveUp:
		return fmt.Errorf("the output of %s, after %d records: %w", c.args[0], emitted, readErr)
	case exitErr != nil && (!c.anyExit || readErr != nil):
		return c.explainExit(env, exitErr)
	case unread && (c.enough < 0 || emitted < c.enough):
		return fmt.Errorf("%s ended without reading all of its input: if that is meant, set %s=0", c.args[0], enoughKey)
	}
	return nil
}

// feed writes records in batches, and reports whether w stopped taking them. As
// in Hadoop, the last batch may go unread.
func feed[K, V any](w io.Writer, next func() (K, V, bool), write writeFunc[K, V]) (unread bool, err error) {
	var batch []byte
	for key, value, ok := next(); ok; key, value, ok = next() {
		if batch, err = write(batch, key, value); err != nil {
			return false, err
		}
		if len(batch) >= batchSize {
			if _, err := w.Write(batch); err != nil {
				return true, nil
			}
			batch = batch[:0]
		}
	}
	_, _ = w.Write(batch)
	return false, nil
}

func collect[T any](env *task.Env, r io.Reader, read readFunc[T], emit func(T, T)) (n int64, err error) {
	defer func() { // On this goroutine, a panic would end the whole worker.
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	for in := chunked.NewLines(chunked.NewReader(r, 0, 0), ""); ; n++ {
		key, value, err := read(in)
		if err == io.EOF {
			return n, nil
		} else if err != nil {
			return n, err
		}
		emit(key, value)
		if n%1024 == 0 && env.Err() != nil {
			return n, env.Err()
		}
	}
}

// report acts on the counters and status lines in r, and logs the rest.
func (c *command) report(env *task.Env, r io.Reader) {
	var log []byte
	for lines := chunked.NewLines(chunked.NewReader(r, 0, 0), ""); ; {
		line, err := lines.NextUpTo(1 << 20)
		if err == nil && !c.act(env, line) {
			log = append(append(log, line...), '\n')
		}
		if err != nil || !strings.Contains(lines.Window(), "\n") {
			env.Progress()
			_, _ = os.Stderr.Write(log) // The task's log is the only place to tell of a failure.
			log = log[:0]
		}
		if err != nil {
			return
		}
	}
}

// act reports whether line is a well-formed report.
func (c *command) act(env *task.Env, line string) bool {
	report, ok := strings.CutPrefix(line, c.reportPrefix)
	if !ok {
		return false
	}
	switch kind, text, _ := strings.Cut(report, ":"); kind {
	case "status":
		env.SetStatus(strings.Clone(java.Trim(text)))
		return true
	case "counter":
		group, rest, _ := strings.Cut(strings.TrimRight(java.Trim(java.Decode(text)), ","), ",")
		name, amount, _ := strings.Cut(rest, ",")
		if n, err := java.ParseLong(amount); err == nil {
			env.Counter(strings.Clone(group), strings.Clone(name)).Add(n)
			return true
		}
	}
	return false
}

// A process is a running program and our ends of its pipes.
type process struct {
	stdin          *os.File
	stdout, stderr *outlet
	wait           func() error
}

func start(env *task.Env, c *command) (_ *process, err error) {
	var ours, theirs [3]*os.File
	defer func() {
		for i := range theirs { // Closing a nil File does nothing.
			theirs[i].Close()
			if err != nil {
				ours[i].Close()
			}
		}
	}()
	for i := range ours {
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	ours[0], theirs[0] = theirs[0], ours[0]
	cmd, err := c.start(env, theirs[0], theirs[1], theirs[2])
	if err != nil {
		return nil, err
	}
	p := &process{stdin: ours[0], stdout: &outlet{File: ours[1]}, stderr: &outlet{File: ours[2]}}
	context.AfterFunc(env.Context(), func() { // Its children, too, then lose their pipes.
		for _, f := range ours {
			f.Close()
		}
	})
	p.wait = func() error {
		err := cmd.Wait()
		p.stdin.Close()
		p.stdout.expire()
		p.stderr.expire()
		return err
	}
	return p, nil
}

// An outlet is a pipe from a program. Once that has ended, silence counts as the
// end of the stream.
type outlet struct {
	*os.File
	ended atomic.Bool
}

func (o *outlet) expire() {
	o.ended.Store(true)
	_ = o.SetReadDeadline(time.Now().Add(linger)) // Without deadlines, the task's timeout ends the wait.
}

func (o *outlet) Read(p []byte) (int, error) {
	if o.ended.Load() {
		o.expire()
	}
	n, err := o.File.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// This process may have been stalled rather than the pipe silent.
		_ = o.SetReadDeadline(time.Now().Add(linger / 10))
		if n, err = o.File.Read(p); errors.Is(err, os.ErrDeadlineExceeded) {
			return 0, io.EOF
		}
	}
	return n, err
}
