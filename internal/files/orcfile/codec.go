package orcfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/files/row"
)

const (
	defaultBlockSize = 256 << 10
	maxBlockSize     = 16 << 20
)

// A Codec compresses the chunks of streams.
type Codec struct {
	name string
	// decompress fills the start of dst, and fails if that is too short.
	decompress func(dst, src []byte) (int, error)
	// compress appends to dst.
	compress func(dst, src []byte) ([]byte, error)
}

// codecs is in the order of their numbers in a postscript.
var codecs = []*Codec{
	{name: "none"},
	{"zlib", inflate, deflate},
	{"snappy", decodeSnappy, encodeSnappy},
	{"lzo", func(dst, src []byte) (int, error) { return lzo.Decompress(src, dst) }, encodeLZO},
	{"lz4", func(dst, src []byte) (int, error) { return lz4.UncompressBlock(src, dst) }, encodeLZ4},
	{"zstd", decodeZstd, encodeZstd},
	{"brotli", decodeBrotli, encodeBrotli},
}

// CodecNamed returns a codec by its name, in any letter case.
func CodecNamed(name string) (*Codec, error) {
	i := slices.IndexFunc(codecs, func(c *Codec) bool { return strings.EqualFold(c.name, strings.TrimSpace(name)) })
	if i < 0 {
		return nil, fmt.Errorf("the ORC codec %q is not supported: use none, zlib, snappy, lzo, lz4, zstd or brotli", name)
	}
	return codecs[i], nil
}

var errBlockSize = errors.New("a chunk is larger than the file's block size")

func readAll(dst []byte, r io.Reader) (int, error) {
	for n := 0; ; {
		into := dst[n:]
		if len(into) == 0 {
			into = make([]byte, 1)
		}
		got, err := r.Read(into)
		n += got
		switch {
		case n > len(dst):
			return 0, errBlockSize
		case err == io.EOF:
			return n, nil
		case err != nil:
			return 0, err
		}
	}
}

var (
	inflaters = sync.Pool{New: func() any { return flate.NewReader(bytes.NewReader(nil)) }}
	deflaters = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, 5) // Only a wrong level fails.
		return w
	}}
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(128<<20))
	})
)

func inflate(dst, src []byte) (int, error) {
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	if err := r.(flate.Resetter).Reset(bytes.NewReader(src), nil); err != nil {
		return 0, err
	}
	return readAll(dst, r)
}

func writeAll(out *bytes.Buffer, w io.WriteCloser, src []byte) ([]byte, error) {
	_, err := w.Write(src)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func deflate(dst, src []byte) ([]byte, error) {
	w, out := deflaters.Get().(*flate.Writer), bytes.NewBuffer(dst)
	defer deflaters.Put(w)
	w.Reset(out)
	return writeAll(out, w, src)
}

func decodeBrotli(dst, src []byte) (int, error) {
	return readAll(dst, brotli.NewReader(bytes.NewReader(src)))
}

func encodeBrotli(dst, src []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	return writeAll(out, brotli.NewWriterLevel(out, 4), src)
}

func decodeSnappy(dst, src []byte) (int, error) {
	if n, err := s2.DecodedLen(src); err == nil && n > len(dst) {
		return 0, errBlockSize
	}
	out, err := s2.Decode(dst, src)
	return len(out), err
}

func encodeSnappy(dst, src []byte) ([]byte, error) {
	before := len(dst)
	n := len(s2.EncodeSnappy(row.Extend(&dst, s2.MaxEncodedLen(len(src))), src))
	return dst[:before+n], nil
}

func encodeLZ4(dst, src []byte) ([]byte, error) {
	before := len(dst)
	n, err := lz4.CompressBlock(src, row.Extend(&dst, lz4.CompressBlockBound(len(src))), nil)
	return dst[:before+n], err
}

func decodeZstd(dst, src []byte) (int, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	if len(out) > len(dst) {
		return 0, errBlockSize
	}
	return copy(dst, out), err
}

func encodeZstd(dst, src []byte) ([]byte, error) { return codec.Zstd.Compress(dst, src) }

// encodeLZO writes LZO1X, for which there is no library in Go, with one of its kinds of match:
//
//	match     32 | length-2, then (distance-1)<<2 in two bytes, whose low bits count up to 3 literals
//	literals  count-3, unless they are the first or fewer than 4
//
// A count that its bits cannot hold goes on in further bytes.
func encodeLZO(dst, src []byte) ([]byte, error) {
	const maxDistance = 1 << 14
	var latest [1 << 13]int32 // by a hash of four bytes
	start, from := len(dst), 0
	literals := func(text []byte) {
		switch n := len(text); {
		case n == 0:
		case len(dst) == start && n <= 238:
			dst = append(dst, byte(17+n))
		case n <= 3:
			dst[len(dst)-2] |= byte(n)
		default:
			dst = appendLZOCount(dst, 0, n-3, 15)
		}
		dst = append(dst, text...)
	}
	for at := 4; at+4 <= len(src); at++ {
		word := binary.LittleEndian.Uint32(src[at:])
		slot := &latest[word*2654435761>>19]
		before := int(*slot)
		*slot = int32(at)
		if at-before > maxDistance || binary.LittleEndian.Uint32(src[before:]) != word {
			continue
		}
		length := 4
		for at+length < len(src) && src[before+length] == src[at+length] {
			length++
		}
		literals(src[from:at])
		dst = binary.LittleEndian.AppendUint16(appendLZOCount(dst, 32, length-2, 31), uint16(at-before-1)<<2)
		from = at + length
		at = from - 1
	}
	literals(src[from:])
	return append(dst, 17, 0, 0), nil
}

func appendLZOCount(dst []byte, mark byte, count, most int) []byte {
	if count <= most {
		return append(dst, mark|byte(count))
	}
	dst = append(dst, mark)
	for count -= most; count > 255; count -= 255 {
		dst = append(dst, 0)
	}
	return append(dst, byte(count))
}
