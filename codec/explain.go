package codec

import (
	"errors"
	"fmt"
	"io"
	"strings"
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
	if s.offset += int64(n); err != nil && err != io.EOF {
		s.err = err
	}
	return n, err
}

var framings = []struct {
	magic, name string
	codec       string
}{
	{"\x1f\x8b", "gzip", "gzip"},
	{"BZh", "bzip2", "bzip2"},
	{"\x28\xb5\x2f\xfd", "Zstandard", "zstandard"},
	{lzopMagic, "lzop", "lzop"},
	{"\xff\x06\x00\x00sNaPpY", "the standard framed Snappy format", ""},
	{"\x82SNAPPY\x00", "snappy-java's stream format", ""},
	{"\x04\x22\x4d\x18", "the standard LZ4 frame format", ""},
	{"\x02\x21\x4c\x18", "the legacy LZ4 frame format", ""},
	{"LZ4Block", "lz4-java's block format", ""},
	{"\xfd7zXZ\x00", "xz", ""},
	{"PK\x03\x04", "zip", ""},
	{"PAR1", "Parquet", ""},
	{"Obj\x01", "Avro", ""},
	{"SEQ\x06", "the SequenceFile format", ""},
	{"ORC", "ORC", ""},
}

func (s *source) explain(c *Codec, err error) error {
	if s.err != nil {
		return s.err
	}
	for _, f := range framings {
		if f.codec != c.name && strings.HasPrefix(string(s.head[:min(s.offset, int64(len(s.head)))]), f.magic) {
			return fmt.Errorf("the data is in %s, not in Hadoop's %s format: rename or recompress it", f.name, c)
		}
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
