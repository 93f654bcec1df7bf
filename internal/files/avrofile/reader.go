// Package avrofile reads the blocks of an Avro container file from any offset,
// which the Avro library cannot.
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
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
)

const (
	// Magic starts a file.
	Magic    = "Obj\x01"
	syncSize = 16
)

// A Reader reads the records of a file, or of a part of one.
type Reader struct {
	Schema *avro.Schema // the writer's

	in    *chunked.Reader
	sync  string
	codec ocf.Codec // nil if there is none
	end   int64
	at    int64 // offset of the block
	block []byte
	left  int64 // records in block
}

// NewReader reads the header of the file in src. The Reader must be closed.
func NewReader(src io.Reader) (*Reader, error) {
	r := &Reader{in: chunked.NewReader(src, 0, 0), end: math.MaxInt64}
	head, err := r.in.Peek(len(Magic))
	if err != nil && err != io.EOF && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	} else if head != Magic {
		return nil, errors.New("not an Avro file: " + chunked.Describe(r.in.Window()))
	}
	r.in.Advance(len(Magic))
	if err := r.readHeader(); err != nil {
		return nil, fmt.Errorf("the Avro header, at byte %d: %w", r.in.Offset(), err)
	}
	return r, nil
}

// readHeader stops before the header's sync.
func (r *Reader) readHeader() error {
	metadata, err := r.readMap()
	if err != nil {
		return err
	}
	if r.sync, err = r.in.Peek(syncSize); err != nil {
		return noEOF(err)
	}
	r.sync = strings.Clone(r.sync)
	lax := avro.WithLaxNames(func(string) error { return nil }) // As Java's reader is.
	if r.Schema, err = avro.Parse(metadata["avro.schema"], lax); err != nil {
		return err
	}
	r.codec, err = Codec(cmp.Or(metadata["avro.codec"], "null"))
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

// Restrict makes r read only the blocks whose preceding sync starts in a range.
// It must come before any reading, with the file that r was made from.
func (r *Reader) Restrict(file io.ReadSeeker, start, end int64) error {
	r.end = end
	if start <= r.in.Offset() {
		return nil
	}
	if _, err := file.Seek(start, io.SeekStart); err != nil {
		return err
	}
	r.in = chunked.NewReader(file, start, end-start)
	found, err := r.in.SkipTo(r.sync, end)
	if !found {
		r.end = 0
	}
	return err
}

// Offset returns where the latest record's block began.
func (r *Reader) Offset() int64 { return r.at }

// Decode reads a record into v by schema, which is r.Schema or one resolved
// against it. It returns the record's bytes, or io.EOF after the last.
func (r *Reader) Decode(schema *avro.Schema, v any, options ...avro.Opt) (record []byte, err error) {
	for r.left == 0 && err == nil {
		err = r.readBlock()
	}
	if err == nil {
		record = r.block
		r.block, err = schema.Decode(r.block, v, options...)
		r.left--
		if err == nil && r.left == 0 && len(r.block) > 0 {
			err = errors.New("it has more bytes than its records need")
		}
	}
	if err == io.EOF {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("the Avro block at byte %d: %w", r.at, err)
	}
	return record[:len(record)-len(r.block)], nil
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
	if sync, err := r.in.Peek(syncSize); err != nil {
		return noEOF(err)
	} else if sync != r.sync {
		return errors.New("its sync mark is damaged")
	}
	if r.block, err = r.decompress([]byte(stored)); err != nil {
		return noEOF(err)
	}
	// Records may take no bytes, but a writer does not put many such in a block.
	if count < 0 || count > int64(len(r.block))+1<<24 || count == 0 && len(r.block) > 0 {
		return fmt.Errorf("it claims %d records in %d bytes", count, len(r.block))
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

// Close frees the codec.
func (r *Reader) Close() error {
	if r.codec == nil {
		return nil
	}
	return r.codec.Close()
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
