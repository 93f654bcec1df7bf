package streaming

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/gomr-project/gomr/task"
)

// grace is how long a pipe that no longer matters is still read. Something that the program left running may hold it
// open for ever.
const grace = 3 * time.Second

// A process is a running program and our ends of its pipes, which close when its context ends.
type process struct {
	stdin          *os.File
	unread         *os.File // the program's end of stdin, which keeps what it did not read
	stdout, stderr *outlet
	wait           func() error
	exited         atomic.Bool
}

func start(env *task.Env, c *command) (_ *process, err error) {
	var readers, writers [3]*os.File
	closeAll := func() {
		for i := range readers { // Closing a nil File does nothing.
			writers[i].Close()
			readers[i].Close()
		}
	}
	for i := range readers {
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			closeAll()
			return nil, err
		}
	}
	cmd, err := c.start(env, readers[0], writers[1], writers[2])
	if err != nil {
		closeAll()
		return nil, err
	}
	writers[1].Close()
	writers[2].Close()
	context.AfterFunc(env.Context(), closeAll) // The program's children, too, then lose their pipes.
	return &process{
		stdin: writers[0], unread: readers[0], stdout: &outlet{File: readers[1]}, stderr: &outlet{File: readers[2]},
		wait: cmd.Wait,
	}, nil
}

// wait waits until the program has exited and its output has been collected, and then lets go of its other pipes.
//
// The output may outlive the program, as after "exec > >(sort)" or "worker &". Only its end shows that it is whole, so
// if that never comes, the task's timeout fails the task. A program that has failed is not waited for so.
func (c *command) wait(p *process, collected <-chan struct{}) error {
	err := p.wait()
	p.exited.Store(true)
	if err != nil && !c.anyExit {
		p.stdout.expire()
		p.stderr.expire()
	}
	select {
	case <-collected:
	case <-time.After(grace / 3):
		fmt.Fprintf(os.Stderr, "gomr: %s has exited, but a process that it started still holds its output open\n", c.args[0])
		<-collected
	}
	p.stdin.Close()
	p.stderr.expire()
	return err
}

// leftInPipe returns how many bytes of its input the program did not read. It is called once stdin is closed.
func (p *process) leftInPipe() int64 {
	n, _ := io.Copy(io.Discard, p.unread)
	return n
}

// An outlet is a pipe from a program.
type outlet struct {
	*os.File
	expired   atomic.Bool
	lateReads int
}

// expire has the stream end within the time of grace.
func (o *outlet) expire() {
	if !o.expired.Swap(true) {
		_ = o.SetReadDeadline(time.Now().Add(grace)) // Without deadlines, the task's timeout ends the wait.
	}
}

// Read goes on past the deadline for a few reads that need no waiting, enough to empty the pipe: this process may
// have been stalled, with the program's last words unread.
func (o *outlet) Read(p []byte) (int, error) {
	const maxLateReads = 64
	n, err := o.File.Read(p)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	o.lateReads++
	_ = o.SetReadDeadline(time.Now().Add(grace / 30))
	n, err = o.File.Read(p)
	_ = o.SetReadDeadline(time.Now())
	if errors.Is(err, os.ErrDeadlineExceeded) || o.lateReads == maxLateReads {
		return n, io.EOF
	}
	return n, err
}
