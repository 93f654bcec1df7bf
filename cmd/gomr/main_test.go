package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/internal/base/release"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

// The reference is each command's own help.
func TestReference(t *testing.T) {
	page := "# Commands\n\nThis is what `--help` prints. " +
		"`gomr completion SHELL` prints a script that completes commands and HDFS paths.\n"
	var add func(*cobra.Command)
	add = func(cmd *cobra.Command) {
		var help strings.Builder
		cmd.SetOut(&help)
		if err := cmd.Help(); err != nil || cmd.Example == "" {
			t.Errorf("%s has no example in its help; error %v", cmd.CommandPath(), err)
		}
		page += fmt.Sprintf("\n## %s\n\n```\n%s\n```\n", cmd.CommandPath(), strings.TrimSpace(help.String()))
		for _, sub := range cmd.Commands() {
			if cmd.Name() != "example" {
				add(sub)
			}
		}
	}
	add(newRootCommand())
	const name = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(name, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(name); string(have) != page {
		t.Error(`docs/commands.md is out of date: run "make golden"`)
	}
}

// The commands in the manual's prose and in the help's examples cannot run as
// they stand, but each must exist, with its flags.
func TestCommandsInDocsExist(t *testing.T) {
	names, _ := filepath.Glob("../../docs/*.md")
	for _, name := range append(names, "../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		commands := regexp.MustCompile("(?ms)^```sh\n.*?^```|^Examples?:\n.*?^$|`gomr [^`\n]+`")
		shell := strings.Join(commands.FindAllString(string(text), -1), "\n")
		for _, m := range regexp.MustCompile("(?m)(?:^ *|`)gomr ([a-z][^`|#\n]*)").FindAllStringSubmatch(shell, -1) {
			root := newRootCommand()
			root.InitDefaultHelpCmd()
			root.InitDefaultCompletionCmd()
			cmd, args, err := root.Find(strings.Fields(m[1]))
			if err == nil && !cmd.DisableFlagParsing {
				cmd.InitDefaultHelpFlag()
				err = cmd.ParseFlags(args)
			}
			if err != nil && !strings.Contains(err.Error(), "needs an argument") {
				t.Errorf("%s: gomr %s: %v", name, m[1], err)
			}
		}
	}
}

func execute(args ...string) (string, error) {
	var out strings.Builder
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(io.Discard)
	err := root.Execute()
	return out.String(), err
}

func TestVersionAndCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"version":                      `^gomr \S+ go1\S+ \w+/\w+\n$`,
		"completion bash":              `complete .* __start_gomr gomr`,
		"completion zsh":               `^#compdef gomr`,
		"completion fish":              `complete -c gomr`,
		"completion powershell":        `Register-ArgumentCompleter`,
		"__complete job k":             `^kill\t`,
		"__complete example wordcou":   `^wordcount\t`,
		"__complete job logs ID --fol": `^--follow\t`,
	} {
		if got, err := execute(strings.Fields(args)...); err != nil || !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("gomr %s: %v, and no %s in %.200q", args, err, want, got)
		}
	}
}

func TestMistypedCommands(t *testing.T) {
	for _, args := range []string{"jobs", "job stats ID", "example wordcont in out"} {
		if _, err := execute(strings.Fields(args)...); err == nil {
			t.Errorf("gomr %s succeeded", args)
		}
	}
}

// That the module builds and passes its test is part of the README's test.
func TestNew(t *testing.T) {
	source, dir := filepath.Join(t.TempDir(), "my clone"), filepath.Join(t.TempDir(), "Click Stream!")
	t.Setenv("GOMR_SOURCE", source)
	if _, err := execute("new", dir); !strings.Contains(fmt.Sprint(err), "GOMR_SOURCE") {
		t.Errorf("with no source: %v", err)
	}
	mod := "module " + release.Module + "\r\n\r\ngo 1.26.0\r\n"
	if err := os.CopyFS(source, fstest.MapFS{"go.mod": {Data: []byte(mod)}, "go.sum": {}}); err != nil {
		t.Fatal(err)
	}
	if _, err := execute("new", dir); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if !strings.HasPrefix(string(got), "module example.com/click-stream\n") ||
		!strings.Contains(string(got), "=> "+strconv.Quote(filepath.ToSlash(source))) {
		t.Errorf("go.mod is\n%s", got)
	}
	if _, err := execute("new", dir); !strings.Contains(fmt.Sprint(err), "already exists") {
		t.Errorf("a second time: %v", err)
	}
}
