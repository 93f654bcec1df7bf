// Package hadoop holds what programs translated by "gomr migrate" need of Hadoop's
// Java API beyond package gomr: a job that a driver sets up step by step, its file
// system, and adapters for record readers and comparators. A program written in Go
// from the start needs none of it.
//
// Where Java throws, these functions panic with a [java.Exception].
package hadoop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	driver.ctx = ctx
	if e := java.Try(func() {
		java.Check(os.Setenv(java.DriverDirVariable, java.Must(os.Getwd())))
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

// Configurable is org.apache.hadoop.conf.Configurable.
type Configurable interface {
	SetConf(*conf.Config)
	GetConf() *conf.Config
}

// Configured is a [Configurable] to embed.
type Configured struct{ Conf *conf.Config }

// SetConf sets c.Conf.
func (c *Configured) SetConf(settings *conf.Config) { c.Conf = settings }

// GetConf returns c.Conf.
func (c *Configured) GetConf() *conf.Config { return c.Conf }

// A Tool is a driver that takes Hadoop's generic options.
type Tool interface {
	Configurable
	Run(args []string) int32
}

// RunTool is ToolRunner.run. If c is nil, it uses the tool's configuration or a new one.
func RunTool(c *conf.Config, tool Tool, args []string) int32 {
	if c == nil {
		c = tool.GetConf()
	}
	if c == nil {
		c = NewConf()
	}
	args = ParseOptions(c, args).Args
	tool.SetConf(c)
	return tool.Run(args)
}

// Options is what GenericOptionsParser finds.
type Options struct {
	Conf *conf.Config
	Args []string // those that are left
}

// ParseOptions applies the generic options in args to c.
func ParseOptions(c *conf.Config, args []string) *Options {
	return &Options{c, slices.Clone(java.Must(c.ParseArgs(args)))}
}

// GenericUsage describes the generic options.
const GenericUsage = `Generic options, before all others:
  -D key=value            set a property
  -conf file              read properties from a file
  -fs uri                 the default file system
  -jt local|host:port     where the job runs
  -files a,b              files for each task's working folder
  -archives a,b           archives to unpack there
`
