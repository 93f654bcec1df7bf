package format

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/gomr-project/gomr/format/where"
	"github.com/gomr-project/gomr/fsys"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/internal/files/rowio"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
	"github.com/gomr-project/gomr/writable"
)

// CSVOf reads each row of CSV as a value of the struct type T. Each file's header
// says which column goes into which field, by the tag `csv:"name"` or the field's
// name. The page docs/rows.md has the tag's options, and how each type is spelled.
//
// A row with more or fewer fields than the header is bad, and so is a null, unless
// its field can be nil or is tagged optional. Empty lines are dropped, except in a
// file of one column, where they are nulls.
type CSVOf[T any] struct {
	// Separator defaults to a comma.
	Separator rune
	// Dialect says how quotes, backslashes and nulls are written.
	Dialect Dialect
	// Null, if set, is one more way to write a null, such as NULL or NA, without quotes.
	Null string
	// SkipRows is the number of rows to drop before the header, such as a title.
	SkipRows int
	// NoHeader says that the files have none, and that their columns are T's fields in order.
	NoHeader bool
	// Columns, if set, says that the files have no header, and names their columns.
	Columns []string
	// MaxRow is as in [CSV].
	MaxRow int
	// Where, if set, says which rows to read.
	Where where.All
	// MaxBad is the share of the job's rows that may be bad, such as 0.001. They are
	// counted, and kept in the folder _bad of the output. By default one fails the job.
	// With a share, each file is one split, as a bad quote hides where rows begin.
	MaxBad float64
}

func (c CSVOf[T]) describe(env *task.Env) (*row.Shape, *row.Filter, error) {
	shape, filter, err := rowio.Describe[T](env, row.CSV, c.Where)
	if err != nil || shape.Class == row.GoLine {
		return shape, filter, err
	}
	return shape, filter, errors.Join(checkFlat(shape), rowio.CheckShare(c.MaxBad))
}

func checkFlat(s *row.Shape) error {
	if s.Class != row.GoStruct {
		return fmt.Errorf("a CSV row must be a struct, not %v", s.Type)
	}
	for _, m := range s.Fields {
		if row.NewParser(m.Shape) == nil {
			return fmt.Errorf("column %s cannot be a %v, as a CSV field holds one value: use a string, "+
				"or a type with MarshalText and UnmarshalText", m.Name, m.Type)
		}
	}
	return nil
}

// Splits implements [Input].
func (c CSVOf[T]) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if _, _, err := c.describe(env); err != nil {
		return nil, err
	}
	cutter := textFiles(func(path string) bool { return c.MaxBad > 0 || compressed(path) })
	files, err := rowio.List(env, paths, cutter.Filter)
	if err != nil {
		return nil, err
	}
	if err := c.survey(env, rowio.Likeliest(files)); err != nil {
		return nil, err
	}
	splits, err := cutter.Cut(env.Conf(), files)
	rowio.KeepUncut(splits) // a small piece may lie wholly within quotes
	return splits, err
}

// survey reads headers until each field has been seen in one.
func (c CSVOf[T]) survey(env *task.Env, files []fsys.Info) error {
	var missing map[string]error
	for _, f := range files {
		r, err := c.open(env, split.Split{Path: f.Path, Length: 1})
		if err != nil {
			return err
		}
		if err := r.csvReader.Close(); err != nil {
			return err
		}
		if r.names == nil {
			continue
		}
		if missing == nil {
			missing = r.missing
		}
		maps.DeleteFunc(missing, func(name string, _ error) bool { return r.missing[name] == nil })
		if len(missing) == 0 {
			return nil
		}
	}
	if len(missing) > 0 {
		return rowio.Missing(files[0].Path, missing)
	}
	return nil
}

// Open implements [Input].
func (c CSVOf[T]) Open(env *task.Env, s split.Split) (Reader[writable.Null, T], error) {
	r, err := c.open(env, s)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (c CSVOf[T]) open(env *task.Env, s split.Split) (*csvStructs[T], error) {
	shape, filter, err := c.describe(env)
	if err != nil {
		return nil, err
	}
	hasHeader, skip := !c.NoHeader && c.Columns == nil, max(c.SkipRows, 0)
	if hasHeader {
		skip++
	}
	rows, err := CSV{Separator: c.Separator, Dialect: c.Dialect, MaxRow: c.MaxRow}.open(env, s, skip)
	if err != nil {
		return nil, err
	}
	r := &csvStructs[T]{csvReader: rows, null: c.Null, filter: filter, names: c.Columns, missing: map[string]error{}}
	r.bad = rowio.NewBad(env, s, c.MaxBad)
	switch {
	case hasHeader:
		for _, name := range rows.rows.header {
			r.names = append(r.names, strings.TrimSpace(name))
		}
		isTight := func(name string) bool { return !strings.HasPrefix(name, " ") }
		r.isSpaced = len(r.names) > 1 && !slices.ContainsFunc(rows.rows.header[1:], isTight)
	case c.Columns == nil && shape.Class == row.GoStruct:
		for _, m := range shape.Fields {
			r.names = append(r.names, m.Name)
		}
	}
	if r.names == nil || shape.Class == row.GoLine {
		return r, nil
	}
	if err := r.bind(shape); err != nil {
		return nil, rows.abandon(err)
	}
	return r, nil
}

type csvStructs[T any] struct {
	*csvReader
	null     string
	filter   *row.Filter
	bad      *rowio.Bad
	names    []string // nil if the file is empty
	columns  []csvColumn
	isBound  bool
	isSpaced bool // the header shows that a space follows each separator
	missing  map[string]error
	slot     T
}

type csvColumn struct {
	row.Member
	index  int
	parse  row.Parser
	isText bool
}

func (r *csvStructs[T]) bind(shape *row.Shape) error {
	matches, err := shape.Match(r.names)
	if err != nil {
		return err
	}
	r.isBound = true
	for i, m := range shape.Fields {
		class := m.Target().Class
		switch {
		case matches[i] >= 0:
			isText := class == row.GoString || class == row.GoBytes || class == row.GoText
			r.columns = append(r.columns, csvColumn{m, matches[i], row.NewParser(m.Shape), isText})
		case m.Tag.Optional:
		case m.TakesNull():
			r.missing[m.Name] = r.noColumn(m.Name)
		default:
			return r.noColumn(m.Name)
		}
	}
	if len(r.columns) == 0 && len(shape.Fields) > 0 && len(r.missing) < len(shape.Fields) {
		return r.noColumn(shape.Fields[0].Name) // The header is surely not one.
	}
	return nil
}

func (r *csvStructs[T]) noColumn(name string) error {
	return fmt.Errorf("%w; if those are not the header's names, check the Separator (%q), SkipRows and NoHeader",
		row.NoColumn(name, r.names), r.rows.separator)
}

func (r *csvStructs[T]) Read() (_ writable.Null, zero T, _ error) {
	for {
		line := r.rows.lines + 1
		fields, err := r.next()
		_, isBad := errors.AsType[csvError](err)
		switch {
		case isBad && fields == nil:
			err = errors.Join(err, r.rows.skipLine())
		case err != nil && !isBad:
			return writable.Null{}, zero, r.fail(r.at, err)
		case len(r.names) != 1 && len(fields) <= 1 && strings.TrimSpace(r.rows.text) == "":
			continue
		case fields == nil:
			fields, r.rows.kinds = []string{""}, append(r.rows.kinds, plainField)
		}
		r.slot = zero
		if err == nil {
			err = r.decode(fields)
		}
		if err != nil && len(fields) > 1 && strings.Join(fields, "") == "" {
			err = fmt.Errorf("the row has only separators, so delete it if a spreadsheet left it; as a row, %w", err)
		}
		if err := r.bad.Judge(err, r.rows.text, line, r.at); err != nil {
			return writable.Null{}, zero, err
		}
		if err == nil && row.Keeps(r.filter, &r.slot) {
			return writable.Null{}, r.slot, nil
		}
	}
}

func (r *csvStructs[T]) isNull(fields []string, i int) bool {
	kind := r.rows.kinds[i]
	return kind == nullField ||
		kind == plainField && (fields[i] == "" && r.rows.dialect.quotes() || fields[i] == r.null && r.null != "")
}

func (r *csvStructs[T]) decode(fields []string) error {
	for i := 1; r.isSpaced && i < len(fields); i++ {
		if r.rows.kinds[i] == plainField {
			fields[i] = strings.TrimPrefix(fields[i], " ")
		}
	}
	switch {
	case len(fields) != len(r.names):
		return fmt.Errorf("the row has %d fields, and there are %d columns", len(fields), len(r.names))
	case r.rows.mayBeEscaped(fields) && (r.null != hiveNull || !slices.Contains(fields, hiveNull)):
		return errAmbiguous
	case !r.isBound:
		*any(&r.slot).(*row.Line) = r.line(fields)
		return nil
	}
	for i := range r.columns {
		c := &r.columns[i]
		text, isNull := fields[c.index], r.isNull(fields, c.index)
		if !c.isText {
			text = strings.TrimSpace(text)
			isNull = isNull || text == ""
		}
		switch {
		case !isNull:
			if err := c.parse(text, unsafe.Add(unsafe.Pointer(&r.slot), c.Offset)); err != nil {
				return fmt.Errorf("column %s: %w", c.Name, err)
			}
		case c.TakesNull():
		case c.Class != row.GoString || text != "" || r.rows.dialect == Spark: // RFC 4180 does not tell it from "".
			return fmt.Errorf("column %s %w", c.Name, row.ErrNull)
		}
	}
	return nil
}

// line returns a row as an object of strings and nulls.
func (r *csvStructs[T]) line(fields []string) row.Line {
	var text []byte
	for i, field := range fields {
		text = append(row.AppendString(append(text, ','), r.names[i]), ':')
		if r.isNull(fields, i) {
			text = append(text, "null"...)
		} else {
			text = row.AppendString(text, field)
		}
	}
	text[0] = '{'
	return row.Line(append(text, '}'))
}

func (r *csvStructs[T]) Close() error { return errors.Join(r.bad.Close(), r.csvReader.Close()) }

// skipLine passes over the first line of a row that makes no sense.
func (s *csvScanner) skipLine() (err error) {
	s.lines++
	if s.text, err = chunked.NewLines(s.in, "").NextUpTo(s.limit); err == io.EOF {
		return nil
	}
	return err
}
