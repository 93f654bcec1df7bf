package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// CSV reads rows of separated fields, keyed by offset. A field in double quotes
// may hold separators, line ends and doubled quotes; spaces around the quotes
// are dropped. A quote inside an unquoted field is plain text. Empty lines and a
// byte order mark are skipped, and rows may differ in length.
//
// Plain files are split, even with line ends inside fields. A compressed file
// is one split.
type CSV struct {
	// Separator defaults to a comma.
	Separator rune
	// SkipHeader is the number of rows to drop at the start of each file. The
	// default is gomr.input.header.lines, or 0.
	SkipHeader int
	// MaxRow is the length of the longest row in bytes, 8 MiB by default. It
	// keeps a stray quote from swallowing the file. Each split may read that
	// much extra to learn whether it starts inside quotes.
	MaxRow int
}

func csvSeparator(r rune) (string, error) {
	if r == '"' || r == '\r' || r == '\n' || r == utf8.RuneError || !utf8.ValidRune(r) {
		return "", fmt.Errorf("%q cannot separate CSV fields", r)
	}
	return string(cmp.Or(r, ',')), nil
}

// Splits implements [Input].
func (c CSV) Splits(env *task.Env, paths []string) ([]split.Split, error) {
	if _, err := csvSeparator(c.Separator); err != nil {
		return nil, err
	}
	return textFiles(compressed).Splits(env, paths)
}

// Open implements [Input].
func (c CSV) Open(env *task.Env, s split.Split) (Reader[int64, []string], error) {
	separator, err := csvSeparator(c.Separator)
	if err != nil {
		return nil, err
	}
	header, err := headerLines(env, c.SkipHeader)
	if err != nil {
		return nil, err
	}
	f, err := openSplit(env, s)
	if err != nil {
		return nil, err
	}
	r := &csvReader{inFile: f, last: s.Start + s.Length}
	r.rows = csvScanner{separator: separator, limit: min(cmp.Or(max(c.MaxRow, 0), 8<<20), chunked.MaxRecord)}
	if err := r.start(env, header); err != nil {
		return nil, f.abandon(err)
	}
	return r, nil
}

// A csvReader reads the rows that start after the split's start and no later
// than its end, and in the first split the row at 0.
type csvReader struct {
	*inFile
	rows     csvScanner
	at, last int64
}

func (r *csvReader) start(env *task.Env, header int) (err error) {
	var src io.Reader = r.inFile
	expect := r.split.Length
	if c := codec.ForPath(r.split.Path); c != nil {
		if src, err = r.decompress(c); err != nil {
			return err
		}
		r.last, expect = math.MaxInt64, -1
	}
	if r.split.Start == 0 {
		r.rows.in = chunked.NewReader(src, 0, expect)
	}
	decoded, err := r.examine(env, r.rows.in)
	if err != nil {
		return err
	}
	if decoded != nil {
		r.rows.in, r.last = decoded, math.MaxInt64
	}
	if r.rows.in != nil {
		return r.rows.skipHeader(header)
	}
	first, err := r.firstRow()
	if err != nil {
		return err
	}
	if header > 0 {
		head := r.scannerAt(0)
		if err := head.skipHeader(header); err != nil {
			return err
		}
		first = max(first, head.in.Offset())
	}
	r.rows.in = chunked.NewReader(src, first, r.last-first+1)
	if first <= r.last {
		_, err = r.Seek(first, io.SeekStart)
	}
	return err
}

func (r *csvReader) scannerAt(offset int64) *csvScanner {
	in := chunked.NewReader(io.NewSectionReader(r.File, offset, math.MaxInt64-offset), offset, r.split.Start-offset+1)
	return &csvScanner{in: in, separator: r.rows.separator, limit: r.rows.limit}
}

// firstRow returns the offset of the first row after the split's start.
//
// A line before the split either starts a row or is inside quotes. Both guesses
// are followed until they meet, or until one makes no sense. If that was the
// right one, the fault is in a row of an earlier split, which will report it.
// While both make sense, the search starts again further back.
func (r *csvReader) firstRow() (int64, error) {
	start := r.split.Start
	for back := int64(16 << 10); back < start; back *= 4 {
		outside := r.scannerAt(start - back)
		if _, err := chunked.NewLines(outside.in, "").NextUpTo(0); err != nil && err != io.EOF {
			return 0, err
		}
		if outside.in.Offset() > start {
			continue
		}
		inside := r.scannerAt(outside.in.Offset())
		a, errA := outside.skipPast(start, false)
		b, errB := inside.skipPast(start, true)
		_, badA := errors.AsType[csvError](errA)
		_, badB := errors.AsType[csvError](errB)
		switch {
		case errA != nil && !badA || errB != nil && !badB:
			return 0, errors.Join(errA, errB)
		case errA == nil && (badB || a == b):
			return a, nil
		case errB == nil && badA:
			return b, nil
		case badA && badB:
			back = start // Only a reading from the start can name the true fault.
		}
	}
	rows := r.scannerAt(0)
	if err := rows.skipHeader(0); err != nil {
		return 0, err
	}
	return rows.skipPast(start, false)
}

func (r *csvReader) Read() (int64, []string, error) {
	for {
		if r.at = r.rows.in.Offset(); r.at == int64(len(bom)) && r.rows.marked {
			r.at = 0
		}
		if r.at > r.last {
			return 0, nil, io.EOF
		}
		if row, err := r.rows.next(false); err != nil || row != nil {
			return r.at, row, r.fail(r.at, err)
		}
	}
}

func (r *csvReader) Location() (string, int64) { return r.split.Path, r.at }

// A csvError is a fault in the data, not in reading it.
type csvError string

func (e csvError) Error() string { return string(e) }

type csvScanner struct {
	in        *chunked.Reader
	separator string
	limit     int
	marked    bool     // the file has a byte order mark
	free      []string // rows are cut from this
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
	if !quoted && (rest == "" || rest[0] == '\n' || rest[0] == '\r') {
		return row, lineEnd(text, rest, atEnd), nil
	}
	for ; ; quoted = false {
		var field string
		if trimmed := s.trim(rest); !quoted && trimmed != "" && trimmed[0] == '"' {
			rest, quoted = trimmed[1:], true
		}
		if quoted {
			var closed bool
			if field, rest, closed = cutQuoted(rest); !closed && atEnd {
				return nil, 0, csvError("a quoted CSV field is not closed")
			} else if !closed {
				return nil, 0, nil
			}
			rest = s.trim(rest)
		} else {
			field, rest = s.cutPlain(rest)
		}
		row = append(row, field)
		switch {
		case strings.HasPrefix(rest, s.separator):
			rest = rest[len(s.separator):]
		case rest == "" || rest[0] == '\n' || rest[0] == '\r':
			return row, lineEnd(text, rest, atEnd), nil
		case !atEnd && len(rest) < len(s.separator):
			return nil, 0, nil
		default:
			return nil, 0, csvError(fmt.Sprintf("%q follows the closing quote of CSV field %d: "+
				"a quote inside quotes must be doubled, and the separator is %q",
				rest[:min(len(rest), 10)], len(row), s.separator))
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
func cutQuoted(text string) (field, rest string, closed bool) {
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
