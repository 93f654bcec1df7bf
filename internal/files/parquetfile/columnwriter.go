package parquetfile

import (
	"fmt"
	"hash/crc32"
	"math"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gomr-project/gomr/internal/files/row"
)

const (
	pageSize       = 512 << 10
	dictionarySize = 1 << 20
	maxBound       = 1 << 10 // bytes of a value in statistics
)

// dictionaryEncoding is the name that the first version of pages has for it.
const dictionaryEncoding = format.PlainDictionary //nolint:staticcheck // Old readers know no other.

// A pageWriter compresses the pages of all columns, in one room.
type pageWriter struct {
	codec                 format.CompressionCodec
	body, encoded, stored []byte
}

// A columnWriter makes the chunks of one leaf, in the first version of pages, which
// every reader knows. It gives up a chunk's dictionary when that stops paying.
type columnWriter struct {
	*node
	*pageWriter
	wantsDictionary bool

	meta       chunkMeta
	statistics row.Statistics
	pages      []byte           // of the chunk
	places     map[string]int32 // in the dictionary, by plain value; nil once it is given up
	dictionary []byte
	entries    int32

	repetitions, definitions []uint8 // of the page
	values                   []byte  // plain, or a byte for each boolean
	indexes                  []int32
}

func (c *columnWriter) reset() {
	c.meta = chunkMeta{Type: c.physical, Codec: c.codec, Encodings: []format.Encoding{format.Plain, format.RLE}}
	c.statistics, c.pages, c.dictionary, c.entries, c.places = row.Statistics{}, c.pages[:0], c.dictionary[:0], 0, nil
	if c.wantsDictionary {
		c.places = map[string]int32{}
		c.meta.Encodings = append(c.meta.Encodings, dictionaryEncoding)
	}
}

func (c *columnWriter) pending() int { return len(c.values) + 4*len(c.indexes) + len(c.definitions) }

func (c *columnWriter) memory() int64 { return int64(len(c.pages) + len(c.dictionary) + c.pending()) }

func (c *columnWriter) add(v *row.Vector, levels []level) error {
	for _, l := range levels {
		c.repetitions, c.definitions = append(c.repetitions, l.repetition), append(c.definitions, l.definition)
	}
	c.statistics.Add(c.Type, v)
	for i := range v.Values() {
		c.values = c.appendPlain(c.values, v, i)
		if c.places == nil {
			continue
		}
		place, known := c.places[string(c.values)]
		if !known {
			place = c.entries
			c.places[string(c.values)] = place
			c.dictionary = append(c.dictionary, c.values...)
			c.entries++
		}
		c.values, c.indexes = c.values[:0], append(c.indexes, place)
	}
	mostlyNew := c.entries > 8*row.BatchSize && int64(c.entries) > c.statistics.Values*9/10
	givesUp := c.places != nil && (mostlyNew || len(c.dictionary) > dictionarySize)
	if !givesUp && c.pending() < pageSize {
		return nil
	}
	err := c.endPage()
	if givesUp {
		c.places = nil
	}
	return err
}

func (n *node) appendPlain(dst []byte, v *row.Vector, i int) []byte {
	switch n.physical {
	case format.Boolean:
		return append(dst, byte(v.Ints[i]))
	case format.Int32:
		return little.AppendUint32(dst, uint32(v.Ints[i]))
	case format.Int64:
		return little.AppendUint64(dst, uint64(v.Ints[i]))
	case format.Float:
		return little.AppendUint32(dst, math.Float32bits(float32(v.Floats[i])))
	case format.Double:
		return little.AppendUint64(dst, math.Float64bits(v.Floats[i]))
	case format.ByteArray:
		dst = little.AppendUint32(dst, uint32(len(v.Strings[i])))
	}
	return append(dst, v.Strings[i]...)
}

func (c *columnWriter) appendLevels(levels []uint8, most int32) (err error) {
	if most == 0 {
		return nil
	}
	c.encoded, err = (&rle.Encoding{BitWidth: levelWidth(most)}).EncodeLevels(c.encoded[:0], levels)
	c.body = append(little.AppendUint32(c.body, uint32(len(c.encoded))), c.encoded...)
	return err
}

func (c *columnWriter) endPage() (err error) {
	if len(c.definitions) == 0 {
		return nil
	}
	c.body = c.body[:0]
	if err := c.appendLevels(c.repetitions, c.depth); err != nil {
		return err
	}
	if err := c.appendLevels(c.definitions, c.present); err != nil {
		return err
	}
	h := dataHeader{Values: int32(len(c.definitions)), Definitions: format.RLE, Repetitions: format.RLE}
	switch {
	case c.places != nil:
		h.Encoding = dictionaryEncoding
		if c.encoded, err = new(rle.DictionaryEncoding).EncodeInt32(c.encoded[:0], c.indexes); err != nil {
			return err
		}
		c.body = append(c.body, c.encoded...)
	case c.physical == format.Boolean:
		packed := row.Extend(&c.body, (len(c.values)+7)/8)
		clear(packed)
		for i, bit := range c.values {
			packed[i/8] |= bit << (i % 8)
		}
	default:
		c.body = append(c.body, c.values...)
	}
	c.meta.Values += int64(len(c.definitions))
	c.repetitions, c.definitions, c.values, c.indexes = c.repetitions[:0], c.definitions[:0], c.values[:0], c.indexes[:0]
	c.pages, err = c.appendPage(c.pages, pageHeader{Type: format.DataPage, Data: &h}, c.body)
	return err
}

// A pageHeader is for writing. The library's own would claim that a page has no nulls.
type (
	pageHeader struct {
		Type       format.PageType              `thrift:"1,required"`
		Size       int32                        `thrift:"2,required"`
		StoredSize int32                        `thrift:"3,required"`
		CRC        int32                        `thrift:"4,optional"`
		Data       *dataHeader                  `thrift:"5,optional"`
		Dictionary *format.DictionaryPageHeader `thrift:"7,optional"`
	}
	dataHeader struct {
		Values      int32           `thrift:"1,required"`
		Encoding    format.Encoding `thrift:"2,required"`
		Definitions format.Encoding `thrift:"3,required"`
		Repetitions format.Encoding `thrift:"4,required"`
	}
)

func (c *columnWriter) appendPage(dst []byte, h pageHeader, body []byte) (_ []byte, err error) {
	if len(body) > maxPage {
		return nil, fmt.Errorf("a row of column %s is larger than the limit of %d MiB", c.path, maxPage>>20)
	}
	if c.stored, err = compress(c.codec, c.stored[:0], body); err != nil {
		return nil, err
	}
	h.Size, h.StoredSize, h.CRC = int32(len(body)), int32(len(c.stored)), int32(crc32.ChecksumIEEE(c.stored))
	header, err := marshal(&h)
	c.meta.Size += int64(len(header) + len(body))
	return append(append(dst, header...), c.stored...), err
}

// finish ends the chunk, and returns the page of its dictionary if it has one.
func (c *columnWriter) finish() ([]byte, error) {
	if err := c.endPage(); err != nil {
		return nil, err
	}
	s := &c.meta.Statistics
	s.Nulls = thrift.New(c.meta.Values - c.statistics.Values)
	if bounds := &c.statistics.Range; bounds.Len > 0 {
		s.Min, s.Max = c.bound(bounds, 0), c.bound(bounds, 1)
	}
	if len(s.Min) > maxBound || len(s.Max) > maxBound {
		s.Min, s.Max = nil, nil
	}
	if !c.wantsDictionary {
		return nil, nil
	}
	h := &format.DictionaryPageHeader{NumValues: c.entries, Encoding: dictionaryEncoding}
	return c.appendPage(nil, pageHeader{Type: format.DictionaryPage, Dictionary: h}, c.dictionary)
}

func (n *node) bound(bounds *row.Vector, i int) []byte {
	if n.Type.Kind == row.Float && bounds.Floats[i] == 0 { // Both zeros must lie within.
		bounds.Floats[i] = math.Copysign(0, float64(i)-0.5)
	}
	value := n.appendPlain(nil, bounds, i)
	if n.physical == format.ByteArray {
		return value[4:]
	}
	return value
}
