package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/cmd/gomr/internal/diff"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/anyrows"
)

func newDiffCommand() *cobra.Command {
	var o diff.Options
	var csv csvFlags
	trouble := func(cmd *cobra.Command, err error) error { // status 1 means a difference
		fmt.Fprintln(cmd.ErrOrStderr(), "gomr diff:", err)
		return exitCode(2)
	}
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two jobs' outputs",
		Long: `Compare two files or folders record by record, in any format that gomr reads.
Rows of Parquet, ORC, Avro, JSON lines and CSV are compared by their values, so the
two sides may be in different formats.

The exit status is 0 if they are the same, 1 if they differ, and 2 on trouble.`,
		Example: `  gomr diff out-java out-go
  gomr diff --unordered --tolerance 1e-9 hdfs:///out-java file:///tmp/out-go`,
		RunE: func(cmd *cobra.Command, args []string) error {
			same, err := compareOutputs(cmd, args, o, csv)
			if err != nil {
				return trouble(cmd, err)
			}
			if !same {
				return exitCode(1)
			}
			return nil
		},
	}
	cmd.SetFlagErrorFunc(trouble)
	cmd.Flags().BoolVarP(&o.Unordered, "unordered", "u", false, "ignore the order of records, and which file each is in")
	cmd.Flags().Float64VarP(&o.Tolerance, "tolerance", "t", 0,
		"let floating-point numbers differ by this `share` (absolutely, below 1)")
	cmd.Flags().IntVarP(&o.Limit, "limit", "n", 10, "stop after this `number` of differences")
	csv.register(cmd)
	return cmd
}

func compareOutputs(cmd *cobra.Command, args []string, o diff.Options, csv csvFlags) (same bool, err error) {
	if len(args) != 2 {
		return false, errors.New("name two files or folders")
	}
	if valid := o.Tolerance >= 0 && o.Tolerance < 1; !valid {
		return false, errors.New("--tolerance must be at least 0 and below 1, such as 1e-9")
	}
	if o.CSV, err = anyrows.NewCSV(csv.separator, csv.dialect); err != nil {
		return false, err
	}
	c, err := conf.FromEnv()
	if err != nil {
		return false, err
	}
	ns := fsys.New(c)
	defer ns.Close()
	return diff.Compare(cmd.Context(), cmd.OutOrStdout(), ns, args[0], args[1], o)
}
