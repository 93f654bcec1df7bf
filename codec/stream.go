package codec

import (
	"bufio"
	"errors"
	"io"

	dsnet "github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/gomr-project/gomr/internal/files/bzip2"
)

const bufferSize = 64 << 10

// members reads one or more streams that lie end to end.
type members struct {
	in      *bufio.Reader
	open    func(*bufio.Reader) (io.Reader, error)
	current io.Reader
	started bool
}

func newMembers(open func(*bufio.Reader) (io.Reader, error)) *members {
	return &members{in: bufio.NewReaderSize(nil, bufferSize), open: open}
}

func (m *members) Reset(r io.Reader) {
	m.in.Reset(r)
	m.current, m.started = nil, false
}

func (m *members) Read(p []byte) (n int, err error) {
	for n == 0 && len(p) > 0 {
		if m.current == nil {
			if _, err := m.in.Peek(1); err != nil && m.started {
				return 0, err
			} else if err != nil {
				return 0, noEOF(err)
			}
			if err := m.refusePadding(); err != nil {
				return 0, err
			}
			if m.current, err = m.open(m.in); err != nil {
				return 0, noEOF(err)
			}
			m.started = true
		}
		if n, err = m.current.Read(p); err == io.EOF {
			m.current = nil
		} else if err != nil {
			return n, err
		}
	}
	return n, nil
}

// ErrPadding is matched by the error for whole streams that are followed by nothing but zeros or line ends. All of
// their content has been read by then. A crash may have left such zeros in place of more streams, so it is an error.
var ErrPadding = errors.New("zeros or line ends follow the end of the stream")

// refusePadding returns an error if padding follows a stream.
func (m *members) refusePadding() error {
	for padded := false; m.started; padded = true {
		next, err := m.in.ReadByte()
		switch {
		case err == io.EOF:
			return ErrPadding
		case err != nil:
			return err
		case next == 0 || next == '\r' || next == '\n':
		case padded:
			return errors.New("there are zeros or line ends between two streams")
		default:
			return m.in.UnreadByte()
		}
	}
	return nil
}

func newZlibReader() decompressor {
	var z io.ReadCloser
	return newMembers(func(in *bufio.Reader) (io.Reader, error) {
		if z != nil {
			return z, z.(zlib.Resetter).Reset(in, nil)
		}
		fresh, err := zlib.NewReader(in)
		if err == nil {
			z = fresh
		}
		return z, err
	})
}

func newGzipReader() decompressor {
	z := new(gzip.Reader)
	return newMembers(func(in *bufio.Reader) (io.Reader, error) {
		err := z.Reset(in)
		z.Multistream(false) // The library takes some cuts in a later header for the end.
		return z, err
	})
}

func newZstdReader() decompressor {
	z, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	return newMembers(func(in *bufio.Reader) (io.Reader, error) {
		if err != nil {
			return nil, err
		}
		return z, z.Reset(in)
	})
}

func newZlibWriter() compressor { return zlib.NewWriter(nil) }

func newGzipWriter() compressor { return gzip.NewWriter(nil) }

func newZstdWriter() compressor {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithWindowSize(2<<20))
	if err != nil {
		panic(err) // The options are constant.
	}
	return z
}

type bzip2Writer struct{ *dsnet.Writer }

func newBZip2Writer() compressor {
	z, err := dsnet.NewWriter(nil, &dsnet.WriterConfig{Level: dsnet.BestCompression})
	if err != nil {
		panic(err) // The options are constant.
	}
	return bzip2Writer{z}
}

func (z bzip2Writer) Reset(w io.Writer) { _ = z.Writer.Reset(w) } // It cannot fail.

func newBZip2Reader() decompressor { return new(bzip2.Reader) }
