package orcfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/ranges"
)

// An inflater decompresses the chunks of all of a file's streams. A chunk has a header
// of three bytes, low first: its length<<1, and 1 if it is stored as it is.
type inflater struct {
	codec     *Codec
	blockSize int
	room      []byte
}

// slack is how many bytes may be read past a stream's data, and past a block.
const slack = 32

// next appends the content of the next chunk to dst.
func (f *inflater) next(dst []byte, stored *ranges.Range) ([]byte, error) {
	if f.codec.decompress == nil {
		data, err := stored.Take(int(min(stored.Left(), 32<<10)))
		return append(dst, data...), err
	}
	head, err := stored.Take(3)
	if err != nil {
		return nil, err
	}
	header := int(head[0]) | int(head[1])<<8 | int(head[2])<<16
	data, err := stored.Take(header >> 1)
	if err != nil || header&1 != 0 {
		return append(dst, data...), err
	}
	// A short stream gets only the memory that it needs, as a file may have thousands.
	if free := dst[len(dst):cap(dst)]; len(free) >= f.blockSize+slack {
		n, err := f.codec.decompress(free[:f.blockSize], data)
		return dst[:len(dst)+n], err
	}
	f.room = slices.Grow(f.room[:0], f.blockSize+slack)
	n, err := f.codec.decompress(f.room[:f.blockSize], data)
	if n == f.blockSize {
		dst = slices.Grow(dst, n+n/8)
	}
	return append(dst, f.room[:n]...), err
}

var errShort = fmt.Errorf("a stream ends early: %w", io.ErrUnexpectedEOF)

// A stream is read in order. It remembers its first failure, and then gives zeros.
type stream struct {
	*inflater
	stored ranges.Range
	data   []byte // decompressed, and not yet taken
	buffer []byte
	err    error
}

func (s *stream) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.data = nil
}

// fill makes data hold n bytes, or all that are left.
func (s *stream) fill(n int) error {
	if len(s.data) >= n || s.stored.Left() == 0 || s.err != nil {
		return s.err
	}
	s.buffer = append(s.buffer[:0], s.data...)
	for len(s.buffer) < n && s.stored.Left() > 0 {
		at := s.stored.Offset()
		var err error
		if s.buffer, err = s.next(s.buffer, &s.stored); err != nil {
			s.fail(fmt.Errorf("the chunk at byte %d: %w", at, err))
			return s.err
		}
	}
	s.buffer = slices.Grow(s.buffer, slack)
	s.data = s.buffer
	return nil
}

// take returns the next n bytes, which are good until the next call, or nil after a failure.
func (s *stream) take(n int) []byte {
	if len(s.data) < n && (s.fill(n) != nil || len(s.data) < n) {
		s.fail(errShort)
		return nil
	}
	data := s.data[:n]
	s.data = s.data[n:]
	return data
}

func (s *stream) byte() byte {
	if data := s.take(1); data != nil {
		return data[0]
	}
	return 0
}

// bigEndian reads a number of up to eight bytes.
func (s *stream) bigEndian(size int) (n uint64) {
	for _, b := range s.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (s *stream) varint() uint64 {
	_ = s.fill(binary.MaxVarintLen64) // A failure leaves no data.
	value, n := binary.Uvarint(s.data)
	if n <= 0 {
		s.fail(errShort)
		return 0
	}
	s.data = s.data[n:]
	return value
}

// zigzags reads signed varints. They are what decimals are made of, so the loop is tight.
func (s *stream) zigzags(dst []int64) {
	_ = s.fill(binary.MaxVarintLen64 * len(dst))
	data, at := s.data, 0
	for i := range dst {
		var value uint64
		for shift := uint(0); ; shift += 7 {
			if at >= len(data) || shift > 63 {
				s.fail(errors.New("a number is cut off or too long"))
				return
			}
			b := data[at]
			at++
			value |= uint64(b&0x7f) << (shift & 63)
			if b < 0x80 {
				break
			}
		}
		dst[i] = unzigzag(value)
	}
	s.data = data[at:]
}

func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

// strings cuts strings of some lengths from one copy of the next bytes.
func (s *stream) strings(dst []string, lengths []int64) {
	var total int64
	for _, n := range lengths {
		total += n
		if n < 0 || n > chunked.MaxRecord || total > chunked.MaxRecord {
			s.fail(fmt.Errorf("the strings of a few rows claim more than the limit of %d MiB", chunked.MaxRecord>>20))
			return
		}
	}
	all := make([]byte, 0, min(total, 1<<20)) // It grows as bytes arrive.
	for len(all) < int(total) {
		_ = s.fill(1)
		all = append(all, s.take(min(max(len(s.data), 1), int(total)-len(all)))...)
		if s.err != nil {
			return
		}
	}
	text := alias.String(all)
	for i, n := range lengths {
		dst[i], text = text[:n], text[n:]
	}
}

// A sink is a stream that is being written. It remembers its first failure.
type sink struct {
	codec   *Codec
	pending []byte
	stored  []byte
	err     error
}

func (s *sink) size() int { return len(s.pending) + len(s.stored) }

// settle compresses whole blocks, or with last all that is pending.
func (s *sink) settle(last bool) {
	rest := s.pending
	for s.err == nil && (len(rest) >= defaultBlockSize || last && len(rest) > 0) {
		block := rest[:min(len(rest), defaultBlockSize)]
		rest = rest[len(block):]
		s.addChunk(block)
	}
	if len(rest) < len(s.pending) {
		s.pending = append(s.pending[:0], rest...)
	}
}

func (s *sink) addChunk(block []byte) {
	if s.codec.compress == nil {
		s.stored = append(s.stored, block...)
		return
	}
	start := len(s.stored)
	if s.stored, s.err = s.codec.compress(append(s.stored, 0, 0, 0), block); s.err != nil {
		return
	}
	header := (len(s.stored) - start - 3) << 1
	if header>>1 >= len(block) {
		s.stored, header = append(s.stored[:start+3], block...), len(block)<<1|1
	}
	copy(s.stored[start:], []byte{byte(header), byte(header >> 8), byte(header >> 16)})
}
