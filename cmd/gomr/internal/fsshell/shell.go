// Package fsshell is "gomr fs": Hadoop's FsShell, with its flags, output and exit codes.
package fsshell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gomr-project/gomr/cmd/gomr/internal/volume"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// Streams are a command's standard input, output and error.
type Streams struct {
	In          io.Reader
	Out, Err    io.Writer
	Terminal    bool // Err is one, so copies may show progress
	OutTerminal bool // Out is one, so names are printed without their control characters
}

// A shell runs one command.
type shell struct {
	Streams
	ctx     context.Context
	conf    *conf.Config
	names   *fsys.Namespace // resolves names and patterns
	local   *fsys.Namespace // the same, for arguments that are local files
	volumes map[string]volume.Volume
	out     *bufio.Writer

	command *command
	flags   map[string]string
	args    []string

	mu   sync.Mutex // for parallel copies: it guards code and Err
	code int
}

// The exit codes.
const (
	exitFailure     = 1
	exitInterrupted = 130
	exitUsage       = 255
)

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func newShell(ctx context.Context, c *conf.Config, s Streams) *shell {
	return &shell{
		Streams: s, ctx: ctx, conf: c, names: fsys.New(c), local: fsys.New(nil),
		volumes: map[string]volume.Volume{}, out: bufio.NewWriterSize(s.Out, 64<<10), flags: map[string]string{},
	}
}

// Run carries out a command line, which generic options such as -D may start, and returns the exit code.
func Run(ctx context.Context, c *conf.Config, args []string, s Streams) int {
	args, err := c.ParseArgs(args)
	if err != nil {
		fmt.Fprintln(s.Err, "fs:", err)
		return exitUsage
	} else if len(args) == 0 {
		fmt.Fprint(s.Err, Usage())
		return exitUsage
	}
	if _, err := settings.VerifyChecksums.Read(c); err != nil {
		fmt.Fprintln(s.Err, "fs:", err)
		return exitUsage
	}
	if current, deprecated := oldCommands[args[0]]; deprecated {
		fmt.Fprintf(s.Err, "%s: DEPRECATED: Please use '%s' instead.\n", args[0][1:], current[1:])
		args = append(strings.Fields(current), args[1:]...)
	}
	sh := newShell(ctx, c, s)
	defer sh.names.Close()
	if sh.command = lookup(args[0]); sh.command == nil {
		fmt.Fprintf(s.Err, "%s: Unknown command\n", args[0])
		if lookup("-"+args[0]) != nil {
			fmt.Fprintf(s.Err, "Did you mean -%s?  This command begins with a dash.\n", args[0])
		}
		fmt.Fprint(s.Err, Usage())
		return exitUsage
	}

	if err = sh.parse(args[1:]); err == nil {
		err = sh.command.run(sh)
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		sh.out.Flush()
		fmt.Fprintf(s.Err, "%s: %s\n%s", args[0], printable(string(usage)), sh.command.usageLine())
		return exitUsage
	}
	sh.report(err)
	if err := sh.out.Flush(); err != nil && sh.code == 0 {
		sh.report(err)
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	return sh.code
}

// parse separates the flags, which come first and cannot be joined, from the arguments.
func (sh *shell) parse(args []string) error {
	c := sh.command
	known := strings.Fields(c.flags)
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "-" {
		flag := args[0][1:]
		switch {
		case flag == "-":
			args = args[1:]
		case slices.Contains(known, flag):
			sh.flags[flag], args = "", args[1:]
			continue
		case slices.Contains(known, flag+"="):
			sh.flags[flag], args = "", args[1:]
			if len(args) > c.min && !strings.HasPrefix(args[0], "-") {
				sh.flags[flag], args = args[0], args[1:]
			}
			continue
		case slices.Contains(known, flag[:1]+"*"): // the rest is its value, as in -ptop
			sh.flags[flag[:1]], args = flag[1:], args[1:]
			continue
		case !slices.Contains(known, "..."):
			return usageError("Illegal option " + args[0])
		}
		break
	}
	sh.args = args
	if len(args) < c.min {
		return usageError(fmt.Sprintf("Not enough arguments: expected %d but got %d", c.min, len(args)))
	} else if c.max > 0 && len(args) > c.max {
		return usageError(fmt.Sprintf("Too many arguments: expected %d but got %d", c.max, len(args)))
	}
	if slices.Contains(args, "") {
		return usageError("Can not create a Path from an empty string")
	}
	return nil
}

func (sh *shell) has(flag string) bool {
	_, ok := sh.flags[flag]
	return ok
}

// shift takes the first argument.
func (sh *shell) shift() string {
	first := sh.args[0]
	sh.args = sh.args[1:]
	return first
}

// pop takes the last argument.
func (sh *shell) pop() string {
	last := sh.args[len(sh.args)-1]
	sh.args = sh.args[:len(sh.args)-1]
	return last
}

func (sh *shell) defaultArg(arg string) {
	if len(sh.args) == 0 {
		sh.args = []string{arg}
	}
}

// stdin returns the standard input, with reads that end when the command is interrupted.
func (sh *shell) stdin() io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(sh.ctx, func() { w.CloseWithError(sh.ctx.Err()) })
	go func() { w.CloseWithError(sh.pump(w, sh.In, nil)) }()
	return r
}

// printf prints to Out. A terminal gets the strings among args as printable does; a script gets the true names.
func (sh *shell) printf(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok && sh.OutTerminal {
			args[i] = printable(s)
		}
	}
	fmt.Fprintf(sh.out, format, args...)
}

// printable replaces each control character, and each byte that is not UTF-8, with a question mark, as ls does.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, strings.ToValidUTF8(name, "?"))
}

// report prints an error, if there is one. The command goes on, and fails at its end.
func (sh *shell) report(err error) {
	if err == nil || sh.ctx.Err() != nil {
		return
	}
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.code = exitFailure
	sh.out.Flush()
	if sh.Terminal {
		fmt.Fprint(sh.Err, eraseLine)
	}
	fmt.Fprintf(sh.Err, "%s: %s\n", sh.command.name, printable(message(err)))
}

// message words an error as Hadoop would: a server's own first line, without the operation.
func message(err error) string {
	if e, ok := err.(*fs.PathError); ok { //nolint:errorlint // wrapped ones have their own wording
		if remote, ok := errors.AsType[*rpc.RemoteError](err); ok {
			err = remote
		} else if errors.Is(e, fs.ErrNotExist) {
			err = pathError{e.Path, notFound}
		}
	} else if e, ok := err.(*os.LinkError); ok { //nolint:errorlint // likewise
		if remote, ok := errors.AsType[*rpc.RemoteError](e); ok {
			err = remote
		}
	}
	if _, own := err.(pathError); own { //nolint:errorlint // a line end in it is part of the name
		return err.Error()
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return first
}

// A pathError is FsShell's own complaint about a path.
type pathError struct{ name, problem string }

func (e pathError) Error() string { return "`" + e.name + "': " + e.problem }

// The problems.
const (
	notFound = "No such file or directory"
	isDir    = "Is a directory"
	isNotDir = "Is not a directory"
	exists   = "File exists"
)
