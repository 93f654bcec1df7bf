package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/meter"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

// CSV reads rows of separated fields, keyed by offset. A field in double quotes
// may hold separators, line ends and doubled quotes; spaces around the quotes
// are dropped. A quote inside an unquoted field is plain text. Empty lines and a
// byte order mark are skipped, and rows may differ in length.
//
// [CSVOf] reads rows into structs, by the names in a header.
//
// Plain files are split, even with line ends inside fields. A compressed file
// is one split.
type CSV struct {
	// Separator defaults to a comma.
	Separator rune
	// Dialect says how quotes and backslashes are used. In Hive's, a null is the text \N.
	Dialect Dialect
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
	header, err := headerLines(env, c.SkipHeader)
	if err != nil {
		return nil, err
	}
	r, err := c.open(env, s, header)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (c CSV) open(env *task.Env, s split.Split, header int) (*csvReader, error) {
	separator, err := csvSeparator(c.Separator)
	if err != nil {
		return nil, err
	}
	f, err := openSplit(env, s)
	if err != nil {
		return nil, err
	}
	r := &csvReader{inFile: f, env: env, last: s.Start + s.Length}
	r.rows = csvScanner{
		separator: separator,
		dialect:   c.Dialect,
		limit:     min(cmp.Or(max(c.MaxRow, 0), 8<<20), chunked.MaxRecord),
	}
	if err := r.start(env, header); err != nil {
		return nil, f.abandon(err)
	}
	return r, nil
}

// A csvReader reads the rows that start after the split's start and no later
// than its end, and in the first split the row at 0.
type csvReader struct {
	*inFile
	env      *task.Env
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
		first, r.rows.header = max(first, head.in.Offset()), head.header
	}
	r.rows.in = chunked.NewReader(src, first, r.last-first+1)
	if first <= r.last {
		_, err = r.Seek(first, io.SeekStart)
	}
	return err
}

func (r *csvReader) scannerAt(offset int64) *csvScanner {
	in := chunked.NewReader(io.NewSectionReader(r.File, offset, math.MaxInt64-offset), offset, r.split.Start-offset+1)
	return &csvScanner{in: in, separator: r.rows.separator, dialect: r.rows.dialect, limit: r.rows.limit}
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

// next returns the next row of the split, which is nil for an empty line.
func (r *csvReader) next() ([]string, error) {
	r.at = r.rows.in.Offset()
	if r.at == int64(len(bom)) && r.rows.marked {
		r.at = 0
	}
	if r.at > r.last {
		return nil, io.EOF
	}
	row, err := r.rows.next(false)
	if err == nil && r.rows.mayBeSpark(row) {
		return row, errAmbiguous
	}
	return row, err
}

func (r *csvReader) Read() (int64, []string, error) {
	for {
		row, err := r.next()
		if err != nil {
			return r.at, nil, r.fail(r.at, err)
		}
		if row != nil {
			return r.at, row, nil
		}
		r.env.Counter(meter.Group, "EMPTY_CSV_LINES").Add(1)
	}
}

func (r *csvReader) Location() (string, int64) { return r.split.Path, r.at }
