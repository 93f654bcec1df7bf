package gomr_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format"
)

// programWithFlags is a main function, in one of the ways in which people take flags.
func programWithFlags(way string) {
	flag.CommandLine = flag.NewFlagSet("sales", flag.ExitOnError) // without package testing's
	flags := flag.CommandLine
	if way == "set" {
		flags = flag.NewFlagSet("sales", flag.ContinueOnError)
	}
	day := flags.String("day", "", "the day to add up")
	gomr.MainFunc(func(_ context.Context, c *gomr.Client, args []string) error {
		if way == "check" && len(args) < 2 {
			return gomr.UsageError("OUT")
		}
		if err := flags.Parse(args); err != nil {
			return err
		}
		fmt.Println(c.Conf.Get("key", ""), *day, flags.Args())
		return nil
	})
}

func TestProgramsOwnFlags(t *testing.T) {
	if words := strings.Fields(os.Getenv("GOMR_TEST_PROGRAM")); len(words) > 0 {
		os.Args = words
		programWithFlags(words[0])
	}
	run := func(command string) string {
		cmd := exec.Command(os.Args[0], "-test.run=^TestProgramsOwnFlags$")
		cmd.Env = append(os.Environ(), "GOMR_TEST_PROGRAM="+command, "HADOOP_CONF_DIR=")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
		return string(out)
	}
	for _, way := range []string{"global", "set", "check"} {
		for _, help := range []string{" --help", " -h", " -D key=value --help"} {
			if out := run(way + help); !strings.Contains(out, "the day to add up") || !strings.Contains(out, "-D key=value") {
				t.Errorf("%s%s prints\n%s", way, help, out)
			}
		}
		if out := run(way + " -D key=value -day monday out"); out != "value monday [out]\n" {
			t.Errorf("%s prints %q", way, out)
		}
	}
}

func TestAStrayOptionIsNamed(t *testing.T) {
	for command, want := range map[string]string{
		"check --verbose=secret": "is --verbose misspelt",
		"check -day":             "usage",
	} {
		cmd := exec.Command(os.Args[0], "-test.run=^TestProgramsOwnFlags$")
		cmd.Env = append(os.Environ(), "GOMR_TEST_PROGRAM="+command, "HADOOP_CONF_DIR=")
		out, _ := cmd.CombinedOutput()
		if !strings.HasPrefix(strings.TrimPrefix(string(out), "check: "), want) || cmd.ProcessState.ExitCode() != 2 {
			t.Errorf("%s exits with %v, and prints\n%s", command, cmd.ProcessState, out)
		}
	}
}

func TestAnOptionIsNotTakenForTheOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	paths := gomr.Paths{In: []string{"."}, Out: "--overwrite"}
	_, err := copyLines.Run(t.Context(), &gomr.Client{Conf: conf.New()}, paths)
	if err == nil || !strings.Contains(err.Error(), "write ./--overwrite") {
		t.Errorf("got %v", err)
	}
}

var copyLines = gomr.Define("copy lines", func(_ *conf.Config, p gomr.Paths) (*gomr.Job, error) {
	pass := func(t *gomr.Task[int64, string], offset int64, line string) error {
		t.Emit(offset, line)
		return nil
	}
	return gomr.NewMapJob(gomr.Map(format.Text{}, pass, p.In...), nil, p.Out), nil
})
