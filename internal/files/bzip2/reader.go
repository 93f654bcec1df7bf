// Package bzip2 reads a bzip2 file from any offset. Go's libraries can neither
// start in the middle nor read the randomized blocks that Hadoop writes.
//
// A file is one or more streams. Only a stream starts on a byte boundary.
//
//	stream  "BZh" digit block... endMark(48 bits) crc(32) padding
//	block   blockMark(48 bits) crc(32) tables symbols
package bzip2

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
)

const (
	blockMark = 0x314159265359
	endMark   = 0x177245385090
	headerLen = 4
)

// A corruptError is a fault in the data, not in reading it.
type corruptError string

func (e corruptError) Error() string { return "corrupt bzip2 block: " + string(e) }

// A Reader decompresses block after block. No byte is returned before its
// block's checksum has been verified.
type Reader struct {
	in    bitReader
	block decoder
	out   []byte // the unread part of the block
	err   error

	inStream bool
	whole    bool   // the stream was read from its start
	sum      uint32 // of the stream's blocks

	end   int64 // blocks that begin here or later are another split's
	total int64 // bytes decompressed
	owned int64 // bytes from blocks before end, once that is known
}

// Reset makes r read src from its start.
func (r *Reader) Reset(src io.Reader) {
	r.in.reset(src, 0)
	*r = Reader{in: r.in, block: r.block, end: math.MaxInt64, owned: math.MaxInt64}
}

// ResetSplit makes r read from the first block that begins at or after start.
// The file's first block counts as beginning at 0.
func (r *Reader) ResetSplit(src io.ReadSeeker, start, end int64) error {
	r.Reset(src)
	r.end = end
	if start == 0 {
		return nil
	}
	// A mark may be there by chance, so one that starts no sound block is
	// passed over. If the block was damaged instead, the split before finds out.
	for bit := 8 * max(start, headerLen+1); ; bit++ {
		if _, err := src.Seek(bit/8, io.SeekStart); err != nil {
			return err
		}
		r.in.reset(src, bit/8)
		r.in.read(uint(bit % 8))
		found := r.findMark()
		if r.in.err != nil && !errors.Is(r.in.err, io.ErrUnexpectedEOF) {
			return r.in.err
		}
		if !found {
			r.owned, r.err = 0, io.EOF
			return nil
		}
		bit = r.in.position() - 48
		err := r.readBlock()
		if _, corrupt := errors.AsType[corruptError](err); !corrupt && !errors.Is(err, io.ErrUnexpectedEOF) {
			r.inStream = true
			return err
		}
	}
}

// findMark reads through the next block mark that begins before r.end.
func (r *Reader) findMark() bool {
	window := r.in.read(48)
	for ; r.in.err == nil && (r.in.position()-48)/8 < r.end; window = (window<<1 | r.in.read(1)) & (1<<48 - 1) {
		if window == blockMark {
			return true
		}
	}
	return false
}

// Owned returns how many bytes the split's own blocks hold. It is
// math.MaxInt64 until a byte of another block has been read.
func (r *Reader) Owned() int64 { return r.owned }

// Offset returns how far into the file r has come.
func (r *Reader) Offset() int64 { return r.in.position() / 8 }

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.out) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.err = r.next()
	}
	n := copy(p, r.out)
	r.out = r.out[n:]
	return n, nil
}

// next reads a block, or the start or end of a stream.
func (r *Reader) next() error {
	if !r.inStream {
		return r.readHeader()
	}
	at := r.in.position() / 8
	switch mark := r.in.read(48); {
	case r.in.err != nil:
		return r.in.err
	case mark == blockMark:
		if at >= r.end && at > headerLen {
			r.owned = min(r.owned, r.total)
		}
		return r.readBlock()
	case mark == endMark:
		r.inStream = false
		if sum := r.in.read(32); r.in.err == nil && r.whole && uint32(sum) != r.sum {
			return corruptError("the stream's checksum is wrong")
		}
		r.in.align()
		return r.in.err
	default:
		return corruptError("its mark is missing")
	}
}

func (r *Reader) readHeader() error {
	if r.in.atEnd() {
		return io.EOF
	}
	header := r.in.read(32)
	if r.in.err != nil {
		return r.in.err
	}
	if level := byte(header); header>>8 != 'B'<<16|'Z'<<8|'h' || level < '1' || level > '9' {
		return fmt.Errorf("no bzip2 stream starts at byte %d", r.in.position()/8-headerLen)
	}
	r.inStream, r.whole, r.sum = true, true, 0
	return nil
}

func (r *Reader) readBlock() error {
	out, sum, err := r.block.decode(&r.in)
	if r.in.err != nil {
		return r.in.err
	}
	if err != nil {
		return err
	}
	r.out, r.total, r.sum = out, r.total+int64(len(out)), bits.RotateLeft32(r.sum, 1)^sum
	return nil
}

// A bitReader reads the most significant bit first. After a failure it reads zeros.
type bitReader struct {
	src    io.Reader
	store  []byte
	buf    []byte // the unread part of store
	offset int64  // in the file, of the end of buf
	bits   uint64 // the next n bits, at the top
	n      uint
	srcErr error // why src gave no more
	err    error // set once missing bits were needed
}

func (b *bitReader) reset(src io.Reader, offset int64) {
	if b.store == nil {
		b.store = make([]byte, 64<<10)
	}
	*b = bitReader{src: src, store: b.store, offset: offset}
}

func (b *bitReader) position() int64 { return 8*(b.offset-int64(len(b.buf))) - int64(b.n) }

// fill loads at least 56 bits, if there are so many left.
func (b *bitReader) fill() {
	for b.n < 56 {
		if len(b.buf) == 0 {
			if b.srcErr != nil {
				return
			}
			var n int
			n, b.srcErr = b.src.Read(b.store)
			b.buf, b.offset = b.store[:n], b.offset+int64(n)
			continue
		}
		b.bits |= uint64(b.buf[0]) << (56 - b.n)
		b.buf, b.n = b.buf[1:], b.n+8
	}
}

func (b *bitReader) skip(n uint) {
	if n > b.n {
		b.fail()
		return
	}
	b.bits, b.n = b.bits<<n, b.n-n
}

func (b *bitReader) fail() {
	b.bits, b.n, b.err = 0, 0, b.srcErr
	if errors.Is(b.err, io.EOF) {
		b.err = io.ErrUnexpectedEOF
	}
}

func (b *bitReader) read(n uint) uint64 {
	if b.n < n {
		b.fill()
	}
	v := b.bits >> (64 - n)
	b.skip(n)
	return v
}

func (b *bitReader) align() { b.skip(b.n % 8) }

func (b *bitReader) atEnd() bool {
	b.fill()
	return b.n == 0 && errors.Is(b.srcErr, io.EOF)
}
