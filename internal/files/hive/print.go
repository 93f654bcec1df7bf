package hive

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/internal/files/row"
)

// AppendHeader appends the line with which each file of the layout begins, if there is one.
func (l *Layout) AppendHeader(dst []byte) []byte {
	if !l.Text.Header {
		return dst
	}
	for i, c := range l.Columns {
		if i > 0 {
			dst = append(dst, l.Text.Separators[0])
		}
		dst = append(dst, c.Name...)
	}
	return append(dst, '\n')
}

// AppendLine appends the next row of v as a line of JSON or of delimited text. It fails
// where Hive would write a line that is read back as another row.
func (l *Layout) AppendLine(dst []byte, root *row.Type, v *row.Vector) (_ []byte, err error) {
	if l.Kind == JSON {
		return append(appendJSON(dst, root, v), '\n'), nil
	}
	v.Next()
	dst, err = l.Text.appendFields(dst, root, v, 0)
	return append(dst, '\n'), err
}

// appendLeaf appends a value as Hive spells it.
func appendLeaf(dst []byte, t *row.Type, v *row.Vector, i int) []byte {
	switch {
	case t.Kind == row.Timestamp:
		return v.Time(t, i).AppendFormat(dst, "2006-01-02 15:04:05.999999999")
	case t.Kind == row.Float && !isFinite(v.Floats[i]):
		return append(dst, row.Special(v.Floats[i])...)
	}
	return row.AppendText(dst, t, v, i)
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

func appendJSON(dst []byte, t *row.Type, v *row.Vector) []byte {
	i, ok := v.Next()
	switch {
	case !ok:
		return append(dst, "null"...)
	case t.Kind == row.String:
		return row.AppendString(dst, v.Strings[i])
	case t.Kind == row.Bool, t.Kind == row.Int, t.Kind == row.Decimal, t.Kind == row.Float && isFinite(v.Floats[i]):
		return appendLeaf(dst, t, v, i)
	case t.Leaf():
		return append(appendLeaf(append(dst, '"'), t, v, i), '"')
	}
	count, brackets := len(t.Fields), "{}"
	if t.Kind != row.Struct {
		count = int(v.Ints[i])
	}
	if t.Kind == row.List {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	for n := range count {
		if n > 0 {
			dst = append(dst, ',')
		}
		value := 0
		switch t.Kind {
		case row.Struct:
			dst, value = append(row.AppendString(dst, t.Fields[n].Name), ':'), n
		case row.Map:
			at, _ := v.Child(0).Next() // a key is never null
			key := appendLeaf(nil, t.Fields[0].Type, v.Child(0), at)
			dst, value = append(row.AppendString(dst, string(key)), ':'), 1
		}
		dst = appendJSON(dst, t.Fields[value].Type, v.Child(value))
	}
	return append(dst, brackets[1])
}

func (t *Text) appendFields(dst []byte, typ *row.Type, v *row.Vector, level int) (_ []byte, err error) {
	for i, f := range typ.Fields {
		if i > 0 {
			dst = append(dst, t.Separators[level])
		}
		if dst, err = t.appendValue(dst, f.Type, v.Child(i), level+1); err != nil {
			return nil, fmt.Errorf("column %s: %w", f.Name, err)
		}
	}
	return dst, nil
}

// appendValue appends a value that lies within the separators of the levels before its own.
func (t *Text) appendValue(dst []byte, typ *row.Type, v *row.Vector, level int) (_ []byte, err error) {
	i, ok := v.Next()
	start := len(dst)
	switch {
	case !ok:
		return append(dst, t.Null...), nil
	case typ.Leaf():
		dst, err = t.escape(appendLeaf(dst, typ, v, i), start, level)
	case level+1 >= len(t.Separators):
		err = errTooDeep
	case typ.Kind == row.Struct:
		dst, err = t.appendFields(dst, typ, v, level)
	default:
		dst, err = t.appendItems(dst, typ, v, v.Ints[i], level)
	}
	if err == nil && string(dst[start:]) == t.Null {
		return nil, fmt.Errorf("a value would be written as %q, which this table reads as a null: make it one", t.Null)
	}
	return dst, err
}

func (t *Text) appendItems(dst []byte, typ *row.Type, v *row.Vector, count int64, level int) (_ []byte, err error) {
	start := len(dst)
	for n := range count {
		for i, f := range typ.Fields { // an element, or a key and a value
			if n > 0 || i > 0 {
				dst = append(dst, t.Separators[level+i])
			}
			if dst, err = t.appendValue(dst, f.Type, v.Child(i), level+len(typ.Fields)); err != nil {
				return nil, err
			}
		}
	}
	if count > 0 && len(dst) == start {
		return nil, errors.New("in delimited text, a list of one empty value would be read as an empty list")
	}
	return dst, nil
}

// escape protects the line ends and the separators around the value that begins at start.
func (t *Text) escape(dst []byte, start, level int) ([]byte, error) {
	isSpecial := func(c byte) bool {
		return c == '\n' || c == '\r' || bytes.IndexByte(t.Separators[:level], c) >= 0 || bytes.IndexByte(t.Escape, c) >= 0
	}
	first := slices.IndexFunc(dst[start:], isSpecial)
	if first < 0 {
		return dst, nil
	}
	value := string(dst[start:])
	if t.Escape == nil {
		return nil, fmt.Errorf("%.50q holds %q, which would end it early: give the table an ESCAPED BY", value, value[first])
	}
	dst = dst[:start]
	for _, c := range []byte(value) {
		if isSpecial(c) {
			dst = append(dst, t.Escape[0])
		}
		if at := strings.IndexByte("\r\n", c); at >= 0 {
			c = "rn"[at]
		}
		dst = append(dst, c)
	}
	return dst, nil
}
