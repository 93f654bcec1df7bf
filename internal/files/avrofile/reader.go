// Package avrofile turns an Avro container file into vectors, from any offset, and
// vectors into a file.
//
//	file    "Obj" 1, a map of metadata, sync, block...
//	block   count, size, bytes, sync
//
// Numbers are zigzag varints, and sync is 16 random bytes.
package avrofile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/twmb/avro/ocf"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/row"
)

const (
	// Magic starts a file.
	Magic    = "Obj\x01"
	syncSize = 16
)

// A Reader reads the records of a file, or of a part of one.
type Reader struct {
	file            io.ReadSeeker
	in              *chunked.Reader
	metadata        map[string]string
	written, wanted *Schema
	sync            string
	codec           ocf.Codec // nil if there is none
	decode          decoder

	start, end int64
	at         int64 // offset of the block
	block      input
	left       int64 // records in block
}

// Open reads the header of a file, which is at its start.
func Open(file io.ReadSeeker) (*Reader, error) {
	r := &Reader{file: file, in: chunked.NewReader(file, 0, 0), end: math.MaxInt64}
	head, err := r.in.Peek(len(Magic))
	if err != nil && err != io.EOF && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if head != Magic {
		return nil, errors.New("not an Avro file: " + chunked.Describe(r.in.Window()))
	}
	r.in.Advance(len(Magic))
	if err := r.readHeader(); err != nil {
		return nil, fmt.Errorf("the Avro header, at byte %d: %w", r.in.Offset(), err)
	}
	return r, nil
}

// readHeader stops before the header's sync.
func (r *Reader) readHeader() (err error) {
	if r.metadata, err = r.readMap(); err != nil {
		return err
	}
	if r.sync, err = r.in.Peek(syncSize); err != nil {
		return noEOF(err)
	}
	r.sync = strings.Clone(r.sync)
	if r.written, err = parse(r.metadata["avro.schema"]); err != nil {
		return err
	}
	r.wanted = r.written
	r.codec, err = Codec(cmp.Or(r.metadata["avro.codec"], "null"))
	return err
}

func (r *Reader) readMap() (map[string]string, error) {
	for m := make(map[string]string); ; {
		n, err := r.long()
		if n < 0 && err == nil {
			n = -n
			_, err = r.long() // the size in bytes
		}
		if n == 0 || err != nil {
			return m, err
		}
		for range n {
			key, err := r.bytes()
			if err != nil {
				return nil, err
			}
			if m[key], err = r.bytes(); err != nil {
				return nil, err
			}
		}
	}
}

func noEOF(err error) error {
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (r *Reader) long() (int64, error) {
	text, err := r.in.Peek(binary.MaxVarintLen64)
	v, n := binary.Varint([]byte(text))
	if n <= 0 {
		return 0, cmp.Or(noEOF(err), errors.New("a number is malformed"))
	}
	r.in.Advance(n)
	return v, nil
}

func (r *Reader) bytes() (string, error) {
	n, err := r.long()
	if err != nil {
		return "", err
	}
	return r.in.Take(int(max(min(n, math.MaxInt32), -1)))
}

// Resolve makes r read records as those of another schema, by Avro's rules.
func (r *Reader) Resolve(s *Schema) error {
	r.wanted = s
	_, err := r.compile(row.Everything)
	return err
}

// Root implements [row.File].
func (r *Reader) Root() row.Field { return r.wanted.Root() }

func (r *Reader) compile(use *row.Selection) (decoder, error) {
	c := compiler{records: map[[2]*node]map[*row.Selection]*decoder{}}
	oldTimes, _ := row.SparkCalendar(r.metadata)
	if oldTimes || r.metadata["writer.proleptic"] == "false" { // The second is Hive's.
		var err error
		if c.oldZone, err = row.Zone(r.metadata[row.SparkZone]); err != nil {
			return nil, err
		}
	}
	return c.compile(r.written.root, r.wanted.root, use)
}

// Scan implements [row.File]. A block belongs to the range in which the sync before it starts.
func (r *Reader) Scan(start, end int64, use *row.Selection, _ *row.Filter) (_ row.Scanner, err error) {
	r.start, r.end = start, end
	if r.decode, err = r.compile(use); err != nil || start <= r.in.Offset() {
		return r, err
	}
	if _, err := r.file.Seek(start, io.SeekStart); err != nil {
		return nil, err
	}
	r.in = chunked.NewReader(r.file, start, end-start)
	found, err := r.in.SkipTo(r.sync, end)
	if !found {
		r.end = 0
	}
	return r, err
}

// Next implements [row.Scanner].
func (r *Reader) Next(v *row.Vector) error {
	return r.each(row.BatchSize, func(in *input) { r.decode(in, v) })
}

// Position implements [row.Scanner].
func (r *Reader) Position() row.Position {
	progress := float64(r.at-r.start) / float64(max(r.end-r.start, 1))
	return row.Position{Offset: r.at, Progress: min(max(progress, 0), 1)}
}

// each calls read for the next records of one block, up to a number of them, or returns io.EOF.
func (r *Reader) each(most int, read func(*input)) (err error) {
	for r.left == 0 && err == nil {
		err = r.readBlock()
	}
	for ; err == nil && most > 0 && r.left > 0; most-- {
		read(&r.block)
		r.left--
		err = r.block.err
	}
	if err == nil && r.left == 0 && len(r.block.data) > 0 {
		err = errors.New("it has more bytes than its records need")
	}
	if err != nil && err != io.EOF {
		return fmt.Errorf("the Avro block at byte %d: %w", r.at, err)
	}
	return err
}

func (r *Reader) readBlock() error {
	if r.in.Offset() >= r.end {
		return io.EOF
	}
	r.in.Advance(syncSize)
	r.at = r.in.Offset()
	if _, err := r.in.Peek(1); err != nil {
		return err
	}
	count, err := r.long()
	if err != nil {
		return err
	}
	stored, err := r.bytes()
	if err != nil {
		return err
	}
	sync, err := r.in.Peek(syncSize)
	if err != nil {
		return noEOF(err)
	}
	if sync != r.sync {
		return errors.New("its sync mark is damaged")
	}
	data, err := r.decompress([]byte(stored))
	if err != nil {
		return noEOF(err)
	}
	r.block.refill(data)
	if count < 0 || count > int64(r.block.budget) || count == 0 && len(data) > 0 {
		return fmt.Errorf("it claims %d records in %d bytes", count, len(data))
	}
	r.left = count
	return nil
}

func (r *Reader) decompress(stored []byte) ([]byte, error) {
	if r.codec == nil {
		return stored, nil
	}
	if r.codec.Name() == "snappy" { // The library allocates what the block claims.
		if n, err := s2.DecodedLen(stored); err != nil || n > 22*len(stored) {
			return nil, s2.ErrCorrupt
		}
	}
	return r.codec.(ocf.BoundedDecompressor).DecompressBounded(stored, chunked.MaxRecord)
}

// Codec returns the codec with one of Avro's names, or nil for "null".
func Codec(name string) (ocf.Codec, error) {
	switch name {
	case "null":
		return nil, nil
	case "deflate":
		return ocf.DeflateCodec(6), nil
	case "snappy":
		return ocf.SnappyCodec(), nil
	case "zstandard":
		return wrapped{name, codec.Zstd}, nil
	case "bzip2":
		return wrapped{name, codec.BZip2}, nil
	}
	return nil, fmt.Errorf("the Avro codec %q is not supported: use null, deflate, snappy, zstandard or bzip2", name)
}

// wrapped makes an Avro codec of one of Hadoop's that has the same framing.
type wrapped struct {
	name  string
	codec *codec.Codec
}

func (w wrapped) Name() string                        { return w.name }
func (w wrapped) Close() error                        { return nil }
func (w wrapped) Compress(src []byte) ([]byte, error) { return w.codec.Compress(nil, src) }

func (w wrapped) Decompress(src []byte) ([]byte, error) {
	return w.DecompressBounded(src, chunked.MaxRecord)
}

func (w wrapped) DecompressBounded(src []byte, limit int64) ([]byte, error) {
	return w.codec.Decompress(make([]byte, 0, 2*len(src)), alias.String(src), int(limit))
}
