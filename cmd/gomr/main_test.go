package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

// The reference is each command's own help.
func TestReference(t *testing.T) {
	page := "# Commands\n\nThis is what `--help` prints. `gomr completion SHELL` prints a script that completes commands and HDFS paths.\n"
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

// Most of the manual's commands need a cluster, but each must at least exist, with its flags.
func TestCommandsInDocsExist(t *testing.T) {
	names, _ := filepath.Glob("../../docs/*.md")
	for _, name := range append(names, "../../README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		shell := strings.Join(regexp.MustCompile("(?ms)^```sh\n.*?^```|`gomr [^`\n]+`").FindAllString(string(text), -1), "\n")
		for _, m := range regexp.MustCompile("(?m)(?:^|`)gomr ([a-z][^`|#\n]*)").FindAllStringSubmatch(shell, -1) {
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
