package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/yarn"
)

// settingsFlags gives cmd and its sub-commands -D and --conf. The function
// returns the settings that they and HADOOP_CONF_DIR make.
func settingsFlags(cmd *cobra.Command) func() (*conf.Config, error) {
	defines := cmd.PersistentFlags().StringArrayP("define", "D", nil, "set a Hadoop property: `key=value`")
	files := cmd.PersistentFlags().StringArray("conf", nil, "read properties from an XML `file`")
	return func() (*conf.Config, error) {
		var args []string
		for _, file := range *files {
			args = append(args, "-conf", file)
		}
		for _, define := range *defines {
			args = append(args, "-D", define)
		}
		c, err := conf.FromEnv()
		if err == nil {
			_, err = c.ParseArgs(args)
		}
		return c, err
	}
}

// connect returns a client of the cluster that the settings name.
func connect(load func() (*conf.Config, error)) (*conf.Config, *yarn.Client, error) {
	c, err := load()
	if err != nil {
		return nil, nil, err
	}
	for key := range c.All() {
		if strings.HasPrefix(key, settings.ResourceManager) {
			client, err := yarn.NewClient(c)
			return c, client, err
		}
	}
	return nil, nil,
		errors.New("no YARN cluster is configured: set HADOOP_CONF_DIR to the folder of its client configuration")
}

func printJSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// printTable prints rows in columns. Their text may be any user's.
func printTable(w io.Writer, rows [][]any) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = strings.Join(strings.Fields(report.Printable(fmt.Sprint(cell))), " ")
		}
		fmt.Fprintln(t, strings.Join(cells, "\t"))
	}
	return t.Flush()
}
