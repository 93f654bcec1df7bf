package hive

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gomr-project/gomr/decimal"
	"github.com/gomr-project/gomr/internal/files/row"
)

// Text is the format of LazySimpleSerDe. Each level of nesting has a separator of its
// own, and a map takes two levels. With the default ones, a row of an int, an array
// and a map is
//
//	7 \1 a \2 b \1 k \3 v \2 l \3 \N
type Text struct {
	Separators []byte
	Null       string
	Escape     []byte // none or one
	Header     bool
}

// deeper has the separators of the levels after the third.
const deeper = "\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"

var errTooDeep = errors.New("it nests deeper than there are separators")

func newText(params map[string]string) Text {
	t := Text{Null: `\N`, Header: params["skip.header.line.count"] == "1"}
	t.Separators = append([]byte{
		byteOf(cmp.Or(params["field.delim"], params["serialization.format"]), 1),
		byteOf(cmp.Or(params["collection.delim"], params["colelction.delim"]), 2), // so spelled before Hive 3
		byteOf(params["mapkey.delim"], 3),
	}, deeper...)
	if null, ok := params["serialization.null.format"]; ok {
		t.Null = null
	}
	if escape, ok := params["escape.delim"]; ok {
		t.Escape = []byte{byteOf(escape, '\\')}
	}
	return t
}

// byteOf reads a separator, which is a byte's number or else a character.
func byteOf(text string, otherwise byte) byte {
	if n, err := strconv.ParseInt(text, 10, 8); err == nil {
		return byte(n)
	}
	for _, r := range text {
		return byte(r)
	}
	return otherwise
}

// cut is strings.Cut at the first separator of a level that is not escaped.
func (t *Text) cut(text string, level int) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == t.Separators[level]:
			return text[:i], text[i+1:], true
		case t.Escape != nil && text[i] == t.Escape[0]:
			i++
		}
	}
	return text, "", false
}

func (t *Text) unescape(text string) string {
	if t.Escape == nil || strings.IndexByte(text, t.Escape[0]) < 0 {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == t.Escape[0] && i+1 < len(text) {
			i++
			c = text[i]
			if at := strings.IndexByte("rn", c); at >= 0 {
				c = "\r\n"[at]
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}

// AddRow appends the selected columns of a line. Those after the stored ones are null.
func (t *Text) AddRow(v *row.Vector, root *row.Type, use *row.Selection, line string, stored int) error {
	return t.addFields(v, root, use, line, 0, stored)
}

// addFields gives null to the fields that text has no more values for, as Hive does.
func (t *Text) addFields(v *row.Vector, typ *row.Type, use *row.Selection, text string, level, stored int) error {
	v.Len++
	more := true
	for i, f := range typ.Fields {
		value := t.Null
		if more && i < stored {
			value, text, more = t.cut(text, level)
		}
		if err := t.add(v.Child(i), f.Type, use.Part(i), value, level+1); err != nil {
			return fmt.Errorf("column %s: %w", f.Name, err)
		}
	}
	return nil
}

func (t *Text) add(v *row.Vector, typ *row.Type, use *row.Selection, text string, level int) error {
	switch {
	case use == nil:
	case text == t.Null || typ.Kind == row.Null:
		v.AddNull()
	case typ.Leaf():
		return AddLeaf(v, typ, t.unescape(text))
	case level+1 >= len(t.Separators):
		return errTooDeep
	case typ.Kind == row.Struct:
		return t.addFields(v, typ, use, text, level, len(typ.Fields))
	default:
		return t.addItems(v, typ, use, text, level)
	}
	return nil
}

// addItems appends a list or a map. As in Hive, the first entry with a key counts, and
// none with a null for a key.
func (t *Text) addItems(v *row.Vector, typ *row.Type, use *row.Selection, text string, level int) error {
	var count int64
	seen := map[string]bool{t.Null: true}
	for more := text != ""; more; {
		var item string
		item, text, more = t.cut(text, level)
		parts := []string{item}
		if typ.Kind == row.Map {
			key, value, found := t.cut(item, level+1)
			if !found {
				value = t.Null
			}
			if seen[key] {
				continue
			}
			seen[key], parts = true, []string{key, value}
		}
		for i, part := range parts {
			if err := t.add(v.Child(i), typ.Fields[i].Type, use.Part(i), part, level+len(parts)); err != nil {
				return err
			}
		}
		count++
	}
	v.AddInt(count)
	return nil
}

// AddLeaf appends the value that some text spells. An empty one is null, unless it
// could be a string. Hive would also take a null for text that it cannot read.
func AddLeaf(v *row.Vector, t *row.Type, text string) error {
	switch t.Kind {
	case row.String:
		v.AddString(text)
		return nil
	case row.Bytes:
		if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")); err == nil {
			text = string(decoded)
		}
		v.AddString(text)
		return nil
	}
	text = strings.TrimSpace(text)
	if text == "" {
		v.AddNull()
		return nil
	}
	if !addScalar(v, t, text) {
		return fmt.Errorf("%.50q is no value of the type %v", text, t)
	}
	return nil
}

func addScalar(v *row.Vector, t *row.Type, text string) bool {
	const secondsPerDay = 24 * 60 * 60
	switch t.Kind {
	case row.Bool:
		isTrue := strings.EqualFold(text, "true")
		v.AddInt(map[bool]int64{true: 1}[isTrue])
		return isTrue || strings.EqualFold(text, "false")
	case row.Int:
		n, err := strconv.ParseInt(text, 10, t.Bits)
		v.AddInt(n)
		return err == nil
	case row.Float:
		f, err := strconv.ParseFloat(text, t.Bits)
		v.AddFloat(f)
		return err == nil
	case row.Decimal:
		d, err := decimal.Parse(text)
		if d.Scale() > t.Scale {
			d = d.Round(t.Scale)
		}
		d, exact := d.Rescale(t.Scale)
		if err != nil || !exact || !d.Fits(t.Precision) {
			return false
		}
		v.AddDecimal(t, d)
		return true
	case row.Date:
		at, err := row.ParseTime(text)
		days, _ := row.FloorDiv(at.Unix(), secondsPerDay)
		v.AddInt(days)
		return err == nil
	case row.Timestamp:
		at, err := row.ParseTime(text)
		v.AddInt(at.Unix())
		v.Extra = append(v.Extra, int32(at.Nanosecond()))
		return err == nil
	}
	return false
}
