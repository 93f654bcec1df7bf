package table

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/hive"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/hadoop/metastore"
	"github.com/gomr-project/gomr/writable"
)

// formatOfInput returns nil for a format that cannot leave out partition columns.
func formatOfInput[T any](in format.Input[writable.Null, T]) *row.Format {
	switch in.(type) {
	case parquet.Input[T]:
		return row.Parquet
	case orc.Input[T]:
		return row.ORC
	case avro.Input[T]:
		return row.Avro
	case jsonl.Input[T]:
		return row.JSONLines
	case format.CSVOf[T]:
		return row.CSV
	case delimited[T]:
		return hive.Delimited.Format()
	}
	return nil
}

func formatOfOutput[T any](out format.Output[writable.Null, T]) *row.Format {
	switch out := out.(type) {
	case lineOutput[T]:
		return out.Kind.Format()
	case parquet.Output[T]:
		return row.Parquet
	case orc.Output[T]:
		return row.ORC
	case avro.Output[T]:
		return row.Avro
	case jsonl.Output[T]:
		return row.JSONLines
	case format.CSVOutputOf[T]:
		return row.CSV
	}
	return nil
}

func errFormat(f any) error {
	return fmt.Errorf("its Format cannot be a %T: use one of the packages parquet, orc, avro or jsonl, or CSV", f)
}

func inputFor[T any](l hive.Layout) format.Input[writable.Null, T] {
	switch l.Kind {
	case hive.ORC:
		return orc.Input[T]{Columns: namesOf(l.Columns)}
	case hive.Avro:
		return avro.Input[T]{Schema: l.Schema}
	case hive.JSON:
		return jsonl.Input[T]{}
	case hive.Delimited:
		return delimited[T]{Layout: l}
	}
	return parquet.Input[T]{}
}

// allowingBad returns a format with its MaxBad set, if it has one.
func allowingBad[T any](files format.Input[writable.Null, T], share float64) format.Input[writable.Null, T] {
	switch f := files.(type) {
	case jsonl.Input[T]:
		f.MaxBad = share
		return f
	case format.CSVOf[T]:
		f.MaxBad = share
		return f
	case delimited[T]:
		f.maxBad = share
		return f
	}
	return files
}

func kindOf(f *row.Format) hive.Kind {
	return map[*row.Format]hive.Kind{
		row.Parquet: hive.Parquet, row.ORC: hive.ORC, row.Avro: hive.Avro, row.JSONLines: hive.JSON,
		hive.Delimited.Format(): hive.Delimited,
	}[f]
}

// formatOf returns the format whose tags name the table's columns.
func (in Input[T]) formatOf(s *source) (*row.Format, error) {
	switch {
	case s.table != nil && in.Format != nil:
		return nil, errors.New("the metastore says how it is stored: leave out the input's Format")
	case s.table != nil:
		layout, err := hive.LayoutOf(s.table, s.table.Storage)
		return layout.Kind.Format(), err
	case in.Format == nil:
		return s.detect()
	case formatOfInput(in.Format) == nil:
		return nil, errFormat(in.Format)
	}
	return formatOfInput(in.Format), nil
}

// detect tells a table's format from its first file.
func (s *source) detect() (*row.Format, error) {
	dir := fsys.Join(s.root, hive.Name(namesOf(s.keys), s.within))
	if _, err := s.env.FS().Stat(s.env.Context(), dir); err != nil {
		return nil, err
	}
	file, err := s.firstFile(dir)
	if errors.Is(err, fs.ErrNotExist) { // any format reads no files
		return row.Parquet, nil
	}
	if err != nil {
		return nil, err
	}
	f, err := anyrows.FormatOf(s.env, file)
	if err == nil && kindOf(f) == "" {
		return nil, fmt.Errorf("%s is not Parquet, ORC, Avro or JSON lines: set the input's Format, "+
			"or give the table's name in the metastore", file)
	}
	return f, err
}

func (s *source) firstFile(dir string) (string, error) {
	entries, err := s.visible(dir)
	if err != nil {
		return "", err
	}
	for _, e := range entries {
		if !e.IsDir && e.Size > 0 && !strings.HasSuffix(e.Path, ".avsc") {
			return e.Path, nil
		}
		if e.IsDir {
			if file, err := s.firstFile(e.Path); !errors.Is(err, fs.ErrNotExist) {
				return file, err
			}
		}
	}
	return "", fs.ErrNotExist
}

// A group is the partitions that are stored in one way.
type group struct {
	layout     hive.Layout
	partitions []partition
}

// byLayout groups the partitions that have files.
func (l *listing) byLayout() (groups []group, err error) {
	schemas := map[string]string{}
	for _, p := range l.partitions {
		if len(l.files[p.dir]) == 0 {
			continue
		}
		layout, err := l.layoutOf(p, schemas)
		if err != nil {
			return nil, fmt.Errorf("the partition in %s: %w", p.dir, err)
		}
		i := slices.IndexFunc(groups, func(g group) bool { return reflect.DeepEqual(g.layout, layout) })
		if i < 0 {
			i, groups = len(groups), append(groups, group{layout: layout})
		}
		groups[i].partitions = append(groups[i].partitions, p)
	}
	return groups, nil
}

// layoutOf keeps the Avro schemas that it has read in schemas, by their URLs.
func (l *listing) layoutOf(p partition, schemas map[string]string) (hive.Layout, error) {
	if l.table == nil {
		return hive.Layout{Kind: kindOf(l.format)}, nil
	}
	storage := l.table.Storage
	if p.stored != nil {
		storage = p.stored.Storage
	}
	return l.layout(storage, schemas)
}

// layout is hive.LayoutOf, with the Avro schema that a URL names.
func (s *source) layout(storage metastore.Storage, schemas map[string]string) (hive.Layout, error) {
	layout, err := hive.LayoutOf(s.table, storage)
	url := hive.Params(s.table, storage)["avro.schema.url"]
	if err != nil || layout.Kind != hive.Avro || layout.Schema != "" || url == "" {
		return layout, err
	}
	if schemas[url] == "" {
		schema, err := s.env.FS().ReadFile(s.env.Context(), url)
		if err != nil {
			return layout, fmt.Errorf("avro.schema.url: %w", err)
		}
		schemas[url] = string(schema)
	}
	layout.Schema = schemas[url]
	return layout, nil
}
