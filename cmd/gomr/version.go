package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/internal/base/release"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print gomr's version",
		Example: "  gomr version",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "gomr %s %s %s/%s\n",
				release.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
