package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/task"
)

const batchSize = 128 << 10

// pipe runs a program, feeds it the records that next returns, and emits what it
// prints. Its three streams are served at once, so that none can block another.
func pipe[K, V, T any](
	env *task.Env, c *command, next func() (K, V, bool), write writeFunc[K, V], read readFunc[T], emit func(T, T),
) error {
	ctx, kill := context.WithCancel(env.Context())
	defer kill()
	p, err := start(env.WithContext(ctx), c)
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", c.args[0], err)
	}
	var (
		serving          sync.WaitGroup
		emitted          int64
		readErr, exitErr error
	)
	collected := make(chan struct{})
	serving.Go(func() {
		defer close(collected)
		emitted, readErr = collect(env, p.stdout, read, emit)
		if readErr != nil {
			kill()
		}
	})
	serving.Go(func() { c.report(env, p) })
	serving.Go(func() { exitErr = c.wait(p, collected) })
	finish := sync.OnceFunc(func() {
		p.stdin.Close()
		serving.Wait()
	})
	defer func() { // Also if the input format panics.
		kill()
		finish()
	}()

	unsent, cutOff, writeErr := feed(p.stdin, next, write)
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
	case cutOff && (c.enough < 0 || emitted < c.enough):
		return fmt.Errorf("%s ended without reading all of its input: if that is meant, set %s=0",
			c.args[0], settings.EnoughRecords.Key)
	}
	if unread := unsent + p.leftInPipe(); unread > 0 {
		env.Counter(meter.Group, meter.UnreadInput).Add(unread)
	}
	return nil
}

// feed writes records in batches, and returns how many bytes of them w did not take. It also reports whether that cut
// off the input before its last batch, which as in Hadoop may go unread.
func feed[K, V any](
	w io.Writer, next func() (K, V, bool), write writeFunc[K, V],
) (unsent int64, cutOff bool, err error) {
	var batch []byte
	for key, value, ok := next(); ok; key, value, ok = next() {
		if batch, err = write(batch, key, value); err != nil {
			return 0, false, err
		}
		if len(batch) >= batchSize {
			if n, err := w.Write(batch); err != nil {
				return int64(len(batch) - n), true, nil
			}
			batch = batch[:0]
		}
	}
	n, _ := w.Write(batch)
	return int64(len(batch) - n), false, nil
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
