package format

import (
	"fmt"
	"io"
	"strings"

	"github.com/gomr-project/gomr/internal/base/chunked"
)

// A csvError is a fault in the data, not in reading it.
type csvError string

func (e csvError) Error() string { return string(e) }

// A fieldKind says how a field was written, which tells a null from an empty string.
type fieldKind uint8

const (
	plainField fieldKind = iota
	quotedField
	nullField // Hive's \N
)

type csvScanner struct {
	in        *chunked.Reader
	separator string
	dialect   Dialect
	limit     int
	header    []string    // the last row that was skipped
	lines     int64       // that have been read
	text      string      // of the latest row
	kinds     []fieldKind // of its fields
	marked    bool        // the file has a byte order mark
	free      []string    // rows are cut from this
}

// skipHeader skips a byte order mark and n rows, at the start of a file.
func (s *csvScanner) skipHeader(n int) error {
	head, _ := s.in.Peek(len(bom)) // A failure comes up again.
	if s.marked = head == bom; s.marked {
		s.in.Advance(len(bom))
	}
	for n > 0 {
		row, err := s.next(false)
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if row != nil {
			s.header = row
			n--
		}
	}
	return nil
}

// skipPast returns the offset of the first row after offset, or of the file's end.
func (s *csvScanner) skipPast(offset int64, quoted bool) (int64, error) {
	for first := true; first || s.in.Offset() <= offset; first = false {
		at := s.in.Offset()
		if _, err := s.next(quoted && first); err == io.EOF {
			break
		} else if err != nil {
			return 0, fmt.Errorf("the row at byte %d: %w", at, err)
		}
	}
	return s.in.Offset(), nil
}

// next reads a row, which is nil for an empty line. If quoted is set, the
// opening quote of its first field has been read.
func (s *csvScanner) next(quoted bool) ([]string, error) {
	for atEnd := false; ; {
		text := s.in.Window()
		if cap(s.free) < 64 {
			s.free = make([]string, 0, 1024)
		}
		row, size, err := s.parse(s.free, text, quoted, atEnd)
		switch {
		case err != nil:
			return nil, err
		case size > s.limit || size == 0 && len(text) > s.limit:
			return nil, csvError(fmt.Sprintf("a CSV row is longer than %d bytes: look for a quote that is not closed, "+
				"or raise MaxRow", s.limit))
		case size > 0:
			s.in.Advance(size)
			s.text = text[:size]
			s.lines += int64(max(strings.Count(s.text, "\n"), 1))
			s.free = row[len(row):]
			if len(row) == 0 {
				return nil, nil
			}
			return row[:len(row):len(row)], nil
		case atEnd:
			return nil, io.EOF
		}
		for !atEnd && len(s.in.Window()) <= min(len(text)+len(text)/2, s.limit) {
			err := s.in.More()
			if atEnd = err == io.EOF; err != nil && !atEnd {
				return nil, err
			}
		}
	}
}

// parse appends the fields of the row that starts text. It returns the row's
// size, or 0 if more text is needed.
func (s *csvScanner) parse(row []string, text string, quoted, atEnd bool) (_ []string, size int, _ error) {
	rest := text
	s.kinds = s.kinds[:0]
	quoted = quoted && s.dialect.quotes()
	if !quoted && (rest == "" || rest[0] == '\n' || rest[0] == '\r') {
		return row, lineEnd(text, rest, atEnd), nil
	}
	for ; ; quoted = false {
		var field string
		kind := plainField
		if trimmed := s.trim(rest); !quoted && trimmed != "" && trimmed[0] == '"' && s.dialect.quotes() {
			rest, quoted = trimmed[1:], true
		}
		switch {
		case quoted:
			var closed bool
			field, rest, closed = s.cutQuoted(rest)
			if !closed && atEnd {
				return nil, 0, csvError("a quoted CSV field is not closed" + s.dialect.hint(text))
			}
			if !closed {
				return nil, 0, nil
			}
			kind, rest = quotedField, s.trim(rest)
		case s.dialect.quotes():
			field, rest = s.cutPlain(rest)
		default:
			field, rest, kind = s.cutHive(rest)
		}
		row, s.kinds = append(row, field), append(s.kinds, kind)
		switch {
		case strings.HasPrefix(rest, s.separator):
			rest = rest[len(s.separator):]
		case rest == "" || rest[0] == '\n' || rest[0] == '\r':
			return row, lineEnd(text, rest, atEnd), nil
		case !atEnd && len(rest) < len(s.separator):
			return nil, 0, nil
		case !s.dialect.quotes():
			if !atEnd && len(rest) == 1 {
				return nil, 0, nil
			}
			return nil, 0, csvError("a line ends in a backslash: if that is text, set the Dialect to format.Hive")
		default:
			return nil, 0, csvError(fmt.Sprintf("%q follows the closing quote of CSV field %d, and the separator is %q%s",
				rest[:min(len(rest), 10)], len(row), s.separator, s.dialect.hint(text[:len(text)-len(rest)])))
		}
	}
}

// lineEnd returns the size of text through the line end that starts rest, or 0
// if that is not yet known.
func lineEnd(text, rest string, atEnd bool) int {
	size := len(text) - len(rest)
	switch {
	case !atEnd && (rest == "" || rest == "\r"):
		return 0
	case strings.HasPrefix(rest, "\r\n"):
		return size + 2
	default:
		return size + min(len(rest), 1)
	}
}

func (s *csvScanner) trim(text string) string {
	for text != "" && text[0] == ' ' && s.separator != " " {
		text = text[1:]
	}
	return text
}

func (s *csvScanner) cutPlain(text string) (field, rest string) {
	first := s.separator[0]
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' || c == first && strings.HasPrefix(text[i:], s.separator) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// cutQuoted cuts text after the quote that closes a field.
func (s *csvScanner) cutQuoted(text string) (field, rest string, closed bool) {
	if s.dialect == Spark {
		return cutEscaped(text)
	}
	for from := 0; ; from += 2 {
		i := strings.IndexByte(text[from:], '"')
		if i < 0 {
			return "", "", false
		}
		doubled := from > 0
		from += i
		if strings.HasPrefix(text[from:], `""`) {
			continue
		}
		field = text[:from]
		if doubled {
			field = strings.ReplaceAll(field, `""`, `"`)
		}
		return field, text[from+1:], true
	}
}
