package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/examples/grep"
	"github.com/gomr-project/gomr/examples/inmapper"
	"github.com/gomr-project/gomr/examples/join"
	"github.com/gomr-project/gomr/examples/kmeans"
	"github.com/gomr-project/gomr/examples/multifilewc"
	"github.com/gomr-project/gomr/examples/nightly"
	"github.com/gomr-project/gomr/examples/pagerank"
	"github.com/gomr-project/gomr/examples/pi"
	"github.com/gomr-project/gomr/examples/secondarysort"
	"github.com/gomr-project/gomr/examples/sessions"
	"github.com/gomr-project/gomr/examples/sort"
	"github.com/gomr-project/gomr/examples/terasort"
	"github.com/gomr-project/gomr/examples/tpch"
	"github.com/gomr-project/gomr/examples/urls"
	"github.com/gomr-project/gomr/examples/wordcount"
	"github.com/gomr-project/gomr/examples/wordstats"
	"github.com/gomr-project/gomr/internal/base/settings"
)

// An exampleFunc runs an example on the arguments after the generic options.
type exampleFunc func(cmd *cobra.Command, config *conf.Config, args []string) error

const (
	oneInput   = "IN OUT"
	manyInputs = "IN... OUT"
	byClass    = "[-r N] [-inFormat CLASS] [-outFormat CLASS] [-outKey CLASS] [-outValue CLASS] "
)

var examples = []struct {
	name, args, about string
	run               exampleFunc
}{
	{"wordcount", manyInputs, "Count words", singleJob(wordcount.Job, gomr.ParsePaths)},
	{"multifilewc", oneInput, "Count words, with many files to a split", singleJob(multifilewc.Job, gomr.ParsePaths)},
	{"wordmean", oneInput, "Print the mean length of words", driver(wordstats.Mean)},
	{"wordmedian", oneInput, "Print the median length of words", driver(wordstats.Median)},
	{
		"wordstandarddeviation",
		oneInput,
		"Print the standard deviation of the length of words",
		driver(wordstats.StandardDeviation),
	},
	{"grep", "IN OUT REGEX [GROUP]", "Count the matches of a regular expression, in two jobs", driver(grep.Run)},
	{
		"sort",
		byClass + "[-totalOrder FREQUENCY SAMPLES SPLITS] IN OUT",
		"Sort records of any format and class",
		singleJob(sort.Job, sort.Parse),
	},
	{
		"secondarysort",
		oneInput,
		"Group pairs of numbers by the first and order them by the second",
		singleJob(secondarysort.Job, gomr.ParsePaths),
	},
	{
		"join",
		byClass + "[-joinOp inner|outer|override] IN IN... OUT",
		"Join sorted inputs without a shuffle",
		singleJob(join.Job, join.Parse),
	},
	{
		"teragen",
		"ROWS OUT",
		"Write rows for terasort; 3k is 3000, and m, b and t count too",
		singleJob(terasort.Generate, terasort.ParseGenerate),
	},
	{"terasort", oneInput, "Sort 100-byte rows into one total order", singleJob(terasort.Sort, gomr.ParsePaths)},
	{"teravalidate", oneInput, "Check the output of terasort", singleJob(terasort.Validate, gomr.ParsePaths)},
	{"tpch", "N DIR OUT", "Answer a query of TPC-H from Parquet, ORC or JSON lines", singleJob(tpch.Flow, tpch.Parse)},
	{"pi", "MAPS SAMPLES", "Estimate pi", driver(pi.Run)},
	{
		"pagerank",
		"ROUNDS IN OUT",
		"Rank the pages of a graph, as a flow with a loop",
		singleJob(pagerank.Flow, pagerank.Parse),
	},
	{
		"nightly",
		"DATA WAREHOUSE DAY",
		"Replace a day's partitions of three tables",
		singleJob(nightly.Flow, nightly.Parse),
	},
	{"kmeans", "K IN OUT", "Find the centres of K clusters of points", singleJob(kmeans.Flow, kmeans.Parse)},
	{"sessions", manyInputs, "Cut each user's clicks into sessions", singleJob(sessions.Flow, gomr.ParsePaths)},
	{
		"urls",
		manyInputs,
		"List each site's URLs, with a format and a Writable of its own",
		singleJob(urls.Job, gomr.ParsePaths),
	},
	{
		"inmapper-record",
		manyInputs,
		"Count words, combining within each line",
		singleJob(inmapper.PerRecord, gomr.ParsePaths),
	},
	{
		"inmapper-task",
		manyInputs,
		"Count words, combining within each split",
		singleJob(inmapper.PerTask, gomr.ParsePaths),
	},
	{
		"inmapper-flush",
		manyInputs,
		"Count words, combining within every two lines",
		singleJob(inmapper.Flushed, gomr.ParsePaths),
	},
}

func newExampleCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "example NAME [generic options] ARGS",
		Short: "Run one of Hadoop's example jobs",
		Long: `Run one of Hadoop's example jobs, with its arguments and its output. Their
source is in the folder examples.

The generic options are -D key=value, -conf FILE, -fs URI, -jt HOST:PORT|local,
-files LIST and -archives LIST.`,
		Example:            "  gomr example wordcount -D mapreduce.job.reduces=2 README.md out\n  gomr example pi 4 1000000",
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if wantsHelp(args) {
				return cmd.Help()
			}
			return fmt.Errorf("there is no example %q: \"gomr help example\" lists them", args[0])
		},
	}
	for _, e := range examples {
		parent.AddCommand(&cobra.Command{
			Use:                   e.name + " [generic options] " + e.args,
			Short:                 e.about,
			DisableFlagParsing:    true,
			DisableFlagsInUseLine: true,
			RunE:                  func(cmd *cobra.Command, args []string) error { return runExample(cmd, e.run, args) },
		})
	}
	return parent
}

// wantsHelp is for commands that read Hadoop's style of options themselves.
func wantsHelp(args []string) bool {
	return len(args) == 0 || slices.Contains([]string{"-h", "-help", "--help"}, args[0])
}

func runExample(cmd *cobra.Command, run exampleFunc, args []string) error {
	if len(args) > 0 && wantsHelp(args) {
		return cmd.Help()
	}
	config, err := conf.FromEnv()
	if err != nil {
		return err
	}
	if args, err = config.ParseArgs(args); err != nil {
		return err
	}
	err = run(cmd, config, args)
	usage, misused := errors.AsType[gomr.UsageError](err)
	if !misused {
		return err
	}
	if err.Error() != usage.Error() {
		cmd.PrintErrln("gomr:", strings.TrimSuffix(err.Error(), ": "+usage.Error()))
	}
	cmd.PrintErrln("usage:", cmd.UseLine())
	return exitCode(2)
}

func singleJob[P any](job *gomr.Def[P], parse func([]string) (P, error)) exampleFunc {
	return func(cmd *cobra.Command, config *conf.Config, args []string) error {
		params, err := parse(args)
		if err != nil {
			return err
		}
		return runJob(cmd, config, job, params)
	}
}

// runJob runs a job to its end, or with gomr.detach starts it and prints its ID.
func runJob[P any](cmd *cobra.Command, config *conf.Config, job *gomr.Def[P], params P) error {
	client := &gomr.Client{Conf: config, Log: cmd.ErrOrStderr()}
	if !settings.Detach.Get(config) {
		_, err := job.Run(cmd.Context(), client, params)
		return err
	}
	run, err := job.Start(cmd.Context(), client, params)
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), run.ID())
	}
	return err
}

func driver(run func(context.Context, *gomr.Client, []string, io.Writer) error) exampleFunc {
	return func(cmd *cobra.Command, config *conf.Config, args []string) error {
		if settings.Detach.Get(config) {
			return errors.New("this example has work to do after its job, so it cannot detach")
		}
		return run(cmd.Context(), &gomr.Client{Conf: config, Log: cmd.ErrOrStderr()}, args, cmd.OutOrStdout())
	}
}
