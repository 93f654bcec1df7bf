package parquetfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
)

const (
	maxPage   = chunked.MaxRecord // bytes
	maxValues = 1 << 26           // in a page
	maxHeader = 100 << 20         // Old writers put whole values in its statistics.
)

// A view is all that the library sees of a file: one row group, whose pages have
// been checked and decompressed. Given the file itself, the library would allocate
// whatever a header claims, and on damaged LZ4 data double its buffer without end.
//
// Column i appears at the offset (i+1)<<viewShift, and can be read once, in order.
type view struct {
	frame  *bytes.Reader // the magic and the footer
	chunks []chunk
}

const viewShift = 44

// Open returns the library's File for a schema and at most one row group,
// whose rows can be read once. The library may still panic on a damaged file.
func Open(file io.ReaderAt, schema []format.SchemaElement, groups ...format.RowGroup) (*parquet.File, error) {
	v, footer := new(view), format.FileMetaData{Version: 1, Schema: schema}
	for _, g := range groups {
		columns := make([]format.ColumnChunk, len(g.Columns))
		for i := range columns {
			m := &g.Columns[i].MetaData
			v.chunks = append(v.chunks, chunk{file: file, meta: m, left: m.NumValues})
			columns[i].MetaData = format.ColumnMetaData{
				Type: m.Type, PathInSchema: m.PathInSchema, NumValues: m.NumValues,
				DataPageOffset: int64(i+1) << viewShift, TotalCompressedSize: 1 << viewShift,
			}
		}
		footer.NumRows, footer.RowGroups = g.NumRows, []format.RowGroup{{Columns: columns, NumRows: g.NumRows}}
	}
	data, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	if err != nil {
		return nil, err
	}
	v.frame = bytes.NewReader(slices.Concat([]byte(magic), data, binary.LittleEndian.AppendUint32(nil, uint32(len(data))),
		[]byte(magic)))
	f, err := parquet.OpenFile(v, v.frame.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil || len(groups) == 0 {
		return f, err
	}
	for i, c := range f.RowGroups()[0].ColumnChunks() {
		v.chunks[i].column = c.(*parquet.FileColumnChunk).Node().(*parquet.Column)
	}
	return f, nil
}

// ReadAt stops at a page's end, which the library's buffered readers allow.
func (v *view) ReadAt(p []byte, offset int64) (int, error) {
	if offset>>viewShift == 0 {
		return v.frame.ReadAt(p, offset)
	}
	c := &v.chunks[offset>>viewShift-1]
	if offset&(1<<viewShift-1) != c.served { // The library has gone back to look for one.
		return 0, fmt.Errorf("column %s has no dictionary before its pages", c.name())
	}
	return c.Read(p)
}

// A chunk is one column of a row group: pages, each after its header.
type chunk struct {
	file         io.ReaderAt
	meta         *format.ColumnMetaData
	column       *parquet.Column
	in           *chunked.Reader
	left, served int64 // values, and bytes
	buffer       []byte
	header, body []byte // what remains of the current page
	err          error
}

func (c *chunk) name() string { return strings.Join(c.column.Path(), ".") }

func (c *chunk) Read(p []byte) (int, error) {
	if c.in == nil {
		start, length := ChunkStart(c.meta), c.meta.TotalCompressedSize
		c.in = chunked.NewReader(io.NewSectionReader(c.file, start, length), start, length)
	}
	if len(c.header)+len(c.body) == 0 && c.err == nil {
		at := c.in.Offset()
		if c.left == 0 {
			c.err = io.EOF
		} else if err := c.readPage(); err != nil {
			c.err = fmt.Errorf("the page of column %s at byte %d: %w", c.name(), at, err)
		}
	}
	if c.err != nil {
		return 0, c.err
	}
	h := copy(p, c.header)
	b := copy(p[h:], c.body)
	c.header, c.body, c.served = c.header[h:], c.body[b:], c.served+int64(h+b)
	return h + b, nil
}

func (c *chunk) readHeader() (*format.PageHeader, error) {
	for n := 256; ; n = min(8*n, maxHeader) {
		text, readErr := c.in.Peek(n)
		if readErr != nil && readErr != io.EOF && !errors.Is(readErr, io.ErrUnexpectedEOF) {
			return nil, readErr
		}
		h := new(format.PageHeader)
		length, err := unmarshal([]byte(text), h)
		if !errors.Is(err, io.ErrUnexpectedEOF) || readErr != nil || n == maxHeader {
			c.in.Advance(length)
			return h, err
		}
	}
}

func (c *chunk) readPage() error {
	h, err := c.readHeader()
	if err != nil {
		return err
	}
	if size := max(uint32(h.CompressedPageSize), uint32(h.UncompressedPageSize)); size > maxPage {
		return fmt.Errorf("it claims %d bytes, and the limit is %d MiB", size, maxPage>>20)
	}
	stored, err := c.in.Take(int(h.CompressedPageSize))
	if err != nil {
		return err
	}
	data := unsafe.Slice(unsafe.StringData(stored), len(stored)) // It is only read.
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(data) {
		return errors.New("its checksum does not match")
	}
	if c.body, err = c.expand(h, data); err != nil {
		return err
	}
	values, err := checkCounts(c.column, h, c.body)
	if err != nil {
		return err
	} else if c.left -= values; c.left < 0 {
		return fmt.Errorf("it has %d more values than the footer counts", -c.left)
	}
	h.CRC, h.CompressedPageSize, h.UncompressedPageSize = 0, int32(len(c.body)), int32(len(c.body))
	c.header, err = thrift.Marshal(new(thrift.CompactProtocol), h)
	return err
}

// expand returns a page without its compression.
func (c *chunk) expand(h *format.PageHeader, data []byte) (_ []byte, err error) {
	size, levels, v2 := int(h.UncompressedPageSize), 0, &h.DataPageHeaderV2.V
	if h.Type == format.DataPageV2 { // Its levels are never compressed.
		levels = int(uint32(v2.RepetitionLevelsByteLength)) + int(uint32(v2.DefinitionLevelsByteLength))
	}
	if levels > min(len(data), size) {
		return nil, fmt.Errorf("it claims %d bytes of levels", levels)
	}
	if c.meta.Codec == format.Uncompressed || levels == len(data) || v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return data, nil
	}
	if c.buffer, err = decompress(c.meta.Codec, append(c.buffer[:0], data[:levels]...), data[levels:],
		size-levels); err == nil && len(c.buffer) != size {
		err = fmt.Errorf("it claims %d bytes and holds %d", size, len(c.buffer))
	}
	return c.buffer, err
}

// decompress appends the content of src, which claims to be size bytes, to dst.
func decompress(kind format.CompressionCodec, dst, src []byte, size int) ([]byte, error) {
	switch kind {
	case format.Gzip:
		return codec.Gzip.Decompress(dst, alias.String(src), size)
	case format.Zstd:
		return codec.Zstd.Decompress(dst, alias.String(src), size)
	case format.Brotli:
		out := bytes.NewBuffer(dst)
		_, err := out.ReadFrom(io.LimitReader(brotli.NewReader(bytes.NewReader(src)), int64(size)+1))
		return out.Bytes(), err
	case format.Snappy:
		if n, err := s2.DecodedLen(src); err != nil || n != size || n > 22*len(src) { // Snappy's best ratio.
			return nil, fmt.Errorf("it claims %d bytes, which its Snappy data cannot hold", size)
		}
		out := slices.Grow(dst, size)[:len(dst)+size]
		_, err := s2.Decode(out[len(dst):], src)
		return out, err
	case format.Lz4Raw:
		size = min(size, 255*len(src)) // LZ4's best ratio.
		out := slices.Grow(dst, size)[:len(dst)+size]
		n, err := lz4.UncompressBlock(src, out[len(dst):])
		return out[:len(dst)+n], err
	}
	return nil, fmt.Errorf("the Parquet codec %v is not supported", kind)
}
