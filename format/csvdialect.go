package format

import (
	"slices"
	"strings"
)

// A Dialect says how a CSV file protects separators within fields, and how it writes a null.
//
// The zero value is RFC 4180, except that a row is refused if another dialect would
// also make sense of it, in another way.
type Dialect uint8

const (
	// RFC4180 puts a field in quotes, and doubles the quotes within. A backslash is
	// text. A null is an empty field without quotes.
	RFC4180 Dialect = iota + 1
	// Spark is what Spark writes by default, and Hive's OpenCSVSerde reads. It differs in
	// that within quotes a backslash goes before a quote or a backslash.
	Spark
	// Hive is a table with ROW FORMAT DELIMITED. Quotes and backslashes are text, and a null is \N.
	Hive
	// HiveEscaped is such a table with ESCAPED BY '\\'. A backslash goes before a
	// separator or a backslash, and \n and \r stand for line ends.
	HiveEscaped
)

const hiveNull = `\N`

func (d Dialect) quotes() bool { return d < Hive }

// hint says what may be wrong with the quotes in some text.
func (d Dialect) hint(text string) string {
	switch {
	case d == Spark:
		return ": if quotes within quotes are doubled, set the Dialect to format.RFC4180"
	case strings.Contains(text, `\"`):
		return `: if \" stands for a quote, set the Dialect to format.Spark`
	}
	return ": a quote inside quotes must be doubled"
}

const errAmbiguous = csvError("the row means one thing if its backslashes are text, and another if they escape: " +
	"set the Dialect to format.RFC4180, or to format.Spark or format.Hive if one of those wrote it")

// mayBeSpark reports whether the row that was just read in no named dialect would
// also be a row in Spark's, with its quotes in other places. In
//
//	1,"bolt 2\", zinc",x
//
// RFC 4180 finds four fields, and Spark three.
func (s *csvScanner) mayBeSpark(row []string) bool {
	if s.dialect != 0 || !slices.Contains(s.kinds, quotedField) || !strings.Contains(s.text, `\"`) {
		return false
	}
	const lookahead = 4 << 10 // Spark's row may have more lines.
	following, err := s.in.Peek(lookahead)
	spark := csvScanner{separator: s.separator, dialect: Spark}
	other, size, err := spark.parse(nil, s.text+following, false, err != nil)
	return err == nil && size > 0 && !slices.Equal(row, other)
}

// mayBeEscaped reports whether such a row has Hive's null, or a backslash as Spark
// escapes it. Only one who wants typed values needs to know.
func (s *csvScanner) mayBeEscaped(row []string) bool {
	if s.dialect != 0 || strings.IndexByte(s.text, '\\') < 0 {
		return false
	}
	for i, field := range row {
		if s.kinds[i] == plainField && field == hiveNull {
			return true
		}
		// Spark would have doubled every backslash, and no quote.
		unpaired := strings.ReplaceAll(field, `\\`, "")
		if s.kinds[i] == quotedField && unpaired != field && !strings.ContainsAny(unpaired, `\"`) {
			return true
		}
	}
	return false
}

var (
	sparkUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	sparkEscaper   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// cutEscaped cuts text after the quote that closes a field of Spark's.
func cutEscaped(text string) (field, rest string, closed bool) {
	escapes := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			escapes = true
			i++
		case text[i] == '"' && escapes:
			return sparkUnescaper.Replace(text[:i]), text[i+1:], true
		case text[i] == '"':
			return text[:i], text[i+1:], true
		}
	}
	return "", "", false
}

// cutHive cuts text after a field of Hive's, or before a backslash that ends a line.
func (s *csvScanner) cutHive(text string) (field, rest string, kind fieldKind) {
	field, rest = s.cutPlain(text)
	switch {
	case field == hiveNull:
		return field, rest, nullField
	case s.dialect == Hive || !strings.Contains(field, `\`):
		return field, rest, plainField
	}
	var plain []byte
	for rest = text; rest != "" && rest[0] != '\n' && rest[0] != '\r' &&
		!strings.HasPrefix(rest, s.separator); rest = rest[1:] {
		c := rest[0]
		if c == '\\' {
			if len(rest) == 1 || rest[1] == '\n' || rest[1] == '\r' {
				break
			}
			rest = rest[1:]
			c = rest[0]
			if i := strings.IndexByte("nr", c); i >= 0 {
				c = "\n\r"[i]
			}
		}
		plain = append(plain, c)
	}
	return string(plain), rest, plainField
}
