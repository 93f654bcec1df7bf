// Package sequencefile reads and writes Hadoop's SequenceFiles and MapFiles.
//
// Keys and values are of any types that package writable knows. As the type any
// they follow the classes in the file's header, and as writable.Raw they are
// not decoded at all.
//
// A file is a header and then records, or blocks of records. Sync marks lie
// between them, so that a reader can start anywhere.
//
//	header  "SEQ" 6, key class, value class, compressed?, in blocks?,
//	        codec class if compressed, metadata, 16 random bytes
//	sync    int32(-1), those 16 bytes
//	record  int32 length of key and value, int32 length of key, key, value
//	block   sync, vint count, then four compressed buffers, each after its
//	        vint size: key lengths, keys, value lengths, values
//
// A record, or one buffer of a block, may be at most 1 GiB. The format has no
// end mark, so a file that is cut exactly between records looks whole.
package sequencefile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/writable"
)

const (
	magic      = "SEQ"
	version    = 6
	syncEscape = "\xff\xff\xff\xff"
	syncSize   = len(syncEscape) + 16
	maxName    = 1 << 16
)

// ErrNotSequenceFile is matched by the error for a file of another kind.
var ErrNotSequenceFile = errors.New("not a SequenceFile")

// A Header describes a file.
type Header struct {
	KeyClass, ValueClass string
	Codec                *codec.Codec // nil if nothing is compressed
	Blocks               bool         // records are compressed in blocks, not value by value
	Metadata             map[string]string
}

func (h *Header) append(dst []byte, sync string) ([]byte, error) {
	var e writable.Encoder
	e.Reset(append(append(dst, magic...), version))
	e.Text(h.KeyClass)
	e.Text(h.ValueClass)
	e.Bool(h.Codec != nil)
	e.Bool(h.Blocks)
	if h.Codec != nil {
		e.Text(h.Codec.Class())
	}
	e.Int32(int32(len(h.Metadata)))
	for _, name := range slices.Sorted(maps.Keys(h.Metadata)) {
		e.Text(name)
		e.Text(h.Metadata[name])
	}
	e.Raw(sync[len(syncEscape):])
	return e.Bytes(), e.Err()
}

// A headerReader remembers its first failure.
type headerReader struct {
	in  *chunked.Reader
	err error
}

func (r *headerReader) bytes(n int) (s string) {
	if r.err == nil {
		s, r.err = r.in.Take(n)
	}
	return strings.Clone(s)
}

func (r *headerReader) flag() bool { return r.bytes(1) != "\x00" }

func (r *headerReader) text(limit int64) string {
	var n int64
	if r.err == nil {
		n, r.err = r.in.VLong()
	}
	if r.err == nil && (n < 0 || n > limit) {
		r.err = fmt.Errorf("a string has the length %d", n)
	}
	return r.bytes(int(n))
}

func readHeader(in *chunked.Reader) (h Header, sync string, err error) {
	start, err := in.Peek(len(magic) + 1)
	switch {
	case err != nil && err != io.EOF && !errors.Is(err, io.ErrUnexpectedEOF):
		return h, "", err
	case err != nil || start[:len(magic)] != magic:
		return h, "", fmt.Errorf("%w: %s", ErrNotSequenceFile, chunked.Describe(in.Window()))
	}
	v := start[len(magic)]
	if v < 4 || v > version {
		return h, "", fmt.Errorf("%w of versions 4 to 6: it has version %d", ErrNotSequenceFile, v)
	}
	in.Advance(len(start))
	r := headerReader{in: in}
	h.KeyClass, h.ValueClass = r.text(maxName), r.text(maxName)
	compressed := r.flag()
	h.Blocks = r.flag()
	if compressed && v == 4 {
		h.Codec = codec.Deflate
	} else if compressed {
		class := r.text(maxName)
		if r.err == nil {
			h.Codec, r.err = codec.ForClass(class)
		}
	}
	if v == version && r.err == nil {
		h.Metadata = r.metadata()
	}
	sync = syncEscape + r.bytes(16)
	if r.err == nil && h.Blocks && !compressed {
		r.err = errors.New("it has blocks but no codec")
	}
	if r.err != nil {
		return h, "", fmt.Errorf("SequenceFile header, at byte %d: %w", in.Offset(), r.err)
	}
	return h, sync, nil
}

func (r *headerReader) metadata() (m map[string]string) {
	var n int32
	if n, r.err = r.in.Int32(); n < 0 {
		r.err = fmt.Errorf("it has %d items of metadata", n)
	}
	for ; n > 0 && r.err == nil; n-- {
		if m == nil {
			m = make(map[string]string)
		}
		name := r.text(chunked.MaxRecord)
		m[name] = r.text(chunked.MaxRecord)
	}
	return m
}
