package dump

import (
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/files/parquetfile"
)

// parquetStart is the magic and the first byte of a page's header, which keeps
// text that begins with PAR1 from being taken for Parquet.
const parquetStart = "PAR1\x15"

// parquetRecords yields each row as JSON. That is its Value too, so rows are
// equal whichever encodings, units and layouts of lists their writers chose.
func parquetRecords(f *file, yield func(Record) bool) error {
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	footer, err := parquetfile.ReadFooter(f.File, size)
	if err != nil {
		return err
	}
	for _, g := range footer.RowGroups {
		if g.NumRows == 0 {
			continue
		}
		r := groupReader{left: g.NumRows}
		err := guard(func() error { return r.open(f.File, footer.Schema, g) })
		for err == nil && r.left > 0 {
			var rows []string
			err = guard(func() (err error) { rows, err = r.read(); return err })
			for _, row := range rows {
				if !yield(Record{Text: row, Value: row, Kind: r.kind}) {
					return nil
				}
			}
		}
		if err != nil {
			return fmt.Errorf("the Parquet row group at byte %d: %w", parquetfile.ChunkStart(&g.Columns[0].MetaData), err)
		}
	}
	return nil
}

// guard turns a panic on a damaged file into an error.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it is damaged: %v", p)
		}
	}()
	return f()
}

// A groupReader turns a row group's rows into JSON. It holds only memory.
type groupReader struct {
	root  *parquet.Column
	kind  string
	rows  parquet.Rows
	left  int64
	batch [64]parquet.Row

	values [][]parquet.Value // by column: what is left of the row
	text   []byte
}

func (r *groupReader) open(file io.ReaderAt, schema []meta.SchemaElement, g meta.RowGroup) error {
	f, err := parquetfile.Open(file, schema, g)
	if err != nil {
		return err
	}
	r.root, r.rows, r.values = f.Root(), f.RowGroups()[0].Rows(), make([][]parquet.Value, len(g.Columns))
	var names []string
	for _, c := range r.root.Columns() {
		names = append(names, c.Name())
	}
	r.kind = "Parquet of " + strings.Join(names, ", ")
	return nil
}

func (r *groupReader) read() ([]string, error) {
	n, err := r.rows.ReadRows(r.batch[:min(r.left, int64(len(r.batch)))])
	if err != nil && err != io.EOF {
		return nil, err
	} else if n == 0 {
		return nil, fmt.Errorf("%d rows are missing: %w", r.left, io.ErrUnexpectedEOF)
	}
	r.left -= int64(n)
	texts := make([]string, n)
	for i, row := range r.batch[:n] {
		clear(r.values)
		for column, values := range row.Range {
			r.values[column] = values
		}
		r.text = r.text[:0]
		r.content(r.root)
		texts[i] = string(r.text)
	}
	return texts, nil
}

// A row is a list of values for each leaf column. A value's definition level
// says how many of the optional and repeated fields above it are present, and its
// repetition level which of the repeated ones it adds an element to. A field that
// is absent leaves one value in each leaf below it.

// pending returns the rest of the values of c's first leaf.
func (r *groupReader) pending(c *parquet.Column) []parquet.Value {
	for !c.Leaf() {
		c = c.Columns()[0]
	}
	return r.values[c.Index()]
}

// absent reports whether c is null or empty, and if so takes the values that say it.
func (r *groupReader) absent(c *parquet.Column) bool {
	if r.pending(c)[0].DefinitionLevel() >= c.MaxDefinitionLevel() {
		return false
	}
	r.skip(c)
	return true
}

func (r *groupReader) skip(c *parquet.Column) {
	if c.Leaf() {
		r.values[c.Index()] = r.values[c.Index()][1:]
	}
	for _, child := range c.Columns() {
		r.skip(child)
	}
}

func (r *groupReader) field(c *parquet.Column) {
	switch {
	case c.Repeated():
		r.each(c, "[]", func() { r.content(c) })
	case r.absent(c):
		r.text = append(r.text, "null"...)
	default:
		r.content(c)
	}
}

// each calls element for each repetition of c, between two brackets.
func (r *groupReader) each(c *parquet.Column, brackets string, element func()) {
	r.text = append(r.text, brackets[0])
	for more := !r.absent(c); more; {
		element()
		rest := r.pending(c)
		if more = len(rest) > 0 && rest[0].RepetitionLevel() == c.MaxRepetitionLevel(); more {
			r.text = append(r.text, ',')
		}
	}
	r.text = append(r.text, brackets[1])
}

// content appends one value of c, which is present.
func (r *groupReader) content(c *parquet.Column) {
	if c.Leaf() {
		r.text = appendValue(r.text, r.pending(c)[0], logicalType(c))
		r.skip(c)
		return
	}
	if fields := c.Columns(); len(fields) == 1 && fields[0].Repeated() {
		switch logicalType(c).(type) {
		case *meta.ListType:
			r.list(c, fields[0])
			return
		case *meta.MapType:
			r.mapping(fields[0])
			return
		}
	}
	r.text = append(r.text, '{')
	for i, f := range c.Columns() {
		if i > 0 {
			r.text = append(r.text, ',')
		}
		r.text = append(appendString(r.text, f.Name()), ':')
		r.field(f)
	}
	r.text = append(r.text, '}')
}

// list follows Parquet's rules for old writers, in whose files the repeated field is itself the element.
func (r *groupReader) list(c, repeated *parquet.Column) {
	inner := repeated.Columns()
	if len(inner) != 1 || inner[0].Repeated() || repeated.Name() == "array" || repeated.Name() == c.Name()+"_tuple" {
		r.field(repeated)
	} else {
		r.each(repeated, "[]", func() { r.field(inner[0]) })
	}
}

// mapping appends an object if the keys are strings, and else the list of entries.
func (r *groupReader) mapping(entries *parquet.Column) {
	pair := entries.Columns()
	if len(pair) == 2 && pair[0].Required() {
		if _, ok := logicalType(pair[0]).(*meta.StringType); ok {
			r.each(entries, "{}", func() {
				r.field(pair[0])
				r.text = append(r.text, ':')
				r.field(pair[1])
			})
			return
		}
	}
	r.field(entries)
}

func logicalType(c *parquet.Column) meta.LogicalTypeValue {
	if t := c.Type().LogicalType(); t != nil {
		return t.Value
	}
	return nil
}
