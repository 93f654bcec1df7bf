package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gomr-project/gomr/cmd/gomr/internal/fsshell"
	"github.com/gomr-project/gomr/conf"
)

func newFsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "fs COMMAND [ARG...]",
		Aliases: []string{"dfs"}, // for a link named hdfs
		Short:   `Work with files, as "hadoop fs" does`,
		Long: "Work with HDFS, S3 and local files, with the flags, output and exit codes of \"hadoop fs\".\n\n" +
			fsshell.Usage(),
		Example: `  gomr fs -ls -h /data
  gomr fs -put logs/ /data
  gomr fs -text 'out/part-*'`,
		DisableFlagParsing: true,
		ValidArgsFunction:  completeFs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && (args[0] == "-h" || args[0] == "--help") {
				return cmd.Help()
			}
			c, err := conf.FromEnv()
			if err != nil {
				return err
			}
			streams := fsshell.Streams{
				In:          cmd.InOrStdin(),
				Out:         cmd.OutOrStdout(),
				Err:         cmd.ErrOrStderr(),
				Terminal:    term.IsTerminal(int(os.Stderr.Fd())),
				OutTerminal: term.IsTerminal(int(os.Stdout.Fd())),
			}
			if code := fsshell.Run(cmd.Context(), c, args, streams); code != 0 {
				return exitCode(code)
			}
			return nil
		},
	}
}

func completeFs(cmd *cobra.Command, args []string, partial string) ([]string, cobra.ShellCompDirective) {
	c, err := conf.FromEnv()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	words, local := fsshell.Complete(ctx, c, args, partial)
	switch {
	case local:
		return nil, cobra.ShellCompDirectiveDefault
	case slices.ContainsFunc(words, func(w string) bool { return strings.HasSuffix(w, "/") }):
		return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
