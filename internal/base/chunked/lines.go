package chunked

import (
	"io"
	"math"
	"strings"
)

// Lines cuts a stream as Hadoop's LineReader does: at a delimiter, or if that
// is empty at LF, CRLF and a lone CR.
type Lines struct {
	*Reader
	delimiter string
	// No CR lies between the window's start and this offset. Most files have
	// none, so one search serves a whole chunk.
	noCR int64
	// The same for LF, for files whose lines end in a lone CR.
	noLF int64
}

// NewLines returns the lines of r.
func NewLines(r *Reader, delimiter string) *Lines { return &Lines{Reader: r, delimiter: delimiter} }

// Next returns a line without its terminator, or io.EOF.
func (l *Lines) Next() (string, error) {
	if line, ok := l.Quick(); ok {
		return line, nil
	}
	return l.NextUpTo(math.MaxInt)
}

// Quick returns the next line if that is at hand and ends in a plain LF.
func (l *Lines) Quick() (string, bool) {
	w := l.window
	if clean := len(w) - int(l.end-l.noCR); clean > 0 {
		if i := strings.IndexByte(w[:clean], '\n'); i >= 0 {
			l.window = w[i+1:]
			return w[:i], true
		}
	}
	return "", false
}

// NextUpTo is like Next, but does not hold on to a line of more than limit
// bytes, of which it returns some part.
func (l *Lines) NextUpTo(limit int) (string, error) { return l.next(limit, math.MaxInt64) }

// Skip passes over a line. If it finds itself past the offset stop with no end in
// sight, it gives up there with io.EOF.
func (l *Lines) Skip(stop int64) error {
	_, err := l.next(0, stop)
	return err
}

func (l *Lines) next(limit int, stop int64) (string, error) {
	for from, dropped := 0, false; ; {
		length, size := l.find(from)
		if size == 0 {
			// The last bytes may begin a terminator.
			from = max(len(l.window)-max(len(l.delimiter), 1), 0)
			if from > limit {
				l.Advance(from)
				from, dropped = 0, true
			}
			if l.Offset() > stop {
				return "", io.EOF
			}
			switch err := l.More(); {
			case err == nil:
				continue
			case err != io.EOF || l.window == "" && !dropped:
				return "", err
			}
			length, size = len(l.window), len(l.window)
			if l.delimiter == "" {
				length = len(strings.TrimSuffix(l.window, "\r"))
			}
		}
		line := l.window[:length]
		l.Advance(size)
		return line, nil
	}
}

// find returns the length of the window's first line, without and with its
// terminator, which starts at from or later. The latter is 0 if there is none yet.
func (l *Lines) find(from int) (length, size int) {
	w := l.window
	if l.delimiter != "" {
		if i := strings.Index(w[from:], l.delimiter); i >= 0 {
			return from + i, from + i + len(l.delimiter)
		}
		return 0, 0
	}
	switch cr, lf := l.search('\r', &l.noCR), l.search('\n', &l.noLF); {
	case lf < cr:
		return lf, lf + 1
	case cr+1 >= len(w):
		return 0, 0
	case lf == cr+1:
		return cr, cr + 2
	default:
		return cr, cr + 1
	}
}

// search returns the index of c in the window, or the window's length. It
// starts at the offset *known, and moves that up.
func (l *Lines) search(c byte, known *int64) int {
	at := int(max(*known-l.Offset(), 0))
	if i := strings.IndexByte(l.window[at:], c); i >= 0 {
		at += i
	} else {
		at = len(l.window)
	}
	*known = l.Offset() + int64(at)
	return at
}
