package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/internal/base/release"
)

// The template is a package of this module, so it is built and tested with it.
var (
	//go:embed template/main.go
	templateMain []byte
	//go:embed template/main_test.go
	templateTest []byte
)

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Make a Go module with a job and its test",
		Long: `Make a Go module with a job and its test. It builds against the source that
this gomr came with, or the clone that GOMR_SOURCE names.`,
		Example: "  gomr new myjob && cd myjob && go test && go run . main.go out",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			files, err := release.ModuleFiles(dir)
			if err != nil {
				return err
			}
			files["main.go"], files["main_test.go"] = templateMain, templateTest
			for name := range files {
				if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
					return fmt.Errorf("%s already exists: name a new folder", filepath.Join(dir, name))
				}
			}
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			for name, data := range files {
				if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
					return err
				}
			}
			fmt.Fprintf(cmd.OutOrStdout(), `Made a job in %s. From there:
  go test                  tests it
  go run . main.go out     runs it on this machine
  gomr run . IN OUT        runs it on the cluster that HADOOP_CONF_DIR names
`, dir)
			return nil
		},
	}
}
