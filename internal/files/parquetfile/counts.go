package parquetfile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// padding is how far an encoding's last block may run past a page's values.
const padding = 1 << 16

const oldDictionary = format.PlainDictionary //nolint:staticcheck // Hive and Spark still write it.

// checkCounts returns the number of a column's values in a page. A few bytes of
// an encoding can claim billions, so it holds every count to that number.
func checkCounts(column *parquet.Column, h *format.PageHeader, page []byte) (int64, error) {
	var count int32
	var encoding format.Encoding
	var lengths [2]int32 // of the levels
	switch v1, v2 := &h.DataPageHeader, &h.DataPageHeaderV2; {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		d, most := h.DictionaryPageHeader.V, len(page)
		if column.Type().Kind() == parquet.Boolean { // a bit each
			most *= 8
		}
		if n := int(d.NumValues); n < 0 || n > most || d.Encoding != format.Plain && d.Encoding != oldDictionary {
			return 0, fmt.Errorf("it claims a dictionary of %d %v values in %d bytes", n, d.Encoding, len(page))
		}
		return 0, nil
	case h.Type == format.DataPage && v1.Valid:
		count, encoding = v1.V.NumValues, v1.V.Encoding
	case h.Type == format.DataPageV2 && v2.Valid && uint32(v2.V.NumNulls) <= uint32(v2.V.NumValues):
		count, encoding = v2.V.NumValues, v2.V.Encoding
		lengths = [2]int32{v2.V.RepetitionLevelsByteLength, v2.V.DefinitionLevelsByteLength}
	default:
		return 0, errors.New("its header is damaged")
	}
	if count < 0 || count > maxValues {
		return 0, fmt.Errorf("it claims %d values, and the limit is %d", count, maxValues)
	}
	c := counter{data: page, limit: uint64(count) + padding}
	for i, top := range [2]int{column.MaxRepetitionLevel(), column.MaxDefinitionLevel()} {
		length := uint64(lengths[i])
		if h.Type == format.DataPage && top > 0 {
			length = c.length()
		}
		levels := c.take(length)
		if top > 0 {
			c.runs(levels, bits.Len(uint(top)))
		}
	}
	c.values(encoding, column.Type(), int64(count))
	return int64(count), c.err
}

// A counter walks a page's encoded data, and remembers the first fault.
type counter struct {
	data  []byte
	limit uint64 // of values
	err   error
}

func (c *counter) values(encoding format.Encoding, t parquet.Type, count int64) {
	if len(c.data) == 0 { // They are all null.
		return
	}
	switch encoding {
	case oldDictionary, format.RLEDictionary:
		c.runs(c.data[1:], int(c.data[0]))
	case format.RLE:
		c.runs(c.take(c.length()), 1)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		c.deltas()
	case format.DeltaByteArray:
		c.deltas() // the lengths of prefixes
		c.deltas() // and of suffixes
	}
	if t.Kind() == parquet.FixedLenByteArray && encoding == format.DeltaByteArray && count*int64(t.Length()) > maxPage {
		c.err = fmt.Errorf("it claims %d values of %d bytes, and the limit is %d MiB", count, t.Length(), maxPage>>20)
	}
}

func (c *counter) take(n uint64) (part []byte) {
	if n > uint64(len(c.data)) {
		c.data, c.err = nil, cmp.Or(c.err, io.ErrUnexpectedEOF)
		return nil
	}
	part, c.data = c.data[:n], c.data[n:]
	return part
}

func (c *counter) length() uint64 {
	if b := c.take(4); b != nil {
		return uint64(binary.LittleEndian.Uint32(b))
	}
	return 0
}

func (c *counter) varint() uint64 {
	v, n := binary.Uvarint(c.data)
	if n <= 0 {
		n = len(c.data) + 1
	}
	c.take(uint64(n))
	return v
}

func (c *counter) check(claimed uint64) {
	if claimed > c.limit && c.err == nil {
		c.err = fmt.Errorf("its data claims %d values, and its header %d", claimed, c.limit-padding)
	}
}

// runs walks values of a width in bits. A run is a count<<1 and one value, or a
// count<<1|1 and that many groups of eight.
func (c *counter) runs(data []byte, width int) {
	for total := uint64(0); len(data) > 0 && c.err == nil; {
		head, n := binary.Uvarint(data)
		if n <= 0 {
			return // The library stops here too.
		}
		count, size := min(head>>1, 1<<40), uint64(width+7)/8
		if head&1 != 0 {
			count, size = 8*count, count*uint64(width)
		} else if count == 0 {
			size = 0
		}
		total += count
		c.check(total)
		data = data[min(uint64(n)+size, uint64(len(data))):]
	}
}

// deltas walks a header and its blocks. A block is its least delta, the width in
// bits of each of its parts, and the parts that are not empty.
func (c *counter) deltas() {
	block, parts, count, _ := c.varint(), c.varint(), c.varint(), c.varint()
	c.check(count)
	if c.err == nil && (parts == 0 || block < parts || block > padding) {
		c.err = fmt.Errorf("it claims blocks of %d deltas in %d parts", block, parts)
	}
	for done := uint64(1); done < count && c.err == nil; {
		c.varint()
		for _, width := range c.take(parts) {
			if done < count {
				c.take(min(block/parts*uint64(width)/8, uint64(len(c.data)))) // Some writers do not pad the last.
				done += block / parts
			}
		}
	}
}
