package bzip2

import (
	"fmt"
	"io"
)

// A SplitReader decompresses a part of a bzip2 file: the blocks that begin in a
// range of bytes, and after them as many more as its caller needs to finish a
// record.
type SplitReader struct{ z Reader }

// NewSplitReader returns a reader of the bzip2 file r, from the first block that
// begins at or after start. Blocks that begin before end are the split's own.
func NewSplitReader(r io.ReadSeeker, start, end int64) (*SplitReader, error) {
	s := new(SplitReader)
	if _, err := r.Seek(start, io.SeekStart); err != nil {
		return nil, err
	}
	if err := s.z.ResetSplit(r, start, end); err != nil {
		return nil, err
	}
	return s, nil
}

// Read implements io.Reader. One call returns bytes of one block.
func (s *SplitReader) Read(p []byte) (int, error) {
	n, err := s.z.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("bzip2 data near compressed byte %d: %w", s.z.Offset(), err)
	}
	return n, err
}

// Owned returns how many bytes the split's own blocks hold. Until a byte past
// them has been read, it may return math.MaxInt64 instead.
func (s *SplitReader) Owned() int64 { return s.z.Owned() }
