package gomr

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/interrupt"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
	"github.com/gomr-project/gomr/internal/runner"
)

// Init must come first in the main function of a program that starts jobs, and
// in the TestMain of tests that do. A job's masters and workers are that same
// program; in them, Init does their work and exits. [Main] and [MainFunc] call it.
func Init() { runner.This.Init() }

// Main is the main function of a program that runs one job:
//
//	program [generic options] <in>... <out>
//
// With -D gomr.detach=true it prints the ID of a job on YARN and leaves it running.
func Main(d *Def[Paths]) {
	MainFunc(func(ctx context.Context, c *Client, args []string) error {
		paths, err := ParsePaths(args)
		if err != nil {
			return err
		}
		if !settings.Detach.Get(c.Conf) {
			_, err := d.Run(ctx, c, paths)
			return err
		}
		r, err := d.Start(ctx, c, paths)
		if err == nil {
			fmt.Println(r.ID())
		}
		return err
	})
}

// ParsePaths reads the arguments <in>... <out>. Its error is or wraps a [UsageError].
func ParsePaths(args []string) (Paths, error) {
	const usage = UsageError("<in>... <out>")
	for _, arg := range args {
		if option := optionName(arg); option != "" {
			return Paths{}, fmt.Errorf("%s is no option here, and options come before paths: %w", option, usage)
		}
	}
	if len(args) < 2 {
		return Paths{}, usage
	}
	return Paths{In: args[:len(args)-1], Out: args[len(args)-1]}, nil
}

// A UsageError is a mistake in a program's arguments. Its text is the arguments
// that the program takes, such as "<in> <out>".
type UsageError string

func (e UsageError) Error() string { return "the arguments are " + string(e) }

// MainFunc is the main function of a program that runs any number of jobs. It
// reads HADOOP_CONF_DIR and Hadoop's generic options, and calls run with the
// other arguments and a Client that prints to standard error. Ctrl-C, SIGTERM and
// SIGHUP end the context. It exits with status 0, with 2 for a [UsageError], or else with 1.
// If run returns a UsageError for -h or --help, it prints the usage and the
// generic options, and exits with 0. The usage includes the program's own flags, if
// it declares them with package flag; run is to parse them from args.
func MainFunc(run func(ctx context.Context, c *Client, args []string) error) {
	Init()
	ctx := rpc.WithNotices(interrupt.Context(), func(text string) { fmt.Fprintln(os.Stderr, text) })
	flag.CommandLine.Usage = func() {
		flag.Usage()
		fmt.Fprint(flag.CommandLine.Output(), "\n", genericOptions)
	}
	var args []string
	c, err := conf.FromEnv()
	if err == nil {
		args, err = c.ParseArgs(os.Args[1:])
	}
	if err == nil {
		err = run(ctx, &Client{Conf: c, Log: os.Stderr}, args)
	}
	if err == nil || errors.Is(err, ErrExplained) {
		os.Exit(0)
	}
	if errors.Is(err, flag.ErrHelp) { // a FlagSet of the program's has printed its flags
		fmt.Fprint(os.Stderr, "\n", genericOptions)
		os.Exit(0)
	}
	name := filepath.Base(os.Args[0])
	usage, misused := errors.AsType[UsageError](err)
	synopsis := fmt.Sprintf("usage: %s [options] %s\n\n%s%s", name, string(usage), ownFlags(), genericOptions)
	if misused && slices.ContainsFunc(args, asksForHelp) {
		fmt.Print(synopsis)
		os.Exit(0)
	}
	switch option := strayOption(args); {
	case !misused || err.Error() != usage.Error():
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, report.Printable(err.Error()))
	case option != "":
		fmt.Fprintf(os.Stderr, "%s: is %s misspelt, or out of its place?\n", name, report.Printable(option))
	}
	if !misused {
		os.Exit(1)
	}
	fmt.Fprint(os.Stderr, synopsis)
	os.Exit(2)
}

func asksForHelp(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }

// optionName returns the name of the option that arg looks like, or "". Its value may be a secret.
func optionName(arg string) string {
	if len(arg) < 2 || arg[0] != '-' {
		return ""
	}
	name, _, _ := strings.Cut(arg, "=")
	return name
}

// strayOption returns the first of args that looks like an option and is none of package flag's, or "".
func strayOption(args []string) string {
	for _, arg := range args {
		if name := optionName(arg); name != "" && flag.Lookup(strings.TrimLeft(name, "-")) == nil {
			return name
		}
	}
	return ""
}

// ownFlags describes the flags that the program has declared with package flag.
func ownFlags() string {
	var text strings.Builder
	flag.CommandLine.SetOutput(&text)
	flag.PrintDefaults()
	if text.Len() == 0 {
		return ""
	}
	return "Flags, which follow the options:\n" + text.String() + "\n"
}

const genericOptions = `Options, which come first:
  -D key=value          set a property, such as mapreduce.job.reduces=4
  -conf file            read properties from a Hadoop XML file
  -fs uri               the default file system, such as file:///
  -jt local|host:port   run on this machine, or name the ResourceManager
  -files a,b#name       copy files to each task's folder
  -archives a,b#name    unpack archives in each task's folder
  -tokenCacheFile file  use the delegation tokens in a file

HADOOP_CONF_DIR names the cluster's configuration. Without it, jobs run on this machine.
`
