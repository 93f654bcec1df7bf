package codec

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gomr-project/gomr/internal/base/chunked"
)

// A source watches the compressed bytes go by, to explain a failure.
type source struct {
	r      io.Reader
	offset int64
	head   [10]byte
	err    error // r's own
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if s.offset < int64(len(s.head)) {
		copy(s.head[s.offset:], p[:n])
	}
	s.offset += int64(n)
	if err != nil && err != io.EOF {
		s.err = err
	}
	return n, err
}

func (s *source) explain(c *Codec, err error) error {
	if s.err != nil {
		return s.err
	}
	if kind := chunked.Kind(string(s.head[:min(s.offset, int64(len(s.head)))])); kind != "" &&
		!strings.EqualFold(kind, c.name) {
		return fmt.Errorf("the data is in the %s format, not in Hadoop's %s format: rename or recompress it", kind, c)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s data is cut short at compressed byte %d: %w", c, s.offset, io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("%s data is corrupt before compressed byte %d: %w", c, s.offset, err)
}

// noEOF is for a read of bytes that must be there.
func noEOF(err error) error {
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}
