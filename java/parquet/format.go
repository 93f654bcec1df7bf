package parquet

import (
	"errors"
	"fmt"
	"io"
	"strings"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/java"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// OutputSchema is the setting that holds the text of the output's [Type].
const OutputSchema = "parquet.example.schema"

// Input is ExampleInputFormat. It reads every column.
type Input struct{}

// Splits implements [format.Input].
func (Input) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if err := settings.Refuse(env.Conf(), settings.ParquetFilter); err != nil {
		return nil, err
	}
	if _, ok := env.Conf().Raw("parquet.read.schema"); ok {
		return nil, errors.New("a translated job reads every Parquet column; unset parquet.read.schema")
	}
	c := env.Conf().Clone()
	c.Set("mapreduce.input.fileinputformat.input.dir.recursive", "true") // Parquet always looks into folders
	return split.Files{}.Splits(env.WithConf(c), paths)
}

// Open implements [format.Input]. A row group belongs to the split that holds its middle.
func (Input) Open(env *task.Env, s split.Split) (format.Reader[*struct{}, *Group], error) {
	info, err := env.FS().Stat(env.Context(), s.Path)
	if err != nil {
		return nil, err
	}
	file, err := env.FS().Open(env.Context(), s.Path)
	if err != nil {
		return nil, err
	}
	parsed, err := library.OpenFile(file, info.Size, library.SkipPageIndex(true), library.SkipBloomFilters(true))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", s.Path, err), file.Close())
	}
	r := &reader{file: file, typ: typeOf(parsed.Root()), row: make([]library.Row, 1)}
	r.columns = r.typ.columns(nil)
	for i, group := range parsed.Metadata().RowGroups {
		var size int64
		for _, c := range group.Columns {
			size += c.MetaData.TotalCompressedSize
		}
		if len(group.Columns) == 0 {
			continue
		}
		if middle := group.Columns[0].MetaData.DataPageOffset + size/2; s.Start <= min(middle, info.Size-1) &&
			min(middle, info.Size-1) < s.Start+s.Length {
			r.groups, r.total = append(r.groups, parsed.RowGroups()[i]), r.total+group.NumRows
		}
	}
	return r, nil
}

func typeOf(c *library.Column) *Type {
	t := &Type{name: c.Name(), optional: c.Optional(), repeated: c.Repeated(), fields: java.Apply(c.Columns(), typeOf)}
	if c.Leaf() {
		t.leaf = c
	}
	return t
}

type reader struct {
	file        io.Closer
	typ         *Type
	columns     []column
	groups      []library.RowGroup // those not yet opened
	rows        library.Rows
	row         []library.Row
	read, total int64
}

func (r *reader) Read() (*struct{}, *Group, error) {
	for r.rows != nil || len(r.groups) > 0 {
		if r.rows == nil {
			r.rows, r.groups = r.groups[0].Rows(), r.groups[1:]
		}
		n, err := r.rows.ReadRows(r.row)
		if n == 1 {
			g := NewGroup(r.typ)
			r.row[0].Range(func(number int, values []library.Value) bool {
				r.columns[number].assemble(g, values)
				return true
			})
			r.read++
			return nil, g, nil
		}
		if !errors.Is(err, io.EOF) {
			return nil, nil, fmt.Errorf("the Parquet row %d: %w", r.read, err)
		}
		_ = r.rows.Close() // it only gives back buffers
		r.rows = nil
	}
	return nil, nil, io.EOF
}

func (r *reader) Progress() float64 { return float64(r.read) / float64(max(r.total, 1)) }
func (r *reader) Close() error      { return r.file.Close() }

// Output is ExampleOutputFormat: it writes each value, and no key.
type Output[K any, V *Group] struct{}

var codecs = map[string]struct {
	suffix string
	codec  compress.Codec
}{
	"uncompressed": {"", &library.Uncompressed}, "snappy": {".snappy", &library.Snappy}, "gzip": {".gz", &library.Gzip},
	"zstd": {".zstd", &library.Zstd},
}

// codecName returns the codec that the settings choose.
func codecName(env *task.Env) string {
	c, name := env.Conf(), "uncompressed"
	if settings.Compress.Get(c) {
		name = strings.TrimSuffix(java.SimpleName(settings.OutputCodec.Get(c)), "Codec")
	}
	return strings.Replace(strings.ToLower(c.Get("parquet.compression", name)), "zstandard", "zstd", 1)
}

// Check implements [format.Checker].
func (Output[K, V]) Check(env *task.Env, dir string) error {
	if codecs[codecName(env)].codec == nil {
		return fmt.Errorf("the Parquet codec %q is not supported: use uncompressed, snappy, gzip or zstd", codecName(env))
	}
	if _, ok := env.Conf().Lookup(OutputSchema); !ok {
		return errors.New("ExampleOutputFormat requires a schema; call setSchema")
	}
	return errors.Join(format.NeedFolder(dir), settings.Refuse(env.Conf(), settings.ParquetCrypto))
}

// Create implements [format.Output].
func (Output[K, V]) Create(env *task.Env, path string) (format.Writer[K, V], error) {
	t, chosen := ParseType(env.Conf().Get(OutputSchema, "")), codecs[codecName(env)]
	file, err := env.FS().Create(env.Context(), path+chosen.suffix+".parquet")
	if err != nil {
		return nil, err
	}
	rows := library.NewGenericWriter[any](file, library.NewSchema(t.name, t.node()), library.Compression(chosen.codec),
		library.MaxRowsPerRowGroup(1<<20), library.DataPageVersion(1))
	return &writer[K, V]{file, rows, t.columns(nil)}, nil
}

type writer[K any, V *Group] struct {
	file    io.Closer
	rows    *library.GenericWriter[any]
	columns []column
}

func (w *writer[K, V]) Write(_ K, g V) (err error) {
	var row library.Row
	for number, c := range w.columns {
		if row, err = c.shred(row, g, number, 0, 0); err != nil {
			return err
		}
	}
	_, err = w.rows.WriteRows([]library.Row{row})
	return err
}

func (w *writer[K, V]) Close() error { return errors.Join(w.rows.Close(), w.file.Close()) }
