package anyrows

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/format"
	"github.com/gomr-project/gomr/format/avro"
	"github.com/gomr-project/gomr/format/jsonl"
	"github.com/gomr-project/gomr/format/orc"
	"github.com/gomr-project/gomr/format/parquet"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// CSV says how to read CSV, of which each field becomes a string or a null.
type CSV = format.CSVOf[row.Line]

var dialects = map[string]format.Dialect{
	"": 0, "rfc4180": format.RFC4180, "spark": format.Spark, "hive": format.Hive, "hive-escaped": format.HiveEscaped,
}

// NewCSV returns the CSV that a user described. Either text may be empty, and the
// separator may be an escape such as \t or \x01.
func NewCSV(separator, dialect string) (csv CSV, err error) {
	var known bool
	if csv.Dialect, known = dialects[strings.ToLower(dialect)]; !known {
		return csv, fmt.Errorf("the CSV dialect %q is none of rfc4180, spark, hive and hive-escaped", dialect)
	}
	if separator == "" {
		return csv, nil
	}
	var rest string
	if csv.Separator, _, rest, err = strconv.UnquoteChar(separator, 0); err != nil || rest != "" {
		return csv, fmt.Errorf("the CSV separator %q is not one character", separator)
	}
	return csv, nil
}

// Input returns the input that reads a format's rows as JSON.
func Input(f *row.Format, csv CSV) format.Input[writable.Null, row.Line] {
	switch f {
	case row.Parquet:
		return parquet.Input[row.Line]{}
	case row.ORC:
		return orc.Input[row.Line]{}
	case row.Avro:
		return avro.Input[row.Line]{}
	case row.CSV:
		return csv
	}
	return jsonl.Input[row.Line]{}
}

// A Source is a whole file of rows.
type Source struct {
	Env    *task.Env
	Path   string
	Format *row.Format
	CSV    CSV
}

func (s Source) typed(use func(file row.File, size int64) error) error {
	file, err := s.Env.FS().Open(s.Env.Context(), s.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := sizeOf(file)
	if err != nil {
		return err
	}
	rows, err := Open(file, size, s.Format)
	if err == nil {
		err = use(rows, size)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", s.Path, err)
	}
	return nil
}

// Lines calls yield with each row as JSON, in the style [row.Exchanged].
func (s Source) Lines(yield func(string) bool) (err error) {
	if !s.Format.Text {
		return s.typed(func(file row.File, size int64) error {
			return Each(file, size, row.Exchanged, func(json []byte) bool { return yield(string(json)) })
		})
	}
	info, err := s.Env.FS().Stat(s.Env.Context(), s.Path)
	if err != nil {
		return err
	}
	s.CSV.Separator = cmp.Or(s.CSV.Separator, Separator(s.Path))
	r, err := Input(s.Format, s.CSV).Open(s.Env, split.Split{Path: s.Path, Length: info.Size})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	for {
		_, line, err := r.Read()
		if err == io.EOF {
			return nil
		}
		if err != nil || !yield(string(line)) {
			return err
		}
	}
}

// Type returns the type of the rows. For text it is guessed from the first of them.
func (s Source) Type() (t *row.Type, err error) {
	if !s.Format.Text {
		err := s.typed(func(file row.File, _ int64) error {
			t = file.Root().Type
			return nil
		})
		return t, err
	}
	g, size := guess{untyped: s.Format == row.CSV}, 0
	var misread error
	err = s.Lines(func(line string) bool {
		misread = g.addLine(line)
		size += len(line)
		return misread == nil && size < sampleSize
	})
	if misread != nil {
		return nil, fmt.Errorf("read %s: %w", s.Path, misread)
	}
	return g.field("").Type, err
}
