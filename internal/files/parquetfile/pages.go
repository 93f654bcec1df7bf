package parquetfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gomr-project/gomr/codec"
	"github.com/gomr-project/gomr/internal/base/alias"
	"github.com/gomr-project/gomr/internal/base/chunked"
	"github.com/gomr-project/gomr/internal/files/row"
)

const (
	maxPage   = chunked.MaxRecord // bytes
	maxHeader = 100 << 20         // Old writers put whole values in its statistics.
)

func (c *column) readHeader() (*format.PageHeader, error) {
	for n := 1024; ; n = min(8*n, maxHeader) {
		data, err := c.in.Peek(n)
		if err != nil {
			return nil, err
		}
		h := new(format.PageHeader)
		length, err := unmarshal(data, h)
		if err == nil {
			_, err = c.in.Take(length)
			return h, err
		}
		if !errors.Is(err, io.ErrUnexpectedEOF) || len(data) < n || n == maxHeader {
			return nil, err
		}
	}
}

// readPage reads the next page, which may have no values.
func (c *column) readPage() error {
	if c.unpaged == 0 {
		return fmt.Errorf("rows are missing after it: %w", io.ErrUnexpectedEOF)
	}
	c.pageOffset = c.in.Offset()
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
	if h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(stored) {
		return errors.New("its checksum does not match")
	}
	data, err := c.expand(h, stored)
	switch {
	case err != nil:
		return err
	case h.Type == format.DictionaryPage:
		return c.readDictionary(int(h.DictionaryPageHeader.V.NumValues), data)
	case h.Type == format.DataPage:
		return c.startPage(&h.DataPageHeader.V, data)
	case h.Type == format.DataPageV2:
		v2 := &h.DataPageHeaderV2.V
		repeats, defines := v2.RepetitionLevelsByteLength, v2.DefinitionLevelsByteLength
		c.repeats.reset(data[:repeats], levelWidth(c.depth))
		c.defines.reset(data[repeats:][:defines], levelWidth(c.present))
		return c.startValues(v2.NumValues, v2.Encoding, data[repeats:][defines:])
	}
	return nil
}

func levelWidth(most int32) int { return bits.Len32(uint32(most)) }

func (c *column) readDictionary(count int, data []byte) error {
	if count < 0 || count > len(data) && (c.physical != format.Boolean || count > 2) {
		return fmt.Errorf("it claims a dictionary of %d values in %d bytes", count, len(data))
	}
	c.dictionary = &row.Vector{Len: count}
	return (&plain{node: c.node, data: data}).read(c.dictionary, count)
}

func (c *column) startPage(h *format.DataPageHeader, data []byte) (err error) {
	if data, err = startLevels(&c.repeats, c.depth, h.RepetitionLevelEncoding, h.NumValues, data); err != nil {
		return err
	}
	if data, err = startLevels(&c.defines, c.present, h.DefinitionLevelEncoding, h.NumValues, data); err != nil {
		return err
	}
	return c.startValues(h.NumValues, h.Encoding, data)
}

// startLevels returns the data that follows the levels.
func startLevels(levels *hybrid, most int32, encoding format.Encoding, count int32, data []byte) ([]byte, error) {
	switch {
	case most == 0:
		return data, nil
	case encoding == format.BitPacked:
		return levels.resetOld(data, levelWidth(most), int(count))
	}
	stored, rest, err := cutSized(data)
	levels.reset(stored, levelWidth(most))
	return rest, err
}

// cutSized cuts off the bytes that follow a length of four bytes.
func cutSized(data []byte) (sized, rest []byte, err error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, errShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func (c *column) startValues(count int32, encoding format.Encoding, data []byte) (err error) {
	if count < 0 || int64(count) > c.unpaged {
		return fmt.Errorf("it has %d values, which is more than the footer counts", uint32(count))
	}
	c.left, c.unpaged = int(count), c.unpaged-int64(count)
	c.values, err = c.newDecoder(encoding, data)
	return err
}

// expand returns a page without its compression. Strings are cut from their page,
// which therefore gets memory of its own.
func (c *column) expand(h *format.PageHeader, stored []byte) (data []byte, err error) {
	size, levels, v2 := int(h.UncompressedPageSize), 0, &h.DataPageHeaderV2.V
	if h.Type == format.DataPageV2 { // Its levels are never compressed.
		levels = int(uint32(v2.RepetitionLevelsByteLength)) + int(uint32(v2.DefinitionLevelsByteLength))
	}
	if levels > min(len(stored), size) {
		return nil, fmt.Errorf("it claims %d bytes of levels", levels)
	}
	hasStrings := c.physical == format.ByteArray || c.physical == format.FixedLenByteArray
	if hasStrings {
		c.buffer = nil
	}
	if c.meta.Codec == format.Uncompressed || levels == len(stored) || v2.IsCompressed.Valid && !v2.IsCompressed.V {
		if hasStrings {
			return slices.Clone(stored), nil
		}
		return stored, nil
	}
	c.buffer, err = decompress(c.meta.Codec, append(c.buffer[:0], stored[:levels]...), stored[levels:], size-levels)
	if err == nil && len(c.buffer) != size {
		err = fmt.Errorf("it claims %d bytes and holds %d", size, len(c.buffer))
	}
	return c.buffer, err
}

// decompress appends the content of src, which claims to be size bytes, to dst.
func decompress(kind format.CompressionCodec, dst, src []byte, size int) ([]byte, error) {
	dst = slices.Grow(dst, min(size+1, 32*len(src)))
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
		_, err := s2.Decode(row.Extend(&dst, size), src)
		return dst, err
	case format.Lz4: // Java's writers mean Hadoop's framing by this, and some others meant none.
		if out, err := codec.LZ4.Decompress(dst, alias.String(src), size); err == nil {
			return out, nil
		}
		fallthrough
	case format.Lz4Raw:
		before := len(dst)
		n, err := lz4.UncompressBlock(src, row.Extend(&dst, min(size, 255*len(src)))) // LZ4's best ratio.
		return dst[:before+n], err
	}
	return nil, fmt.Errorf("the Parquet codec %v is not supported", kind)
}

// compress appends a page, compressed, to dst.
func compress(kind format.CompressionCodec, dst, src []byte) ([]byte, error) {
	before := len(dst)
	switch kind {
	case format.Gzip:
		return codec.Gzip.Compress(dst, src)
	case format.Zstd:
		return codec.Zstd.Compress(dst, src)
	case format.Snappy:
		n := len(s2.EncodeSnappy(row.Extend(&dst, s2.MaxEncodedLen(len(src))), src))
		return dst[:before+n], nil
	case format.Lz4Raw:
		n, err := lz4.CompressBlock(src, row.Extend(&dst, lz4.CompressBlockBound(len(src))), nil)
		return dst[:before+n], err
	}
	return append(dst, src...), nil
}
