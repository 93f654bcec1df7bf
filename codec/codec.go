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
// Only a cut exactly between members, frames or Hadoop's blocks cannot be seen.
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
	Deflate = &Codec{
		name:      "deflate",
		class:     hadoop + "DefaultCodec",
		suffix:    ".deflate",
		newReader: newZlibReader,
		newWriter: newZlibWriter,
	}
	Gzip = &Codec{
		name:      "gzip",
		class:     hadoop + "GzipCodec",
		suffix:    ".gz",
		newReader: newGzipReader,
		newWriter: newGzipWriter,
	}
	BZip2 = &Codec{
		name:      "bzip2",
		class:     hadoop + "BZip2Codec",
		suffix:    ".bz2",
		newReader: newBZip2Reader,
		newWriter: newBZip2Writer,
	}
	Snappy = &Codec{
		name:      "snappy",
		class:     hadoop + "SnappyCodec",
		suffix:    ".snappy",
		newReader: newSnappyReader,
		newWriter: newSnappyWriter,
	}
	LZ4 = &Codec{
		name:      "lz4",
		class:     hadoop + "Lz4Codec",
		suffix:    ".lz4",
		newReader: newLZ4Reader,
		newWriter: newLZ4Writer,
	}
	Zstd = &Codec{
		name:      "zstandard",
		class:     hadoop + "ZStandardCodec",
		suffix:    ".zst",
		newReader: newZstdReader,
		newWriter: newZstdWriter,
	}
	LZO = &Codec{
		name:      "lzo",
		class:     "com.hadoop.compression.lzo.LzoCodec",
		suffix:    ".lzo_deflate",
		newReader: newLZOReader,
	}
	Lzop = &Codec{name: "lzop", class: "com.hadoop.compression.lzo.LzopCodec", suffix: ".lzo", newReader: newLzopReader}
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
	return nil, fmt.Errorf("unknown compression codec %q: use %sDefaultCodec, GzipCodec, BZip2Codec, SnappyCodec, "+
		"Lz4Codec or ZStandardCodec", class, hadoop)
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
func (c *Codec) NewReader(r io.Reader) io.ReadCloser {
	d := c.decoding()
	d.reset(r)
	return &reader{d}
}

// A decoding is the reusable state of a reader.
type decoding struct {
	codec *Codec
	z     decompressor
	src   source
	text  strings.Reader // the source, in Decompress
	err   error
}

func (c *Codec) decoding() *decoding {
	if d, ok := c.readers.Get().(*decoding); ok {
		return d
	}
	return &decoding{codec: c, z: c.newReader()}
}

func (d *decoding) reset(r io.Reader) {
	d.src, d.err = source{r: r}, nil
	d.z.Reset(&d.src)
}

func (d *decoding) read(p []byte) (n int, err error) {
	if d.err != nil {
		return 0, d.err
	}
	if n, d.err = d.z.Read(p); d.err != nil && d.err != io.EOF {
		d.err = d.src.explain(d.codec, d.err)
	}
	return n, d.err
}

func (d *decoding) release() {
	d.src.r = nil
	d.text.Reset("")
	d.codec.readers.Put(d)
}

type reader struct{ d *decoding }

func (r *reader) Read(p []byte) (int, error) {
	if r.d == nil {
		return 0, errClosed
	}
	return r.d.read(p)
}

func (r *reader) Close() error {
	if r.d != nil {
		r.d.release()
		r.d = nil
	}
	return nil
}

// NewWriter returns a writer that compresses into w. Close ends the stream and
// leaves w open. It fails for a codec that only reads.
func (c *Codec) NewWriter(w io.Writer) (io.WriteCloser, error) {
	e, err := c.encoding()
	if err != nil {
		return nil, err
	}
	e.z.Reset(w)
	return &writer{c, e}, nil
}

// An encoding is the reusable state of a writer.
type encoding struct {
	z   compressor
	out bytes.Buffer // the destination, in Compress
}

func (c *Codec) encoding() (*encoding, error) {
	if !c.Writes() {
		return nil, fmt.Errorf("%s can be read but not written: use Snappy, LZ4 or Zstandard", c.class)
	}
	if e, ok := c.writers.Get().(*encoding); ok {
		return e, nil
	}
	return &encoding{z: c.newWriter()}, nil
}

type writer struct {
	codec *Codec
	e     *encoding
}

func (w *writer) Write(p []byte) (int, error) {
	if w.e == nil {
		return 0, errClosed
	}
	return w.e.z.Write(p)
}

func (w *writer) Close() error {
	if w.e == nil {
		return errClosed
	}
	err := w.e.z.Close()
	w.codec.writers.Put(w.e)
	w.e = nil
	return err
}

// Compress appends src to dst as a whole compressed stream.
func (c *Codec) Compress(dst, src []byte) ([]byte, error) {
	e, err := c.encoding()
	if err != nil {
		return dst, err
	}
	defer c.writers.Put(e)
	e.out = *bytes.NewBuffer(dst)
	e.z.Reset(&e.out)
	_, err = e.z.Write(src)
	err = errors.Join(err, e.z.Close())
	dst, e.out = e.out.Bytes(), bytes.Buffer{}
	return dst, err
}

// Decompress appends the content of the whole stream src to dst. It fails if
// that is more than limit bytes.
func (c *Codec) Decompress(dst []byte, src string, limit int) ([]byte, error) {
	d := c.decoding()
	defer d.release()
	d.text.Reset(src)
	d.reset(&d.text)
	for start := len(dst); ; {
		dst = slices.Grow(dst, 1)
		n, err := d.read(dst[len(dst):cap(dst)])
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
