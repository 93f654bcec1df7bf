package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/yarn"
)

type logOptions struct {
	container string
	filter    yarn.LogFilter
	follow    bool
}

func (o *logOptions) addFlags(cmd *cobra.Command) {
	cmd.Long = "Print a job's logs, from the NodeManagers while it runs and from YARN's\naggregated logs afterwards."
	cmd.Flags().StringVar(&o.container, "container", "", "only this `container`'s")
	cmd.Flags().StringSliceVar(&o.filter.Names, "file", []string{"stderr", "stdout", "syslog"},
		"only files of this `name`")
	cmd.Flags().Int64Var(&o.filter.Tail, "tail", 0, "only so many `bytes` from the end of each")
	cmd.Flags().BoolVarP(&o.follow, "follow", "f", false, "print one file as it grows; by default the master's stderr")
}

func (j *jobCall) logs(o logOptions) (err error) {
	if o.container != "" {
		if o.filter.Container, err = yarn.ParseContainerID(o.container); err != nil {
			return err
		}
	}
	out := report.ForTerminal(os.Stdout)
	if o.follow {
		return j.follow(out, o.filter)
	}
	for log, err := range j.client.Logs(j.ctx, j.id, o.filter) {
		switch {
		case err != nil:
		case log.Size == 0:
		case j.json:
			err = printLogLine(j.out, log)
		default:
			fmt.Fprintf(out, "==> %s of %s on %s <==\n", log.Name, log.Container, log.Node)
			_, err = io.Copy(out, log)
			fmt.Fprintln(out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func printLogLine(w io.Writer, log yarn.Log) error {
	text, err := io.ReadAll(log)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(map[string]string{
		"container": log.Container.String(),
		"node":      log.Node,
		"file":      log.Name,
		"text":      string(text),
	})
}

func (j *jobCall) follow(out io.Writer, f yarn.LogFilter) error {
	if j.json || len(f.Names) == 0 {
		return errors.New("--follow prints one --file, as text")
	}
	for f.Container == (yarn.ContainerID{}) {
		r, err := j.client.Report(j.ctx, j.id)
		if err != nil {
			return err
		}
		attempts, err := j.client.Attempts(j.ctx, j.id)
		if err != nil {
			return err
		}
		if len(attempts) > 0 {
			f.Container = attempts[len(attempts)-1].Master
		}
		if f.Container == (yarn.ContainerID{}) {
			if r.State.Done() {
				return errors.New("the job has no logs: its master never started")
			}
			time.Sleep(500 * time.Millisecond)
		}
	}
	return j.client.FollowLog(j.ctx, out, f.Container, f.Names[0])
}
