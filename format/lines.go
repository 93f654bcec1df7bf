package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/files/bzip2"
	"github.com/gomr-project/gomr/split"
	"github.com/gomr-project/gomr/task"
)

const bom = "\xef\xbb\xbf"

// lineOptions says how to cut a file into lines.
type lineOptions struct {
	delimiter string
	header    int  // lines to drop at the start of the file
	midFile   bool // a split at 0 is not the file's first
}

// whole reports whether a file cannot be read in parts.
func (o lineOptions) whole(path string) bool {
	c := codec.ForPath(path)
	return c != nil && (c != codec.BZip2 || overlapsItself(o.delimiter))
}

// A lineReader reads the lines of a split. A line belongs to the split in which
// the terminator before it begins, or for CRLF ends. So each split but the
// first drops the line in which it starts, and each reads past its end:
//
//	ab\n|cd\ne|f\ngh\n    {ab, cd} {ef} {gh}
type lineReader struct {
	*inFile
	lines   *chunked.Lines
	blocks  *bzip2.SplitReader // of a bzip2 file
	slack   int64              // the delimiter's length less one
	last    int64              // offset of the last line that may be ours
	quickTo int64              // a line that starts before this needs no checks
	at      int64              // offset of the latest line
	maxLine int64              // lines this long are skipped
	oldAPI  bool
}

func openLines(env *task.Env, s split.Split, o lineOptions) (*lineReader, error) {
	maxLine, err := settings.MaxLineLength.Read(env.Conf())
	if err != nil {
		return nil, err
	}
	f, err := openSplit(env, s)
	if err != nil {
		return nil, err
	}
	r := &lineReader{
		inFile: f, maxLine: int64(maxLine), slack: int64(max(len(o.delimiter)-1, 0)),
		oldAPI: !settings.NewMapperAPI.Get(env.Conf()),
	}
	if err := r.start(env, o); err != nil && err != io.EOF {
		return nil, f.abandon(err)
	}
	return r, nil
}

func (r *lineReader) start(env *task.Env, o lineOptions) (err error) {
	s, c := r.split, codec.ForPath(r.split.Path)
	var src io.Reader = r.inFile
	from, expect, headerEnd := s.Start, int64(-1), int64(0)
	r.last = math.MaxInt64
	switch {
	case o.whole(s.Path):
		src, err = r.decompress(c)
	case c != nil:
		r.blocks, err = bzip2.NewSplitReader(r.inFile, s.Start, s.Start+s.Length)
		src = r.blocks
	default:
		r.last, expect = s.Start+s.Length+r.slack, s.Length
		from, headerEnd, err = r.seekPlain(o)
	}
	if err != nil {
		return err
	}
	r.lines = chunked.NewLines(chunked.NewReader(src, from, expect), o.delimiter)
	var fileStart *chunked.Reader
	if s.Start == 0 && !o.midFile {
		fileStart = r.lines.Reader
	}
	decoded, err := r.examine(env, fileStart)
	if err != nil {
		return err
	}
	if decoded != nil {
		r.lines = chunked.NewLines(decoded, o.delimiter)
		r.blocks, r.last = nil, math.MaxInt64
	}
	if fileStart != nil {
		return r.skipHeader(o)
	}
	for r.lines.Offset() <= s.Start+r.slack || r.lines.Offset() < headerEnd {
		// A line that outlasts the split leaves it nothing, so there is no need to find its end.
		if err := r.lines.Skip(r.last); err != nil {
			return err
		}
	}
	return nil
}

func (r *lineReader) skipHeader(o lineOptions) error {
	if err := skipLines(r.lines, o.header); err != nil {
		return err
	}
	if r.blocks != nil && r.lines.Offset() > r.blocks.Owned() && o.header > 1 {
		return errors.New("the header reaches into the next split: raise " + settings.SplitMinSize.Key)
	}
	return nil
}

func skipLines(lines *chunked.Lines, n int) error {
	for range n {
		if _, err := lines.NextUpTo(0); err != nil {
			return err
		}
	}
	return nil
}

// seekPlain moves to where the search for the split's first line must begin. It
// returns that offset, and the end of the file's header.
func (r *lineReader) seekPlain(o lineOptions) (from, headerEnd int64, err error) {
	if from = r.split.Start; from == 0 && !o.midFile {
		return 0, 0, nil
	}
	if o.header > 1 { // The first line is the first split's in any case.
		head := chunked.NewLines(chunked.NewReader(r.File, 0, 0), o.delimiter)
		if err := skipLines(head, o.header); err != nil && err != io.EOF {
			return 0, 0, err
		}
		headerEnd, r.offset = head.Offset(), -1
	}
	if overlapsItself(o.delimiter) {
		if from, err = r.calmBefore(from, o.delimiter); err != nil {
			return 0, 0, err
		}
	}
	_, err = r.Seek(from, io.SeekStart)
	return from, headerEnd, err
}

// overlapsItself reports whether two occurrences of d can share bytes, as those
// of "++" do in "+++". Which of them counts then depends on what came before.
func overlapsItself(d string) bool {
	for i := 1; i < len(d); i++ {
		if strings.HasPrefix(d, d[i:]) {
			return true
		}
	}
	return false
}

// calmBefore returns the last offset up to at that is inside no occurrence of
// d. A search from there finds the same delimiters as one from the file's start.
func (r *lineReader) calmBefore(at int64, d string) (int64, error) {
	reach := int64(len(d) - 1)
	buf := make([]byte, 4096+2*reach)
	for at > 0 {
		base := max(at+reach-int64(len(buf)), 0)
		n, err := r.ReadAt(buf, base)
		if err != nil && err != io.EOF {
			return 0, err
		}
		for text := string(buf[:n]); at > 0 && (base == 0 || at-reach >= base); {
			lo := min(max(at-reach-base, 0), int64(n))
			i := strings.Index(text[lo:min(at+reach-base, int64(n))], d)
			if i < 0 {
				return at, nil
			}
			at = base + lo + int64(i)
		}
	}
	return 0, nil
}

func (r *lineReader) Read() (int64, string, error) {
	if at := r.lines.Offset(); at < r.quickTo {
		if line, ok := r.lines.Quick(); ok {
			r.at = at
			return at, line, nil
		}
	}
	return r.readSlowly()
}

func (r *lineReader) readSlowly() (int64, string, error) {
	first := r.lines.Offset()
	for {
		r.at = r.lines.Offset()
		r.updateLast()
		if r.at > r.last {
			return 0, "", io.EOF
		}
		line, err := r.lines.NextUpTo(int(min(r.maxLine+int64(len(bom)), math.MaxInt32)))
		if err != nil {
			return 0, "", r.fail(r.at, err)
		}
		size := r.lines.Offset() - r.at
		if r.at == 0 && strings.HasPrefix(line, bom) {
			line, size = line[len(bom):], size-int64(len(bom))
			if size == 0 {
				return 0, "", io.EOF
			}
		}
		if size >= r.maxLine {
			continue
		}
		r.updateLast()
		if r.maxLine == math.MaxInt32 {
			r.quickTo = r.last
		}
		if r.oldAPI {
			return r.at, line, nil
		}
		return first, line, nil // The new API gives a line the offset of any that it skipped.
	}
}

// updateLast learns where a bzip2 split ends. That is known by the time that
// any later byte has been read.
func (r *lineReader) updateLast() {
	if r.blocks != nil && r.blocks.Owned() != math.MaxInt64 {
		r.last = r.split.Start + r.blocks.Owned() + r.slack
	}
}

func (r *lineReader) Location() (string, int64) { return r.split.Path, r.at }

// headerLines returns n, or if that is 0 the setting.
func headerLines(env *task.Env, n int) (int, error) {
	set, err := settings.HeaderLines.Read(env.Conf())
	n = cmp.Or(n, set)
	if n < 0 {
		return 0, fmt.Errorf("cannot skip %d header lines: see SkipHeader and %s", n, settings.HeaderLines.Key)
	}
	return n, err
}
