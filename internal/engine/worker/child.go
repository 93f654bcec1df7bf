package worker

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/gomr-project/gomr/internal/engine/attempt"
	"github.com/gomr-project/gomr/internal/engine/protocol"
)

// ChildFlag, as a job binary's only argument, makes it a worker of its parent.
const ChildFlag = "--gomr-worker"

// A Child is a worker in a process of its own.
type Child struct {
	cmd    *exec.Cmd
	stderr tail
}

// StartChild starts a worker in dir. Its Config, which holds the job's secret,
// goes through a pipe. The two writers take what its tasks print.
func StartChild(binary, dir string, c Config, stdout, stderr io.Writer) (*Child, error) {
	child := &Child{cmd: exec.Command(binary, ChildFlag)}
	cmd := child.cmd
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, stdout, io.MultiWriter(&child.stderr, stderr), time.Second
	ownGroup(cmd)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// The pipe stays open, and its end tells the child that we are gone.
	_ = gob.NewEncoder(stdin).Encode(c) // if the child is dead, Wait says why
	return child, nil
}

// Kill ends the worker and the processes that its tasks started.
func (c *Child) Kill() { killGroup(c.cmd.Process) }

// Wait waits for the worker to end, and describes that as if it had not been asked to.
func (c *Child) Wait() protocol.Exit {
	err := c.cmd.Wait()
	c.Kill() // what its tasks left running
	e := protocol.Exit{Stderr: c.stderr.String()}
	switch {
	case err == nil:
		e.Cause = protocol.ExitedEarly
	case err.Error() == "signal: "+os.Kill.String():
		e.Cause, e.Memory = "its worker was killed, perhaps for want of memory", true
	default:
		e.Cause = "its worker ended: " + err.Error()
	}
	return e
}

// ChildMain is the main function of a process started by StartChild. It returns
// the exit code.
func ChildMain(build attempt.Builder) int {
	var c Config
	if err := gob.NewDecoder(os.Stdin).Decode(&c); err != nil {
		fmt.Fprintf(os.Stderr, "gomr: %s is for gomr's own use: %v\n", ChildFlag, err)
		return 2
	}
	parent := os.Stdin
	os.Stdin, _ = os.Open(os.DevNull) // a task that reads it would hang
	var orphaned sync.Once
	leave := func() {
		if c.Scratch != "" {
			os.RemoveAll(c.Scratch)
		}
		self, _ := os.FindProcess(os.Getpid())
		killGroup(self)
	}
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, parent)
		close(gone)
		orphaned.Do(leave)
	}()
	c.OwnProcess = true
	if err := Run(context.Background(), c, build); err != nil {
		select {
		case <-gone:
			orphaned.Do(leave)
		case <-time.After(100 * time.Millisecond):
		}
		fmt.Fprintln(os.Stderr, "gomr: worker:", err)
		return 1
	}
	return 0
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu  sync.Mutex
	buf []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 64 << 10 // a crash report begins with its cause, and lists every goroutine
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.buf = append(t.buf, p...); len(t.buf) > 2*keep {
		t.buf = append(t.buf[:0], t.buf[len(t.buf)-keep:]...)
	}
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.buf)
}
