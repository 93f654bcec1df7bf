package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr"
	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/streaming"
)

func newStreamingCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "streaming [generic options] -input PATH... -output DIR [options]",
		Short: "Run a job whose mapper and reducer are any programs",
		Long: `Run a job whose mapper and reducer are any programs, in place of
"hadoop jar hadoop-streaming.jar".

Generic options, which come first:
  -D key=value, -conf FILE, -fs URI, -jt HOST:PORT|local, -files LIST, -archives LIST

Options:
  -input PATH...         files, folders or patterns
  -output DIR            a folder that does not exist
  -mapper COMMAND        no shell reads it; ship scripts with -files
  -combiner COMMAND
  -reducer COMMAND       or NONE, or aggregate
  -numReduceTasks N
  -cmdenv NAME=VALUE     a variable for the commands
  -inputformat CLASS     TextInputFormat by default
  -inputreader SPEC      StreamXmlRecordReader,begin=TEXT,end=TEXT
  -outputformat CLASS    TextOutputFormat by default
  -partitioner CLASS     such as KeyFieldBasedPartitioner
  -io PROTOCOL           text, keyonlytext, rawbytes or typedbytes
  -lazyOutput            write no empty parts
  -background            print the ID of a job on YARN and leave it running

The exit status is 1 for bad arguments or a failed job, and 5 for a job that could
not start.`,
		Example: `  gomr streaming -files map.py,reduce.py -input logs -output out \
      -mapper "python3 map.py" -reducer "python3 reduce.py"`,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE:                  runStreaming,
	}
}

func runStreaming(cmd *cobra.Command, args []string) error {
	if wantsHelp(args) || slices.Contains(args, "-info") {
		return cmd.Help()
	}
	settings, err := conf.FromEnv()
	if err != nil {
		return err
	}
	options, err := streaming.Parse(settings, args)
	if err != nil {
		return fmt.Errorf("%w\nRun \"gomr help streaming\" for the options", err)
	}
	for _, key := range []string{"mapreduce.map.debug.script", "mapreduce.reduce.debug.script"} {
		if settings.Get(key, "") != "" {
			cmd.PrintErrln("gomr: debug scripts are not run: a failed job shows its task's standard error itself")
			break
		}
	}
	err = runJob(cmd, settings, streaming.Job, options)
	if _, ran := errors.AsType[*gomr.JobError](err); err != nil && !ran && cmd.Context().Err() == nil {
		cmd.PrintErrln("gomr:", report.Printable(err.Error()))
		return exitCode(5)
	}
	return err
}
