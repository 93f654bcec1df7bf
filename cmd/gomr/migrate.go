package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"
)

func newMigrateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "migrate SRC... -o DIR",
		Short: "Translate a Java job's source into Go",
		Example: `  gomr migrate src -o wordcount
  gomr migrate --report src`,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			program, err := findTranslator()
			if err != nil {
				return err
			}
			translator := exec.CommandContext(cmd.Context(), program, args...)
			translator.Stdout, translator.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			err = translator.Run()
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
				return exitCode(exit.ExitCode())
			}
			return err
		},
	}
}

// findTranslator looks for gomr-migrate beside this program, and then on the PATH.
func findTranslator() (string, error) {
	const name = "gomr-migrate"
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path, nil
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	return "",
		errors.New(name + " is neither beside gomr nor on the PATH; in gomr's clone, with a C compiler, run: " +
			"go install ./cmd/" + name)
}
