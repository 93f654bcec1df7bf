package sorter

// A cachedFile is an open File whose pages the kernel can be advised about.
type cachedFile interface {
	willRead(offset, length int64)
	wontRead(offset, length int64)
}

// readAhead is the step in which a segment is fetched from the disk. A merge goes to
// and fro among many files, so the kernel's own small step would have it wait for a seek
// every other block.
const readAhead = 1 << 20

// hints keeps the kernel one or two steps ahead of a segment's reader.
type hints struct {
	file      cachedFile // nil for none
	drop      bool       // what has been read is to make room for what has not
	read, end int64      // what lies before these has been dropped, and asked for
}

func newHints(f ReadAtCloser, s Segment, drop bool) hints {
	file, _ := f.(cachedFile)
	if s.Length <= 2*blockSize {
		file = nil
	}
	return hints{file, drop, s.Offset, s.Offset}
}

// at says what is left of the segment.
func (h *hints) at(rest Segment) {
	end := min(rest.Offset+2*readAhead, rest.Offset+rest.Length)
	if h.file == nil || h.end > rest.Offset+readAhead || h.end >= end {
		return
	}
	h.file.willRead(h.end, end-h.end)
	h.end = end
	if h.drop && rest.Offset > h.read {
		h.file.wontRead(h.read, rest.Offset-h.read)
		h.read = rest.Offset
	}
}
