package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/submit"
)

func newJarCommand() *cobra.Command {
	var jar submit.Jar
	var detach bool
	cmd := &cobra.Command{
		Use:   "jar [flags] JOB.jar [CLASS] [ARGS]",
		Short: "Run a Java job on the cluster, from a machine with no Java",
		Long: `Run a Java job as "hadoop jar" would, from a machine with no Java. Its driver
runs in a container, and its output and exit code come back here. Local files
named by -files, -archives, -libjars and -conf are uploaded. Ctrl-C kills the
driver and its jobs.`,
		Example: "  gomr jar hadoop-mapreduce-examples.jar wordcount -D mapreduce.job.reduces=2 in out",
		Args:    cobra.MinimumNArgs(1),
	}
	settings := settingsFlags(cmd)
	cmd.Flags().SetInterspersed(false) // what follows the jar is the driver's
	cmd.Flags().StringVar(&jar.LauncherQueue, "launcher-queue", "",
		"the `queue` for the driver itself, if it blocks its own job")
	cmd.Flags().BoolVar(&detach, "detach", false, "print the launcher's ID and leave it running")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := settings()
		if err != nil {
			return err
		}
		ctx := cmd.Context()
		jar.Path, jar.Args = args[0], args[1:]
		client := &submit.Client{Conf: c, Stdout: report.ForTerminal(os.Stdout), Stderr: report.ForTerminal(os.Stderr)}
		app, err := client.StartJar(ctx, jar)
		if err != nil {
			return err
		}
		if detach {
			fmt.Fprintln(cmd.OutOrStdout(), app.ID())
			return nil
		}
		cmd.PrintErrln("Running the driver in", app.ID())
		err = app.Wait(ctx)
		if ctx.Err() != nil {
			return errors.Join(errors.New("interrupted: killing the driver and its jobs"), app.Kill(context.WithoutCancel(ctx)))
		}
		if exit, ok := errors.AsType[*submit.ExitError](err); ok {
			return exitCode(exit.Code)
		}
		return err
	}
	return cmd
}
