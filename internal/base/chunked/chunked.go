// Package chunked reads a stream as immutable strings, without an allocation or
// a copy for each. The strings are cut from chunks that are filled once and
// then left to the garbage collector.
package chunked

import (
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/gomr-project/gomr/writable"
)

const (
	// MaxRecord is the length of the longest line, record or block.
	MaxRecord = 1 << 30

	chunkSize = 256 << 10
	minChunk  = 4 << 10
)

// A Reader holds a window of bytes that have been read but not yet taken.
type Reader struct {
	src    io.Reader
	window string
	free   []byte // the rest of the chunk, which adjoins window
	end    int64  // offset of the end of window
	stop   int64  // where the caller expects to stop
	err    error
}

// NewReader returns a Reader of src, which is at the given offset. The caller
// expects to need about length bytes, or does not know if that is negative.
func NewReader(src io.Reader, offset, length int64) *Reader {
	r := &Reader{src: src, end: offset, stop: offset + min(length, 1<<60)}
	if length < 0 {
		r.stop = -1
	}
	return r
}

// Offset returns the offset of the next byte to be taken.
func (r *Reader) Offset() int64 { return r.end - int64(len(r.window)) }

// Window returns the bytes at hand.
func (r *Reader) Window() string { return r.window }

// Advance takes n bytes of the window.
func (r *Reader) Advance(n int) { r.window = r.window[n:] }

// More lengthens the window. At the end of the stream it returns io.EOF.
func (r *Reader) More() error {
	for r.err == nil {
		if len(r.free) == 0 {
			if len(r.window) > MaxRecord {
				return fmt.Errorf("a record is longer than the limit of %d bytes", MaxRecord)
			}
			r.newChunk()
		}
		var n int
		if n, r.err = r.src.Read(r.free); n > 0 {
			start := unsafe.SliceData(r.free)
			if r.window != "" {
				start = unsafe.StringData(r.window)
			}
			r.window = unsafe.String(start, len(r.window)+n)
			r.free, r.end = r.free[n:], r.end+int64(n)
			return nil
		}
	}
	return r.err
}

// newChunk moves the window to a fresh chunk. A window that keeps growing
// doubles its chunk, so memory follows the bytes read and never a claimed length.
func (r *Reader) newChunk() {
	size := int64(chunkSize)
	if r.stop >= 0 { // Spare small files, and the end of a split.
		size = min(size, max(r.stop-r.Offset(), r.end-r.stop)+minChunk)
	}
	chunk := make([]byte, max(int(size), min(2*len(r.window), MaxRecord+minChunk)))
	n := copy(chunk, r.window)
	r.window, r.free = unsafe.String(&chunk[0], n), chunk[n:]
}

// Peek returns the next n bytes without taking them. If there are fewer it
// returns those, with io.EOF if there are none and else io.ErrUnexpectedEOF.
func (r *Reader) Peek(n int) (string, error) {
	if n < 0 || n > MaxRecord {
		return "", fmt.Errorf("a length of %d is outside the limit of %d bytes", n, MaxRecord)
	}
	for len(r.window) < n {
		if err := r.More(); err == io.EOF && r.window != "" {
			return r.window, io.ErrUnexpectedEOF
		} else if err != nil {
			return r.window, err
		}
	}
	return r.window[:n], nil
}

// Take takes n bytes, which must be there: the end of the stream is
// io.ErrUnexpectedEOF.
func (r *Reader) Take(n int) (string, error) {
	if uint(n) > uint(len(r.window)) {
		if _, err := r.Peek(n); err == io.EOF {
			return "", io.ErrUnexpectedEOF
		} else if err != nil {
			return "", err
		}
	}
	s := r.window[:n]
	r.window = r.window[n:]
	return s, nil
}

// Int32 takes a big-endian integer.
func (r *Reader) Int32() (int32, error) {
	s, err := r.Take(4)
	if err != nil {
		return 0, err
	}
	return int32(s[0])<<24 | int32(s[1])<<16 | int32(s[2])<<8 | int32(s[3]), nil
}

// VLong takes an integer in Hadoop's variable-length form.
func (r *Reader) VLong() (int64, error) {
	s, err := r.Peek(1)
	size := 1
	if err == nil {
		size = writable.VLongSize(s[0])
	}
	s, err = r.Take(size)
	var d writable.Decoder
	d.Reset(s)
	return d.VLong(), err
}

// SkipTo takes bytes until mark comes next, and reports whether it does. It
// gives up on a mark that begins at the offset end or later.
func (r *Reader) SkipTo(mark string, end int64) (bool, error) {
	for r.Offset() < end {
		if i := strings.Index(r.window, mark); i >= 0 {
			r.Advance(i)
			return r.Offset() < end, nil
		}
		r.Advance(max(len(r.window)-len(mark)+1, 0))
		if err := r.More(); err == io.EOF {
			break
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}

// An Arena hands out small slices that share allocations and are never reused.
type Arena struct{ free []byte }

// Free returns an empty slice with room to append to. Pass the result to Keep.
func (a *Arena) Free() []byte {
	if cap(a.free) < minChunk {
		a.free = make([]byte, 0, 16*minChunk)
	}
	return a.free
}

// Keep makes b the caller's for good.
func (a *Arena) Keep(b []byte) []byte {
	a.free = b[len(b):]
	return b[:len(b):len(b)]
}

// Copy returns a copy of s.
func (a *Arena) Copy(s string) []byte { return a.Keep(append(a.Free(), s...)) }
