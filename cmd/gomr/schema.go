package main

import (
	"cmp"
	"fmt"
	gofmt "go/format"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/task"
)

// csvFlags say how to read the CSV that a command is given.
type csvFlags struct{ separator, dialect string }

func (f *csvFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.separator, "separator", "",
		"the `character` between CSV fields (default a comma, or a tab in .tsv)")
	cmd.Flags().StringVar(&f.dialect, "dialect", "", "the `name` of the CSV dialect: rfc4180, spark, hive or hive-escaped")
}

func newSchemaCommand() *cobra.Command {
	var flags csvFlags
	cmd := &cobra.Command{
		Use:   "schema PATH|DB.TABLE",
		Short: "Print the Go struct for the rows of a file or a table",
		Long: `Print the Go struct that reads the rows of Parquet, ORC, Avro, JSON lines or CSV.

PATH is a file, a folder or a pattern. Of several files, the first and the last are
read. For JSON lines and CSV the types are guessed from the first rows. Folders named
COLUMN=VALUE give fields too. A name such as shop.sales is a table of the Hive
metastore, unless there is a file of that name.`,
		Example: "  gomr schema /warehouse/users\n  gomr schema shop.sales\n  gomr schema --separator ';' rates.csv",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			csv, err := anyrows.NewCSV(flags.separator, flags.dialect)
			if err != nil {
				return err
			}
			c, err := conf.FromEnv()
			if err != nil {
				return err
			}
			settings.Recursive.Set(c, true)
			ns := fsys.New(c)
			defer ns.Close()
			source, err := structFor(task.New(cmd.Context(), c, ns), args[0], csv)
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(source)
			return err
		},
	}
	flags.register(cmd)
	return cmd
}

func structFor(env *task.Env, path string, csv anyrows.CSV) ([]byte, error) {
	_, err := env.FS().Stat(env.Context(), path)
	if err != nil && hive.IsName(path) {
		source, notTable := structForTable(env, path)
		if notTable != nil {
			return nil, fmt.Errorf("%s is no file (%w), and as a table: %w", path, err, notTable)
		}
		return source, nil
	}
	files, err := rowio.List(env, []string{path}, func(path string) bool { return !strings.HasSuffix(path, ".avsc") })
	if err != nil {
		return nil, err
	}
	files = rowio.Likeliest(files)
	var whole *row.Type
	var format *row.Format
	for _, f := range files[:min(len(files), 2)] {
		if format == nil {
			if format, err = anyrows.FormatOf(env, f.Path); err != nil {
				return nil, err
			}
		}
		format = cmp.Or(format, row.CSV)
		t, err := anyrows.Source{Env: env, Path: f.Path, Format: format, CSV: csv}.Type()
		if err != nil {
			return nil, err
		}
		whole = joinColumns(whole, t)
	}
	if whole == nil || whole.Kind == row.Null || format == row.CSV && whole.Kind != row.Struct {
		return nil, fmt.Errorf("%s has no rows to learn a type from", path)
	}
	if names := whole.Names(); format == row.CSV && len(names) == 1 && strings.ContainsAny(names[0], ";\t|\x01") {
		return nil, fmt.Errorf("the header of %s is the one column %.50q: name its --separator", path, names[0])
	}
	if root, _ := env.FS().Abs(env.Context(), path); strings.HasPrefix(files[0].Path, root+"/") {
		addPartitionColumns(whole, strings.TrimPrefix(files[0].Path, root))
	}
	return gofmt.Source([]byte(row.GoSource(whole, format)))
}

// addPartitionColumns adds a string for each folder COLUMN=VALUE directly above a file,
// whose name is given from the folder that the user named.
func addPartitionColumns(t *row.Type, file string) {
	at := len(t.Fields)
	for dir := fsys.Dir(file); t.Kind == row.Struct; dir = fsys.Dir(dir) {
		names, _ := hive.Parse(dir[strings.LastIndex(dir, "/")+1:])
		if names == nil {
			return
		}
		if !slices.ContainsFunc(t.Fields, func(f row.Field) bool { return strings.EqualFold(f.Name, names[0]) }) {
			t.Fields = slices.Insert(t.Fields, at, row.Field{Name: names[0], Type: &row.Type{Kind: row.String}})
		}
	}
}

// joinColumns returns a type with the columns of two. Those that one lacks may be null.
func joinColumns(a, b *row.Type) *row.Type {
	if a == nil || a.Kind != row.Struct {
		return b
	}
	if b.Kind != row.Struct {
		return a
	}
	shared := len(a.Fields)
	inBoth := make([]bool, shared)
	for _, f := range b.Fields {
		i := slices.IndexFunc(a.Fields[:shared], func(g row.Field) bool { return g.Name == f.Name })
		if i < 0 {
			i = slices.IndexFunc(a.Fields[:shared], func(g row.Field) bool { return strings.EqualFold(g.Name, f.Name) })
		}
		if i < 0 {
			f.Nullable = true
			a.Fields = append(a.Fields, f)
			continue
		}
		inBoth[i] = true
		a.Fields[i].Nullable = a.Fields[i].Nullable || f.Nullable
		if old := a.Fields[i].Type; old.Kind == row.Null ||
			old.Kind == row.Int && (f.Type.Kind == row.Float || f.Type.Bits > old.Bits) {
			a.Fields[i].Type = f.Type
		}
	}
	for i, both := range inBoth {
		a.Fields[i].Nullable = a.Fields[i].Nullable || !both
	}
	return a
}
