package diff

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomr-project/gomr/conf"
	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/files/anyrows"
	"github.com/gomr-project/gomr/internal/files/dump"
	"github.com/gomr-project/gomr/internal/files/row"
	"github.com/gomr-project/gomr/task"
)

// rowKind is the kind of every record in a comparison of rows.
const rowKind = "row"

// rows compares values, and not how a format stores them. Each row becomes JSON in
// which equal values have one spelling. The type of one side says how to take the
// text of the other: whether "1.50" is a number, say.
type rows struct {
	env     *task.Env
	csv     anyrows.CSV
	formats map[string]*row.Format // by file; nil if it is empty
	guide   *row.Type
	hasText bool // JSON leaves nulls out
}

// findRows returns nil unless the sides are to be compared as rows: both hold
// nothing else, and they are not text of one format, whose lines can be compared.
func (c *comparison) findRows(files [2]map[string]string) (*rows, error) {
	r := &rows{env: task.New(c.ctx, conf.New(), c.ns), csv: c.CSV, formats: map[string]*row.Format{}}
	var guide anyrows.Source
	var plain []string
	rank := func(f *row.Format) int {
		return slices.Index([]*row.Format{row.Parquet, row.ORC, row.Avro, row.JSONLines, row.CSV, nil}, f)
	}
	seen := map[*row.Format]bool{}
	for _, side := range files {
		for _, name := range slices.Sorted(maps.Values(side)) {
			info, err := c.ns.Stat(c.ctx, name)
			if err != nil {
				return nil, err
			}
			if info.Size == 0 {
				continue
			}
			f, err := anyrows.FormatOf(r.env, name)
			if err != nil {
				return nil, err
			}
			if f == nil {
				plain = append(plain, name)
				continue
			}
			r.formats[name], seen[f], r.hasText = f, true, r.hasText || f.Text
			if rank(f) < rank(guide.Format) {
				guide = r.source(name)
			}
		}
	}
	if len(seen) == 0 || len(seen) == 1 && r.hasText || slices.ContainsFunc(plain, r.hasContent) {
		return nil, nil
	}
	var err error
	r.guide, err = guide.Type()
	return r, err
}

// hasContent reports whether a file that has bytes has records too, as an empty .gz has not.
func (r *rows) hasContent(name string) bool {
	for record, err := range dump.Records(r.env.Context(), r.env.FS(), name) {
		return err != nil || record.Kind != ""
	}
	return false
}

func (r *rows) source(name string) anyrows.Source {
	return anyrows.Source{Env: r.env, Path: name, Format: r.formats[name], CSV: r.csv}
}

// stems names files without the suffixes of their formats, unless two would then be one.
func stems(files map[string]string) map[string]string {
	stemmed := map[string]string{}
	for name, file := range files {
		stem := anyrows.Plain(name)
		if slices.Contains([]string{".parquet", ".orc", ".avro", ".json", ".jsonl", ".csv", ".tsv"}, path.Ext(stem)) {
			stem = strings.TrimSuffix(stem, path.Ext(stem))
		}
		stemmed[stem] = file
	}
	if len(stemmed) < len(files) {
		return files
	}
	return stemmed
}

func (r *rows) records(name string) iter.Seq2[dump.Record, error] {
	return func(yield func(dump.Record, error) bool) {
		if r.formats[name] == nil {
			return
		}
		var misread error
		s := speller{untyped: r.formats[name] == row.CSV, dropsNulls: r.hasText}
		err := r.source(name).Lines(func(line string) bool {
			var value any
			// Package json would make all bytes that are not UTF-8 alike.
			d := json.NewDecoder(strings.NewReader(strings.ReplaceAll(anyrows.Standard(line), `\udc`, `\uf8`)))
			d.UseNumber()
			if misread = d.Decode(&value); misread != nil {
				return false
			}
			text := string(s.append(nil, value, r.guide))
			return yield(dump.Record{Text: text, Value: text, Kind: rowKind}, nil)
		})
		if misread != nil {
			err = fmt.Errorf("read %s: %w", name, misread)
		}
		if err != nil {
			yield(dump.Record{}, err)
		}
	}
}

type speller struct{ untyped, dropsNulls bool }

var unknown = new(row.Type)

func (s speller) append(dst []byte, value any, t *row.Type) []byte {
	switch value := value.(type) {
	case map[string]any:
		return s.appendObject(dst, value, t)
	case []any:
		element := unknown
		if t.Kind == row.List {
			element = t.Fields[0].Type
		}
		dst = append(dst, '[')
		for i, item := range value {
			dst = s.append(append(dst, ","[:min(i, 1)]...), item, element)
		}
		return append(dst, ']')
	case json.Number:
		return append(dst, spellNumber(string(value), t)...)
	case string:
		return s.appendText(dst, value, t)
	case nil:
		return append(dst, "null"...)
	}
	return fmt.Append(dst, value)
}

// appendObject orders the keys, and gives a struct's the letter case that the type has.
func (s speller) appendObject(dst []byte, object map[string]any, t *row.Type) []byte {
	var members []string
	for key, value := range object {
		inner := unknown
		switch t.Kind {
		case row.Map:
			inner = t.Fields[1].Type
		case row.Struct:
			i := slices.IndexFunc(t.Fields, func(f row.Field) bool { return f.Name == key })
			if i < 0 {
				i = slices.IndexFunc(t.Fields, func(f row.Field) bool { return strings.EqualFold(f.Name, key) })
			}
			if i >= 0 {
				key, inner = t.Fields[i].Name, t.Fields[i].Type
			}
		}
		if value != nil || !s.dropsNulls || t.Kind == row.Map {
			members = append(members, string(s.append(append(row.AppendString(nil, key), ':'), value, inner)))
		}
	}
	slices.Sort(members)
	return fmt.Appendf(dst, "{%s}", strings.Join(members, ","))
}

func (s speller) appendText(dst []byte, text string, t *row.Type) []byte {
	switch t.Kind {
	case row.Bool:
		if b, err := strconv.ParseBool(text); err == nil && s.untyped {
			return strconv.AppendBool(dst, b)
		}
	case row.Int, row.Float, row.Decimal:
		f, err := strconv.ParseFloat(text, 64)
		switch {
		case err != nil:
		case math.IsNaN(f) || math.IsInf(f, 0):
			text = row.Special(f)
		case s.untyped || t.Kind == row.Decimal:
			return append(dst, spellNumber(text, t)...)
		}
	case row.Timestamp:
		if at, err := row.ParseTime(text); err == nil {
			text = at.UTC().Format(time.RFC3339Nano)
		}
	}
	return row.AppendString(dst, text)
}

// spellNumber drops the exponent, and the zeros that end a fraction.
func spellNumber(text string, t *row.Type) string {
	d, err := decimal.Parse(text)
	if err != nil {
		if f, err := strconv.ParseFloat(text, 64); err == nil && t.Kind != row.Decimal {
			return strconv.FormatFloat(f, 'e', -1, 64)
		}
		return text
	}
	text = d.String()
	if d.Scale() > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}
