package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/cmd/gomr/internal/mirror"
	"github.com/gomr-project/gomr/conf"
)

// syncFlags are those flags of "gomr sync" that need parsing.
type syncFlags struct {
	preserve                 []string
	bandwidth, pieceSize, on string
}

func newSyncCommand() *cobra.Command {
	var o mirror.Options
	var given syncFlags
	cmd := &cobra.Command{
		Use:   "sync SRC DST",
		Short: `Make one folder hold what another does, in place of "hadoop distcp"`,
		Long: `Make DST hold what SRC holds, in place of "hadoop distcp -update". Each may be on
this machine, on any HDFS cluster or in a bucket.

It copies only the files that differ, and checks each copy. After an interruption,
the same command goes on where it stopped. Large work between clusters and buckets
runs as a job on YARN.

The exit status is 1 if any file failed.`,
		Example: `  gomr sync /data/logs s3a://archive/logs
  gomr sync --delete --dry-run hdfs://old/warehouse hdfs://new/warehouse
  gomr sync --bandwidth 50m --preserve owners,modes,times file:///srv/export /import`,
	}
	load := settingsFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return errors.New("name a source and a target")
		}
		o.From, o.To = args[0], args[1]
		if err := given.parse(&o); err != nil {
			return err
		}
		c, err := load()
		if err != nil {
			return err
		}
		summary, err := mirror.Run(cmd.Context(), c, o, cmd.OutOrStdout(), cmd.ErrOrStderr())
		if err == nil || summary != (mirror.Summary{}) {
			fmt.Fprintln(cmd.OutOrStdout(), describeSync(summary, o))
		}
		return err
	}
	flags := cmd.Flags()
	flags.BoolVarP(&o.DryRun, "dry-run", "n", false, "print what would change, and change nothing")
	flags.BoolVarP(&o.Verbose, "verbose", "v", false, "print each change")
	flags.BoolVar(&o.Delete, "delete", false, "move to the trash what only DST has")
	flags.BoolVar(&o.SkipTrash, "skip-trash", false, "have --delete remove it for good")
	flags.BoolVarP(&o.Checksum, "checksum", "c", false, "compare contents even where sizes and times agree")
	flags.StringSliceVarP(&given.preserve, "preserve", "p", []string{"times"},
		"a `list` of owners, modes and times; or all, or none")
	flags.StringVar(&given.bandwidth, "bandwidth", "", "the most `bytes` a second, such as 50m, for all tasks together")
	flags.StringVar(&given.pieceSize, "piece-size", "128m", "cut larger files into pieces of this `size`")
	flags.StringVar(&given.on, "on", string(mirror.Auto), "`where` to copy: client, yarn or auto")
	flags.IntVar(&o.Parallel, "parallel", 16, "the `number` of files or pieces that a process copies at once")
	flags.IntVar(&o.Tasks, "tasks", 20, "the most tasks that a job has")
	return cmd
}

func (f syncFlags) parse(o *mirror.Options) (err error) {
	for _, name := range f.preserve {
		switch strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), "s") {
		case "owner":
			o.Preserve.Owners = true
		case "mode":
			o.Preserve.Modes = true
		case "time":
			o.Preserve.Times = true
		case "all":
			o.Preserve = mirror.Preserve{Owners: true, Modes: true, Times: true}
		case "none":
		default:
			return fmt.Errorf("--preserve has %q: it takes owners, modes and times, or all, or none", name)
		}
	}
	if f.bandwidth != "" {
		if o.Bandwidth, err = parseSize("--bandwidth", f.bandwidth, "1k"); err != nil {
			return err
		}
	}
	if o.PieceSize, err = parseSize("--piece-size", f.pieceSize, "5m"); err != nil {
		return err
	}
	o.On = mirror.Where(strings.ToLower(f.on))
	switch {
	case o.On != mirror.Auto && o.On != mirror.Client && o.On != mirror.YARN:
		return fmt.Errorf("--on is %q: set it to client, yarn or auto", f.on)
	case o.Parallel < 1 || o.Tasks < 1 || max(o.Parallel, o.Tasks) > 10_000:
		return errors.New("--parallel and --tasks must be from 1 to 10000")
	case o.SkipTrash && !o.Delete:
		return errors.New("--skip-trash has an effect only with --delete")
	}
	return nil
}

// parseSize reads a size as a setting's is read.
func parseSize(flag, text, least string) (int64, error) {
	c := conf.New()
	c.SetLiteral(flag, text)
	c.Set("least", least)
	size, err := c.Bytes(flag, 0)
	if floor, _ := c.Bytes("least", 0); err == nil && size < floor {
		err = fmt.Errorf("%s is %s bytes: set it to %s or more, with k, m or g for the unit",
			flag, humanize.Comma(size), least)
	}
	return size, err
}

func describeSync(s mirror.Summary, o mirror.Options) string {
	text := fmt.Sprintf("%d copied (%s), %d the same", s.Copied, humanize.IBytes(uint64(s.Bytes)), s.Same)
	if s.Updated > 0 {
		text += fmt.Sprintf(", %d with attributes updated", s.Updated)
	}
	switch {
	case o.Delete && o.SkipTrash:
		text += fmt.Sprintf(", %d deleted", s.Deleted)
	case o.Delete:
		text += fmt.Sprintf(", %d moved to the trash", s.Deleted)
	}
	if s.Failed > 0 {
		text += fmt.Sprintf(", %d failed", s.Failed)
	}
	if o.DryRun {
		return "Dry run: " + text
	}
	return text
}
