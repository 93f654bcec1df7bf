// Package hadoop holds what programs translated by "gomr migrate" need of Hadoop's
// Java API beyond package gomr: a job that a driver sets up step by step, its file
// system, and adapters for record readers and comparators.
//
// It is for generated code. A program written in Go from the start needs none of it. What a released translator can
// write stays in every later release.
//
// Where Java throws, these functions panic with a [java.Exception].
package hadoop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/base/interrupt"
	"github.com/gomr-project/gomr/java"
)

// driver is the state of the process that runs a driver.
var driver = struct {
	ctx context.Context

	mu       sync.Mutex
	cleanups []func()
	local    []*gomr.Run // the jobs that would end with this process
}{ctx: context.Background()}

// Main runs a Java main method, and exits. An exception that it does not catch is
// printed, and the status is then 1. Ctrl-C kills the running jobs.
func Main(main func(args []string)) {
	gomr.Init()
	ctx := interrupt.Context()
	driver.ctx = ctx
	if e := java.Try(func() {
		java.Check(os.Setenv("GOMR_DRIVER_DIR", java.Must(os.Getwd()))) // for java.Open
		main(os.Args[1:])
	}, "Throwable"); e != nil {
		fmt.Fprintln(os.Stderr, `Exception in thread "main"`, e)
		Exit(1)
	}
	driver.mu.Lock()
	runs := driver.local
	driver.mu.Unlock()
	for _, run := range runs { // a JVM waits for the local runner's threads
		if _, err := run.Wait(ctx); errors.Is(err, context.Canceled) {
			_ = run.Kill(context.WithoutCancel(ctx)) // nothing more can be done
		}
	}
	Exit(0)
}

// Exit is System.exit. As Hadoop's shutdown hook does, it first closes the files
// that are still being written, and deletes those given to DeleteOnExit.
func Exit(status int) {
	driver.mu.Lock()
	for _, cleanup := range slices.Backward(driver.cleanups) {
		if e := java.Try(cleanup, "Throwable"); e != nil {
			fmt.Fprintln(os.Stderr, e)
			status = max(status, 1)
		}
	}
	os.Exit(status)
}

func atExit(cleanup func()) {
	driver.mu.Lock()
	defer driver.mu.Unlock()
	driver.cleanups = append(driver.cleanups, cleanup)
}
