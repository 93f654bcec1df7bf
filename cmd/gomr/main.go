// Gomr runs MapReduce jobs and works with HDFS and YARN. Run "gomr help" for
// its commands.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/internal/base/interrupt"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/hadoop/rpc"
)

// exitCode ends the program with that status and no further message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gomr",
		Short: "MapReduce in Go for Hadoop clusters",
		Long: `MapReduce in Go for Hadoop clusters.

Commands work on this machine's files and cores, or on the cluster whose client
configuration HADOOP_CONF_DIR names.`,
		Example:       "  gomr example wordcount README.md out",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newClusterCommand(),
		newDiffCommand(),
		newDoctorCommand(),
		newExampleCommand(),
		newFsCommand(),
		newJarCommand(),
		newJobCommand(),
		newMigrateCommand(),
		newNewCommand(),
		newRunCommand(),
		newSchemaCommand(),
		newStreamingCommand(),
		newSyncCommand(),
		newTableCommand(),
		newVersionCommand(),
	)
	return root
}

func main() {
	gomr.Init()
	ctx := interrupt.Context()
	ctx = rpc.WithNotices(ctx, func(text string) { fmt.Fprintln(os.Stderr, "gomr:", text) })
	err := newRootCommand().ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil && !errors.Is(err, gomr.ErrExplained) {
		fmt.Fprintln(os.Stderr, "gomr:", report.Printable(err.Error()))
		os.Exit(1)
	}
}
