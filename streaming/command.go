package streaming

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/s3"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/task"
)

// A command is a mapper, combiner or reducer that is a program.
type command struct {
	args []string
	env  []string // from -cmdenv

	truncate     int    // the length at which settings are cut, or -1
	reportPrefix string // of the lines on stderr that are for the job
	anyExit      bool   // a status other than 0 is no failure
	enough       int64  // records after which it may stop reading, or -1
}

func newCommand(p *plan, line string) (*command, error) {
	c := &command{
		args: splitArgs(line), env: p.Env,
		reportPrefix: settings.ReporterPrefix.Get(p.conf),
		anyExit:      !settings.ExitIsFailure.Get(p.conf),
	}
	if len(c.args) == 0 {
		return nil, fmt.Errorf("the command %q is empty", line)
	}
	var errTruncate, errEnough error
	c.truncate, errTruncate = settings.TruncateLimit.Read(p.conf)
	c.enough, errEnough = settings.EnoughRecords.Read(p.conf)
	return c, cmp.Or(errTruncate, errEnough)
}

// splitArgs cuts a command line as Hadoop does, which is not as a shell does: a
// quote also ends a word, empty words vanish, and nothing is escaped or expanded.
func splitArgs(line string) (args []string) {
	for line != "" {
		word := ""
		if q := line[:1]; q == `"` || q == "'" {
			word, line, _ = strings.Cut(line[1:], q)
		} else if i := strings.IndexAny(line, ` "'`); i >= 0 {
			word, line = line[:i], strings.TrimPrefix(line[i:], " ")
		} else {
			word, line = line, ""
		}
		if word != "" {
			args = append(args, word)
		}
	}
	return args
}

// oldNames holds the settings whose old names are variables too.
var oldNames = map[string]string{
	"mapreduce.job.id":           "mapred.job.id",
	"mapreduce.job.local.dir":    "job.local.dir",
	"mapreduce.task.id":          "mapred.tip.id",
	"mapreduce.task.attempt.id":  "mapred.task.id",
	"mapreduce.task.partition":   "mapred.task.partition",
	"mapreduce.task.ismap":       "mapred.task.is.map",
	"mapreduce.task.output.dir":  "mapred.work.output.dir",
	"mapreduce.map.input.file":   "map.input.file",
	"mapreduce.map.input.start":  "map.input.start",
	"mapreduce.map.input.length": "map.input.length",
}

func variableName(key string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, key)
}

// environment returns the worker's variables, then every setting, then -cmdenv.
// The last of a name wins. It also returns the longest setting's name.
func (c *command) environment(config *conf.Config) (env []string, longest string) {
	env = append(os.Environ(), "TMPDIR="+os.TempDir())
	all := maps.Collect(s3.WithoutSecrets(config).All()) // as in a container
	for _, key := range slices.Sorted(maps.Keys(all)) {
		value, _, _ := strings.Cut(all[key], "\x00")
		if c.truncate >= 0 && java.Length(value) > c.truncate {
			value = java.Substring(value, 0, c.truncate)
		}
		if len(all[key]) > len(all[longest]) {
			longest = key
		}
		env = append(env, variableName(key)+"="+value)
		if old, ok := oldNames[key]; ok {
			env = append(env, variableName(old)+"="+value)
		}
	}
	return append(env, c.env...), longest
}

// start starts the program in the folder of the task's cached files, where it is
// also looked for first.
func (c *command) start(env *task.Env, stdin, stdout, stderr *os.File) (*exec.Cmd, error) {
	dir, err := filepath.Abs(env.CachePath("."))
	if err != nil {
		return nil, err
	}
	program, err := c.find(dir)
	if err != nil {
		return nil, err
	}
	variables, longest := c.environment(env.Conf())
	run := func(args ...string) (*exec.Cmd, error) {
		cmd := exec.CommandContext(env.Context(), args[0], append(args[1:], c.args[1:]...)...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, variables, stdin, stdout, stderr
		return cmd, cmd.Start()
	}
	cmd, err := run(program)
	switch {
	case errors.Is(err, syscall.ENOEXEC): // Like Java, take a script with no #! line for the shell's.
		return run("/bin/sh", program)
	case errors.Is(err, syscall.E2BIG):
		return nil, fmt.Errorf("%w: settings become environment variables, and the longest is %s; "+
			"set stream.jobconf.truncate.limit=20000", err, longest)
	case errors.Is(err, fs.ErrNotExist):
		return nil, explainMissing(program, err)
	}
	return cmd, err
}

func (c *command) find(dir string) (string, error) {
	name := c.args[0]
	if filepath.IsAbs(name) {
		return name, nil
	}
	path := filepath.Join(dir, name)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if info.Mode()&0o100 == 0 {
			return path, os.Chmod(path, info.Mode()|0o111)
		}
		return path, nil
	}
	if path, err := exec.LookPath(name); err == nil && filepath.Base(name) == name {
		return path, nil
	}
	return "",
		errors.New("it is neither among the job's files nor on the PATH: ship a script with -files, " +
			"and name it without its folder")
}

// explainMissing looks into a script whose interpreter was not found.
func explainMissing(program string, err error) error {
	line := firstLine(program)
	if !strings.HasPrefix(line, "#!") {
		return err
	}
	return cmp.Or(badlySaved(line), fmt.Errorf("the interpreter in its first line, %q, is not on this machine", line))
}

// explainExit adds to a program's failure what its editor may have done to cause it.
func (c *command) explainExit(env *task.Env, err error) error {
	program := c.args[0]
	if !filepath.IsAbs(program) {
		program = env.CachePath(program)
	}
	if cause := badlySaved(firstLine(program)); cause != nil {
		return fmt.Errorf("%s failed: %w; %w", c.args[0], err, cause)
	}
	return fmt.Errorf("%s failed: %w", c.args[0], err)
}

// badlySaved checks a script's first line.
func badlySaved(line string) error {
	switch {
	case strings.HasPrefix(line, "\ufeff#!"):
		return errors.New("a byte order mark hides its #! line: save it as UTF-8 without one")
	case strings.HasPrefix(line, "#!") && strings.HasSuffix(line, "\r"):
		return fmt.Errorf("its first line, %q, ends in CRLF: save it with Unix line ends", line)
	}
	return nil
}

func firstLine(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	head := make([]byte, 256)
	n, _ := f.Read(head)
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	return line
}
