package codec

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/adler32"
	"hash/crc32"
	"io"
	"slices"
)

// An lzop file is one or more members:
//
//	member  magic header block... int32(0)
//	block   int32 length, int32 stored length, checksums, stored bytes
//
// A block that did not shrink is stored as it is. The header's flags say which
// checksums there are.
const (
	lzopMagic    = "\x89LZO\x00\r\n\x1a\n"
	lzopMaxBlock = 64 << 20

	lzopAdlerOfData   = 1 << 0
	lzopAdlerOfStored = 1 << 1
	lzopExtraField    = 1 << 6
	lzopCRCOfData     = 1 << 8
	lzopCRCOfStored   = 1 << 9
	lzopMultipart     = 1 << 10
	lzopFilter        = 1 << 11
	lzopCRCOfHeader   = 1 << 12
)

type lzopReader struct {
	in       *bufio.Reader
	flags    uint32
	src, dst []byte
	out      []byte // the unread part of the block
}

func newLzopReader() decompressor {
	z := new(lzopReader)
	return newMembers(func(in *bufio.Reader) (io.Reader, error) {
		z.in, z.out = in, nil
		return z, z.readHeader()
	})
}

func (z *lzopReader) readHeader() (err error) {
	var header []byte
	next := func(n int) uint32 { // It returns the last four of n bytes.
		header = append(header, make([]byte, n)...)
		if err == nil {
			_, err = io.ReadFull(z.in, header[len(header)-n:])
		}
		return binary.BigEndian.Uint32(header[len(header)-4:]) & uint32(uint64(1)<<(8*min(n, 4))-1)
	}
	next(len(lzopMagic))
	if err == nil && string(header) != lzopMagic {
		return errors.New("lzop's magic number is missing")
	}
	recent := next(2) >= 0x0940
	next(2) // the library's version
	if recent {
		next(2) // the version needed
	}
	method := next(1)
	if recent {
		next(1) // the level
	}
	if z.flags = next(4); err == nil &&
		(method < 1 || method > 3 || z.flags&(lzopFilter|lzopMultipart|lzopExtraField) != 0) {
		return fmt.Errorf("lzop method %d with flags %#x is not supported", method, z.flags)
	}
	next(8) // the mode and time
	if recent {
		next(4)
	}
	next(int(next(1))) // the name
	sum := adler32.Checksum(header[len(lzopMagic):])
	if z.flags&lzopCRCOfHeader != 0 {
		sum = crc32.ChecksumIEEE(header[len(lzopMagic):])
	}
	if next(4) != sum && err == nil {
		return errors.New("the header's checksum is wrong")
	}
	return err
}

func (z *lzopReader) Read(p []byte) (int, error) {
	if len(z.out) == 0 {
		if err := z.readBlock(); err != nil {
			return 0, err
		}
	}
	n := copy(p, z.out)
	z.out = z.out[n:]
	return n, nil
}

func (z *lzopReader) readBlock() error {
	size, err := readLength(z.in, lzopMaxBlock)
	if err != nil {
		return noEOF(err)
	} else if size == 0 {
		return io.EOF
	}
	stored, err := readLength(z.in, size)
	if err != nil {
		return noEOF(err)
	}
	sums := z.sumsLength(lzopAdlerOfData, lzopCRCOfData)
	if stored < size { // A fault in these bytes shows in the data's checksum too.
		sums += z.sumsLength(lzopAdlerOfStored, lzopCRCOfStored)
	}
	if z.src, err = readBytes(z.in, z.src, sums+stored); err != nil {
		return err
	}
	want, data := z.src[:sums], z.src[sums:]
	if stored < size {
		room := min(size, byteBound(data))
		z.dst = slices.Grow(z.dst[:0], room)[:room]
		if n, err := decodeLZO(z.dst, data); err != nil {
			return err
		} else if n != size {
			return fmt.Errorf("a block holds %d bytes, not %d", n, size)
		}
		data = z.dst
	}
	for _, check := range []struct {
		flag uint32
		sum  func([]byte) uint32
	}{{lzopAdlerOfData, adler32.Checksum}, {lzopCRCOfData, crc32.ChecksumIEEE}} {
		if z.flags&check.flag == 0 {
			continue
		}
		if check.sum(data) != binary.BigEndian.Uint32(want) {
			return errors.New("a block's checksum is wrong")
		}
		want = want[4:]
	}
	z.out = data
	return nil
}

func (z *lzopReader) sumsLength(flags ...uint32) (n int) {
	for _, flag := range flags {
		if z.flags&flag != 0 {
			n += 4
		}
	}
	return n
}
