// Package tfile reads the records of a Hadoop TFile, in which YARN keeps aggregated logs.
//
//	file        data blocks, meta blocks, meta index, offset of the index(8), version(4), magic(16)
//	meta index  count × (name, compression, region)
//	block index compression, count × region         the meta block "data:BCFile.index"
//	region      offset, stored length, raw length
//	data block  records: key length, key, chunks of the value
//	chunk       length, bytes                       the length is negative if more follow
//
// Numbers are in TFile's own varint, and strings have such a length.
package tfile

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
)

const (
	magic     = "\xd1\x11\xd3\x68\x91\xb5\xd7\xb6\x39\xdf\x41\x40\x92\xba\xe1\x50"
	tailLen   = 8 + 4 + len(magic)
	maxString = 64 << 10 // TFile's limit for keys
)

// ErrFormat means that a file is no TFile, or one under a compression other than gz.
var ErrFormat = errors.New("not a TFile that gomr can read")

// A Record's Value can be read until the next record is asked for.
type Record struct {
	Key   []byte
	Value io.Reader
}

// Records yields a file's records. An error ends it.
func Records(file io.ReaderAt, size int64) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		if err := read(io.NewSectionReader(file, 0, size), yield); err != nil {
			yield(Record{}, err)
		}
	}
}

func read(file *io.SectionReader, yield func(Record, error) bool) error {
	index, err := openIndex(file)
	if err != nil {
		return err
	}
	compression := string(index.bytes())
	for n := index.number(); n > 0; n-- {
		block := index.region(file, compression)
		for index.err == nil && block.more() {
			record := Record{block.bytes(), &value{d: block}}
			if block.err != nil {
				break
			}
			if !yield(record, nil) {
				return nil
			}
			if _, err := io.Copy(io.Discard, record.Value); err != nil {
				return err
			}
		}
		if err := errors.Join(index.err, block.err); err != nil {
			return err
		}
	}
	return index.err
}

func openIndex(file *io.SectionReader) (*decoder, error) {
	tail := make([]byte, tailLen)
	if file.Size() < int64(tailLen) {
		return nil, ErrFormat
	} else if _, err := file.ReadAt(tail, file.Size()-int64(tailLen)); err != nil {
		return nil, err
	} else if string(tail[tailLen-len(magic):]) != magic {
		return nil, ErrFormat
	}
	start := int64(binary.BigEndian.Uint64(tail))
	if start < 0 || start > file.Size() {
		return nil, errors.New("the TFile's index lies outside it")
	}
	meta := &decoder{r: bufio.NewReader(io.NewSectionReader(file, start, file.Size()-start))}
	for n := meta.number(); n > 0 && meta.err == nil; n-- {
		name := string(meta.bytes())
		block := meta.region(file, string(meta.bytes()))
		if name == "data:BCFile.index" {
			return block, meta.err
		}
	}
	return nil, errors.Join(meta.err, errors.New("the TFile has no index"))
}

// A decoder remembers its first failure.
type decoder struct {
	r   *bufio.Reader
	err error
}

func (d *decoder) fail(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) more() bool {
	if d.err != nil {
		return false
	}
	_, err := d.r.Peek(1)
	if !errors.Is(err, io.EOF) {
		d.fail(err)
	}
	return err == nil
}

func (d *decoder) byte() byte {
	if d.err != nil {
		return 0
	}
	b, err := d.r.ReadByte()
	d.fail(err)
	return b
}

// number reads a varint, whose first byte says how many follow and holds the top bits.
func (d *decoder) number() int64 {
	n, rest := int64(int8(d.byte())), 0
	switch {
	case n >= -32:
	case n >= -72:
		n, rest = n+52, 1
	case n >= -104:
		n, rest = n+88, 2
	case n >= -120:
		n, rest = n+112, 3
	default:
		rest = int(n + 128)
		n = int64(int8(d.byte()))
	}
	for range rest {
		n = n<<8 | int64(d.byte())
	}
	return n
}

func (d *decoder) bytes() []byte {
	n := d.number()
	if n < 0 || n > maxString {
		d.fail(fmt.Errorf("a TFile string of %d bytes", n))
	}
	if d.err != nil {
		return nil
	}
	b := make([]byte, n)
	_, err := io.ReadFull(d.r, b)
	d.fail(err)
	return b
}

// region reads where a block is, and opens it.
func (d *decoder) region(file io.ReaderAt, compression string) *decoder {
	offset, length, _ := d.number(), d.number(), d.number()
	if offset < 0 || length < 0 {
		d.fail(errors.New("a TFile block at a negative offset"))
	}
	if d.err != nil {
		return &decoder{err: d.err}
	}
	block := &decoder{r: bufio.NewReaderSize(io.NewSectionReader(file, offset, length), int(min(length, 1<<20)))}
	switch compression {
	case "none":
	case "gz":
		inflated, err := zlib.NewReader(block.r)
		block.r = bufio.NewReader(inflated)
		block.fail(err)
	default:
		block.fail(fmt.Errorf("%w: its compression is %q", ErrFormat, compression))
	}
	return block
}

type value struct {
	d    *decoder
	left int64 // in this chunk
	last bool
}

func (v *value) Read(p []byte) (int, error) {
	for v.left == 0 && !v.last && v.d.err == nil {
		n := v.d.number()
		v.left, v.last = max(n, -n, 0), n >= 0
	}
	if v.d.err != nil {
		return 0, v.d.err
	} else if v.left == 0 {
		return 0, io.EOF
	}
	n, err := v.d.r.Read(p[:min(int64(len(p)), v.left)])
	v.left -= int64(n)
	if v.left > 0 {
		v.d.fail(err)
	}
	return n, v.d.err
}
