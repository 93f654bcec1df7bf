package main

import (
	"bufio"
	"errors"
	"fmt"
	gofmt "go/format"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/engine/report"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/table"
	"github.com/gomr-project/gomr/task"
)

func newTableCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "table",
		Short: "List, describe and print tables",
		Long: `List, describe and print the tables of the Hive metastore, which hive-site.xml
in HIVE_CONF_DIR or HADOOP_CONF_DIR names.`,
		Example: "  gomr table list shop\n  gomr table cat shop.sales --where dt=2024-02-29",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var conditions []string
	cat := &cobra.Command{
		Use:   "cat DB.TABLE|FOLDER",
		Short: "Print a table's rows as JSON lines",
		Long: `Print a table's rows as JSON lines, with its partition columns among the fields.
A condition on a partition column decides which folders are read.`,
		Example: "  gomr table cat shop.sales --where dt=2024-02-29 --where country=DE",
		Args:    cobra.ExactArgs(1),
		RunE: onTables(func(env *task.Env, out io.Writer, args []string) error {
			return catTable(env, out, args[0], conditions)
		}),
	}
	cat.Flags().StringArrayVar(&conditions, "where", nil, "print only the rows that have `COLUMN=VALUE`; may be repeated")
	parent.AddCommand(cat, &cobra.Command{
		Use:     "list [DB]",
		Short:   "List the tables of a database, or of all",
		Example: "  gomr table list shop",
		Args:    cobra.MaximumNArgs(1),
		RunE:    onTables(listTables),
	}, &cobra.Command{
		Use:     "describe DB.TABLE",
		Short:   "Show a table's format, location and columns",
		Example: "  gomr table describe shop.sales",
		Args:    cobra.ExactArgs(1),
		RunE:    onTables(describeTable),
	})
	return parent
}

func onTables(run func(*task.Env, io.Writer, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := conf.FromEnv()
		if err != nil {
			return err
		}
		ns := fsys.New(c)
		defer ns.Close()
		out := bufio.NewWriter(cmd.OutOrStdout())
		err = run(task.New(cmd.Context(), c, ns), out, args)
		flushed := out.Flush()
		if err == nil {
			return flushed
		}
		return err
	}
}

func listTables(env *task.Env, out io.Writer, databases []string) error {
	client, err := metastore.New(env.Conf())
	if err != nil {
		return err
	}
	defer client.Close()
	if len(databases) == 0 {
		if databases, err = client.Databases(env.Context()); err != nil {
			return err
		}
	}
	for _, db := range slices.Sorted(slices.Values(databases)) {
		names, err := client.Tables(env.Context(), db)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(slices.Values(names)) {
			fmt.Fprintln(out, report.Printable(strings.ToLower(db)+"."+name))
		}
	}
	return nil
}

func lookUpTable(env *task.Env, name string) (*metastore.Table, error) {
	if !hive.IsName(name) {
		return nil, fmt.Errorf("%q is no table's name: write DB.TABLE, such as default.sales, "+
			"or use gomr schema for a folder", name)
	}
	client, err := metastore.New(env.Conf())
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.Table(env.Context(), name)
}

func describeTable(env *task.Env, out io.Writer, args []string) error {
	t, err := lookUpTable(env, args[0])
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { fmt.Fprintln(w, report.Printable(strings.Join(cells, "\t"))) }
	line("Table:", t.String())
	line("Type:", t.Kind)
	line("Owner:", t.Owner)
	line("Location:", t.Location)
	if layout, err := hive.LayoutOf(t, t.Storage); err == nil {
		line("Format:", string(layout.Kind))
	} else {
		line("SerDe:", t.SerDe)
	}
	if err := hive.CheckReadable(t); err != nil {
		line("Not readable:", err.Error())
	} else if err := hive.CheckWritable(t); err != nil {
		line("Not writable:", err.Error())
	}
	line()
	line("COLUMN", "TYPE")
	for _, c := range t.Columns {
		line(c.Name, c.Type)
	}
	for _, c := range t.PartitionKeys {
		line(c.Name, c.Type+" (partition)")
	}
	return w.Flush()
}

func structForTable(env *task.Env, name string) ([]byte, error) {
	t, err := lookUpTable(env, name)
	if err != nil {
		return nil, err
	}
	if err := hive.CheckReadable(t); err != nil {
		return nil, err
	}
	whole, err := hive.Row(slices.Concat(t.Columns, t.PartitionKeys))
	if err != nil {
		return nil, err
	}
	return gofmt.Source([]byte(row.GoSource(whole, hive.Delimited.Format()))) // its tag serves every format
}

func catTable(env *task.Env, out io.Writer, name string, conditions []string) error {
	in := table.Input[row.Line]{AllowEmpty: true}
	for _, condition := range conditions {
		column, value, ok := strings.Cut(condition, "=")
		if !ok || column == "" {
			return fmt.Errorf("--where %q is not COLUMN=VALUE", condition)
		}
		if value == hive.Null {
			in.Where = append(in.Where, where.Null(column))
		} else {
			in.Where = append(in.Where, where.Equal(column, value))
		}
	}
	splits, err := in.Splits(env, []string{name})
	if err != nil {
		return err
	}
	for _, s := range splits {
		if err := catSplit(env, out, in, s); err != nil {
			return err
		}
	}
	return nil
}

func catSplit(env *task.Env, out io.Writer, in table.Input[row.Line], s split.Split) (err error) {
	rows, err := in.Open(env, s)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for env.Context().Err() == nil {
		_, line, err := rows.Read()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, line); err != nil {
			return err
		}
	}
	return env.Context().Err()
}
