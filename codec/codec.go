// Package codec reads and writes compressed data as Hadoop's codecs do, in
// pure Go.
//
//	Deflate  .deflate      zlib; Hadoop's DefaultCodec
//	Gzip     .gz           one or more members
//	BZip2    .bz2          one or more streams; can be split
//	Snappy   .snappy       in Hadoop's own framing
//	LZ4      .lz4          in Hadoop's own framing
//	Zstd     .zst          standard frames
//	LZO      .lzo_deflate  in Hadoop's own framing; read only
//	Lzop     .lzo          the lzop program's files; read only
//
// Data that is cut short gives an error, also where Hadoop would end quietly.
package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// A Codec is one way to compress a stream. It is safe for concurrent use.
type Codec struct {
	name, class, suffix string
	newReader           func() decompressor
	newWriter           func() compressor // nil if the codec only reads
	readers, writers    sync.Pool
}

// Decompressors and compressors are costly to make, and are reused.
type (
	decompressor interface {
		io.Reader
		Reset(io.Reader)
	}
	compressor interface {
		io.WriteCloser
		Reset(io.Writer)
	}
)

const hadoop = "org.apache.hadoop.io.compress."

// The codecs.
var (
	Deflate = &Codec{name: "deflate", class: hadoop + "DefaultCodec", suffix: ".deflate", newReader: newZlibReader, newWriter: newZlibWriter}
	Gzip    = &Codec{name: "gzip", class: hadoop + "GzipCodec", suffix: ".gz", newReader: newGzipReader, newWriter: newGzipWriter}
	BZip2   = &Codec{name: "bzip2", class: hadoop + "BZip2Codec", suffix: ".bz2", newReader: newBZip2Reader, newWriter: newBZip2Writer}
	Snappy  = &Codec{name: "snappy", class: hadoop + "SnappyCodec", suffix: ".snappy", newReader: newSnappyReader, newWriter: newSnappyWriter}
	LZ4     = &Codec{name: "lz4", class: hadoop + "Lz4Codec", suffix: ".lz4", newReader: newLZ4Reader, newWriter: newLZ4Writer}
	Zstd    = &Codec{name: "zstandard", class: hadoop + "ZStandardCodec", suffix: ".zst", newReader: newZstdReader, newWriter: newZstdWriter}
	LZO     = &Codec{name: "lzo", class: "com.hadoop.compression.lzo.LzoCodec", suffix: ".lzo_deflate", newReader: newLZOReader}
	Lzop    = &Codec{name: "lzop", class: "com.hadoop.compression.lzo.LzopCodec", suffix: ".lzo", newReader: newLzopReader}
)

var all = []*Codec{Deflate, Gzip, BZip2, Snappy, LZ4, Zstd, LZO, Lzop}

var otherClasses = map[string]*Codec{
	hadoop + "DeflateCodec":            Deflate,
	hadoop + "LzoCodec":                LZO,
	"io.airlift.compress.lzo.LzoCodec": LZO, "io.airlift.compress.lzo.LzopCodec": Lzop,
}

// ForClass returns the codec of a Java class. As Hadoop's codec factory does,
// it also takes "GzipCodec" or "gzip", in any letter case.
func ForClass(class string) (*Codec, error) {
	class = strings.TrimSpace(class)
	if c := otherClasses[class]; c != nil {
		return c, nil
	}
	short := strings.TrimSuffix(strings.ToLower(class), "codec")
	for _, c := range all {
		if class == c.class || short == c.name || c == Deflate && short == "default" || c == Zstd && short == "zstd" {
			return c, nil
		}
	}
	return nil, fmt.Errorf("unknown compression codec %q: use %sDefaultCodec, GzipCodec, BZip2Codec, SnappyCodec, Lz4Codec or ZStandardCodec", class, hadoop)
}

// ForPath returns the codec that a file's suffix names, in any letter case, or
// nil. As in Hadoop, the content plays no part.
func ForPath(path string) *Codec {
	for _, c := range all {
		if n := len(path) - len(c.suffix); n >= 0 && strings.EqualFold(path[n:], c.suffix) {
			return c
		}
	}
	return nil
}

// Class returns the name of Hadoop's class.
func (c *Codec) Class() string { return c.class }

// Suffix returns the suffix of file names, with its dot.
func (c *Codec) Suffix() string { return c.suffix }

// String returns a short name, such as "gzip".
func (c *Codec) String() string { return c.name }

// Writes reports whether the codec can compress.
func (c *Codec) Writes() bool { return c.newWriter != nil }

var errClosed = errors.New("codec: use after Close")

// NewReader returns a reader of the data that r holds compressed. It buffers,
// and reads r to its end. Close frees its buffers and leaves r open.
func (c *Codec) NewReader(r io.Reader) io.ReadCloser { return c.reader(r) }

type reader struct {
	codec *Codec
	d     decompressor
	src   source
	err   error
}

func (c *Codec) reader(src io.Reader) *reader {
	d, ok := c.readers.Get().(decompressor)
	if !ok {
		d = c.newReader()
	}
	r := &reader{codec: c, d: d, src: source{r: src}}
	d.Reset(&r.src)
	return r
}

func (r *reader) Read(p []byte) (n int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	if n, r.err = r.d.Read(p); r.err != nil && r.err != io.EOF {
		r.err = r.src.explain(r.codec, r.err)
	}
	return n, r.err
}

func (r *reader) Close() error {
	if r.d != nil {
		r.codec.readers.Put(r.d)
		r.d, r.err = nil, errClosed
	}
	return nil
}

// NewWriter returns a writer that compresses into w. Close ends the stream and
// leaves w open. It fails for a codec that only reads.
func (c *Codec) NewWriter(w io.Writer) (io.WriteCloser, error) {
	if !c.Writes() {
		return nil, fmt.Errorf("%s can be read but not written: use Snappy, LZ4 or Zstandard", c.class)
	}
	z, ok := c.writers.Get().(compressor)
	if !ok {
		z = c.newWriter()
	}
	z.Reset(w)
	return &writer{c, z}, nil
}

type writer struct {
	codec *Codec
	z     compressor
}

func (w *writer) Write(p []byte) (int, error) {
	if w.z == nil {
		return 0, errClosed
	}
	return w.z.Write(p)
}

func (w *writer) Close() error {
	if w.z == nil {
		return errClosed
	}
	err := w.z.Close()
	w.codec.writers.Put(w.z)
	w.z = nil
	return err
}

// Compress appends src to dst as a whole compressed stream.
func (c *Codec) Compress(dst, src []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	w, err := c.NewWriter(out)
	if err != nil {
		return dst, err
	}
	_, err = w.Write(src)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// Decompress appends the content of the whole stream src to dst. It fails if
// that is more than limit bytes.
func (c *Codec) Decompress(dst []byte, src string, limit int) ([]byte, error) {
	r := c.reader(strings.NewReader(src))
	defer r.Close()
	for start := len(dst); ; {
		dst = slices.Grow(dst, 1)
		n, err := r.Read(dst[len(dst):cap(dst)])
		switch dst = dst[:len(dst)+n]; {
		case len(dst)-start > limit:
			return dst, fmt.Errorf("%s data expands to more than the limit of %d bytes", c, limit)
		case err == io.EOF:
			return dst, nil
		case err != nil:
			return dst, err
		}
	}
}
