package sorter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/gomr-project/gomr/internal/base/alias"
)

// A File holds one sorted Segment for each partition, back to back. A segment
// is zero or more blocks, and a block is
//
//	uint32  length of the payload
//	uint32  length of the packs, before compression; the top bit says that S2 compressed them
//	uint32  CRC-32C of the two lengths and the payload
//	payload whole packs; compressed and then encrypted, if the job asks
//
// with big-endian integers. Before each pack stands a uvarint: twice the number
// of bytes, up to maxCoded, that its key shares with the key before it in the
// segment, plus one if the pack leaves them out. The merge gets its codes from
// that, and sorted URLs take little room. Files last only as long as their job.
type File struct {
	Name     string
	Segments []Segment
	Packs    int64 // known only to its writer
	Origin   int   // the caller's own number, for a ReadError
	Temp     bool  // remove it once it has been merged into another
}

// A Segment is one partition's part of a File.
type Segment struct {
	Offset, Length int64
	Block          int64 // its largest block in memory, which a merge must budget for
	Size           int64 // of its packs, before compression; known only to its writer
}

const (
	headerSize = 12
	blockSize  = 64 << 10
	squeezed   = 1 << 31

	// Leaving bytes out of a key costs the reader a copy of it.
	minLeftOut = 16
	maxCopied  = 4 << 10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(header, payload []byte) uint32 {
	return crc32.Update(crc32.Checksum(header[:8], castagnoli), castagnoli, payload)
}

// A writer writes a File. Its first error sticks.
type writer struct {
	*Config
	w       io.WriteCloser
	file    File
	segment Segment
	buf     []byte // finished blocks, then the open block's header and packs
	start   int    // of the open block
	last    string // the segment's latest key
	scratch []byte
	plain   int64 // how many more bytes of packs to write before squeezing them
	err     error
}

// writeSize gathers the small segments of many partitions into one write.
const writeSize = 4 * blockSize

// newWriter returns a writer that squeezes blocks once it has written plain bytes.
func newWriter(c *Config, plain int64) (*writer, error) {
	name, w, err := c.Disk.Create()
	if err != nil {
		return nil, err
	}
	return &writer{
		Config: c,
		w:      w,
		plain:  plain,
		file:   File{Name: name, Temp: true},
		buf:    make([]byte, headerSize, writeSize+2*blockSize),
	}, nil
}

// add adds a pack. Its key must not change until the next call.
func (w *writer) add(key, values string) {
	shared := min(commonLen(w.last, key), maxCoded)
	mark := 2 * shared
	w.last = key
	w.file.Packs++
	if shared >= minLeftOut && len(key) <= maxCopied {
		mark, key = mark+1, key[shared:]
	}
	w.buf = appendValue(appendValue(appendUvarint(w.buf, mark), key), values)
	if len(w.buf)-w.start >= blockSize-1024 { // most blocks then fit an allocation of blockSize
		w.endBlock()
	}
}

func (w *writer) endBlock() {
	body := w.start + headerSize
	size := len(w.buf) - body
	if size == 0 {
		return
	}
	w.last = strings.Clone(w.last[:min(len(w.last), maxCoded)]) // it may lie in a huge block of a merge
	flags := w.compress(body)
	if w.Cipher != nil {
		w.scratch = append(w.scratch[:0], w.buf[body:]...)
		w.buf = w.Cipher.Seal(w.buf[:body], nil, w.scratch, nil)
	}
	header := w.buf[w.start:body]
	binary.BigEndian.PutUint32(header, uint32(len(w.buf)-body))
	binary.BigEndian.PutUint32(header[4:], uint32(size)|flags)
	binary.BigEndian.PutUint32(header[8:], checksum(header, w.buf[body:]))
	w.segment.Length += int64(len(w.buf) - w.start)
	w.segment.Size += int64(size)
	w.segment.Block = max(w.segment.Block, int64(size), int64(len(w.buf)-body))
	if len(w.buf) >= writeSize {
		w.write(w.buf)
		w.buf = w.buf[:0]
	}
	w.start = len(w.buf)
	w.buf = append(w.buf, make([]byte, headerSize)...)
}

// compress replaces the packs at the end of buf, and returns the flags for their header.
func (w *writer) compress(body int) (flags uint32) {
	packs := w.buf[body:]
	w.plain -= int64(len(packs))
	switch {
	case w.err != nil:
		return 0
	case w.Codec != nil:
		w.scratch, w.err = w.Codec.Compress(w.scratch[:0], packs)
	case w.plain >= 0 || len(packs) > writeSize:
		return 0
	default:
		flags, w.scratch = squeezed, s2.Encode(w.scratch[:cap(w.scratch)], packs)
		if len(w.scratch) > len(packs)*3/4 {
			w.plain = 32 * blockSize // the next blocks are likely no better
			return 0
		}
	}
	w.buf = append(w.buf[:body], w.scratch...)
	return flags
}

func (w *writer) write(p []byte) {
	if w.err == nil {
		_, w.err = w.w.Write(p)
	}
}

func (w *writer) endSegment() {
	w.endBlock()
	w.file.Segments = append(w.file.Segments, w.segment)
	w.segment, w.last = Segment{Offset: w.segment.Offset + w.segment.Length}, ""
}

func (w *writer) close() (File, error) {
	w.write(w.buf[:w.start])
	return w.file, errors.Join(w.err, w.w.Close())
}

// A ReadError is a File that is missing, cut or corrupt.
type ReadError struct {
	File   File
	Offset int64
	Err    error
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("read sorted records in %s at byte %d: %v", e.File.Name, e.Offset, e.Err)
}

func (e *ReadError) Unwrap() error { return e.Err }

var errCorrupt = errors.New("corrupt block")

// A reader reads one Segment.
type reader struct {
	*Config
	r       io.ReaderAt
	rest    Segment
	header  [headerSize]byte
	started bool
	hints   hints
}

// block returns the next block's packs in new memory, or "" at the end.
func (r *reader) block() (string, error) {
	if r.rest.Length == 0 {
		return "", nil
	}
	if !r.started {
		r.started = true
		if err := readFull(r.r, r.header[:], r.rest.Offset); err != nil {
			return "", err
		}
	}
	r.hints.at(r.rest)
	stored, second := int64(binary.BigEndian.Uint32(r.header[:])), binary.BigEndian.Uint32(r.header[4:])
	size := int64(second &^ squeezed)
	after := r.rest.Length - headerSize - stored
	if size == 0 || max(stored, size) > r.rest.Block || after < 0 || 0 < after && after < headerSize {
		return "", errCorrupt
	}
	buf := make([]byte, stored+min(after, headerSize)) // with the next header, to save a read
	if err := readFull(r.r, buf, r.rest.Offset+headerSize); err != nil {
		return "", err
	}
	if checksum(r.header[:], buf[:stored]) != binary.BigEndian.Uint32(r.header[8:]) {
		return "", errCorrupt
	}
	copy(r.header[:], buf[stored:])
	packs, err := r.decode(buf[:stored], size, second&squeezed != 0)
	if err == nil {
		r.rest.Offset, r.rest.Length = r.rest.Offset+headerSize+stored, after
	}
	return alias.String(packs), err
}

func (r *reader) decode(payload []byte, size int64, isSqueezed bool) (_ []byte, err error) {
	if r.Cipher != nil {
		if payload, err = r.Cipher.Open(payload[:0], nil, payload, nil); err != nil {
			return nil, err
		}
	}
	switch {
	case isSqueezed:
		return s2.Decode(make([]byte, size), payload)
	case r.Codec == nil:
		return payload, nil
	}
	return r.Codec.Decompress(make([]byte, 0, size), alias.String(payload), int(size))
}

func readFull(r io.ReaderAt, p []byte, off int64) error {
	n, err := r.ReadAt(p, off)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return err
}
