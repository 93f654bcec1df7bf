package codec

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"
)

// Hadoop frames Snappy, LZ4 and LZO with no magic number and no checksum:
//
//	stream  block...
//	block   int32 uncompressed length, then chunks until that is reached
//	chunk   int32 compressed length, raw compressed bytes
//
// Hadoop's reader has a buffer of 256 KiB, which a chunk must fit both ways.
const (
	snappyChunk = 218422
	lz4Chunk    = 261100
	maxChunk    = 256 << 20 // for reading: the buffer can be configured
)

type blockReader struct {
	in *bufio.Reader
	// bound returns the most that src can expand to.
	bound func(src []byte) int
	// decode expands src into dst, and returns the length.
	decode   func(dst, src []byte) (int, error)
	src, dst []byte
	out      []byte // the unread part of dst
	left     int    // bytes that the block still owes
	started  bool   // a block with data has been read
}

// Neither LZ4 nor LZO can say more with a byte than "255 more".
func byteBound(src []byte) int { return 255*len(src) + 64 }

func newLZ4Reader() decompressor {
	return &blockReader{
		bound:  byteBound,
		decode: func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) },
	}
}

func newLZOReader() decompressor { return &blockReader{bound: byteBound, decode: decodeLZO} }

func decodeLZO(dst, src []byte) (int, error) { return lzo.Decompress(src, dst) }

func newSnappyReader() decompressor {
	return &blockReader{
		bound: func(src []byte) int { return 22 * len(src) }, // Three bytes copy at most 64.
		decode: func(dst, src []byte) (int, error) {
			n, err := s2.DecodedLen(src)
			if err != nil || n > len(dst) {
				return 0, s2.ErrCorrupt
			}
			_, err = s2.Decode(dst, src)
			return n, err
		},
	}
}

func (b *blockReader) Reset(r io.Reader) {
	if b.in == nil {
		b.in = bufio.NewReader(nil)
	}
	b.in.Reset(r)
	b.out, b.left, b.started = nil, 0, false
}

func (b *blockReader) Read(p []byte) (int, error) {
	for len(b.out) == 0 {
		if err := b.nextChunk(); err != nil {
			return 0, err
		}
	}
	n := copy(p, b.out)
	b.out = b.out[n:]
	return n, nil
}

// maxEmptyBlocks is more empty blocks in a row than joining empty files explains.
const maxEmptyBlocks = 1024

// nextBlock reads the length of the next block that is not empty.
//
// An empty block is four zero bytes, and one alone is an empty file. Hadoop stops at the first, and so loses the rest
// of files that were joined. Zeros are also what a crash leaves, so a file of nothing else is damaged, and so is one
// with a long run of them.
func (b *blockReader) nextBlock() (err error) {
	for empty := 0; empty < maxEmptyBlocks; empty++ {
		b.left, err = readLength(b.in, 1<<31-1)
		if err == io.EOF && !b.started && empty > 1 {
			break
		}
		if err != nil || b.left > 0 {
			b.started = true
			return err
		}
	}
	return errors.New("there are only zeros where blocks should be")
}

func (b *blockReader) nextChunk() error {
	if b.left == 0 {
		if err := b.nextBlock(); err != nil {
			return err
		}
	}
	n, err := readLength(b.in, maxChunk)
	if err != nil {
		return noEOF(err)
	}
	if b.src, err = readBytes(b.in, b.src, n); err != nil {
		return err
	}
	room := min(b.left, b.bound(b.src), maxChunk)
	b.dst = slices.Grow(b.dst[:0], room)[:room]
	if n, err = b.decode(b.dst, b.src); err != nil {
		return err
	}
	b.out, b.left = b.dst[:n], b.left-n
	return nil
}

// readLength reads an int32 from 0 to limit. It returns io.EOF if there is nothing at all.
func readLength(in *bufio.Reader, limit int) (int, error) {
	b, err := in.Peek(4)
	if len(b) == 0 {
		return 0, err
	} else if err != nil {
		return 0, noEOF(err)
	}
	n := binary.BigEndian.Uint32(b)
	if n > uint32(limit) {
		return 0, fmt.Errorf("a length of %d is over the limit of %d", n, limit)
	}
	_, err = in.Discard(4)
	return int(n), err
}

// readBytes reads n bytes over buf, which grows only as they arrive.
func readBytes(in io.Reader, buf []byte, n int) ([]byte, error) {
	for buf = buf[:0]; len(buf) < n; {
		buf = slices.Grow(buf, min(n-len(buf), max(len(buf), bufferSize)))
		got, err := io.ReadFull(in, buf[len(buf):min(n, cap(buf))])
		buf = buf[:len(buf)+got]
		if err != nil {
			return buf, noEOF(err)
		}
	}
	return buf, nil
}

// A blockWriter writes blocks of one chunk each.
type blockWriter struct {
	w        io.Writer
	size     int
	bound    func(n int) int
	encode   func(dst, src []byte) (int, error)
	src, dst []byte
	wrote    bool
	err      error
}

func newSnappyWriter() compressor {
	return &blockWriter{size: snappyChunk, bound: s2.MaxEncodedLen, encode: func(dst, src []byte) (int, error) {
		return len(s2.EncodeSnappy(dst, src)), nil
	}}
}

func newLZ4Writer() compressor {
	var c lz4.Compressor
	return &blockWriter{size: lz4Chunk, bound: lz4.CompressBlockBound, encode: func(dst, src []byte) (int, error) {
		return c.CompressBlock(src, dst)
	}}
}

func (b *blockWriter) Reset(w io.Writer) { b.w, b.src, b.wrote, b.err = w, b.src[:0], false, nil }

func (b *blockWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && b.err == nil; {
		n := min(len(rest), b.size-len(b.src))
		b.src, rest = append(b.src, rest[:n]...), rest[n:]
		if len(b.src) == b.size {
			b.flush()
		}
	}
	if b.err != nil {
		return 0, b.err
	}
	return len(p), nil
}

func (b *blockWriter) flush() {
	room := 8 + b.bound(len(b.src))
	b.dst = slices.Grow(b.dst[:0], room)[:room]
	var n int
	if n, b.err = b.encode(b.dst[8:], b.src); b.err != nil {
		return
	}
	binary.BigEndian.PutUint32(b.dst, uint32(len(b.src)))
	binary.BigEndian.PutUint32(b.dst[4:], uint32(n))
	_, b.err = b.w.Write(b.dst[:8+n])
	b.src, b.wrote = b.src[:0], true
}

func (b *blockWriter) Close() error {
	switch {
	case b.err != nil:
	case len(b.src) > 0:
		b.flush()
	case !b.wrote:
		_, b.err = b.w.Write(make([]byte, 4))
	}
	return b.err
}
